//! Takes one program through one case after another, and gives the result of each.

use super::encoding_doubt::encoding_doubt;
use super::exit::{RunFailure, failure_of};
use super::hints::{FailedRun, Hints};
use super::modes::{self, CaseRun, OutputCheck, Purpose};
use super::pass::Pass;
use super::result::{CaseResult, FailureDetails};
use super::retry::{Heap, Retry, RetryFacts, retry_for};
use super::setup::Judge;
use super::submission_sandbox::{SubmissionSandbox, uses_files};
use crate::base::error::{Result, ResultExt};
use crate::base::files::read_start;
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::{Program, Runner, WarmRunner};
use crate::compare::{Capture, Output, Window};
use crate::problem::Case;
use crate::sandbox::{Exceeded, Input, Limits, MemoryFloor, Tier};
use std::io::Read;
use std::time::Duration;

/// What a warm run shows of a case. No verdict and no time comes from one.
#[derive(Clone, Copy, PartialEq)]
pub enum WarmResult {
    Passed,
    /// The output was wrong, or the program exited with an error.
    Failed,
    OutOfTime,
    /// There was no warm run, or a cold one might end otherwise.
    Unknown,
}

/// Belongs to one thread, and keeps its sandboxes between cases.
pub struct CaseRunner<'a> {
    pub(super) judge: &'a Judge<'a>,
    pub(super) program: &'a Program,
    submission: SubmissionSandbox<'a>,
    warm: WarmRunner,
    hints: Hints<'a>,
    checker_sandbox: Option<Runner>,
    interactor_sandbox: Option<Runner>,
}

/// What a trusted program, such as the reference, gives on a case.
pub enum TrustedOutput {
    /// What it printed. In an interactive problem, what a testlib interactor wrote.
    Answer(Vec<u8>),
    /// Its run does not count. The message ends with its stderr.
    Failed { verdict: Verdict, message: String },
}

impl<'a> CaseRunner<'a> {
    pub fn new(judge: &'a Judge<'a>, program: &'a Program) -> Self {
        Self {
            judge,
            program,
            submission: SubmissionSandbox::new(judge.context, &judge.plan.rules, program),
            warm: WarmRunner::default(),
            hints: Hints::new(program, &judge.plan.rules),
            checker_sandbox: None,
            interactor_sandbox: None,
        }
    }

    /// A runner that starts sooner, for a caller that shows no memory figure. The memory limit holds
    /// as usual, but a small program's figure reads too high.
    pub fn without_memory_figures(judge: &'a Judge<'a>, program: &'a Program) -> Self {
        let mut runner = Self::new(judge, program);
        runner.submission.memory_floor = MemoryFloor::High;
        runner
    }

    /// Judges the program on `case`. A run that the machine spoiled is a result too: a judge error.
    pub fn judge(&mut self, case: &Case, limits: &Limits) -> Result<CaseResult> {
        self.judge_stating_limit(case, limits, limits.cpu)
    }

    /// Like [`CaseRunner::judge`], and also gives the program's output.
    pub fn judge_keeping_output(
        &mut self,
        case: &Case,
        limits: &Limits,
    ) -> Result<(CaseResult, Output)> {
        let pass = self.run_with_retries(case, limits, limits.cpu, Purpose::Verdict)?;
        self.result_of(case, pass, limits)
    }

    /// Like [`CaseRunner::judge`], but a timeout names `stated_time_limit` and not the one enforced.
    pub(super) fn judge_stating_limit(
        &mut self,
        case: &Case,
        limits: &Limits,
        stated_time_limit: Duration,
    ) -> Result<CaseResult> {
        let pass = self.run_with_retries(case, limits, stated_time_limit, Purpose::Verdict)?;
        Ok(self.result_of(case, pass, limits)?.0)
    }

    /// Runs the program on `case` to take its output as the answer.
    pub fn answer(&mut self, case: &Case, limits: &Limits) -> Result<TrustedOutput> {
        let mut pass = self.run_with_retries(case, limits, limits.cpu, Purpose::Answer)?;
        let verdict = pass.result.verdict;
        if verdict.is_failure() {
            let stderr = self.program.with_original_names(&pass.stderr);
            let message = format!("{}\n{stderr}", pass.result.message)
                .trim_end()
                .to_owned();
            return Ok(TrustedOutput::Failed { verdict, message });
        }
        as_answer(&mut pass.output)
    }

    /// Like [`CaseRunner::answer`], by a warm run. The only failure that it gives is a timeout.
    /// `None` means that a cold run must decide.
    pub fn answer_warm(&mut self, case: &Case, limits: &Limits) -> Result<Option<TrustedOutput>> {
        let Some(mut pass) = self.run_warm(case, limits)? else {
            return Ok(None);
        };
        Ok(match failure_of(&pass.outcome, limits) {
            None => Some(as_answer(&mut pass.output)?),
            Some(RunFailure {
                verdict: verdict @ Verdict::TimeLimit,
                message,
            }) => Some(TrustedOutput::Failed { verdict, message }),
            Some(_) => None,
        })
    }

