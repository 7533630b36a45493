//! A task's programs, which are known by their names in English or in Italian.

use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::build::{Source, imports};
use crate::formats::drivers::Drivers;
use crate::formats::folder::entries;
use crate::formats::load_context::LoadContext;
use crate::language::{Imports, Languages};
use crate::problem::{Expectation, InputValidator, JuryProgram, Problem, Protocol, Solution};
use std::path::{Path, PathBuf};

/// Reads the solution, the checker, the validator and the drivers.
pub fn read(problem: &mut Problem, context: &LoadContext<'_>) -> Result<()> {
    let root = problem.root.clone();
    if let Some(path) = source(&root, &["sol/solution", "sol/soluzione"])? {
        let name = format!("sol/{}", path.file_name().unwrap_or_default().display());
        problem.reference = Some(path.clone());
        problem.solutions.push(Solution::new(
            name,
            path,
            vec![Expectation::new(&[Verdict::Accepted], &[])],
        ));
    }
    let checker_names = ["check/checker", "cor/correttore"];
    // CMS itself takes the executable, which may have been built for another machine.
    let checker =
        source(&root, &checker_names)?.or(files(&root, &checker_names)?.into_iter().next());
    problem.plan.jury.checker = checker.map(|path| JuryProgram {
        program: Source::Path(path),
        protocol: Some(Protocol::Cms),
    });
    let validator = source(&root, &["gen/validator", "gen/valida"])?;
    problem
        .validators
        .extend(validator.map(|path| InputValidator {
            path,
            protocol: Protocol::Cms,
        }));
    read_drivers(problem, context)
}

pub fn generator(root: &Path) -> Result<Option<PathBuf>> {
    source(root, &["gen/generator", "gen/generatore"])
}

/// The program that talks to the submission in a communication task.
pub fn manager(root: &Path) -> Result<Option<PathBuf>> {
    Ok(files(root, &["check/manager", "cor/manager"])?
        .into_iter()
        .next())
}

/// A validator is given the input's file, and the subtask's number from 1 if there are subtasks.
pub fn validator_args(subtask: Option<usize>) -> Vec<String> {
    let mut arguments = vec!["/dev/stdin".to_owned()];
    arguments.extend(subtask.map(|number| number.to_string()));
    arguments
}

/// Each `sol/grader.*` is built with the submissions in its language, along with the headers in `sol/`.
/// CMS compiles nothing in a language that has none.
fn read_drivers(problem: &mut Problem, context: &LoadContext<'_>) -> Result<()> {
    let mut drivers = Drivers::default();
    for driver in files(&problem.root, &["sol/grader"])? {
        let Some(language) = Languages::builtin().of_file(&driver) else {
            continue;
        };
        drivers.copy(language, &driver)?;
        for file in entries(&problem.root.join("sol"))? {
            let is_header = match language.imports {
                Some(Imports::C) => imports::is_header(&file.path),
                _ => language.id == "pascal" && file.name.ends_with("lib.pas"),
            };
            if is_header {
                drivers.copy(language, &file.path)?;
            }
        }
    }
    problem.plan.rules.languages = drivers.languages();
    drivers.install(problem, context)
}

/// The first of [`files`] that is in a known language.
fn source(root: &Path, names: &[&str]) -> Result<Option<PathBuf>> {
    Ok(files(root, names)?
        .into_iter()
        .find(|path| Languages::builtin().of_file(path).is_some()))
}

/// The files with one of these paths from `root`, with any extension or none.
fn files(root: &Path, names: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found: Vec<PathBuf> = Vec::new();
    for (folder, stem) in names.iter().filter_map(|name| name.split_once('/')) {
        let paths = entries(&root.join(folder))?
            .into_iter()
            .map(|entry| entry.path);
        found.extend(paths.filter(|path| path.file_stem() == Some(stem.as_ref())));
    }
    Ok(found)
}
