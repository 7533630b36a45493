//! The sandbox of the program being judged: how it is given a case, and what a failed run means.

use super::exit::{RunFailure, failure_of};
use super::helper::{Helper, Role};
use super::retry::Heap;
use super::scratch::{open_written_file, place_file, place_work_files};
use crate::base::data::Data;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::text::{clipped, printable};
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::{self, Program, Runner};
use crate::compare::{Capture, Output};
use crate::context::Context;
use crate::language::Language;
use crate::problem::{Case, Rules};
use crate::sandbox::{Exceeded, FinishedRun, Input, Limits, MemoryFloor, Outcome, Peer};
use std::io::{self, Read, Write};
use std::path::PathBuf;

/// Room added for each work file: it takes whole pages, and counts against the number of files,
/// which the scratch folder's size also decides.
const ROOM_PER_FILE: Size = Size::kib(16);

/// One thread's sandbox for a submission, which is reused from case to case.
pub struct SubmissionSandbox<'a> {
    pub context: Context<'a>,
    rules: &'a Rules,
    pub program: &'a Program,
    runner: Option<Runner>,
    /// What `runner` was sized for; `None` if for the plain limits.
    runner_size: Option<RunnerSize>,
    /// How a runtime's heap, such as the JVM's, is fitted to the memory limit.
    pub heap: Heap,
    pub memory_floor: MemoryFloor,
    /// Whether the language's runtime is known to start within the memory limit.
    is_runtime_proven: bool,
}

/// What a runner is fixed to when it starts, so that a change needs a new one.
#[derive(Clone, Copy, PartialEq)]
struct RunnerSize {
    heap: Heap,
    scratch: Size,
}

impl<'a> SubmissionSandbox<'a> {
    pub fn new(context: Context<'a>, rules: &'a Rules, program: &'a Program) -> Self {
        Self {
            context,
            rules,
            program,
            runner: None,
            runner_size: None,
            heap: Heap::Usual,
            memory_floor: MemoryFloor::Low,
            is_runtime_proven: !program.has_runtime(),
        }
    }

    /// Runs the submission on `input`. Its output is what it prints, or the problem's output file.
    pub fn run(
        &mut self,
        case: &Case,
        input: &Data,
        limits: &Limits,
    ) -> Result<(FinishedRun, Output)> {
        let mut stdin =
            Input::copy_of(input.open()?).trying(&format!("read the input of {}", case.name))?;
        let mut capture = Capture::against(case.answer.as_ref())?;
        let finished = self.run_with_streams(
            case,
            input,
            limits,
            &mut stdin,
            &mut capture,
            &mut io::sink(),
        )?;
        Ok((finished, capture.finish()?))
    }

    /// Like [`SubmissionSandbox::run`], but the caller supplies the streams. `input` is only for a
    /// problem with an input file.
    pub fn run_with_streams(
        &mut self,
        case: &Case,
        input: &Data,
        limits: &Limits,
        stdin: &mut Input,
        output: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<FinishedRun> {
        let output_file = &self.rules.output_file;
        let arguments = &case.rules.args;
        let (runner, scratch) = self.prepare(case, input, limits)?;
        let (Some(output_file), Some(scratch)) = (output_file, scratch) else {
            return runner.run_copying_stderr(arguments, limits, stdin, output, stderr);
        };
        let mut finished =
            runner.run_copying_stderr(arguments, limits, stdin, &mut io::sink(), stderr)?;
        if let Some(file) = open_written_file(&scratch, output_file) {
            let most = limits.output.as_bytes();
            let length =
                io::copy(&mut file.take(most + 1), output).trying("read the output file")?;
            if length > most {
                finished.outcome.exceeded.get_or_insert(Exceeded::Output);
            }
        }
        Ok(finished)
    }

    /// The submission, ready to talk to an interactor. It never sees the case's input.
    pub fn peer(&mut self, case: &Case, limits: &Limits) -> Result<Peer<'_>> {
        let (runner, _) = self.prepare(case, &Data::Bytes([].into()), limits)?;
        runner.peer(&case.rules.args, limits)
    }

