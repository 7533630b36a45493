//! A roster's cells as they were written, from a CSV file or a workbook.

use crate::base::encoding::{Decoder, UNMARKED_UTF16_HELP};
use crate::base::error::{Error, Result};
use crate::base::files::read_limited;
use crate::base::units::Size;
use calamine::{DataRef, Reader, Xlsx};
use std::cmp::Reverse;
use std::io::Cursor;
use std::path::{Path, PathBuf};

const MAX_FILE_SIZE: Size = Size::mib(16);
/// The most that a workbook's parts may hold once they are decompressed.
const MAX_WORKBOOK_SIZE: Size = Size::mib(256);
const MAX_ROWS: usize = 100_000;
/// Further columns are ignored.
const MAX_COLUMNS: usize = 1000;
/// The CSV reader indexes every cell of a row, even those that are ignored, so a row's length is bounded.
const MAX_DELIMITERS_PER_LINE: usize = 100_000;
/// A workbook's few cells may lie so far apart that its rows would hold this many blanks.
const MAX_CELLS: usize = 10_000_000;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many rows, since titles may come before it.
const HEADER_SEARCH_ROWS: usize = 30;
const XLSX_MAGIC: &[u8] = b"PK\x03\x04";
const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
/// A last row that is added to a CSV file. If it ends up inside a cell, a quote was never closed.
const END_MARK: &str = "\u{1}end";

pub struct RosterTable {
    pub path: PathBuf,
    /// They may differ in length, and a blank one may have no cells.
    pub rows: Vec<Vec<String>>,
    /// The index of the row that names the columns.
    pub header: usize,
    /// A comma for a workbook.
    pub delimiter: u8,
}

/// How many titles of a roster's columns a row has.
pub type TitleCount = fn(&[String]) -> usize;

impl RosterTable {
    pub fn titles(&self) -> &[String] {
        &self.rows[self.header]
    }

    pub fn read(path: &Path, decoder: &Decoder, title_count: TitleCount) -> Result<Self> {
        let bytes = read_limited(path, MAX_FILE_SIZE)?;
        if bytes.starts_with(XLS_MAGIC) {
            return Err(Error::in_file(path, "this is an old or encrypted workbook")
                .help("save it as .xlsx or as CSV"));
        }
        let (rows, delimiter) = if bytes.starts_with(XLSX_MAGIC) {
            (workbook_rows(&bytes, path, title_count)?, b',')
        } else {
            csv_rows(&decoder.decode(&bytes, path).text, path, title_count)?
        };
        let Some((_, header)) = find_header(&rows, title_count) else {
            return Err(
                Error::in_file(path, "no header names a column of names or ids")
                    .help("start the roster with a row such as `name,id` or `이름,학번`"),
            );
        };
        Ok(Self {
            path: path.to_owned(),
            rows,
            header,
            delimiter,
        })
    }
}

/// The number of titles and the index of the earliest row with the most.
fn find_header(rows: &[Vec<String>], title_count: TitleCount) -> Option<(usize, usize)> {
    let counts = rows
        .iter()
        .take(HEADER_SEARCH_ROWS)
        .map(|row| title_count(row));
    let with_titles = counts.zip(0..).filter(|&(count, _)| count > 0);
    with_titles.min_by_key(|&(count, index)| (Reverse(count), index))
}

/// The rows, under the delimiter that gives the best header.
fn csv_rows(text: &str, path: &Path, title_count: TitleCount) -> Result<(Vec<Vec<String>>, u8)> {
    // A stray NUL further on is dropped from its cell.
    if text.lines().next().is_some_and(|line| line.contains('\0')) {
        return Err(
            Error::in_file(path, "it holds NUL bytes, so it is not text").help(UNMARKED_UTF16_HELP),
        );
    }
    let is_too_wide = |line: &str| {
        let delimiters = line.bytes().filter(|byte| DELIMITERS.contains(byte));
        delimiters.count() > MAX_DELIMITERS_PER_LINE
    };
    if text.split(['\n', '\r']).any(is_too_wide) {
        let cause = format!("a row may have at most {MAX_DELIMITERS_PER_LINE} separators");
        return Err(Error::in_file(path, cause).help("check that this is the roster"));
    }
    let text = format!("{text}\n{END_MARK}");
    let header_rank = |&delimiter: &u8| {
        let first: Vec<Vec<String>> = records(&text, delimiter)
            .take(HEADER_SEARCH_ROWS)
            .map(|(_, row)| row)
            .collect();
        let (count, index) = find_header(&first, title_count).unwrap_or((0, 0));
        (Reverse(count), index)
    };
    let delimiter = DELIMITERS
        .into_iter()
        .min_by_key(header_rank)
        .unwrap_or(b',');

    let mut rows: Vec<Vec<String>> = Vec::new();
    for (line, row) in records(&text, delimiter) {
        if row == [END_MARK] {
            break;
        }
        if row.last().is_some_and(|cell| cell.ends_with(END_MARK)) {
            let cause = format!("a quotation mark in the row at line {line} is never closed");
            return Err(Error::in_file(path, cause).help("close it or remove it"));
        }
        if is_split_between_curly_quotes(&row) {
            let cause = format!(
                "curly quotation marks do not hold a cell together, so the row at line {line} is split wrongly"
            );
            return Err(Error::in_file(path, cause).help("type straight ones"));
        }
        if rows.len() > MAX_ROWS {
            return Err(too_many_rows(path));
        }
        rows.push(row);
    }
    Ok((rows, delimiter))
}

