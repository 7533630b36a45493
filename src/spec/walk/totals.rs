//! Keeps the running sums and counts of a walk, checks them, and works out what they leave for the
//! next value.

use crate::spec::error::SpecResult;
use crate::spec::model::{
    CountNeeds, Expr, Interval, Model, ScopeId, SumBound, Values, VarId, clamp_to_i64,
};

pub struct Totals<'a> {
    model: &'a Model,
    /// The latest length of each list.
    list_lengths: Vec<i128>,
    /// The running totals for the model's `sum_bounds`, `sum_minimums` and `counts`.
    of_bounds: Vec<i128>,
    of_minimums: Vec<i128>,
    of_counts: Vec<i128>,
}

impl<'a> Totals<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            list_lengths: vec![1; model.scopes.len()],
            of_bounds: vec![0; model.sum_bounds.len()],
            of_minimums: vec![0; model.sum_minimums.len()],
            of_counts: vec![0; model.counts.len()],
        }
    }

    /// Starts the totals over `list` from zero.
    pub fn begin_list(&mut self, list: ScopeId, length: usize) {
        let model = self.model;
        self.list_lengths[list] = length as i128;
        for sum in model.sum_bounds.iter().filter(|sum| sum.list == list) {
            self.of_bounds[sum.total] = 0;
        }
        for sum in model.sum_minimums.iter().filter(|sum| sum.list == list) {
            self.of_minimums[sum.total] = 0;
        }
        for count in model.counts.iter().filter(|count| count.list == list) {
            self.of_counts[count.total] = 0;
        }
    }

    /// Sets the sums' budgets and the [`CountNeeds`] for the next value of the variable `id`. With
    /// `spreads_sums`, a term gets only its share of a limit. That keeps the first test case from
    /// using up `sum(N) <= 10^5`.
    pub fn prepare(&self, id: VarId, spreads_sums: bool, values: &mut Values) {
        let model = self.model;
        for sum in &model.sum_minimums {
            if sum.last_var == id {
                let total = self.of_minimums[sum.total];
                let later_terms = self.values_left(id, sum.list, values) - 1;
                let most_to_come = later_terms.saturating_mul(self.largest_term(sum, values));
                let missing = sum.limit.evaluate(values).saturating_sub(total);
                values[sum.budget] = clamp_to_i64(missing.saturating_sub(most_to_come));
            }
        }
        for sum in &model.sum_bounds {
            if sum.last_var == id {
                let total = self.of_bounds[sum.total];
                values[sum.budget] = clamp_to_i64(self.budget(sum, total, spreads_sums, values));
            }
        }
        for (index, count) in model.counts.iter().enumerate() {
            if count.var == id {
                let total = self.of_counts[count.total];
                values.count_needs[index] = CountNeeds {
                    at_least: count.minimum.evaluate(values).saturating_sub(total),
                    at_most: count.maximum.evaluate(values).saturating_sub(total),
                    values_left: self.values_left(id, count.list, values),
                };
            }
        }
    }

    /// The most that the next term of `sum` should be, given the `total` so far.
    fn budget(&self, sum: &SumBound, total: i128, spreads_sums: bool, values: &Values) -> i128 {
        let model = self.model;
        let limit_left = sum.limit.evaluate(values).saturating_sub(total);
        let minimum = model
            .sum_minimums
            .iter()
            .find(|other| other.term == sum.term && other.list == sum.list);
        let Some(minimum) = minimum else {
            if !spreads_sums {
                return sum.limit.evaluate(values).max(0);
            }
            // Each list's remaining repetitions are taken to be as short as what is left of this one.
            let rows_left = self
                .lists_within(sum.last_var, sum.list)
                .map(|list| self.later_rows(list, values) + 1);
            return limit_left / rows_left.fold(1, i128::saturating_mul).max(1);
        };
        // The total has to reach a minimum too, so the terms must be free to exceed their share.
        let terms_left = self.values_left(sum.last_var, sum.list, values);
        let smallest_term = sum.term.range(&|id| model.vars[id].range).low;
        let most = limit_left.saturating_sub((terms_left - 1).saturating_mul(smallest_term));
        if !spreads_sums {
            return most;
        }
        let spare = most.saturating_sub(smallest_term).max(0);
        let twice_the_share = smallest_term
            .saturating_add((spare / terms_left).saturating_mul(2))
            .saturating_add(1);
        most.min(twice_the_share.max(values[minimum.budget].into()))
    }

    /// The largest that a later term of `sum` can be.
    fn largest_term(&self, sum: &SumBound, values: &Values) -> i128 {
        let model = self.model;
        let var = &model.vars[sum.last_var];
        let is_same_for_all = |bound: &&Expr| {
            bound
                .vars()
                .into_iter()
                .all(|id| !model.encloses(sum.list, model.vars[id].scope))
        };
        let bounds = var
            .upper_bounds
            .iter()
            .filter(is_same_for_all)
            .filter_map(|bound| bound.value(values));
        let highest = clamp_to_i64(bounds.fold(var.range.high.into(), i128::min));
        let range_of = |id: VarId| {
            if id == sum.last_var {
                Interval::new(var.range.low, highest)
            } else {
                model.vars[id].range
            }
        };
        sum.term.range(&range_of).high
    }

    /// The lists around the variable `id`, from `outermost` inwards.
    fn lists_within(
        &self,
        id: VarId,
        outermost: ScopeId,
    ) -> impl DoubleEndedIterator<Item = ScopeId> {
        let path = self.model.path_to(self.model.vars[id].scope);
        path.into_iter().filter(move |&list| list >= outermost)
    }

    /// How many repetitions of `list` follow the current one.
    fn later_rows(&self, list: ScopeId, values: &Values) -> i128 {
        (self.list_lengths[list] - i128::from(values[self.model.scopes[list].position])).max(0)
    }

    /// How many values of the variable `id` are still to come in `outermost`, the next one included.
    /// Inner lists are taken to keep their present lengths.
    fn values_left(&self, id: VarId, outermost: ScopeId, values: &Values) -> i128 {
        let mut left: i128 = 1;
        let mut per_row: i128 = 1;
        for list in self.lists_within(id, outermost).rev() {
            left = left.saturating_add(self.later_rows(list, values).saturating_mul(per_row));
            per_row = per_row.saturating_mul(self.list_lengths[list]);
        }
        left
    }

    /// Adds the latest value of the variable `id` to the totals that end with it.
    pub fn add(&mut self, id: VarId, values: &Values) -> SpecResult<()> {
        let model = self.model;
        for sum in model.sum_bounds.iter().filter(|sum| sum.last_var == id) {
            let total = &mut self.of_bounds[sum.total];
            *total = total.saturating_add(sum.term.evaluate(values));
            // If negative terms may follow, only the total at the end of the list counts.
            let may_decrease = sum.term.range(&|id| model.vars[id].range).low < 0;
            if !may_decrease && *total > sum.limit.evaluate(values) {
                return Err(sum.span.error(format!("the sum reaches {total} here")));
            }
        }
        for sum in model.sum_minimums.iter().filter(|sum| sum.last_var == id) {
            let total = &mut self.of_minimums[sum.total];
            *total = total.saturating_add(sum.term.evaluate(values));
        }
        for count in &model.counts {
            if count.var == id && count.value == values[id] {
                self.of_counts[count.total] += 1;
            }
        }
        Ok(())
    }

    /// Checks the totals over `list`, which has just ended.
    pub fn end_list(&self, list: ScopeId, values: &Values) -> SpecResult<()> {
        let model = self.model;
        for sum in &model.sum_bounds {
            let total = self.of_bounds[sum.total];
            if sum.list == list && total > sum.limit.evaluate(values) {
                return Err(sum.span.error(format!("the sum is {total}")));
            }
        }
        for sum in &model.sum_minimums {
            let total = self.of_minimums[sum.total];
            if sum.list == list && total < sum.limit.evaluate(values) {
                return Err(sum.span.error(format!("the sum is only {total}")));
            }
        }
        for count in &model.counts {
            let total = self.of_counts[count.total];
            if count.list == list
                && (total < count.minimum.evaluate(values)
                    || total > count.maximum.evaluate(values))
            {
                return Err(count.span.error(format!("the count is {total}")));
            }
        }
        Ok(())
    }
}
