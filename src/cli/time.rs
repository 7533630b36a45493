//! `tribunal time`: measures submissions against the time limit.

use super::build_flags::BuildFlags;
use super::exit::Exit;
use super::input_options::{InputOptions, require_inputs};
use super::options::{CaseOptions, ProblemOptions};
use super::session::Session;
use super::size_caps::SizeCaps;
use crate::base::data::Data;
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::base::units::{Size, parse_time};
use crate::build::{BuildOptions, Built, Program, Source};
use crate::context::Context;
use crate::inputs::{InputTools, InputWorker, save_case};
use crate::judge::{Judge, build_submission};
use crate::problem::{Case, Problem, Solution};
use crate::report::model::{NotCompiled, TimeReport};
use crate::report::{html, json, terminal};
use crate::store::atomic;
use crate::timing::{Compliance, ProgramTimes, Suggestion, Timing};
use clap::{Args, value_parser};
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUDGET_PER_MODE: Duration = Duration::from_secs(20);

/// Measure whether submissions stay within the time limit, how they grow, and their slowest input
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal time a.cpp b.py -p rookpath
  tribunal time a.cpp -p queenmoves --scale --html times.html
  tribunal time a.cpp -p pipemoves --worst --save cases
  tribunal time -p queenmoves --suggest")]
pub struct Arguments {
    /// Source files, executables or project folders
    #[arg(value_name = "SUBMISSION", required_unless_present_any = ["command", "suggest"])]
    submissions: Vec<PathBuf>,
    /// Time this shell command as well; may be repeated
    #[arg(short, long)]
    command: Vec<String>,
    /// The submissions' language, where their extension does not tell
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    #[command(flatten)]
    pub build: BuildFlags,
    #[command(flatten)]
    cases: CaseOptions,
    /// How often the slowest cases are run
    #[arg(long, value_name = "N", default_value = "7", value_parser = value_parser!(u16).range(1..))]
    runs: u16,
    /// Let a run on a case last this many times the limit
    #[arg(long, value_name = "FACTOR", default_value = "5", value_parser = value_parser!(u16).range(1..=1000))]
    cap: u16,
    /// Exit with 1 for a borderline result too
    #[arg(long)]
    strict: bool,
    /// Fit how time and memory grow with the input's sizes
    #[arg(long)]
    scale: bool,
    /// Search for the valid input that takes longest
    #[arg(long)]
    worst: bool,
    /// Work out the limit that the problem's accepted and too-slow solutions imply
    #[arg(long)]
    suggest: bool,
    /// How long to measure, in all [default: 20s, and as much again for --scale and for --worst]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    budget: Option<Duration>,
    #[command(flatten)]
    caps: SizeCaps,
    /// Keep the slowest input of --worst, or else a generated one that is slow or fails, as a case in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Also write a page with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    inputs: InputOptions,
}

/// A program to time, before it is built.
struct Candidate<'a> {
    source: Source,
    /// What the report calls it.
    label: String,
    options: BuildOptions<'a>,
    /// Whether it is a solution that the problem means to be too slow.
    is_too_slow: bool,
}

#[derive(Default)]
struct BuiltCandidates {
    programs: Vec<Program>,
    /// For each of `programs`, whether the problem means it to be too slow.
    is_too_slow: Vec<bool>,
    not_compiled: Vec<NotCompiled>,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let problem = load_problem(arguments, session)?;
    session.phase("");
    let judge = Judge::new(session.context()?, &problem)?;
    let tools = arguments
        .caps
        .applied_to(input_tools(arguments, &problem, &judge)?)?;
    let built = build_all(&judge.context, &problem, candidates(arguments, &problem)?)?;
    let timing = Timing {
        tools: &tools,
        runs: arguments.runs.into(),
        cap: arguments.cap.into(),
        budget: arguments.budget(),
        scale: arguments.scale,
        worst: arguments.worst,
        max_size: arguments.caps.of_all(),
        seed: arguments.inputs.seed(),
    };
    let (results, was_interrupted) = timing.measure(&built.programs)?;
    let with_expectations = || results.iter().zip(built.is_too_slow.iter().copied());
    let suggestion = if arguments.suggest {
        Suggestion::of(problem.margins, with_expectations())
    } else {
        None
    };

