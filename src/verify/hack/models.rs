//! Chooses the cases that new inputs are modelled on. An input is held to its model's subtask and
//! validator arguments, and is saved beside it.

use crate::problem::{Case, Expectation, Problem};

/// The last secret case of each set of bounds, from the last set to the first.
pub fn all(problem: &Problem) -> Vec<&Case> {
    let has_secret_cases = problem.cases().iter().any(|case| !case.is_sample);
    let mut models: Vec<&Case> = Vec::new();
    for case in problem
        .cases()
        .iter()
        .rev()
        .filter(|case| !case.is_sample || !has_secret_cases)
    {
        // Within one group the subtasks are the same, which saves looking them up for every case.
        let is_like = |model: &&Case| {
            model.group == case.group
                && model.validator_args == case.validator_args
                && folder_of(model) == folder_of(case)
        };
        if !models.iter().any(is_like) {
            models.push(case);
        }
    }
    models
}

fn folder_of(case: &Case) -> &str {
    case.name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Those of the `models` that together allow every input. Where no subtask is free of further bounds,
/// that takes them all.
pub fn widest<'a>(problem: &Problem, models: &[&'a Case]) -> Vec<&'a Case> {
    let unbounded: Vec<&Case> = models
        .iter()
        .copied()
        .filter(|model| problem.subtasks_of(&model.name).is_empty())
        .collect();
    let without_arguments = unbounded
        .iter()
        .find(|model| model.validator_args == Default::default());
    match without_arguments.or(unbounded.first()) {
        Some(model) => vec![model],
        None => models.to_vec(),
    }
}

/// The first of the `models` in the part of the cases that `expected` is about.
pub fn within<'a>(expected: &Expectation, models: &[&'a Case]) -> Option<&'a Case> {
    models
        .iter()
        .copied()
        .find(|model| expected.covers(&model.name))
}
