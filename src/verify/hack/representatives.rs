//! Chooses one case to represent each set of bounds. A new input is held to the subtask and the
//! validator arguments of a representative, and is saved beside it.

use crate::problem::{Case, Expectation, Problem};

/// The last secret case of each set of bounds, from the last set to the first.
pub fn all(problem: &Problem) -> Vec<&Case> {
    let has_secret_cases = problem.cases().iter().any(|case| !case.is_sample);
    let mut representatives: Vec<&Case> = Vec::new();
    for case in problem
        .cases()
        .iter()
        .rev()
        .filter(|case| !case.is_sample || !has_secret_cases)
    {
        // Within one group the subtasks are the same, which saves looking them up for every case.
        let is_like = |representative: &&Case| {
            representative.group == case.group
                && representative.validator_args == case.validator_args
                && folder_of(representative) == folder_of(case)
        };
        if !representatives.iter().any(is_like) {
            representatives.push(case);
        }
    }
    representatives
}

fn folder_of(case: &Case) -> &str {
    case.name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Those of the `representatives` that together allow every input. Where no subtask is free
/// of further bounds, that takes them all.
pub fn widest<'a>(problem: &Problem, representatives: &[&'a Case]) -> Vec<&'a Case> {
    let unbounded: Vec<&Case> = representatives
        .iter()
        .copied()
        .filter(|representative| problem.subtasks_of(&representative.name).is_empty())
        .collect();
    let without_arguments = unbounded
        .iter()
        .find(|representative| representative.validator_args == Default::default());
    match without_arguments.or(unbounded.first()) {
        Some(representative) => vec![representative],
        None => representatives.to_vec(),
    }
}

/// The first of the `representatives` in the part of the cases that `expected` is about.
pub fn within<'a>(expected: &Expectation, representatives: &[&'a Case]) -> Option<&'a Case> {
    representatives
        .iter()
        .copied()
        .find(|representative| expected.covers(&representative.name))
}
