//! The one way to run a helper: any program that serves the judge and is not itself judged.
//!
//! A helper's role sets its limits, and its failure is always a judge error.

use super::exit::{RunFailure, failure_of};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::units::Size;
use crate::build::{Program, Runner, WarmRunner};
use crate::context::Context;
use crate::problem::Rules;
use crate::sandbox::{FinishedRun, Input, Limits, MemoryFloor, Outcome, Tier};
use std::io::Write;
use std::time::Duration;

/// What a helper is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
    /// Turns the results in a test group into the group's.
    Grader,
    InputValidator,
    /// Makes a package's own cases.
    PackageGenerator,
    /// Makes random inputs for `stress`, `time` and `gen`.
    RandomGenerator,
    /// A language's empty program, which shows that its runtime works.
    SmokeTest,
}

impl Role {
    /// What messages call a program in this role.
    pub fn name(self) -> &'static str {
        match self {
            Role::Checker => "checker",
            Role::Interactor => "interactor",
            Role::Grader => "grader",
            Role::InputValidator => "input validator",
            Role::PackageGenerator | Role::RandomGenerator => "generator",
            Role::SmokeTest => "empty program",
        }
    }

    /// The limits of one run. The output limit also sizes the scratch folder.
    pub fn limits(self) -> Limits {
        let (seconds, output) = match self {
            // The scratch folder holds the input, the output and the answer.
            Role::Checker | Role::Interactor => (10, Size::mib(4096)),
            Role::Grader | Role::SmokeTest => (10, Size::mib(1)),
            Role::InputValidator => (60, Size::mib(8)),
            // Generous, since a slow machine must not cost a problem its data.
            Role::PackageGenerator => (60, Size::mib(1024)),
            // It runs thousands of times within a budget of seconds, and its output is kept in memory.
            Role::RandomGenerator => (10, Size::mib(256)),
        };
        Limits::new(Duration::from_secs(seconds), Size::mib(2048), output)
    }
}

/// A built helper. Threads share it, and each keeps its own sandbox for it in an `Option<Runner>`,
/// which starts empty and is reused from run to run.
pub struct Helper {
    pub program: Program,
    pub role: Role,
    pub limits: Limits,
    tier: Tier,
}

/// How one run of a helper ended.
pub struct HelperRun {
    pub outcome: Outcome,
    /// Its start and its end, with staged file names turned back into the author's.
    pub stderr: String,
    /// How it failed, in words; `None` if it exited with 0 within its limits.
    pub failure: Option<String>,
}

impl Helper {
    pub fn new(context: &Context<'_>, role: Role, program: Program) -> Self {
        Self {
            program,
            role,
            limits: role.limits(),
            tier: context.tier,
        }
    }

    /// With the time and memory that the problem gives its checker, in place of the role's.
    pub fn with_checker_limits(self, rules: &Rules) -> Self {
        let limits = Limits::new(
            rules.checker_time_limit,
            rules.checker_memory_limit,
            self.limits.output,
        );
        Self { limits, ..self }
    }

    /// The sandbox in `sandbox`, which is started if there is none yet.
    pub fn runner<'a>(&self, sandbox: &'a mut Option<Runner>) -> Result<&'a mut Runner> {
        Runner::get_or_start(
            sandbox,
            &self.program,
            self.tier,
            &self.limits,
            MemoryFloor::High,
        )
    }

    /// Runs it once in `runner`, which [`Helper::runner`] gave. Without `stdin` it reads nothing.
    pub fn run(
        &self,
        runner: &mut Runner,
        arguments: &[String],
        stdin: Option<&mut Input>,
        stdout: &mut dyn Write,
    ) -> Result<HelperRun> {
        let stdin = match stdin {
            Some(stdin) => stdin,
            None => &mut Input::empty().trying("prepare an input")?,
        };
        let finished = runner.run(arguments, &self.limits, stdin, stdout);
        // Whatever the exit status: a checker that has been cut short may accept anything.
        self.program.require_intact()?;
        Ok(self.describe(&finished?))
    }

    /// Runs it once warm. `None` unless it exited within its limits, so that a cold run must decide.
    pub fn run_warm(
        &self,
        runner: &mut WarmRunner,
        arguments: &[String],
        stdin: &mut Input,
        stdout: &mut dyn Write,
    ) -> Result<Option<HelperRun>> {
        let Self {
            program, limits, ..
        } = self;
        let finished = runner.run(program, self.tier, arguments, limits, stdin, stdout)?;
        Ok(finished
            .filter(|finished| finished.outcome.exceeded.is_none())
            .map(|finished| self.describe(&finished)))
    }

    /// What a finished run of this helper amounts to.
    pub fn describe(&self, finished: &FinishedRun) -> HelperRun {
        HelperRun {
            outcome: finished.outcome,
            stderr: self.program.with_original_names(&finished.stderr.text()),
            failure: failure_of(&finished.outcome, &self.limits)
                .map(|RunFailure { message, .. }| message),
        }
    }

    /// Fails unless `run` ended well.
    pub fn require_success(&self, run: &HelperRun) -> Result<()> {
        match &run.failure {
            Some(how) => Err(self.error(&self.program.label, how, &run.stderr)),
            None => Ok(()),
        }
    }

    /// The judge error for this helper's failure. The message is its role, its `name`, which may
    /// include its arguments, and `what_happened`, as in `the grader a.py exited with code 1`.
    pub fn error(&self, name: &str, what_happened: &str, stderr: &str) -> Error {
        let role = self.role.name();
        let message = format!("the {role} {name} {what_happened}\n{stderr}");
        Error::judge(message.trim_end()).help(format!("correct the {role}"))
    }
}
