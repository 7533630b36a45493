//! Follows a program's imports on the disk, and reads the files that they lead to.
//!
//! It takes only what looks like source code, so that naming an answer or a private file does not
//! bring it into the sandbox.

use super::companions;
use super::folder::is_test;
use super::imports::{self, defines_main, is_header, is_importable, lacks_main, normalised};
use super::limits::check_file_count;
use super::reader::{FileContent, SourceReader};
use super::search_path::SearchPath;
use crate::base::error::Result;
use crate::base::files::stays_within;
use crate::language::{Imports, Language};
use crate::sandbox::is_system_path;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// How a file belongs to a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// One of the program's own files imports it.
    Own,
    /// It lies in one of the user's libraries.
    Library,
    /// It lies nearby and is probably needed, though it may belong to another program: a Java class
    /// with its own `main`, the C source behind a header, or a helper in Go, Kotlin or C#.
    Neighbour,
}

pub struct ImportedFile {
    pub content: FileContent,
    pub origin: Origin,
}

/// What a program imports, directly or not.
#[derive(Default)]
pub struct Imported {
    /// By absolute path.
    pub files: BTreeMap<PathBuf, ImportedFile>,
    /// The folders of the search path in which something was found.
    pub used_folders: BTreeSet<PathBuf>,
    /// The folders in which an `#include <…>` has found something.
    pub bracket_folders: BTreeSet<PathBuf>,
    /// The sources among `files` that nothing imports, so that they must be compiled and linked.
    pub companions: Vec<PathBuf>,
}

/// One search for a program's files.
pub struct Follower<'a> {
    language: &'a Language,
    reader: &'a SourceReader<'a>,
    /// The folder of the main file, or the program's own folder.
    folder: &'a Path,
    search_path: &'a SearchPath,
    /// The files that the caller has already.
    known: BTreeSet<PathBuf>,
    /// The files that have been found, and have yet to be read.
    pending: Vec<(PathBuf, Origin)>,
    /// The same for neighbours, which wait so that a file that is surely needed is found as such.
    pending_neighbours: Vec<PathBuf>,
    /// The files that the program reaches by itself, even if a library leads to them too.
    own: BTreeSet<PathBuf>,
    imported: Imported,
}

impl<'a> Follower<'a> {
    pub fn new(
        language: &'a Language,
        reader: &'a SourceReader<'a>,
        folder: &'a Path,
        search_path: &'a SearchPath,
        known: BTreeSet<PathBuf>,
    ) -> Self {
        Self {
            language,
            reader,
            folder,
            search_path,
            known,
            pending: Vec::new(),
            pending_neighbours: Vec::new(),
            own: BTreeSet::new(),
            imported: Imported::default(),
        }
    }

    /// Adds the imports of one of the program's own files, whose path is absolute.
    pub fn start_at(&mut self, file: &Path, source: &[u8]) {
        self.queue_imports(file, source, Origin::Own);
    }

    /// Reads everything that the starting files lead to. With `wants_companions`, that includes the
    /// C sources that implement the program's own headers.
    pub fn finish(mut self, wants_companions: bool) -> Result<Imported> {
        self.read_pending()?;
        while wants_companions && self.queue_companions() {
            self.read_pending()?;
        }
        for (path, file) in &mut self.imported.files {
            if file.origin == Origin::Library && self.own.contains(path) {
                file.origin = Origin::Own;
            }
        }
        Ok(self.imported)
    }

    fn read_pending(&mut self) -> Result<()> {
        loop {
            let neighbour = || Some((self.pending_neighbours.pop()?, Origin::Neighbour));
            let Some((path, origin)) = self.pending.pop().or_else(neighbour) else {
                return Ok(());
            };
            if self.has(&path) {
                continue;
            }
            if origin == Origin::Own && self.is_other_java_program(&path) {
                self.pending_neighbours.push(path);
                continue;
            }
            let content = match self.reader.read_source(&path) {
                Err(_) if origin == Origin::Neighbour => continue,
                content => content?,
            };
            self.queue_imports(&path, &content.bytes, origin);
            let files = &mut self.imported.files;
            files.insert(path, ImportedFile { content, origin });
            check_file_count(files.len(), self.folder)?;
        }
    }

