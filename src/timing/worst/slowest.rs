//! Keeps the slowest input so far, and decides whether another is slower beyond the noise.

use crate::base::data::Data;
use crate::base::error::Result;
use crate::base::units::show_time;
use crate::judge::Measurement;
use crate::problem::Problem;
use crate::timing::case_times::CaseTimes;
use crate::timing::deadline::Deadline;
use crate::timing::extra_input::{ExtraInput, Purpose};
use crate::timing::program_times::ProgramTimes;
use crate::timing::stopwatch::Stopwatch;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

/// What reports call the slowest input.
pub const INPUT_NAME: &str = "the slowest input found";
/// What they call the first input on which the program failed.
const FAILED_INPUT_NAME: &str = "an input that --worst tried";

/// A candidate must be slower in each of so many runs, so that noise does not decide.
const WINNING_RUNS: usize = 3;
/// A smaller lead than this may come from the machine slowing down, so the slowest input is run again.
const CLEAR_LEAD_FACTOR: f64 = 2.0;
/// The lead that is enough when there is no time for that.
const UNCONFIRMED_LEAD_FACTOR: f64 = 1.25;
/// A candidate is tried only if this many times the slowest input's time is left.
const TIME_FACTOR_FOR_CANDIDATE: f64 = 1.2;
/// It is repeated only if this many times its own time is left, since the slowest input may run too.
const TIME_FACTOR_FOR_REPEAT: u32 = 4;

/// By how much a candidate must be slower than the slowest input.
#[derive(Clone, Copy)]
pub enum Lead {
    /// Enough to be above the noise of one run. Near ties cost repeats that other shapes need more.
    Wide,
    /// For edits, which add up.
    Narrow,
}

impl Lead {
    fn factor(self) -> f64 {
        match self {
            Lead::Wide => 1.12,
            Lead::Narrow => 1.02,
        }
    }
}

