//! The table of a problem's solutions, with a row for each solution and a column for each group.

use crate::base::text::{clipped, printable};
use crate::base::units::{show_score, show_time};
use crate::base::verdict::Verdict;
use crate::judge::Judgement;
use crate::problem::{Problem, Solution};
use crate::report::terminal::style::{self, CAUTION, DIM, paint, tick_or_cross, warning_sign};
use crate::report::terminal::table::Align::{Left, Right};
use crate::report::terminal::table::Table;
use crate::report::terminal::{excerpt, fit, groups};
use crate::verify::SolutionCheck;

const MAX_SOLUTION_NAME_LENGTH: usize = 60;
/// The characters that the groups' names share, so that the table fits a terminal.
const GROUP_NAMES_LENGTH: usize = 48;
const MIN_GROUP_NAME_LENGTH: usize = 3;
const MAX_GROUP_NAME_LENGTH: usize = 16;
const MAX_EXPLANATION_LINES: usize = 12;

/// `checks` has one entry for each of the problem's solutions.
pub fn table(problem: &Problem, checks: &[SolutionCheck]) -> String {
    let shown_groups = groups::with_cases(problem);
    let mut table = empty_table(problem, &shown_groups);
    let mut explanations: Vec<String> = Vec::new();
    for (solution, check) in problem.solutions.iter().zip(checks) {
        table.add_row(row(problem, &shown_groups, solution, check));
        explanations.push(explanation(solution, check));
    }

    let name_column = 1;
    let parts = table.split_to_fit(name_column, fit::max_width());
    // An explanation goes under its row in the first part, outside the columns.
    let mut lines = parts[0].lines().into_iter();
    let mut text = lines.next().unwrap_or_default();
    for (line, explanation) in lines.zip(explanations) {
        text += &line;
        text += &fit::prose_in_first_line(&explanation);
    }
    for part in &parts[1..] {
        text += &format!("\n{}", part.render());
    }
    text
}

/// A table that holds only the header.
fn empty_table(problem: &Problem, shown_groups: &[usize]) -> Table {
    let name_length = (GROUP_NAMES_LENGTH / shown_groups.len().max(1))
        .clamp(MIN_GROUP_NAME_LENGTH, MAX_GROUP_NAME_LENGTH);
    let full_names = shown_groups
        .iter()
        .map(|&group| problem.groups()[group].name.as_str());
    let group_names = groups::short_names(full_names, name_length);
    let total_title = if problem.scoring().is_scored {
        "score"
    } else {
        "passed"
    };

    // The solution's name and its verdict need no title.
    let mut columns = vec![("", Left), ("", Left), (total_title, Right)];
    columns.extend(group_names.iter().map(|name| (name.as_str(), Right)));
    columns.extend([("time", Right), ("memory", Right)]);
    Table::with_header(columns).with_untitled_column(Left)
}

fn row(
    problem: &Problem,
    shown_groups: &[usize],
    solution: &Solution,
    check: &SolutionCheck,
) -> Vec<String> {
    let judgement = &check.judgement;
    let sign = if judgement.verdict == Verdict::Skipped {
        warning_sign()
    } else {
        tick_or_cross(check.fault.is_none())
    };
    let name = clipped(&printable(&solution.name), MAX_SOLUTION_NAME_LENGTH);
    let mut cells = vec![format!("{sign} {name}"), style::verdict(judgement.verdict)];
    // Without a margin, the solution never ran.
    let Some(margin) = check.margin else {
        return cells;
    };
    cells.push(score_or_cases_passed(problem, judgement));
    for &group in shown_groups {
        cells.push(groups::score_or_verdict(problem, judgement, group));
    }
    cells.push(show_time(judgement.max_time()));
    cells.push(judgement.max_memory().to_string());
    if solution.bounds_from_below() {
        cells.push(margin_note(margin, problem.margins.accepted));
    }
    cells
}

fn score_or_cases_passed(problem: &Problem, judgement: &Judgement) -> String {
    if problem.scoring().is_scored {
        return show_score(judgement.score);
    }
    let passed = judgement.count(Verdict::Accepted);
    format!("{passed}/{}", judgement.cases.len())
}

/// For a solution that should be fast enough. `margin` is the time limit divided by its time.
fn margin_note(margin: f64, required_margin: f64) -> String {
    if margin < 1.0 {
        paint(DIM, "over the limit")
    } else if margin < required_margin {
        paint(CAUTION, format!("only {margin:.1}× margin"))
    } else {
        String::new()
    }
}

/// How the solution misses its expectation, or why it was not run. Empty if all is well.
fn explanation(solution: &Solution, check: &SolutionCheck) -> String {
    let message = if let Some(fault) = &check.fault {
        format!("    expected {}, but: {fault}", solution.expected())
    } else if let Some(diagnostics) = &check.judgement.diagnostics {
        format!("    not run: {diagnostics}")
    } else {
        return String::new();
    };
    excerpt::first_lines(&message, MAX_EXPLANATION_LINES)
}
