//! The files that a problem package adds to every submission, from its `include/` folder. One of
//! them may be a *driver*: the program's real entry point, which calls the contestant's code.

use super::entry_point::has_stem;
use super::folder::{list_files, relative_name};
use super::imports::defines_main;
use super::reader::SourceReader;
use super::set::Sources;
use crate::base::error::{Fault, Result};
use crate::build::options::BuildOptions;
use crate::language::Language;
use regex_lite::Regex;
use std::path::Path;
use std::sync::LazyLock;

const PROCESS_CALLS: [&str; 5] = [
    "fork(",
    "posix_spawn",
    "subprocess",
    "multiprocessing",
    "ProcessBuilder",
];

/// Whether the submission gets the included files. Where it may do without them, any mention of
/// `main(` means that it does, since a contestant's macros can hide the return type.
pub fn is_needed(sources: &Sources, options: &BuildOptions<'_>) -> bool {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bmain\s*\(").expect("the pattern is valid"));
    let is_optional = options
        .package
        .is_some_and(|package| package.driver_is_optional);
    !is_optional
        || !sources
            .files
            .values()
            .any(|code| MAIN.is_match(&String::from_utf8_lossy(code)))
}

/// Adds the files of `folder` beside the submission's main file, in place of any with the same
/// names. Returns the staged name of the driver, if there is one.
pub fn add(
    sources: &mut Sources,
    folder: &Path,
    language: &Language,
    submission_reader: &SourceReader<'_>,
) -> Result<Option<String>> {
    let has_main = |sources: &Sources, name: &String| defines_main(language, &sources.files[name]);
    let submission_has_main = sources.compiled.iter().any(|name| has_main(sources, name));
    let main_folder = Path::new(&sources.main).parent().unwrap_or(Path::new(""));
    let main_folder = main_folder.to_owned();

    let jury_options = BuildOptions::for_jury(submission_reader.options.package);
    let reader = submission_reader.with_options(&jury_options);
    // Whatever is wrong with these files is no fault of the submission.
    let included_code = add_files(sources, folder, &main_folder, language, &reader)
        .map_err(|error| error.with_fault(Fault::Judge))?;

    let is_script = language.run.mentions("{main}");
    // A `__main__` in a subfolder is that of a library.
    let named_main = included_code.iter().filter(|name| {
        has_stem(name, &["main"])
            || Path::new(name).parent() == Some(&main_folder) && has_stem(name, &["__main__"])
    });
    let mut driver = named_main.min_by_key(|name| name.matches('/').count());
    // In a script, a `main` may be a library's own test, so only the file's name counts there.
    if driver.is_none() && !is_script && !submission_has_main {
        driver = included_code.iter().find(|name| has_main(sources, name));
    }
    sources.may_fork = included_code
        .iter()
        .any(|name| starts_processes(&sources.files[name]));
    // A script's driver may open the submission's file, and not import it.
    if is_script && driver.is_some() {
        sources.has_data = true;
    }
    Ok(driver.cloned())
}

/// Whether the jury's `code` seems to start processes, as a driver does that runs the submission once
/// for each phase.
fn starts_processes(code: &[u8]) -> bool {
    PROCESS_CALLS
        .iter()
        .any(|call| memchr::memmem::find(code, call.as_bytes()).is_some())
}

/// Stages the files of `folder` beneath `destination`, and returns the names of those that are
/// source code.
fn add_files(
    sources: &mut Sources,
    folder: &Path,
    destination: &Path,
    language: &Language,
    reader: &SourceReader<'_>,
) -> Result<Vec<String>> {
    let mut code: Vec<String> = Vec::new();
    for file in list_files(folder, &reader.options)? {
        let name = destination.join(relative_name(&file, folder));
        let name = name.to_string_lossy().into_owned();
        sources.add_from_folder(name.clone(), &file, language, reader)?;
        sources.check_size(folder)?;
        if sources.compiled.contains(&name) {
            code.push(name);
        }
    }
    Ok(code)
}
