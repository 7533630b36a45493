//! CMS's `task.yaml`, for batch tasks.

mod cases;
mod gen_file;
mod programs;

use super::errors::would_misjudge;
use super::load_context::LoadContext;
use super::unused_keys;
use crate::base::error::{Error, Result};
use crate::base::units::{parse_size, parse_time};
use crate::base::yaml::{self, Node};
use crate::compare::Mode;
use crate::problem::{Problem, plain_file_name};
use cases::GEN_FILE;
use std::path::Path;

const FILE: &str = "task.yaml";

/// Other programs have a `task.yaml` too.
pub const MARKERS: &[&[&str]] = &[&[FILE, "input/", "output/"], &[FILE, "gen/"]];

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
    problem.package.judge_macro = "EVAL".parse().ok();
    programs::read(&mut problem, context)?;
    let missing = cases::read(&mut problem, &task, context)?;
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
    problem.refusal =
        unsupported_feature(root, &task)?.or_else(|| cases::refusal(&problem, &missing));
    Ok(problem)
}

/// Reads the title, the limits and the named files. Some have an older, Italian key too.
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
