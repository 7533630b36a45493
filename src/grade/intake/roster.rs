//! Reads the class list, however a spreadsheet saved it.

use super::names::composed;
use super::roster_columns::{Columns, RosterEntry, is_digits};
use super::roster_table::RosterTable;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::text::{clipped, printable, single_spaced};
use std::collections::HashSet;
use std::path::Path;

/// How much of a cell a message quotes.
const LONGEST_QUOTE: usize = 60;

pub struct Roster {
    pub table: RosterTable,
    pub entries: Vec<RosterEntry>,
}

/// The people on the roster at `path`. Someone who is listed twice counts once, with a note.
pub fn read(path: &Path, decoder: &Decoder, notes: &mut Vec<String>) -> Result<Roster> {
    let table = RosterTable::read(path, decoder, |row| {
        Columns::from_header(&cleaned_row(row)).count()
    })?;
    let header = cleaned_row(&table.rows[table.header]);
    let columns = Columns::from_header(&header);
    let mut seen: HashSet<(String, Vec<String>)> = HashSet::new();
    let mut entries: Vec<RosterEntry> = Vec::new();
    for (index, row) in table.rows.iter().enumerate().skip(table.header + 1) {
        // Two stray quotation marks make one cell of all the rows between them.
        let holds_rows = |cell: &&String| {
            cell.trim().contains('\n') && cell.contains(char::from(table.delimiter))
        };
        if let Some(cell) = columns
            .all()
            .filter_map(|column| row.get(column))
            .find(holds_rows)
        {
            let cause = format!(
                "the cell `{}` runs over several rows",
                clipped(&printable(cell), LONGEST_QUOTE)
            );
            return Err(
                Error::in_file(path, cause).help("remove the stray quotation mark before it")
            );
        }
        let cells = cleaned_row(row);
        // Rosters that were pasted together repeat the header.
        if cells == header {
            continue;
        }
        let Some(entry) = columns.read_entry(&cells, index) else {
            continue;
        };
        if seen.insert((entry.name.clone(), entry.identifiers.clone())) {
            entries.push(entry);
        } else {
            notes.push(format!(
                "{}: {} is listed twice, and counted once",
                path.display(),
                entry.name
            ));
        }
    }
    check_entries(&entries, path)?;
    Ok(Roster { table, entries })
}

/// Refuses a roster that lists nobody, or whose ids have lost digits.
fn check_entries(entries: &[RosterEntry], path: &Path) -> Result<()> {
    if entries.is_empty() {
        return Err(Error::in_file(path, "nobody is listed below the header")
            .help("check that this is the roster"));
    }
    let mut ids = entries.iter().filter_map(|entry| entry.id.as_ref());
    if let Some(id) = ids.find(|id| is_scientific_notation(id)) {
        return Err(
            Error::in_file(path, format!("the id {id} was rounded by a spreadsheet"))
                .help("format the column as text, and save it again"),
        );
    }
    Ok(())
}

fn cleaned_row(row: &[String]) -> Vec<String> {
    row.iter().map(|cell| composed(&cleaned(cell))).collect()
}

/// A cell without invisible characters and stray spaces, and without the `="007"` or `'007` by
/// which a spreadsheet keeps a number as text.
fn cleaned(cell: &str) -> String {
    let visible = cell.replace(['\0', '\u{200b}', '\u{feff}'], "");
    let mut cell = visible.trim();
    if let Some(after_quote) = cell.trim_start_matches('=').strip_prefix('"')
        && let Some(quoted) = after_quote.strip_suffix('"')
    {
        cell = quoted;
    } else if let Some(digits) = cell.strip_prefix('\'')
        && is_digits(digits)
    {
        cell = digits;
    }
    single_spaced(cell)
}

/// Whether `id` looks like `2.02E+07` or `2,02E+07`.
fn is_scientific_notation(id: &str) -> bool {
    id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_loses_what_a_spreadsheet_added() {
        for (cell, clean) in [
            ("=\"007\"", "007"),
            ("'007", "007"),
            ("'t Hooft", "'t Hooft"),
            ("\u{feff} Kim   Min\0", "Kim Min"),
        ] {
            assert_eq!(cleaned(cell), clean);
        }
    }

    #[test]
    fn utf16_without_a_mark_needs_the_flag() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let units = "이름,학번\n김민,7\n".encode_utf16();
        std::fs::write(&file, Vec::from_iter(units.flat_map(u16::to_le_bytes))).unwrap();
        let refused = read(file.path(), &Decoder::default(), &mut Vec::new());
        assert!(refused.err().unwrap().with_help().contains("--encoding"));
        let decoder = Decoder::new("utf-16le".parse().ok());
        let entries = read(file.path(), &decoder, &mut Vec::new())
            .unwrap()
            .entries;
        assert_eq!(entries[0].name, "김민");
    }
}
