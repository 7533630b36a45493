//! One stress test: a search or a given input, and then shrinking.

use super::coverage::Coverage;
use super::finding::{Finding, Shrinking};
use super::reduce::reduce;
use super::samples::{Sample, checked_samples};
use super::search::{Budget, SearchOutcome, search};
use super::source::InputSource;
use super::trial::{Tester, Trial, TrialOptions};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::build::Program;
use crate::inputs::InputTools;
use crate::spec::numbers_in;
use std::time::Duration;

/// The settings of a stress test of one program.
pub struct Stress<'a> {
    pub tools: &'a InputTools<'a>,
    /// The program under test.
    pub program: &'a Program,
    pub seed: u64,
    /// Caps every size in the inputs, to keep them within reach of a slow reference.
    pub max_size: Option<i64>,
    /// How long to shrink. Zero leaves a failing input as it is, and `None` is the default for the
    /// failure's verdict.
    pub shrink_budget: Option<Duration>,
}

impl Stress<'_> {
    /// The problem's samples that a search may start from. Fails if the reference gets one wrong,
    /// and warns of each that the spec or a validator refuses.
    pub fn check_samples(&self) -> Result<Vec<Sample>> {
        let schedule = self.input_source().schedule;
        checked_samples(self.tools, self.program, |input| {
            self.tools.spec.as_ref().is_none_or(|spec| {
                let tree = spec.read(input, "");
                tree.is_ok_and(|tree| schedule.allows_sizes(spec, &tree))
            })
        })
    }

    /// Searches on `jobs` threads. Returns what was tried, and the first failure after shrinking.
    pub fn search(&self, budget: Budget, jobs: usize) -> Result<(Coverage, Option<Finding>)> {
        let result = self.search_from(&[], budget, jobs);
        // A search that was cut short must not pass for one that found nothing.
        interrupt::check()?;
        result
    }

    /// Like [`Stress::search`], but tries the `samples` first, and later edits of them. After
    /// Ctrl-C it returns what it has so far.
    pub fn search_from(
        &self,
        samples: &[Sample],
        budget: Budget,
        jobs: usize,
    ) -> Result<(Coverage, Option<Finding>)> {
        let source = self.input_source();
        let (coverage, outcome) = search(&source, self.program, samples, budget, jobs)?;
        let finding = match outcome {
            SearchOutcome::NoFailure => None,
            SearchOutcome::FailedOnce(failure) => {
                Some(Finding::unshrunk(failure, Shrinking::Flaky))
            }
            SearchOutcome::FailedTwice(failure) => {
                Some(reduce(&source, self.program, failure, self.shrink_budget)?)
            }
        };
        Ok((coverage, finding))
    }

    /// Shrinks the user's own input, which messages call `name`. `None` if the program passes it.
    pub fn shrink_given(&self, input: Vec<u8>, name: &str) -> Result<Option<Finding>> {
        let mut tester = Tester::cold(self.tools, self.program);
        match tester.trial(&input.into(), name, TrialOptions::VALIDATING)? {
            Trial::Passed(_) => Ok(None),
            Trial::Failed(failure) => {
                let source = self.input_source();
                reduce(&source, self.program, *failure, self.shrink_budget).map(Some)
            }
            Trial::InvalidInput(why) => Err(Error::input(format!("not a valid input: {why}"))
                .help("correct the input, or the spec or validator")),
            Trial::ReferenceTooSlow => {
                let cause = format!("the reference runs out of time or memory on {name}");
                Err(Error::judge(cause).help("use a faster --reference, or raise -t"))
            }
            Trial::ReferenceCrashed(error) | Trial::JudgeFailed(error) => Err(error),
        }
    }

    fn input_source(&self) -> InputSource<'_> {
        InputSource::new(self.tools, self.seed, self.max_size, self.constants())
    }

    /// The numbers written in the program, the reference and the spec, in ascending order. Bugs
    /// tend to show at and next to such numbers: an array's size, a modulus, a bound.
    fn constants(&self) -> Vec<i64> {
        let mut constants = numbers_in(&self.program.source_text());
        if let Some(reference) = &self.tools.reference {
            constants.extend(numbers_in(&reference.source_text()));
        }
        if let Some(spec) = &self.tools.spec {
            constants.extend(&spec.constants);
        }
        constants.sort_unstable();
        constants.dedup();
        constants
    }
}
