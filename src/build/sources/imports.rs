//! Reads from a source's text which headers and modules it imports, and whether it has a `main`.
//!
//! The scan is textual and errs toward more files. Nothing here looks at the disk.

use super::java_syntax;
use crate::build::options::C_SOURCE_EXTENSIONS;
use crate::language::{Imports, Language, Pattern};
use regex_lite::Regex;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

const HEADER_EXTENSIONS: &[&str] = &[
    "h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tpp", "tcc",
];

/// `#include "PATH"` or `#include <PATH>`.
static C_INCLUDE: LazyLock<Regex> = LazyLock::new(|| regex(r#"^#\s*include\s*["<]([^">]+)[">]"#));
/// `mod NAME;`
static RUST_MODULE: LazyLock<Regex> = LazyLock::new(|| regex(r"\bmod\s+(\w+)\s*;"));
/// `#[path = "PATH"]` or `include!("PATH")`.
static RUST_PATH: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"(?:path\s*=|include!\s*\()\s*"([^"]+)""#));
/// `from PACKAGE import NAMES` or `import NAMES`.
static PYTHON_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:\bfrom\s+([^\s;]+)\s+)?\bimport\s+\(?([^#;]*)"));
/// Any string that starts with `./` or `../`.
static JAVASCRIPT_PATH: LazyLock<Regex> = LazyLock::new(|| regex(r#"['"](\.\.?/[^'"]+)['"]"#));
/// A function called `main`, or Python's test for being the main module.
static MAIN_DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\b(?:int|void|signed|auto|fn|func|int32_t)\s+main\s*\(|__main__"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Where the machine's package manager would install the header that `#include <name>` asks for.
pub fn system_header(name: &Path) -> PathBuf {
    Path::new("/usr/include").join(name)
}

/// Whether `path` has the extension of a C or C++ header.
pub fn is_header(path: &Path) -> bool {
    HEADER_EXTENSIONS.contains(&lowercase_extension(path).as_str())
}

/// Whether `source` seems to have the start of a program in `language`.
pub fn defines_main(language: &Language, source: &[u8]) -> bool {
    let text = String::from_utf8_lossy(source);
    match &language.main_pattern {
        Some(pattern) => !pattern.find_all(&text).is_empty(),
        None => text
            .lines()
            .any(|line| line.contains("main") && MAIN_DEFINITION.is_match(line)),
    }
}

/// Gives the `main` of a helper another name, where the language's `main` pattern shows its place.
/// With two, C# does not compile, and Kotlin's jar does not know where to start.
pub fn rename_main(language: &Language, source: &mut Vec<u8>) {
    if let Some(Ok(pattern)) = language.main_pattern.as_ref().map(Pattern::compile)
        && let Ok(text) = str::from_utf8(source)
        && let Some(name) = pattern.captures(text).and_then(|groups| groups.get(1))
    {
        let end = name.end();
        source.splice(end..end, *b"OfHelper");
    }
}

/// Whether `source` has no `main` though its language needs one, so that it can only be a module of
/// another file's program.
pub fn lacks_main(language: &Language, source: &[u8]) -> bool {
    // Old C leaves out the return type, or puts it on the line above.
    let is_untyped_main = |line: &[u8]| {
        line.strip_prefix(b"main")
            .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"("))
    };
    language.needs_main
        && !defines_main(language, source)
        && !source.split(|&byte| byte == b'\n').any(is_untyped_main)
}

/// The paths in the `#include` lines of `source`, as they are written.
pub fn included_names(source: &[u8]) -> Vec<String> {
    first_groups(&C_INCLUDE, "include", &String::from_utf8_lossy(source))
}

/// The paths that `file`, whose content is `source`, may be importing, whether or not they exist.
pub fn named_by(language: &Language, file: &Path, source: &[u8]) -> Vec<PathBuf> {
    let folders = local_folders(language, file, file.parent().unwrap_or(file));
    let mut paths: Vec<PathBuf> = Vec::new();
    for name in imported_names(language, source) {
        paths.extend(folders.iter().map(|folder| normalised(&folder.join(&name))));
    }
    paths
}

/// The relative paths of the files that `source` may be importing.
pub fn imported_names(language: &Language, source: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(source);
    let mut names: Vec<String> = match language.imports {
        Some(Imports::C) => included_names(source),
        Some(Imports::Rust) => rust_files(&text),
        Some(Imports::Python) => python_files(&text),
        Some(Imports::Java) => java_syntax::referenced_files(&text),
        Some(Imports::Javascript) => javascript_files(&text),
        None => files_by_pattern(language, &text),
    };
    names.retain(|name| !name.starts_with('/'));
    names
}

/// The folders in which the language itself looks for what `file` imports. `main_folder` is the
/// folder of the program's main file.
pub fn local_folders(language: &Language, file: &Path, main_folder: &Path) -> Vec<PathBuf> {
    let own_folder = file.parent().unwrap_or(main_folder);
    let second = match language.imports {
        Some(Imports::C | Imports::Python) | None => main_folder.to_owned(),
        // The modules of `a.rs` lie in `a/`.
        Some(Imports::Rust) => file.with_extension(""),
        Some(Imports::Java | Imports::Javascript) => own_folder.to_owned(),
    };
    let mut folders = vec![own_folder.to_owned(), second];
    folders.dedup();
    folders
}

/// What the language's `import_patterns` find, each as a path, as a dotted module and in lower case,
/// with and without an extension.
fn files_by_pattern(language: &Language, source: &str) -> Vec<String> {
    let patterns = language.import_patterns.iter();
    let lists = patterns.flat_map(|pattern| pattern.find_all(source));
    let mut files: Vec<String> = Vec::new();
    for name in lists.flat_map(|list| list.split(',')).map(str::trim) {
        files.push(name.to_owned());
        for stem in [name.to_owned(), name.replace('.', "/"), name.to_lowercase()] {
            let extensions = language.all_extensions();
            files.extend(extensions.map(|extension| format!("{stem}.{extension}")));
        }
    }
    files
}

fn rust_files(source: &str) -> Vec<String> {
    let mut files: Vec<String> = Vec::new();
    for module in first_groups(&RUST_MODULE, "mod", source) {
        files.extend([format!("{module}.rs"), format!("{module}/mod.rs")]);
    }
    files.extend(first_groups(&RUST_PATH, ".rs", source));
    files
}

/// For `from a import b`, the files that `a` and `a.b` would be as modules and as packages.
fn python_files(source: &str) -> Vec<String> {
    let lines = source.lines().filter(|line| line.contains("import"));
    let mut files: Vec<String> = Vec::new();
    for groups in lines.flat_map(|line| PYTHON_IMPORT.captures_iter(line)) {
        let package = groups.get(1).map_or("", |package| package.as_str());
        // One leading dot is the file's own folder, and each further dot is one folder up.
        let leading_dots = package.len() - package.trim_start_matches('.').len();
        for item in groups[2].split([',', ')']) {
            let name_without_alias = item.split_whitespace().next().unwrap_or_default();
            let parts = package.split('.').chain(name_without_alias.split('.'));
            let mut folder = "../".repeat(leading_dots.saturating_sub(1));
            for part in parts.filter(|part| !part.is_empty()) {
                files.push(format!("{folder}{part}.py"));
                folder += &format!("{part}/");
                files.push(format!("{folder}__init__.py"));
            }
        }
    }
    files
}

fn javascript_files(source: &str) -> Vec<String> {
    let mut files: Vec<String> = Vec::new();
    for path in first_groups(&JAVASCRIPT_PATH, "./", source) {
        files.extend(["", ".js", ".cjs", "/index.js"].map(|suffix| format!("{path}{suffix}")));
    }
    files
}

/// The first group of each match of `pattern`. Only lines that hold `keyword` are searched, because
/// a plain search is much faster than a regular expression.
fn first_groups(pattern: &Regex, keyword: &str, source: &str) -> Vec<String> {
    let lines = source.lines().filter(|line| line.contains(keyword));
    lines
        .flat_map(|line| pattern.captures_iter(line.trim_start()))
        .map(|groups| groups[1].to_owned())
        .collect()
}

/// Whether `path` has the extension of a file that a source in `language` may import.
pub fn is_importable(language: &Language, path: &Path) -> bool {
    let extension = lowercase_extension(path);
    let known: &[&str] = match language.imports {
        Some(Imports::C) if is_header(path) => return true,
        Some(Imports::C) => &C_SOURCE_EXTENSIONS,
        Some(Imports::Rust) => &["rs"],
        Some(Imports::Python) => &["py"],
        Some(Imports::Java) => &["java"],
        Some(Imports::Javascript) => &["js", "cjs", "mjs"],
        None => {
            return language.accepts_extension(path)
                || language.module_extensions.contains(&extension);
        }
    };
    known.contains(&extension.as_str())
}

fn lowercase_extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// `path` with each `..` applied to the component before it, without looking at the disk.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::builtin_rows;

    #[test]
    fn each_syntax_names_its_files() {
        for (id, source, path) in [
            ("c", "  # include \"../lib/a.h\"", "/lib/a.h"),
            ("rust", "pub mod io;", "/p/io/mod.rs"),
            ("rust", "#[path = \"x/y.rs\"] mod z;", "/p/x/y.rs"),
            ("python", "import os, a.b as c", "/p/a/b.py"),
            ("python", "from ..a import (b)", "/a/__init__.py"),
            ("java", "class A { Reader r; }", "/p/Reader.java"),
            ("java", "package p; import q.r.B;", "/q/r/B.java"),
            ("java", "package p; import javalab.B;", "/javalab/B.java"),
            (
                "java",
                "package p; import q.*; class A { B b; }",
                "/q/B.java",
            ),
            (
                "java",
                "class A { boolean b = x instanceof B == false; }",
                "/p/B.java",
            ),
            ("javascript", "require('./a')", "/p/a/index.js"),
            ("pascal", "USES Math,\n  MyUnit;", "/p/myunit.pas"),
            ("haskell", "import qualified Lib.Add as A", "/p/Lib/Add.hs"),
            ("ruby", "require_relative '../lib/add'", "/lib/add.rb"),
        ] {
            let named = named_by(&builtin_rows()[id], Path::new("/p/main"), source.as_bytes());
            assert!(named.contains(&PathBuf::from(path)), "{source}: {named:?}");
        }
    }

    #[test]
    fn an_absolute_path_is_never_followed() {
        let source = b"#include \"/etc/a.h\"";
        assert!(imported_names(&builtin_rows()["c"], source).is_empty());
    }
}
