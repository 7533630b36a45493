//! Lays out a statement's table. The widest columns wrap until the table fits.

use super::inline::styled_text;
use super::lines::MAX_WIDTH;
use super::wrap::{Line, StyledText};
use crate::report::terminal::style::{BOLD, DIM, paint};
use crate::statement::tree::Node;
use anstyle::Style;

const GUTTER: &str = "  ";
/// No column is wrapped more narrowly than this, even if the table then does not fit.
const MIN_WRAP_WIDTH: usize = 4;
/// A column that starts further right than this is far past the edge, where nothing can line up
/// and padding would only multiply the text.
const MAX_ALIGNED_START: usize = 2 * MAX_WIDTH;

/// `alignments` has one of `l`, `c` and `r` for each column. The first of `rows` is the header.
pub fn render(alignments: &str, rows: &[Node], max_width: usize) -> Vec<String> {
    let mut cells_by_row: Vec<Vec<StyledText>> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let style = if index == 0 { BOLD } else { Style::new() };
        let cells = row.children().iter();
        cells_by_row.push(
            cells
                .map(|cell| styled_text(cell.children(), style))
                .collect(),
        );
    }
    let widths = fitted(&natural_widths(&cells_by_row, max_width), max_width);

    let mut lines: Vec<String> = Vec::new();
    for (index, cells) in cells_by_row.iter().enumerate() {
        lines.extend(row_lines(cells, &widths, alignments));
        if index == 0 {
            let rules: Vec<String> = widths.iter().map(|&width| "─".repeat(width)).collect();
            lines.push(paint(DIM, rules.join(GUTTER)));
        }
    }
    lines
}

/// The width that each column would have if it had `max_width` to itself.
fn natural_widths(rows: &[Vec<StyledText>], max_width: usize) -> Vec<usize> {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; column_count];
    for row in rows {
        for (cell, width) in row.iter().zip(&mut widths) {
            for line in cell.wrap(max_width) {
                *width = line.width.max(*width);
            }
        }
    }
    widths
}

/// Caps all `widths` at the largest width at which the table fits.
fn fitted(widths: &[usize], max_width: usize) -> Vec<usize> {
    let gutters = GUTTER.len() * widths.len().saturating_sub(1);
    let capped_at = |cap: usize| widths.iter().map(move |&width| width.min(cap));
    let cap = (MIN_WRAP_WIDTH..=max_width)
        .rev()
        .find(|&cap| capped_at(cap).sum::<usize>() + gutters <= max_width)
        .unwrap_or(MIN_WRAP_WIDTH);
    capped_at(cap).collect()
}

/// One row, which takes as many lines as its tallest cell.
fn row_lines(cells: &[StyledText], widths: &[usize], alignments: &str) -> Vec<String> {
    let mut lines: Vec<Line> = Vec::new();
    let mut column_start: usize = 0;
    for (column, (cell, &width)) in cells.iter().zip(widths).enumerate() {
        let cell_lines = cell.wrap(width);
        if lines.len() < cell_lines.len() {
            lines.resize_with(cell_lines.len(), Line::default);
        }
        for (line, cell_line) in lines.iter_mut().zip(cell_lines) {
            let spare = width.saturating_sub(cell_line.width);
            let indent = match alignments.as_bytes().get(column) {
                Some(b'r') => spare,
                Some(b'c') => spare / 2,
                _ => 0,
            };
            let padding = if column_start <= MAX_ALIGNED_START {
                (column_start + indent).saturating_sub(line.width)
            } else {
                GUTTER.len()
            };
            line.text += &" ".repeat(padding);
            line.text += &cell_line.text;
            line.width += padding + cell_line.width;
        }
        column_start += width + GUTTER.len();
    }
    lines.into_iter().map(|line| line.text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_widest_columns_shrink() {
        assert_eq!(fitted(&[3, 20, 30], 57), [3, 20, 30]);
        assert_eq!(fitted(&[3, 20, 30], 50), [3, 20, 23]);
        assert_eq!(fitted(&[3, 20, 30], 27), [3, 10, 10]);
        assert_eq!(fitted(&[3, 20, 30], 5), [3, 4, 4]);
    }

    #[test]
    fn a_wrapped_cell_stays_in_its_column() {
        let cell = |text: &str| styled_text(&[Node::Text(text.to_owned())], Style::new());
        let cells = [cell("1"), cell("x"), cell("one two")];
        assert_eq!(
            row_lines(&cells, &[3, 3, 4], "rcl"),
            ["  1   x   one", "          two"]
        );
    }
}
