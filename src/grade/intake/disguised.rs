//! Programs that were not handed in as source files: notebooks, and sources saved as `.txt`.

use super::model::Request;
use super::source_text::{language_of, read_raw};
use crate::base::digest::Digester;
use crate::base::error::{Result, ResultExt};
use crate::base::files::read_limited;
use crate::build::LARGEST_SOURCE;
use crate::language::Languages;
use crate::store::cache::Entry;
use regex_lite::Regex;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// For a `.txt` file that names no language: an extension, and a line that only such a program has.
const TELLING_LINES: [(&str, &str); 5] = [
    (
        "cpp",
        r"^\s*(#\s*include\s*<([a-z_]+|bits/stdc\+\+\.h)>|using namespace )",
    ),
    ("c", r"^\s*#\s*include\s*<\w+\.h>"),
    ("java", r"\bstatic\s+void\s+main\s*\(\s*String"),
    ("rs", r"^fn main\(\)"),
    (
        "py",
        r"^(import sys$|def \w+\(.*\):|\s*[\w, ]+=.*\binput\(|\s*print\(.*\binput\()",
    ),
];

/// A program shows its language within so many lines.
const MOST_LINES_SEARCHED: usize = 200;

static TELLING_PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let compile = |(_, line): (&str, &str)| Regex::new(line).expect("the pattern is valid");
    TELLING_LINES.map(compile).into()
});

/// A source file that has been made of another file.
pub struct Converted {
    /// Such as `sum.py` for `sum.py.txt` or `sum.ipynb`.
    pub name: String,
    pub path: PathBuf,
    /// Keeps the file from being evicted from the cache.
    pub entry: Entry,
}

/// `None` unless the file at `path`, which is called `name`, holds a program.
pub fn convert(path: &Path, name: &str, request: &Request<'_>) -> Result<Option<Converted>> {
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return Ok(None);
    };
    let program = match extension.to_lowercase().as_str() {
        "ipynb" => code_of_notebook(&read_raw(path), request.languages)
            .map(|(extension, code)| (format!("{stem}.{extension}"), code.into_bytes())),
        "txt" if language_of(Path::new(stem), request.languages).is_some() => {
            // Taking an unreadable file for an empty one would give its author a wrong answer.
            Some((stem.to_owned(), read_limited(path, LARGEST_SOURCE)?))
        }
        "txt" if !stem.to_lowercase().contains("readme") => {
            let content = read_raw(path);
            guess_extension(&content).map(|extension| (format!("{stem}.{extension}"), content))
        }
        _ => None,
    };
    let Some((name, content)) = program else {
        return Ok(None);
    };
    let mut key = Digester::new("converted source 1");
    key.field(&name).field(&content);
    let entry = request
        .cache
        .get_or_create("archives", key.finish(), |folder| {
            fs::create_dir(folder.join("files")).writing(folder)?;
            fs::write(folder.join("files").join(&name), &content).writing(folder)
        })?;
    let path = entry.path.join("files").join(&name);
    Ok(Some(Converted { name, path, entry }))
}

fn guess_extension(content: &[u8]) -> Option<&'static str> {
    let text = String::from_utf8_lossy(content);
    // Lines without a letter, such as all those of a case's input, are passed quickly.
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| line.contains(char::is_alphabetic))
        .take(MOST_LINES_SEARCHED)
        .collect();
    let mut rows = TELLING_LINES.iter().zip(&*TELLING_PATTERNS);
    let ((extension, _), _) = rows.find(|(_, pattern)| {
        lines
            .iter()
            .any(|line| pattern.is_match(line.trim_start_matches('\u{feff}')))
    })?;
    Some(extension)
}

/// The extension of a notebook's language, and its code cells in order. The lines that only Jupyter
/// understands become blank.
fn code_of_notebook(json: &[u8], languages: &Languages) -> Option<(String, String)> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let notebook: Value = serde_json::from_slice(json).ok()?;
    let metadata = &notebook["metadata"];
    let stated = metadata["language_info"]["name"]
        .as_str()
        .or(metadata["kernelspec"]["language"].as_str());
    let language = languages.named(stated.unwrap_or("python")).ok()?;
    let mut code = String::new();
    for cell in notebook["cells"]
        .as_array()?
        .iter()
        .filter(|cell| cell["cell_type"] == "code")
    {
        let source: String = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            text => text.as_str().unwrap_or_default().to_owned(),
        };
        for line in source.lines() {
            if !is_magic(line) {
                code += line;
            }
            code.push('\n');
        }
    }
    Some((language.extensions.first()?.clone(), code))
}

/// Whether a notebook's `line` is a magic or a shell command, such as `%%time` or `!pip list`.
fn is_magic(line: &str) -> bool {
    line.strip_prefix(['%', '!'])
        .is_some_and(|rest| rest.starts_with(|next: char| next == '%' || next.is_alphabetic()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_a_program_only_if_a_line_tells_its_language() {
        for (text, extension) in [
            ("#include <stdio.h>\n#include <vector>", Some("cpp")),
            ("#include <stdio.h>", Some("c")),
            ("a, b = map(int, input().split())", Some("py")),
            ("Run it with print(x), and give it some input.", None),
            ("1 2\n3 4", None),
        ] {
            assert_eq!(guess_extension(text.as_bytes()), extension, "{text}");
        }
    }

    #[test]
    fn a_notebook_gives_its_code_cells_without_magic_lines() {
        let notebook = r#"{"cells": [{"cell_type": "markdown", "source": "Hello"},
            {"cell_type": "code", "source": ["%%time\n", "!pip list\n", "x = 1"]},
            {"cell_type": "code", "source": "print(x)"}]}"#;
        let converted = code_of_notebook(notebook.as_bytes(), Languages::builtin());
        assert_eq!(
            converted,
            Some(("py".to_owned(), "\n\nx = 1\nprint(x)\n".to_owned()))
        );
    }
}
