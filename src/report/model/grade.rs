//! The result of `tribunal grade`, and the facts that several of its reports state.

use crate::base::text::printable;
use crate::base::verdict::Verdict;
use crate::grade::intake::Intake;
use crate::grade::{
    AttemptRule, Change, Gradebook, Hack, Ranking, Row, RunCounts, ScoringMode, SimilarPair,
};
use crate::judge::CaseResult;
use crate::problem::{Case, Problem};
use crate::sandbox::Tier;
use std::collections::HashSet;

/// How many characters of a contestant's name go into the name of their feedback file.
const LONGEST_FILE_STEM: usize = 50;

pub struct GradeReport<'a> {
    pub book: &'a Gradebook<'a>,

    /// The weakest sandbox that any result comes from.
    pub tier: Tier,
    pub runs: &'a RunCounts,
    /// The marks that differ from those of the last grading into the same folder.
    pub changes: &'a [Change],
    /// `None` without `--hack`.
    pub hacks: Option<&'a [Hack]>,
    /// The most similar pair comes first.
    pub similar: &'a [SimilarPair<'a>],
    /// What may make the marks wrong.
    pub warnings: &'a [String],
    /// The name of the filled-in roster in the output folder, if there is one.
    pub upload: Option<&'static str>,
}

impl GradeReport<'_> {
    /// How the marks came about, as in `scored by cases; the best attempt counts`.
    pub fn rules(&self) -> String {
        let marking = self.book.marking;
        if marking.ranking == Ranking::Icpc {
            let minutes = marking.rejection_penalty.as_mins();
            return format!(
                "ranked by problems solved, then penalty minutes, with {minutes} for a rejected attempt"
            );
        }
        let is_scored = |problem: &Problem| problem.scoring().is_scored;
        let mode = marking
            .problems
            .first()
            .map(|first| first.scoring)
            .unwrap_or_default();
        let scoring = match mode {
            _ if marking.problems.iter().any(|other| other.scoring != mode) => {
                "scored as the assignment says"
            }
            ScoringMode::Auto if self.book.problems.iter().any(is_scored) => {
                "scored as each problem says"
            }
            ScoringMode::Auto | ScoringMode::All => "all or nothing",
            ScoringMode::Cases => "scored by cases",
            ScoringMode::Groups => "scored by groups",
        };
        let attempt = match marking.attempt_rule {
            AttemptRule::Best => "best",
            AttemptRule::Latest => "latest",
        };
        format!("{scoring}; the {attempt} attempt counts")
    }
}

/// One of a row's cases, with its result.
pub struct JudgedCase<'a> {
    /// Its position among the problem's cases, from 1.
    pub number: usize,
    pub case: &'a Case,
    pub result: &'a CaseResult,
}

/// The first case with a judge error, or else the one that gave the row its verdict. `None` if the
/// attempt was accepted or never ran.
pub fn deciding_case<'a>(book: &'a Gradebook<'_>, row: &'a Row<'_>) -> Option<JudgedCase<'a>> {
    let results = &row.judgement.cases;
    let judge_error = results
        .iter()
        .position(|result| result.verdict == Verdict::JudgeError);
    let index = judge_error.or(row.judgement.deciding_case)?;
    Some(JudgedCase::at(index, book, row))
}

/// The cases that a row failed, in their order.
pub fn failed_cases<'a>(book: &'a Gradebook<'_>, row: &'a Row<'_>) -> Vec<JudgedCase<'a>> {
    let all = (0..row.judgement.cases.len()).map(|index| JudgedCase::at(index, book, row));
    all.filter(|judged| judged.result.verdict.is_failure())
        .collect()
}

impl<'a> JudgedCase<'a> {
    fn at(index: usize, book: &'a Gradebook<'_>, row: &'a Row<'_>) -> Self {
        Self {
            number: index + 1,
            case: &book.problems[row.attempt.problem].cases()[index],
            result: &row.judgement.cases[index],
        }
    }
}

/// As in `case 12 · secret/08`. Feedback gives only the number of a secret case, so the teacher's
/// reports give both.
pub fn case_label(number: usize, case: &Case) -> String {
    format!("case {number} · {}", printable(&case.name))
}

/// The names of a pair's authors.
pub fn authors<'a>(pair: &SimilarPair<'_>, intake: &'a Intake) -> [&'a str; 2] {
    pair.attempts
        .map(|attempt| intake.contestants[attempt.contestant].name.as_str())
}

/// As in `identical` or `87% similar`.
pub fn similarity_in_words(pair: &SimilarPair<'_>) -> String {
    if pair.is_identical {
        "identical".to_owned()
    } else {
        format!("{}% similar", (pair.similarity * 100.0).floor())
    }
}

/// Why a row is not accepted; empty if it is. This names secret cases, so it is not for contestants.
pub fn reason(book: &Gradebook<'_>, row: &Row<'_>) -> String {
    if let Some(diagnostics) = &row.judgement.diagnostics {
        return diagnostics.clone();
    }
    match deciding_case(book, row) {
        Some(JudgedCase { case, result, .. }) => format!("{}: {}", case.name, result.message),
        None => String::new(),
    }
}

/// The names of those who handed in nothing that could be matched to a problem.
pub fn absent(intake: &Intake) -> Vec<&str> {
    let present = intake.present();
    let contestants = intake.contestants.iter().enumerate();
    contestants
        .filter(|(index, _)| !present.contains(index))
        .map(|(_, contestant)| contestant.name.as_str())
        .collect()
}

/// For each contestant, the path of their feedback file within the output folder.
pub fn feedback_paths(book: &Gradebook<'_>) -> Vec<String> {
    let mut taken: HashSet<String> = HashSet::new();
    let mut paths: Vec<String> = Vec::new();
    for contestant in &book.intake.contestants {
        let stem = file_stem(&contestant.name);
        let mut name = stem.clone();
        let mut number: usize = 1;
        // Two names may give one stem, or stems that differ only in case, which Windows ignores.
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem} ({number})");
        }
        paths.push(format!("feedback/{name}.txt"));
    }
    paths
}

/// The start of `name`, with `_` for each character that some file system might not allow.
pub fn file_stem(name: &str) -> String {
    let is_safe = |character: char| character.is_alphanumeric() || " -_()".contains(character);
    name.chars()
        .map(|character| if is_safe(character) { character } else { '_' })
        .take(LONGEST_FILE_STEM)
        .collect()
}