/// The slowest input so far. It is kept as the last of `timed.cases`, so that it survives Ctrl-C.
pub struct SlowestSoFar<'run, 'a> {
    problem: &'a Problem,
    watch: &'run mut Stopwatch<'a>,
    timed: &'run mut ProgramTimes<'a>,
    /// How many time limits a run may last.
    cap_factor: f64,
    deadline: Deadline,
    /// The hashes of the inputs that have been timed.
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl<'run, 'a> SlowestSoFar<'run, 'a> {
    pub fn new(
        problem: &'a Problem,
        watch: &'run mut Stopwatch<'a>,
        timed: &'run mut ProgramTimes<'a>,
        cap_factor: f64,
        deadline: Deadline,
    ) -> Self {
        Self {
            problem,
            watch,
            timed,
            cap_factor,
            deadline,
            seen: HashSet::new(),
            hasher: RandomState::new(),
        }
    }

    /// The slowest input so far.
    pub fn input(&self) -> Option<&ExtraInput> {
        self.timed.worst().map(|(_, input)| input)
    }

    /// Whether a slower run than the slowest input's could still be measured before the deadline.
    pub fn can_be_beaten(&self) -> bool {
        let needed = self.watch.local(self.time());
        !self.was_stopped() && needed.mul_f64(TIME_FACTOR_FOR_CANDIDATE) < self.deadline.left()
    }

    /// Times an input, makes it the slowest input if it is slower by `lead`, and tells whether it did.
    pub fn try_candidate(&mut self, input: ExtraInput, lead: Lead) -> Result<bool> {
        let is_new = self.can_be_beaten() && self.seen.insert(self.hasher.hash_one(&input.text));
        if !is_new {
            return Ok(false);
        }
        self.timed.coverage.searched_inputs += 1;
        self.timed.coverage.add_shape(&input.shape);
        let mut times = CaseTimes::new(INPUT_NAME, Vec::new());
        while self.needs_another_run(&times) {
            let run = self.run(&input.text)?;
            self.keep_first_failure(&input, &run);
            if !self.is_slower(run.cpu, lead)? {
                return Ok(false);
            }
            times.add(run);
        }

        let time = show_time(times.cpu().min);
        let status = format!("{time} after {} inputs", self.seen.len());
        self.watch.context().status(&status);
        self.replace(input, times.measurements);
        Ok(true)
    }

    /// Makes an input that was timed earlier the slowest one, unless the present one took as long or was stopped.
    pub fn offer_timed(&mut self, input: ExtraInput, runs: Vec<Measurement>) {
        self.seen.insert(self.hasher.hash_one(&input.text));
        let is_slower = runs.iter().all(|run| run.cpu > self.time());
        if is_slower && !self.was_stopped() {
            self.replace(input, runs);
        }
    }

    /// Whether the program has been run on an input of this shape.
    pub fn has_timed(&self, shape: &str) -> bool {
        self.timed
            .coverage
            .shapes
            .iter()
            .any(|timed| timed == shape)
    }

    /// Whether the slowest input's run was stopped over the limit, so that no run could be seen to beat it.
    fn was_stopped(&self) -> bool {
        self.timed
            .worst()
            .is_some_and(|(times, _)| times.is_capped())
    }

    fn replace(&mut self, input: ExtraInput, runs: Vec<Measurement>) {
        if self.input().is_some() {
            self.timed.cases.pop();
        }
        let slowest = ExtraInput {
            purpose: Purpose::Slowest,
            ..input
        };
        self.timed
            .cases
            .push(CaseTimes::of_extra(INPUT_NAME, slowest, runs));
    }

    /// The slowest input's lowest time, or zero while there is none.
    fn time(&self) -> Duration {
        self.timed
            .worst()
            .map_or(Duration::ZERO, |(times, _)| times.cpu().min)
    }

    /// Whether a candidate that has won the runs in `times` is run again.
    fn needs_another_run(&self, times: &CaseTimes) -> bool {
        if !times.was_run() {
            return true;
        }
        let needed = self.watch.local(times.cpu().max) * TIME_FACTOR_FOR_REPEAT;
        times.measurements.len() < WINNING_RUNS
            && !times.is_capped()
            && needed <= self.deadline.left()
    }

    /// The last run may outlast the budget, but only until it is known to be over the limit.
    fn run(&mut self, input: &Arc<[u8]>) -> Result<Measurement> {
        let input = Data::Bytes(input.clone());
        let case = self.problem.extra_case(INPUT_NAME.to_owned(), input, None);
        let limit = self.watch.local(self.timed.limit);
        let cap = limit.mul_f64(self.cap_factor).min(self.deadline.left());
        self.watch.run(&case, cap.max(limit))
    }

    /// A failure on an input counts like one on a case, however fast it is.
    fn keep_first_failure(&mut self, input: &ExtraInput, run: &Measurement) {
        if run.fault.is_none() || self.timed.cases.iter().any(|case| case.fault().is_some()) {
            return;
        }
        let mut index = self.timed.cases.len();
        if self.input().is_some() {
            // The slowest input's times stay last.
            index -= 1;
        }
        let failed = CaseTimes::of_extra(FAILED_INPUT_NAME, input.clone(), vec![run.clone()]);
        self.timed.cases.insert(index, failed);
    }

    /// Whether a candidate's run of this `time` is slower than the slowest input is now.
    fn is_slower(&mut self, time: Duration, lead: Lead) -> Result<bool> {
        let slowest_time = self.time();
        // However slight its lead, the first input beyond either limit changes the result.
        let limits = [self.timed.safe_limit, self.timed.limit];
        if limits
            .into_iter()
            .any(|limit| slowest_time <= limit && limit < time)
        {
            return Ok(true);
        }
        if time <= slowest_time.mul_f64(lead.factor()) {
            return Ok(false);
        }
        let slowest_text = match self.input() {
            Some(slowest) if time < slowest_time.mul_f64(CLEAR_LEAD_FACTOR) => slowest.text.clone(),
            _ => return Ok(true),
        };
        if !self.can_be_beaten() {
            return Ok(time > slowest_time.mul_f64(UNCONFIRMED_LEAD_FACTOR));
        }
        let rerun = self.run(&slowest_text)?;
        if rerun.is_capped {
            return Ok(false);
        }
        let wins = time > rerun.cpu.mul_f64(lead.factor());
        if let Some(slowest_times) = self.timed.cases.last_mut() {
            slowest_times.add(rerun);
        }
        Ok(wins)
    }
}
