//! Tries the spec, the validators and the reference on the problem's samples. A search with a wrong
//! reference or a misstated spec would only raise false alarms.

use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::Program;
use crate::inputs::{InputTools, InputWorker};
use crate::judge::{CaseResult, CaseRunner};
use crate::problem::{Case, Problem};
use std::sync::Arc;

const MOST_SAMPLES: usize = 8;
/// Each timeout of the reference costs a time limit, so the longer samples are left out after so many.
const MOST_TIMEOUTS: usize = 2;
const LARGEST_SAMPLE: Size = Size::kib(64);
/// How `--save` names its cases. They are no samples, since a replay would then search differently.
pub const SAVED_CASE_PREFIX: &str = "stress";

/// A sample that a search may use as an input.
pub struct Sample {
    pub name: String,
    pub input: Arc<[u8]>,
}

/// The samples that are valid and that the reference answers in time. Fails if the reference gets
/// one of them wrong. `is_small_enough` tells which inputs `--max-size` allows.
pub fn checked_samples(
    tools: &InputTools<'_>,
    program: &Program,
    is_small_enough: impl Fn(&[u8]) -> bool,
) -> Result<Vec<Sample>> {
    let context = &tools.judge.context;
    context.phase("checking the samples", None);
    let mut worker = InputWorker::warm(tools);
    let mut samples: Vec<Sample> = Vec::new();
    let mut timeouts = 0;
    for case in sample_cases(tools.problem) {
        let sample = Sample {
            name: case.name.clone(),
            input: case.input.read_all("a sample")?.into(),
        };
        let place = place_of(case);
        let is_searched =
            is_allowed(&mut worker, &sample.input, &place)? && is_small_enough(&sample.input);
        match &tools.reference {
            Some(reference) => match try_sample(tools, reference, case)? {
                SampleResult::Passed => {}
                SampleResult::TooSlow => {
                    context.note(&format!(
                        "the reference ran out of time or memory on the sample {place}"
                    ));
                    timeouts += 1;
                    if timeouts == MOST_TIMEOUTS {
                        break;
                    }
                    continue;
                }
                SampleResult::Failed(result) => {
                    let error = failed_sample(&reference.label, &place, &result);
                    // A reference may be written only for the inputs that are searched.
                    if is_searched && !may_be_of_another_problem(tools, program, case)? {
                        return Err(error);
                    }
                    context.warn(&error.cause);
                    continue;
                }
            },
            None if is_searched => warn_of_wrong_answer(tools, program, case)?,
            None => {}
        }
        if is_searched && case.work_files.is_empty() {
            samples.push(sample);
        }
    }
    Ok(samples)
}

enum SampleResult {
    Passed,
    /// It ran out of time or memory, as a brute force may.
    TooSlow,
    Failed(Box<CaseResult>),
}

fn try_sample(tools: &InputTools<'_>, program: &Program, case: &Case) -> Result<SampleResult> {
    let mut runner = CaseRunner::without_memory_figures(tools.judge, program);
    let result = runner.judge(case, &tools.judge.limits(program, case)?)?;
    Ok(match result.verdict {
        Verdict::TimeLimit | Verdict::MemoryLimit => SampleResult::TooSlow,
        verdict if verdict.is_failure() => SampleResult::Failed(Box::new(result)),
        _ => SampleResult::Passed,
    })
}

/// Whether nothing ties a sample that the reference fails to this problem: no spec or validator has
/// accepted it, and `program` fails it too. A contest's folder holds the cases of several problems.
fn may_be_of_another_problem(
    tools: &InputTools<'_>,
    program: &Program,
    case: &Case,
) -> Result<bool> {
    if tools.spec.is_some() || !tools.validators.is_empty() {
        return Ok(false);
    }
    Ok(matches!(
        try_sample(tools, program, case)?,
        SampleResult::Failed(_)
    ))
}

/// Without a reference the search checks no output, but a sample has its answer.
fn warn_of_wrong_answer(tools: &InputTools<'_>, program: &Program, case: &Case) -> Result<()> {
    if !tools.checks_outputs()
        && let SampleResult::Failed(result) = try_sample(tools, program, case)?
        && result.verdict == Verdict::WrongAnswer
    {
        tools.judge.context.warn(&format!(
            "{} gets WA on the sample {}; `tribunal test` shows the difference",
            program.label,
            place_of(case)
        ));
    }
    Ok(())
}

/// The path of a sample's input, since a name such as `1` says little.
fn place_of(case: &Case) -> String {
    case.input
        .path()
        .map_or_else(|| case.name.clone(), short_path)
}

/// The first small cases that are marked as samples, or of all cases if none is marked. The shortest
/// come first, since a brute force may be too slow for the others.
fn sample_cases(problem: &Problem) -> Vec<&Case> {
    let has_marked_samples = problem.cases().iter().any(|case| case.is_sample);
    let is_saved = |case: &Case| {
        let file_name = case.name.rsplit('/').next().unwrap_or_default();
        let suffix = file_name.strip_prefix(SAVED_CASE_PREFIX);
        suffix.is_some_and(|suffix| suffix.starts_with('-'))
    };
    let cases = problem.cases().iter();
    let mut samples: Vec<&Case> = cases
        .filter(move |case| (case.is_sample || !has_marked_samples) && !is_saved(case))
        .filter(|case| case.input.size().is_ok_and(|size| size <= LARGEST_SAMPLE))
        .take(MOST_SAMPLES)
        .collect();
    samples.sort_by_cached_key(|case| case.input.size().ok());
    samples
}

/// Whether the spec and the validators accept the sample at `place`. A refusal is only a warning, since a search
/// may be narrowed on purpose.
fn is_allowed(worker: &mut InputWorker<'_>, input: &Arc<[u8]>, place: &str) -> Result<bool> {
    let tools = worker.tools;
    let context = &tools.judge.context;
    if let Some(spec) = &tools.spec
        && let Err(why) = spec.read(input, place)
    {
        // A spec from a statement has been checked on the samples as it was read.
        if !spec.is_from_statement() {
            let why = why.lines().next().unwrap_or_default();
            context.warn(&format!("the spec refuses the sample {why}"));
        }
        return Ok(false);
    }
    let rejection = worker.rejection_reason(input, place)?;
    if let Some(why) = &rejection {
        context.warn(&format!("the validator refuses the sample {why}"));
    }
    Ok(rejection.is_none())
}

fn failed_sample(reference: &str, place: &str, result: &CaseResult) -> Error {
    let CaseResult {
        verdict, message, ..
    } = result;
    if *verdict == Verdict::JudgeError {
        return Error::judge(format!(
            "with the reference on the sample {place}: {message}"
        ))
        .help("this is not the submission's fault; remove the cause and run again");
    }
    Error::judge(format!(
        "the reference {reference} gets {verdict} on the sample {place}: {message}"
    ))
    .help(
        "correct the reference, or give --checker if several answers are right; --no-samples \
         searches all the same",
    )
}
