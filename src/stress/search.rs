//! Tries one iteration after another on several cores, and finds the failure that one core would.

use super::coverage::Coverage;
use super::pack::Packer;
use super::samples::Sample;
use super::search_state::{SharedState, State, Stop, StopCause};
use super::search_thread::{SearchThread, input_name};
use super::source::InputSource;
use super::steering::Corpus;
use super::trial::{Failure, Tester, Trial, TrialOptions};
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::base::verdict::Verdict;
use crate::build::Program;
use std::time::{Duration, Instant};

/// The status line is updated once in this many iterations, or for each block if that is longer.
const STATUS_INTERVAL: u64 = 8;

/// When a search that finds nothing ends: at whichever of the two comes first.
#[derive(Clone, Copy)]
pub struct Budget {
    pub time: Option<Duration>,
    pub iterations: Option<u64>,
}

/// How a search ended. A failing input is tried a second time, with the machine to itself.
pub enum SearchOutcome {
    NoFailure,
    /// The second try did not fail.
    FailedOnce(Failure),
    /// Holds the second failure.
    FailedTwice(Failure),
}

struct Search<'a> {
    source: &'a InputSource<'a>,
    program: &'a Program,
    packer: Option<Packer<'a>>,
    most_iterations: u64,
    started: Instant,
    deadline: Option<Instant>,
    shared: SharedState,
}

/// Tries the `samples`, and then searches on `jobs` threads for the earliest iteration on which
/// `program` fails.
pub fn search(
    source: &InputSource<'_>,
    program: &Program,
    samples: &[Sample],
    budget: Budget,
    jobs: usize,
) -> Result<(Coverage, SearchOutcome)> {
    let tools = source.tools;
    tools.judge.context.phase("searching", None);
    let mut coverage = Coverage::new(tools);
    if let Some((sample, outcome)) = first_failed_sample(source, program, samples)? {
        coverage.failed_sample = Some(sample.name.clone());
        return Ok((coverage, outcome));
    }

    let started = Instant::now();
    let deadline = budget.time.and_then(|time| started.checked_add(time));
    let spec = source.tools.drawing_spec();
    let sample_trees = samples
        .iter()
        .filter_map(|sample| spec?.read(&sample.input, "").ok());
    let starts_slowly =
        program.has_runtime() || tools.reference.as_ref().is_some_and(Program::has_runtime);
    let search = Search {
        source,
        program,
        packer: spec.and_then(|spec| Packer::of(spec, starts_slowly, deadline)),
        most_iterations: budget.iterations.unwrap_or(u64::MAX),
        started,
        deadline,
        shared: SharedState::new(coverage, Corpus::of_samples(sample_trees)),
    };
    let outcome = search.run(jobs)?;
    let mut state = search.shared.lock();
    let mut coverage = std::mem::take(&mut state.coverage);
    coverage.iterations = state.next_iteration.saturating_sub(state.abandoned);
    if matches!(outcome, SearchOutcome::NoFailure) {
        let maker = match tools.generator {
            Some(_) => "generator",
            None => "spec",
        };
        coverage.require_a_pass(maker, state.corpus.has_samples())?;
    }
    Ok((coverage, outcome))
}

fn first_failed_sample<'a>(
    source: &InputSource<'_>,
    program: &Program,
    samples: &'a [Sample],
) -> Result<Option<(&'a Sample, SearchOutcome)>> {
    let mut tester = Tester::warm(source.tools, program);
    for sample in samples {
        let name = format!("the sample {}", sample.name);
        if let Trial::Failed(failure) = tester.trial(&sample.input, &name, TrialOptions::USUAL)?
            && let Some(outcome) = confirm(source, program, *failure, &name)?
        {
            return Ok(Some((sample, outcome)));
        }
    }
    Ok(None)
}

/// Tries a failing input again, with cold runs only. `None` if the failure was a false alarm.
fn confirm(
    source: &InputSource<'_>,
    program: &Program,
    failure: Failure,
    name: &str,
) -> Result<Option<SearchOutcome>> {
    let mut tester = Tester::cold(source.tools, program);
    Ok(
        match tester.trial(&failure.input, name, TrialOptions::USUAL)? {
            Trial::Failed(again) => Some(SearchOutcome::FailedTwice(*again)),
            Trial::InvalidInput(_) => None,
            Trial::Passed(answer)
                if answer != failure.expected && failure.result.verdict == Verdict::WrongAnswer =>
            {
                let cause = format!("the reference gave two different answers to {name}");
                return Err(
                    Error::judge(cause).help("look for randomness or undefined behaviour in it")
                );
            }
            // Only the load of the other threads made it slow.
            _ if failure.result.verdict == Verdict::TimeLimit => None,
            _ => Some(SearchOutcome::FailedOnce(failure)),
        },
    )
}

impl Search<'_> {
    /// Runs the threads until they stop, and again whenever the stop proves to be a false alarm.
    fn run(&self, jobs: usize) -> Result<SearchOutcome> {
        loop {
            let ending = parallel::for_each(jobs, jobs, |(), _| self.work());
            let mut state = self.shared.lock();
            if let Err(error) = ending {
                // What was covered until Ctrl-C is still worth reporting.
                let is_worth_reporting = state.stop.is_none() && state.coverage.has_valid_input();
                if !(error.is_interrupted() && is_worth_reporting) {
                    return Err(error);
                }
            }
            state.coverage.elapsed = self.started.elapsed();
            let Some(Stop {
                iteration,
                scale,
                cause,
            }) = state.stop.take()
            else {
                return Ok(SearchOutcome::NoFailure);
            };
            state.next_iteration = iteration + 1;
            state.abandoned = 0;
            // Another thread may since have found that one core would have skipped this iteration.
            if state.timeouts.is_too_large(iteration, scale) {
                continue;
            }
            let failure = match cause {
                StopCause::ProgramFailed(failure) => *failure,
                StopCause::Error(error) => return Err(error),
            };
            let name = input_name(iteration);
            if let Some(outcome) = confirm(self.source, self.program, failure, &name)? {
                return Ok(outcome);
            }
        }
    }

    /// The loop of one thread. Its only error is an interrupt.
    fn work(&self) -> Result<()> {
        let mut thread = SearchThread {
            source: self.source,
            shared: &self.shared,
            packer: self.packer.as_ref(),
            tester: Tester::warm(self.source.tools, self.program),
            deadline: self.deadline,
        };
        while let Some(block) = self.shared.take_block(|state| self.next_block_end(state)) {
            thread.try_block(&block)?;
        }
        Ok(())
    }

    /// The iteration after the next block for a thread to try. `None` once the search is to stop.
    fn next_block_end(&self, state: &State) -> Option<u64> {
        let iteration = state.next_iteration;
        let is_budget_spent = iteration >= self.most_iterations
            || self.deadline.is_some_and(|end| Instant::now() >= end);
        // Edits of a sample may be valid where no draw is.
        let is_hopeless = state.coverage.has_only_invalid_inputs() && !state.corpus.has_samples();
        if is_budget_spent || is_hopeless || state.stop.is_some() {
            return None;
        }
        if iteration > 0 && iteration.is_multiple_of(STATUS_INTERVAL) {
            let passed = state.coverage.passed;
            let rate = passed as f64 / self.started.elapsed().as_secs_f64();
            let context = &self.source.tools.judge.context;
            context.status(&format!("{passed} tries, {rate:.0} a second"));
        }
        Some(match &self.packer {
            Some(packer) => packer.block_end(iteration).min(self.most_iterations),
            None => iteration + 1,
        })
    }
}