fn is_split_between_curly_quotes(row: &[String]) -> bool {
    let opens = |cell: &String| cell.trim_start().starts_with('“') && !cell.contains('”');
    let closes = |cell: &String| cell.trim_end().ends_with('”') && !cell.contains('“');
    row.iter().skip_while(|cell| !opens(cell)).any(closes)
}

/// Each row with the line at which it starts.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().map(|record| {
        let line = record.position().map_or(0, csv::Position::line);
        // An empty cell takes one byte in the file, but a whole `String` in memory.
        if record.as_slice().is_empty() {
            return (line, Vec::new());
        }
        let cells = record.iter().take(MAX_COLUMNS).map(str::to_owned);
        (line, cells.collect())
    })
}

/// The rows of the first sheet that has a header.
fn workbook_rows(bytes: &[u8], path: &Path, title_count: TitleCount) -> Result<Vec<Vec<String>>> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::in_file(path, format!("damaged, or not an .xlsx workbook ({cause})"))
            .help("save it again, or as CSV")
    };
    let mut parts = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    // The parts are measured by reading them, since their stated sizes may be false.
    let mut bytes_left = MAX_WORKBOOK_SIZE.as_bytes();
    for index in 0..parts.len() {
        let part = parts.by_index(index).map_err(|cause| damaged(&cause))?;
        let copied = std::io::copy(
            &mut std::io::Read::take(part, bytes_left),
            &mut std::io::sink(),
        );
        bytes_left -= copied.map_err(|cause| damaged(&cause))?;
        if bytes_left == 0 {
            let cause = format!("a workbook may hold at most {MAX_WORKBOOK_SIZE}");
            return Err(Error::in_file(path, cause).help("check that this is the roster"));
        }
    }

    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
    for sheet in workbook.sheet_names() {
        // A chart has no cells.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&sheet) else {
            continue;
        };
        let mut rows: Vec<Vec<String>> = Vec::new();
        let mut cell_count: usize = 0;
        while let Some(cell) = cells.next_cell().map_err(|cause| damaged(&cause))? {
            let row = cell.get_position().0 as usize;
            let column = cell.get_position().1 as usize;
            let text = text_of(cell.get_value());
            if text.is_empty() || column >= MAX_COLUMNS {
                continue;
            }
            if row > MAX_ROWS || cell_count > MAX_CELLS {
                return Err(too_many_rows(path));
            }
            rows.resize(rows.len().max(row + 1), Vec::new());
            let missing = (column + 1).saturating_sub(rows[row].len());
            cell_count += missing;
            rows[row].extend(std::iter::repeat_n(String::new(), missing));
            rows[row][column] = text;
        }
        if find_header(&rows, title_count).is_some() {
            return Ok(rows);
        }
    }
    Ok(Vec::new())
}

fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        _ => String::new(),
    }
}

fn too_many_rows(path: &Path) -> Error {
    Error::in_file(path, format!("a roster may have at most {MAX_ROWS} rows"))
        .help("check that this is the roster")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_only_separators_keeps_its_place_and_no_cells() {
        let count_titles = |row: &[String]| row.iter().filter(|cell| *cell == "name").count();
        let (rows, _) = csv_rows("name,id\n,,,\nkim,\n", Path::new("r"), count_titles).unwrap();
        assert_eq!(rows, [&["name", "id"][..], &[], &["kim", ""]]);
    }
}
