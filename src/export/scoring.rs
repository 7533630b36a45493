//! Fits a tree of groups into the one level of groups that 2025-09 has.

use super::files::allowed_name;
use super::refusal::refusal;
use crate::base::error::{Error, Result};
use crate::base::text::first_and_more;
use crate::problem::{
    Aggregation, Case, CasePoints, CheckerScore, Group, JuryProgram, Precedence, Problem, Protocol,
    Scoring,
};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Shares such as 100 / 3 add up to a whole number only nearly, so sums are rounded to millionths.
const STEPS_PER_POINT: f64 = 1e6;
const PASS_FAIL: &str = "pass-fail";

/// A folder under `data/`.
#[derive(Default)]
pub struct Folder<'a> {
    /// Its path from `data/`.
    pub name: String,
    pub cases: Vec<&'a Case>,
    // The keys of its `test_group.yaml`.
    max_score: Option<u64>,
    score_aggregation: Option<&'static str>,
    require_pass: Vec<String>,
}

impl<'a> Folder<'a> {
    fn new(name: &str, cases: impl IntoIterator<Item = &'a Case>) -> Self {
        Self {
            name: name.to_owned(),
            cases: cases.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn scoring_keys(&self) -> Map<String, Value> {
        let mut keys: Map<String, Value> = Map::new();
        if let Some(score) = self.max_score {
            keys.insert("max_score".into(), score.into());
        }
        if let Some(aggregation) = self.score_aggregation {
            keys.insert("score_aggregation".into(), aggregation.into());
        }
        if !self.require_pass.is_empty() {
            keys.insert("require_pass".into(), self.require_pass.clone().into());
        }
        keys
    }
}

/// The folders that give every submission the score that the problem's groups do.
pub fn folders(problem: &Problem) -> Result<Vec<Folder<'_>>> {
    let Scoring {
        groups,
        is_scored,
        minimises,
        has_verdict_rules,
        // Only a problem that was narrowed to some of its cases has it.
        had_points: _,
    } = problem.scoring();
    for group in groups {
        refuse_legacy_rules(problem, group)?;
    }
    if !is_scored {
        pass_fail_folders(problem)
    } else if *minimises {
        Err(refusal(problem, "a score that is to be minimised"))
    } else {
        let folders = scored_folders(problem)?;
        if *has_verdict_rules && let Some(group) = group_that_may_fail_with_points(problem, 0) {
            let what = "a failure that forfeits the points of the other cases";
            return Err(refusal_in(problem, group, what).help(
                "add accept_if_any_accepted to the grader_flags in the group's testdata.yaml, or in \
                 data/testdata.yaml add ignore_sample if only a failed sample forfeits them",
            ));
        }
        Ok(folders)
    }
}

/// The group at `index`, or one within it, that can be rejected although it has earned points. The
/// legacy format gives such a submission 0, whereas 2025-09 would let it keep the points.
fn group_that_may_fail_with_points(problem: &Problem, index: usize) -> Option<&Group> {
    let scoring = problem.scoring();
    let group = &scoring.groups[index];
    let cases = problem.cases();
    let has_cases = |inner: usize| {
        let mut groups_of_cases = cases.iter().flat_map(|case| scoring.ancestors(case.group));
        groups_of_cases.any(|ancestor| ancestor == inner)
    };
    let subgroups: Vec<usize> = (0..scoring.groups.len())
        .filter(|&inner| scoring.groups[inner].parent == Some(index))
        .filter(|&inner| scoring.groups[inner].counts && has_cases(inner))
        .collect();
    let earns_nothing_on_failure =
        group.max_score == 0.0 || subgroups.is_empty() && group.aggregation == Aggregation::Least;
    if group.precedence == Precedence::AlwaysAccept || earns_nothing_on_failure {
        return None;
    }
    let own_cases = cases.iter().filter(|case| case.group == index).count();
    if own_cases + subgroups.len() > 1 && !group.any_suffices {
        return Some(group);
    }
    subgroups
        .into_iter()
        .find_map(|inner| group_that_may_fail_with_points(problem, inner))
}

/// Names the groups that [`folders`] does not keep.
pub fn flattening_warning(problem: &Problem) -> Option<String> {
    let is_scored = problem.scoring().is_scored;
    let groups = problem.groups();
    let is_lost = |&(index, group): &(usize, &Group)| {
        let is_part_of_the_format = ["", "sample", "secret"].contains(&group.name.as_str());
        !is_part_of_the_format
            && (!is_scored || groups.iter().any(|inner| inner.parent == Some(index)))
    };
    let lost: Vec<&Group> = groups
        .iter()
        .enumerate()
        .filter(is_lost)
        .map(|(_, group)| group)
        .collect();
    let names = first_and_more(&format!("`{}`", lost.first()?.name), lost.len());
    Some(if is_scored {
        format!(
            "the groups within {names} are moved up into data/secret; every score stays the same"
        )
    } else {
        format!(
            "the cases of the group {names} are moved into data/secret, in the same order; every verdict stays the same"
        )
    })
}

/// Refuses what only the legacy format can say of a group.
fn refuse_legacy_rules(problem: &Problem, group: &Group) -> Result<()> {
    let Group {
        // `scored_folders` exports or refuses these.
        name: _,
        parent: _,
        max_score: _,
        aggregation: _,
        stops_at_failure: _,
        counts: _,
        requires: _,
        // These only decide whether a faulty score is a judge error.
        min_score: _,
        is_capped: _,
        precedence,
        any_suffices,
        reject_score,
        grader_args,
    } = group;
    let is_scored = problem.scoring().is_scored;
    let what = if grader_args.is_some() {
        "a custom grader"
    } else if is_scored && *reject_score != 0.0 {
        "a score for a failed case"
    } else if !is_scored && (*any_suffices || *precedence == Precedence::AlwaysAccept) {
        "accepting in spite of a failed case"
    } else {
        return Ok(());
    };
    Err(refusal_in(problem, group, what))
}

fn pass_fail_folders(problem: &Problem) -> Result<Vec<Folder<'_>>> {
    let cases = problem.cases();
    if !cases
        .iter()
        .all(|case| problem.scoring().counts(case.group))
    {
        return Err(refusal(
            problem,
            "a case that does not count towards the verdict",
        ));
    }
    // Samples run first, so a later one stays secret; and there must be a secret case.
    let (samples, secret) = cases.split_at(cases.iter().take_while(|case| case.is_sample).count());
    let secret = if secret.is_empty() { samples } else { secret };
    Ok(vec![
        Folder::new("sample", samples),
        Folder::new("secret", secret),
    ])
}