    /// A runner with the case's files in place, and its scratch folder if the case uses files.
    fn prepare(
        &mut self,
        case: &Case,
        input: &Data,
        limits: &Limits,
    ) -> Result<(&mut Runner, Option<PathBuf>)> {
        let rules = self.rules;
        let uses_files = uses_files(rules, case);
        let mut scratch_size = limits.output;
        if uses_files {
            scratch_size = scratch_size + input.size()? + room_for_work_files(case)?;
        }
        let size = RunnerSize {
            heap: self.heap,
            scratch: scratch_size,
        };
        let runner_size = (uses_files || self.heap != Heap::Usual).then_some(size);
        if runner_size != self.runner_size {
            self.runner = None;
            self.runner_size = runner_size;
        }
        let sized_for = Limits {
            memory: self.heap.fitted_to(limits.memory),
            output: scratch_size,
            ..*limits
        };
        let runner = Runner::get_or_start(
            &mut self.runner,
            self.program,
            self.context.tier,
            &sized_for,
            self.memory_floor,
        )?;
        if !uses_files {
            return Ok((runner, None));
        }
        let scratch = runner.hold_scratch()?;
        place_work_files(&scratch, &case.work_files)?;
        if let Some(name) = &rules.input_file {
            place_file(&scratch.join(name), input.open()?)?;
        }
        Ok((runner, Some(scratch)))
    }

    /// The verdict of a run that broke a limit or crashed. It is an error if the language's runtime
    /// would have failed with any program.
    pub fn failure(
        &mut self,
        outcome: &Outcome,
        stderr: &str,
        limits: &Limits,
    ) -> Result<Option<RunFailure>> {
        let Some(mut failure) = failure_of(outcome, limits) else {
            return Ok(None);
        };
        if failure.verdict == Verdict::RuntimeError && outcome.exceeded.is_none() {
            failure = self.crash(failure.message, outcome, stderr, limits);
        }
        if matches!(
            failure.verdict,
            Verdict::RuntimeError | Verdict::MemoryLimit
        ) && !self.is_runtime_proven
            && let Some(language) = &self.program.language
        {
            require_working_runtime(&self.context, language, limits.memory)?;
            self.is_runtime_proven = true;
        }
        Ok(Some(failure))
    }

    /// A crash is a run-time error with `message`, unless the runtime gives a refused allocation as
    /// its cause.
    pub fn crash(
        &self,
        message: String,
        outcome: &Outcome,
        stderr: &str,
        limits: &Limits,
    ) -> RunFailure {
        if self.program.ran_out_of_memory(stderr, outcome.exit_status) {
            RunFailure {
                verdict: Verdict::MemoryLimit,
                message: format!("asked for more memory than the limit of {}", limits.memory),
            }
        } else {
            RunFailure {
                verdict: Verdict::RuntimeError,
                message,
            }
        }
    }
}

/// Whether a program finds or leaves files in its working folder on `case`.
pub fn uses_files(rules: &Rules, case: &Case) -> bool {
    rules.input_file.is_some() || rules.output_file.is_some() || !case.work_files.is_empty()
}

fn room_for_work_files(case: &Case) -> Result<Size> {
    let mut room = Size::ZERO;
    for file in &case.work_files {
        room = room + ROOM_PER_FILE;
        if let Some(content) = &file.content {
            room = room + content.size()?;
        }
    }
    Ok(room)
}

/// Before a crash is charged to a submission, its runtime must run an empty program in `memory`.
pub fn require_working_runtime(
    context: &Context<'_>,
    language: &Language,
    memory: Size,
) -> Result<()> {
    let Some(program) = build::build_smoke_test(context, language)? else {
        return Ok(());
    };
    let mut smoke_test = Helper::new(context, Role::SmokeTest, program);
    smoke_test.limits.memory = memory;
    let run = smoke_test.run(smoke_test.runner(&mut None)?, &[], None, &mut io::sink())?;
    let Some(why) = run.failure else {
        return Ok(());
    };
    let stderr = clipped(&printable(run.stderr.trim()), 300);
    let message = format!(
        "{} cannot run even an empty program with {memory} of memory ({why}) {stderr}",
        language.name
    );
    let mut help =
        "raise the memory limit with -m, or check the toolchain's installation".to_owned();
    if let Some(primary) = context.config.languages.primary_of(language) {
        help += &format!("; --lang {} needs less memory", primary.id);
    }
    Err(Error::judge(message.trim_end()).help(help))
}
