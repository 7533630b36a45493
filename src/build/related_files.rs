//! Guesses which files a program is made of, without building it, so that `--watch` can watch them.
//!
//! The guess errs on the side of too many: a needless file costs only a needless run.

use super::options::BuildOptions;
use super::source::Source;
use super::sources::{library_folders, used_by};
use crate::base::encoding::Decoder;
use crate::base::files::{read_limited, real_path_or_given};
use crate::base::units::Size;
use crate::config::Config;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const MOST_FILES: usize = 2000;
/// A larger file is watched, but not searched for imports.
const LARGEST_SEARCHED_FILE: Size = Size::mib(1);
/// A line with one of these words may import a file, in some language.
const IMPORT_WORDS: &[&str] = &[
    "include", "import", "from", "mod", "path", "require", "source",
];
const GENERATED_FOLDERS: &[&str] = &["target", "node_modules", "__pycache__", "venv"];

pub fn related_files(config: &Config, source: &Source) -> Vec<PathBuf> {
    let mut files = named_files(source);
    // Libraries, `include/` folders and Cargo packages are found as a build finds them.
    let mut used: BTreeSet<PathBuf> = BTreeSet::new();
    for file in &files {
        let is_start = matches!(source, Source::Path(path) if path.is_dir() || path.file_name() == file.file_name());
        // Following the imports of a file that is itself imported would find nothing new.
        if is_start
            && !used.contains(&real_path_or_given(file))
            && let Some(language) = config.languages.of_file(file)
        {
            let libraries = library_folders(config, language);
            let found = used_by(language, file, libraries, &BuildOptions::default());
            used.extend(found.unwrap_or_default());
        }
    }
    files.extend(used);
    files
}

/// The files that `source` names, or that lie in its folder.
fn named_files(source: &Source) -> Vec<PathBuf> {
    match source {
        #[cfg(feature = "cluster")]
        Source::Bundle(_) => Vec::new(),
        Source::Path(path) if path.is_dir() => project_files(path),
        Source::Path(path) => with_imports(vec![path.clone()]),
        Source::Command(line) | Source::ProblemCommand { text: line, .. } => {
            let words = shlex::split(line).unwrap_or_default();
            with_imports(words.into_iter().map(PathBuf::from).collect())
        }
    }
}

/// Everything in a project's folder but what builds and editors leave there.
fn project_files(folder: &Path) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_hidden_or_backup = name.starts_with(['.', '#']) || name.ends_with('~');
        entry.depth() == 0 || !(is_hidden_or_backup || GENERATED_FOLDERS.contains(&&*name))
    };
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted);
    entries
        .flatten()
        .take(MOST_FILES)
        .map(DirEntry::into_path)
        .collect()
}

/// Those of `pending` that exist, and what they import, directly or not. The last is the main file.
fn with_imports(mut pending: Vec<PathBuf>) -> Vec<PathBuf> {
    let main_folder = pending
        .last()
        .map(|main| folder_of(main).to_owned())
        .unwrap_or_default();
    let mut found: BTreeSet<PathBuf> = BTreeSet::new();
    while found.len() < MOST_FILES
        && let Some(path) = pending.pop()
    {
        if let Ok(real_path) = path.canonicalize()
            && found.insert(real_path)
        {
            pending.extend(possible_imports(&path, &main_folder));
        }
    }
    found.into_iter().collect()
}

/// Every path that the words on the import lines of `file` could name. Most will not exist.
fn possible_imports(file: &Path, main_folder: &Path) -> Vec<PathBuf> {
    let Some(extension) = file.extension() else {
        return Vec::new();
    };
    let bytes = read_limited(file, LARGEST_SEARCHED_FILE).unwrap_or_default();
    let source = Decoder::default().decode(&bytes, file).text;
    if extension == "java" {
        return mentioned_classes(&source, folder_of(file));
    }
    // Rust looks for the modules of `a.rs` in `a/`.
    let search_folders = [folder_of(file), main_folder, &file.with_extension("")];
    let is_import = |line: &&str| IMPORT_WORDS.iter().any(|word| line.contains(word));
    let mut paths: Vec<PathBuf> = Vec::new();
    for name in source
        .split(['\n', '\r'])
        .filter(is_import)
        .flat_map(names_on)
    {
        for folder in search_folders {
            paths.extend(files_for(name, folder, extension));
        }
    }
    paths
}

/// Java needs no import for a class in the same folder, so any mention of its name counts.
fn mentioned_classes(source: &str, folder: &Path) -> Vec<PathBuf> {
    let is_mentioned = |path: &PathBuf| {
        let class = path.file_stem().unwrap_or_default().to_string_lossy();
        path.extension()
            .is_some_and(|extension| extension == "java")
            && source.contains(&*class)
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(is_mentioned)
        .collect()
}

/// The quoted texts and the words on a line, except absolute paths.
fn names_on(line: &str) -> impl Iterator<Item = &str> {
    let quoted = line.split(['"', '\'']).skip(1).step_by(2);
    let words =
        line.split(|character: char| !character.is_alphanumeric() && !"_./".contains(character));
    quoted
        .chain(words)
        .filter(|name| !name.is_empty() && !name.starts_with('/'))
}

/// The files under `folder` that `name` may mean, as a path or as a module of Python or Rust.
fn files_for(name: &str, folder: &Path, extension: &OsStr) -> Vec<PathBuf> {
    let module = name.trim_start_matches('.').replace('.', "/");
    let stems = [
        name,
        &module,
        &format!("{module}/mod"),
        &format!("{module}/__init__"),
    ];
    let mut files = vec![folder.join(name)];
    files.extend(stems.map(|stem| folder.join(stem).with_extension(extension)));
    files
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}
