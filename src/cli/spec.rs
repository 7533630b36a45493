//! `tribunal spec`: prints the input spec that it reads from a statement.

use super::exit::Exit;
use super::session::Session;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::read_within;
use crate::infer::{Inference, infer, infer_for_problem};
use crate::report::{json, terminal};
use crate::statement::markup::{MAX_STATEMENT_SIZE, Markup};
use crate::store::archive;
use clap::Args;
use std::path::{Path, PathBuf};

/// Read the input spec from a statement, and list what it leaves out
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal spec statement.html     a page saved from a contest site
  tribunal spec problems/sum       a problem's statement, checked on its samples
  tribunal spec - > input.spec     text that you paste, ended by Ctrl-D")]
pub struct Arguments {
    /// A file of HTML, Markdown, LaTeX or text, - for standard input, or a problem [default: the
    /// problem here]
    #[arg(value_name = "STATEMENT_OR_PROBLEM")]
    source: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let inference = match arguments.source.as_deref() {
        Some(path) if path == Path::new("-") => from_stdin(session)?,
        Some(path) if path.is_file() && !archive::is_zip(path) => from_file(path, session)?,
        name => from_problem(name, session)?,
    };
    session.print(
        || json::spec::document(&inference),
        || terminal::spec::render(&inference),
    )?;
    Ok(Exit::passed_if(inference.spec.is_ok()))
}

fn from_file(path: &Path, session: &Session) -> Result<Inference> {
    let Some(markup) = Markup::of_file(path) else {
        return Err(Error::in_file(path, "a spec cannot be read from a PDF")
            .help("paste its text into `tribunal spec -`"));
    };
    from_source(
        &session.decoder.read(path, MAX_STATEMENT_SIZE)?,
        markup,
        path,
    )
}

fn from_stdin(session: &Session) -> Result<Inference> {
    let name = Path::new("the standard input");
    let Some(bytes) = read_within(std::io::stdin(), MAX_STATEMENT_SIZE).reading(name)? else {
        return Err(Error::in_file(
            name,
            format!("a statement may have at most {MAX_STATEMENT_SIZE}"),
        )
        .help("paste only the statement"));
    };
    from_source(
        &session.decoder.decode_file(&bytes, name)?.text,
        Markup::Text,
        name,
    )
}

fn from_source(source: &str, markup: Markup, name: &Path) -> Result<Inference> {
    infer(source, markup, &[]).map_err(|too_deep| too_deep.in_file(name))
}

fn from_problem(name: Option<&Path>, session: &Session) -> Result<Inference> {
    let problem = match name {
        Some(name) => session.finder().named(name)?,
        None => session.finder().near(None)?,
    };
    if problem.spec.is_some() {
        session.note(
            "the other commands use the spec in this problem's tribunal.yaml, and not this one",
        );
    }
    match infer_for_problem(&problem)? {
        Some((_, inference)) => Ok(inference),
        None => Err(Error::input(format!("{} has no statement", problem.id))
            .help("save it in the problem's folder as statement.md, .html, .tex or .txt")),
    }
}
