//! One contestant's result on one problem.

use super::attempt_result::Origin;
use super::intake::Attempt;
use super::lateness::Lateness;
use super::marking::AdjustedScore;
use super::scoring_mode::rounded;
use crate::base::verdict::Verdict;
use crate::judge::Judgement;
use std::time::Duration;

/// The attempt that counts for a contestant and a problem, and its mark.
pub struct Row<'a> {
    pub attempt: &'a Attempt,
    /// How many attempts were handed in. With none, the row exists only for its adjustment.
    pub attempts: usize,
    /// The language's id. `None` for an executable, or if it was not built.
    pub language: Option<String>,
    /// The version of the compiler or interpreter.
    pub toolchain: Option<String>,
    /// Where it was judged. `None` if it never reached a machine that judges.
    pub origin: Option<Origin>,
    /// With the language's time factor.
    pub time_limit: Duration,
    pub judgement: Judgement,
    /// The weighted score that judging gave. `None` if a judge error leaves it unknown.
    pub judged_score: Option<f64>,
    pub lateness: Lateness,
    pub adjustment: Option<&'a AdjustedScore>,
    /// Whether it is accepted in time with the best score, or adjusted to that: what the ICPC calls solved.
    pub is_solved: bool,
    /// Under the ICPC's ranking, how many earlier attempts compiled and were rejected.
    pub rejections: usize,
}

impl Row<'_> {
    pub fn is_handed_in(&self) -> bool {
        self.attempts > 0
    }

    /// The points that lateness takes off the judged score.
    pub fn late_penalty(&self) -> f64 {
        rounded(self.judged_score.unwrap_or(0.0) * self.lateness.share)
    }

    /// The final score, which every report shows. `None` if a judge error leaves it unknown.
    pub fn score(&self) -> Option<f64> {
        match self.adjustment {
            Some(adjustment) => Some(adjustment.score),
            None => Some(rounded(self.judged_score? - self.late_penalty())),
        }
    }

    /// A judge error on any case is the row's verdict, even if another case failed before it.
    pub fn verdict(&self) -> Verdict {
        if self.judged_score.is_some() {
            self.judgement.verdict
        } else {
            Verdict::JudgeError
        }
    }

    /// Whether it was accepted on each of the first `count` cases.
    pub(super) fn passes_first(&self, count: usize) -> bool {
        self.judgement.cases[..count]
            .iter()
            .all(|result| result.verdict == Verdict::Accepted)
    }
}
