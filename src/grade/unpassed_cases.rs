//! Warns the teacher when a case that nobody passes looks like the problem's fault.

use super::row::Row;
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::judge::{invisible_character_warning, warn_if_reference_fails};
use crate::problem::{Case, Problem};

/// A few examples make the point, and the reference has to be run on each.
const MOST_EXAMINED_CASES: usize = 3;

/// Examines the first cases of each problem that somebody has failed and nobody has passed.
pub fn warn_of_faults(context: Context<'_>, problems: &[Problem], rows: &[Row<'_>]) -> Result<()> {
    for (index, problem) in problems.iter().enumerate() {
        let rows: Vec<&Row<'_>> = rows
            .iter()
            .filter(|row| row.attempt.problem == index)
            .collect();
        let verdicts_on = |case: usize| {
            rows.iter()
                .map(move |row| row.judgement.cases[case].verdict)
        };
        let unpassed: Vec<&Case> = (0..problem.cases().len())
            .filter(|&case| is_unpassed(verdicts_on(case)))
            .map(|case| &problem.cases()[case])
            .collect();
        let warnings = unpassed
            .iter()
            .filter_map(|case| invisible_character_warning(case));
        for warning in warnings.take(MOST_EXAMINED_CASES) {
            context.warn(&warning);
        }
        let Some(reference) = &problem.reference else {
            continue;
        };
        let examined = &unpassed[..unpassed.len().min(MOST_EXAMINED_CASES)];
        if examined.is_empty() {
            continue;
        }
        match warn_if_reference_fails(context, problem, reference, examined) {
            Err(error) if !error.is_interrupted() => context.warn(&format!(
                "nobody passes the case {} of {}, and its reference cannot be tried on it: {error}",
                examined[0].name, problem.id
            )),
            result => result?,
        }
    }
    Ok(())
}

/// Whether some contestant is charged with failing a case, and none has passed it.
fn is_unpassed(mut verdicts: impl Iterator<Item = Verdict> + Clone) -> bool {
    verdicts.clone().any(Verdict::is_charged)
        && verdicts.all(|verdict| verdict != Verdict::Accepted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    #[test]
    fn a_case_is_unpassed_if_it_has_cost_someone_and_nobody_passes_it() {
        for (verdicts, expected) in [
            (&[WrongAnswer, Skipped, TimeLimit][..], true),
            (&[WrongAnswer, Accepted], false),
            (&[Skipped, JudgeError], false),
            (&[], false),
        ] {
            assert_eq!(is_unpassed(verdicts.iter().copied()), expected);
        }
    }
}
