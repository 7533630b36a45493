//! `tribunal gen`: makes valid inputs, or makes a package's generated cases again.

use super::exit::Exit;
use super::input_options::{InputOptions, require_inputs};
use super::options::ProblemOptions;
use super::output;
use super::session::Session;
use crate::base::error::{Error, Result};
use crate::base::files::{real_path_or_given, short_path};
use crate::inputs::{
    self, InputChoice, InputRequest, InputTools, InputWorker, SizeArgument, save_case,
};
use crate::judge::Judge;
use crate::problem::{Case, Problem};
use crate::report::json::generate::GeneratedCase;
use crate::report::{json, terminal};

use clap::{Args, value_parser};
use std::path::{Path, PathBuf};

/// Print or write valid inputs with their answers, or rebuild a package's generated cases
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal gen -p queenmoves --seed 1 --size 5
  tribunal gen -p queenmoves --size max --shape open --out cases
  tribunal gen --spec 'N; repeat N-1: u v; where 2 <= N <= 1e5; tree(N, u, v)' --shape path
  tribunal gen -p queenmoves --size N=100 --size M=1
  tribunal gen -p my/problem --rebuild")]
pub struct Arguments {
    /// The problem, as -p takes it
    #[arg(value_name = "PROBLEM", conflicts_with = "problem")]
    named: Option<PathBuf>,
    /// The value of every size, as far as its bounds allow, or of one as in N=1000; `max` is the
    /// largest. May be repeated [default: up to 10]
    #[arg(long, value_name = "[NAME=]VALUE")]
    size: Vec<SizeArgument>,
    /// One of the spec's own shapes, or a built-in one such as random, min, max, ascending, path, star,
    /// primes or unordered-map
    #[arg(long, value_name = "NAME")]
    shape: Option<String>,
    /// How many inputs
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = value_parser!(u64).range(1..=10_000))]
    count: u64,
    /// Write cases, with the reference's answers, into this folder instead of printing inputs
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make the cases listed under `generated` in tribunal.yaml again, in place or under --out
    #[arg(long, conflicts_with_all = ["size", "shape", "count"])]
    rebuild: bool,
    /// Like --rebuild, but only tell whether they come out the same
    #[arg(long, conflicts_with_all = ["size", "shape", "count", "out"])]
    check: bool,
    /// Write the reference's answer for each case that has none, and report those that it disagrees with
    #[arg(long, conflicts_with_all = ["size", "shape", "count", "out", "rebuild", "check"])]
    answers: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    inputs: InputOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let mut options = arguments.problem.clone();
    options.problem = arguments.named.clone().or(options.problem);
    let problem = arguments
        .inputs
        .problem_with_nearby_cases(&options, session, None)?;
    session.phase("generating");
    let judge = Judge::new(session.context()?, &problem)?;
    let mut tools = arguments.inputs.tools(&problem, &judge)?;
    // Cases that are written into a subtask's folder keep to its bounds.
    if let (Some(spec), Some(out), false) = (&tools.spec, &arguments.out, arguments.rebuild)
        && let Some(name) = case_name_in(out, &problem)
    {
        tools.spec = Some(problem.spec_within(spec, &problem.subtasks_of(&name))?);
    }
    if arguments.answers {
        fill_in_answers(arguments, &tools, &judge, session)
    } else if arguments.rebuild || arguments.check {
        rebuild(arguments, &tools, session)
    } else {
        generate(arguments, &tools, session)
    }
}

/// The name of a case in `folder`, or the folder's own name within `data/` if it has no case yet.
fn case_name_in(folder: &Path, problem: &Problem) -> Option<String> {
    let folder = std::path::absolute(folder).ok()?;
    let existing = folder.ancestors().find(|ancestor| ancestor.exists())?;
    let folder = real_path_or_given(existing).join(folder.strip_prefix(existing).ok()?);
    let lies_there = |case: &&Case| {
        let parent = case.input.path().and_then(Path::parent);
        parent.is_some_and(|parent| real_path_or_given(parent) == folder)
    };
    if let Some(case) = problem.cases().iter().find(lies_there) {
        return Some(case.name.clone());
    }
    let name = folder
        .strip_prefix(real_path_or_given(&problem.root).join("data"))
        .ok()?;
    Some(name.to_string_lossy().into_owned())
}

