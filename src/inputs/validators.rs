//! Asks a problem's input validators whether an input is allowed.

use crate::base::data::Data;
use crate::base::digest::{Digest, Digester};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::short_path;
use crate::base::parallel;
use crate::base::text::{clipped, printable};
use crate::build::{self, Program, Runner, Source, WarmRunner};
use crate::context::Context;
use crate::judge::{Helper, HelperRun, Role, place_work_files};
use crate::problem::{Case, InputValidator, Problem, Protocol, WorkFile};
use crate::sandbox::{Excerpt, ExitStatus, Input, host};
use crate::store::cache::Cache;
use std::time::Duration;

/// An acceptance that took this long is cached. Interpreters need seconds for a large input.
const WORTH_CACHING: Duration = Duration::from_millis(200);
const ICPC_VALID: ExitStatus = ExitStatus::Exited(42);
/// How Python, in which Checktestdata's interpreter is written, begins its report of a crash.
const PYTHON_CRASH: &str = "Traceback (";

/// The built input validators, which all threads share.
pub struct Validators {
    built: Vec<Validator>,
    /// A warning for each of the package's validators that cannot run on this machine.
    pub not_run: Vec<String>,
    cache: Cache,
}

/// One thread's sandboxes for the validators. By default every run in them is cold.
#[derive(Default)]
pub struct ValidatorSandboxes {
    /// In the order of the validators.
    each: Vec<ValidatorSandbox>,
    allows_warm_runs: bool,
}

impl ValidatorSandboxes {
    /// Sandboxes that keep Python validators warm.
    pub fn warm() -> Self {
        Self {
            each: Vec::new(),
            allows_warm_runs: true,
        }
    }
}

struct ValidatorSandbox {
    cold: Option<Runner>,
    /// `None` if every run is to be cold.
    warm: Option<WarmRunner>,
}

struct Validator {
    helper: Helper,
    kind: ValidatorKind,
}

/// How a validator is called, and how it accepts.
enum ValidatorKind {
    /// A package's program. It gets the case's arguments, and accepts by its protocol.
    Package(InputValidator),
    /// A `.ctd` file. It gets no arguments, accepts with 0 and refuses with 1.
    Checktestdata,
    /// The program of `--validator`, with these arguments. Both 0 and 42 accept.
    Flag(Vec<String>),
}

/// How building one of a package's validators went, unless the package is at fault.
enum ValidatorBuild {
    Ready(Box<Validator>),
    /// This machine has no means to run it.
    Unsupported(Error),
}

impl Validators {
    pub fn none(context: &Context<'_>) -> Self {
        Self {
            built: Vec::new(),
            not_run: Vec::new(),
            cache: context.cache.clone(),
        }
    }

    /// Builds the package's validators on all cores, and warns of those that cannot run.
    pub fn of_package(context: &Context<'_>, problem: &Problem) -> Result<Self> {
        let validators = Self::build(context, problem, host::cores())?;
        for warning in &validators.not_run {
            context.warn(warning);
        }
        Ok(validators)
    }

    /// Builds the package's validators, and leaves the warnings in `not_run` to the caller.
    pub fn build(context: &Context<'_>, problem: &Problem, jobs: usize) -> Result<Self> {
        let context = &context.with_decoder(&problem.decoder);
        let builds =
            parallel::map(
                &problem.validators,
                jobs,
                |(), validator| match Validator::of_package(context, problem, validator) {
                    Ok(validator) => Ok(ValidatorBuild::Ready(Box::new(validator))),
                    Err(error) if error.is_unsupported() => Ok(ValidatorBuild::Unsupported(error)),
                    Err(error) => Err(error),
                },
            )?;
        let mut validators = Self::none(context);
        for build in builds {
            match build {
                ValidatorBuild::Ready(validator) => validators.built.push(*validator),
                ValidatorBuild::Unsupported(error) => {
                    validators.not_run.push(format!(
                        "an input validator was not run: {}",
                        error.with_help()
                    ));
                }
            }
        }
        Ok(validators)
    }

