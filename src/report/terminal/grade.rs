//! The result of `tribunal grade`: the standings, and what needs the teacher's attention.

use super::fit::{self, prose};
use super::style::{self, BOLD, CAUTION, DIM, dot_separated, paint};
use super::table::Align::{Left, Right};
use super::table::Table;
use crate::base::files::short_path;
use crate::base::text::{clipped, printable};
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::grade::intake::Intake;
use crate::grade::{Change, Gradebook, Hack, Ranking, Row, SimilarPair};
use crate::problem::Problem;
use crate::report::model::GradeReport;
use crate::report::model::grade::{absent, authors, reason, similarity_in_words};
use crate::report::model::mark::{explanation, solve};
use std::path::Path;

// The most characters that are shown of each kind of text.
const MAX_PROBLEM_ID_LENGTH: usize = 16;
const MAX_NAME_LENGTH: usize = 32;
const MAX_REASON_LENGTH: usize = 200;
const MAX_VICTIMS_LENGTH: usize = 300;
const MAX_HACK_INPUT_LENGTH: usize = 60;
/// Of a hack's input on one line, which its escapes and line-end symbols make longer.
const MAX_HACK_PREVIEW_LENGTH: usize = 72;

/// How many entries of a list are shown.
#[derive(Clone, Copy)]
struct ListLimits {
    standings: usize,
    /// In each of the sections under the standings.
    section: usize,
}

impl ListLimits {
    const NONE: Self = Self {
        standings: usize::MAX,
        section: usize::MAX,
    };
    /// For when the written reports hold the lists in full.
    const WITH_REPORTS: Self = Self {
        standings: 60,
        section: 15,
    };
}

/// `out` is the folder that the reports were written to.
pub fn render(report: &GradeReport<'_>, out: Option<&Path>) -> String {
    let book = report.book;
    let limits = match out {
        Some(_) => ListLimits::WITH_REPORTS,
        None => ListLimits::NONE,
    };
    let mut text = standings(book, limits);
    text += &section(
        "Not scored, because the judge failed",
        &judge_errors(book),
        limits,
    );
    text += &section("* Late or adjusted", &explained_marks(book), limits);
    let changes: Vec<String> = report.changes.iter().map(change_entry).collect();
    text += &section("Changed since the last grading", &changes, limits);
    match report.hacks {
        None => {}
        Some([]) => text += "\nNo hack was found.\n",
        Some(hacks) => {
            let hacks: Vec<String> = hacks.iter().map(hack_entry).collect();
            text += &section("Hacks", &hacks, limits);
        }
    }
    text += &similar_section(report.similar, book.intake, book.problems, out.is_some());
    text += &not_graded(book.intake, limits);
    format!("{text}\n{}", summary(report, out))
}

/// What `--dry-run` shows: the contestant and the problem that each file was matched to.
pub fn matching(intake: &Intake, problems: &[Problem], similar: &[SimilarPair<'_>]) -> String {
    let mut table = Table::with_header([
        ("contestant", Left),
        ("id", Left),
        ("problem", Left),
        ("file", Left),
    ]);
    for attempt in &intake.attempts {
        let contestant = &intake.contestants[attempt.contestant];
        table.add_row([
            printable(&contestant.name),
            printable(contestant.id.as_deref().unwrap_or_default()),
            printable(&problems[attempt.problem].id),
            printable(&attempt.display_path),
        ]);
    }
    let summary = dot_separated(&[
        counted(intake.contestants.len(), "contestant"),
        counted(intake.attempts.len(), "attempt"),
        "nothing was run".to_owned(),
    ]);
    let not_graded = not_graded(intake, ListLimits::NONE);
    let similar = similar_section(similar, intake, problems, false);
    format!("{}{similar}{not_graded}\n{summary}\n", table.render())
}

/// There may be many more pairs than contestants, so this list is always cut.
fn similar_section(
    pairs: &[SimilarPair<'_>],
    intake: &Intake,
    problems: &[Problem],
    has_reports: bool,
) -> String {
    let entry = |pair: &SimilarPair<'_>| {
        let [one, other] = authors(pair, intake).map(printable);
        let problem = printable(&problems[pair.attempts[0].problem].id);
        format!(
            "{one} and {other} on {problem}: {}",
            similarity_in_words(pair)
        )
    };
    let entries: Vec<String> = pairs.iter().map(entry).collect();
    let text = section(
        "Similar submissions, worth a look",
        &entries,
        ListLimits::WITH_REPORTS,
    );
    if has_reports || entries.is_empty() {
        return text;
    }
    format!(
        "{text}  {}\n",
        paint(DIM, "the reports of --out show them side by side")
    )
}

fn explained_marks(book: &Gradebook<'_>) -> Vec<String> {
    let entry = |row: &Row<'_>| {
        let (contestant, problem) = book.names(row);
        Some(format!(
            "{} on {}: {}",
            printable(contestant),
            printable(problem),
            explanation(book, row)?
        ))
    };
    book.rows.iter().filter_map(entry).collect()
}

