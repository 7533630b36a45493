//! What verifying found in one problem.

use super::{hacking, solutions};
use crate::base::text::printable;
use crate::base::units::{counted, show_time};
use crate::problem::{Problem, TimeLimitSource};
use crate::report::model::{Unverified, VerifyOutcome};
use crate::report::terminal::excerpt;
use crate::report::terminal::fit::{prose, prose_in_first_line};
use crate::report::terminal::style::{self, BOLD, cross, dot_separated, paint, tick, warning_sign};
use crate::verify::Verification;
use crate::verify::hack::Counterexample;

/// How many faults are listed, and how many warnings.
const MAX_FINDINGS: usize = 10;
const MAX_ERROR_LINES: usize = 12;

pub fn render(outcome: &VerifyOutcome) -> String {
    match outcome {
        Ok(verification) => verified(verification),
        Err(unverified) => not_verified(unverified),
    }
}

fn not_verified(Unverified { id, error }: &Unverified) -> String {
    let message = format!("not verified: {}", error.with_help());
    format!(
        "{} {}\n{}\n",
        cross(),
        paint(BOLD, printable(id)),
        prose_in_first_line(&excerpt::first_lines(&message, MAX_ERROR_LINES))
    )
}

fn verified(verification: &Verification) -> String {
    let problem = &verification.problem;
    let findings = &verification.findings;
    let mut text = heading(problem);
    // The counterexamples are shown further down, with their inputs.
    let counterexamples: Vec<String> = verification
        .hacking
        .iter()
        .flat_map(|hacking| &hacking.counterexamples)
        .map(Counterexample::in_words)
        .collect();
    let without_counterexamples = |all: &[String]| -> Vec<String> {
        all.iter()
            .filter(|finding| !counterexamples.contains(finding))
            .cloned()
            .collect()
    };
    let faults = without_counterexamples(&findings.faults);
    text += &input_validation(problem, findings.validated, &faults);
    text += &finding_list(&faults, &cross(), "more fault");
    text += &finding_list(
        &without_counterexamples(&findings.warnings),
        &warning_sign(),
        "more warning",
    );
    if !verification.solutions.is_empty() {
        text += &solutions::table(problem, &verification.solutions);
    }
    if let Some(hacking) = &verification.hacking {
        text += &hacking::render(hacking);
    }
    text + "\n"
}

fn heading(problem: &Problem) -> String {
    let mut parts = vec![paint(BOLD, printable(&problem.id))];
    let title = problem.title("en");
    if title != problem.id {
        parts.push(printable(title));
    }
    let time_limit = show_time(problem.time_limit());
    let source = match problem.time_limit_source {
        TimeLimitSource::Derived => " (from the solutions)",
        TimeLimitSource::Default => " (default)",
        _ => "",
    };
    parts.push(format!("{time_limit}{source}, {}", problem.memory_limit()));
    dot_separated(&parts) + "\n"
}

/// A line that says that the inputs are valid, or that there is no validator. In other cases the
/// faults and the warnings tell what happened.
fn input_validation(problem: &Problem, is_validated: bool, faults: &[String]) -> String {
    if problem.validators.is_empty() && !is_validated {
        let sign = warning_sign();
        return format!("  {sign} the inputs were not validated: there is no input validator\n");
    }
    if !is_validated || !faults.is_empty() {
        return String::new();
    }
    let mut line = format!(
        "  {} {} valid",
        tick(),
        counted(problem.cases().len(), "input")
    );
    if !problem.invalid_inputs.is_empty() {
        let invalid = counted(problem.invalid_inputs.len(), "invalid one");
        line += &format!(", {invalid} refused");
    }
    line + "\n"
}

/// The first findings, each after `sign`. The others are counted as `omitted_noun`.
fn finding_list(findings: &[String], sign: &str, omitted_noun: &str) -> String {
    let mut text = String::new();
    for finding in findings.iter().take(MAX_FINDINGS) {
        text += &prose(&format!("  {sign} {}\n", printable(finding)));
    }
    if findings.len() > MAX_FINDINGS {
        let omitted = style::omitted(findings.len() - MAX_FINDINGS, omitted_noun);
        text += &format!("    {omitted}\n");
    }
    text
}
