//! Gives the files that a program imports their places in the build's folder.
//!
//! The program's own files keep their places relative to each other. So do the files of the user's
//! libraries, in a subfolder of their own, so that a build does not depend on where either lies.

use super::folder::relative_name;
use super::follow::{Imported, Origin};
use super::imports::{is_header, rename_main};
use super::search_path::SearchPath;
use super::set::{ExtraFiles, Sources};
use crate::language::{Imports, Language};
use crate::sandbox::is_system_path;
use std::path::{Path, PathBuf};

/// No file of the program's own can lie there, since hidden folders are not read.
const LIBRARIES_FOLDER: &str = ".libraries";

/// Whether the file with this staged name comes from one of the user's libraries.
pub fn is_library_file(staged_name: &str) -> bool {
    Path::new(staged_name).starts_with(LIBRARIES_FOLDER)
}

/// The folders on the disk that the build's folder and its subfolder for libraries stand for.
struct Roots {
    own: PathBuf,
    /// `None` if the libraries lie among the program's own files.
    libraries: Option<PathBuf>,
}

/// Adds the `imported` files to `sources`, whose names are so far relative to `folder`.
pub fn add(
    sources: &mut Sources,
    folder: &Path,
    imported: Imported,
    search_path: &SearchPath,
    language: &Language,
) {
    let roots = Roots::of(folder, &imported, search_path);
    let own_prefix = relative_name(folder, &roots.own);
    sources.move_into(&own_prefix);

    let mut searched: Vec<(&Path, Origin)> = Vec::new();
    // The compiler no longer runs in the program's folder, so it must be told to search that.
    if !own_prefix.is_empty() {
        searched.push((folder, Origin::Own));
    }
    for (folders, origin) in [
        (&search_path.project, Origin::Own),
        (&search_path.libraries, Origin::Library),
        (&search_path.for_quoted_names, Origin::Own),
    ] {
        let used = folders
            .iter()
            .filter(|folder| imported.used_folders.contains(*folder));
        searched.extend(used.map(|folder| (folder.as_path(), origin)));
    }
    for (folder, origin) in searched {
        let name = if is_system_path(folder) {
            folder.to_string_lossy().into_owned()
        } else {
            match roots.staged_name(folder, origin) {
                name if name.is_empty() => ".".to_owned(),
                name => name,
            }
        };
        let serves_only_quotes = origin == Origin::Own
            && !language.quote_flag.is_empty()
            && !imported.bracket_folders.contains(folder);
        if serves_only_quotes {
            sources.quote_folders.push(name);
        } else {
            sources.include_folders.push(name);
        }
    }

    let mut neighbours: Vec<String> = Vec::new();
    for (path, mut file) in imported.files {
        let name = roots.staged_name(&path, file.origin);
        if let Ok(within_library) = Path::new(&name).strip_prefix(LIBRARIES_FOLDER) {
            let shown = within_library.to_string_lossy().into_owned();
            sources.renamed.insert(name.clone(), shown);
        }
        if language.imports == Some(Imports::Java) || imported.companions.contains(&path) {
            match file.origin {
                Origin::Neighbour => {
                    rename_main(language, &mut file.content.bytes);
                    neighbours.push(name.clone());
                }
                Origin::Own | Origin::Library => sources.compiled.push(name.clone()),
            }
        }
        sources.insert(name, file.content);
    }
    add_extras(sources, neighbours);
}

/// Offers the build first the `neighbours` that are named after a header, since `add_old.c` may
/// include `add.h` too, and then all of them.
fn add_extras(sources: &mut Sources, neighbours: Vec<String>) {
    let has_header = |name: &&String| {
        let mut headers = sources
            .files
            .keys()
            .map(Path::new)
            .filter(|file| is_header(file));
        headers.any(|header| header.file_stem() == Path::new(name).file_stem())
    };
    let mut sets = vec![
        neighbours.iter().filter(has_header).cloned().collect(),
        neighbours,
    ];
    sets.dedup();
    for names in sets.into_iter().filter(|names| !names.is_empty()) {
        sources.extras.push(ExtraFiles {
            names,
            is_likely_needed: true,
        });
    }
}

impl Roots {
    fn of(folder: &Path, imported: &Imported, search_path: &SearchPath) -> Self {
        let mut own: Vec<&Path> = vec![folder];
        let mut in_libraries: Vec<&Path> = Vec::new();
        for (path, file) in &imported.files {
            let list = if file.origin == Origin::Library {
                &mut in_libraries
            } else {
                &mut own
            };
            list.extend(path.parent());
        }
        let mut used_libraries: Vec<&Path> = Vec::new();
        for used in imported
            .used_folders
            .iter()
            .filter(|used| !is_system_path(used))
        {
            let is_library = search_path.libraries.contains(used);
            let list = if is_library {
                &mut used_libraries
            } else {
                &mut own
            };
            list.push(used);
        }
        // A header that is reached both ways must be one file, or `#pragma once` would fail.
        let is_in_library = |path: &&Path| used_libraries.iter().any(|used| path.starts_with(used));
        let are_mixed = own.iter().any(is_in_library);
        in_libraries.extend(used_libraries);
        if are_mixed {
            own.append(&mut in_libraries);
        }
        Self {
            own: common_folder(&own).unwrap_or_default(),
            libraries: common_folder(&in_libraries),
        }
    }

    fn staged_name(&self, path: &Path, origin: Origin) -> String {
        match &self.libraries {
            Some(root) if origin == Origin::Library => {
                format!("{LIBRARIES_FOLDER}/{}", relative_name(path, root))
            }
            _ => relative_name(path, &self.own),
        }
    }
}

/// The deepest folder that holds all the `folders`, if there are any.
fn common_folder(folders: &[&Path]) -> Option<PathBuf> {
    let holds_all = |candidate: &&Path| folders.iter().all(|path| path.starts_with(candidate));
    Some(folders.first()?.ancestors().find(holds_all)?.to_owned())
}
