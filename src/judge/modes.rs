//! The steps of judging one case, with a function for each kind of problem.

use super::checker::{Checker, CheckerSession};
use super::checker_probe::doubt_acceptance;
use super::comparison;
use super::pass::{Pass, PassResult, repeat_passes};
use super::submission_sandbox::SubmissionSandbox;
use crate::base::data::Data;
use crate::base::error::Result;
use crate::base::verdict::Verdict;
use crate::build::Runner;
use crate::compare::Capture;
use crate::problem::{Case, Protocol, Rules};
use crate::sandbox::{Exceeded, InteractiveRun, Limits};
use std::time::Duration;

/// Why a program is run on a case.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To judge its output.
    Verdict,
    /// To take its output as the answer, so that nothing checks it.
    Answer,
}

/// All that the steps of one case need.
pub struct CaseRun<'a, 'judge> {
    pub case: &'a Case,
    /// The plan's cases, among which a generated `case` is not.
    pub all_cases: &'a [Case],
    pub rules: &'a Rules,
    pub purpose: Purpose,
    /// The limits that the sandbox enforces.
    pub limits: Limits,
    /// The time limit that a timeout's message names. Under load or with a machine factor it
    /// differs from the one enforced.
    pub stated_time_limit: Duration,
    pub submission: &'a mut SubmissionSandbox<'judge>,
    pub checker: OutputCheck<'a>,
}

/// What judges a case's outputs. A checker's session is opened only once there is an output for it.
pub enum OutputCheck<'a> {
    Comparison,
    Unopened(&'a Checker, &'a mut Option<Runner>),
    Open(CheckerSession<'a>),
}

/// The submission reads the input and writes an output, which is then checked.
pub fn batch(mut run: CaseRun<'_, '_>) -> Result<Pass> {
    repeat_passes(&run.case.input, 1, |_, input| {
        let mut pass = run.run_on(input)?;
        if run.purpose == Purpose::Verdict {
            run.check_output(&mut pass)?;
        }
        Ok(pass)
    })
}

/// Checks the output of a batch case whose run, which ended well, has been made elsewhere.
pub fn check_only(mut run: CaseRun<'_, '_>, mut pass: Pass) -> Result<Pass> {
    run.check_output(&mut pass)?;
    Ok(pass)
}

/// Like a batch case, but the checker may write the input of a further pass. So it runs even
/// when only the answer is wanted.
pub fn multi_pass(mut run: CaseRun<'_, '_>) -> Result<Pass> {
    repeat_passes(&run.case.input, run.rules.max_passes, |_, input| {
        let mut pass = run.run_on(input)?;
        run.check_output(&mut pass)?;
        Ok(pass)
    })
}

/// The submission talks to the interactor, in one pass or in several.
///
/// An ICPC interactor gives the verdict, and asks for a further pass itself. A testlib interactor
/// writes a file, which is the next pass's input and after the last pass the output to check.
pub fn interactive(mut run: CaseRun<'_, '_>, mut interactor: CheckerSession<'_>) -> Result<Pass> {
    run.show_sources_to(&interactor)?;
    let case = run.case;
    let max_passes = run.rules.max_passes;
    let has_checker = !matches!(run.checker, OutputCheck::Comparison);
    let can_check = has_checker || run.rules.comparison_is_declared && case.answer.is_some();
    repeat_passes(&case.input, max_passes, |number, input| {
        let mut pass = run.talk_to(&mut interactor, input)?;
        if !pass.is_accepted() {
            return Ok(pass);
        }
        let written = interactor.interactor_output()?;
        let is_testlib = interactor.protocol == Protocol::Testlib;
        if is_testlib && number < max_passes {
            pass.result.next_input = Some(written);
        } else if is_testlib || run.purpose == Purpose::Answer {
            pass.input = case.input.clone();
            pass.output = comparison::as_output(&written, case)?;
            if can_check && run.purpose == Purpose::Verdict {
                run.check_output(&mut pass)?;
            }
        }
        Ok(pass)
    })
}

impl CaseRun<'_, '_> {
    fn show_sources_to(&self, session: &CheckerSession<'_>) -> Result<()> {
        if self.rules.checker_sees_sources && session.protocol == Protocol::Icpc {
            session.place_sources(self.submission.program)?;
        }
        Ok(())
    }

    /// One pass without an interactor, judged only by how it ends.
    fn run_on(&mut self, input: Data) -> Result<Pass> {
        let (finished, output) = self.submission.run(self.case, &input, &self.limits)?;
        let mut pass = Pass::new(input, &finished, output);
        self.judge_exit(&mut pass)?;
        Ok(pass)
    }

    /// One pass with the interactor, judged by the interactor and by how the submission ends.
    fn talk_to(&mut self, interactor: &mut CheckerSession<'_>, input: Data) -> Result<Pass> {
        let mut output = Capture::against(None)?;
        let submission = self.submission.peer(self.case, &self.limits)?;
        let (dialogue, result) = interactor.interact(&input, submission, &mut output)?;
        let mut pass = Pass::new(input, &dialogue.submission, output.finish()?);
        pass.result = result;
        match Blame::of(&DialogueEnd::of(&dialogue, pass.result.verdict)) {
            Blame::Flood => {
                let why = "printed far more than the interactor could read in time";
                pass.result = PassResult::new(Verdict::TimeLimit, why.to_owned());
            }
            Blame::InteractorVerdict => {}
            Blame::SubmissionExit => self.judge_exit(&mut pass)?,
        }
        // Time that the interactor spent on a flood of output is the submission's own doing.
        if !dialogue.interactor_was_flooded {
            pass.interactor_time = dialogue.interactor.outcome.usage.cpu + dialogue.relay_cpu_time;
        }
        pass.transcript = Some(dialogue.transcript);
        Ok(pass)
    }

