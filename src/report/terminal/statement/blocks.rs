//! Lays out a statement's blocks: paragraphs, headings, lists, quotes and code.

use super::lines::{MIN_WIDTH, prefixed, separated};
use super::{inline, samples, table};
use crate::base::text::{printable, printable_lines};
use crate::report::model::Statement;
use crate::report::terminal::style::{BOLD, DIM, NOTE, paint};
use crate::statement::tree::{ElementKind, Node, block_runs};
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// Of code and of displayed formulas.
const INDENT: &str = "    ";
const QUOTE_BAR: &str = "│ ";
/// The lines after a long label, such as a footnote's, are indented no further than this.
const MAX_HANGING_INDENT: usize = MIN_WIDTH / 2;

/// The lines of `nodes`, wrapped at `width`. They are part of `statement`, which has the samples.
pub fn render(nodes: &[Node], statement: &Statement<'_>, width: usize) -> Vec<String> {
    let width = width.max(MIN_WIDTH);
    separated(block_runs(nodes).map(|run| block(run, statement, width)))
}

/// `run` is either one block or consecutive inline nodes.
fn block(run: &[Node], statement: &Statement<'_>, width: usize) -> Vec<String> {
    match &run[0] {
        first if first.is_inline() => paragraph(run, Style::new(), width),
        Node::Formula { .. } => {
            let lines = paragraph(run, Style::new(), width - INDENT.len());
            prefixed(INDENT, INDENT, lines)
        }
        Node::Rule => vec![paint(DIM, "─".repeat(width))],
        Node::Verbatim(code) => printable_lines(code)
            .map(|line| format!("{INDENT}{}", paint(NOTE, line)))
            .collect(),
        Node::Samples(indices) => {
            let sample = |index: usize| {
                samples::render(
                    index + 1,
                    &statement.samples[index],
                    statement.labels(),
                    width,
                )
            };
            separated(indices.clone().map(sample))
        }
        Node::Element(ElementKind::Heading(..=2), title) => {
            paragraph(title, BOLD.underline(), width)
        }
        Node::Element(ElementKind::Heading(_), title) => paragraph(title, BOLD, width),
        Node::Element(ElementKind::Quote, nodes) => {
            let bar = paint(DIM, QUOTE_BAR);
            prefixed(
                &bar,
                &bar,
                render(nodes, statement, width - QUOTE_BAR.width()),
            )
        }
        Node::Element(ElementKind::List(first_number), items) => {
            list(*first_number, items, statement, width)
        }
        Node::Element(ElementKind::Footnote(label), nodes) => {
            labelled(&format!("[{}] ", printable(label)), nodes, statement, width)
        }
        Node::Element(ElementKind::Table(alignments), rows) => {
            table::render(alignments, rows, width)
        }
        other => render(other.children(), statement, width),
    }
}

fn paragraph(nodes: &[Node], style: Style, width: usize) -> Vec<String> {
    let lines = inline::styled_text(nodes, style).wrap(width);
    lines.into_iter().map(|line| line.text).collect()
}

/// Without a first number, the items get bullets.
fn list(
    first_number: Option<u64>,
    items: &[Node],
    statement: &Statement<'_>,
    width: usize,
) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (index, item) in (0..).zip(items) {
        let label = match first_number {
            Some(first_number) => format!("{}. ", first_number + index),
            None => "• ".to_owned(),
        };
        let mut item_lines = labelled(&label, item.children(), statement, width);
        // A list inside an item follows the item's text without an empty line.
        if item.children().iter().all(is_inline_or_list) {
            item_lines.retain(|line| !line.is_empty());
        }
        lines.extend(item_lines);
    }
    lines
}

fn is_inline_or_list(node: &Node) -> bool {
    node.is_inline() || matches!(node, Node::Element(ElementKind::List(_), _))
}

/// Blocks that hang from a label, such as a bullet or a footnote's number.
fn labelled(label: &str, nodes: &[Node], statement: &Statement<'_>, width: usize) -> Vec<String> {
    let indent = " ".repeat(label.width().min(MAX_HANGING_INDENT));
    let lines = render(nodes, statement, width.saturating_sub(label.width()));
    prefixed(label, &indent, lines)
}
