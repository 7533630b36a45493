//! Times single runs of one program.
//!
//! There are two kinds of time. Limits and measurements are in the time of the real judge, for
//! which this machine stands in. Budgets and caps on runs are in *local* time, which is the judge's
//! time divided by the machine factor.

use crate::base::error::Result;
use crate::build::Program;
use crate::context::Context;
use crate::judge::{CaseRunner, Judge, Measurement, WarmResult};
use crate::problem::Case;
use crate::sandbox::Limits;
use std::time::Duration;

/// Long enough for a runtime such as the JVM to load.
const WARM_UP_TIME: Duration = Duration::from_millis(200);

/// A warm run is stopped after this. A slower program gains little from being warm, and an endless
/// loop would cost a time limit both warm and cold.
const LONGEST_WARM_RUN: Duration = Duration::from_millis(150);

pub struct Stopwatch<'a> {
    judge: &'a Judge<'a>,
    program: &'a Program,
    runner: CaseRunner<'a>,
}

impl<'a> Stopwatch<'a> {
    pub fn new(judge: &'a Judge<'a>, program: &'a Program) -> Self {
        Self {
            judge,
            program,
            runner: CaseRunner::new(judge, program),
        }
    }

    pub fn context(&self) -> &Context<'a> {
        &self.judge.context
    }

    /// How long this machine takes for what the judge does in `time`.
    pub fn local(&self, time: Duration) -> Duration {
        time.div_f64(self.context().config.machine_factor)
    }

    /// A short run that loads the program and its runtime into the machine's caches.
    pub fn warm_up(&mut self, case: &Case) -> Result<()> {
        let limits = Limits {
            cpu: WARM_UP_TIME,
            wall: 2 * WARM_UP_TIME,
            ..self.judge.limits(self.program, case)?
        };
        self.runner.judge(case, &limits)?;
        Ok(())
    }

    /// Whether a warm run shows that the program passes `case` well within `time`. That is far quicker
    /// than a timed run for Python, and always false for other languages.
    pub fn passes_warm(&mut self, case: &Case, time: Duration) -> Result<bool> {
        let limits = Limits {
            cpu: self.local(time).min(LONGEST_WARM_RUN),
            ..self.judge.limits(self.program, case)?
        };
        Ok(self.runner.try_warm(case, &limits)? == WarmResult::Passed)
    }

    /// Times the program on `case`, and stops it after `cap` of local CPU time.
    pub fn run(&mut self, case: &Case, cap: Duration) -> Result<Measurement> {
        self.runner.measure(case, cap)
    }
}
