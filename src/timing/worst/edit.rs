//! Edits of an input's values. Each gives `None` if the spec cannot make the result valid.

use crate::base::random::Random;
use crate::spec::{InputTree, Spec, VarId};
use std::ops::Range;

/// How often the edited variable is that of a random value, which favours long lists. Otherwise all
/// variables are equally likely, so that a single parameter gets its turn too.
const BY_VALUE_PERCENT: usize = 60;

/// What the values of a run become.
#[derive(Clone, Copy)]
pub enum Change {
    /// The lower bound. A size is only nudged, since a far smaller input is hardly slower.
    Lowest,
    Highest,
    /// One random value for all.
    Equal,
    /// A random value for each.
    Random,
    /// Up to one more or less.
    Nudged,
    /// Halfway between the bounds.
    Middle,
}

impl Change {
    /// The changes that are tried on all the values of each variable, with what they make of it.
    pub const OF_WHOLE_VARIABLES: [(Change, &str); 4] = [
        (Change::Lowest, "lowest"),
        (Change::Highest, "highest"),
        (Change::Random, "random"),
        (Change::Middle, "middling"),
    ];
}

/// One of these is drawn, so the one that is listed twice is twice as likely.
const CHANGES: [Change; 6] = [
    Change::Lowest,
    Change::Lowest,
    Change::Highest,
    Change::Equal,
    Change::Random,
    Change::Nudged,
];

/// Changes a run of consecutive values of one variable. No size is raised above `max_size`.
pub fn with_random_run_changed(
    spec: &Spec,
    tree: &InputTree,
    max_size: Option<i64>,
    random: &mut Random,
) -> Option<InputTree> {
    let values = spec.values(tree);
    let variable = random_variable(&values, random)?;
    let count = values.iter().filter(|&&(id, _)| id == variable).count();
    // Every order of magnitude is equally likely, from one value to all of them.
    let halvings = random.below(count.ilog2() as usize + 1);
    let length = count >> halvings;
    let start = random.below(count - length + 1);
    let change = CHANGES[random.below(CHANGES.len())];
    let edit = Edit {
        variable,
        run: start..start + length,
        change,
    };
    with_run_changed(spec, tree, &edit, max_size, random)
}

/// A change of consecutive values of one variable.
pub struct Edit {
    pub variable: VarId,
    /// Indices among that variable's values.
    pub run: Range<usize>,
    pub change: Change,
}

/// No size is raised above `max_size`.
pub fn with_run_changed(
    spec: &Spec,
    tree: &InputTree,
    edit: &Edit,
    max_size: Option<i64>,
    random: &mut Random,
) -> Option<InputTree> {
    let Edit {
        variable,
        ref run,
        change,
    } = *edit;
    let is_size = spec.size_variables().iter().any(|size| size.id == variable);
    let (lowest, mut highest) = spec.drawn_range(variable);
    if is_size {
        highest = highest.min(max_size.unwrap_or(i64::MAX));
    }
    let shared = random.between(lowest, highest);
    let mut passed = 0;
    spec.change_values(tree, |_, id, value| {
        if id != variable {
            return value;
        }
        let is_in_run = run.contains(&passed);
        passed += 1;
        match change {
            _ if !is_in_run => value,
            Change::Lowest if !is_size => lowest,
            Change::Highest => highest,
            Change::Equal => shared,
            Change::Middle => lowest.midpoint(highest),
            Change::Random => random.between(lowest, highest),
            Change::Lowest | Change::Nudged => {
                value.saturating_add(random.between(-1, 1)).min(highest)
            }
        }
    })
}

/// One of the variables that have `values`.
fn random_variable(values: &[(VarId, i64)], random: &mut Random) -> Option<VarId> {
    let (of_random_value, _) = random.pick(values)?;
    if random.percent(BY_VALUE_PERCENT) {
        return Some(of_random_value);
    }
    let mut variables: Vec<VarId> = values.iter().map(|&(id, _)| id).collect();
    variables.sort_unstable();
    variables.dedup();
    random.pick(&variables)
}

/// Sets the value at `index` to its lower bound, or to its upper bound if it is at the lower one. A
/// count stays as it is.
pub fn with_value_at_other_bound(spec: &Spec, tree: &InputTree, index: usize) -> Option<InputTree> {
    spec.change_values(tree, |at, id, value| {
        if at != index || spec.is_count(id) {
            return value;
        }
        let (lowest, highest) = spec.drawn_range(id);
        if value == lowest { highest } else { lowest }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const INPUT: &str = "4\n1 5 5 5\n";

    fn spec_and_tree() -> (Spec, InputTree) {
        let spec = Spec::parse("N; A[N]; where 1 <= N <= 100; 1 <= A <= 9", "spec").unwrap();
        let tree = spec.read(INPUT.as_bytes(), "input").unwrap();
        (spec, tree)
    }

    #[test]
    fn edits_reach_both_bounds_and_keep_within_the_largest_size() {
        let (spec, tree) = spec_and_tree();
        let mut random = Random::new(1, 0);
        let mut texts: Vec<Vec<u8>> = Vec::new();
        for _ in 0..500 {
            let edited = with_random_run_changed(&spec, &tree, Some(6), &mut random).unwrap();
            assert!(spec.values(&edited).len() <= 1 + 6);
            texts.push(spec.render(&edited));
        }
        for expected in ["4\n1 1 1 1\n", "4\n9 9 9 9\n", "4\n1 5 9 5\n"] {
            assert!(texts.contains(&expected.into()), "{expected:?}");
        }
    }

    #[test]
    fn one_value_moves_to_a_bound_unless_it_is_a_count() {
        let (spec, tree) = spec_and_tree();
        for (index, expected) in [(0, INPUT), (1, "4\n9 5 5 5\n"), (4, "4\n1 5 5 1\n")] {
            let edited = with_value_at_other_bound(&spec, &tree, index).unwrap();
            assert_eq!(spec.render(&edited), expected.as_bytes());
        }
    }
}