/// Each group that has cases of its own becomes a folder in `secret`, which adds their scores up.
fn scored_folders(problem: &Problem) -> Result<Vec<Folder<'_>>> {
    let groups = problem.groups();
    let number_width = groups.len().to_string().len();
    // By the index of the group that each stands for.
    let mut subtasks: BTreeMap<usize, Folder<'_>> = BTreeMap::new();
    let mut total: f64 = 0.0;
    for (index, group) in groups.iter().enumerate() {
        let has_subgroups = groups
            .iter()
            .any(|inner| inner.parent == Some(index) && inner.counts);
        let is_plain_sum = group.aggregation == Aggregation::Sum
            && !group.stops_at_failure
            && group.requires.is_empty();
        if has_subgroups && !is_plain_sum {
            return Err(refusal_in(
                problem,
                group,
                "anything but a plain sum of groups",
            ));
        }
        let cases: Vec<&Case> = problem
            .cases()
            .iter()
            .filter(|case| case.group == index)
            .collect();
        if cases.is_empty() || !problem.scoring().counts(index) {
            continue;
        }
        let (aggregation, max_score) = equivalent_scoring(problem, group, &cases)?;
        if max_score.fract() != 0.0 || max_score < 0.0 {
            return Err(refusal_in(
                problem,
                group,
                "a maximum score that is no whole number",
            ));
        }
        if max_score == 0.0 && is_sample_group(problem, index) {
            continue;
        }
        let own_name = match group.name.rsplit('/').next() {
            None | Some("") => "others".to_owned(),
            Some(name) => allowed_name(name),
        };
        let folder = Folder {
            name: format!("secret/{:0number_width$}-{own_name}", subtasks.len() + 1),
            cases,
            max_score: Some(max_score as u64),
            score_aggregation: Some(aggregation),
            require_pass: required_folders(problem, group, &subtasks)?,
        };
        subtasks.insert(index, folder);
        total += max_score;
    }
    let samples = problem.cases().iter().filter(|case| case.is_sample);
    let secret = Folder {
        max_score: Some(total as u64),
        ..Folder::new("secret", [])
    };
    let mut folders = vec![Folder::new("sample", samples), secret];
    folders.extend(subtasks.into_values());
    Ok(folders)
}

