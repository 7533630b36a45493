//! Runs a submission on all cases, on several cores, with the result that one core would give.

use super::case_runner::CaseRunner;
use super::duplicates::earlier_duplicates;
use super::rerun::RerunPolicy;
use super::result::{CaseResult, GroupResult, Judgement};
use super::setup::Judge;
use super::skip::{SkipTracker, StopPolicy};
use super::{grader, score};
use crate::base::error::Result;
use crate::base::parallel::{self, lock};
use crate::base::verdict::Verdict;
use crate::build::{Program, Runner};
use crate::problem::JudgingPlan;
use crate::sandbox::Limits;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError, RwLock};

/// This many cases keep their failure details, which bounds the memory of a judgement.
const FAILURES_WITH_DETAILS: usize = 3;
/// The same for accepted cases, where the judge keeps their details at all.
const ACCEPTED_WITH_DETAILS: usize = 20;

/// Held shared by every run, and exclusively by a run that must have the machine to itself.
static MACHINE: RwLock<()> = RwLock::new(());

/// How a submission's cases are run.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// How many cases may run at once.
    pub jobs: usize,
    pub stop: StopPolicy,
}

/// One program's results from earlier runs, by the case's index, for a job that judges many programs.
pub trait ResultCache: Sync {
    /// Whether other programs are judged at the same time.
    fn is_under_load(&self) -> bool;
    fn get(&self, case: usize) -> Option<CaseResult>;
    /// Gets the case's result by calling `run`, perhaps more than once, and keeps it.
    fn run_and_keep(
        &self,
        case: usize,
        run: &mut dyn FnMut() -> Result<CaseResult>,
    ) -> Result<CaseResult>;
}

/// For a submission that is judged once.
struct NoCache;

impl ResultCache for NoCache {
    fn is_under_load(&self) -> bool {
        false
    }

    fn get(&self, _: usize) -> Option<CaseResult> {
        None
    }

    fn run_and_keep(
        &self,
        _: usize,
        run: &mut dyn FnMut() -> Result<CaseResult>,
    ) -> Result<CaseResult> {
        run()
    }
}

/// A guard to hold during other heavy work, such as a build, which would disturb a run alone.
pub fn share_machine() -> impl Drop {
    MACHINE.read().unwrap_or_else(PoisonError::into_inner)
}

impl Judge<'_> {
    /// Judges `program` on the plan's cases.
    pub fn judge(&self, program: &Program, schedule: Schedule) -> Result<Judgement> {
        self.judge_with_cache(program, schedule, &NoCache, FAILURES_WITH_DETAILS)
    }

    /// Like [`Judge::judge`], running only the cases whose result `cache` lacks, and keeping
    /// the details of the first `failures_with_details` that fail.
    pub fn judge_with_cache(
        &self,
        program: &Program,
        schedule: Schedule,
        cache: &dyn ResultCache,
        failures_with_details: usize,
    ) -> Result<Judgement> {
        let cases = &self.plan.cases;
        let reruns = RerunPolicy::new(schedule.jobs.min(cases.len()) > 1 || cache.is_under_load());
        let duplicates = earlier_duplicates(self.plan);
        let so_far = Mutex::new(ResultsSoFar::new(
            self.plan,
            schedule.stop,
            failures_with_details,
        ));

        parallel::for_each(
            cases.len(),
            schedule.jobs,
            |runner: &mut Option<CaseRunner<'_>>, index| {
                if lock(&so_far).skips.is_needed(index) {
                    self.context.status(&cases[index].name);
                    let of_duplicate = || lock(&so_far).result_of_any(duplicates.get(index)?);
                    let result = match cache.get(index).or_else(of_duplicate) {
                        Some(known) => known,
                        None => {
                            let runner =
                                runner.get_or_insert_with(|| CaseRunner::new(self, program));
                            cache.run_and_keep(index, &mut || run_case(runner, index, &reruns))?
                        }
                    };
                    lock(&so_far).record(index, result);
                }
                self.context.step();
                Ok(())
            },
        )?;

        // Another core may have run a case that one core would have skipped, which must not show.
        let mut results = std::mem::take(&mut lock(&so_far).results);
        let mut skips = SkipTracker::new(self.plan, schedule.stop);
        for (index, result) in results.iter_mut().enumerate() {
            if !skips.is_needed(index) {
                *result = CaseResult::skipped();
            }
            skips.record(index, result.verdict);
        }
        for entry in self.case_entries {
            entry.snapshot.require_unchanged()?;
        }
        self.add_up(results)
    }

    /// The judgement that these results of the plan's cases, or of only the first ones, amount to.
    pub fn add_up(&self, results: Vec<CaseResult>) -> Result<Judgement> {
        let Some(helper) = &self.jury.grader else {
            return score::add_up(self.plan, results, None);
        };
        let mut sandbox: Option<Runner> = None;
        let mut ask = |arguments: &[String], members: &[GroupResult]| {
            grader::ask(helper, &mut sandbox, arguments, members)
        };
        score::add_up(self.plan, results, Some(&mut ask))
    }
}

