//! Options that several commands share, so that each means the same in all of them.

use super::build_flags::BuildFlags;
use super::session::Session;
use crate::base::error::{Error, Result};
use crate::base::units::{Size, parse_size, parse_time};
use crate::build::{BuildOptions, Source};
use crate::compare::{Mode, Tolerance};
use crate::prepare::Completion;
use crate::problem::{Case, Overrides, Problem, Protocol, plain_file_name};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use globset::{Glob, GlobSet, GlobSetBuilder};
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::time::Duration;

// Which program is judged. clap would show a doc comment on these structs as a command's help.
#[derive(Args)]
pub struct SubmissionOptions {
    /// A source file, an executable or a project folder
    #[arg(required_unless_present = "command")]
    pub submission: Option<PathBuf>,
    /// Run this shell command in place of a submission
    #[arg(short, long, conflicts_with_all = ["submission", "lang"])]
    command: Option<String>,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    #[command(flatten)]
    pub build: BuildFlags,
    /// Build with warnings, sanitizers and overflow checks, and relax the limits to make room for them
    #[arg(long)]
    debug: bool,
}

impl SubmissionOptions {
    pub fn is_missing(&self) -> bool {
        self.submission.is_none() && self.command.is_none()
    }

    pub fn source(&self) -> Source {
        match &self.submission {
            Some(path) => Source::Path(path.clone()),
            None => Source::Command(self.command.clone().unwrap_or_default()),
        }
    }

    pub fn build_options(&self) -> BuildOptions<'_> {
        BuildOptions {
            debug: self.debug,
            ..self.build.options(self.lang.as_deref())
        }
    }

    /// Under `--debug`, gives the problem limits that a debug build can keep, and says so.
    pub fn relax_limits(&self, problem: &mut Problem, session: &Session) {
        if self.debug {
            problem.relax_limits_for_sanitizers();
            session
                .note("--debug relaxes the limits, so this run says nothing about time or memory");
        }
    }
}

// Which problem is loaded, and what the flags change in it.
#[derive(Args, Clone, Default)]
pub struct ProblemOptions {
    /// A folder or zip of cases, a name under ./problems, or a bundled problem [default: the cases
    /// beside the submission, or here]
    #[arg(short, long, short_alias = 'd', alias = "directory")]
    pub problem: Option<PathBuf>,
    /// Take cases and sources byte for byte, without converting line ends and encodings
    #[arg(long)]
    pub keep_bytes: bool,
    #[command(flatten)]
    pub rules: RuleOptions,
}

impl ProblemOptions {
    /// The problem that `-p` names, or else the one near `submission`, ready for judging.
    pub fn load(&self, session: &Session, submission: Option<&Path>) -> Result<Problem> {
        let found = match &self.problem {
            Some(name) => session.finder().named(name)?,
            None => session.finder().near(submission)?,
        };
        session.load(found, &self.overrides(), Completion::DataAndTimeLimit)
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            keep_bytes: switch(self.keep_bytes),
            ..self.rules.overrides()
        }
    }
}

// Each overrides what the problem says.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Limits and comparison")]
pub struct RuleOptions {
    #[command(flatten)]
    limits: LimitOptions,
    /// How much spacing matters
    #[arg(long, value_name = "MODE", value_parser = one_of::<Mode>(&["tokens", "lines", "exact"]))]
    compare: Option<Mode>,
    /// Accept numbers within this absolute or relative error
    #[arg(short = 'e', long, alias = "error", value_name = "EPS", value_parser = Tolerance::parse_epsilon)]
    tolerance: Option<f64>,
    /// Under a tolerance, still demand that an integer in the answer is matched exactly
    #[arg(long)]
    exact_integers: bool,
    /// Accept any letter case
    #[arg(long)]
    ignore_case: bool,
    /// Judge with this command, as oj does: it gets the input, output and answer, and accepts by exiting 0
    #[arg(long, value_name = "COMMAND")]
    judge_command: Option<String>,
    /// Judge outputs with this program, or with one of testlib's standard checkers, such as ncmp
    #[arg(long, value_name = "PROGRAM", conflicts_with = "judge_command")]
    checker: Option<String>,
    /// The program that talks to the submission in an interactive problem
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<String>,
    /// How --checker and --interactor are called and answer [default: as the program's behaviour tells]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Protocol>(&["icpc", "testlib", "oj", "cms"]))]
    protocol: Option<Protocol>,
    #[command(flatten)]
    files: FileOptions,
}

