//! The exported `statement/` folder.

use super::files::{Files, allowed_name};
use super::origin::Origin;
use crate::base::encoding::Decoder;
use crate::base::error::Result;
use crate::base::units::Size;
use crate::formats::code_or_english;
use crate::problem::Problem;
use std::fs;
use std::path::Path;

/// The files in which Polygon keeps the sections of a statement, each with its heading.
const POLYGON_SECTIONS: &[(&str, Option<&str>)] = &[
    ("legend.tex", None),
    ("input.tex", Some("Input")),
    ("output.tex", Some("Output")),
    ("interaction.tex", Some("Interaction")),
    ("scoring.tex", Some("Scoring")),
    ("notes.tex", Some("Notes")),
];
const LARGEST_SECTION: Size = Size::mib(1);
const PICTURE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "svg", "pdf"];
/// The characters that need a backslash in LaTeX.
const LATEX_SPECIALS: &str = "#$%&_{}";

pub fn write(problem: &Problem, origin: &Origin, files: &mut Files) -> Result<()> {
    if origin.is_icpc() {
        for folder in ["problem_statement", "statement"] {
            files.copy("statement", &problem.root.join(folder))?;
        }
        for extension in ["md", "tex", "pdf"] {
            files.rename(
                &format!("statement/problem.{extension}"),
                format!("statement/problem.en.{extension}"),
            );
        }
        return Ok(());
    }
    for (language, path) in &problem.statements {
        let stem = format!(
            "statement/problem.{}",
            allowed_name(code_or_english(language))
        );
        let folder = path.parent().unwrap_or(Path::new(""));
        // `statements/english/problem.tex` needs Polygon's own style, but its sections do not.
        let language_name = folder.file_name().unwrap_or_default();
        let sections = problem.root.join("statement-sections").join(language_name);
        if sections.is_dir() {
            let text = join_sections(problem.title(language), &sections, &problem.decoder)?;
            files.put_text(format!("{stem}.tex"), &text);
        } else {
            let extension = path.extension().unwrap_or_default();
            files.copy(&format!("{stem}.{}", extension.display()), path)?;
        }
        copy_pictures(folder, files)?;
    }
    Ok(())
}

fn copy_pictures(folder: &Path, files: &mut Files) -> Result<()> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Ok(());
    };
    for entry in entries.flatten() {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        if PICTURE_EXTENSIONS.iter().any(|known| extension == *known) {
            files.copy(&format!("statement/{}", entry.file_name().display()), &path)?;
        }
    }
    Ok(())
}

/// One LaTeX statement from the sections in `folder`.
fn join_sections(title: &str, folder: &Path, decoder: &Decoder) -> Result<String> {
    let mut statement = format!("\\problemname{{{}}}\n", escape_latex(title));
    for (file, heading) in POLYGON_SECTIONS {
        let path = folder.join(file);
        if !path.is_file() {
            continue;
        }
        statement += "\n";
        if let Some(heading) = heading {
            statement += &format!("\\section*{{{heading}}}\n");
        }
        statement += decoder.read(&path, LARGEST_SECTION)?.trim();
        statement += "\n";
    }
    Ok(statement)
}

fn escape_latex(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if LATEX_SPECIALS.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
