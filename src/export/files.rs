//! The files of a package, gathered in memory as references before any is written.

use super::destination::{self, ZipLayout};
use crate::base::data::Data;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::file_names::is_junk;
use crate::base::files::short_path;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// More than this many are surely a link to the wrong folder.
const MOST_FILES: usize = 500_000;

pub struct Files {
    /// By their paths in the package.
    content: BTreeMap<String, Data>,
    /// The canonical path of the problem's folder.
    problem_root: PathBuf,
    /// What the user should hear about the package.
    pub warnings: Vec<String>,
    pub(super) zip_layout: ZipLayout,
}

/// `name` with a `_` for each character that the format forbids. Other tools pass over such files.
pub fn allowed_name(name: &str) -> String {
    let is_allowed =
        |at: usize, c: char| c.is_ascii_alphanumeric() || c == '_' || at > 0 && "-.".contains(c);
    name.char_indices()
        .map(|(at, c)| if is_allowed(at, c) { c } else { '_' })
        .collect()
}

/// [`allowed_name`] of the last part of a path.
pub fn allowed_file_name(path: &Path) -> String {
    allowed_name(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub fn to_yaml(value: &Value) -> Result<String> {
    serde_saphyr::to_string(value).trying("write YAML")
}

impl Files {
    pub(super) fn new(problem_root: &Path) -> Self {
        Self {
            content: BTreeMap::new(),
            problem_root: problem_root.canonicalize().unwrap_or_default(),
            warnings: Vec::new(),
            zip_layout: ZipLayout::InFolder,
        }
    }

    pub fn count(&self) -> usize {
        self.content.len()
    }

    /// Writes the package as a folder, or as a zip if `out` is named like one.
    pub fn write(&self, out: &Path) -> Result<()> {
        destination::write(&self.content, out, self.zip_layout)
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// Warns if links lead from `path` out of the problem, since its author may not mean to hand
    /// that file out.
    pub(super) fn warn_if_outside(&mut self, path: &Path) {
        if let Ok(real) = path.canonicalize()
            && !real.starts_with(&self.problem_root)
        {
            self.warn(format!(
                "{} is copied in from outside the problem",
                short_path(&real)
            ));
        }
    }

    pub(super) fn put(&mut self, name: impl Into<String>, data: Data) {
        self.content.insert(name.into(), data);
    }

    pub fn put_text(&mut self, name: impl Into<String>, text: &str) {
        self.put(name, Data::Bytes(text.as_bytes().into()));
    }

    pub(super) fn put_yaml(&mut self, name: impl Into<String>, value: &Value) -> Result<()> {
        self.put_text(name, &to_yaml(value)?);
        Ok(())
    }

    /// Adds the file or folder `from`, if it exists, as `name`. Links are followed, and hidden
    /// files and editors' backups are left out.
    pub(super) fn copy(&mut self, name: &str, from: &Path) -> Result<()> {
        if from.symlink_metadata().is_err() {
            return Ok(());
        }
        let is_wanted =
            |entry: &DirEntry| entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy());
        let entries = WalkDir::new(from).follow_links(true).into_iter();
        for entry in entries.filter_entry(is_wanted) {
            let entry = entry.reading(from)?;
            if entry.path_is_symlink() {
                self.warn_if_outside(entry.path());
            }
            if entry.file_type().is_file()
                && let Ok(inner) = entry.path().strip_prefix(from)
            {
                let path = format!("{name}/{}", inner.display());
                self.put(path.trim_matches('/'), Data::File(entry.into_path()));
            }
            if self.content.len() > MOST_FILES {
                let cause = format!("a package may have at most {MOST_FILES} files");
                return Err(Error::in_file(from, cause).help("look for a link to a large folder"));
            }
        }
        Ok(())
    }

    /// The paths of the file `name`, or of the files beneath the folder `name`.
    pub(super) fn under(&self, name: &str) -> Vec<String> {
        let later = self.content.range(name.to_owned()..).map(|(path, _)| path);
        later
            .take_while(|path| path.starts_with(name))
            .filter(|path| Path::new(path).starts_with(name))
            .cloned()
            .collect()
    }

    /// The file that `name` is copied from.
    pub(super) fn source_of(&self, name: &str) -> Option<&Path> {
        self.content.get(name)?.path()
    }

    /// Whether there is a file or a folder of this name.
    pub fn has(&self, name: &str) -> bool {
        !self.under(name).is_empty()
    }

    /// A path in `folder` that nothing has yet: `name`, with as many `_` before it as that takes.
    pub(super) fn free_path(&self, folder: &str, name: &str) -> String {
        let mut name = name.to_owned();
        while self.has(&format!("{folder}/{name}")) {
            name.insert(0, '_');
        }
        format!("{folder}/{name}")
    }

    /// Removes a file or a folder.
    pub(super) fn remove(&mut self, name: &str) {
        for path in self.under(name) {
            self.content.remove(&path);
        }
    }

    /// Moves the files beneath the folder `from` into the folder `to`.
    pub(super) fn rename_folder(&mut self, from: &str, to: &str) {
        for path in self.under(from) {
            self.rename(&path, format!("{to}{}", &path[from.len()..]));
        }
    }

    /// Moves a file, if it exists.
    pub(super) fn rename(&mut self, from: &str, to: String) {
        if let Some(data) = self.content.remove(from) {
            self.content.insert(to, data);
        }
    }
}
