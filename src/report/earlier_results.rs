//! What the last grading into a folder has left in its `results.json`.

use crate::grade::intake::{ContestantIndex, Intake};
use crate::problem::Problem;
use serde::Deserialize;
use std::collections::HashSet;

/// The part of the last `results.json` that says who was graded, and which files tribunal wrote.
#[derive(Default, Deserialize)]
pub struct EarlierResults {
    pub standings: Vec<EarlierStanding>,
    results: Vec<EarlierResult>,
    pub upload: Option<String>,
}

#[derive(Deserialize)]
struct EarlierResult {
    contestant: String,
    problem: String,
    attempts: usize,
}

#[derive(Deserialize)]
pub struct EarlierStanding {
    contestant: String,
    /// The path of the contestant's file within the output folder.
    pub feedback: String,
}

impl EarlierResults {
    /// Those who are gone, as `kim`, and the submissions that are gone of the others, as `lee on sum`.
    pub fn missing_from(&self, intake: &Intake, problems: &[Problem]) -> Vec<String> {
        let mut attempted: Vec<HashSet<&str>> = vec![HashSet::new(); intake.contestants.len()];
        for attempt in &intake.attempts {
            attempted[attempt.contestant].insert(&problems[attempt.problem].id);
        }
        // A roster that is added later renames people, so their other names count too.
        let contestants = ContestantIndex::new(&intake.contestants);
        let mut missing: Vec<String> = Vec::new();
        for standing in &self.standings {
            if contestants.find(&standing.contestant).is_empty() {
                missing.push(standing.contestant.clone());
            }
        }
        for result in self.results.iter().filter(|result| result.attempts > 0) {
            let found = contestants.find(&result.contestant);
            let has_attempt = |&index: &usize| attempted[index].contains(&*result.problem);
            if !found.is_empty() && !found.iter().any(has_attempt) {
                missing.push(format!("{} on {}", result.contestant, result.problem));
            }
        }
        missing
    }
}
