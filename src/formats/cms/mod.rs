//! CMS's `task.yaml`, for batch tasks.

mod gen_file;
mod programs;

use super::errors::{first_few, would_misjudge};

use super::load_context::LoadContext;
use super::subtasks::{self, Subtask};
use super::unused_keys;
use crate::base::data::Data;
use crate::base::error::{Error, Result};
use crate::base::files::stays_within;
use crate::base::units::{Size, parse_size, parse_time};

use crate::base::yaml::{self, Node};
use crate::compare::Mode;

use crate::problem::{
    Aggregation, AnswerSource, Case, CheckerScore, GeneratedCase, PASS_FAIL_SCORE, Problem,
    plain_file_name,
};
use gen_file::{Origin, Section};
use std::path::Path;

const FILE: &str = "task.yaml";
const GEN_FILE: &str = "gen/GEN";
/// Other programs have a `task.yaml` too.
pub const MARKERS: &[&[&str]] = &[&[FILE, "input/", "output/"], &[FILE, "gen/"]];
const LARGEST_GEN_FILE: Size = Size::mib(1);
/// Each of these makes a task of another type, or one that is scored in another way.
const UNSUPPORTED_KEYS: &[&str] = &[
    "score_type",
    "score_type_parameters",
    "output_only_testcases",
    "output_optional_testcases",
];

/// The keys that are read, and those that decide no verdict or score of a submission.
const KNOWN_KEYS: &[&str] = &[
    "title",
    "nome",
    "time_limit",
    "timeout",
    "memory_limit",
    "memlimit",
    "infile",
    "outfile",
    "n_input",
    "total_value",
    "output_only",
    "name",
    "nome_breve",
    "version",
    "primary_language",
    "public_testcases",
    "risultati",
    "feedback_level",
    "difficulty",
    "syllabuslevel",
];

pub fn load(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    let mut problem = Problem::at(root);
    let task = yaml::read(&root.join(FILE), &context.decoder)?;
    read_rules(&mut problem, &task)?;
    programs::read(&mut problem, context)?;
    let missing = read_cases(&mut problem, &task, context)?;
    for comparison in problem.comparisons_mut() {
        comparison.mode = Mode::Lines;
    }
    // `grade` takes a contestant's best attempt, as `max` does, and has no tokens.
    let has_no_effect = |key: &str, value: &Node| {
        key.starts_with("token_") || key == "score_mode" && value.as_text() == Some("max")
    };
    let stated = task
        .entries()
        .filter(|(key, value)| !has_no_effect(key, value));
    unused_keys::note(
        &mut problem,
        FILE,
        stated.map(|(key, _)| key),
        &[KNOWN_KEYS, UNSUPPORTED_KEYS].concat(),
    );
    problem.refusal = unsupported_feature(root, &task)?.or(missing);
    Ok(problem)
}

/// The older keys are Italian.
fn read_rules(problem: &mut Problem, task: &Node) -> Result<()> {
    let either = |key: &str, older: &str| task.get(key).or(task.get(older));
    if let Some(title) = either("title", "nome") {
        problem.titles.insert(String::new(), title.string()?);
    }
    problem.declare_time_limit(
        either("time_limit", "timeout")
            .map(|value| value.parsed(parse_time))
            .transpose()?,
    );
    problem.declare_memory_limit(
        either("memory_limit", "memlimit")
            .map(|value| value.parsed(parse_size))
            .transpose()?,
    );
    // Only an empty name stands for the standard stream.
    let file = |key: &str, usual: &str| match task.entry(key) {
        None => Ok(Some(usual.to_owned())),
        Some(value) if value.as_text().is_none_or(str::is_empty) => Ok(None),
        Some(value) => value.parsed(plain_file_name).map(Some),
    };
    problem.plan.rules.input_file = file("infile", "input.txt")?;
    problem.plan.rules.output_file = file("outfile", "output.txt")?;
    Ok(())
}

