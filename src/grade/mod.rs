//! Grades many contestants on many problems, running only what the store does not know yet.
//!
//! `intake` works out which file is whose attempt at which problem. A [`Backend`] judges the
//! attempts, on this machine or on a cluster. `best_attempt` picks the one that counts as the
//! contestant's [`Row`], and the rows make the [`Gradebook`]. The `assignment` says how to mark them,
//! which `marking` resolves for this class.

pub mod assignment;
mod attempt_result;
mod attempt_source;
mod backend;
mod best_attempt;
mod build_order;
mod case_files;
mod changes;
mod gradable;
mod gradebook;
mod hack;
pub mod intake;
mod lateness;
mod local;
mod marking;
mod row;
mod rules;
mod run;
mod scoring_mode;
mod similar;
mod sources;
mod unpassed_cases;

pub use attempt_result::MOST_DETAILED_FAILURES;
pub use backend::Backend;
pub use changes::{Change, changes, forget_runs, record_marks};
pub use gradable::require_gradable;
pub use gradebook::{Gradebook, Standing};
pub use hack::{Hack, HackOptions};
pub use intake::listed;
pub use local::ThisMachine;
pub use marking::{Marking, ProblemMarking};
pub use row::Row;
pub use rules::{AttemptRule, Ranking};
pub use run::{GradingRun, RunCounts};
pub use scoring_mode::ScoringMode;
pub use similar::{SimilarPair, find_similar};
pub use sources::{Sources, read_sources};
#[cfg(feature = "cluster")]
pub use {
    attempt_result::AttemptResult,
    attempt_source::read_attempt,
    backend::{Batch, BatchSpec},
};

use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::problem::Problem;

/// Grades every attempt on `backend`. With `hack_options`, counterexamples to the accepted programs are
/// then added to `problems` as further cases, and everyone is graded again.
pub fn grade<'a>(
    run: &GradingRun<'a>,
    backend: &dyn Backend,
    problems: &mut [Problem],
    hack_options: Option<&HackOptions>,
) -> Result<(Vec<Row<'a>>, Vec<Hack>)> {
    let (mut rows, hacks) = judge_and_hack(run, backend, problems, hack_options)?;
    best_attempt::adjust(&mut rows, run.marking, problems);
    Ok((rows, hacks))
}

fn judge_and_hack<'a>(
    run: &GradingRun<'a>,
    backend: &dyn Backend,
    problems: &mut [Problem],
    hack_options: Option<&HackOptions>,
) -> Result<(Vec<Row<'a>>, Vec<Hack>)> {
    let original_cases: Vec<usize> = problems
        .iter()
        .map(|problem| problem.cases().len())
        .collect();
    let mut rows = best_attempt::grade_all(run, backend, problems, &original_cases)?;
    unpassed_cases::warn_of_faults(run.context, problems, &rows)?;
    let Some(hack_options) = hack_options else {
        return Ok((rows, Vec::new()));
    };
    loop {
        let mut hacks = hack::add_to_problems(run, hack_options, problems, &rows)?;
        if hacks.is_empty() {
            return Ok((rows, hacks));
        }
        let regraded = best_attempt::grade_all(run, backend, problems, &original_cases)?;
        // An earlier attempt that takes the place of a hacked one is stressed in its turn.
        let has_unstressed_attempt = regraded.iter().zip(&rows).any(|(new, old)| {
            new.verdict() == Verdict::Accepted && !std::ptr::eq(new.attempt, old.attempt)
        });
        rows = regraded;
        if !has_unstressed_attempt {
            hack::record_defeated(&mut hacks, &rows, run.intake, &original_cases);
            return Ok((rows, hacks));
        }
        // The next round adds every kept hack again.
        for (problem, &count) in problems.iter_mut().zip(&original_cases) {
            problem.plan.cases.truncate(count);
        }
    }
}