    fn has(&self, path: &Path) -> bool {
        self.known.contains(path) || self.imported.files.contains_key(path)
    }

    fn is_other_java_program(&self, path: &Path) -> bool {
        self.language.imports == Some(Imports::Java)
            && defines_main(self.language, &self.inspect(path))
    }

    /// The content of a file that may turn out to be no part of the program, or none.
    fn inspect(&self, path: &Path) -> Vec<u8> {
        let content = self.reader.without_notes().read_source(path);
        content.map(|content| content.bytes).unwrap_or_default()
    }

    /// Looks up each name that `file` imports: beside it, or else along the search path.
    fn queue_imports(&mut self, file: &Path, source: &[u8], origin: Origin) {
        let local_folders = imports::local_folders(self.language, file, self.folder);
        for name in imports::imported_names(self.language, source) {
            let is_quoted = self.language.imports != Some(Imports::C)
                || memchr::memmem::find(source, format!("\"{name}\"").as_bytes()).is_some();
            let mut is_found = false;
            for folder in &local_folders {
                // A library may take a header from the program, as for its settings.
                let origin = match origin {
                    Origin::Library if folder == self.folder => Origin::Own,
                    same => same,
                };
                if self.queue(normalised(&folder.join(&name)), origin) {
                    is_found = true;
                    if !is_quoted && !is_system_header(&name) {
                        self.imported.bracket_folders.insert(folder.clone());
                    }
                }
            }
            // A name such as `../x.h` would lead out of a library.
            if !is_found && stays_within(Path::new(&name)) {
                self.search_for(&name, is_quoted, origin);
            }
        }
    }

    /// Queues the first file called `name` on the search path.
    fn search_for(&mut self, name: &str, is_quoted: bool, importer: Origin) {
        let search_path = self.search_path;
        let own = match importer {
            Origin::Library => Origin::Own,
            same => same,
        };
        // `<time.h>` means the system's header, even in a project that has an `include/time.h`.
        let may_be_own = is_quoted || !is_system_header(name);
        for (folders, origin, is_searched) in [
            (&search_path.project, own, may_be_own),
            (&search_path.libraries, Origin::Library, true),
            (&search_path.for_quoted_names, own, is_quoted),
        ] {
            if is_searched
                && let Some(folder) = folders
                    .iter()
                    .find(|folder| self.finds_in(folder, name, origin))
            {
                self.imported.used_folders.insert(folder.clone());
                if !is_quoted {
                    self.imported.bracket_folders.insert(folder.clone());
                }
                return;
            }
        }
    }

    /// Whether `folder` has the file `name`. It is then queued, unless every sandbox shows it anyway.
    fn finds_in(&mut self, folder: &Path, name: &str, origin: Origin) -> bool {
        let path = normalised(&folder.join(name));
        if is_system_path(folder) {
            path.is_file()
        } else {
            self.queue(path, origin)
        }
    }

    /// Queues `path` if it is a file that may be imported, and tells whether it is.
    fn queue(&mut self, path: PathBuf, origin: Origin) -> bool {
        if self.known.contains(&path) {
            return true;
        }
        if !self.may_import(&path, origin) {
            return false;
        }
        if origin == Origin::Own {
            self.own.insert(path.clone());
        }
        match origin {
            Origin::Neighbour => self.pending_neighbours.push(path),
            Origin::Own | Origin::Library => self.pending.push((path, origin)),
        }
        true
    }

