//! Has the attempts judged, and decides which of each contestant's attempts at a problem counts.

use super::attempt_result::AttemptResult;
use super::backend::{Backend, BatchSpec};
use super::intake::Attempt;
use super::lateness::Lateness;
use super::marking::Marking;
use super::row::Row;
use super::rules::{AttemptRule, Ranking};
use super::run::GradingRun;
use super::scoring_mode::rounded;
use crate::base::error::Result;
use crate::base::events::Event;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::problem::Problem;

/// One contestant's attempts at one problem.
struct Entry<'a> {
    /// How many were handed in.
    count: usize,
    /// Those that may still count, in the order in which they are judged, the next one last.
    waiting: Vec<&'a Attempt>,
    /// The best of those judged so far.
    best: Option<Row<'a>>,
}

/// How good an attempt is. The fields are compared in this order.
#[derive(PartialEq, PartialOrd)]
struct Merit {
    has_best_possible_score: bool,
    /// Infinite for an attempt that could not be judged, since it might be the best one.
    score: f64,
    is_accepted: bool,
    /// It passes the problem's own cases, whatever it does on the hacks.
    passes_original_cases: bool,
}

/// A row for each contestant and problem with an attempt. For each problem, `original_cases` says
/// how many of its cases are not hacks.
///
/// The latest attempts are judged first, then those before them wherever these could still do
/// better, so that among equals the latest counts. Under the ICPC's ranking they are judged from the
/// earliest on, and the first that solves the problem counts.
pub fn grade_all<'a>(
    run: &GradingRun<'a>,
    backend: &dyn Backend,
    problems: &[Problem],
    original_cases: &[usize],
) -> Result<Vec<Row<'a>>> {
    let without_progress = |event: Event<'_>| {
        if !matches!(event, Event::Step | Event::Status(_)) {
            (run.context.events)(event);
        }
    };
    let context_for_cases = Context {
        events: &without_progress,
        ..run.context
    };
    let spec = BatchSpec {
        run,
        problems,
        original_cases,
        context_for_cases,
    };
    let mut batch = backend.open_batch(spec)?;
    let by_entry = run.intake.attempts_by_entry();
    let mut entries: Vec<Entry<'a>> = by_entry
        .map(|attempts| Entry::new(attempts, run.marking))
        .collect();

    for round in 0.. {
        let mut open_entries: Vec<&mut Entry<'a>> = Vec::new();
        let mut attempts: Vec<&'a Attempt> = Vec::new();
        for entry in &mut entries {
            if let Some(attempt) = entry.waiting.pop() {
                attempts.push(attempt);
                open_entries.push(entry);
            }
        }
        if attempts.is_empty() {
            break;
        }
        let title = if round == 0 {
            "grading"
        } else {
            "grading further attempts"
        };
        run.context.phase(title, Some(attempts.len()));
        let results = batch.judge(&attempts)?;
        for ((entry, attempt), result) in open_entries.into_iter().zip(attempts).zip(results) {
            let row = row_of(run.marking, problems, original_cases, attempt, result);
            let row = Row {
                attempts: entry.count,
                ..row
            };
            match run.marking.ranking {
                Ranking::Score => entry.keep_if_better(row, &spec),
                Ranking::Icpc => entry.keep_next_in_time(row),
            }
        }
    }
    // A source that was cut short in the cache would pass for a compile error or a wrong answer.
    run.intake.pins.require_unchanged()?;
    Ok(entries.into_iter().filter_map(|entry| entry.best).collect())
}

impl<'a> Entry<'a> {
    /// `attempts` has the earliest first.
    fn new(attempts: &'a [Attempt], marking: &Marking) -> Self {
        let mut waiting: Vec<&'a Attempt> = attempts.iter().collect();
        // An attempt that is out of time must not displace one that is in time.
        if waiting
            .iter()
            .any(|attempt| !marking.is_out_of_time(attempt))
        {
            waiting.retain(|attempt| !marking.is_out_of_time(attempt));
        }
        if marking.ranking == Ranking::Icpc {
            waiting.reverse();
        } else if marking.attempt_rule == AttemptRule::Latest {
            waiting.drain(..waiting.len() - 1);
        }
        Self {
            count: attempts.len(),
            waiting,
            best: None,
        }
    }