/// Returns the refusal, if some inputs are neither there nor can be made.
fn read_cases(
    problem: &mut Problem,
    task: &Node,
    context: &LoadContext<'_>,
) -> Result<Option<Error>> {
    let root = problem.root.clone();
    let gen_path = root.join(GEN_FILE);
    let file_of = |kind: &str, index: usize| {
        Some(root.join(format!("{kind}/{kind}{index}.txt"))).filter(|path| path.is_file())
    };
    let sections = if gen_path.is_file() {
        let text = context.decoder.read(&gen_path, LARGEST_GEN_FILE)?;
        gen_file::parse(&text)
            .map_err(|cause| Error::in_file(&gen_path, cause).help("correct that line"))?
    } else {
        let present = (0..)
            .take_while(|&index| file_of("input", index).is_some())
            .count();
        let count = match task.get("n_input") {
            Some(stated) => stated.whole_number()? as usize,
            None => present,
        };
        // One case that is not there is enough for the refusal.
        let cases = (0..count.min(present + 1))
            .map(|index| Origin::Copied(format!("input/input{index}.txt")))
            .collect();
        vec![Section {
            points: None,
            cases,
        }]
    };
    let generator = programs::generator(&root)?;
    let has_subtasks = sections.iter().any(|section| section.points.is_some());
    let total = task
        .get("total_value")
        .map_or(Ok(PASS_FAIL_SCORE), Node::number)?;
    let mut all: Vec<Subtask> = Vec::new();
    let mut missing: Vec<String> = Vec::new();
    let mut indices = 0..;
    for (position, section) in sections.into_iter().enumerate() {
        let case_points = total / section.cases.len() as f64;
        let mut cases: Vec<Case> = Vec::new();
        for (origin, index) in section.cases.into_iter().zip(&mut indices) {
            let name = format!("{index:03}");
            let input = match (file_of("input", index), origin, &generator) {
                (Some(path), _, _) => path,
                (None, Origin::Copied(path), _)
                    if stays_within(Path::new(&path)) && root.join(&path).is_file() =>
                {
                    root.join(path)
                }
                (None, Origin::Generated(arguments), Some(generator)) => {
                    let generator = generator.clone();
                    problem.recipe.inputs.push(GeneratedCase {
                        case: name.clone(),
                        generator,
                        language: None,
                        arguments,
                        file: None,
                    });
                    root.join(format!("input/input{index}.txt"))
                }
                _ => {
                    missing.push(name);
                    continue;
                }
            };
            let mut case = Case::new(
                name,
                Data::File(input),
                file_of("output", index).map(Data::File),
            );
            case.rules.points.full = case_points;
            case.validator_args.default =
                programs::validator_args(has_subtasks.then_some(position + 1));
            cases.push(case);
        }
        all.push(Subtask {
            name: if has_subtasks {
                format!("subtask {}", position + 1)
            } else {
                "all".to_owned()
            },
            points: if has_subtasks {
                section.points.unwrap_or(0.0)
            } else {
                total
            },
            is_summed: !has_subtasks,
            requires: Vec::new(),
            cases,
        });
    }
    all.retain(|subtask| !subtask.cases.is_empty());
    subtasks::apply(problem, all);
    allow_partial_points(problem);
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
    let (evidence, cause) = if !missing.is_empty() {
        (
            gen_path,
            format!(
                "these cases are not in input/, and nothing makes them: {}",
                first_few(&missing)
            ),
        )
    } else if problem.cases().is_empty() {
        (
            root.join(FILE),
            format!(
                "this CMS task has neither input/ nor {GEN_FILE}, and no other list of cases is read"
            ),
        )
    } else {
        return Ok(None);
    };
    Ok(Some(
        Error::in_file(&evidence, cause).help("make input/ and output/ with the task's own tools"),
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

fn unsupported_feature(root: &Path, task: &Node) -> Result<Option<Error>> {
    let refusal = |evidence: &Path, feature: &str| {
        Some(would_misjudge(
            evidence,
            &format!("a CMS task with {feature}, which is not supported"),
        ))
    };
    if let Some(path) = programs::manager(root)? {
        return Ok(refusal(&path, "a manager"));
    }
    if root.join("gen/cases.gen").exists() && !root.join(GEN_FILE).exists() {
        return Ok(refusal(
            &root.join("gen/cases.gen"),
            "its subtasks in cases.gen",
        ));
    }
    if task.get("output_only").and_then(Node::as_switch) == Some(true) {
        return Ok(refusal(&root.join(FILE), "`output_only`"));
    }
    let stated = UNSUPPORTED_KEYS.iter().find(|key| task.get(key).is_some());
    Ok(stated.and_then(|key| refusal(&root.join(FILE), &format!("`{key}`"))))
}
