//! Lays out the files of a function-style problem as an ICPC `include/` folder in the cache, so that
//! every format's driver, which olympiads call a grader, is built in the same way.

use super::load_context::LoadContext;
use crate::base::digest::Digester;
use crate::base::error::Result;
use crate::base::files::read_limited;
use crate::build::{FileMap, LARGEST_SOURCE, write_files};
use crate::language::Language;
use crate::problem::Problem;
use std::path::Path;
use std::sync::Arc;

/// The files that join a submission, by their paths in `include/`.
#[derive(Default)]
pub struct Drivers(FileMap);

impl Drivers {
    /// Adds the file at `path` for submissions in `language`.
    pub fn copy(&mut self, language: &Language, path: &Path) -> Result<()> {
        let mut name = Path::new(path.file_name().unwrap_or_default()).to_owned();
        // Where nothing is linked, a program starts at the file that is called `main`.
        if !language.links_sources()
            && language.accepts_extension(path)
            && path.file_stem() == Some("grader".as_ref())
        {
            name = Path::new("main").with_extension(path.extension().unwrap_or_default());
        }
        self.put(
            language,
            &name.to_string_lossy(),
            read_limited(path, LARGEST_SOURCE)?,
        );
        Ok(())
    }

    pub fn put(&mut self, language: &Language, name: &str, content: Vec<u8>) {
        self.0
            .insert(format!("{}/{name}", language.icpc_code()), content);
    }

    /// The ICPC codes of the languages that have any file.
    pub fn languages(&self) -> Vec<String> {
        let folders = self.0.keys().filter_map(|path| path.split_once('/'));
        let mut codes: Vec<String> = folders.map(|(code, _)| code.to_owned()).collect();
        codes.dedup();
        codes
    }

    /// Makes the files, if there are any, the problem's included ones.
    pub fn install(&self, problem: &mut Problem, context: &LoadContext<'_>) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let key = Digester::new("drivers 1").value(&self.0).finish();
        let entry = context.cache.get_or_create("drivers", key, |folder| {
            write_files(&folder.join("include"), &self.0)
        })?;
        problem.package.include_folder = Some(entry.path.join("include"));
        problem.cache_entries.push(Arc::new(entry));
        Ok(())
    }
}
