//! The tests' points, their groups, and the groups' dependencies.

use super::xml::Element;
use crate::base::error::Result;
use crate::formats::list_limits;
use crate::problem::{Aggregation, CasePoints, CheckerScore, Group, Problem};
use std::collections::{BTreeSet, HashMap};

/// A group that has tests.
struct UsedGroup<'a> {
    name: &'a str,
    /// The groups with tests that it depends on.
    dependencies: BTreeSet<&'a str>,
}

/// The cases must have been read. The problem is scored if any test or group has points.
pub fn read(problem: &mut Problem, set: Element<'_>) -> Result<()> {
    let tests = set.all("tests/test");
    let mut declared: HashMap<&str, Element<'_>> = HashMap::new();
    for group in set.all("groups/group") {
        declared.insert(group.require("name")?, group);
    }
    for element in tests.iter().chain(declared.values()) {
        problem.plan.scoring.is_scored |= element.points()?.is_some_and(|points| points > 0.0);
    }
    let mut indices: HashMap<&str, usize> = HashMap::new();
    for UsedGroup { name, dependencies } in in_dependency_order(set, &tests, &declared)? {
        let mut group = Group::new(name, Some(0), 0.0);
        if problem.plan.scoring.is_scored {
            group.aggregation = aggregation(declared.get(name).copied())?;
            group.requires = dependencies.iter().map(|name| indices[name]).collect();
        }
        indices.insert(name, problem.plan.scoring.groups.len());
        problem.plan.scoring.groups.push(group);
    }
    for (case, test) in problem.plan.cases.iter_mut().zip(&tests) {
        case.group = test.get("group").map_or(0, |name| indices[name]);
    }
    if problem.plan.scoring.is_scored {
        read_points(problem, &tests, &declared)?;
    }
    Ok(())
}

/// Gives the cases their points, and the groups their maximum scores.
fn read_points(
    problem: &mut Problem,
    tests: &[Element<'_>],
    declared: &HashMap<&str, Element<'_>>,
) -> Result<()> {
    problem.plan.scoring.groups[0] = Group {
        aggregation: Aggregation::Sum,
        ..Group::new("", None, 0.0)
    };
    for (case, test) in problem.plan.cases.iter_mut().zip(tests) {
        let points = test.points()?.unwrap_or(0.0);
        // A checker also gives points on tests that are worth none, such as the samples.
        let checker_score = if points > 0.0 {
            CheckerScore::Capped
        } else {
            CheckerScore::Ignored
        };
        case.rules.points = CasePoints {
            full: points,
            checker_score,
        };
        problem.plan.scoring.groups[case.group].max_score += case.rules.points.full;
    }
    let (root, groups) = problem.plan.scoring.groups.split_at_mut(1);
    for group in groups {
        if group.aggregation == Aggregation::AllOrNothing {
            group.max_score = declared[group.name.as_str()]
                .points()?
                .unwrap_or(group.max_score);
        }
        root[0].max_score += group.max_score;
    }
    Ok(())
}

fn aggregation(group: Option<Element<'_>>) -> Result<Aggregation> {
    match group.and_then(|group| Some((group, group.get("points-policy")?))) {
        None | Some((_, "each-test")) => Ok(Aggregation::Sum),
        Some((_, "complete-group")) => Ok(Aggregation::AllOrNothing),
        Some((group, other)) => {
            Err(group.error(format!("the points policy `{other}` is not supported")))
        }
    }
}

/// The groups in the order of their first tests, but each after those that it depends on.
/// `declared` are the `<group>` elements by name.
fn in_dependency_order<'a>(
    set: Element<'a>,
    tests: &[Element<'a>],
    declared: &HashMap<&str, Element<'a>>,
) -> Result<Vec<UsedGroup<'a>>> {
    let mut unplaced: BTreeSet<&str> = BTreeSet::new();
    let mut waiting: Vec<UsedGroup<'_>> = Vec::new();
    for name in tests.iter().filter_map(|test| test.get("group")) {
        if unplaced.insert(name) {
            let dependencies = BTreeSet::new();
            waiting.push(UsedGroup { name, dependencies });
        }
    }
    list_limits::check_groups(waiting.len()).map_err(|cause| set.error(cause))?;
    for group in &mut waiting {
        let Some(element) = declared.get(group.name) else {
            continue;
        };
        for dependency in element.all("dependencies/dependency") {
            let name = dependency.require("group")?;
            if unplaced.contains(name) {
                group.dependencies.insert(name);
            } else if !declared.contains_key(name) {
                return Err(dependency.error(format!("there is no group `{name}`")));
            }
        }
    }
    let mut ordered: Vec<UsedGroup<'_>> = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |group: &UsedGroup<'_>| group.dependencies.is_disjoint(&unplaced);
        let Some(ready) = waiting.iter().position(is_ready) else {
            let name = waiting[0].name;
            return Err(set.error(format!(
                "the dependencies of the group `{name}` form a circle"
            )));
        };
        unplaced.remove(waiting[ready].name);
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}
