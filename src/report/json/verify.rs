//! The document of `tribunal verify`.

use super::groups::{self, GroupEntry};
use super::hack;
use super::number::finite;
use crate::base::units::millis;
use crate::base::verdict::Verdict;
use crate::problem::{Problem, Solution};
use crate::report::model::{Unverified, VerifyOutcome};
use crate::verify::{SolutionCheck, Verification};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Document<'a> {
    problems: Vec<ProblemEntry<'a>>,
}

/// One problem. If it could not be verified at all, its only fault says why.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ProblemEntry<'a> {
    /// The problem's id.
    problem: &'a str,
    /// Whether it has no fault, and every solution gets its expected verdict.
    ok: bool,
    /// Null if the problem could not be verified.
    time_limit_ms: Option<f64>,
    faults: Vec<String>,
    /// The problem's own solutions.
    submissions: Vec<SolutionEntry<'a>>,
    #[serde(flatten)]
    if_verified: Option<VerifiedFields<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct VerifiedFields<'a> {
    /// Null if the score has no upper bound.
    max_score: Option<f64>,
    /// Whether an input validator has checked the inputs.
    validated: bool,
    warnings: &'a [String],
    /// Only under `--hack`.
    #[serde(skip_serializing_if = "Option::is_none")]
    hack: Option<hack::Entry<'a>>,
}

/// One of a problem's right or deliberately wrong solutions.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct SolutionEntry<'a> {
    /// Its path under the folder of solutions.
    path: &'a str,
    /// What the package expects of it, in words.
    expected: String,
    verdict: Verdict,
    score: f64,
    /// Whether it meets the expectation.
    ok: bool,
    /// The time on its slowest case.
    cpu_ms: f64,
    /// The most memory on any case.
    memory_kib: u64,
    /// The time limit divided by `cpu_ms`. Null if the solution did not run.
    margin: Option<f64>,
    /// How it misses the expectation, or why it did not run.
    message: Option<&'a str>,
    groups: Vec<GroupEntry<'a>>,
}

pub fn document(outcomes: &[VerifyOutcome]) -> Document<'_> {
    let entries = outcomes.iter().map(|outcome| match outcome {
        Ok(verification) => verified_entry(verification),
        Err(unverified) => unverified_entry(unverified),
    });
    Document {
        problems: entries.collect(),
    }
}

fn verified_entry(verification: &Verification) -> ProblemEntry<'_> {
    let Verification {
        problem,
        findings,
        solutions: checks,
        hacking,
    } = verification;
    let solutions = problem.solutions.iter().zip(checks);
    ProblemEntry {
        problem: &problem.id,
        ok: verification.is_ok(),
        time_limit_ms: Some(millis(problem.time_limit())),
        faults: findings.faults.clone(),
        submissions: solutions
            .map(|(solution, check)| solution_entry(problem, solution, check))
            .collect(),
        if_verified: Some(VerifiedFields {
            max_score: finite(problem.scoring().max_score()),
            validated: findings.validated,
            warnings: &findings.warnings,
            hack: hacking.as_ref().map(hack::entry),
        }),
    }
}

fn unverified_entry(unverified: &Unverified) -> ProblemEntry<'_> {
    ProblemEntry {
        problem: &unverified.id,
        ok: false,
        time_limit_ms: None,
        faults: vec![unverified.error.with_help()],
        submissions: Vec::new(),
        if_verified: None,
    }
}

fn solution_entry<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    check: &'a SolutionCheck,
) -> SolutionEntry<'a> {
    let judgement = &check.judgement;
    SolutionEntry {
        path: &solution.name,
        expected: solution.expected(),
        verdict: judgement.verdict,
        score: judgement.score,
        ok: check.fault.is_none(),
        cpu_ms: millis(judgement.max_time()),
        memory_kib: judgement.max_memory().as_kib(),
        margin: check.margin,
        message: check.fault.as_deref().or(judgement.diagnostics.as_deref()),
        groups: groups::entries(problem, judgement),
    }
}