    /// Tries `case` in a warm run. Unless the program passes, a cold run must give the verdict.
    pub fn try_warm(&mut self, case: &Case, limits: &Limits) -> Result<WarmResult> {
        let pass = match self.run_warm(case, limits)? {
            Some(pass) if pass.outcome.succeeded() => pass,
            Some(pass) if pass.outcome.exceeded.is_some() => return Ok(WarmResult::OutOfTime),
            Some(_) => return Ok(WarmResult::Failed),
            None => return Ok(WarmResult::Unknown),
        };
        let run = CaseRun {
            case,
            all_cases: &self.judge.plan.cases,
            rules: &self.judge.plan.rules,
            purpose: Purpose::Verdict,
            limits: *limits,
            stated_time_limit: limits.cpu,
            submission: &mut self.submission,
            checker: output_check(self.judge, &mut self.checker_sandbox),
        };
        let result = modes::check_only(run, pass)?.result;
        if result.verdict.is_failure() || result.is_partial {
            return Ok(WarmResult::Failed);
        }
        Ok(WarmResult::Passed)
    }

    /// A warm run, if the program allows one and the case needs only stdin and stdout.
    fn run_warm(&mut self, case: &Case, limits: &Limits) -> Result<Option<Pass>> {
        let rules = &self.judge.plan.rules;
        let is_batch = self.judge.jury.interactor.is_none() && rules.max_passes <= 1;
        if !is_batch || uses_files(rules, case) || !self.warm.can_run(self.program) {
            return Ok(None);
        }
        let mut stdin = Input::copy_of(case.input.open()?).trying("read the input")?;
        let mut capture = Capture::against(case.answer.as_ref())?;
        let finished = self.warm.run(
            self.program,
            self.judge.context.tier,
            &case.rules.args,
            limits,
            &mut stdin,
            &mut capture,
        )?;
        let output = capture.finish()?;
        Ok(finished.map(|finished| Pass::new(case.input.clone(), &finished, output)))
    }

    /// The last pass of the first run that our own heap size and wall limit did not cut short.
    pub(super) fn run_with_retries(
        &mut self,
        case: &Case,
        limits: &Limits,
        stated_time_limit: Duration,
        purpose: Purpose,
    ) -> Result<Pass> {
        let mut extra_wall_time = Duration::ZERO;
        let mut previous: Option<Pass> = None;
        self.submission.heap = Heap::Usual;
        loop {
            let extended = Limits {
                wall: limits.wall + extra_wall_time,
                ..*limits
            };
            let pass = self.run_once(case, extended, stated_time_limit, purpose);
            // Without a sandbox a program can write to its own files, which does not undo its pass.
            let has_passed_unconfined = self.judge.context.tier == Tier::None
                && purpose == Purpose::Verdict
                && pass.as_ref().is_ok_and(Pass::is_accepted);
            if !has_passed_unconfined {
                self.program.require_intact()?;
            }
            let pass = pass?;
            // The small heap has cost the time, so the memory limit is the one that the program broke.
            if self.submission.heap == Heap::Small
                && pass.outcome.exceeded == Some(Exceeded::Cpu)
                && let Some(previous) = previous
            {
                return Ok(previous);
            }
            let facts = RetryFacts {
                filled_heap: pass.outcome.exceeded.is_none()
                    && self.program.has_heap_limit()
                    && self.program.mentions_out_of_memory(&pass.stderr),
                overshot_soft_limit: pass.outcome.exceeded == Some(Exceeded::Memory)
                    && self.program.has_soft_limit(),
                heap: self.submission.heap,
                was_idle: was_idle(&pass),
                extra_wall_time,
                interactor_time: pass.interactor_time,
            };
            match retry_for(&facts, limits) {
                Some(Retry::WithHeap(heap)) => self.submission.heap = heap,
                Some(Retry::WithExtraWallTime(extra)) => extra_wall_time = extra,
                None => return Ok(pass),
            }
            previous = Some(pass);
        }
    }

    fn run_once(
        &mut self,
        case: &Case,
        limits: Limits,
        stated_time_limit: Duration,
        purpose: Purpose,
    ) -> Result<Pass> {
        let jury = &self.judge.jury;
        let rules = &self.judge.plan.rules;
        let run = CaseRun {
            case,
            all_cases: &self.judge.plan.cases,
            rules,
            purpose,
            limits,
            stated_time_limit,
            submission: &mut self.submission,
            checker: output_check(self.judge, &mut self.checker_sandbox),
        };
        match &jury.interactor {
            Some(interactor) => {
                modes::interactive(run, interactor.open(&mut self.interactor_sandbox, case)?)
            }
            None if rules.max_passes > 1 => modes::multi_pass(run),
            None => modes::batch(run),
        }
    }

