//! What a function-only problem's driver means for the uploads.

use super::model::{Attempt, Request};
use super::source_text::{language_of, read_decoded};
use crate::build::imports;
use crate::language::Language;
use std::fs;
use std::path::{Path, PathBuf};

/// Whether one of the `imported` files is the module that a driver expects from the student. What
/// imports that module is a copy of the driver or a test, and not the program. Without a `problem`,
/// the driver of any will do.
pub fn has_expected_module(
    imported: &[PathBuf],
    language: &Language,
    problem: Option<usize>,
    request: &Request<'_>,
) -> bool {
    // Where sources are linked, the whole folder is built with the driver laid over it.
    if language.links_sources() {
        return false;
    }
    let problems = problem.map_or(request.problems, |index| &request.problems[index..=index]);
    let folders = problems
        .iter()
        .filter_map(|problem| problem.package.included_for(language));
    let included = folders
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let drivers = included.filter(|path| language.accepts_extension(path));
    let mut named = drivers
        .flat_map(|path| imports::named_by(language, &path, &read_decoded(&path, request.decoder)));
    let is_handed_in = |module: &Path| {
        imported
            .iter()
            .any(|own| own.file_name() == module.file_name() && own.is_file())
    };
    named.any(|module| !module.exists() && is_handed_in(&module))
}

/// The shown paths of the attempts in a language for which their problem has no driver, though it has some.
pub fn attempts_without_driver(attempts: &[Attempt], request: &Request<'_>) -> Vec<String> {
    let lacks_driver = |attempt: &&Attempt| {
        let package = &request.problems[attempt.problem].package;
        package.include_folder.is_some()
            && !package.driver_is_optional
            && language_of(&attempt.path, request.languages)
                .is_some_and(|language| package.included_for(language).is_none())
    };
    attempts
        .iter()
        .filter(lacks_driver)
        .map(|attempt| attempt.display_path.clone())
        .collect()
}
