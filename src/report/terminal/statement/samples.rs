//! A statement's samples. They stand at the margin, unwrapped, so that they can be copied.

use super::lines::{prefixed, separated};
use super::wrap::wrapped;
use crate::base::text::printable;
use crate::formats::{Sample, Turn};
use crate::report::model::labels::{Labels, filled};
use crate::report::model::statement::{dialogue_title, sample_note};
use crate::report::terminal::style::{BOLD, DIM, NOTE, paint};
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// `number` counts from 1.
pub fn render(number: usize, sample: &Sample, labels: &Labels, width: usize) -> Vec<String> {
    let mut parts: Vec<Vec<String>> = Vec::new();
    for (label, content) in [
        (labels.input, &sample.input),
        (labels.output, &sample.answer),
    ] {
        if let Some(content) = content {
            let mut lines = vec![heading(&filled(label, number), width)];
            lines.extend(content.lines().map(printable_with_tabs));
            parts.push(lines);
        }
    }
    let passes = sample.dialogue.as_deref().unwrap_or_default();
    for (pass, turns) in (1..).zip(passes) {
        let title = dialogue_title(number, pass, passes.len(), labels);
        let mut lines = vec![heading(&title, width)];
        lines.extend(turns.iter().flat_map(|turn| turn_lines(turn, labels)));
        parts.push(lines);
    }
    if let Some(note) = sample_note(number, sample, labels) {
        parts.push(wrapped(&note, DIM, width));
    }
    separated(parts)
}

/// A title, followed by a rule that fills its line.
fn heading(title: &str, width: usize) -> String {
    let rule = "─".repeat(width.saturating_sub(title.width() + 1));
    format!("{} {}", paint(BOLD, title), paint(DIM, rule))
}

/// What one side of a dialogue writes, after that side's name.
fn turn_lines(turn: &Turn, labels: &Labels) -> Vec<String> {
    let (speaker, style) = if turn.is_judge {
        (labels.judge, Style::new())
    } else {
        (labels.program, NOTE)
    };
    let margin = labels.judge.width().max(labels.program.width());
    let right_aligned = |name: &str| format!("{}{name} │ ", " ".repeat(margin - name.width()));
    let lines = turn
        .text
        .lines()
        .map(|line| paint(style, printable_with_tabs(line)));
    prefixed(
        &paint(DIM, right_aligned(&speaker.to_lowercase())),
        &paint(DIM, right_aligned("")),
        lines.collect(),
    )
}

/// Tabs are kept, since a copy with spaces would be another input.
fn printable_with_tabs(line: &str) -> String {
    let fields: Vec<String> = line.split('\t').map(printable).collect();
    fields.join("\t")
}
