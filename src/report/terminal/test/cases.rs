//! The cases of `tribunal test`. In a long list, cases with the same verdict are folded into one
//! line.

use crate::base::files::short_path;
use crate::base::text::{clipped, printable};
use crate::base::units::show_time;
use crate::base::verdict::Verdict;
use crate::judge::CaseResult;
use crate::report::model::TestReport;
use crate::report::terminal::failure;
use crate::report::terminal::fit::prose;
use crate::report::terminal::style::{self, BOLD, DIM, paint, usage_bar};
use crate::report::terminal::table::Align::{Left, Right};
use crate::report::terminal::table::Table;
use std::collections::BTreeMap;
use std::time::Duration;

/// With more cases than this, only the first failures and the slowest accepted case are listed.
const MAX_UNFOLDED_CASES: usize = 20;
const MAX_LISTED_FAILURES: usize = 8;
const MAX_NAME_LENGTH: usize = 48;
const BAR_WIDTH: usize = 10;

/// The verdict, name, time and memory of each case. With `is_verbose`, none is folded, and each has
/// its wall time too.
pub fn table(report: &TestReport<'_>, is_verbose: bool) -> String {
    let time_limit = report.time_limit();
    let listed = listed_cases(&report.judgement.cases);
    let mut folded: BTreeMap<Verdict, Vec<&CaseResult>> = BTreeMap::new();
    let mut table = Table::new([Left, Left, Right, Left, Right, Left, Left]);
    for (index, (case, result)) in report.results().enumerate() {
        if is_verbose || listed.contains(&index) {
            let name = clipped(&printable(&case.name), MAX_NAME_LENGTH);
            table.add_row(row(name, &[result], time_limit, is_verbose));
        } else {
            folded.entry(result.verdict).or_default().push(result);
        }
    }
    for results in folded.values() {
        let name = style::omitted(results.len(), "more case");
        table.add_row(row(name, results, time_limit, false));
    }
    table.render()
}

/// The details of the case that decided the verdict. With `is_verbose`, those of every case that
/// has any.
pub fn failures(report: &TestReport<'_>, is_verbose: bool) -> String {
    let mut text = String::new();
    for (index, (case, result)) in report.results().enumerate() {
        let is_shown = is_verbose || report.judgement.deciding_case == Some(index);
        let (true, Some(details)) = (is_shown, &result.details) else {
            continue;
        };
        let name = paint(BOLD, printable(&case.name));
        let title = format!("{} on {name}", style::verdict(result.verdict));
        if result.verdict == Verdict::Accepted {
            text += &format!(
                "\n{title}\n{}",
                failure::details_after_input(details, failure::Medium::Terminal)
            );
        } else {
            text += &prose(&format!("\n{title}: {}\n", result.message));
            let input_path = case.input.path().map(short_path);
            text += &failure::details(details, input_path.as_deref(), failure::Medium::Terminal);
        }
    }
    text
}

/// The indices of the cases that get a line of their own. Skipped cases never do.
fn listed_cases(results: &[CaseResult]) -> Vec<usize> {
    let run = (0..results.len()).filter(|&index| results[index].verdict != Verdict::Skipped);
    if results.len() <= MAX_UNFOLDED_CASES {
        return run.collect();
    }
    let (accepted, mut listed): (Vec<usize>, Vec<usize>) =
        run.partition(|&index| results[index].verdict == Verdict::Accepted);
    listed.truncate(MAX_LISTED_FAILURES);
    let slowest_accepted = accepted
        .into_iter()
        .max_by_key(|&index| results[index].usage.cpu);
    listed.extend(slowest_accepted);
    listed
}

/// The cells for one or more results of the same verdict, with the most that any of them used.
fn row(
    name: String,
    results: &[&CaseResult],
    time_limit: Duration,
    shows_wall_time: bool,
) -> Vec<String> {
    let verdict = results[0].verdict;
    let mut cells = vec![style::verdict(verdict), name];
    if verdict == Verdict::Skipped {
        return cells;
    }
    let times = results.iter().map(|result| result.usage.cpu);
    let time = times.max().unwrap_or_default();
    let memories = results.iter().map(|result| result.usage.memory);
    let memory = memories.max().unwrap_or_default();
    let at_most = if results.len() > 1 { "≤ " } else { "" };
    cells.push(format!("{at_most}{}", show_time(time)));
    cells.push(usage_bar(time.div_duration_f64(time_limit), BAR_WIDTH));
    cells.push(format!("{at_most}{memory}"));
    if shows_wall_time {
        cells.push(paint(
            DIM,
            format!("wall {}", show_time(results[0].usage.wall)),
        ));
    }
    if let [result] = results
        && result.rerun_alone
    {
        cells.push(paint(DIM, "rerun alone"));
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::terminal::style::without_colours;

    fn result(verdict: Verdict, cpu_ms: u64) -> CaseResult {
        let mut result = CaseResult::of_verdict(verdict);
        result.usage.cpu = Duration::from_millis(cpu_ms);
        result
    }

    #[test]
    fn a_short_list_folds_only_its_skipped_cases() {
        let mut results = vec![result(Verdict::WrongAnswer, 1); MAX_UNFOLDED_CASES];
        results[0] = CaseResult::skipped();
        assert_eq!(
            listed_cases(&results),
            Vec::from_iter(1..MAX_UNFOLDED_CASES)
        );
    }

    #[test]
    fn a_long_list_keeps_the_first_failures_and_the_slowest_accepted_case() {
        let mut results = vec![result(Verdict::Accepted, 1); 21];
        results[2..12].fill(result(Verdict::TimeLimit, 2000));
        results[15] = result(Verdict::Accepted, 900);
        assert_eq!(listed_cases(&results), [2, 3, 4, 5, 6, 7, 8, 9, 15]);
    }

    #[test]
    fn a_folded_row_shows_the_longest_time_as_a_bound() {
        let fast = result(Verdict::Accepted, 100);
        let slow = result(Verdict::Accepted, 500);
        let cells = row(
            String::new(),
            &[&fast, &slow],
            Duration::from_secs(1),
            false,
        );
        assert_eq!(cells[2], "≤ 500 ms");
        assert_eq!(without_colours(&cells[3]), "━━━━━╌╌╌╌╌");
    }
}
