//! The files of a problem's statement.

use super::icpc::layout::STATEMENT_FOLDERS;
use super::library_checker;
use crate::base::error::Result;
use crate::base::units::Size;
use crate::problem::Problem;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The files that follow Polygon's `legend.tex`, each with the LaTeX command that heads it.
const POLYGON_SECTIONS: &[(&str, &str)] = &[
    ("input.tex", "InputFile"),
    ("output.tex", "OutputFile"),
    ("interaction.tex", "Interaction"),
    ("scoring.tex", "Scoring"),
    ("notes.tex", "Note"),
];

/// What a statement that lies beside the cases may be called, in order of preference.
const LOOSE_STEMS: [&str; 2] = ["statement", "problem"];
const LOOSE_EXTENSIONS: [&str; 6] = ["md", "html", "htm", "tex", "txt", "pdf"];

/// The statement that lies in `folder` itself, such as `statement.md` or `Problem.html`.
pub fn loose_statement(folder: &Path) -> Option<PathBuf> {
    let rank = |path: &PathBuf| {
        let name = path.file_name()?.to_str()?.to_lowercase();
        let (stem, extension) = name.split_once('.')?;
        let extension_rank = LOOSE_EXTENSIONS
            .iter()
            .position(|known| *known == extension)?;
        Some((
            extension_rank,
            LOOSE_STEMS.iter().position(|known| *known == stem)?,
        ))
    };
    let files = fs::read_dir(folder)
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    files
        .filter_map(|path| Some((rank(&path)?, path)))
        .min()
        .map(|(_, path)| path)
}

impl Problem {
    /// The statements by language code, with a PDF for each language that has nothing else. One
    /// that names no language counts as English.
    pub fn statement_files(&self) -> BTreeMap<String, PathBuf> {
        let mut files: BTreeMap<String, PathBuf> = BTreeMap::new();
        for (code, file) in &self.statements {
            files.insert(code_or_english(code).to_owned(), file.clone());
        }
        for folder in STATEMENT_FOLDERS {
            let Ok(entries) = fs::read_dir(self.root.join(folder)) else {
                continue;
            };
            for entry in entries.flatten() {
                if let Some(code) = language_in_name(&entry.file_name().to_string_lossy(), "pdf") {
                    files
                        .entry(code_or_english(code).to_owned())
                        .or_insert(entry.path());
                }
            }
        }
        // `own_file` keeps a link in a download from showing one of the user's other files.
        if files.is_empty()
            && let Some(file) = loose_statement(&self.root)
            && self.own_file(&file).is_some()
        {
            files.insert("en".to_owned(), file);
        }
        files
    }

    /// A statement's text. Polygon may keep it in a file for each section; `limit` holds for each.
    /// Library Checker keeps every `language` in one file.
    pub fn statement_source(&self, file: &Path, language: &str, limit: Size) -> Result<String> {
        let mut source = self.decoder.read(file, limit)?;
        if let Some(markdown) = library_checker::expanded_statement(self, file, &source, language)?
        {
            return Ok(markdown);
        }
        if !file.ends_with("legend.tex") {
            return Ok(source);
        }
        for (name, heading) in POLYGON_SECTIONS {
            let Some(path) = self.own_file(&file.with_file_name(name)) else {
                continue;
            };
            let section = self.decoder.read(&path, limit)?;
            if !section.trim().is_empty() {
                source += &format!("\n\n\\{heading}\n\n{section}");
            }
        }
        Ok(source)
    }

    /// The file's real path, unless it is missing or leads out of the package.
    pub fn own_file(&self, path: &Path) -> Option<PathBuf> {
        let root = self.root.canonicalize().ok()?;
        let path = path.canonicalize().ok()?;
        (path.starts_with(root) && path.is_file()).then_some(path)
    }
}

/// A statement or a title that names no language is taken for English.
pub fn code_or_english(code: &str) -> &str {
    if code.is_empty() { "en" } else { code }
}

/// `de` for an ICPC package's `problem.de.EXTENSION`, and an empty code for
/// `problem.EXTENSION`.
pub fn language_in_name<'a>(file_name: &'a str, extension: &str) -> Option<&'a str> {
    let middle = file_name
        .strip_prefix("problem.")?
        .strip_suffix(extension)?;
    Some(middle.trim_end_matches('.'))
}