/// The format lets a group depend only on the samples and on earlier pass-fail groups.
fn required_folders(
    problem: &Problem,
    group: &Group,
    earlier: &BTreeMap<usize, Folder<'_>>,
) -> Result<Vec<String>> {
    let name = |required: &usize| match earlier.get(required) {
        Some(folder) if folder.score_aggregation == Some(PASS_FAIL) => Ok(folder.name.clone()),
        None if is_sample_group(problem, *required) => Ok("sample".to_owned()),
        _ => Err(refusal_in(
            problem,
            group,
            "a dependency on a group that is not pass-fail",
        )),
    };
    group.requires.iter().map(name).collect()
}

/// Whether the group's own cases are all the samples, and nothing else.
fn is_sample_group(problem: &Problem, group: usize) -> bool {
    let mut cases = problem.cases().iter();
    cases.all(|case| case.is_sample == (case.group == group))
}

/// The `score_aggregation` and `max_score` under which the group's own `cases` earn the same.
fn equivalent_scoring(
    problem: &Problem,
    group: &Group,
    cases: &[&Case],
) -> Result<(&'static str, f64)> {
    let refuse = |what: &str| Err(refusal_in(problem, group, what));
    let points = cases[0].rules.points;
    let CasePoints {
        full,
        checker_score,
    } = points;
    if matches!(
        checker_score,
        CheckerScore::Required | CheckerScore::Optional
    ) {
        return refuse("an unbounded score from the checker");
    }
    let jury = &problem.plan.jury;
    let speaks_icpc = |program: &JuryProgram| program.protocol == Some(Protocol::Icpc);
    let has_partial_scores = checker_score == CheckerScore::Capped
        && jury.checker.iter().chain(&jury.interactor).any(speaks_icpc);
    match group.aggregation {
        Aggregation::AllOrNothing => Ok((PASS_FAIL, group.max_score)),
        _ if cases.iter().any(|case| case.rules.points != points) => {
            refuse("cases of unequal worth")
        }
        Aggregation::Least if has_partial_scores => Ok(("min", full)),
        Aggregation::Least => Ok((PASS_FAIL, full)),
        _ if full == 0.0 => Ok((PASS_FAIL, 0.0)),
        _ if group.stops_at_failure && cases.len() > 1 => {
            refuse("a sum that stops at the first failure")
        }
        Aggregation::Sum => {
            let steps = (full * cases.len() as f64 * STEPS_PER_POINT).round();
            Ok(("sum", steps / STEPS_PER_POINT))
        }
        Aggregation::Average => Ok(("sum", full)),
        Aggregation::Greatest => refuse("a score by the best case"),
    }
}

/// A refusal that names the group, unless that is the root.
fn refusal_in(problem: &Problem, group: &Group, what: &str) -> Error {
    match group.name.as_str() {
        "" => refusal(problem, what),
        name => refusal(problem, &format!("{what}, as in the group `{name}`,")),
    }
}
