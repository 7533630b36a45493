//! A statement for a terminal, as `tribunal show` prints it.

mod blocks;
mod inline;
mod lines;
mod samples;
mod table;
mod wrap;

use super::style::{BOLD, DIM, terminal_width};
use crate::report::model::Statement;
use anstyle::Style;
use lines::{MAX_WIDTH, MIN_WIDTH};
use wrap::wrapped;

/// The width of a statement that goes to a file or a pipe.
const DEFAULT_WIDTH: usize = 80;

pub fn render(statement: &Statement<'_>) -> String {
    let width = terminal_width()
        .unwrap_or(DEFAULT_WIDTH)
        .clamp(MIN_WIDTH, MAX_WIDTH);
    let mut lines = wrapped(statement.title(), BOLD, width);
    lines.extend(wrapped(&statement.facts().join(" · "), Style::new(), width));
    if let Some(note) = &statement.note {
        lines.extend(wrapped(note, DIM, width));
    }
    lines.push(String::new());
    lines.extend(blocks::render(&statement.body, statement, width));
    lines.join("\n") + "\n"
}
