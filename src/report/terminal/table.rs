//! Columns that line up, whatever colours and scripts their cells hold.

use super::style::{DIM, paint, visible_width};

/// The space before each column, which also indents the table.
const GUTTER: &str = "  ";

/// The edge of a column at which its cells line up.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    columns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table without a header.
    pub fn new(columns: impl IntoIterator<Item = Align>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            rows: Vec::new(),
        }
    }

    /// A table whose first row holds the title of each column.
    pub fn with_header<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Self {
        let (titles, columns): (Vec<&str>, Vec<Align>) = columns.into_iter().unzip();
        let mut table = Self::new(columns);
        table.add_row(titles.into_iter().map(|title| paint(DIM, title)));
        table
    }

    /// Adds a last column that the header leaves out, for remarks.
    pub fn with_untitled_column(mut self, align: Align) -> Self {
        self.columns.push(align);
        self
    }

    /// A row may leave out its last cells.
    pub fn add_row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn render(&self) -> String {
        self.lines().concat()
    }

    /// One line for each row, with its line feed.
    pub fn lines(&self) -> Vec<String> {
        let widths = self.column_widths();
        self.rows
            .iter()
            .map(|row| self.line(row, &widths))
            .collect()
    }

    /// How many columns of a terminal the longest line takes.
    pub fn width(&self) -> usize {
        let lines = self.lines();
        let widths = lines.iter().map(|line| visible_width(line.trim_end()));
        widths.max().unwrap_or(0)
    }

    /// Deals the columns out to as few tables as fit in `max_width`. Each starts with the first
    /// `repeated` columns, which say whose row it is, and has at least one more.
    pub fn split_to_fit(&self, repeated: usize, max_width: usize) -> Vec<Table> {
        let widths = self.column_widths();
        let width_of = |columns: &[usize]| -> usize {
            let used = columns.iter().filter(|&&column| widths[column] > 0);
            used.map(|&column| GUTTER.len() + widths[column]).sum()
        };
        let mut parts: Vec<Table> = Vec::new();
        let mut columns: Vec<usize> = (0..repeated).collect();
        for (column, &width) in widths.iter().enumerate().skip(repeated) {
            columns.push(column);
            if columns.len() > repeated + 1 && width > 0 && width_of(&columns) > max_width {
                parts.push(self.with_only(&columns[..columns.len() - 1]));
                columns = (0..repeated).chain([column]).collect();
            }
        }
        parts.push(self.with_only(&columns));
        parts
    }

    fn with_only(&self, columns: &[usize]) -> Table {
        let mut table = Table::new(columns.iter().map(|&column| self.columns[column]));
        for row in &self.rows {
            table.add_row(
                columns
                    .iter()
                    .filter_map(|&column| row.get(column).cloned()),
            );
        }
        table
    }

    fn column_widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.columns.len()];
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = visible_width(cell).max(*width);
            }
        }
        widths
    }

    fn line(&self, row: &[String], widths: &[usize]) -> String {
        let mut line = String::new();
        for ((cell, width), align) in row.iter().zip(widths).zip(&self.columns) {
            let padding = " ".repeat(width - visible_width(cell));
            match align {
                Align::Left => line.extend([GUTTER, cell, &padding]),
                Align::Right => line.extend([GUTTER, &padding, cell]),
            }
        }
        format!("{}\n", line.trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::Align::{Left, Right};
    use super::*;
    use crate::report::terminal::style::{BAD, without_colours};

    #[test]
    fn columns_line_up_despite_colours_and_wide_characters() {
        let mut table = Table::with_header([("name", Left), ("total", Right)]);
        table.add_row(["김철수".to_owned(), "7".to_owned()]);
        table.add_row([paint(BAD, "Al"), paint(BAD, "100")]);
        assert_eq!(
            without_colours(&table.render()),
            "  name    total\n  김철수      7\n  Al        100\n"
        );
        assert_eq!(table.width(), 15);
    }

    #[test]
    fn a_wide_table_is_split_and_repeats_its_first_column() {
        let mut table = Table::new([Left; 5]);
        table.add_row(["kim", "aa", "bb", "cc", ""].map(String::from));
        table.add_row(["lee", "d"].map(String::from));
        let parts = |max_width| -> Vec<String> {
            let parts = table.split_to_fit(1, max_width);
            parts.iter().map(Table::render).collect()
        };
        assert_eq!(parts(17), [table.render()]);
        assert_eq!(
            parts(16),
            ["  kim  aa  bb\n  lee  d\n", "  kim  cc\n  lee\n"]
        );
        assert_eq!(parts(0).len(), 3);
    }

    #[test]
    fn a_short_row_ends_without_padding() {
        let mut table = Table::new([Left, Left]);
        table.add_row(["long".to_owned(), "x".to_owned()]);
        table.add_row(["a".to_owned()]);
        assert_eq!(table.render(), "  long  x\n  a\n");
    }
}