    /// Adds the value of `--validator`: a program, a program with arguments, or a shell command.
    pub fn add_from_flag(&mut self, context: &Context<'_>, text: &str) -> Result<()> {
        let (source, arguments) = Source::split_arguments(text);
        let program = build::build_helper(context, "validator", &source)?;
        self.built.push(Validator::new(
            context,
            program,
            ValidatorKind::Flag(arguments),
        ));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.built.is_empty()
    }

    /// A digest of all that decides which inputs they accept in place of that of `case`.
    pub fn digest(&self, case: &Case) -> Digest {
        let mut digester = Digester::new("validators 1");
        for validator in &self.built {
            digester.value(&validator.digest(&validator.arguments(Some(case))));
        }
        digester.finish()
    }

    /// Why `input` is invalid, in the words of the first validator that refuses it. `case` gives
    /// the validators their arguments and work files. A validator that breaks a limit is an error.
    pub fn rejection_reason(
        &self,
        sandboxes: &mut ValidatorSandboxes,
        input: &Data,
        case: Option<&Case>,
    ) -> Result<Option<String>> {
        if self.is_empty() {
            return Ok(None);
        }
        let input_digest = input.digest()?;
        let mut stdin = Input::copy_of(input.open()?).trying("read an input")?;
        let work_files: &[WorkFile] = case.map_or(&[], |case| &case.work_files);
        // The key of an acceptance does not cover work files.
        let is_cacheable = work_files.is_empty();
        sandboxes
            .each
            .resize_with(self.built.len(), || ValidatorSandbox {
                cold: None,
                warm: sandboxes.allows_warm_runs.then(WarmRunner::default),
            });
        for (validator, sandbox) in self.built.iter().zip(&mut sandboxes.each) {
            let arguments = validator.arguments(case);
            let key = validator.acceptance_key(input_digest, &arguments);
            if is_cacheable && self.cache.read_fact(key).is_some() {
                continue;
            }
            let (run, printed) = validator.run(sandbox, &arguments, &mut stdin, work_files)?;
            if let Some(reason) = validator.rejection_reason(&run, &printed)? {
                return Ok(Some(reason));
            }
            // A cached acceptance would stand in for the cold run that confirms a finding.
            let warm = sandbox.warm.as_ref();
            let may_be_warm = warm.is_some_and(|warm| warm.can_run(&validator.helper.program));
            if is_cacheable && !may_be_warm && run.outcome.usage.cpu >= WORTH_CACHING {
                self.cache.write_fact(key, &[]);
            }
        }
        Ok(None)
    }
}

impl Validator {
    fn new(context: &Context<'_>, program: Program, kind: ValidatorKind) -> Self {
        Self {
            helper: Helper::new(context, Role::InputValidator, program),
            kind,
        }
    }

    fn of_package(
        context: &Context<'_>,
        problem: &Problem,
        validator: &InputValidator,
    ) -> Result<Self> {
        let path = &validator.path;
        let has_extension = |extension: &str| {
            path.extension().is_some_and(|own| own == extension) && path.is_file()
        };
        if has_extension("viva") {
            return Err(Error::unsupported(format!(
                "{}: VIVA is not supported",
                short_path(path)
            )));
        }
        if has_extension("ctd") {
            let program = build::build_checktestdata(context, path, &problem.package)?;
            return Ok(Self::new(context, program, ValidatorKind::Checktestdata));
        }
        let source = Source::Path(path.clone());
        let program = build::build_jury(
            context,
            Role::InputValidator.name(),
            &source,
            &problem.package,
        )?;
        Ok(Self::new(
            context,
            program,
            ValidatorKind::Package(validator.clone()),
        ))
    }

