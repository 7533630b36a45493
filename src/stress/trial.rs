//! Tries one input: the reference answers it, and the judge judges the program on it.

use crate::base::error::{Error, Result, ResultExt};
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::Program;
use crate::compare::{Output, Window};
use crate::inputs::{InputTools, InputWorker, ReferenceAnswer};
use crate::judge::{CaseResult, CaseRunner, WarmResult};
use crate::sandbox::Limits;
use std::io::Read;
use std::sync::Arc;

/// No more than this of a failing program's output is kept.
const MAX_KEPT_OUTPUT: Size = Size::mib(16);

/// A valid input on which the program fails.
pub struct Failure {
    pub input: Arc<[u8]>,
    /// The reference's answer. `None` if a checker decides without one.
    pub expected: Option<Arc<[u8]>>,
    /// The program's output.
    pub actual: Vec<u8>,
    pub result: CaseResult,
}

/// What happened on one input, and whose fault it is.
pub enum Trial {
    /// Holds the reference's answer, if there is a reference.
    Passed(Option<Arc<[u8]>>),
    /// The program's fault.
    Failed(Box<Failure>),
    /// The fault of whatever made the input. Holds the validator's or the spec's reason.
    InvalidInput(String),
    /// Nobody's fault: the reference ran out of time or memory, as a brute force may.
    ReferenceTooSlow,
    /// The reference's fault, if the input is as valid as it seems.
    ReferenceCrashed(Error),
    /// The fault of the checker or the machine.
    JudgeFailed(Error),
}

/// How one input is tried.
#[derive(Clone, Copy)]
pub struct TrialOptions {
    /// Whether the input is validated before anything runs on it. If not, it is validated only when
    /// the trial does not pass, which saves a process on most inputs.
    pub validates_first: bool,
    /// What the program's time limit is multiplied by.
    pub time_factor: f64,
    /// What is added to the program's memory limit.
    pub extra_memory: Size,
    /// Whether a warm reference is run again cold before the program is said to fail.
    pub confirms_answer: bool,
}

impl TrialOptions {
    /// The problem's own limits.
    pub const USUAL: Self = Self {
        validates_first: false,
        time_factor: 1.0,
        extra_memory: Size::ZERO,
        confirms_answer: true,
    };
    /// The problem's own limits, on an input that is validated first.
    pub const VALIDATING: Self = Self {
        validates_first: true,
        ..Self::USUAL
    };
}

/// Tries inputs on one program. It belongs to one thread, and keeps its sandboxes between inputs.
pub struct Tester<'a> {
    pub worker: InputWorker<'a>,
    program: &'a Program,
    runner: CaseRunner<'a>,
    is_reference_warm: bool,
    is_program_warm: bool,
}

impl<'a> Tester<'a> {
    /// A tester whose every run is cold.
    pub fn cold(tools: &'a InputTools<'a>, program: &'a Program) -> Self {
        Self {
            worker: InputWorker::new(tools),
            program,
            runner: CaseRunner::without_memory_figures(tools.judge, program),
            is_reference_warm: false,
            is_program_warm: false,
        }
    }

    /// A tester that keeps Python programs warm. The program under test may pass in a warm run, but
    /// it fails only in a cold one.
    pub fn warm(tools: &'a InputTools<'a>, program: &'a Program) -> Self {
        Self {
            worker: InputWorker::warm(tools),
            is_reference_warm: true,
            is_program_warm: true,
            ..Self::cold(tools, program)
        }
    }

    /// Tries `input`, which messages call `name`. Nobody is blamed for failing on an invalid input.
    pub fn trial(&mut self, input: &Arc<[u8]>, name: &str, options: TrialOptions) -> Result<Trial> {
        if options.validates_first
            && let Some(why) = self.worker.rejection_reason(input, name)?
        {
            return Ok(Trial::InvalidInput(why));
        }
        let mut answer: Option<ReferenceAnswer> = None;
        if self.is_reference_warm {
            answer = self.worker.ask_reference_warm(input)?;
        }
        let is_answer_warm = answer.is_some();
        if !is_answer_warm {
            answer = self.worker.ask_reference(input, name)?;
        }
        let trial = self.judge(input, name, answer, options)?;
        if !options.validates_first
            && !matches!(trial, Trial::Passed(_))
            && let Some(why) = self.worker.rejection_reason(input, name)?
        {
            return Ok(Trial::InvalidInput(why));
        }
        if let Trial::Failed(failure) = &trial
            && is_answer_warm
            && options.confirms_answer
        {
            let cold = self.worker.ask_reference(input, name)?;
            let is_same = matches!(&cold, Some(ReferenceAnswer::Answer(answer))
                if failure.expected.as_ref() == Some(answer));
            if !is_same {
                return self.judge(input, name, cold, options);
            }
        }
        Ok(trial)
    }

    /// Judges the program against what the reference made of the input.
    fn judge(
        &mut self,
        input: &Arc<[u8]>,
        name: &str,
        answer: Option<ReferenceAnswer>,
        options: TrialOptions,
    ) -> Result<Trial> {
        let expected = match answer {
            None => None,
            Some(ReferenceAnswer::Answer(answer)) => Some(answer),
            Some(ReferenceAnswer::TooSlow) => return Ok(Trial::ReferenceTooSlow),
            Some(ReferenceAnswer::Crashed(error)) => return Ok(Trial::ReferenceCrashed(error)),
            Some(ReferenceAnswer::Broken(error)) => return Ok(Trial::JudgeFailed(error)),
        };
        let case = self.worker.case(input, expected.clone(), name);
        let usual = self.worker.tools.judge.limits(self.program, &case)?;
        let limits = Limits {
            cpu: usual.cpu.mul_f64(options.time_factor),
            memory: usual.memory + options.extra_memory,
            ..usual
        };
        let mut warm = WarmResult::Unknown;
        if self.is_program_warm {
            warm = self.runner.try_warm(&case, &limits)?;
        }
        if warm == WarmResult::Passed {
            return Ok(Trial::Passed(expected));
        }
        let (result, output) = self.runner.judge_keeping_output(&case, &limits)?;
        let mut result = result.requiring_full_points();
        if result.verdict == Verdict::JudgeError {
            let error = Error::judge(format!("on {name}: {}", result.message))
                .help("this is not the submission's fault; remove the cause and run again");
            return Ok(Trial::JudgeFailed(error));
        }
        if !result.verdict.is_failure() {
            // A program that fails only now and then would otherwise have to fail twice in a row.
            if warm == WarmResult::Failed {
                self.is_program_warm = false;
                self.worker.tools.judge.context.note(&format!(
                    "{} failed {name} in a warm run but not in an ordinary one, so it may fail at \
                     random; the slower ordinary runs take over",
                    self.program.label
                ));
            }
            return Ok(Trial::Passed(expected));
        }
        // The judge keeps only the start of an input, but a short counterexample is shown whole.
        if let Some(details) = &mut result.details {
            details.input = Window::all_or_start_of(input).trying("read the input")?;
        }
        Ok(Trial::Failed(Box::new(Failure {
            input: input.clone(),
            expected,
            actual: kept_bytes(output)?,
            result,
        })))
    }
}

fn kept_bytes(mut output: Output) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    let mut start = output.open()?.take(MAX_KEPT_OUTPUT.as_bytes());
    start.read_to_end(&mut bytes).trying("read the output")?;
    Ok(bytes)
}