fn generate(arguments: &Arguments, tools: &InputTools<'_>, session: &Session) -> Result<Exit> {
    require_inputs(tools)?;
    let spec = tools.drawing_spec();
    let choice = InputChoice::new(spec, &arguments.size, arguments.shape.as_deref())?;
    let seed = arguments.inputs.seed();
    let prints_bare_inputs = arguments.out.is_none() && !session.options.json;
    let mut worker = InputWorker::new(tools);
    let mut cases: Vec<GeneratedCase> = Vec::new();
    let mut paths: Vec<String> = Vec::new();
    for index in 0..arguments.count {
        let input = worker.valid_input(&InputRequest {
            draw: choice.request(),
            generator_size: choice.generator_size(),
            seed,
            number: index,
            last_retry: None,
        })?;
        if let Some(spec) = spec {
            choice.require_met(spec, &input)?;
        }
        if prints_bare_inputs {
            session.clear_progress();
            output::print_bytes(&input)?;
            continue;
        }
        let answer = worker.answer(&input, &format!("input {}", index + 1))?;
        if let Some(folder) = &arguments.out {
            let path = save_case(folder, &format!("gen-{seed}"), &input, answer.as_deref())?;
            paths.push(short_path(&path));
            cases.push(GeneratedCase::Written {
                path: short_path(&path),
            });
        } else {
            cases.push(GeneratedCase::inline(&input, answer.as_deref()));
        }
    }
    if arguments.out.is_some() && tools.reference.is_none() {
        session.note("no answers were written; give a --reference for them");
    }
    session.print(
        || json::generate::Document { seed, cases },
        || terminal::generate::written(&paths),
    )?;
    Ok(Exit::Passed)
}

fn fill_in_answers(
    arguments: &Arguments,
    tools: &InputTools<'_>,
    judge: &Judge<'_>,
    session: &Session,
) -> Result<Exit> {
    let problem = tools.problem;
    problem.require_cases()?;
    let has_plain_runs = problem.plan.jury.interactor.is_none()
        && problem.plan.rules.max_passes == 1
        && problem
            .cases()
            .iter()
            .all(|case| case.rules.args.is_empty() && case.work_files.is_empty());
    if !has_plain_runs {
        return Err(Error::input("--answers takes no problem that is interactive, has passes, or gives cases arguments or files")
            .help("`tribunal verify` checks its answers"));
    }
    if problem.root.starts_with(session.cache.root())
        && problem.cases().iter().any(|case| case.answer.is_none())
    {
        return Err(Error::input("answers cannot be written into a zip")
            .help("unpack it, and give the folder"));
    }
    let filled = inputs::fill_in_answers(tools, judge)?;
    for disagreement in &filled.disagreements {
        session.warn(disagreement);
    }
    let paths: Vec<String> = filled.written.iter().map(|path| short_path(path)).collect();
    let cases = paths
        .iter()
        .map(|path| GeneratedCase::Written { path: path.clone() })
        .collect();
    session.print(
        || json::generate::Document {
            seed: arguments.inputs.seed(),
            cases,
        },
        || terminal::generate::written(&paths),
    )?;
    Ok(Exit::passed_if(filled.disagreements.is_empty()))
}

fn rebuild(arguments: &Arguments, tools: &InputTools<'_>, session: &Session) -> Result<Exit> {
    let problem = tools.problem;
    // A bundled or zipped problem is unpacked in the cache, and has no folder of its own to write to.
    let is_in_cache = problem.root.starts_with(session.cache.root());
    let destination = match &arguments.out {
        Some(folder) => Some(folder.clone()),
        None if arguments.check || is_in_cache => None,
        None => Some(problem.root.join("data")),
    };
    let rebuild = inputs::rebuild(tools, destination.as_deref())?;
    session.print(
        || json::generate::rebuild(problem, &rebuild),
        || terminal::generate::rebuild(&rebuild),
    )?;
    Ok(Exit::passed_if(rebuild.is_ok()))
}