/// Runs the case at `index` beside other work, and once more alone if that result is in doubt.
fn run_case(runner: &mut CaseRunner<'_>, index: usize, reruns: &RerunPolicy) -> Result<CaseResult> {
    let judge = runner.judge;
    let case = &judge.plan.cases[index];
    let limits = judge.limits(runner.program, case)?;
    // The real judge is this many times slower, so a run here gets that much less time, and its
    // time is reported as the real judge's.
    let machine_factor = judge.context.config.machine_factor;
    let mut run = |limit_factor: f64| -> Result<CaseResult> {
        let enforced = Limits {
            cpu: limits.cpu.mul_f64(limit_factor / machine_factor),
            wall: limits.wall.div_f64(machine_factor.min(1.0)),
            ..limits
        };
        let mut result = runner.judge_stating_limit(case, &enforced, limits.cpu)?;
        result.usage.cpu = result.usage.cpu.mul_f64(machine_factor);
        Ok(result)
    };

    let shared = share_machine();
    let first = run(reruns.first_run_factor())?;
    drop(shared);
    if !reruns.needs_rerun(index, &first, limits.cpu) {
        return Ok(first);
    }
    let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
    // While we waited for the machine, an earlier case may have timed out alone.
    if !reruns.needs_rerun(index, &first, limits.cpu) {
        return Ok(first);
    }
    let second = run(1.0)?;
    reruns.record_rerun(index, second.verdict);
    Ok(CaseResult {
        rerun_alone: true,
        ..second
    })
}

/// The results so far, which the threads share.
struct ResultsSoFar<'a> {
    /// One for each case; skipped until it has been run.
    results: Vec<CaseResult>,
    /// The indices of the cases that still have their failure details.
    with_details: BTreeSet<usize>,
    /// The most that `with_details` may hold.
    failures_with_details: usize,
    /// The same for the accepted cases.
    accepted_with_details: BTreeSet<usize>,
    skips: SkipTracker<'a>,
}

impl<'a> ResultsSoFar<'a> {
    fn new(plan: &'a JudgingPlan, stop: StopPolicy, failures_with_details: usize) -> Self {
        Self {
            failures_with_details,
            results: vec![CaseResult::skipped(); plan.cases.len()],
            with_details: BTreeSet::new(),
            accepted_with_details: BTreeSet::new(),
            skips: SkipTracker::new(plan, stop),
        }
    }

    fn record(&mut self, index: usize, result: CaseResult) {
        self.skips.record(index, result.verdict);
        if result.details.is_some() && result.verdict == Verdict::Accepted {
            self.accepted_with_details.insert(index);
        } else if result.details.is_some() {
            self.with_details.insert(index);
        }
        self.results[index] = result;
        if self.accepted_with_details.len() > ACCEPTED_WITH_DETAILS
            && let Some(latest) = self.accepted_with_details.pop_last()
        {
            self.results[latest].details = None;
        }
        if self.with_details.len() > self.failures_with_details {
            // A case that merely has no answer loses its details first, and otherwise the latest.
            let rank = |&case: &usize| (!self.results[case].verdict.is_failure(), case);
            let least_useful = self
                .with_details
                .iter()
                .copied()
                .max_by_key(rank)
                .unwrap_or(index);
            self.with_details.remove(&least_useful);
            self.results[least_useful].details = None;
        }
    }

    /// The result of the first of these cases that has been run.
    fn result_of_any(&self, cases: &[usize]) -> Option<CaseResult> {
        let mut results = cases.iter().map(|&case| &self.results[case]);
        results
            .find(|result| result.verdict != Verdict::Skipped)
            .cloned()
    }
}
