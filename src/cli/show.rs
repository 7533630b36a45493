//! `tribunal show`: prints a statement, or writes it as a page.

use super::exit::Exit;
use super::session::Session;
use crate::base::error::{Error, Fault, Result};
use crate::base::files::short_path;
use crate::base::text::printable;
use crate::prepare::Completion;
use crate::problem::{Case, Problem};
use crate::report::model::Statement;
use crate::report::{html, json, terminal};
use crate::store::atomic;
use clap::Args;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

const DEFAULT_LANGUAGE: &str = "en";

/// Print a problem's statement and samples
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal show rookpath
  tribunal show queenmoves --locale ko
  tribunal show pipemoves --html pipemoves.html")]
pub struct Arguments {
    /// A folder, a name under ./problems, or a bundled problem [default: the problem here]
    problem: Option<PathBuf>,
    /// The same, as other commands take it
    #[arg(
        short = 'p',
        long = "problem",
        value_name = "PROBLEM",
        conflicts_with = "problem"
    )]
    named: Option<PathBuf>,
    /// The statement's language, such as en or ko [default: en]
    #[arg(long, value_name = "CODE")]
    locale: Option<String>,
    /// Write a page with the mathematics and the images, in place of the text
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let problem = problem_with_samples(arguments, session)?;
    session.warn_of_refusal(&problem);
    let files = problem.statement_files();
    let (language, file) = choose_statement(&problem, &files, arguments.locale.as_deref())?;
    let statement = Statement::read(&problem, language, file)?;
    if let Some(warning) = &statement.warning {
        session.warn(warning);
    }
    if let Some(path) = &arguments.html {
        write_page(&statement, path, session)?;
    }
    let text = || match &arguments.html {
        Some(path) => format!("wrote {}\n", printable(short_path(path))),
        None => terminal::statement::render(&statement),
    };
    session.print(|| json::show::document(&statement), text)?;
    Ok(Exit::Passed)
}

/// Generates the samples that the package leaves out, and no other case.
fn problem_with_samples(arguments: &Arguments, session: &Session) -> Result<Problem> {
    let mut problem = match arguments.problem.as_ref().or(arguments.named.as_ref()) {
        Some(name) => session.finder().named(name)?,
        None => session.finder().near(None)?,
    };
    let mut samples = problem.clone();
    samples.select_cases(|case| case.is_sample);
    let all_samples = problem.cases().iter().filter(|case| case.is_sample);
    let sample_names: HashSet<&String> = all_samples.map(|case| &case.name).collect();
    samples
        .recipe
        .inputs
        .retain(|generated| sample_names.contains(&generated.case));
    let lacks_inputs = !samples.recipe.inputs.is_empty();
    // Polygon keeps the answers to its examples beside the statement.
    let lacks_answers = samples.recipe.answers.is_some()
        && problem.statement_files().values().any(|file| {
            problem
                .samples(Some(file))
                .is_ok_and(|shown| shown.iter().any(|sample| sample.answer.is_none()))
        });
    if !lacks_inputs && !lacks_answers {
        return Ok(problem);
    }
    match session.loader().complete(samples, Completion::Data) {
        Ok(completed) => {
            let places = problem.plan.cases.iter_mut().filter(|case| case.is_sample);
            for (place, sample) in places.zip(completed.plan.cases) {
                *place = Case {
                    group: place.group,
                    ..sample
                };
            }
            problem.cache_entries = completed.cache_entries;
        }
        Err(error) if lacks_inputs || error.is_interrupted() => return Err(error),
        Err(error) => session.warn(&format!(
            "the samples are shown without their answers: {error}"
        )),
    }
    Ok(problem)
}

/// The language and the file of the statement to show, out of `files` by language. Without `locale`
/// it is the English one, or else any.
fn choose_statement<'a>(
    problem: &Problem,
    files: &'a BTreeMap<String, PathBuf>,
    locale: Option<&str>,
) -> Result<(&'a str, Option<&'a Path>)> {
    let wanted = files.get_key_value(locale.unwrap_or(DEFAULT_LANGUAGE));
    if wanted.is_none()
        && let Some(locale) = locale
    {
        let known: Vec<&str> = files.keys().map(String::as_str).collect();
        let help = match known[..] {
            [] => "it has none in any language; leave out --locale to see its samples".to_owned(),
            _ => format!("it has: {}", known.join(", ")),
        };
        return Err(
            Error::input(format!("{} has no statement in `{locale}`", problem.id)).help(help),
        );
    }
    Ok(match wanted.or(files.first_key_value()) {
        Some((language, file)) => (language, Some(file)),
        None => (DEFAULT_LANGUAGE, None),
    })
}

fn write_page(statement: &Statement<'_>, path: &Path, session: &Session) -> Result<()> {
    let (page, warnings) = html::statement::page(statement)?;
    for warning in &warnings {
        session.warn(warning);
    }
    // The user chose the path, so failing to write there is no fault of the judge.
    atomic::write(path, page.as_bytes()).map_err(|error| error.with_fault(Fault::Input))
}
