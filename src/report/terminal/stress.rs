//! The result of `tribunal stress`.

use super::failure;
use super::fit::prose;
use super::style::{self, BOLD, CAUTION, DIM, GOOD, dot_separated, paint};
use crate::base::text::printable;
use crate::base::units::{counted, show_time};
use crate::report::model::StressReport;
use crate::stress::{Coverage, Finding, Shrinking};

pub fn render(report: &StressReport<'_>) -> String {
    let mut programs = paint(BOLD, printable(report.submission));
    if let Some(reference) = report.reference {
        programs += &format!(" against {}", printable(reference));
    }
    let heading = dot_separated(&[programs, format!("seed {}", report.seed)]);
    let body = match (report.finding, report.coverage) {
        (Some(finding), _) => counterexample(report, finding),
        (None, Some(coverage)) => search_without_failure(coverage),
        (None, None) => format!(
            "{} The program passes this input, so there is nothing to shrink.\n",
            paint(GOOD.bold(), "No failure.")
        ),
    };
    let mut text = format!("{heading}\n\n{body}");
    if !report.checks_outputs {
        let caveat = "Outputs were not checked, only crashes and limits; --reference names a \
                      program to compare with.";
        text += &prose(&format!("{}\n", paint(CAUTION, caveat)));
    }
    text
}

/// The failing input, how it was found and shrunk, and how to get it again.
fn counterexample(report: &StressReport<'_>, finding: &Finding) -> String {
    let result = &finding.failure.result;
    let mut text = prose(&format!(
        "{} {}: {}\n",
        style::verdict(result.verdict),
        result.verdict.words(),
        result.message
    ));
    if let Some(details) = &result.details {
        text += &failure::details(details, report.saved.as_deref(), failure::Medium::Terminal);
    }
    text += &doubts_about_validity(report.unchecked_rules);

    let mut steps: Vec<String> = Vec::new();
    if let Some(coverage) = report.coverage {
        let time = show_time(coverage.elapsed);
        steps.push(match &coverage.failed_sample {
            Some(name) => format!(
                "found in the sample {} (--no-samples skips it)",
                printable(name)
            ),
            None => format!("found by try {} in {time}", coverage.iterations),
        });
    }
    steps.push(shrinking_summary(finding));
    text += &prose(&format!("\n{}\n", dot_separated(&steps)));
    if let Some(caveat) = shrinking_caveat(finding.shrinking) {
        text += &prose(&format!("{}\n", paint(CAUTION, caveat)));
    }

    text += &format!("{} {}\n", paint(DIM, "replay:"), printable(&report.replay));
    if report.saved.is_none() {
        text += &format!("{}\n", paint(DIM, "Add --save DIR to keep it as a case."));
    }
    text
}

/// Lists the statement's sentences that the counterexample may break.
fn doubts_about_validity(unchecked_rules: &[String]) -> String {
    if unchecked_rules.is_empty() {
        return String::new();
    }
    let heading = "This input is possibly invalid. Check it against what the spec leaves out:";
    let mut text = format!("\n{}\n", paint(CAUTION, heading));
    for sentence in unchecked_rules {
        text += &prose(&format!("  - {}\n", printable(sentence)));
    }
    text
}

fn shrinking_summary(finding: &Finding) -> String {
    let length = finding.failure.input.len();
    let size = counted(length, "byte");
    if finding.original_bytes > length {
        let time = show_time(finding.shrink_time);
        format!("shrunk from {} to {size} in {time}", finding.original_bytes)
    } else if finding.shrinking == Shrinking::Finished {
        let tries = finding.shrink_tries;
        format!("{size}; none of {tries} tries found a shorter one")
    } else {
        size
    }
}

/// Why a shorter counterexample may exist, and what to try.
fn shrinking_caveat(shrinking: Shrinking) -> Option<&'static str> {
    match shrinking {
        Shrinking::Finished | Shrinking::Off => None,
        Shrinking::OutOfTime => {
            Some("Shrinking ran out of time; a larger --shrink-budget may get further.")
        }
        Shrinking::Interrupted => {
            Some("Shrinking was interrupted; this is the shortest input so far.")
        }
        Shrinking::RegeneratedOnly => {
            Some("With a --spec or a --validator, the input itself could be cut down.")
        }
        Shrinking::Flaky => Some(
            "The program does not fail every time; `tribunal test --debug` finds undefined \
             behaviour.",
        ),
    }
}

/// How many inputs passed, how large they were, and how many were skipped.
fn search_without_failure(coverage: &Coverage) -> String {
    let rate = coverage.passed as f64 / coverage.elapsed.as_secs_f64();
    let mut text = format!(
        "{} on {} in {} ({rate:.0} a second)\n",
        paint(GOOD.bold(), "No failure"),
        counted(coverage.passed as usize, "input"),
        show_time(coverage.elapsed)
    );
    text += &sizes_tried(coverage);
    prose(&(text + &skipped_inputs(coverage)))
}

fn sizes_tried(coverage: &Coverage) -> String {
    let mut text = String::new();
    if let Some((min, max)) = coverage.length_range {
        text += &format!("  inputs of {min} to {max} bytes\n");
    }
    for (variable, range) in &coverage.sizes {
        let Some((min, max)) = *range else { continue };
        text += &format!("  {} from {min} to {max}", printable(&variable.name));
        if max < variable.max {
            text += &paint(CAUTION, format!(" (it may reach {})", variable.max));
        }
        text.push('\n');
    }
    text
}

fn skipped_inputs(coverage: &Coverage) -> String {
    let mut text = String::new();
    if coverage.too_slow > 0 {
        let count = coverage.too_slow;
        text += &format!("  skipped {count} on which the reference ran out of time or memory");
        if coverage.too_large > 0 {
            text += &format!(", and {} as large or larger", coverage.too_large);
        }
        text.push('\n');
    }
    if coverage.invalid > 0 {
        let count = coverage.invalid;
        text += &format!("  skipped {count} that turned out not to be valid\n");
    }
    if coverage.invalid > coverage.known_valid && coverage.passed > coverage.known_valid {
        let caveat = format!(
            "only {} of those that passed were validated, and most others are probably invalid",
            coverage.known_valid
        );
        text += &format!("  {}\n", paint(CAUTION, caveat));
    }
    if coverage.reference_crashes > 0 {
        let count = coverage.reference_crashes;
        text += &format!(
            "  skipped {count} on which the reference crashed, probably because they break a rule \
             that the spec leaves out\n"
        );
    }
    text
}
