//! The phases of loading, in their one order. Every command that judges gets its problem here.

use super::{data, time_limit};
use crate::base::error::Result;
use crate::base::events::{Event, Listener};
use crate::base::units::Size;
use crate::config::Config;
use crate::context::Context;
use crate::problem::{OverrideSource, Overrides, Problem};

/// How much of what a package leaves to its own programs is worked out.
#[derive(Clone, Copy, PartialEq)]
pub enum Completion {
    /// Nothing is run, as for `grade --dry-run`.
    Nothing,
    /// Missing inputs and answers are generated. `verify` measures the time limit itself.
    Data,
    /// A time limit that nobody states is also derived from the solutions.
    DataAndTimeLimit,
}

/// Where a package's programs run. Choosing a sandbox takes time, and most problems need none here.
pub trait Machine {
    fn context(&self) -> Result<Context<'_>>;
    /// How many programs with this memory limit may run at once.
    fn jobs(&self, memory_limit: Size) -> usize;
}

pub struct Loader<'a> {
    pub config: &'a Config,
    pub events: Listener<'a>,
    pub machine: &'a dyn Machine,
}

impl Loader<'_> {
    /// `problem` is as its files and its `tribunal.yaml` describe it. This applies the `flags`, fails
    /// if the problem would be misjudged, passes on the notes about its files, and completes it.
    pub fn load(
        &self,
        mut problem: Problem,
        flags: &Overrides,
        completion: Completion,
    ) -> Result<Problem> {
        problem.apply(flags, OverrideSource::Flags);
        if let Some(refusal) = problem.refusal.take() {
            return Err(refusal);
        }
        if !problem.plan.jury.decides_verdicts() {
            problem.notes.extend(problem.unused_jury_note.take());
        }
        for note in &problem.notes {
            (self.events)(Event::Note(note));
        }
        self.complete(problem, completion)
    }

    /// The last phase of [`Loader::load`] alone, for a problem that is shown and not judged.
    pub fn complete(&self, mut problem: Problem, completion: Completion) -> Result<Problem> {
        if !problem.declares_checker_time_limit {
            problem.plan.rules.checker_time_limit = self.config.checker_time_limit;
        }

        let needs_data = completion != Completion::Nothing && !problem.recipe.is_empty();
        let needs_time_limit =
            completion == Completion::DataAndTimeLimit && time_limit::is_derivable(&problem);
        if !needs_data && !needs_time_limit {
            return Ok(problem);
        }
        let jobs = self.machine.jobs(problem.memory_limit());
        let context = self.machine.context()?;
        data::generate(&context, &mut problem, jobs)?;
        if needs_time_limit {
            time_limit::derive(&context, &mut problem, jobs)?;
        }
        Ok(problem)
    }
}
