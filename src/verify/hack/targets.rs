//! The programs that hacking looks for a failing input for.

use super::representatives;
use super::result::Subject;
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::build::{Built, Program};
use crate::context::Context;
use crate::judge::build_solution;
use crate::problem::{Case, Expectation, Problem, Solution};
use crate::verify::solutions::SolutionCheck;
use std::time::Duration;

/// A program that passes the cases, and has yet to be shown wrong.
pub struct Target<'a> {
    pub subject: Subject,
    pub program: Program,
    /// One case for each set of bounds that its inputs may keep to.
    pub representatives: Vec<&'a Case>,
    /// Whether to search for a wrong output or a crash.
    pub is_stressed: bool,
    /// Its time on its slowest case, if a slower input is to be sought.
    pub time_to_beat: Option<Duration>,
}

/// The accepted solutions that pass every case, and the others that pass where they should fail.
pub fn of_solutions<'a>(
    context: &Context<'_>,
    problem: &'a Problem,
    checks: &[SolutionCheck],
) -> Result<Vec<Target<'a>>> {
    let mut targets: Vec<Target<'a>> = Vec::new();
    for (solution, check) in problem.solutions.iter().zip(checks) {
        let representatives = representatives_for(problem, solution, check);
        if !representatives.is_empty()
            && let Built::Program(program) = build_solution(context, problem, solution)?
        {
            let subject = if solution.is_accepted() {
                Subject::Accepted
            } else {
                Subject::Wrong
            };
            targets.push(Target {
                subject: subject(solution.name.clone()),
                program: *program,
                representatives,
                is_stressed: !solution.is_too_slow(),
                time_to_beat: Some(check.judgement.max_time()),
            });
        }
    }
    Ok(targets)
}

/// None if the cases already reject the solution wherever they should.
fn representatives_for<'a>(
    problem: &'a Problem,
    solution: &Solution,
    check: &SolutionCheck,
) -> Vec<&'a Case> {
    let all = representatives::all(problem);
    let passes = |expected: &Expectation| {
        let mut results = problem.cases().iter().zip(&check.judgement.cases);
        results.all(|(case, result)| {
            !expected.covers(&case.name) || result.verdict == Verdict::Accepted
        })
    };
    let should_fail_somewhere = |expected: &&Expectation| {
        expected.scope.is_some()
            && !expected.required.is_empty()
            && !expected.required.contains(&Verdict::Accepted)
    };
    let passed_part = solution
        .expectations
        .iter()
        .filter(should_fail_somewhere)
        .find(|expected| passes(expected));
    let has_broken_promise = check.fault.is_some();
    match passed_part {
        Some(expected) => Vec::from_iter(representatives::within(expected, &all)),
        None if passes(&Expectation::default())
            && (solution.is_accepted() || has_broken_promise) =>
        {
            representatives::widest(problem, &all)
        }
        None => Vec::new(),
    }
}
