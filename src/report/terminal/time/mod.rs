//! The result of `tribunal time`.

mod cases;
mod curve;
mod growth;
mod side_by_side;
mod submission;
mod suggestion;

use super::fit::prose;
use super::style::{CAUTION, paint};
use crate::report::model::TimeReport;
use crate::report::model::time_wording::ONLY_THESE_CASES;

pub fn render(report: &TimeReport<'_>) -> String {
    let mut sections: Vec<String> = Vec::new();
    for not_compiled in report.not_compiled {
        sections.push(submission::compile_error(not_compiled));
    }
    for (timed, saved) in report.results.iter().zip(report.saved) {
        sections.push(submission::render(report, timed, saved.as_deref()));
    }
    if report.results.len() > 1 {
        sections.push(side_by_side::render(report.results));
    }
    if let Some(suggestion) = report.suggestion {
        sections.push(suggestion::render(suggestion));
    }
    if report.was_interrupted {
        sections.push(paint(CAUTION, "Interrupted: this is what was measured so far.") + "\n");
    }
    let mut text = sections.join("\n");
    if report.holds_only_for_cases() {
        text += &prose(&format!("{}\n", paint(CAUTION, ONLY_THESE_CASES)));
    }
    text
}
