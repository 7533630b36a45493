//! The `<source>` elements, which give a program's file and language.

use super::xml::Element;
use crate::base::error::Result;
use std::collections::HashMap;
use std::path::PathBuf;

const PYTHON_2: &str = "python2";

/// The file of a checker, a solution or the like, if it names one. The file may be missing.
pub fn source_path(program: Element<'_>) -> Result<Option<PathBuf>> {
    match program.first("source") {
        Some(source) => source.locate(source.require("path")?).map(Some),
        None => Ok(None),
    }
}

/// Tribunal picks the language of a checker or a validator by its extension, and so would run this
/// one as Python 3.
pub fn is_python_2(program: Element<'_>) -> bool {
    program.first("source").and_then(language).as_deref() == Some(PYTHON_2)
}

/// The sources of the generators, by the names that commands call them: `gen.cpp` and `gen`.
pub fn executables<'a>(package: Element<'a>) -> HashMap<&'a str, Element<'a>> {
    let mut sources: HashMap<&str, Element<'_>> = HashMap::new();
    for source in package.all("files/executables/executable/source") {
        let path = source.get("path").unwrap_or_default();
        let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        sources.insert(file, source);
        sources.insert(stem, source);
    }
    sources
}

/// Tribunal's language for a type such as `cpp.g++17` or `java11`. `None` leaves it to the
/// extension.
pub fn language(source: Element<'_>) -> Option<String> {
    language_of_type(source.get("type")?)
}

/// [`language`] for the text of a type.
pub fn language_of_type(written: &str) -> Option<String> {
    let written = written.to_lowercase();
    let (family, flavour) = written.split_once('.').unwrap_or((&written, ""));
    let language = match family.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "python" if flavour.starts_with('2') || flavour.starts_with("pypy2") => PYTHON_2,
        "python" if flavour.starts_with("pypy") => "pypy",
        "pas" if flavour == "dpr" => "delphi",
        "pas" => "pascal",
        "js" => "javascript",
        same @ ("c" | "cpp" | "python" | "java" | "rust" | "go" | "kotlin" | "csharp" | "d"
        | "delphi" | "haskell" | "ocaml" | "perl" | "php" | "ruby" | "scala") => same,
        _ => return None,
    };
    Some(language.to_owned())
}
