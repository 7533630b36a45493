//! Works out which language a file or a folder is in.

use super::folder::is_test;
use super::set::CARGO_MANIFEST;
use super::shebang::{interpreter, read_start};
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::build::options::BuildOptions;
use crate::context::Context;
use crate::language::{Language, Languages, Toolchain, find_on_path, foreign};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const ELF_MAGIC: &[u8] = b"\x7fELF";
const WINDOWS_EXECUTABLE_MAGIC: &[u8] = b"MZ";

/// The language of the file at `path`: the one that `options` state, or else by its extension, or
/// else by its `#!` line. `None` means that the file is an executable, which runs as it is.
pub fn file_language<'a>(
    context: &Context<'a>,
    path: &Path,
    options: &BuildOptions<'_>,
) -> Result<Option<&'a Language>> {
    let languages = &context.config.languages;
    let stated = match options.language {
        Some(name) => Some(languages.named(name)?),
        None => None,
    };
    let start = read_start(path)?;
    if start.starts_with(ELF_MAGIC) {
        return check_linked(path, &start).map(|()| None);
    }
    let language = stated
        .or_else(|| by_extension(path, languages))
        .or_else(|| by_shebang(&start, languages));
    if let Some(language) = language {
        return Ok(Some(prefer_pypy(context, language, options)));
    }
    if interpreter(&start).is_some_and(|tool| find_on_path(&tool).is_some()) {
        return Ok(None);
    }
    Err(unrecognised_file(path, &start, languages))
}

/// The language of `folder`: the one that `options` state, or else the one that its `files` are in.
pub fn folder_language<'a>(
    context: &Context<'a>,
    folder: &Path,
    files: &[PathBuf],
    options: &BuildOptions<'_>,
) -> Result<&'a Language> {
    let languages = &context.config.languages;
    let language = match options.language {
        Some(name) => languages.named(name)?,
        None if folder.join(CARGO_MANIFEST).is_file() => languages.named("rust")?,
        None => common_language(folder, files, languages)?,
    };
    Ok(prefer_pypy(context, language, options))
}

/// PyPy in place of Python, if the problem's time limit assumes it and it is installed. Any other
/// `language` is returned as it is.
fn prefer_pypy<'a>(
    context: &Context<'a>,
    language: &'a Language,
    options: &BuildOptions<'_>,
) -> &'a Language {
    let package_prefers_pypy = options.package.is_some_and(|package| package.prefers_pypy);
    // A user's `--lang python3` names the interpreter, whereas the jury's names only the language.
    let is_chosen_by_user = options.language.is_some() && !options.is_from_jury;
    if language.id != "python" || !package_prefers_pypy || is_chosen_by_user {
        return language;
    }
    if let Ok(pypy) = context.config.languages.named("pypy")
        && (options.runs_elsewhere || Toolchain::of(pypy, context.cache).is_ok())
    {
        context.note("Python runs with PyPy, as such packages assume");
        return pypy;
    }
    context.warn(
        "contest archives assume PyPy, which is not installed, so Python may be too slow; try `sudo apt install pypy3`",
    );
    language
}

/// Refuses an ELF file, which begins with `start`, if it has not been linked.
fn check_linked(path: &Path, start: &[u8]) -> Result<()> {
    // The header's `e_type` field is `ET_REL`.
    if start.get(16..18) == Some(&[1, 0]) {
        return Err(
            Error::in_file(path, "this is an object file, not a program")
                .help("link it, or give its source file instead"),
        );
    }
    Ok(())
}

/// The language that the extension of `path` selects, unless the file's `#!` line asks for another
/// that shares the extension, as Python 2 shares `.py`.
fn by_extension<'a>(path: &Path, languages: &'a Languages) -> Option<&'a Language> {
    let extension = path.extension()?.to_str()?;
    let shares_extension = |language: &Language| {
        language
            .shared_extensions
            .iter()
            .any(|own| own == extension)
    };
    if languages.all().iter().any(shares_extension)
        && let Ok(start) = read_start(path)
        && let Some(language) = by_shebang(&start, languages)
        && shares_extension(language)
    {
        return Some(language);
    }
    languages.of_file(path)
}

/// The language whose interpreter is named at the `start` of a file.
fn by_shebang<'a>(start: &[u8], languages: &'a Languages) -> Option<&'a Language> {
    let interpreter = interpreter(start)?;
    languages.of_tool(Path::new(&interpreter).file_name()?.to_str()?)
}

/// The most helpful error for a file, beginning with `start`, that can be neither built nor run.
fn unrecognised_file(path: &Path, start: &[u8], languages: &Languages) -> Error {
    let shown = short_path(path);
    if let Some(language_name) = foreign::name_of_file(path) {
        foreign::unsupported(&shown, language_name)
    } else if let Some(tool) = interpreter(start) {
        Error::unsupported(format!("{shown} needs `{tool}`, which was not found"))
            .help("install it, or correct the `#!` line")
    } else if start.starts_with(WINDOWS_EXECUTABLE_MAGIC) {
        Error::in_file(path, "this is a Windows program").help("give its source file instead")
    } else {
        let cause = "neither an executable nor a source file with a known extension";
        let ids = languages.ids();
        Error::in_file(path, cause).help(format!("name its language with --lang: {ids}"))
    }
}

/// The one language that the sources among a `folder`'s `files` are in.
fn common_language<'a>(
    folder: &Path,
    files: &[PathBuf],
    languages: &'a Languages,
) -> Result<&'a Language> {
    let languages_of = |wanted: &dyn Fn(&Path) -> bool| -> BTreeMap<&str, &'a Language> {
        let files = files.iter().filter(|file| wanted(file));
        let found = files.filter_map(|file| by_extension(file, languages));
        found
            .map(|language| (language.id.as_str(), language))
            .collect()
    };
    // A project may be tested in another language than its own.
    let mut by_id = languages_of(&|file| !is_test(file.strip_prefix(folder).unwrap_or(file)));
    if by_id.values().all(|language| language.forks) {
        by_id = languages_of(&|_| true);
    }
    // The modules of a Python 2 program do not each say what they are.
    if by_id.contains_key("python2") {
        by_id.retain(|_, language| language.icpc_code() != "python3");
    }
    let unsupported_language = files
        .iter()
        .filter(|file| languages.of_file(file).is_none())
        .find_map(|file| foreign::name_of_file(file));
    // Only shell scripts may fork, and a script beside other sources builds or tests them.
    if by_id.len() > 1 || unsupported_language.is_some() {
        by_id.retain(|_, language| !language.forks);
    }
    // A replaceable language counts only if there is no other, so a `build.rb` beside C is ignored.
    if by_id.values().any(|language| !language.replaceable) {
        by_id.retain(|_, language| !language.replaceable);
    }
    if by_id.len() > 1 {
        let ids = Vec::from_iter(by_id.into_keys()).join(", ");
        return Err(
            Error::in_file(folder, format!("this folder mixes languages: {ids}"))
                .help("name the source file, or choose with --lang"),
        );
    }
    if let Some(language) = by_id.into_values().next() {
        return Ok(language);
    }
    Err(match unsupported_language {
        Some(name) => foreign::unsupported(&short_path(folder), name),
        None => Error::in_file(folder, "this folder holds no source file")
            .help("name a source file, an executable or a project folder"),
    })
}
