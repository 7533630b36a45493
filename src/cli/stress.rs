//! `tribunal stress`: searches for a failing input, or takes one, and shrinks it.

use super::exit::Exit;
use super::input_options::{InputOptions, require_inputs};
use super::options::{ProblemOptions, SubmissionOptions};
use super::session::Session;
use super::size_caps::SizeCaps;
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::base::interrupt;
use crate::base::units::{Size, parse_time};
use crate::base::verdict::Verdict;
use crate::build::Built;
use crate::inputs::save_case;
use crate::judge::{Judge, build_submission};
use crate::problem::Problem;
use crate::report::model::stress::{generator_warnings, spec_warnings};
use crate::report::model::{StressReport, replay_command};
use crate::report::{json, terminal};
use crate::stress::{Budget, Coverage, Finding, SAVED_CASE_PREFIX, Sample, Stress};
use clap::{Args, value_parser};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
const LARGEST_GIVEN_INPUT: Size = Size::mib(64);

/// Search for an input on which a submission fails, and shrink it
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal stress wrong.cpp -p queenmoves
  tribunal stress a.cpp --reference slow.py --spec 'N; A[N]; where 1 <= N <= 2e5; |A| <= 1e9'
  tribunal stress a.cpp --reference slow.py --gen 'gen.py {seed} {size}' --validator check.py
  tribunal stress a.cpp -p rookpath --from big.in --save test")]
pub struct Arguments {
    #[command(flatten)]
    pub submission: SubmissionOptions,
    /// How long to search [default: 10s, or no limit with --iterations]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    budget: Option<Duration>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    /// How long to shrink [default: 10s, or 15 time limits for a timeout]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    shrink_budget: Option<Duration>,
    /// Report the failing input as it was found
    #[arg(long, conflicts_with = "shrink_budget")]
    no_shrink: bool,
    #[command(flatten)]
    caps: SizeCaps,
    /// Shrink this input file, or the problem's case of this name, instead of searching
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Neither check the reference and the spec on the samples, nor search from them
    #[arg(long)]
    no_samples: bool,
    /// Keep the counterexample as a case in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    inputs: InputOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let submission = &arguments.submission;
    let mut problem = arguments.inputs.problem_with_nearby_cases(
        &arguments.problem,
        session,
        submission.submission.as_deref(),
    )?;
    submission.relax_limits(&mut problem, session);
    let given = match &arguments.from {
        Some(name) => Some((read_given_input(name, &problem)?, short_path(name))),
        None => None,
    };
    session.phase("");
    let judge = Judge::new(session.context()?, &problem)?;
    let tools = arguments
        .caps
        .applied_to(arguments.inputs.tools(&problem, &judge)?)?;
    if given.is_none() {
        require_inputs(&tools)?;
    }
    let seed = arguments.inputs.seed();
    let options = submission.build_options();
    let program = match build_submission(&judge.context, &problem, &submission.source(), &options)?
    {
        Built::Program(program) => program,
        Built::CompileError(diagnostics) => {
            session.print(
                || json::stress::not_compiled(seed, &diagnostics),
                || terminal::failure::without_runs(Verdict::CompileError, &diagnostics),
            )?;
            return Ok(Exit::Rejected);
        }
    };
    session.show_compiler_warnings(&program);

    let stress = Stress {
        tools: &tools,
        program: &program,
        seed,
        max_size: arguments.caps.of_all(),
        shrink_budget: arguments.shrink_budget(),
    };
    let samples = if arguments.no_samples {
        Vec::new()
    } else {
        stress.check_samples()?
    };
    let (coverage, finding) = match given {
        Some((input, name)) => (None, stress.shrink_given(input, &name)?),
        None => {
            let (coverage, finding) =
                search(&stress, &samples, arguments.search_budget(), session)?;
            (Some(coverage), finding)
        }
    };
    let saved = match (&arguments.save, &finding) {
        (Some(folder), Some(finding)) => save_or_warn(finding, folder, session),
        _ => None,
    };
    let new_seed = (!arguments.inputs.has_seed()).then_some(seed);
    let report = StressReport {
        problem: &problem.id,
        submission: &program.label,
        reference: tools
            .reference
            .as_ref()
            .map(|reference| reference.label.as_str()),
        seed,
        coverage: coverage.as_ref(),
        finding: finding.as_ref(),
        checks_outputs: tools.checks_outputs(),
        unchecked_rules: tools.unchecked_rules(),
        replay: replay_command(std::env::args_os().skip(1), new_seed),
        saved,
    };
    session.print(
        || json::stress::document(&report),
        || terminal::stress::render(&report),
    )?;
    if finding.is_some() {
        return Ok(Exit::Rejected);
    }
    // A search that was cut short is no pass.
    interrupt::check()?;
    Ok(Exit::Passed)
}

impl Arguments {
    fn search_budget(&self) -> Budget {
        let time = match (self.budget, self.iterations) {
            (None, None) => Some(DEFAULT_BUDGET),
            (given, _) => given,
        };
        Budget {
            time,
            iterations: self.iterations,
        }
    }

    /// `None` leaves it to the verdict of the failure.
    fn shrink_budget(&self) -> Option<Duration> {
        if self.no_shrink {
            Some(Duration::ZERO)
        } else {
            self.shrink_budget
        }
    }
}

/// Searches for a failing input, and warns if the inputs were poor.
fn search(
    stress: &Stress<'_>,
    samples: &[Sample],
    budget: Budget,
    session: &Session,
) -> Result<(Coverage, Option<Finding>)> {
    let jobs = session.jobs(stress.tools.problem.memory_limit());
    let (coverage, finding) = stress.search_from(samples, budget, jobs)?;
    let warnings = match stress.tools.generator {
        Some(_) => generator_warnings(&coverage),
        None => spec_warnings(&coverage),
    };
    for warning in &warnings {
        session.warn(warning);
    }
    Ok((coverage, finding))
}

/// The input that `--from` names: a file, or else one of the problem's cases.
fn read_given_input(name: &Path, problem: &Problem) -> Result<Vec<u8>> {
    let data = if !name.is_file() {
        let case = problem
            .cases()
            .iter()
            .find(|case| Path::new(&case.name) == name);
        let missing = || {
            Error::in_file(name, "no such file, and no case of that name")
                .help("give the path of an input file")
        };
        case.ok_or_else(missing)?.input.clone()
    } else {
        problem.input_from(name)
    };
    if data.size()? > LARGEST_GIVEN_INPUT {
        let cause = format!("an input to shrink may have at most {LARGEST_GIVEN_INPUT}");
        return Err(Error::in_file(name, cause).help("search for a smaller one without --from"));
    }
    data.read_all("the input")
}

/// The saved input's path. A failure is only a warning, so that the counterexample is still printed.
fn save_or_warn(finding: &Finding, folder: &Path, session: &Session) -> Option<String> {
    let failure = &finding.failure;
    match save_case(
        folder,
        SAVED_CASE_PREFIX,
        &failure.input,
        failure.expected.as_deref(),
    ) {
        Ok(path) => Some(short_path(&path)),
        Err(error) => {
            session.warn(&error.with_help());
            None
        }
    }
}
