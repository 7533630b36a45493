//! Runs a submission against an interactor, in two sandboxes, each reading what the other prints.

use super::endpoint::Endpoint;
use super::excerpt::Excerpt;
use super::relay::{Relay, RelayResult, RelayRules};
use super::run::{Command, Limits, Outcome, UNLIMITED_TIME};
use super::supervisor::{FinishedRun, Sandbox};
use super::transcript::Transcript;
use crate::base::error::Result;
use crate::base::interrupt;
use rustix::time::{ClockId, clock_gettime};
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// One of the two programs of an interactive run, and the sandbox to run it in.
pub struct Peer<'a> {
    pub sandbox: &'a mut Sandbox,
    pub command: Command,
    pub limits: Limits,
}

/// The result of an interactive run.
pub struct InteractiveRun {
    pub submission: FinishedRun,
    pub interactor: FinishedRun,
    /// The interactor exited while its stdin was still open. Its verdict therefore rests on what
    /// the submission printed, not on the submission's having crashed or been killed.
    pub interactor_exited_before_eof: bool,
    /// The interactor left so much output unread that the submission had to wait for it.
    pub interactor_was_flooded: bool,
    pub transcript: Transcript,
    /// The CPU time that tribunal spent copying bytes between the two.
    pub relay_cpu_time: Duration,
}

/// Runs both programs until both have ended.
///
/// If the interactor exits before EOF, `lets_submission_finish` is given its outcome, and the
/// submission is killed unless that returns true. `submission_output` gets a copy of what the
/// submission prints, up to its output limit.
pub fn run_interactive(
    mut submission: Peer<'_>,
    mut interactor: Peer<'_>,
    lets_submission_finish: &dyn Fn(&Outcome) -> bool,
    submission_output: &mut dyn Write,
) -> Result<InteractiveRun> {
    interrupt::check()?;
    let mut submission_stderr = Excerpt::default();
    let mut interactor_stderr = Excerpt::default();
    let rules = RelayRules {
        started: Instant::now(),
        interactor_wall_limit: interactor.limits.wall,
        output_limit: submission.limits.output,
        lets_submission_finish,
    };
    // The relay enforces the interactor's wall limit, counted from the submission's exit.
    interactor.limits.wall = UNLIMITED_TIME;
    let cpu_before = thread_cpu_time();

    let start_and_relay = || -> io::Result<RelayResult> {
        let interactor = interactor.start(&mut interactor_stderr)?;
        let submission = submission.start(&mut submission_stderr)?;
        Relay::new(submission, interactor, rules, submission_output).run()
    };
    let relayed = match start_and_relay() {
        Ok(relayed) => relayed,
        Err(cause) => {
            interactor.sandbox.shut_down_after(&cause);
            let error = submission.sandbox.shut_down_after(&cause);
            interrupt::check()?;
            return Err(error);
        }
    };
    Ok(InteractiveRun {
        submission: submission
            .sandbox
            .finish_run(relayed.submission, submission_stderr)?,
        interactor: interactor
            .sandbox
            .finish_run(relayed.interactor, interactor_stderr)?,
        interactor_exited_before_eof: relayed.interactor_exited_before_eof,
        interactor_was_flooded: relayed.interactor_was_flooded,
        transcript: relayed.transcript,
        relay_cpu_time: thread_cpu_time().saturating_sub(cpu_before),
    })
}

impl Peer<'_> {
    fn start<'a>(&'a mut self, stderr: &'a mut Excerpt) -> io::Result<Endpoint<'a>> {
        Endpoint::start(self.sandbox, &self.command, &self.limits, stderr)
    }
}

fn thread_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
