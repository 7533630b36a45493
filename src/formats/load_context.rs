//! What every format's loader is given: a decoder, and the means to scan folders and open zips.

use super::errors::first_few;
use super::naming;
use super::scan::Scan;
use crate::base::data::NormalisationLog;
use crate::base::encoding::{Decoder, Encoding};
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::problem::Problem;
use crate::store::archive;
use crate::store::cache::Cache;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct LoadContext<'a> {
    pub decoder: Decoder,
    /// Whether a folder is a problem of its own. The table of formats knows, and a loader cannot
    /// import the table that imports it.
    pub is_problem_folder: fn(&Path) -> bool,
    pub cache: &'a Cache,
    /// The zips that the problem is being read from.
    open_zips: Vec<OpenZip>,
}

#[derive(Clone)]
struct OpenZip {
    /// Where its files lie in the cache.
    folder: PathBuf,
    /// The zip as the user knows it.
    name: PathBuf,
}

impl<'a> LoadContext<'a> {
    pub fn new(cache: &'a Cache, decoder: &Decoder, is_problem_folder: fn(&Path) -> bool) -> Self {
        Self {
            decoder: decoder.clone(),
            is_problem_folder,
            cache,
            open_zips: Vec::new(),
        }
    }

    /// The same context under a problem's own `encoding:`, which may be absent.
    pub fn with_encoding(&self, encoding: Option<Encoding>) -> Self {
        Self {
            decoder: self.decoder.with_setting(encoding),
            ..self.clone()
        }
    }

    /// Lists the files beneath `folder` that may be cases.
    pub fn scan(&self, folder: &Path) -> Result<Scan> {
        Scan::whole(folder, self.is_problem_folder)
    }

    /// The path that a note should give for a file: one that came from a zip lies in the zip, and
    /// not in the cache.
    pub fn original_path(&self, path: &Path) -> PathBuf {
        for zip in &self.open_zips {
            match path.strip_prefix(&zip.folder) {
                Ok(inside) if inside.as_os_str().is_empty() => return zip.name.clone(),
                Ok(inside) => return zip.name.join(inside),
                Err(_) => {}
            }
        }
        path.to_owned()
    }

    /// [`Self::original_path`], from the current folder if it lies beneath that.
    pub fn short_path(&self, path: &Path) -> String {
        short_path(&self.original_path(path))
    }

    /// The error with its file named by [`Self::original_path`].
    pub fn with_original_path(&self, mut error: Error) -> Error {
        error.path = error.path.map(|path| self.original_path(&path));
        error
    }

    /// Unpacks `zip` and has `load` read the folder that stands for it.
    pub fn load_in_zip(
        &self,
        zip: &Path,
        load: impl FnOnce(&Path, &Self) -> Result<Problem>,
    ) -> Result<Problem> {
        let unpacked = archive::unpack(zip, archive::Limits::default(), self.cache, &self.decoder)?;
        let skipped_links = &unpacked.skipped_links;
        if let Some(link) = skipped_links
            .iter()
            .find(|name| naming::parse(name).is_some())
        {
            let cause = format!("{link} is a link to something other than a file of the zip");
            return Err(
                Error::in_file(zip, cause).help("pack the files themselves in place of links")
            );
        }
        let mut inside = self.clone();
        inside.open_zips.push(OpenZip {
            folder: unpacked.folder.clone(),
            name: self.short_path(zip).into(),
        });
        let mut problem =
            load(&unpacked.folder, &inside).map_err(|error| inside.with_original_path(error))?;
        problem.refusal = problem
            .refusal
            .map(|error| inside.with_original_path(error));
        problem.normalisation_log = Arc::new(NormalisationLog::within(&unpacked.folder));
        problem.normalise_cases();
        if !skipped_links.is_empty() {
            problem.notes.push(format!(
                "left out, as links to no file of the zip: {}",
                first_few(skipped_links)
            ));
        }
        problem.cache_entries.push(Arc::new(unpacked.entry));
        Ok(problem)
    }
}
