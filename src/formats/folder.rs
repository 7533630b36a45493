//! Lists one folder of a package, and finds the files that its settings name.

use crate::base::error::{Result, ResultExt};
use crate::base::file_names::is_junk;
use crate::base::files::stays_within;
use std::fs;
use std::path::{Path, PathBuf};

/// A file or a subfolder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
}

/// A folder's entries, sorted by the bytes of their names. Hidden files, editors' backups and names
/// that begin with a dash are left out. A path that is not a folder has no entries.
pub fn entries(folder: &Path) -> Result<Vec<Entry>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut entries: Vec<Entry> = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)? {
        let entry = entry.reading(folder)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('-') && !is_junk(&name) {
            let path = entry.path();
            entries.push(Entry { name, path });
        }
    }
    entries.sort();
    Ok(entries)
}

/// The path of the file `name`, if it exists and `name` does not lead out of `folder`.
pub fn file_within(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = folder.join(name);
    (stays_within(Path::new(name)) && path.is_file()).then_some(path)
}
