//! The options that say where inputs and their answers come from, for `stress`, `time` and `gen`.

use super::options::ProblemOptions;
use super::session::Session;
use crate::base::error::{Error, Result};
use crate::build::{Program, Source};
use crate::context::Context;
use crate::infer::stated_or_inferred_spec;
use crate::inputs::{Generator, InputTools, Validators};
use crate::judge::{Judge, build_reference};
use crate::prepare::Completion;
use crate::problem::Problem;
use crate::spec::Spec;
use clap::Args;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// A seed that tribunal picks is below this, so that it is easy to type again.
const SEED_RANGE: u64 = 1_000_000;

#[derive(Args)]
#[command(next_help_heading = "Inputs and answers")]
pub struct InputOptions {
    /// The input spec, as a file or as text [default: the problem's]
    #[arg(long, value_name = "FILE_OR_TEXT")]
    spec: Option<String>,
    /// A program that prints an input. It gets a seed on stdin, and as its first argument or wherever
    /// {seed} and {size} stand in a command
    #[arg(long = "gen", alias = "generator", value_name = "PROGRAM")]
    generator: Option<String>,
    /// A program that accepts a valid input by exiting with 0 or 42
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<String>,
    /// The program that gives the right answers [default: the problem's]
    #[arg(long, alias = "ref", value_name = "PROGRAM")]
    reference: Option<String>,
    /// Decides every random choice [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl InputOptions {
    pub fn has_seed(&self) -> bool {
        self.seed.is_some()
    }

    /// The seed that was given, or else a new one at each call.
    pub fn seed(&self) -> u64 {
        let from_clock = || {
            UNIX_EPOCH
                .elapsed()
                .map_or(1, |now| now.as_micros() as u64 % SEED_RANGE)
        };
        self.seed.unwrap_or_else(from_clock)
    }

    /// The problem that `-p` names, or the one near `submission`. If these options bring their own
    /// programs or spec and no rules lie nearby, it is a problem with default limits and no cases.
    pub fn problem(
        &self,
        options: &ProblemOptions,
        session: &Session,
        submission: Option<&Path>,
    ) -> Result<Problem> {
        if self.needs_problem(options, session, submission) {
            return options.load(session, submission);
        }
        let empty = session.empty_problem();
        session.load(empty, &options.overrides(), Completion::Nothing)
    }

    /// Like [`InputOptions::problem`], but plain cases that lie near `submission` are always read.
    /// The command can do without them, so it is no error if they cannot be.
    pub fn problem_with_nearby_cases(
        &self,
        options: &ProblemOptions,
        session: &Session,
        submission: Option<&Path>,
    ) -> Result<Problem> {
        let finder = session.finder();
        if !self.needs_problem(options, session, submission)
            && let Ok(nearby) = finder.near(submission)
            // A package in a subfolder may be another problem, and must not impose its rules.
            && !finder.has_rules_near(Some(&nearby.root))
            && let Ok(problem) = session.load(nearby, &options.overrides(), Completion::Nothing)
        {
            return Ok(problem);
        }
        self.problem(options, session, submission)
    }

    fn needs_problem(
        &self,
        options: &ProblemOptions,
        session: &Session,
        submission: Option<&Path>,
    ) -> bool {
        let is_self_contained =
            self.spec.is_some() || self.generator.is_some() || self.reference.is_some();
        options.problem.is_some()
            || !is_self_contained
            || session.finder().has_rules_near(submission)
    }

    /// Reads the spec, and builds the validators, the generator and the reference.
    pub fn tools<'a>(&self, problem: &'a Problem, judge: &'a Judge<'a>) -> Result<InputTools<'a>> {
        let spec = self.spec(problem, &judge.context)?;
        let mut tools = self.tools_without_reference(problem, judge, spec)?;
        tools.reference = self.reference(&judge.context, problem)?;
        Ok(tools)
    }

    /// The reference's file or folder, unless it is a command.
    pub fn reference_path(&self, problem: &Problem) -> Option<PathBuf> {
        match self.reference.as_deref().map(Source::from_argument) {
            Some(Source::Path(path)) => Some(path),
            Some(_) => None,
            None => problem.reference.clone(),
        }
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    pub fn has_generator(&self) -> bool {
        self.generator.is_some()
    }

    /// Builds the validators and the generator.
    pub fn tools_without_reference<'a>(
        &self,
        problem: &'a Problem,
        judge: &'a Judge<'a>,
        spec: Option<Spec>,
    ) -> Result<InputTools<'a>> {
        let context = &judge.context;
        let mut validators = Validators::of_package(context, problem)?;
        if let Some(validator) = &self.validator {
            validators.add_from_flag(context, validator)?;
        }
        let generator = match &self.generator {
            Some(generator) => Some(Generator::build(context, generator)?),
            None => None,
        };
        Ok(InputTools {
            problem,
            judge,
            spec,
            generator,
            validators,
            reference: None,
        })
    }

    /// The spec that `--spec` gives, or else the problem's, or else the one in its statement. A
    /// generator needs none, and a misread spec would refuse its inputs.
    pub fn spec(&self, problem: &Problem, context: &Context<'_>) -> Result<Option<Spec>> {
        match &self.spec {
            Some(spec) => Spec::load(spec, Path::new(""), "--spec", &problem.decoder).map(Some),
            None if self.generator.is_some() => problem.read_spec(),
            None => stated_or_inferred_spec(problem, context),
        }
    }

    /// Builds the reference that `--reference` gives, or else the problem's.
    pub fn reference(&self, context: &Context<'_>, problem: &Problem) -> Result<Option<Program>> {
        if let Some(argument) = &self.reference {
            return build_reference(context, problem, &Source::from_argument(argument)).map(Some);
        }
        let Some(path) = &problem.reference else {
            return Ok(None);
        };
        let mut program = build_reference(context, problem, &Source::Path(path.clone()))?;
        program.label = format!("{}'s reference", problem.id);
        Ok(Some(program))
    }
}

/// Fails unless there is a spec or a generator.
pub fn require_inputs(tools: &InputTools<'_>) -> Result<()> {
    if tools.spec.is_some() || tools.generator.is_some() {
        return Ok(());
    }
    Err(Error::input("there is nothing to make inputs with").help(
        "describe them as in --spec 'N; A[N]; where 1 <= N, A <= 100', or give a generator \
         with --gen",
    ))
}