    // A file that cannot be written must not cost the measurements, so its error is shown last.
    let mut write_error: Option<Error> = None;
    let mut saved: Vec<Option<String>> = Vec::new();
    for timed in &results {
        let path = save_slowest_input(arguments.save.as_deref(), &tools, timed);
        saved.push(path.unwrap_or_else(|error| {
            write_error = Some(error);
            None
        }));
    }
    let report = TimeReport {
        problem: &problem,
        machine_factor: session.config.machine_factor,
        results: &results,
        not_compiled: &built.not_compiled,
        suggestion: suggestion.as_ref(),
        saved: &saved,
        was_interrupted,
    };
    if let Some(path) = &arguments.html
        && let Err(error) = atomic::write(path, html::time::page(&report).as_bytes())
    {
        write_error = Some(error);
    }
    session.print(
        || json::time::document(&report),
        || terminal::time::render(&report),
    )?;

    if let Some(error) = write_error {
        session.warn(&error.with_help());
        return Ok(Exit::BadInput);
    }
    if was_interrupted {
        return Ok(Exit::Interrupted);
    }
    let all_pass =
        with_expectations().all(|(timed, is_too_slow)| is_too_slow || arguments.passes(timed));
    Ok(Exit::passed_if(all_pass && built.not_compiled.is_empty()))
}

impl Arguments {
    fn budget(&self) -> Duration {
        let mut default = BUDGET_PER_MODE;
        if self.scale {
            default += BUDGET_PER_MODE;
        }
        if self.worst {
            default += BUDGET_PER_MODE;
        }
        self.budget.unwrap_or(default)
    }

    /// Whether this result allows exit code 0.
    fn passes(&self, timed: &ProgramTimes<'_>) -> bool {
        let is_fast_enough = match timed.compliance() {
            Compliance::Safe => true,
            Compliance::Borderline => !self.strict,
            Compliance::Over => false,
        };
        is_fast_enough && timed.fault().is_none()
    }
}

fn load_problem(arguments: &Arguments, session: &Session) -> Result<Problem> {
    let submission = arguments.submissions.first().map(PathBuf::as_path);
    let mut problem = arguments
        .inputs
        .problem(&arguments.problem, session, submission)?;
    // A spec or generator needs no cases, but any that lie nearby still count.
    if problem.cases().is_empty() && arguments.problem.problem.is_none() {
        problem = arguments
            .problem
            .load(session, submission)
            .unwrap_or(problem);
    }
    if !problem.cases().is_empty() {
        arguments.cases.select(&mut problem)?;
    }
    Ok(problem)
}

/// Without cases, or with `--scale` or `--worst`, inputs have to be made. Otherwise they are made if they
/// can be, and only one that is saved needs an answer.
fn input_tools<'a>(
    arguments: &Arguments,
    problem: &'a Problem,
    judge: &'a Judge<'a>,
) -> Result<InputTools<'a>> {
    let options = &arguments.inputs;
    if arguments.scale || arguments.worst || problem.cases().is_empty() {
        let tools = options.tools(problem, judge)?;
        require_inputs(&tools)?;
        return with_usable_generator(tools, arguments);
    }
    let spec = options.spec(problem, &judge.context)?;
    // Whoever names cases wants only those.
    if (spec.is_none() && !options.has_generator()) || arguments.cases.is_selective() {
        return Ok(InputTools::none(problem, judge));
    }
    let has_answer = |case: &Case| {
        let size = case.answer.as_ref().map(Data::size);
        size.is_some_and(|size| size.is_ok_and(|size| size > Size::ZERO))
    };
    if problem.plan.jury.interactor.is_some() && problem.cases().iter().any(has_answer) {
        judge
            .context
            .note("no input is generated, since the interactor may need its answer");
        return Ok(InputTools::none(problem, judge));
    }
    let mut tools = match options.tools_without_reference(problem, judge, spec) {
        // The cases can be timed without the package's validators.
        Err(error)
            if !error.is_interrupted() && !options.has_generator() && !options.has_validator() =>
        {
            judge
                .context
                .warn(&format!("no input is generated: {}", error.with_help()));
            return Ok(InputTools::none(problem, judge));
        }
        tools => tools?,
    };
    if arguments.save.is_some() {
        tools.reference = options.reference(&judge.context, problem)?;
    }
    with_usable_generator(tools, arguments)
}

