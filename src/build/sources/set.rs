//! A program's files in memory, under the names that they will be staged with in the cache.

use super::imports::{is_header, is_importable};
use super::limits::{MAX_TOTAL_SIZE, check_file_count, too_large};
use super::reader::{FileContent, SourceReader};
use crate::base::encoding::Encoding;
use crate::base::error::Result;
use crate::base::units::Size;
use crate::build::files::FileMap;
use crate::language::{Imports, Language, Languages};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

pub const CARGO_MANIFEST: &str = "Cargo.toml";
pub const CARGO_LOCK: &str = "Cargo.lock";
pub const GO_MANIFEST: &str = "go.mod";
/// The files that describe a project, and are staged with its sources.
const MANIFESTS: &[&str] = &[CARGO_MANIFEST, CARGO_LOCK, GO_MANIFEST];

/// All that a build reads, apart from the toolchain. Every name is a staged name: a relative path
/// within the build's folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    pub files: FileMap,
    /// The file where the program starts, or a Cargo project's manifest.
    pub main: String,
    /// The files that the compiler is given. It finds the others by following imports.
    pub compiled: Vec<String>,
    /// Sets of files that may belong to the program too. Each is added in turn if the build fails,
    /// and the compiler does not see them before that.
    pub extras: Vec<ExtraFiles>,
    /// The folders to search for imports: staged ones, or the system's by their absolute paths.
    pub include_folders: Vec<String>,
    /// Staged folders to search only for `#include "…"`, so that they hide no system header.
    pub quote_folders: Vec<String>,
    /// For one file of a Cargo package, the binary to build.
    pub cargo_binary: Option<String>,
    /// For Java, the class whose `main` is run.
    pub main_class: String,
    /// For each file that is staged under another name than its author's, the author's name.
    pub renamed: BTreeMap<String, String>,
    /// Whether some file is data, which the program will look for in its working folder.
    pub has_data: bool,
    /// Whether the code that the problem has added starts processes, which the program is then allowed.
    #[serde(default)]
    pub may_fork: bool,
    /// Whether the program came with the problem, so that the language's `jury_flags` may be tried.
    pub is_from_jury: bool,
    /// The encoding that one of the files was converted from, if that was a guess.
    pub guessed_encoding: Option<Encoding>,
}

/// Sources that are compiled only if the program does not build without them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExtraFiles {
    pub names: Vec<String>,
    /// Whether the errors of a build with them say more than those of one without.
    pub is_likely_needed: bool,
}

impl Sources {
    /// The staged names in all the sets of `extras`, some perhaps more than once.
    pub fn extra_names(&self) -> impl Iterator<Item = &String> {
        self.extras.iter().flat_map(|extra| &extra.names)
    }

    /// What one try of the build is given: the `added` files are compiled too, and the other extra
    /// ones are left out.
    pub fn with_extra(&self, added: &[String]) -> Self {
        let mut sources = self.clone();
        for name in self.extra_names().filter(|name| !added.contains(name)) {
            sources.files.remove(name);
        }
        sources.compiled.extend_from_slice(added);
        sources
    }

    /// `compiled`, and the names in each set of `extras`.
    pub fn lists_mut(&mut self) -> impl Iterator<Item = &mut Vec<String>> {
        let extras = self.extras.iter_mut().map(|extra| &mut extra.names);
        std::iter::once(&mut self.compiled).chain(extras)
    }

    /// The trivial program by which the language's toolchain is checked.
    pub fn smoke_test(language: &Language) -> Self {
        Self::single_file(language, &language.smoke_test)
    }

    /// A program of our own, whose only file is `Main.EXTENSION`.
    pub fn single_file(language: &Language, source: &str) -> Self {
        let extension = language.extensions.first().map_or("txt", String::as_str);
        let main = format!("Main.{extension}");
        Self {
            files: FileMap::from([(main.clone(), source.into())]),
            compiled: vec![main.clone()],
            main,
            main_class: "Main".to_owned(),
            ..Self::default()
        }
    }

    pub fn is_cargo_project(&self) -> bool {
        self.files.contains_key(CARGO_MANIFEST)
    }

