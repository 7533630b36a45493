//! A task's cases and subtasks, and how to make the data that is not there.

use super::gen_file::{self, Origin, Section};
use super::programs;
use crate::base::data::Data;
use crate::base::error::{Error, Result};
use crate::base::units::Size;
use crate::base::yaml::Node;
use crate::formats::errors::first_few;
use crate::formats::folder::file_within;
use crate::formats::load_context::LoadContext;
use crate::formats::subtasks::{self, Subtask};
use crate::problem::{
    Aggregation, AnswerSource, Case, CheckerScore, GeneratedCase, PASS_FAIL_SCORE, Problem,
};
use std::path::{Path, PathBuf};

pub const GEN_FILE: &str = "gen/GEN";
const LARGEST_GEN_FILE: Size = Size::mib(1);

/// The programs must have been read. Returns the names of the cases whose inputs are neither there
/// nor can be made.
pub fn read(problem: &mut Problem, task: &Node, context: &LoadContext<'_>) -> Result<Vec<String>> {
    let sections = sections(&problem.root, task, context)?;
    let has_subtasks = sections.iter().any(|section| section.points.is_some());
    let total = task
        .get("total_value")
        .map_or(Ok(PASS_FAIL_SCORE), Node::number)?;
    let generator = programs::generator(&problem.root)?;
    let mut all_subtasks: Vec<Subtask> = Vec::new();
    let mut missing: Vec<String> = Vec::new();
    let mut indices = 0..;
    for (number, section) in (1..).zip(sections) {
        let case_points = total / section.cases.len() as f64;
        let mut cases: Vec<Case> = Vec::new();
        for (origin, index) in section.cases.into_iter().zip(&mut indices) {
            let Some(mut case) = read_case(problem, index, origin, generator.as_deref()) else {
                missing.push(case_name(index));
                continue;
            };
            case.rules.points.full = case_points;
            case.validator_args.default = programs::validator_args(has_subtasks.then_some(number));
            cases.push(case);
        }
        let (name, points) = if has_subtasks {
            (format!("subtask {number}"), section.points.unwrap_or(0.0))
        } else {
            ("all".to_owned(), total)
        };
        all_subtasks.push(Subtask {
            name,
            points,
            is_summed: !has_subtasks,
            requires: Vec::new(),
            cases,
        });
    }
    all_subtasks.retain(|subtask| !subtask.cases.is_empty());
    subtasks::apply(problem, all_subtasks);
    allow_partial_points(problem);
    complete_recipe(problem);
    if data_file(&problem.root, "input", indices.start).is_file() {
        problem.notes.push(format!(
            "input/input{}.txt and any later inputs are not judged, as the task does not list them",
            indices.start
        ));
    }
    Ok(missing)
}

/// The refusal of a task that has no cases, or lacks those that are `missing`.
pub fn refusal(problem: &Problem, missing: &[String]) -> Option<Error> {
    let cause = if !missing.is_empty() {
        format!(
            "these cases are not in input/, and {GEN_FILE} does not make them: {}",
            first_few(missing)
        )
    } else if problem.cases().is_empty() {
        format!(
            "this CMS task has neither input/ nor {GEN_FILE}, and no other list of cases is read"
        )
    } else {
        return None;
    };
    Some(
        Error::in_file(&problem.root, cause)
            .help("make input/ and output/ with the task's own tools"),
    )
}

fn case_name(index: usize) -> String {
    format!("{index:03}")
}

/// `kind` is `input` or `output`. The file need not exist.
fn data_file(root: &Path, kind: &str, index: usize) -> PathBuf {
    root.join(format!("{kind}/{kind}{index}.txt"))
}

/// The sections of `gen/GEN`, or else one section with the files in `input/`.
fn sections(root: &Path, task: &Node, context: &LoadContext<'_>) -> Result<Vec<Section>> {
    let gen_path = root.join(GEN_FILE);
    if gen_path.is_file() {
        let text = context.decoder.read(&gen_path, LARGEST_GEN_FILE)?;
        return gen_file::parse(&text)
            .map_err(|cause| Error::in_file(&gen_path, cause).help("correct that line"));
    }
    let present = (0..)
        .take_while(|&index| data_file(root, "input", index).is_file())
        .count();
    let count = match task.get("n_input") {
        Some(stated) => stated.whole_number()? as usize,
        None => present,
    };
    // One case that is not there is enough for the refusal.
    let indices = 0..count.min(present + 1);
    let cases = indices
        .map(|index| Origin::Copied(format!("input/input{index}.txt")))
        .collect();
    Ok(vec![Section {
        points: None,
        cases,
    }])
}

/// A file in `input/` comes before the case's `origin`. `None` if the input cannot be had.
fn read_case(
    problem: &mut Problem,
    index: usize,
    origin: Origin,
    generator: Option<&Path>,
) -> Option<Case> {
    let mut input = data_file(&problem.root, "input", index);
    match origin {
        _ if input.is_file() => {}
        Origin::Copied(path) => input = file_within(&problem.root, &path)?,
        Origin::Generated(arguments) => problem.recipe.inputs.push(GeneratedCase {
            case: case_name(index),
            generator: generator?.to_owned(),
            language: None,
            arguments,
            file: None,
        }),
    }
    let answer = Some(data_file(&problem.root, "output", index)).filter(|path| path.is_file());
    Some(Case::new(
        case_name(index),
        Data::File(input),
        answer.map(Data::File),
    ))
}

/// A checker gives each case a share, and a subtask earns the least share among its cases.
fn allow_partial_points(problem: &mut Problem) {
    if problem.plan.jury.checker.is_none() {
        return;
    }
    for case in &mut problem.plan.cases {
        case.rules.points.checker_score = CheckerScore::Capped;
    }
    for group in &mut problem.plan.scoring.groups {
        if group.aggregation == Aggregation::AllOrNothing {
            group.aggregation = Aggregation::Least;
        }
    }
}

fn complete_recipe(problem: &mut Problem) {
    if problem.cases().iter().any(|case| case.answer.is_none()) {
        problem.recipe.answers = problem
            .solutions
            .first()
            .map(|solution| AnswerSource::new(solution.clone(), &problem.plan));
    }
    if !problem.recipe.inputs.is_empty() {
        problem.notes.push(format!(
            "the inputs are made as {GEN_FILE} says, and may differ from the contest's own"
        ));
    }
}
