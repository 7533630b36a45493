//! Picks single values: narrows a variable's bounds to the request's caps, then samples from what
//! is left with the variable's distribution. Whether a value is valid is not its concern.

use super::distribution::{Distribution, Sampler};
use super::graph::TreeShape;
use super::request::DrawRequest;
use super::shape::BuiltinShape;
use crate::base::random::Random;
use crate::spec::model::{Interval, Model, ROOT, ScopeId, Var, VarId, VarKind};

/// The name of the shape with one huge test and then tiny ones.
pub const HUGE_FIRST_TEST: &str = "huge-first-test";

/// Holds the random generator, and the choices that stay the same throughout one attempt at an input.
pub struct Picker<'a> {
    model: &'a Model,
    pub request: &'a DrawRequest<'a>,
    pub random: &'a mut Random,
    /// The shape of the spanning tree of every graph in this input.
    pub tree_shape: TreeShape,
    /// The distribution of each variable.
    pub distributions: Vec<Distribution>,
    /// For each variable, random bits that fix the pool of a distribution with few values.
    pool_seeds: Vec<u64>,
    /// For each variable, whether the request's caps are lifted for it.
    is_uncapped: Vec<bool>,
    /// The latest length of each list.
    list_lengths: Vec<usize>,
    /// The last few values drawn, of any variable, the latest first.
    recent: [i64; 4],
}

impl<'a> Picker<'a> {
    pub fn new(model: &'a Model, request: &'a DrawRequest<'a>, random: &'a mut Random) -> Self {
        let shape = request.shape.map(BuiltinShape::named_or_random);
        let tree_shape = match shape {
            Some(shape) => shape.tree,
            None => TreeShape::choose(random),
        };
        let mut distributions = Vec::new();
        let mut pool_seeds = Vec::new();
        for var in &model.vars {
            distributions.push(choose_distribution(var, shape, random));
            pool_seeds.push(random.bits());
        }
        Self {
            model,
            request,
            random,
            tree_shape,
            distributions,
            pool_seeds,
            is_uncapped: vec![false; model.vars.len()],
            list_lengths: vec![1; model.scopes.len()],
            recent: [0; 4],
        }
    }

    /// Notes the length of a list that starts, for distributions such as `Ascending`.
    pub fn begin_list(&mut self, list: ScopeId, length: usize) {
        self.list_lengths[list] = length;
    }

    /// Draws the variable `id` uniformly from all its values, as many distinct strings need.
    pub fn use_whole_range(&mut self, id: VarId) {
        self.distributions[id] = Distribution::Uniform;
        self.is_uncapped[id] = true;
    }

    /// The latest length of `list`.
    pub fn list_length(&self, list: ScopeId) -> usize {
        self.list_lengths[list]
    }

    /// Notes a value that went into the input, for distributions that repeat recent values.
    pub fn remember(&mut self, value: i64) {
        let [first, second, third, _] = self.recent;
        self.recent = [value, first, second, third];
    }

    /// A value from `range`, which must not be empty, for the variable `id` at `index` in its list.
    pub fn pick(&mut self, id: VarId, range: Interval, index: usize) -> i64 {
        let sampler = Sampler {
            range,
            index,
            list_length: self.list_lengths[self.model.vars[id].scope],
            pool_seed: self.pool_seeds[id],
            constants: self.request.constants,
            recent: &self.recent,
        };
        sampler.sample(self.distributions[id], self.random)
    }

    /// The part of `bounds` nearest to zero that the request's caps allow the variable `id`. A cap
    /// of 5 turns `1..=100` into `1..=5`, `-100..=100` into `-5..=5`, and `50..=100` into
    /// `50..=54`.
    ///
    /// The caps on counts and values are raised to `min_cap`, to make room for distinct values.
    pub fn capped_range(&mut self, id: VarId, bounds: Interval, min_cap: i64) -> Interval {
        let Some(cap) = self.cap_of(id) else {
            return bounds;
        };
        let nearest_to_zero = bounds.nearest(0);
        let mut radius = cap.max(min_cap).max(1);
        if bounds.low > 0 {
            // The lower bound is itself the first of the `cap` values.
            radius -= 1;
        }
        let within_cap = Interval::new(
            nearest_to_zero.saturating_sub(radius),
            nearest_to_zero.saturating_add(radius),
        );
        let size_cap = if self.model.vars[id].is_size {
            self.request
                .max_size
                .min(self.model.vars[id].size_cap.unwrap_or(i64::MAX))
        } else {
            i64::MAX
        };
        let within_size_cap = Interval::new(
            nearest_to_zero.min(-size_cap),
            nearest_to_zero.max(size_cap),
        );
        bounds.intersect(within_cap).intersect(within_size_cap)
    }

    /// The request's cap for the variable `id`. `None` if it may take all of its range, as an index
    /// may: that is kept small by the cap on what it indexes.
    fn cap_of(&mut self, id: VarId) -> Option<i64> {
        let var = &self.model.vars[id];
        match var.kind {
            VarKind::Selector | VarKind::Word(_) => None,
            VarKind::Letter(_) if self.request.shape.is_some() => None,
            _ if var.index_of.is_some() || self.is_uncapped[id] => None,
            _ if var.is_count => Some(self.count_cap(id)),
            _ => {
                let scale = 10i64.pow(var.decimals());
                Some(self.request.max_value.saturating_mul(scale))
            }
        }
    }

    /// The cap for a count. The `T` of `repeat T { ... }` is usually kept lower still, because a
    /// few large test cases find more bugs than many small ones.
    fn count_cap(&mut self, id: VarId) -> i64 {
        let model = self.model;
        let counts_test_cases = model
            .lists()
            .any(|list| model.scopes[list].count.vars() == [id] && model.repeats_test_cases(list));
        if !counts_test_cases || self.request.shape == Some(HUGE_FIRST_TEST) {
            return self.request.max_count;
        }
        let max_test_cases = if self.request.maximise_sizes {
            1
        } else {
            self.random.weighted([(1, 3), (3, 5), (i64::MAX, 1)])
        };
        self.request.max_count.min(max_test_cases)
    }
}

/// The distribution of `var` in an input of this shape, or a random one if there is no shape.
fn choose_distribution(
    var: &Var,
    shape: Option<BuiltinShape>,
    random: &mut Random,
) -> Distribution {
    let is_in_list = var.scope != ROOT;
    match shape.map(|shape| shape.distribution) {
        // `min` and `max` apply to every variable, but the other shapes only describe lists.
        Some(extreme @ (Distribution::Lowest | Distribution::Highest)) => extreme,
        Some(distribution) if is_in_list => distribution,
        Some(_) => Distribution::Uniform,
        None if is_in_list && !var.is_size => Distribution::random_for_list(random),
        None => Distribution::Mixed,
    }
}
