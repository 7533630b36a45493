//! Gathers the files of the exported package, part by part.

use super::files::Files;
use super::origin::Origin;
use super::refusal::refusal;
use super::{
    cases, problem_yaml, scoring, scripts, statements, submissions, tribunal_yaml, validators,
};
use crate::base::error::Result;
use crate::problem::{Problem, Rules};

/// Folders that decide no verdict, or that mean the same in every version of the format.
const COPIED_FOLDERS: &[&str] = &["attachments", "generators", "solution"];
/// The folders that the format requires, each with what a warning calls its content.
const REQUIRED_FOLDERS: &[(&str, &str)] = &[
    ("statement", "statement"),
    ("input_validators", "input validator"),
    ("submissions/accepted", "accepted solution"),
];

/// Nothing is written yet, so a refusal leaves nothing behind.
pub fn package(problem: &Problem) -> Result<Files> {
    problem.require_cases()?;
    let origin = Origin::of(problem)?;
    let mut files = Files::new(&problem.root);
    let mut moved_reference = None;
    if origin.keeps_its_files() {
        copy(problem, &origin, &mut files)?;
    } else {
        moved_reference = convert(problem, &origin, &mut files)?;
    }
    scripts::add_rust_build_scripts(&mut files);
    problem_yaml::write(problem, &origin, &mut files)?;
    tribunal_yaml::write(problem, &origin, moved_reference, &mut files)?;
    for (folder, what) in REQUIRED_FOLDERS {
        if !files.has(folder) {
            files.warn(format!(
                "the package has no {what}, which other tools may insist on"
            ));
        }
    }
    Ok(files)
}

/// Writes all but the settings files from the loaded problem. Returns the reference's new path within
/// `submissions/`.
pub fn convert(problem: &Problem, origin: &Origin, files: &mut Files) -> Result<Option<String>> {
    refuse_other_rules(problem)?;
    if let Some(warning) = scoring::flattening_warning(problem) {
        files.warn(warning);
    }
    if let Some(name) = &problem.package.judge_macro {
        files.warn(format!(
            "other judges do not define the macro {name}, which the solutions may rely on"
        ));
    }
    if origin.is_icpc() {
        for folder in COPIED_FOLDERS {
            files.copy(folder, &problem.root.join(folder))?;
        }
    }
    if let Some(folder) = &problem.package.include_folder {
        files.copy("include", folder)?;
    }
    validators::write_output_validator(problem, origin, files)?;
    validators::write_input_validators(problem, files)?;
    cases::write(
        problem,
        validators::has_output_validator(problem, origin),
        files,
    )?;
    let moved_reference = submissions::write(problem, files)?;
    statements::write(problem, origin, files)?;
    Ok(moved_reference)
}

/// For a package that is already in the 2025-09 format.
fn copy(problem: &Problem, origin: &Origin, files: &mut Files) -> Result<()> {
    files.copy("", &problem.root)?;
    cases::replace_with_judged(problem, files);
    if let Some(name) = &origin.settings.solutions {
        let folder = problem.root.join(name);
        if folder.is_dir() {
            files.remove("submissions");
            files.copy("submissions", &folder)?;
        }
    }
    Ok(())
}

/// Refuses the rules that the format has no place for.
fn refuse_other_rules(problem: &Problem) -> Result<()> {
    let Rules {
        // `problem_yaml` states these.
        time_limit: _,
        memory_limit: _,
        output_limit: _,
        max_passes: _,
        languages: _,
        // Only a `problem.yaml` can state these, and `problem_yaml` copies its keys.
        code_limit: _,
        checker_time_limit: _,
        checker_memory_limit: _,
        // It matters only to a testlib interactor without a checker, which `validators` refuses.
        comparison_is_declared: _,
        // `validators` refuses a testlib program that gives points.
        partial_scale: _,
        // In the 2025-09 format the checker always sees the sources.
        checker_sees_sources: _,
        // The cases are written as they are read, and `tribunal_yaml` keeps both keys.
        keep_bytes: _,
        encoding: _,
        input_file,
        output_file,
    } = &problem.plan.rules;
    if !problem.package.virtual_files.is_empty() {
        return Err(refusal(
            problem,
            "a problem whose programs need Library Checker's params.h",
        ));
    }
    if input_file.is_some() || output_file.is_some() {
        return Err(refusal(problem, "input or output through a named file"));
    }
    Ok(())
}
