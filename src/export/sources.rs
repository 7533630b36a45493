//! Copies a program into the package, together with the local files that its source names.

use super::files::{Files, allowed_file_name};
use crate::base::data::Data;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::files::read_limited;
use crate::build::{BuildOptions, LARGEST_SOURCE, imported_by};
use crate::language::Languages;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Copies the program at `path` into `parent`, a folder of programs, and returns its path in the
/// package. A source that imports other files gets a folder of its own.
pub fn copy_program(parent: &str, path: &Path, files: &mut Files) -> Result<String> {
    if imported_files(path)?.is_empty() {
        let name = files.free_path(parent, &allowed_file_name(path));
        files.copy(&name, path)?;
        return Ok(name);
    }
    let folder = free_folder_for(path, parent, files);
    copy_as_folder(&folder, path, files)?;
    Ok(folder)
}

/// A new subfolder of `parent`, named after the source at `path`.
pub fn free_folder_for(path: &Path, parent: &str, files: &Files) -> String {
    files.free_path(parent, &allowed_file_name(&path.with_extension("")))
}

/// Makes `folder` the program: a copy of a folder, or of a file with those that it names.
pub fn copy_as_folder(folder: &str, path: &Path, files: &mut Files) -> Result<()> {
    if path.is_dir() {
        return files.copy(folder, path);
    }
    for (name, file) in imported_files(path)? {
        files.put(format!("{folder}/{name}"), Data::File(file));
    }
    files.copy(&format!("{folder}/{}", allowed_file_name(path)), path)
}

/// Fails if copying the source at `path` into `folder` would replace a file with another content.
pub fn refuse_name_clash(folder: &str, path: &Path, files: &Files) -> Result<()> {
    let main_file = (allowed_file_name(path), path.to_owned());
    for (name, file) in imported_files(path)?.into_iter().chain([main_file]) {
        if let Some(other) = files.source_of(&format!("{folder}/{name}"))
            && read_source(other)? != read_source(&file)?
        {
            let cause = "the checker and the interactor each have a file of this name";
            return Err(Error::in_file(&file, cause).help("rename one of them"));
        }
    }
    Ok(())
}

pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, LARGEST_SOURCE)
}

/// `None` for a folder, whatever its name.
pub fn file_extension(path: &Path) -> Option<&str> {
    if !path.is_file() {
        return None;
    }
    path.extension()?.to_str()
}

/// The local files that a source includes or imports, by their paths from its folder.
fn imported_files(path: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut imported: BTreeMap<String, PathBuf> = BTreeMap::new();
    let (true, Some(language)) = (path.is_file(), Languages::builtin().of_file(path)) else {
        return Ok(imported);
    };
    let folder = path
        .parent()
        .and_then(|folder| Path::new(".").join(folder).canonicalize().ok())
        .unwrap_or_default();
    let main_file = folder.join(path.file_name().unwrap_or_default());
    for file in imported_by(
        language,
        &main_file,
        &Decoder::default(),
        &BuildOptions::default(),
    )? {
        let Ok(name) = file.strip_prefix(&folder) else {
            let cause = "it names a file outside its folder, so it cannot be exported";
            return Err(Error::in_file(path, cause).help("move or link that file beside it"));
        };
        imported.insert(name.display().to_string(), file);
    }
    Ok(imported)
}