    fn keep_if_better(&mut self, row: Row<'a>, spec: &BatchSpec<'_>) {
        let own = merit(spec, &row);
        if own.has_best_possible_score {
            self.waiting.clear();
        }
        if self
            .best
            .as_ref()
            .is_none_or(|best| own > merit(spec, best))
        {
            self.best = Some(row);
        }
    }

    /// Under the ICPC's ranking, `row` replaces the earlier attempt, which becomes a rejection. Judging ends
    /// at a solve, and at a judge error, since the penalty is then unknown.
    fn keep_next_in_time(&mut self, mut row: Row<'a>) {
        if let Some(earlier) = &self.best {
            row.rejections = earlier.rejections;
            if earlier.verdict() != Verdict::CompileError {
                row.rejections += 1;
            }
        }
        if row.is_solved || row.judged_score.is_none() {
            self.waiting.clear();
        }
        self.best = Some(row);
    }
}

/// Gives `rows` their adjustments, and adds a row for each that has no attempt. The rows stay in the
/// order of their contestants and problems.
pub fn adjust<'a>(rows: &mut Vec<Row<'a>>, marking: &'a Marking, problems: &[Problem]) {
    let key_of = |row: &Row<'_>| (row.attempt.contestant, row.attempt.problem);
    for (key, adjustment) in &marking.adjustments {
        let index = rows
            .binary_search_by_key(key, key_of)
            .unwrap_or_else(|index| {
                let attempt = &adjustment.stand_in;
                let result = AttemptResult::of_nothing(&problems[attempt.problem].plan);
                let row = row_of(marking, problems, &vec![0; problems.len()], attempt, result);
                rows.insert(
                    index,
                    Row {
                        lateness: Lateness::default(),
                        judged_score: Some(0.0),
                        ..row
                    },
                );
                index
            });
        let row = &mut rows[index];
        let problem = row.attempt.problem;
        row.adjustment = Some(adjustment);
        row.is_solved = row.is_handed_in()
            && adjustment.score >= marking.problems[problem].max_score(&problems[problem]);
    }
}

/// Scores a judged `attempt`. The caller fills in what depends on its contestant's other attempts.
fn row_of<'a>(
    marking: &Marking,
    problems: &[Problem],
    original_cases: &[usize],
    attempt: &'a Attempt,
    result: AttemptResult,
) -> Row<'a> {
    let plan = &problems[attempt.problem].plan;
    let rules = marking.problems[attempt.problem];
    let score = rules
        .scoring
        .score(plan, &result, original_cases[attempt.problem]);
    Row {
        attempt,
        attempts: 0,
        language: result.language,
        toolchain: result.toolchain,
        origin: result.origin,
        time_limit: result.time_limit,
        is_solved: score.is_some()
            && !marking.is_out_of_time(attempt)
            && result.judgement.has_full_marks(&plan.scoring),
        judgement: result.judgement,
        judged_score: score.map(|score| rounded(score * rules.weight)),
        lateness: marking.lateness(attempt),
        adjustment: None,
        rejections: 0,
    }
}

fn merit(spec: &BatchSpec<'_>, row: &Row<'_>) -> Merit {
    let scoring = spec.problems[row.attempt.problem].scoring();
    Merit {
        has_best_possible_score: row.is_solved
            && row.lateness.share == 0.0
            && scoring.max_score().is_finite(),
        score: row.score().unwrap_or(f64::INFINITY),
        is_accepted: row.verdict() == Verdict::Accepted,
        passes_original_cases: row.passes_first(spec.original_cases[row.attempt.problem]),
    }
}