    /// For every file's staged name, the name that its author knows it by.
    pub fn original_names(&self) -> BTreeMap<String, String> {
        let names = self.files.keys();
        names
            .map(|staged| (staged.clone(), self.original_name(staged).to_owned()))
            .collect()
    }

    /// The author's name for the file that is staged as `staged`.
    pub fn original_name<'a>(&'a self, staged: &'a str) -> &'a str {
        self.renamed.get(staged).map_or(staged, String::as_str)
    }

    /// The language of each file that has a known extension.
    pub fn languages<'a>(&self, known: &'a Languages) -> impl Iterator<Item = &'a Language> {
        let names = self.files.keys();
        names.filter_map(|name| known.of_file(Path::new(name)))
    }

    /// Adds a file that has been read, in place of any of that name.
    pub fn insert(&mut self, name: String, content: FileContent) {
        self.guessed_encoding = self.guessed_encoding.or(content.guessed_encoding);
        self.files.insert(name, content.bytes);
    }

    /// Moves all the files so far into the subfolder `prefix`, which may be empty.
    pub fn move_into(&mut self, prefix: &str) {
        let moved = |name: &String| Path::new(prefix).join(name).to_string_lossy().into_owned();
        let files = std::mem::take(&mut self.files).into_iter();
        self.files = files
            .map(|(name, content)| (moved(&name), content))
            .collect();
        let renamed = self.renamed.iter();
        self.renamed = renamed
            .map(|(staged, original)| (moved(staged), moved(original)))
            .collect();
        self.compiled = self.compiled.iter().map(moved).collect();
        if !self.main.is_empty() {
            self.main = moved(&self.main);
        }
    }

    /// Reads `file`, which lies at `name` within a program's folder, if a build in `language` has
    /// a use for it. A file of any other kind is data, which only the jury may add.
    pub fn add_from_folder(
        &mut self,
        name: String,
        file: &Path,
        language: &Language,
        reader: &SourceReader<'_>,
    ) -> Result<()> {
        let is_manifest = MANIFESTS.iter().any(|manifest| file.ends_with(manifest));
        let is_header = match language.imports {
            Some(Imports::C) => is_header(file),
            Some(_) => false,
            None => is_importable(language, file),
        };
        let is_from_jury = reader.options.is_from_jury;
        if language.accepts_extension(file) {
            let name = self.with_known_extension(name, language);
            if !self.compiled.contains(&name) {
                self.compiled.push(name.clone());
            }
            self.insert(name, reader.read_source(file)?);
        } else if is_manifest || is_header {
            self.insert(name, reader.read_source(file)?);
        } else if is_from_jury {
            self.insert(name, reader.read_data(file)?);
            self.has_data = true;
        }
        Ok(())
    }

    /// The staged name for the source `name`. A compiler does not know `A.CPP`, so that is staged
    /// as `A.cpp`, and the change is recorded.
    fn with_known_extension(&mut self, name: String, language: &Language) -> String {
        let Some(usual) = language.extensions.first() else {
            return name;
        };
        let extension = Path::new(&name).extension().unwrap_or_default();
        if language
            .all_extensions()
            .any(|known| extension == known.as_str())
        {
            return name;
        }
        let staged = Path::new(&name).with_extension(usual);
        let staged = staged.to_string_lossy().into_owned();
        self.renamed.insert(staged.clone(), name);
        staged
    }

    /// Refuses the program, which was read from `origin`, if it has too many files or bytes.
    pub fn check_size(&self, origin: &Path) -> Result<()> {
        let total: usize = self.files.values().map(Vec::len).sum();
        if Size::bytes(total as u64) > MAX_TOTAL_SIZE {
            return Err(too_large(origin));
        }
        check_file_count(self.files.len(), origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_extension_that_the_compiler_does_not_know_is_replaced() {
        let cpp = Languages::builtin().named("cpp").unwrap();
        for (name, staged) in [("a.C", "a.C"), ("A.CPP", "A.cpp"), ("A.CC", "A.cpp")] {
            let mut sources = Sources::default();
            assert_eq!(sources.with_known_extension(name.to_owned(), cpp), staged);
        }
    }
}