    fn arguments(&self, case: Option<&Case>) -> Vec<String> {
        match (&self.kind, case) {
            (ValidatorKind::Package(validator), Some(case)) => {
                let stated = &case.validator_args;
                let mut names = [validator.path.file_stem(), validator.path.file_name()]
                    .into_iter()
                    .flatten();
                let own = names.find_map(|name| stated.by_name.get(name.to_str()?));
                // The ICPC format has validators check the submission's arguments too.
                [own.unwrap_or(&stated.default), &case.rules.args[..]].concat()
            }
            (ValidatorKind::Flag(arguments), _) => arguments.clone(),
            _ => Vec::new(),
        }
    }

    /// Under this key the cache remembers that it accepted an input.
    fn acceptance_key(&self, input: Digest, arguments: &[String]) -> Digest {
        let call = (input, self.digest(arguments));
        Digester::new("valid input 3").value(&call).finish()
    }

    /// A digest of all that decides which inputs it accepts with these `arguments`.
    fn digest(&self, arguments: &[String]) -> Digest {
        let accepts_with_zero = self.accepts(ExitStatus::SUCCESS);
        let call = (self.helper.program.digest(), arguments, accepts_with_zero);
        Digester::new("validator 1").value(&call).finish()
    }

    /// Runs it once, and also gives its stdout followed by its stderr.
    fn run(
        &self,
        sandbox: &mut ValidatorSandbox,
        arguments: &[String],
        stdin: &mut Input,
        work_files: &[WorkFile],
    ) -> Result<(HelperRun, String)> {
        if let Some(warm) = &mut sandbox.warm
            && work_files.is_empty()
        {
            let mut stdout = Excerpt::default();
            if let Some(run) = self.helper.run_warm(warm, arguments, stdin, &mut stdout)? {
                let printed = stdout.text() + &run.stderr;
                return Ok((run, printed));
            }
        }
        let runner = self.helper.runner(&mut sandbox.cold)?;
        if !work_files.is_empty() {
            place_work_files(&runner.hold_scratch()?, work_files)?;
        }
        let mut stdout = Excerpt::default();
        let run = self
            .helper
            .run(runner, arguments, Some(stdin), &mut stdout)?;
        if !work_files.is_empty() {
            // The next case must not find these files.
            sandbox.cold = None;
        }
        let printed = stdout.text() + &run.stderr;
        Ok((run, printed))
    }

    /// Why it refused the input, from what it `printed`; `None` if it accepted.
    fn rejection_reason(&self, run: &HelperRun, printed: &str) -> Result<Option<String>> {
        let exit_status = run.outcome.exit_status;
        // A crash is a refusal, since validators often refuse by a failed assertion.
        if run.outcome.exceeded.is_some() || run.outcome.killed_from_outside() {
            self.helper.require_success(run)?;
        }
        if self.accepts(exit_status) {
            return Ok(None);
        }
        let is_checktestdata = matches!(self.kind, ValidatorKind::Checktestdata);
        let has_crashed = printed.contains(PYTHON_CRASH);
        let lines: Vec<&str> = printed.trim().lines().map(str::trim).collect();
        let reason = match lines.last() {
            None => format!("the validator {exit_status}"),
            // Checktestdata spreads its reason over several lines.
            Some(_) if is_checktestdata && !has_crashed => {
                clipped(&printable(lines.join(" ")), 200)
            }
            Some(last_line) => clipped(&printable(last_line), 200),
        };
        if is_checktestdata && (has_crashed || exit_status != ExitStatus::Exited(1)) {
            return Err(self.helper.error(
                &self.helper.program.label,
                &format!("cannot be interpreted: {reason}"),
                "",
            ));
        }
        Ok(Some(reason))
    }

    fn accepts(&self, exit_status: ExitStatus) -> bool {
        match &self.kind {
            ValidatorKind::Package(InputValidator {
                protocol: Protocol::Icpc,
                ..
            }) => exit_status == ICPC_VALID,
            ValidatorKind::Package(_) | ValidatorKind::Checktestdata => {
                exit_status == ExitStatus::SUCCESS
            }
            ValidatorKind::Flag(_) => {
                exit_status == ExitStatus::SUCCESS || exit_status == ICPC_VALID
            }
        }
    }
}
