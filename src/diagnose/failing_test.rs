//! Finds the test at which a program first fails, in an input that holds many.
//!
//! The spec says where each test lies in the input, but not where its answer lies. So the program
//! runs on the first few tests, and a binary search finds the fewest on which it crashes, or prints
//! something that the answer does not begin with.

use super::submission::FailedSubmission;
use crate::base::data::Data;
use crate::base::error::{Result, ResultExt};
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::compare::{Item, Window};
use crate::judge::{CaseResult, CaseRunner, FailingTest, FailureDetails, TrustedOutput};
use crate::problem::Case;
use crate::sandbox::Limits;
use std::ops::Range;
use std::time::Duration;

/// A larger input takes too long to parse for the sake of a hint.
const LARGEST_INPUT: Size = Size::mib(16);
/// The search is not made if all its runs may take more CPU time than this.
const BUDGET: Duration = Duration::from_secs(5);

pub fn add(
    submission: &FailedSubmission<'_>,
    case: &Case,
    result: &CaseResult,
    details: &mut FailureDetails,
) -> Result<()> {
    let judge = submission.judge;
    // A checker cannot judge a part of an output, and without one there is a diff.
    let can_tell = result.verdict == Verdict::RuntimeError || details.diff.is_some();
    let is_batch = judge.plan.jury.interactor.is_none() && judge.plan.rules.max_passes <= 1;
    if !can_tell || !is_batch || case.input.size()? > LARGEST_INPUT {
        return Ok(());
    }
    let Some(spec) = submission.problem.read_spec()? else {
        return Ok(());
    };
    let input = case.input.read_all("the input")?;
    let tests = spec.test_ranges(&input);
    if tests.len() < 2 || result.usage.cpu * (tests.len().ilog2() + 2) > BUDGET {
        return Ok(());
    }

    judge.context.phase("looking for the test that fails", None);
    let mut trials = Trials {
        runner: CaseRunner::without_memory_figures(judge, submission.program),
        limits: judge.limits(submission.program, case)?,
        case,
        input: &input,
        tests: &tests,
    };
    let found = match &case.answer {
        Some(answer) if details.diff.is_some() => trials.first_wrong(answer)?,
        _ => trials.first_crash()?,
    };
    let Some(number) = found else {
        return Ok(());
    };
    let range = tests[number - 1].clone();
    details.input = Window {
        first_line: line_count(&input[..range.start]) as u64 + 1,
        ..Window::all_or_start_of(&input[range]).trying("read the input")?
    };
    details.failing_test = Some(FailingTest {
        number,
        count: tests.len(),
    });
    Ok(())
}

/// Runs the program on the first tests of one case. Tests are numbered from 1.
struct Trials<'a> {
    runner: CaseRunner<'a>,
    limits: Limits,
    case: &'a Case,
    input: &'a [u8],
    /// The bytes of each test in `input`.
    tests: &'a [Range<usize>],
}

impl Trials<'_> {
    /// What the program prints on the first `count` tests, unless it fails there.
    fn output_on(&mut self, count: usize) -> Result<Option<Vec<u8>>> {
        let start = self.tests[0].start;
        let end = self.tests[..count].last().map_or(start, |test| test.end);
        let input = [format!("{count}\n").as_bytes(), &self.input[start..end]].concat();
        let shortened = Case {
            input: Data::Bytes(input.into()),
            ..self.case.clone()
        };
        Ok(match self.runner.answer(&shortened, &self.limits)? {
            TrustedOutput::Answer(output) => Some(output),
            TrustedOutput::Failed { .. } => None,
        })
    }

    fn first_crash(&mut self) -> Result<Option<usize>> {
        let found = first_failing(self.tests.len(), |count| {
            Ok(self.output_on(count)?.is_none())
        })?;
        // A program that crashes without any test does so before the first or after the last.
        if found == Some(1) && self.output_on(0)?.is_none() {
            return Ok(None);
        }
        Ok(found)
    }

    fn first_wrong(&mut self, answer: &Data) -> Result<Option<usize>> {
        let expected = answer.read_all("the answer")?;
        let comparison = self.case.rules.comparison;
        let test_count = self.tests.len();
        let has_line_per_test = line_count(&expected) == test_count;
        first_failing(test_count, |count| {
            let Some(output) = self.output_on(count)? else {
                return Ok(false);
            };
            let mismatch = comparison.first_mismatch(&expected[..], &output[..]);
            Ok(mismatch
                .trying("compare the output")?
                .is_some_and(|mismatch| {
                    // An output that has ended is too short only if it is known where it should end.
                    mismatch.actual.item != Item::Eof
                        || (has_line_per_test && mismatch.expected.at.line <= count as u64)
                }))
        })
    }
}

/// The least count from 1 to `most` that `fails`, given that every larger one fails too.
fn first_failing(
    most: usize,
    mut fails: impl FnMut(usize) -> Result<bool>,
) -> Result<Option<usize>> {
    if !fails(most)? {
        return Ok(None);
    }
    let mut passing: usize = 0;
    let mut failing = most;
    while failing - passing > 1 {
        let middle = passing.midpoint(failing);
        if fails(middle)? {
            failing = middle;
        } else {
            passing = middle;
        }
    }
    Ok(Some(failing))
}

fn line_count(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