/// Fails unless the generator, if there is one, can make the inputs that `arguments` ask for.
fn with_usable_generator<'a>(
    tools: InputTools<'a>,
    arguments: &Arguments,
) -> Result<InputTools<'a>> {
    match &tools.generator {
        Some(generator) if !generator.takes_size && arguments.scale => {
            Err(Error::input("--scale cannot grow this generator's inputs")
                .help("write {size} where it takes a size, as in --gen 'gen.py {seed} {size}'"))
        }
        Some(generator) if generator.takes_size && arguments.caps.of_all().is_none() => {
            Err(Error::input("it is not known how large {size} may be")
                .help("give the problem's largest size with --max-size"))
        }
        _ => Ok(tools),
    }
}

/// The submissions and commands, and with `--suggest` the accepted and the too-slow solutions.
fn candidates<'a>(arguments: &'a Arguments, problem: &'a Problem) -> Result<Vec<Candidate<'a>>> {
    let files = arguments.submissions.iter().cloned().map(Source::Path);
    let commands = arguments.command.iter().cloned().map(Source::Command);
    let given = |source: Source| Candidate {
        label: source.label(),
        source,
        options: arguments.build.options(arguments.lang.as_deref()),
        is_too_slow: false,
    };
    let mut candidates: Vec<Candidate<'_>> = files.chain(commands).map(given).collect();
    if arguments.suggest {
        let bounds_the_limit =
            |solution: &&Solution| solution.is_accepted() || solution.is_too_slow();
        let solutions = problem.solutions.iter().filter(bounds_the_limit);
        candidates.extend(solutions.map(|solution| Candidate {
            source: Source::Path(solution.path.clone()),
            label: solution.name.clone(),
            options: BuildOptions {
                language: solution.language.as_deref(),
                entry_point: solution.entry_point.as_deref(),
                ..BuildOptions::default()
            },
            is_too_slow: solution.is_too_slow(),
        }));
    }
    if candidates.iter().all(|candidate| candidate.is_too_slow) {
        let cause = format!("{} has no accepted solution to base a limit on", problem.id);
        return Err(Error::input(cause).help("name one, or add it under submissions/accepted/"));
    }
    Ok(candidates)
}

fn build_all(
    context: &Context<'_>,
    problem: &Problem,
    candidates: Vec<Candidate<'_>>,
) -> Result<BuiltCandidates> {
    let mut built = BuiltCandidates::default();
    for candidate in candidates {
        match build_submission(context, problem, &candidate.source, &candidate.options)? {
            Built::CompileError(diagnostics) => built.not_compiled.push(NotCompiled {
                submission: candidate.label,
                diagnostics,
            }),
            Built::Program(mut program) => {
                program.label = candidate.label;
                built.programs.push(*program);
                built.is_too_slow.push(candidate.is_too_slow);
            }
        }
    }
    Ok(built)
}

/// Keeps the slowest input as a case in `folder`, if there are both, and returns its path.
fn save_slowest_input(
    folder: Option<&Path>,
    tools: &InputTools<'_>,
    timed: &ProgramTimes<'_>,
) -> Result<Option<String>> {
    let (Some(folder), Some((_, input))) = (folder, timed.input_to_keep()) else {
        return Ok(None);
    };
    if input.may_be_invalid {
        tools
            .judge
            .context
            .warn("the saved input is possibly invalid; check it against the statement");
    }
    let input = &input.text;
    let answer = InputWorker::new(tools).answer(input, "the slowest input");
    let answer = answer.unwrap_or_else(|error| {
        let warning = format!("the slowest input is saved without an answer: {error}");
        tools.judge.context.warn(&warning);
        None
    });
    let path = save_case(folder, "worst", input, answer.as_deref())?;
    Ok(Some(short_path(&path)))
}
