//! Loads an ICPC package, part by part.

use super::layout::{STATEMENT_FOLDERS, is_other_than_a_folder};
use super::problem_yaml::{ProblemYaml, Version};
use super::submissions::{self, FolderRules};
use super::{data, domjudge, generators_yaml, programs};
use crate::base::error::Result;
use crate::formats::folder::{Entry, entries};
use crate::formats::load_context::LoadContext;
use crate::formats::statements::language_in_name;
use crate::formats::tribunal_yaml;
use crate::problem::{Problem, TimeLimitSource};
use std::path::Path;

/// The folders that are read. A file with one of these names gets a note.
const FOLDERS: &[&str] = &[
    "data/sample",
    "data/secret",
    "data/invalid_input",
    "data/invalid_output",
    "data/valid_output",
    "graders",
    "include",
    "input_format_validators",
    "input_validators",
    "output_validator",
    "output_validators",
    "problem_statement",
    "statement",
    "submissions",
];

pub fn load(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    let decoder = &context.decoder;
    let mut problem = Problem::at(root);
    problem.decoder = decoder.clone();
    let metadata = ProblemYaml::read(root, decoder, &mut problem.notes)?;
    for name in FOLDERS {
        if is_other_than_a_folder(&root.join(name)) {
            let note = format!("{name} is ignored, as it is not a folder");
            problem.notes.push(note);
        }
    }
    metadata.apply(&mut problem);
    if problem.time_limit_source == TimeLimitSource::Default {
        problem.declare_time_limit(domjudge::time_limit(root, decoder)?);
    }
    problem.may_derive_time_limit = true;
    problem.plan.rules.comparison_is_declared = true;
    problem.plan.rules.checker_sees_sources = metadata.version == Version::Current;
    problem.package.include_folder = Some(root.join("include")).filter(|folder| folder.is_dir());
    // Kattis runs Python with PyPy, and its archives' limits assume that speed.
    problem.package.prefers_pypy = !root.join(tribunal_yaml::FILE).exists();

    // The validator decides what the cases' arguments mean, and the groups whether a grader is
    // needed.
    programs::load_output_validator(&mut problem, &metadata)?;
    domjudge::refuse_server_programs(&mut problem)?;
    data::load(&mut problem, &metadata)?;
    programs::load_grader(&mut problem)?;
    programs::load_input_validators(&mut problem)?;
    let rules = match metadata.version {
        Version::Legacy | Version::Draft => FolderRules::Legacy,
        Version::Current => FolderRules::Current,
    };
    problem.solutions = submissions::load(
        &root.join("submissions"),
        rules,
        decoder,
        &mut problem.notes,
    )?;
    load_statements(&mut problem)?;
    generators_yaml::refuse_missing_cases(&mut problem, context);
    Ok(problem)
}

/// Of several statements in one language, the first is taken.
fn load_statements(problem: &mut Problem) -> Result<()> {
    for folder in STATEMENT_FOLDERS {
        for Entry { name, path } in entries(&problem.root.join(folder))? {
            if let Some(code) = language_in_name(&name, "md").or(language_in_name(&name, "tex")) {
                problem.statements.entry(code.to_owned()).or_insert(path);
            }
        }
    }
    Ok(())
}
