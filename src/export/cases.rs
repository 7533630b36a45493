//! The exported `data/` folder.

use super::files::{Files, allowed_name};
use super::refusal::refusal;
use super::scoring;
use crate::base::data::Data;
use crate::base::error::{Error, Result};
use crate::compare::{Comparison, Mode, Tolerance};
use crate::problem::{Case, CaseFeedback, CaseRules, Problem, ValidatorArgs, WorkFile};
use serde_json::{Map, Value, json};
use std::path::Path;

/// The extensions of files beside a case that only people read.
const ILLUSTRATIONS: &[&str] = &["interaction", "png", "jpg", "jpeg", "svg"];

/// In a copied package, replaces the cases' files with what tribunal judges with. Other tools
/// normalise no line ends or encodings, and copying leaves out hidden work files.
pub fn replace_with_judged(problem: &Problem, files: &mut Files) {
    for case in problem.cases() {
        let stem = format!("data/{}", case.name);
        for (extension, data) in [("in", Some(&case.input)), ("ans", case.answer.as_ref())] {
            let Some(data) = data else { continue };
            // The copy may have its extension in capitals.
            if let Some(Ok(copy)) = data.path().map(|path| path.strip_prefix(&problem.root)) {
                files.remove(&copy.to_string_lossy());
            }
            files.put(format!("{stem}.{extension}"), data.clone());
        }
        put_work_files(&case.work_files, &stem, files);
    }
}

/// Writes the cases and the invalid inputs of a converted problem.
pub fn write(problem: &Problem, has_output_validator: bool, files: &mut Files) -> Result<()> {
    for folder in scoring::folders(problem)? {
        let mut case_settings: Vec<Map<String, Value>> = Vec::new();
        for case in &folder.cases {
            case_settings.push(settings(problem, case, has_output_validator)?);
        }
        let mut group_settings = folder.scoring_keys();
        // What all cases have in common is said once, for the group.
        if let Some(first) = case_settings.first()
            && case_settings.iter().all(|other| other == first)
        {
            group_settings.extend(first.clone());
            case_settings.fill(Map::new());
        }
        let path = format!("data/{}", folder.name);
        put_settings(format!("{path}/test_group.yaml"), group_settings, files)?;
        let named_cases = folder.cases.iter().zip(ordered_names(&folder.cases));
        for ((case, name), mut settings) in named_cases.zip(case_settings) {
            let stem = format!("{path}/{name}");
            write_case(case, &stem, has_output_validator, files)?;
            // The format allows a hint only in a case's own file.
            if let Some(feedback) = problem.case_feedback.get(&case.name) {
                settings.extend(feedback_settings(feedback));
            }
            put_settings(format!("{stem}.yaml"), settings, files)?;
        }
    }
    for (index, case) in problem.invalid_inputs.iter().enumerate() {
        let stem = format!("data/invalid_input/{}-{}", index + 1, own_name(case));
        write_input(case, &stem, files);
        let settings = input_validator_settings(&case.validator_args);
        put_settings(format!("{stem}.yaml"), settings, files)?;
    }
    Ok(())
}

/// Writes no file if there are no settings.
fn put_settings(path: String, settings: Map<String, Value>, files: &mut Files) -> Result<()> {
    if settings.is_empty() {
        return Ok(());
    }
    files.put_yaml(path, &settings.into())
}

/// `stem` is the case's path in the package, without an extension.
fn write_case(
    case: &Case,
    stem: &str,
    has_output_validator: bool,
    files: &mut Files,
) -> Result<()> {
    let answer = match &case.answer {
        Some(answer) => answer.clone(),
        // The format wants the file even where the validator does not read it.
        None if has_output_validator => Data::Bytes([].into()),
        None => {
            let cause = format!("the case {} has no answer", case.name);
            return Err(Error::input(cause).help("add its answer file"));
        }
    };
    files.put(format!("{stem}.ans"), answer);
    write_input(case, stem, files);
    if let Some(input) = case.input.path() {
        for extension in ILLUSTRATIONS {
            files.copy(
                &format!("{stem}.{extension}"),
                &input.with_extension(extension),
            )?;
        }
    }
    Ok(())
}

/// The input and the work files.
fn write_input(case: &Case, stem: &str, files: &mut Files) {
    files.put(format!("{stem}.in"), case.input.clone());
    for file in &case.work_files {
        if let Some(path) = file.content.as_ref().and_then(Data::path) {
            files.warn_if_outside(path);
        }
    }
    put_work_files(&case.work_files, stem, files);
}

