//! Works out the values that an adversarial shape wants, while an input is drawn.

use super::column::{Column, Pattern, free_vars};
use super::graphs::{EdgeList, against_spfa, edge_lists};
use super::shapes::{AdversarialShape, Method};
use crate::spec::generate::columns::ColumnPlans;
use crate::spec::generate::graph::{Edge, GraphGenerator, end_columns};
use crate::spec::generate::picker::Picker;
use crate::spec::model::{
    Interval, ListCondition, Model, ROOT, ScopeId, Values, VarId, VarKind, clamp_to_count,
    clamp_to_i64,
};
use std::collections::HashMap;
use std::rc::Rc;

/// The methods that take `values` want the latest value of every variable.
pub struct AdversarialPlan<'a> {
    model: &'a Model,
    method: Method,
    edge_lists: Vec<EdgeList>,
    /// For each list, the variables that a pattern may fill.
    free_vars: Vec<Vec<VarId>>,
    /// For each variable, its wanted values in the current list. Empty if it is drawn as usual.
    columns: Vec<Rc<[i64]>>,
    /// Results that are slow to compute, and that each of many tests may ask for again.
    known_columns: HashMap<(VarId, Column), Rc<[i64]>>,
    known_numbers: HashMap<i64, Option<i64>>,
}

impl<'a> AdversarialPlan<'a> {
    pub fn new(model: &'a Model, shape: &AdversarialShape) -> Self {
        Self {
            model,
            method: shape.method,
            edge_lists: edge_lists(model),
            free_vars: (0..model.scopes.len())
                .map(|list| free_vars(model, list))
                .collect(),
            columns: vec![Rc::default(); model.vars.len()],
            known_columns: HashMap::new(),
            known_numbers: HashMap::new(),
        }
    }

    /// Plans the columns of `list`, which is about to start with `length` rows.
    pub fn plan_list(
        &mut self,
        list: ScopeId,
        length: usize,
        values: &Values,
        plans: &ColumnPlans<'_>,
        picker: &mut Picker<'_>,
    ) {
        match self.method {
            Method::Sequence(pattern)
            | Method::Keys(pattern)
            | Method::PairsOfKeys(pattern)
            | Method::Numbers(pattern, _) => {
                for &id in &self.free_vars[list] {
                    let range = plans.bounds_for_all_rows(id, values);
                    let column = Column::of(self.model, id, range, length);
                    let known = self.known_columns.entry((id, column));
                    let wanted = known.or_insert_with(|| filled(self.model, id, &column, pattern));
                    self.columns[id] = wanted.clone();
                }
            }
            Method::Tree { .. } | Method::AgainstSpfa => {
                self.plan_edges(list, length, values, plans, picker);
            }
            Method::HugeFirstTest => {}
        }
    }

    fn plan_edges(
        &mut self,
        list: ScopeId,
        edge_count: usize,
        values: &Values,
        plans: &ColumnPlans<'_>,
        picker: &mut Picker<'_>,
    ) {
        let mut edge_lists = self.edge_lists.iter();
        let Some(EdgeList { graph, weight, .. }) = edge_lists.find(|edges| edges.list == list)
        else {
            return;
        };
        let vertex_count = clamp_to_count(graph.vertex_count.evaluate(values));
        let edges: Vec<Edge> = match (self.method, *weight) {
            (Method::Tree { shape, is_shuffled }, _) => {
                let generator = GraphGenerator {
                    graph,
                    vertex_count,
                    edge_count,
                    request: picker.request,
                };
                let mut edges = generator.draw_edges(shape, picker.random);
                if is_shuffled {
                    generator.shuffle(&mut edges, picker.random);
                }
                edges
            }
            (_, Some(weight)) => {
                let range = plans.bounds_for_all_rows(weight, values);
                let weighted = against_spfa(graph, vertex_count, edge_count, range, picker.random);
                let (edges, weights): (Vec<Edge>, Vec<i64>) = weighted.into_iter().unzip();
                self.columns[weight] = weights.into();
                edges
            }
            (_, None) => return,
        };
        for (end, column) in end_columns(self.model, graph, &edges) {
            self.columns[end] = column.into();
        }
    }

    /// Lets the variable `id` exceed its even share of a bounded sum, if the shape wants that.
    pub fn widen_budgets(&self, id: VarId, picker: &Picker<'_>, values: &mut Values) {
        let model = self.model;
        if !matches!(self.method, Method::HugeFirstTest) || !model.vars[id].is_size {
            return;
        }
        for sum in &model.sum_bounds {
            let is_first_term = sum.last_var == id
                && model.vars[id].scope == sum.list
                && model.current_index(sum.list, values) == 0;
            if is_first_term {
                let smallest_term = sum.term.range(&|id| model.vars[id].range).low;
                let later_terms = picker.list_length(sum.list) as i128 - 1;
                let reserved = smallest_term.max(0).saturating_mul(later_terms);
                values[sum.budget] =
                    clamp_to_i64(sum.limit.evaluate(values).saturating_sub(reserved));
            }
        }
    }

    /// What the shape wants in place of the `usual` value of the variable `id`, at `index` in its list.
    pub fn wanted_value(&mut self, id: VarId, index: usize, usual: i64, bounds: Interval) -> i64 {
        if let Some(&planned) = self.columns[id].get(index) {
            return planned;
        }
        let var = &self.model.vars[id];
        let Method::Numbers(_, lowered) = self.method else {
            return usual;
        };
        if var.kind != VarKind::Integer || !(var.is_size || var.scope == ROOT) {
            return usual;
        }
        // A size keeps to what was asked of it.
        let at_most = if var.is_size {
            bounds.nearest(usual)
        } else {
            bounds.high
        };
        let number = self
            .known_numbers
            .entry(at_most)
            .or_insert_with(|| lowered(at_most));
        number
            .filter(|&number| number >= bounds.low)
            .unwrap_or(usual)
    }
}

/// The `pattern` for the `column` of the variable `id`, sorted if the spec wants that.
fn filled(model: &Model, id: VarId, column: &Column, pattern: Pattern) -> Rc<[i64]> {
    if column.low > column.high {
        return Rc::default();
    }
    let mut wanted = pattern(column).unwrap_or_default();
    for condition in &model.scopes[model.vars[id].scope].list_conditions {
        if let ListCondition::Ordered(ordered, relation) = condition.item
            && ordered == id
        {
            relation.sort(&mut wanted);
        }
    }
    wanted.into()
}
