//! `tribunal export`: writes a problem as an ICPC package, or for DOMjudge.

use super::exit::Exit;
use super::options::ProblemOptions;
use super::session::Session;
use crate::base::error::Result;
use crate::base::files::short_path;
use crate::export::{self, Files, domjudge};
use crate::problem::Problem;
use crate::report::json::packages::ExportDocument;
use crate::report::model::Statement;
use crate::report::{html, terminal};
use clap::{Args, ValueEnum};
use std::path::PathBuf;

/// Write a problem as a self-contained package, solutions included
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal export rookpath --out packages/rookpath
  tribunal export from-polygon.zip --out ferry.zip
  tribunal export rookpath --format domjudge --out rookpath.zip")]
pub struct Arguments {
    /// A folder or zip, a name under ./problems, or a bundled problem
    problem: PathBuf,
    /// A new or empty folder, or a new file ending in .zip
    #[arg(short, long, value_name = "DIR_OR_ZIP")]
    out: PathBuf,
    /// The package's format
    #[arg(long, default_value = "icpc")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The ICPC's format of 2025-09
    Icpc,
    /// What DOMjudge imports
    Domjudge,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    export::check_destination(&arguments.out)?;
    let options = ProblemOptions {
        problem: Some(arguments.problem.clone()),
        ..ProblemOptions::default()
    };
    let problem = options.load(session, None)?;
    let files = match arguments.format {
        Format::Icpc => export::package(&problem)?,
        Format::Domjudge => for_domjudge(&problem)?,
    };
    files.write(&arguments.out)?;
    for warning in &files.warnings {
        session.warn(warning);
    }
    let document = ExportDocument {
        problem: &problem.id,
        out: short_path(&arguments.out),
        files: files.count(),
        warnings: &files.warnings,
    };
    session.print(
        || document,
        || terminal::packages::exported(&problem, &arguments.out),
    )?;
    Ok(Exit::Passed)
}

/// DOMjudge shows neither Markdown nor LaTeX, so a statement without a PDF gets a page.
fn for_domjudge(problem: &Problem) -> Result<Files> {
    let mut files = domjudge::package(problem)?;
    let folder = domjudge::STATEMENT_FOLDER;
    let statements = problem.statement_files();
    if !files.has(&format!("{folder}/problem.pdf"))
        && let Some((language, file)) = statements
            .get_key_value("en")
            .or(statements.first_key_value())
    {
        let (page, warnings) =
            html::statement::page(&Statement::read(problem, language, Some(file))?)?;
        files.put_text(format!("{folder}/problem.html"), &page);
        files.warnings.extend(warnings);
    }
    Ok(files)
}