    /// The case's result from its last pass, and that pass's output.
    pub(super) fn result_of(
        &self,
        case: &Case,
        mut pass: Pass,
        limits: &Limits,
    ) -> Result<(CaseResult, Output)> {
        let mut verdict = pass.result.verdict;
        let mut message = std::mem::take(&mut pass.result.message);
        // Java exits with 0 when any thread but the first dies, and solutions often work on one.
        if verdict == Verdict::WrongAnswer
            && pass.outcome.succeeded()
            && self.program.reports_thread_crash(&pass.stderr)
        {
            let how = "a thread ended with an uncaught exception".to_owned();
            let crash = self
                .submission
                .crash(how, &pass.outcome, &pass.stderr, limits);
            verdict = crash.verdict;
            message = crash.message;
            pass.result.public_message = None;
        }
        let mut details: Option<Box<FailureDetails>> = None;
        if verdict != Verdict::Accepted {
            details = Some(Box::new(self.details_of(case, &mut pass, verdict, limits)?));
        } else if self.judge.keeps_passing_details
            && (pass.transcript.is_some() || !pass.stderr.trim().is_empty())
        {
            details = Some(Box::new(FailureDetails {
                transcript: pass.transcript.take(),
                stderr: self.program.with_original_names(&pass.stderr),
                ..FailureDetails::default()
            }));
        }
        if matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && let Some(doubt) =
                encoding_doubt(case, self.program.guessed_encoding(), &mut pass.output)?
        {
            message += &format!("; {doubt}");
        }
        let result = CaseResult {
            verdict,
            usage: pass.outcome.usage,
            message,
            score: pass.result.score,
            is_partial: pass.result.is_partial,
            public_message: pass.result.public_message,
            checker_message: pass.result.checker_message,
            exit_status: Some(pass.outcome.exit_status),
            exceeded: if pass.has_run_failed {
                pass.outcome.exceeded
            } else {
                None
            },
            rerun_alone: false,
            details,
        };
        Ok((result, pass.output))
    }

    fn details_of(
        &self,
        case: &Case,
        pass: &mut Pass,
        verdict: Verdict,
        limits: &Limits,
    ) -> Result<FailureDetails> {
        let is_deadlock = pass.transcript.is_some() && pass.has_run_failed && was_idle(pass);
        let mut details = FailureDetails {
            input: Window::start_of(pass.input.open()?).trying("read the input")?,
            diff: pass.result.diff.take(),
            output: None,
            transcript: pass.transcript.take(),
            checker_message: pass.result.checker_message.clone(),
            hint: pass.result.hint.take(),
            stderr: self.program.with_original_names(&pass.stderr),
            failing_line: None,
            failing_test: None,
        };
        if details.diff.is_none() && details.transcript.is_none() {
            details.output = Some(Window::start_of(pass.output.open()?).trying("read the output")?);
        }
        if is_deadlock {
            details.hint =
                Some("both sides were waiting; flush the output after every query".to_owned());
        }
        if details.hint.is_none() {
            let answer = match &case.answer {
                Some(answer) => start_of(answer.open()?).trying("read the answer")?,
                None => String::new(),
            };
            details.hint = self.hints.for_run(&FailedRun {
                verdict,
                outcome: &pass.outcome,
                limits,
                stderr: &pass.stderr,
                output: &start_of(pass.output.open()?).trying("read the output")?,
                answer: &answer,
            });
        }
        if verdict == Verdict::RuntimeError {
            details.failing_line = self.program.failing_line(&pass.stderr);
        }
        Ok(details)
    }
}

fn output_check<'a>(judge: &'a Judge<'_>, sandbox: &'a mut Option<Runner>) -> OutputCheck<'a> {
    match &judge.jury.checker {
        Some(checker) => OutputCheck::Unopened(checker, sandbox),
        None => OutputCheck::Comparison,
    }
}

fn as_answer(output: &mut Output) -> Result<TrustedOutput> {
    let mut answer: Vec<u8> = Vec::new();
    output
        .open()?
        .read_to_end(&mut answer)
        .trying("read the output")?;
    Ok(TrustedOutput::Answer(answer))
}

/// As much of an output or an answer as a hint looks at.
fn start_of(reader: impl Read) -> std::io::Result<String> {
    let bytes = read_start(reader, Size::kib(4))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether the pass timed out on the wall clock, asleep or waiting, and not on CPU time.
fn was_idle(pass: &Pass) -> bool {
    pass.result.verdict == Verdict::TimeLimit && pass.outcome.exceeded == Some(Exceeded::Wall)
}
