//! One problem's section of the results page: the submissions' times, and the hardest cases.

use super::markup::{omitted, verdict_class};
use super::submission;
use crate::base::text::printable;
use crate::base::units::{millis, show_time};
use crate::base::verdict::Verdict;
use crate::grade::{Gradebook, Row};
use crate::problem::Problem;
use crate::report::html::plot::{Marker, Plot, PlotPoint, even_position};
use crate::report::model::grade::case_label;
use maud::{Markup, html};
use std::cmp::Reverse;

const MAX_PLOTTED_SUBMISSIONS: usize = 250;
const MAX_HARDEST_CASES: usize = 6;
const MAX_SLOWEST_SUBMISSIONS: usize = 5;

/// A case, and how many submissions failed it.
struct FailedCase {
    label: String,
    failures: usize,
}

/// The section of the gradebook's problem at `index`.
pub fn section(book: &Gradebook<'_>, index: usize) -> Markup {
    let problem = &book.problems[index];
    let mut rows: Vec<&Row<'_>> = book
        .rows
        .iter()
        .filter(|row| row.attempt.problem == index && row.is_handed_in())
        .collect();
    let submitted = rows.len();
    let accepted = rows
        .iter()
        .filter(|row| row.verdict() == Verdict::Accepted)
        .count();
    // The plot and the hardest cases count only submissions that ran without a judge error.
    rows.retain(|row| row.judgement.diagnostics.is_none() && row.judged_score.is_some());
    rows.sort_by_cached_key(|row| row.judgement.max_time());
    let hardest = hardest_cases(problem, &rows);
    let plot = time_plot(book, problem, &rows);
    html! {
        section {
            h2 { (problem.title("en")) }
            p.faint {
                (problem.id)
                " · " (show_time(problem.time_limit()))
                " · " (problem.memory_limit())
                " · " (accepted) " of " (submitted) " accepted"
            }
            .tiles {
                div { h3 { "Time on the slowest case that was run" } (plot.svg()) (legend()) }
                div { h3 { "Cases that failed most people" } (failure_table(&hardest, submitted)) }
                div { h3 { "Slowest submissions" } (slowest_table(book, &rows)) }
            }
        }
    }
}

/// The cases that any of `rows` failed, the hardest first.
fn hardest_cases(problem: &Problem, rows: &[&Row<'_>]) -> Vec<FailedCase> {
    let mut failed: Vec<FailedCase> = Vec::new();
    for (index, case) in problem.cases().iter().enumerate() {
        let verdicts = rows.iter().map(|row| row.judgement.cases[index].verdict);
        let failures = verdicts.filter(|verdict| verdict.is_failure()).count();
        if failures > 0 {
            failed.push(FailedCase {
                label: case_label(index + 1, case),
                failures,
            });
        }
    }
    failed.sort_by_key(|case| Reverse(case.failures));

    failed
}

fn failure_table(cases: &[FailedCase], submitted: usize) -> Markup {
    html! {
        @if cases.is_empty() { p.faint { "None." } }
        table {
            @for case in cases.iter().take(MAX_HARDEST_CASES) {
                tr {
                    td { (case.label) }
                    td { progress value=(case.failures) max=(submitted) {} }
                    td.number { (case.failures) }
                }
            }
        }
        (omitted(cases.len(), MAX_HARDEST_CASES))
    }
}

/// `rows` has the fastest first.
fn slowest_table(book: &Gradebook<'_>, rows: &[&Row<'_>]) -> Markup {
    html! {
        table {
            @for row in rows.iter().rev().take(MAX_SLOWEST_SUBMISSIONS) {
                tr {
                    td { (printable(book.names(row).0)) }
                    td { button.badge.(verdict_class(row.verdict())) value=(submission::address(book, row)) { (row.verdict()) } }
                    td.number { (show_time(row.judgement.max_time())) }
                }
            }
        }
        (omitted(rows.len(), MAX_SLOWEST_SUBMISSIONS))
    }
}

/// Each submission's time on its slowest case. `rows` has the fastest first. A large class is thinned evenly.
fn time_plot(book: &Gradebook<'_>, problem: &Problem, rows: &[&Row<'_>]) -> Plot {
    let step = rows.len().div_ceil(MAX_PLOTTED_SUBMISSIONS).max(1);
    let mut points: Vec<PlotPoint> = Vec::new();
    // From the slowest down, so that thinning keeps the slowest.
    for (index, row) in rows.iter().enumerate().rev().step_by(step) {
        let (contestant, _problem) = book.names(row);
        let time = row.judgement.max_time();
        points.push(PlotPoint {
            position: even_position(index, rows.len()),
            times_ms: [millis(time); 3],
            marker: Marker::Measured,
            class: verdict_class(row.verdict()),
            tooltip: format!("{contestant}: {}, {}", row.verdict(), show_time(time)),
        });
    }
    Plot {
        points,
        limit: problem.time_limit(),
        ticks: Vec::new(),
        caption: "submissions, fastest first".to_owned(),
    }
}

fn legend() -> Markup {
    html! {
        p.legend {
            span.good { "● " } "accepted"
            span.caution { "● " } "over a limit"
            span.bad { "● " } "wrong or crashed"
        }
    }
}
