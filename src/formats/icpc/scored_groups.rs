//! Scoring under the rules of 2025-09. The groups are `sample`, `secret`, and those folders
//! directly in `secret` that have a `test_group.yaml`. No scoring key is inherited.

use super::keys;
use super::layout::GROUP_FILE;
use crate::base::error::{Error, Result};
use crate::base::yaml::Node;
use crate::problem::{Aggregation, CasePoints, CheckerScore, Group, JudgingPlan, Scoring};
use std::path::Path;

/// The `max_score` of `secret`, unless it states one.
const DEFAULT_TOTAL: f64 = 100.0;

/// The scoring keys of a group's file.
#[derive(Default)]
struct ScoringKeys<'a> {
    /// Infinite for `unbounded`.
    max_score: Option<f64>,
    score_aggregation: Option<Aggregation>,
    /// The names of groups. They are kept as written until they are looked up.
    require_pass: Option<&'a Node>,
}

/// `blank` as the group of `folder`, whose settings are in `file`; `None` if the folder is no
/// group. `scoring` has the groups before it.
pub fn group(
    blank: Group,
    folder: &Path,
    file: Option<&Node>,
    scoring: &Scoring,
) -> Result<Option<Group>> {
    let is_group = match blank.name.split_once('/') {
        None => true,
        Some((top, rest)) => top == "secret" && !rest.contains('/') && file.is_some(),
    };
    if !scoring.is_scored {
        return Ok(is_group.then_some(blank));
    }
    if !is_group {
        let keys = ["max_score", "score_aggregation", "scoring"];
        return match keys.iter().find_map(|key| file?.get(key)) {
            Some(value) => Err(value
                .error("only secret/ and the folders directly in it can be scored groups")
                .help("correct the group's settings")),
            None => Ok(None),
        };
    }
    if !blank.name.starts_with("secret") {
        let counts = blank.name != "sample";
        return Ok(Some(Group { counts, ..blank }));
    }
    let keys = file.map(ScoringKeys::read).transpose()?.unwrap_or_default();
    keys.apply(blank, &scoring.groups, file.map_or(folder, Node::file))
        .map(Some)
}

impl<'a> ScoringKeys<'a> {
    fn read(file: &'a Node) -> Result<Self> {
        // Drafts of the format wrote `scoring: {score, aggregation, require_pass}`, which comes
        // first.
        let draft = |key: &str| file.get("scoring")?.entry(key);
        let stated = |draft_value: Option<&'a Node>, key: &str| {
            draft_value
                .or(file.get(key))
                .filter(|value| !value.is_empty())
        };
        if let Some(score) = draft("score").filter(|score| !score.is_empty())
            && !matches!(
                draft("aggregation").and_then(Node::as_text),
                Some("min" | "pass-fail")
            )
        {
            return Err(score.located(
                "a draft's `scoring.score` is not supported in a sum; write `max_score`",
            ));
        }
        for key in keys::LEGACY_GROUP {
            if let Some(value) = file.get(key) {
                let cause = format!(
                    "`{key}` belongs to the legacy format; 2025-09 has `max_score` and \
                     `score_aggregation`"
                );
                return Err(value.located(cause).help("correct the group's settings"));
            }
        }
        let max_score = stated(draft("score"), "max_score");
        let aggregation = stated(draft("aggregation"), "score_aggregation");
        Ok(Self {
            max_score: max_score.map(read_max_score).transpose()?,
            score_aggregation: aggregation.map(read_aggregation).transpose()?,
            require_pass: stated(
                draft("require_pass").or(draft("require-pass")),
                "require_pass",
            ),
        })
    }

    /// `group` is `secret` or lies in it. `source` is the file or folder that an error names.
    fn apply(&self, mut group: Group, earlier: &[Group], source: &Path) -> Result<Group> {
        let is_secret = group.name == "secret";
        group.is_capped = true;
        if is_secret {
            group.max_score = self.max_score.unwrap_or(DEFAULT_TOTAL);
            group.aggregation = self.score_aggregation.unwrap_or(Aggregation::Sum);
        } else {
            group.max_score = self.max_score.unwrap_or(f64::INFINITY);
            group.aggregation = self.score_aggregation.unwrap_or(Aggregation::AllOrNothing);
        }
        let has_bounded_parent = !is_secret
            && group
                .parent
                .is_some_and(|parent| earlier[parent].max_score.is_finite());
        let needs_bound = has_bounded_parent || group.aggregation == Aggregation::AllOrNothing;
        if needs_bound && group.max_score.is_infinite() {
            return Err(Error::in_file(source, "this group needs a `max_score`")
                .help("correct the group's settings"));
        }
        let Some(required) = self.require_pass else {
            return Ok(group);
        };
        for name in required.words() {
            let is_named = |other: &Group| {
                other.name == name || other.name.strip_prefix("secret/") == Some(&name)
            };
            match earlier.iter().position(is_named) {
                Some(index) if Some(index) != group.parent => group.requires.push(index),
                _ => return Err(required.error(format!("`{name}` is not an earlier group"))),
            }
        }
        Ok(group)
    }
}

fn read_max_score(value: &Node) -> Result<f64> {
    match value.as_number() {
        Some(score) if score >= 0.0 => Ok(score),
        _ if value.as_text() == Some("unbounded") => Ok(f64::INFINITY),
        _ => Err(value.mismatch("must be a number from 0 up, or `unbounded`")),
    }
}

fn read_aggregation(value: &Node) -> Result<Aggregation> {
    match value.as_text() {
        Some("pass-fail") => Ok(Aggregation::AllOrNothing),
        Some("sum") => Ok(Aggregation::Sum),
        Some("min") => Ok(Aggregation::Least),
        _ => Err(value.mismatch("must be `pass-fail`, `sum` or `min`")),
    }
}

/// Sets what is known only once all cases are counted. `data` is the package's `data/` folder.
pub fn complete(plan: &mut JudgingPlan, data: &Path) -> Result<()> {
    let is_scored = plan.scoring.is_scored;
    let groups = &mut plan.scoring.groups;
    let mut case_counts: Vec<usize> = vec![0; groups.len()];
    for case in &plan.cases {
        case_counts[case.group] += 1;
    }
    for case in &mut plan.cases {
        if !(is_scored && case.is_sample) {
            case.rules.points = case_points(&groups[case.group], case_counts[case.group]);
        }
    }
    if !is_scored {
        return Ok(());
    }
    let secret = groups.iter().position(|group| group.name == "secret");
    let secret = secret.unwrap_or_default();
    let has_subgroups = secret + 1 < groups.len();
    if has_subgroups && case_counts[secret] > 0 {
        let cause = "this holds both groups and cases outside them";
        let help = format!("put every case in a folder that has a {GROUP_FILE}");
        return Err(Error::in_file(&data.join("secret"), cause).help(help));
    }
    groups[0].aggregation = Aggregation::Sum;
    groups[0].max_score = groups[secret].max_score;
    Ok(())
}

/// What each of a group's `case_count` cases earns.
fn case_points(group: &Group, case_count: usize) -> CasePoints {
    let (full, checker_score) = match group.aggregation {
        Aggregation::AllOrNothing => (0.0, CheckerScore::Forbidden),
        _ if group.max_score.is_infinite() => (0.0, CheckerScore::Required),
        Aggregation::Sum => (group.max_score / case_count as f64, CheckerScore::Capped),
        _ => (group.max_score, CheckerScore::Capped),
    };
    CasePoints {
        full,
        checker_score,
    }
}
