//! The markups that a statement may be written in.

use super::nesting::{MAX_DEPTH, TooDeep};
use super::tree::{Node, SamplePlacer};
use super::{constants, html, latex, markdown};
use crate::base::error::{Error, Result};
use crate::base::units::Size;
use crate::problem::Problem;
use std::path::Path;

pub const MAX_STATEMENT_SIZE: Size = Size::mib(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    Markdown,
    Latex,
    Html,
    /// As it is copied from a page.
    Text,
}

impl Markup {
    /// The markup that the extension of `file` names. `None` for a PDF, whose text is out of reach.
    pub fn of_file(file: &Path) -> Option<Self> {
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str().unwrap_or_default() {
            "pdf" => None,
            "md" | "markdown" => Some(Self::Markdown),
            "tex" => Some(Self::Latex),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            _ => Some(Self::Text),
        }
    }

    /// The markup of a statement that has no telling file name, by its headings and paragraphs.
    pub fn of_text(source: &str) -> Self {
        if source.lines().any(|line| {
            line.trim_start_matches('#').len() < line.len() && line.to_lowercase().contains("input")
        }) {
            Self::Markdown
        } else if source.contains("</p>") || source.contains("</div>") {
            Self::Html
        } else if source.contains("\\section") || source.contains("\\InputFile") {
            Self::Latex
        } else {
            Self::Text
        }
    }

    /// Parses a statement for display. `samples` supplies the samples that it asks to have shown.
    pub fn parse(
        self,
        source: &str,
        samples: &mut SamplePlacer,
    ) -> std::result::Result<Vec<Node>, TooDeep> {
        match self {
            Self::Markdown => markdown::parse(source, samples),
            Self::Latex => latex::parse(source, samples),
            Self::Html => html::parse(source),
            Self::Text => Ok(vec![Node::Verbatim(source.to_owned())]),
        }
    }
}

impl TooDeep {
    pub fn in_file(self, file: &Path) -> Error {
        let cause = format!("the statement is nested more than {MAX_DEPTH} levels deep");
        Error::in_file(file, cause).help("look for lists, quotes or braces that are never closed")
    }
}

/// The text of a problem's statement in `file`, with the package's constants filled in.
pub fn source_with_constants(problem: &Problem, file: &Path, language: &str) -> Result<String> {
    let source = problem.statement_source(file, language, MAX_STATEMENT_SIZE)?;
    let is_latex = Markup::of_file(file) == Some(Markup::Latex);
    match constants::substituted(&problem.package, &source, is_latex) {
        Some(source) if source.len() as u64 <= MAX_STATEMENT_SIZE.as_bytes() => Ok(source),
        _ => {
            let cause = "with its constants, the statement is too long to show";
            Err(Error::in_file(file, cause).help("shorten the statement or the longest constant"))
        }
    }
}
