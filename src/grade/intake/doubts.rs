//! Signs that a download was misread, so that a gradebook made of it would be wrong.

use super::model::Intake;
use crate::base::units::counted;
use regex_lite::Regex;
use std::sync::LazyLock;

/// With fewer people than this, a sign in most of them means nothing.
const FEWEST_PEOPLE: usize = 2;

/// A date or a time of day, in the usual ways of writing one in a file's name.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)20\d\d[-_.]\d\d?[-_.]\d\d?(\D|$)|\d\d?[-_.]\d\d?[-_.]20\d\d|\d\d?,? 20\d\d |20\d{6}[-_T]\d{6}|\d ?[ap]m\b",
    )
    .expect("the pattern is valid")
});

pub fn warnings(intake: &Intake) -> Vec<String> {
    let present = intake.present();
    let is_most = |count: usize, total: usize| total >= FEWEST_PEOPLE && count * 2 > total;
    let mut signs: Vec<String> = Vec::new();

    let contestants = || intake.contestants.iter().enumerate();
    let mut dated =
        contestants().filter(|(index, one)| present.contains(index) && DATE.is_match(&one.name));
    if let Some((_, example)) = dated.next()
        && is_most(1 + dated.count(), present.len())
    {
        signs.push(format!(
            "most contestants' names hold a date, as `{}` does",
            example.name
        ));
    }

    let listed: Vec<usize> = contestants()
        .filter(|(_, one)| one.roster_row.is_some())
        .map(|(index, _)| index)
        .collect();
    let absent = listed
        .iter()
        .filter(|index| !present.contains(index))
        .count();
    if is_most(absent, listed.len()) {
        signs.push(format!(
            "{absent} of the {} people on the roster have no submission",
            listed.len()
        ));
    } else if is_most(
        intake.contestants.len() - present.len(),
        intake.contestants.len(),
    ) {
        signs.push(format!(
            "only {} of {} have a program that names a problem",
            present.len(),
            counted(intake.contestants.len(), "contestant")
        ));
    }
    let advice = "--dry-run shows the matching, and --pattern describes another layout";
    signs
        .into_iter()
        .map(|sign| format!("the matching may be wrong: {sign}; {advice}"))
        .collect()
}