    fn may_import(&self, path: &Path, origin: Origin) -> bool {
        if self.reader.options.virtual_file(path).is_some() {
            return true;
        }
        let Ok(real_path) = path.canonicalize() else {
            return false;
        };
        let options = &self.reader.options;
        let is_forbidden = match origin {
            Origin::Library => options.forbids_in_library(&real_path),
            Origin::Own | Origin::Neighbour => options.forbids(&real_path),
        };
        if !real_path.is_file() || is_forbidden {
            return false;
        }
        if self.language.imports != Some(Imports::C) || real_path.extension().is_some() {
            return is_importable(self.language, &real_path);
        }
        // A header such as `atcoder/all`. A compiled program or a case starts otherwise.
        let starts: &[&str] = match origin {
            Origin::Library => &["#if", "#include", "#pragma", "#define", "//", "/*"],
            _ if real_path.starts_with(self.folder) => &["#if", "#include", "#pragma"],
            _ => return false,
        };
        let content = self.inspect(&real_path);
        let mut starts = starts.iter();
        starts.any(|start| content.trim_ascii_start().starts_with(start.as_bytes()))
    }

    /// Queues the helpers beside `main`, in a language whose files do not name each other: those
    /// without a `main`, and those whose name its `source` mentions.
    fn queue_siblings(&mut self, main: &Path, source: &[u8]) {
        let words = String::from_utf8_lossy(source).to_lowercase();
        for path in companions::sources_in(self.language, self.folder, 1) {
            let name = Path::new(path.file_name().unwrap_or_default());
            if path == main || is_test(name) || !self.may_import(&path, Origin::Neighbour) {
                continue;
            }
            // A short stem, as of a contest's `a.kt` and `b.kt`, occurs in any source.
            let stem = name
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let is_mentioned = self.language.main_pattern.is_some()
                && stem.len() > 2
                && stem != "main"
                && words.contains(&stem);
            if is_mentioned || lacks_main(self.language, &self.inspect(&path)) {
                self.imported.companions.push(path.clone());
                self.pending_neighbours.push(path);
            }
        }
    }

    /// Queues the C sources behind the program's own headers. Tells whether there is a new one.
    fn queue_companions(&mut self) -> bool {
        let files = self.imported.files.iter();
        let headers: Vec<&Path> = files
            .filter(|(path, file)| file.origin != Origin::Library && is_header(path))
            .map(|(path, _)| path.as_path())
            .collect();
        let mut found = companions::nearby_sources(self.language, self.folder, &headers);
        found.retain(|path| {
            let name = Path::new(path.file_name().unwrap_or_default());
            if self.has(path) || self.imported.companions.contains(path) || is_test(name) {
                return false;
            }
            if !self.may_import(path, Origin::Neighbour) {
                return false;
            }
            let source = self.inspect(path);
            companions::implements_any(path, &source, &headers)
                && lacks_main(self.language, &source)
        });
        self.imported.companions.extend_from_slice(&found);
        self.pending_neighbours.extend_from_slice(&found);
        !found.is_empty()
    }
}

fn is_system_header(name: &str) -> bool {
    imports::system_header(Path::new(name)).is_file()
}

/// All that the single source `main` needs. Its path is absolute, and `source` is its content.
pub fn from_file(
    language: &Language,
    main: &Path,
    source: &[u8],
    reader: &SourceReader<'_>,
    search_path: &SearchPath,
) -> Result<Imported> {
    // A source may import itself by its own name, which is then staged too. A class cannot.
    let mut known: BTreeSet<PathBuf> = BTreeSet::new();
    if language.imports == Some(Imports::Java) {
        known.insert(main.to_owned());
    }
    let folder = main.parent().unwrap_or(main);
    let mut follower = Follower::new(language, reader, folder, search_path, known);
    follower.start_at(main, source);
    // A source without a `main` gets its driver from the problem, and not from its neighbours.
    let is_whole_program = language.needs_main && !lacks_main(language, source);
    if is_whole_program && language.links_sources() && language.imports.is_none() {
        follower.queue_siblings(main, source);
    }
    follower.finish(is_whole_program && language.imports == Some(Imports::C))
}