fn put_work_files(work_files: &[WorkFile], stem: &str, files: &mut Files) {
    let name = |file: &WorkFile| format!("{stem}.files/{}", Path::new(&file.path).display());
    for file in work_files {
        if let Some(content) = &file.content {
            files.put(name(file), content.clone());
        }
    }
    // A package is a list of files, so a folder exists only by those in it.
    for name in work_files.iter().map(name) {
        if !files.has(&name) {
            files.warn(format!("the empty folder {name} is left out"));
        }
    }
}

/// The last part of the case's name, as the format allows it.
fn own_name(case: &Case) -> String {
    allowed_name(case.name.rsplit('/').next().unwrap_or_default())
}

/// The cases' own names if those sort into the judging order, and else numbered ones.
fn ordered_names(cases: &[&Case]) -> Vec<String> {
    let names: Vec<String> = cases.iter().map(|case| own_name(case)).collect();
    // A case called `test_group` would take the group's settings for its own.
    let is_usable = |name: &String| !name.is_empty() && name != "test_group";
    if names.is_sorted_by(|left, right| left < right) && names.iter().all(is_usable) {
        return names;
    }
    let width = names.len().to_string().len();
    let numbered = names.iter().enumerate();
    numbered
        .map(|(index, name)| format!("{:0width$}-{name}", index + 1))
        .collect()
}

/// The keys of the case's `NAME.yaml`.
fn settings(
    problem: &Problem,
    case: &Case,
    has_output_validator: bool,
) -> Result<Map<String, Value>> {
    let Case {
        // `scoring` puts the case into a folder by these.
        is_sample: _,
        group: _,
        // These become files.
        name: _,
        input: _,
        answer: _,
        work_files: _,
        validator_args,
        rules,
    } = case;
    let CaseRules {
        // `scoring` gives them to the case's group.
        points: _,
        // They become the output validator's arguments.
        comparison: _,
        checker_args: _,
        checker_group: _,
        args,
    } = rules;
    let output_validator_args = output_validator_args(problem, rules, has_output_validator)?;
    let mut settings = input_validator_settings(validator_args);
    if !output_validator_args.is_empty() {
        settings.insert("output_validator_args".into(), json!(output_validator_args));
    }
    if !args.is_empty() {
        settings.insert("args".into(), json!(args));
    }
    Ok(settings)
}

pub fn output_validator_args(
    problem: &Problem,
    rules: &CaseRules,
    has_output_validator: bool,
) -> Result<Vec<String>> {
    if !has_output_validator {
        return default_validator_args(problem, rules.comparison);
    }
    let group_flag = rules
        .checker_group
        .iter()
        .flat_map(|name| ["--group".to_owned(), name.clone()]);
    Ok(rules
        .checker_args
        .iter()
        .cloned()
        .chain(group_flag)
        .collect())
}

fn feedback_settings(CaseFeedback { is_full, hint }: &CaseFeedback) -> Map<String, Value> {
    let mut settings: Map<String, Value> = Map::new();
    if *is_full {
        settings.insert("full_feedback".into(), true.into());
    }
    if let Some(hint) = hint {
        settings.insert("hint".into(), hint.as_str().into());
    }
    settings
}

fn input_validator_settings(
    ValidatorArgs { default, by_name }: &ValidatorArgs,
) -> Map<String, Value> {
    let mut settings: Map<String, Value> = Map::new();
    if !by_name.is_empty() {
        settings.insert("input_validator_args".into(), json!(by_name));
    } else if !default.is_empty() {
        settings.insert("input_validator_args".into(), json!(default));
    }
    settings
}

/// The arguments that make the default output validator compare alike.
fn default_validator_args(problem: &Problem, comparison: Comparison) -> Result<Vec<String>> {
    let Comparison {
        mode,
        ignore_case,
        tolerance,
        standard,
    } = comparison;
    if let Some(standard) = standard {
        if standard.to_string() == "wcmp" {
            return Ok(vec!["case_sensitive".to_owned()]);
        }
        let what = format!("the standard checker {standard}, without its source,");
        return Err(refusal(problem, &what));
    }
    let mut arguments: Vec<String> = Vec::new();
    if !ignore_case {
        arguments.push("case_sensitive".to_owned());
    }
    match mode {
        Mode::Tokens => {}
        Mode::Exact => arguments.push("space_change_sensitive".to_owned()),
        Mode::Lines => return Err(refusal(problem, "a comparison by lines")),
    }
    if let Some(Tolerance {
        absolute,
        relative,
        exact_integers,
    }) = tolerance
    {
        if exact_integers {
            return Err(refusal(problem, "a tolerance that spares integers"));
        }
        arguments.extend([
            "float_absolute_tolerance".to_owned(),
            format!("{absolute:e}"),
        ]);
        arguments.extend([
            "float_relative_tolerance".to_owned(),
            format!("{relative:e}"),
        ]);
    }
    Ok(arguments)
}