    /// Fails the pass if the submission broke a limit or crashed.
    fn judge_exit(&mut self, pass: &mut Pass) -> Result<()> {
        let stated = Limits {
            cpu: self.stated_time_limit,
            ..self.limits
        };
        if let Some(failure) = self
            .submission
            .failure(&pass.outcome, &pass.stderr, &stated)?
        {
            pass.result = PassResult::new(failure.verdict, failure.message);
            pass.has_run_failed = true;
        }
        Ok(())
    }

    /// Has the checker or the comparison judge the pass's output, unless the pass has already failed.
    fn check_output(&mut self, pass: &mut Pass) -> Result<()> {
        if !pass.is_accepted() {
            return Ok(());
        }
        self.checker = match std::mem::replace(&mut self.checker, OutputCheck::Comparison) {
            OutputCheck::Unopened(checker, sandbox) => {
                let session = checker.open(sandbox, self.case)?;
                self.show_sources_to(&session)?;
                OutputCheck::Open(session)
            }
            ready => ready,
        };
        let result = match &mut self.checker {
            OutputCheck::Open(session) => {
                let result = session.check(&pass.input, &mut pass.output)?;
                // Where an interactor has already judged the dialogue, a checker may well accept anything.
                let rests_on_exit_code_0 = result.verdict == Verdict::Accepted
                    && matches!(session.protocol, Protocol::Testlib | Protocol::Oj)
                    && !pass.output.is_identical
                    && pass.transcript.is_none();
                if rests_on_exit_code_0 {
                    let context = &self.submission.context;
                    doubt_acceptance(context, session.checker, self.all_cases, self.case)?
                        .unwrap_or(result)
                } else {
                    result
                }
            }
            _ => comparison::compare(self.case, &mut pass.output)?,
        };
        pass.add_check(result);
        Ok(())
    }
}

/// The facts about a finished dialogue that decide which side is to blame.
#[derive(Clone, Copy, Debug)]
struct DialogueEnd {
    interactor_verdict: Verdict,
    interactor_timed_out: bool,
    /// The interactor ended while the submission's output was still open, so not because of its end.
    interactor_exited_before_eof: bool,
    /// The submission printed faster than the interactor could read, or ran out of CPU time itself.
    submission_ran_away: bool,
}

/// What decides an interactive pass.
#[derive(Debug, PartialEq)]
enum Blame {
    /// The interactor ran out of time on a runaway submission's output, so it is not broken.
    Flood,
    /// The interactor's verdict stands, however the submission ended.
    InteractorVerdict,
    /// A crash or a broken limit of the submission comes first, and then the interactor's verdict.
    SubmissionExit,
}

impl DialogueEnd {
    fn of(dialogue: &InteractiveRun, interactor_verdict: Verdict) -> Self {
        Self {
            interactor_verdict,
            interactor_timed_out: matches!(
                dialogue.interactor.outcome.exceeded,
                Some(Exceeded::Cpu | Exceeded::Wall)
            ),
            interactor_exited_before_eof: dialogue.interactor_exited_before_eof,
            submission_ran_away: dialogue.interactor_was_flooded
                || dialogue.submission.outcome.exceeded == Some(Exceeded::Cpu),
        }
    }
}

impl Blame {
    fn of(end: &DialogueEnd) -> Self {
        // A rejection or a crash that came first may itself have made the submission crash, by ending its input.
        let failed_first = end.interactor_verdict.is_failure() && end.interactor_exited_before_eof;
        // Many interactors crash on an EOF that they did not expect, so after the EOF of a
        // submission that has failed, a crash is a consequence. Never ending is not.
        if end.interactor_timed_out && end.submission_ran_away {
            Blame::Flood
        } else if end.interactor_timed_out || failed_first {
            Blame::InteractorVerdict
        } else {
            Blame::SubmissionExit
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    #[test]
    fn the_side_that_failed_first_is_to_blame() {
        // The interactor's verdict, whether it timed out and ended first, and whether the submission ran away.
        for (verdict, timed_out, ended_first, ran_away, blame) in [
            (Accepted, false, true, false, Blame::SubmissionExit),
            (WrongAnswer, false, true, false, Blame::InteractorVerdict),
            (WrongAnswer, false, false, false, Blame::SubmissionExit),
            (WrongAnswer, false, false, true, Blame::SubmissionExit),
            (JudgeError, false, false, false, Blame::SubmissionExit),
            (JudgeError, false, true, false, Blame::InteractorVerdict),
            (JudgeError, true, false, false, Blame::InteractorVerdict),
            (JudgeError, true, true, false, Blame::InteractorVerdict),
            (JudgeError, true, true, true, Blame::Flood),
        ] {
            let end = DialogueEnd {
                interactor_verdict: verdict,
                interactor_timed_out: timed_out,
                interactor_exited_before_eof: ended_first,
                submission_ran_away: ran_away,
            };
            assert_eq!(Blame::of(&end), blame, "{end:?}");
        }
    }
}
