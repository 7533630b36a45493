//! One submission's details on the results page: why it failed, its cases and its source.

use super::markup::{omitted, printable_text, shown_sources, verdict_class};
use crate::base::text::printable;
use crate::base::units::{counted, show_time};
use crate::base::verdict::Verdict;
use crate::grade::{Gradebook, Row};
use crate::judge::{FailureDetails, Judgement};
use crate::problem::Problem;
use crate::report::model::grade::{case_label, deciding_case, failed_cases};
use crate::report::model::mark::{explanation, local_time};
use crate::report::terminal::style::without_colours;
use crate::report::terminal::{failure, groups};
use maud::{Markup, html};

/// If a problem has more cases than this, only those that were not accepted are listed.
const MAX_LISTED_CASES: usize = 100;

/// It is made of names, so that a link still holds after a regrade.
pub fn address(book: &Gradebook<'_>, row: &Row<'_>) -> String {
    let (contestant, problem) = book.names(row);
    printable(format!("{contestant}/{problem}"))
}

pub fn details(book: &Gradebook<'_>, row: &Row<'_>) -> Markup {
    let (contestant, problem_id) = book.names(row);
    let max_score = book.max_score(row.attempt.problem);
    html! {
        h2 {
            (printable(contestant)) " on " (problem_id) " "
            @if row.is_handed_in() { span.badge.(verdict_class(row.verdict())) { (row.verdict().words()) } }
        }
        p {
            @if let Some(score) = row.score() { b { "Mark: " (groups::score_out_of(score, max_score)) } }
            @if let Some(words) = explanation(book, row) { " · " (words) }
        }
        @if row.is_handed_in() { (attempt(book, row)) }
    }
}

fn attempt(book: &Gradebook<'_>, row: &Row<'_>) -> Markup {
    let problem = &book.problems[row.attempt.problem];
    let sources = shown_sources(row.attempt, problem);
    html! {
        p.faint {
            (printable(&row.attempt.display_path))
            @if let Some(time) = book.marking.submitted_at(row.attempt) { " · " (local_time(book, time)) }
            @if row.attempts > 1 { " · one of " (row.attempts) " attempts" }
        }
        @if let Some(diagnostics) = &row.judgement.diagnostics {
            pre { (printable_text(diagnostics)) }
        } @else {
            @let group_table = without_colours(&groups::table(problem, &row.judgement));
            @if !group_table.is_empty() { pre { (group_table) } }
            (failures(book, row))
            (case_list(problem, &row.judgement))
        }
        @for source in &sources.files {
            h3 { (source.name) }
            pre.source { code { (printable_text(&source.text)) } }
        }
        @if sources.is_cut { p.faint { "… (cut here)" } }
    }
}

/// Each failing case whose details were kept. The one that decided the verdict is unfolded.
fn failures(book: &Gradebook<'_>, row: &Row<'_>) -> Markup {
    let deciding = deciding_case(book, row).map(|judged| judged.number);
    let mut failed = failed_cases(book, row);
    let count = failed.len();
    failed.retain(|judged| judged.result.details.is_some() || Some(judged.number) == deciding);
    html! {
        @for judged in &failed {
            details open[Some(judged.number) == deciding] {
                summary { b { (case_label(judged.number, judged.case)) } ": " (judged.result.message) }
                @if let Some(details) = &judged.result.details { (failure_details(details)) }
            }
        }
        (omitted(count, failed.len()))
    }
}

/// A summary of the cases, which unfolds into a line for each.
fn case_list(problem: &Problem, judgement: &Judgement) -> Markup {
    html! {
        details {
            summary {
                (judgement.count(Verdict::Accepted))
                " of " (counted(judgement.cases.len(), "case")) " passed"
                " · " (show_time(judgement.max_time()))
                " · " (judgement.max_memory())
            }
            pre { (case_lines(problem, judgement)) }
        }
    }
}

fn case_lines(problem: &Problem, judgement: &Judgement) -> String {
    let is_listed = |verdict: Verdict| match verdict {
        Verdict::Skipped => false,
        Verdict::Accepted => judgement.cases.len() <= MAX_LISTED_CASES,
        _ => true,
    };
    let results = (1..).zip(problem.cases()).zip(&judgement.cases);
    let mut listed = results.filter(|(_, result)| is_listed(result.verdict));
    let mut text = String::new();
    for ((number, case), result) in listed.by_ref().take(MAX_LISTED_CASES) {
        text += &format!(
            "{:4}{:>9}{:>10}  {}\n",
            result.verdict,
            show_time(result.usage.cpu),
            result.usage.memory,
            case_label(number, case)
        );
    }
    match listed.count() {
        0 => text,
        more => format!("{text}and {more} more\n"),
    }
}

/// The text that the terminal shows for a failure, with the two sides of its diff coloured.
fn failure_details(details: &FailureDetails) -> Markup {
    let text = without_colours(&failure::details(details, None, failure::Medium::File));
    html! {
        pre {
            @for line in text.split_inclusive('\n') {
                @match diff_class(line) {
                    Some(class) => span.(class) { (line) },
                    None => (line),
                }
            }
        }
    }
}

/// The CSS class of a line that only one side of a diff has: its number is followed by a sign.
fn diff_class(line: &str) -> Option<&'static str> {
    let (number, rest) = line.trim_start().split_once(' ')?;
    if !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    match rest.chars().next()? {
        '-' => Some("good"),
        '+' => Some("bad"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_lines_of_a_diff_are_coloured() {
        for (line, class) in [
            ("     12 - 5\n", Some("good")),
            ("     12 + -5\n", Some("bad")),
            ("     12 │ -5\n", None),
            ("        > -5\n", None),
            ("  diff  - expected + output\n", None),
        ] {
            assert_eq!(diff_class(line), class, "{line}");
        }
    }
}
