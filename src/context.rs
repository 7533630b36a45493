//! What every job needs from the running command, whatever problem or program it works on.

use crate::base::encoding::Decoder;
use crate::base::events::{Event, Listener};
use crate::config::Config;
use crate::sandbox::Tier;
use crate::store::cache::Cache;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Config,
    pub cache: &'a Cache,
    /// Decodes the user's files under `--encoding`, and records its guesses.
    pub decoder: &'a Decoder,
    /// The sandbox in which programs are built and run.
    pub tier: Tier,
    /// Receives progress, notes and warnings, since jobs print nothing themselves.
    pub events: Listener<'a>,
}

impl<'a> Context<'a> {
    /// The same context for reading one problem's files, whose `tribunal.yaml` may state an encoding.
    pub fn with_decoder(&self, decoder: &'a Decoder) -> Self {
        Self { decoder, ..*self }
    }

    /// Begins a new stretch of work, with its number of steps if that is known.
    pub fn phase(&self, title: &str, steps: Option<usize>) {
        let steps = steps.map(|steps| steps as u64);
        (self.events)(Event::Phase { title, steps });
    }

    /// Counts one step of the current phase as done.
    pub fn step(&self) {
        (self.events)(Event::Step);
    }

    /// Says what is happening at this moment.
    pub fn status(&self, status: &str) {
        (self.events)(Event::Status(status));
    }

    /// Tells the user something that they should know, though nothing is wrong.
    pub fn note(&self, note: &str) {
        (self.events)(Event::Note(note));
    }

    /// Shows the lines that the last note or warning has announced.
    pub fn list(&self, lines: &str) {
        (self.events)(Event::Listing(lines));
    }

    pub fn warn(&self, warning: &str) {
        (self.events)(Event::Warning(warning));
    }
}
