//! From the path of a folder, a zip or a file that CPH saved to a loaded problem.

use super::errors::several_problems_at;
use super::load_context::LoadContext;
use super::tribunal_yaml::{self, TribunalYaml};
use super::{cph, hydro, plain, plain_groups, polygon, table};
use crate::base::error::{Error, Result, ResultExt};
use crate::build::is_include_folder;
use crate::problem::Problem;
use crate::store::archive;
use std::path::Path;

/// How many folders that hold nothing but the next one are passed on the way to a problem.
const MOST_WRAPPERS: usize = 4;

pub fn load(path: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    if path.is_dir() {
        load_folder(path, 0, context)
    } else if archive::is_zip(path) {
        load_zip(path, context)
    } else if cph::is_saved_problem(path) {
        with_settings(cph::load(path, &context.decoder)?, context)
    } else {
        Err(Error::in_file(path, "neither a folder nor a zip")
            .help("give the folder that holds the cases; unpack any other kind of archive first"))
    }
}

/// Reads and applies the problem's `tribunal.yaml`, which is the last step of loading.
pub fn with_settings(problem: Problem, context: &LoadContext<'_>) -> Result<Problem> {
    let settings = TribunalYaml::read_for(&problem.root, &context.decoder)?;
    apply_settings(problem, settings, context)
}

/// Whether the problem has a case with an answer. One without may be a mere folder of problems.
pub fn has_answers(problem: &Problem) -> bool {
    problem.cases().iter().any(|case| case.answer.is_some())
}

fn load_zip(zip: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    context.load_in_zip(zip, |folder, context| {
        let mut problem = load_folder(folder, 0, context)?;
        // A zip without a top folder has only its own name to give.
        if Problem::at(folder).id == problem.id {
            problem.id = Problem::at(&zip.canonicalize().reading(zip)?.with_extension("")).id;
            polygon::drop_revision(&mut problem);
        }
        Ok(problem)
    })
}

/// `wrappers` counts the folders that were passed on the way to this one.
fn load_folder(root: &Path, wrappers: usize, outer: &LoadContext<'_>) -> Result<Problem> {
    // The settings come first for their encoding. A fault in them counts only if they are applied.
    let settings = TribunalYaml::read_for(root, &outer.decoder);
    let encoding = match &settings {
        Ok(settings) => settings.overrides.encoding,
        Err(_) => None,
    };
    let context = outer.with_encoding(encoding);
    if let Some(format) = table::format_of(root) {
        return apply_settings((format.load)(root, &context)?, settings?, outer);
    }
    let scan = context.scan(root)?;
    let problem = plain::load(root, &scan, &context)?;
    if !has_answers(&problem) {
        match &scan.inner_problems[..] {
            [only] if wrappers < MOST_WRAPPERS => return load_folder(only, wrappers + 1, outer),
            several @ [_, _, ..] => return Err(several_problems_at(root, several)),
            _ => {}
        }
    }
    if problem.cases().is_empty()
        && let Some(saved) = cph::choose(root, None)?
    {
        return with_settings(cph::load(&saved, &context.decoder)?, outer);
    }
    apply_settings(problem, settings?, outer)
}

/// Applies the `settings`, and before them the group files and Hydro's configuration of a plain
/// folder. Fails if the problem has nothing that any command could use.
fn apply_settings(
    mut problem: Problem,
    settings: TribunalYaml,
    context: &LoadContext<'_>,
) -> Result<Problem> {
    problem.decoder = context.decoder.clone();
    let included = problem.root.join("include");
    if is_include_folder(&included) {
        problem.package.include_folder = Some(included);
    }
    if table::format_of(&problem.root).is_none() {
        plain_groups::load(&mut problem)?;
        hydro::load(&mut problem)?;
    }
    settings.apply(&mut problem, context)?;
    // A folder that describes itself can be stressed, or have its cases generated, before it has
    // any. A statement or a sample dialogue can be shown, and so can a refusal.
    if problem.cases().is_empty()
        && problem.refusal.is_none()
        && !tribunal_yaml::path_for(&problem.root).exists()
        && problem.statement_files().is_empty()
        && problem.samples(None)?.is_empty()
    {
        problem.require_cases()?;
    }
    Ok(problem)
}