fn standings(book: &Gradebook<'_>, limits: ListLimits) -> String {
    let problem_ids: Vec<String> = book
        .problems
        .iter()
        .map(|problem| clipped(&printable(&problem.id), MAX_PROBLEM_ID_LENGTH))
        .collect();
    let mut columns = vec![("#", Right), ("contestant", Left)];
    columns.extend(problem_ids.iter().map(|id| (id.as_str(), Left)));
    let is_icpc = book.marking.ranking == Ranking::Icpc;
    if is_icpc {
        columns.extend([("solved", Right), ("penalty", Right)]);
    } else {
        columns.push(("total", Right));
    }
    let first_solves = book.first_solves();
    let mut table = Table::with_header(columns);

    let standings = book.ranked();
    for standing in standings.iter().take(limits.standings) {
        let name = clipped(&printable(&standing.contestant.name), MAX_NAME_LENGTH);
        let mut cells = vec![standing.rank.to_string(), name];
        for &row_index in &standing.cells {
            cells.push(match row_index {
                Some(index) => cell(book, &book.rows[index], first_solves[index]),
                None => paint(DIM, "–"),
            });
        }
        let unknown_part = if standing.is_incomplete { "+?" } else { "" };
        if is_icpc {
            cells.push(paint(BOLD, format!("{}{unknown_part}", standing.solved)));
            cells.push(standing.penalty_minutes.to_string());
        } else {
            cells.push(paint(BOLD, format!("{}{unknown_part}", standing.total)));
        }
        table.add_row(cells);
    }
    let rank_and_name = 2;
    let parts = table.split_to_fit(rank_and_name, fit::max_width());
    let parts: Vec<String> = parts.iter().map(Table::render).collect();
    parts.join("\n") + &omitted_entries(standings.len(), limits.standings)
}

/// A star refers to the list of late or adjusted marks.
fn cell(book: &Gradebook<'_>, row: &Row<'_>, is_first_solve: bool) -> String {
    let star = if explanation(book, row).is_some() {
        "*"
    } else {
        ""
    };
    match (book.marking.ranking, solve(book, row, is_first_solve)) {
        (Ranking::Icpc, Some(solve)) => format!("{} {solve}", style::verdict(row.verdict())),
        _ if !row.is_handed_in() => {
            format!("{} {}{star}", paint(DIM, "–"), row.score().unwrap_or(0.0))
        }
        _ => mark((row.verdict(), row.score())) + star,
    }
}

/// A verdict, with its score if that is positive.
fn mark((verdict, score): (Verdict, Option<f64>)) -> String {
    match score {
        Some(score) if score > 0.0 => format!("{} {score}", style::verdict(verdict)),
        _ => style::verdict(verdict),
    }
}

/// An entry for each attempt that has no score, with the reason.
fn judge_errors(book: &Gradebook<'_>) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for row in book.rows.iter().filter(|row| row.score().is_none()) {
        let reason = clipped(&printable(reason(book, row)), MAX_REASON_LENGTH);
        entries.push(format!(
            "{}: {reason}",
            printable(&row.attempt.display_path)
        ));
    }
    entries
}

fn change_entry(change: &Change) -> String {
    format!(
        "{} on {}: {} → {}",
        printable(&change.contestant),
        printable(&change.problem),
        mark(change.before),
        mark(change.after)
    )
}

/// Whom a hack defeats, with the start of its input on a second line.
fn hack_entry(hack: &Hack) -> String {
    let victims = if hack.defeated.is_empty() {
        "nobody".to_owned()
    } else {
        clipped(&printable(hack.defeated.join(", ")), MAX_VICTIMS_LENGTH)
    };
    let input = clipped(hack.input.trim_end(), MAX_HACK_INPUT_LENGTH);
    let lines: Vec<String> = input.lines().map(printable).collect();
    let preview = paint(DIM, clipped(&lines.join(" ⏎ "), MAX_HACK_PREVIEW_LENGTH));
    let path = printable(short_path(&hack.path));
    format!("{path} defeats {victims}\n    {preview}")
}

/// The files that were matched to no problem or contestant, and the contestants without an attempt.
fn not_graded(intake: &Intake, limits: ListLimits) -> String {
    let mut unmatched: Vec<String> = Vec::new();
    for file in &intake.unmatched {
        let reason = paint(DIM, printable(&file.reason));
        unmatched.push(format!("{}  {reason}", printable(&file.path)));
    }
    let absent: Vec<String> = absent(intake).into_iter().map(printable).collect();
    section("Not matched, so not graded", &unmatched, limits)
        + &section("Nothing to grade from", &absent, limits)
}

/// A list under its title, or nothing if the list is empty.
fn section(title: &str, entries: &[String], limits: ListLimits) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let title = paint(CAUTION.bold(), format!("{title} ({})", entries.len()));
    let mut text = format!("\n{title}\n");
    for entry in entries.iter().take(limits.section) {
        text += &prose(&format!("  {entry}\n"));
    }
    text + &omitted_entries(entries.len(), limits.section)
}

/// The line under a list of `count` entries that was cut at `limit`; nothing if it is whole.
fn omitted_entries(count: usize, limit: usize) -> String {
    if count <= limit {
        return String::new();
    }
    let words = format!("… {} more in the reports", count - limit);
    format!("  {}\n", paint(DIM, words))
}

fn summary(report: &GradeReport<'_>, out: Option<&Path>) -> String {
    let counts = dot_separated(&[
        counted(report.book.intake.contestants.len(), "contestant"),
        counted(report.book.rows.len(), "submission"),
        report.rules(),
    ]);
    let runs = format!(
        "{} made, {} reused",
        counted(report.runs.executed() as usize, "run"),
        report.runs.reused()
    );
    let next_step = match out {
        Some(out) => format!("open {}", printable(short_path(&out.join("index.html")))),
        None => "--out DIR writes the gradebook and the reports".to_owned(),
    };
    let mut last_line = vec![runs, next_step];
    if let (Some(out), Some(upload)) = (out, report.upload) {
        last_line.push(format!(
            "upload {}",
            printable(short_path(&out.join(upload)))
        ));
    }
    // The last line holds paths to copy.
    format!("{}\n{}\n", prose(&counts), dot_separated(&last_line))
}
