//! Whether the way that outputs are judged can tell right from wrong.

use super::findings::Findings;
use crate::base::data::Data;
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::formats::is_icpc_package;
use crate::judge::Judge;
use crate::problem::{Case, ExampleOutput, Problem};
use std::collections::HashSet;

/// Only a case with an answer up to this size is used to probe the checker.
const LARGEST_PROBED_ANSWER: Size = Size::mib(1);
/// More than any buffer that a checker might keep for one token.
const HUGE_TOKEN_LENGTH: usize = 1 << 20;
/// Fewer cases may have one answer by chance.
const FEWEST_EQUAL_ANSWERS: usize = 3;
/// From this error up, hardly any number is wrong.
const SUSPECT_TOLERANCE: f64 = 1.0;

pub fn inspect(judge: &Judge<'_>, problem: &Problem, findings: &mut Findings) -> Result<()> {
    let jury = &problem.plan.jury;
    if jury.interactor.is_some() || problem.plan.rules.max_passes > 1 {
        return Ok(());
    }
    findings.faults.extend(wrong_shown_outputs(judge, problem)?);
    if jury.checker.is_some() {
        findings
            .warnings
            .extend(wrong_shown_answers(judge, problem)?);
        findings.warnings.extend(probe_checker(judge, problem)?);
    } else {
        findings.warnings.extend(comparison_warnings(problem)?);
    }
    Ok(())
}

/// An ICPC package's statement shows a sample's `.out` in place of its answer.
fn wrong_shown_outputs(judge: &Judge<'_>, problem: &Problem) -> Result<Vec<String>> {
    let mut faults: Vec<String> = Vec::new();
    if !is_icpc_package(&problem.root) {
        return Ok(faults);
    }
    for case in problem
        .cases()
        .iter()
        .filter(|case| case.is_sample && case.answer.is_some())
    {
        let shown = case.input.path().map(|input| input.with_extension("out"));
        if let Some(shown) = shown.filter(|path| path.is_file()) {
            let (verdict, message) = verdict_on(Data::File(shown), case, judge)?;
            if verdict != Verdict::Accepted {
                faults.push(format!(
                    "{}.out, which the statement shows, gets {verdict}: {message}",
                    case.name
                ));
            }
        }
    }
    Ok(faults)
}

/// A checker need not accept an answer as an output, unless the statement shows it as one.
fn wrong_shown_answers(judge: &Judge<'_>, problem: &Problem) -> Result<Vec<String>> {
    let mut warnings: Vec<String> = Vec::new();
    if !is_icpc_package(&problem.root) {
        return Ok(warnings);
    }
    for case in problem.cases().iter().filter(|case| case.is_sample) {
        let has_file = |extension: &str| {
            case.input
                .path()
                .is_some_and(|input| input.with_extension(extension).is_file())
        };
        if let Some(answer) = &case.answer
            && !has_file("out")
            && !has_file("ans.statement")
            && let (verdict, message) = verdict_on(answer.clone(), case, judge)?
            && verdict != Verdict::Accepted
        {
            warnings.push(format!(
                "{}.ans, which the statement shows, gets {verdict}: {message}",
                case.name
            ));
        }
    }
    Ok(warnings)
}

/// Gives the checker the broken outputs that contestants print. It should reject each.
fn probe_checker(judge: &Judge<'_>, problem: &Problem) -> Result<Vec<String>> {
    let mut warnings: Vec<String> = Vec::new();
    let Some((case, answer)) = first_short_answer(problem)? else {
        return Ok(warnings);
    };
    for (description, output) in broken_outputs(&answer) {
        match verdict_on(Data::Bytes(output.into()), case, judge)? {
            (Verdict::Accepted, _) => warnings.push(format!(
                "the checker accepts {description} on {}",
                case.name
            )),
            (Verdict::JudgeError, message) => {
                warnings.push(format!("for {description} on {}, {message}", case.name))
            }
            _ => {}
        }
    }
    Ok(warnings)
}

/// The first case whose answer is short and not blank, with that answer.
fn first_short_answer(problem: &Problem) -> Result<Option<(&Case, Vec<u8>)>> {
    for case in problem.cases() {
        if let Some(answer) = &case.answer
            && answer.size()? <= LARGEST_PROBED_ANSWER
        {
            let bytes = answer.read_all("an answer")?;
            if !bytes.trim_ascii().is_empty() {
                return Ok(Some((case, bytes)));
            }
        }
    }
    Ok(None)
}

fn broken_outputs(answer: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let mut outputs = vec![
        ("an empty output", Vec::new()),
        ("the answer printed twice", [answer, b"\n", answer].concat()),
        (
            "a number with a million digits",
            vec![b'9'; HUGE_TOKEN_LENGTH],
        ),
        (
            "an output of stray words",
            b"Please enter a number:\n".to_vec(),
        ),
    ];
    let answer = answer.trim_ascii();
    if let Some(last_gap) = answer.iter().rposition(u8::is_ascii_whitespace) {
        outputs.push((
            "the answer without its last token",
            answer[..=last_gap].to_vec(),
        ));
    }
    outputs
}

fn verdict_on(output: Data, case: &Case, judge: &Judge<'_>) -> Result<(Verdict, String)> {
    judge.check_example(&ExampleOutput {
        case: case.clone(),
        output,
        is_valid: false,
    })
}

fn comparison_warnings(problem: &Problem) -> Result<Vec<String>> {
    let mut warnings: Vec<String> = Vec::new();
    let tolerances = problem
        .cases()
        .iter()
        .filter_map(|case| case.rules.comparison.tolerance);
    let errors = tolerances.flat_map(|tolerance| [tolerance.absolute, tolerance.relative]);
    let largest = errors.fold(0.0, f64::max);
    if largest >= SUSPECT_TOLERANCE {
        warnings.push(format!(
            "the tolerance is {largest:e}, so hardly any number is wrong; is a minus sign missing?"
        ));
    }
    let answers: Vec<&Data> = problem
        .cases()
        .iter()
        .filter_map(|case| case.answer.as_ref())
        .collect();
    let distinct: HashSet<Digest> = answers
        .iter()
        .map(|answer| answer.digest())
        .collect::<Result<_>>()?;
    if answers.len() >= FEWEST_EQUAL_ANSWERS && distinct.len() == 1 {
        warnings.push("every case has the same answer, so a constant passes".to_owned());
    }
    Ok(warnings)
}
