//! Lists the variables that decide how large an input is, for callers that scale inputs.

use super::model::{Model, Var, VarId};

/// A number that says how large an input is: the length of a list, a graph's vertex count, or a
/// free parameter such as a knapsack's capacity.
#[derive(Clone, Debug)]
pub struct SizeVariable {
    pub id: VarId,
    pub name: String,
    /// The smallest value that the spec allows.
    pub min: i64,
    /// The largest value that the spec allows.
    pub max: i64,
    /// The largest value that is drawn: `max`, unless the user has capped this size.
    pub max_drawn: i64,
    /// Whether it is a length or a vertex count, rather than a free parameter.
    pub is_count: bool,
    /// Whether it counts test cases whose sizes have a bounded sum, as `T` does in
    /// `T; repeat T { N; A[N] }` under `sum(N) <= 10^5`. More of them then means smaller ones.
    pub shares_bounded_sum: bool,
}

/// The variable's range, less what lies above its cap.
pub fn drawn_range(var: &Var) -> (i64, i64) {
    let cap = var.size_cap.unwrap_or(i64::MAX).max(var.range.low);
    (var.range.low, var.range.high.min(cap))
}

/// The size variables in reading order, without those that can take only one value.
pub fn size_variables(model: &Model) -> Vec<SizeVariable> {
    let mut sizes = Vec::new();
    for (id, var) in model.vars.iter().enumerate() {
        if !var.is_size || var.range.low >= var.range.high {
            continue;
        }
        let shares_bounded_sum = model.sum_bounds.iter().any(|sum| {
            model.vars[sum.last_var].is_size && model.scopes[sum.list].count.vars() == [id]
        });
        sizes.push(SizeVariable {
            id,
            name: var.name.clone(),
            min: var.range.low,
            max: var.range.high,
            max_drawn: drawn_range(var).1,
            is_count: var.is_count,
            shares_bounded_sum,
        });
    }
    sizes
}
