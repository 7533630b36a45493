//! Writes a problem as DOMjudge imports it: the legacy ICPC layout, passed or failed as a whole, with
//! one set of flags for all cases and the time limit in `.timelimit`.

use super::destination::ZipLayout;
use super::files::Files;
use super::origin::Origin;
use super::package::convert;
use super::refusal::refusal;
use super::scripts::{self, INPUT_VALIDATORS, OUTPUT_VALIDATOR};
use super::sources::read_source;
use super::{cases, problem_yaml, scoring, validators};
use crate::base::error::Result;
use crate::formats::PROBLEM_YAML;
use crate::problem::Problem;
use serde_json::{Map, Value, json};

/// DOMjudge shows `problem.pdf`, `problem.html` or `problem.txt` from this folder.
pub const STATEMENT_FOLDER: &str = "problem_statement";

/// Nothing is written yet, so a refusal leaves nothing behind.
pub fn package(original: &Problem) -> Result<Files> {
    original.require_cases()?;
    let origin = Origin::of(original)?;
    let mut files = Files::new(&original.root);
    files.zip_layout = ZipLayout::AtTop;
    refuse_unsupported(original)?;
    warn_of_losses(original, &mut files);
    let problem = &Problem {
        plan: original.plan.clone().into_pass_fail(),
        ..original.clone()
    };
    convert(problem, &origin, &mut files)?;
    let flags = validator_flags(problem, &origin)?;
    scripts::add_rust_build_scripts(&mut files);
    substitute_constants(problem, &mut files)?;
    move_to_legacy_layout(problem, &mut files)?;
    files.put_text(
        ".timelimit",
        &format!("{}\n", problem.time_limit().as_secs_f64()),
    );
    files.put_yaml(PROBLEM_YAML, &settings(problem, &origin, &flags)?)?;
    Ok(files)
}

fn refuse_unsupported(problem: &Problem) -> Result<()> {
    let plan = &problem.plan;
    let what = if problem.package.include_folder.is_some() {
        "code that is built into each submission"
    } else if plan
        .cases
        .iter()
        .any(|case| !case.rules.args.is_empty() || !case.work_files.is_empty())
    {
        "a case with arguments or files for the submission"
    } else if plan.jury.interactor.is_some() && plan.rules.max_passes > 1 {
        "an interactive problem with several passes"
    } else {
        return Ok(());
    };
    Err(refusal(problem, &format!("for DOMjudge, {what}")))
}

fn warn_of_losses(problem: &Problem, files: &mut Files) {
    let has_own_verdict_rules = problem
        .groups()
        .iter()
        .any(|group| group.any_suffices || !group.counts || group.grader_args.is_some());
    if problem.plan.has_points() || has_own_verdict_rules {
        let warning = "the groups and their points are dropped: in DOMjudge a submission must \
                       pass every case, and earns no partial score";
        files.warn(warning.to_owned());
    } else if let Some(warning) = scoring::flattening_warning(problem) {
        files.warn(warning);
    }
    let mut feedback = problem.case_feedback.values();
    if feedback.any(|feedback| feedback.is_full || feedback.hint.is_some()) {
        files.warn("the cases' `hint` and `full_feedback` are left out".to_owned());
    }
    let rules = &problem.plan.rules;
    if !rules.languages.is_empty() || rules.code_limit.is_some() {
        files.warn(
            "the limits on languages and on a source's size are left out; set them in DOMjudge"
                .to_owned(),
        );
    }
}

/// The output validator's arguments, which all cases must share.
fn validator_flags(problem: &Problem, origin: &Origin) -> Result<String> {
    let has_output_validator = validators::has_output_validator(problem, origin);
    let mut all: Vec<Vec<String>> = Vec::new();
    for case in problem.cases() {
        all.push(cases::output_validator_args(
            problem,
            &case.rules,
            has_output_validator,
        )?);
    }
    all.dedup();
    let is_one_word = |word: &String| !word.is_empty() && !word.contains(char::is_whitespace);
    match &all[..] {
        [shared] if shared.iter().all(is_one_word) => Ok(shared.join(" ")),
        [_] => Err(refusal(
            problem,
            "for DOMjudge, a checker's argument with a space",
        )),
        _ => Err(refusal(
            problem,
            "for DOMjudge, a comparison or checker arguments that differ between cases",
        )),
    }
}

/// Replaces each `{{name}}` in the programs and statements, since DOMjudge has no constants.
fn substitute_constants(problem: &Problem, files: &mut Files) -> Result<()> {
    if problem.package.constants.is_empty() {
        return Ok(());
    }
    let folders = [
        OUTPUT_VALIDATOR,
        INPUT_VALIDATORS,
        "submissions",
        "statement",
    ];
    for name in folders.map(|folder| files.under(folder)).concat() {
        if let Some(path) = files.source_of(&name)
            && let Ok(text) = String::from_utf8(read_source(path)?)
            && text.contains("{{")
        {
            files.put_text(name, &problem.package.substitute_constants(&text));
        }
    }
    Ok(())
}

fn move_to_legacy_layout(problem: &Problem, files: &mut Files) -> Result<()> {
    // DOMjudge puts all of the validator's files into one folder.
    if files
        .under(OUTPUT_VALIDATOR)
        .iter()
        .any(|path| path.matches('/').count() > 1)
    {
        return Err(refusal(
            problem,
            "for DOMjudge, an output validator with subfolders",
        ));
    }
    files.rename_folder(OUTPUT_VALIDATOR, "output_validators/validator");
    let pdf = files
        .under("statement")
        .into_iter()
        .filter(|path| path.starts_with("statement/problem.") && path.ends_with(".pdf"));
    if let Some(pdf) = pdf.max_by_key(|path| path.ends_with(".en.pdf")) {
        files.rename(&pdf, "statement/problem.pdf".to_owned());
    }
    files.rename_folder("statement", STATEMENT_FOLDER);
    for path in files
        .under("data")
        .into_iter()
        .filter(|path| path.ends_with(".yaml"))
    {
        files.remove(&path);
    }
    for unread in [
        "data/invalid_input",
        "submissions/submissions.yaml",
        "generators",
        "solution",
    ] {
        files.remove(unread);
    }
    Ok(())
}

fn settings(problem: &Problem, origin: &Origin, flags: &str) -> Result<Value> {
    let validation = if problem.plan.jury.interactor.is_some() {
        "custom interactive"
    } else if problem.plan.rules.max_passes > 1 {
        "custom multi-pass"
    } else if validators::has_output_validator(problem, origin) {
        "custom"
    } else {
        "default"
    };
    let all_limits = problem_yaml::limits(problem, origin)?;
    let limits: Map<String, Value> = ["memory", "output", "validation_passes"]
        .into_iter()
        .filter_map(|key| Some((key.to_owned(), all_limits.get(key)?.clone())))
        .collect();
    let mut settings =
        json!({ "name": problem.title("en"), "validation": validation, "limits": limits });
    if !flags.is_empty() {
        settings["validator_flags"] = flags.into();
    }
    Ok(settings)
}
