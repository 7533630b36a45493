//! Gives a walk over a model random values that meet the conditions on them.

use super::adversarial::{AdversarialPlan, AdversarialShape};
use super::climb::{bounded_sides, paced};
use super::columns::ColumnPlans;
use super::picker::Picker;
use super::request::{DrawRequest, STEPS_BETWEEN_STOP_CHECKS};
use crate::base::random::Random;
use crate::spec::error::SpecResult;
use crate::spec::model::{Interval, Model, ScopeId, Side, Values, VarId, VarKind, clamp_to_i64};
use crate::spec::valid_values::{current_bounds, nearest_valid};
use crate::spec::walk::ValueSource;

/// How many candidates one value gets before the whole attempt at an input fails.
const MAX_TRIES_PER_VALUE: i64 = 64;
/// About how many values a search for a valid value near a candidate tries before it fails.
const VALUES_PER_FAILED_SEARCH: usize = 1000;

/// The source of the values for one attempt at drawing an input.
pub struct RandomSource<'a> {
    model: &'a Model,
    picker: Picker<'a>,
    plans: ColumnPlans<'a>,
    /// Set if the request names an adversarial shape.
    adversary: Option<AdversarialPlan<'a>>,
    /// For each variable that the previous row bounds, the side on which it does.
    bounded_sides: Vec<Option<Side>>,
    values_tried: usize,
    /// What `values_tried` must reach before the request is asked again whether to stop.
    next_stop_check: usize,
}

impl<'a> RandomSource<'a> {
    pub fn new(model: &'a Model, request: &'a DrawRequest<'a>, random: &'a mut Random) -> Self {
        let shape = request.shape.and_then(AdversarialShape::named);
        Self {
            model,
            adversary: shape.map(|shape| AdversarialPlan::new(model, shape)),
            picker: Picker::new(model, request, random),
            plans: ColumnPlans::new(model),
            bounded_sides: bounded_sides(model),
            values_tried: 0,
            next_stop_check: STEPS_BETWEEN_STOP_CHECKS,
        }
    }

    /// About how many values have been tried so far: a measure of work that needs no clock.
    pub fn values_tried(&self) -> usize {
        self.values_tried
    }

    /// The value that the variable `id` should have at `index` in its list, if that is valid.
    fn first_candidate(
        &mut self,
        id: VarId,
        bounds: Interval,
        index: usize,
        values: &Values,
    ) -> i64 {
        let var = &self.model.vars[id];
        let request = self.picker.request;
        // This may use a random number, so moving it below the returns would change seeded inputs.
        let range = self.picker.capped_range(id, bounds, 0);

        if let Some(&(_, fixed)) = request.fixed.iter().find(|(fixed_id, _)| *fixed_id == id) {
            return fixed;
        }
        if let Some(planned) = self.plans.planned_value(id, values) {
            return planned;
        }
        if var.is_size && request.maximise_sizes {
            return range.high;
        }
        // Under `x in {1, 2, 1000}`, the member nearest to a sample would mostly be the same one.
        if let Some(allowed) = &var.allowed_values
            && var.kind == VarKind::Integer
            && request.shape.is_none()
        {
            return self.picker.random.pick(&allowed.item).unwrap_or(range.low);
        }
        self.picker.pick(id, range, index)
    }

    /// `candidate`, or another value, such that the values which `count` conditions ask for are
    /// equally likely at every position. They would otherwise gather at the start or the end.
    fn with_counts_spread(
        &mut self,
        id: VarId,
        mut candidate: i64,
        bounds: Interval,
        values: &Values,
    ) -> i64 {
        let counts = self.model.counts.iter().zip(&values.count_needs);
        let counts = counts.filter(|(count, _)| count.var == id);
        let random = &mut *self.picker.random;
        // The counted values that this position should not take.
        let mut excluded: Vec<i64> = Vec::new();
        for (count, needs) in counts {
            let rank = i128::from(random.between(1, clamp_to_i64(needs.values_left)));
            if rank <= needs.at_least {
                return count.value;
            }
            if rank > needs.at_most {
                excluded.push(count.value);
            }
        }
        for _ in 0..MAX_TRIES_PER_VALUE {
            if !excluded.contains(&candidate) {
                break;
            }
            candidate = random.between(bounds.low, bounds.high);
        }
        candidate
    }

    /// A uniform candidate for after `failures` were rejected. Its range grows with each failure,
    /// and always has more values than the `index` earlier rows can have used.
    fn retry_candidate(&mut self, id: VarId, bounds: Interval, index: usize, failures: i64) -> i64 {
        let min_cap = (index as i64 + 2) * failures;
        let range = self.picker.capped_range(id, bounds, min_cap);
        self.picker.random.between(range.low, range.high)
    }

    /// A valid value for the variable `id`, or `None` if none is found.
    fn find_value(&mut self, id: VarId, values: &mut Values) -> Option<i64> {
        let model = self.model;
        let index = model.current_index(model.vars[id].scope, values);
        if let Some(adversary) = &self.adversary {
            adversary.widen_budgets(id, &self.picker, values);
        }
        let bounds = self
            .plans
            .with_room_for_words(id, current_bounds(model, id, values), index);
        if bounds.is_empty() {
            return None;
        }
        for failures in 0..MAX_TRIES_PER_VALUE {
            self.values_tried += 1;
            let candidate = if failures == 0 {
                let rows_left = self
                    .picker
                    .list_length(model.vars[id].scope)
                    .saturating_sub(index);
                let wanted =
                    self.bounded_sides[id].map_or(bounds, |side| paced(bounds, side, rows_left));
                let mut candidate = self.first_candidate(id, wanted, index, values);
                if let Some(adversary) = &mut self.adversary {
                    candidate = adversary.wanted_value(id, index, candidate, bounds);
                }
                self.with_counts_spread(id, candidate, bounds, values)
            } else {
                self.retry_candidate(id, bounds, index, failures)
            };
            let Some(value) = nearest_valid(model, id, candidate, bounds, values) else {
                self.values_tried += VALUES_PER_FAILED_SEARCH;
                continue;
            };
            values[id] = value;
            if self.plans.record_row(id, values) {
                return Some(value);
            }
        }
        None
    }
}

impl ValueSource for RandomSource<'_> {
    const OVERWRITES_CELLS: bool = true;
    const SPREADS_SUMS: bool = true;

    fn next_value(&mut self, id: VarId, values: &mut Values) -> SpecResult<i64> {
        if self.values_tried >= self.next_stop_check {
            self.next_stop_check = self.values_tried + STEPS_BETWEEN_STOP_CHECKS;
            if self.picker.request.must_stop() {
                return Err(self.model.vars[id].span.error("drawing was stopped"));
            }
        }
        let Some(value) = self.find_value(id, values) else {
            let var = &self.model.vars[id];
            let message = format!("no value of `{}` is left", var.name);
            return Err(var.span.error(message));
        };
        self.picker.remember(value);
        Ok(value)
    }

    fn begin_list(&mut self, list: ScopeId, length: usize, values: &Values) -> SpecResult<()> {
        self.picker.begin_list(list, length);
        self.plans.plan_list(list, length, values, &mut self.picker);
        if let Some(adversary) = &mut self.adversary {
            adversary.plan_list(list, length, values, &self.plans, &mut self.picker);
        }
        Ok(())
    }
}
