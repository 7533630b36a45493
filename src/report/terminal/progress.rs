//! Shows the jobs' events on stderr: a bar if that is a terminal, notes and warnings always.

use super::fit::prose_within;
use super::style::{CAUTION, NOTE, paint};
use crate::base::events::Event;
use crate::base::parallel::lock;
use crate::base::text::{printable, printable_lines};
use anstyle::Style;
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Progress {
    /// The bar of the current phase. `None` between phases, and if stderr is not a terminal.
    bar: Mutex<Option<ProgressBar>>,
    /// The notes and warnings so far, none of which is printed again.
    printed: Mutex<HashSet<String>>,
}

impl Progress {
    pub fn show(&self, event: Event<'_>) {
        match event {
            Event::Phase { title, steps } => self.begin_phase(title, steps),
            Event::Step => {
                if let Some(bar) = &*lock(&self.bar) {
                    bar.inc(1);
                }
            }
            Event::Status(status) => {
                if let Some(bar) = &*lock(&self.bar) {
                    bar.set_message(printable(status));
                }
            }
            #[cfg(feature = "cluster")]
            Event::Log(line) => print_line(&printable(line)),
            Event::Note(note) => self.print_once(NOTE, "note:", note),
            Event::Warning(warning) => self.print_once(CAUTION, "warning:", warning),
            Event::Listing(text) => {
                for line in printable_lines(text) {
                    self.print_above_bar(&format!("    {line}"));
                }
            }
        }
    }

    /// Removes the bar from the terminal.
    pub fn clear(&self) {
        if let Some(bar) = lock(&self.bar).take() {
            bar.finish_and_clear();
        }
    }

    /// Starts a bar, or only a spinner if the number of steps is not known.
    fn begin_phase(&self, title: &str, steps: Option<u64>) {
        self.clear();
        if !std::io::stderr().is_terminal() {
            return;
        }
        let has_colour = anstream::stderr().current_choice() != anstream::ColorChoice::Never;
        let template = match (steps, has_colour) {
            (None, _) => "{spinner} {prefix} {wide_msg}",
            (Some(_), true) => "{spinner} {prefix} {bar:24.cyan} {pos}/{len}{left} {wide_msg:.dim}",
            (Some(_), false) => "{spinner} {prefix} {bar:24} {pos}/{len}{left} {wide_msg}",
        };
        let style = ProgressStyle::with_template(template)
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("━━╌")
            .with_key("left", write_time_left);
        let bar = match steps {
            Some(steps) => ProgressBar::new(steps),
            None => ProgressBar::no_length(),
        };
        let bar = bar.with_style(style).with_prefix(printable(title));
        bar.enable_steady_tick(REDRAW_INTERVAL);
        *lock(&self.bar) = Some(bar);
    }

    /// Prints a message above the bar, unless it has been printed before.
    fn print_once(&self, label_style: Style, label: &str, message: &str) {
        let size = console::Term::stderr().size_checked();
        let max_width = size.map_or(usize::MAX, |(_rows, columns)| columns.into());
        let label = paint(label_style.bold(), label);
        let line = prose_within(&format!("{label} {}", printable(message)), max_width);
        let is_new = lock(&self.printed).insert(line.clone());
        if is_new {
            self.print_above_bar(&line);
        }
    }

    fn print_above_bar(&self, line: &str) {
        match &*lock(&self.bar) {
            Some(bar) => bar.suspend(|| print_line(line)),
            None => print_line(line),
        }
    }
}

/// A closed stderr is no reason to stop a job, so a failure to write is ignored.
fn print_line(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}

fn write_time_left(state: &ProgressState, out: &mut dyn std::fmt::Write) {
    // Nothing is known of the pace before the first step.
    if state.pos() > 0 {
        _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
    }
}
