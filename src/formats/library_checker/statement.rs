//! `task.md`, which is Markdown with `@{…}` macros and every language in one file.

use super::info::Parameter;
use std::collections::BTreeMap;

pub const FILE: &str = "task.md";

/// A heading's keyword, in English and in Japanese.
const HEADINGS: &[(&str, &str, &str)] = &[
    ("statement", "Problem Statement", "問題文"),
    ("constraints", "Constraints", "制約"),
    ("input", "Input", "入力"),
    ("output", "Output", "出力"),
    ("sample", "Samples", "サンプル"),
];

/// The plain Markdown in `language`. An unknown macro stays as it is written.
pub fn expand(source: &str, language: &str, params: &BTreeMap<String, Parameter>) -> String {
    let mut markdown = String::new();
    let mut is_shown = true;
    for line in source.lines() {
        match line
            .trim()
            .strip_prefix("@{lang.")
            .and_then(|rest| rest.strip_suffix('}'))
        {
            Some(code) => is_shown = code == language || code == "end",
            None if is_shown => markdown += &(expand_line(line, language, params) + "\n"),
            None => {}
        }
    }
    markdown
}

fn expand_line(line: &str, language: &str, params: &BTreeMap<String, Parameter>) -> String {
    let value_of = |name: &str| match name.split_once('.')? {
        ("param", parameter) => params.get(parameter).map(Parameter::to_string),
        ("example", _) => Some("{{nextsample}}".to_owned()),
        ("keyword", keyword) => {
            let (_, english, japanese) = HEADINGS.iter().find(|(known, ..)| *known == keyword)?;
            Some(if language == "ja" { japanese } else { english }.to_string())
        }
        _ => None,
    };
    let mut pieces = line.split("@{");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((value_of(name)?, rest)))
        {
            Some((value, rest)) => expanded.extend([&value, rest]),
            None => expanded.extend(["@{", piece]),
        }
    }
    expanded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_language_is_kept_and_its_macros_are_filled_in() {
        let source = "## @{keyword.input}\n@{lang.en}\nup to @{param.N} @{x}\n@{lang.ja} \n@{param.N} まで\n@{lang.end}\n@{example.a}";
        let params = [("N".to_owned(), Parameter::Integer(5))].into();
        assert_eq!(
            expand(source, "en", &params),
            "## Input\nup to 5 @{x}\n{{nextsample}}\n"
        );
        assert_eq!(
            expand(source, "ja", &params),
            "## 入力\n5 まで\n{{nextsample}}\n"
        );
    }
}