#[derive(Args, Clone, Default)]
pub struct LimitOptions {
    /// CPU time per case, in seconds or with a unit (500ms)
    #[arg(short, long, alias = "tle", value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Peak resident memory, in MiB or with a unit (1GiB)
    #[arg(short, long, alias = "mle", value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<Size>,
    /// Output per case, in MiB or with a unit
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    output_limit: Option<Size>,
}

#[derive(Args, Clone, Default)]
pub struct FileOptions {
    /// The program reads this file in place of standard input
    #[arg(long, value_name = "NAME", value_parser = plain_file_name)]
    input_file: Option<String>,
    /// The program writes this file in place of standard output
    #[arg(long, value_name = "NAME", value_parser = plain_file_name)]
    output_file: Option<String>,
}

impl RuleOptions {
    /// The options that bear on a run whose output is not judged.
    pub fn for_running(limits: &LimitOptions, files: &FileOptions) -> Self {
        Self {
            limits: limits.clone(),
            files: files.clone(),
            ..Self::default()
        }
    }

    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit: self.limits.time_limit,
            memory_limit: self.limits.memory_limit,
            output_limit: self.limits.output_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            exact_integers: switch(self.exact_integers),
            ignore_case: switch(self.ignore_case),
            judge_command: self.judge_command.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol,
            input_file: self.files.input_file.clone(),
            output_file: self.files.output_file.clone(),
            keep_bytes: None,
            encoding: None,
        }
    }
}

/// A switch as an override. One that is absent leaves the problem's setting alone.
pub fn switch(is_given: bool) -> Option<bool> {
    is_given.then_some(true)
}

// Which of the problem's cases are run.
#[derive(Args)]
pub struct CaseOptions {
    /// Run only the samples
    #[arg(long)]
    samples: bool,
    /// Run only the cases whose name matches; may be repeated
    #[arg(long, value_name = "GLOB")]
    case: Vec<String>,
}

impl CaseOptions {
    /// Whether only some of the cases are asked for.
    pub fn is_selective(&self) -> bool {
        self.samples || !self.case.is_empty()
    }

    /// Narrows the problem to the chosen cases, and fails if there are none.
    pub fn select(&self, problem: &mut Problem) -> Result<()> {
        problem.require_cases()?;
        let globs = self.globs()?;
        let example = problem.cases()[0].name.clone();
        problem
            .select_cases(|case| (case.is_sample || !self.samples) && self.is_named(case, &globs));
        if !problem.cases().is_empty() {
            return Ok(());
        }
        let wanted = if self.case.is_empty() {
            "is a sample".to_owned()
        } else {
            format!("matches {}", self.case.join(" or "))
        };
        Err(Error::input(format!("no case of {} {wanted}", problem.id))
            .help(format!("its cases have names such as {example}")))
    }

    fn globs(&self) -> Result<GlobSet> {
        let invalid = |cause: globset::Error| {
            Error::input(format!("--case: {cause}")).help("use * and ? as in a shell")
        };
        let mut globs = GlobSetBuilder::new();
        for pattern in &self.case {
            globs.add(Glob::new(pattern).map_err(invalid)?);
        }
        globs.build().map_err(invalid)
    }

    /// Whether a `--case` gives the case's name, with or without its folders, literally or as a glob.
    fn is_named(&self, case: &Case, globs: &GlobSet) -> bool {
        let short_name = case.name.rsplit('/').next().unwrap_or_default();
        let matches =
            |name: &str| globs.is_match(name) || self.case.iter().any(|typed| typed == name);
        self.case.is_empty() || matches(&case.name) || matches(short_name)
    }
}

/// Parses a flag whose value is one of `names`, which are the serialised variants of `T`.
pub fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value::<T>(name.into()))
}
