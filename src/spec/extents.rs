//! Measures how close a set of inputs comes to the spec's bounds, to find the limits that no test
//! case reaches.

use super::model::{Expr, Model, ROOT, Side, Values, VarId};
use super::tree::{InputTree, all_values};
use std::collections::BTreeMap;

/// The smallest and the largest value that each variable has had in some inputs.
#[derive(Default)]
pub struct Extents {
    by_var: BTreeMap<VarId, Extent>,
}

/// What one variable's values have been.
#[derive(Clone, Copy)]
struct Extent {
    smallest: i64,
    largest: i64,
    /// The sum of the values within one input, in the input where that is largest.
    largest_sum: i128,
}

/// Why an input's extents could not be measured.
pub enum MeasureError {
    /// The input is too large to parse in memory, or could not be read. It may well be valid.
    TooLargeOrUnreadable,
    /// The input breaks the spec, as this message explains.
    Invalid(String),
}

impl Extents {
    /// The extents of one input.
    pub(super) fn of(model: &Model, tree: &InputTree) -> Self {
        let mut by_var = BTreeMap::new();
        for (id, value) in all_values(model, tree) {
            let extent = by_var.entry(id).or_insert(Extent {
                smallest: value,
                largest: value,
                largest_sum: 0,
            });
            extent.smallest = extent.smallest.min(value);
            extent.largest = extent.largest.max(value);
            extent.largest_sum = extent.largest_sum.saturating_add(value.into());
        }
        Self { by_var }
    }

    /// Widens these extents to cover the inputs of `other` too.
    pub fn merge(&mut self, other: Extents) {
        for (id, new) in other.by_var {
            let extent = self.by_var.entry(id).or_insert(new);
            extent.smallest = extent.smallest.min(new.smallest);
            extent.largest = extent.largest.max(new.largest);
            extent.largest_sum = extent.largest_sum.max(new.largest_sum);
        }
    }

    /// The largest value of the variable `id`. `None` if no input has it.
    pub fn largest(&self, id: VarId) -> Option<i64> {
        self.by_var.get(&id).map(|extent| extent.largest)
    }

    /// Describes each constant bound that no input reaches, as in `N = 100 (the largest is 20)`.
    pub(super) fn unreached_bounds(&self, model: &Model) -> Vec<String> {
        let mut unreached = Vec::new();
        for (&id, extent) in &self.by_var {
            let var = &model.vars[id];
            let has_range = var.kind.is_numeric() || var.kind.is_hidden_length();
            if has_range && var.allowed_values.is_none() {
                unreached.extend(unreached_end(model, id, extent, Side::Lower));
                unreached.extend(unreached_end(model, id, extent, Side::Upper));
                unreached.extend(unreached_sums(model, id, extent));
            }
        }
        unreached
    }
}

/// Describes one end of the range of the variable `id`, if it should be reached but is not.
fn unreached_end(model: &Model, id: VarId, extent: &Extent, side: Side) -> Option<String> {
    let var = &model.vars[id];
    let (bound, nearest, superlative) = match side {
        Side::Lower => (var.range.low, extent.smallest, "smallest"),
        Side::Upper => (var.range.high, extent.largest, "largest"),
    };
    if nearest == bound || !is_stated_and_valid(model, id, bound, side) {
        return None;
    }
    Some(format!(
        "{} = {} (the {superlative} is {})",
        var.name,
        var.format(bound),
        var.format(nearest)
    ))
}

/// Describes each condition `sum(x) <= constant` on the variable `id` whose limit is not reached.
/// Only sums of one integer variable over the whole input are measured.
fn unreached_sums(model: &Model, id: VarId, extent: &Extent) -> Vec<String> {
    let var = &model.vars[id];
    let mut unreached = Vec::new();
    for sum in &model.sum_bounds {
        let addends = model
            .sum_bounds
            .iter()
            .filter(|other| other.total == sum.total);
        let is_measured = sum.term == Expr::Var(id)
            && addends.count() == 1
            && model.scopes[sum.list].parent == ROOT
            && var.decimals() == 0;
        if is_measured
            && let Expr::Constant(limit) = sum.limit
            && extent.largest_sum < limit
        {
            unreached.push(format!(
                "sum({}) = {limit} (the largest is {})",
                var.name, extent.largest_sum
            ));
        }
    }
    unreached
}

/// Whether the spec states `bound` as a constant bound of the variable `id`, and the conditions on
/// that variable alone allow it. Other bounds may be impossible to reach: those that only follow
/// from other variables, and the 100 of `N <= 100` under `N % 2 = 1`.
fn is_stated_and_valid(model: &Model, id: VarId, bound: i64, side: Side) -> bool {
    let conditions = &model.vars[id].conditions;
    let comparisons = || conditions.iter().map(|condition| &condition.item);
    // Only expressions without other variables are evaluated, so their values do not matter.
    let values = Values::filled(model.vars.len(), bound);

    let is_stated = comparisons()
        .flat_map(|comparison| comparison.as_inequalities())
        .filter_map(|inequality| inequality.solve_for(id))
        .any(|stated| {
            stated.side == side
                && stated.limit.vars().is_empty()
                && stated.limit.evaluate(&values) == bound.into()
        });
    let is_valid = comparisons()
        .filter(|comparison| comparison.vars().iter().all(|&var| var == id))
        .all(|comparison| comparison.holds(&values));
    is_stated && is_valid
}
