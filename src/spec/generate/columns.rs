//! Plans the values of a list that must be sorted, distinct or a graph.
//!
//! Values drawn one at a time would almost never meet such a condition. So when the list starts,
//! the variable's whole *column*, its values in all rows, is drawn at once.

use super::distribution::Distribution;
use super::graph::{GraphGenerator, TreeShape, end_columns};
use super::picker::Picker;
use crate::spec::model::{
    Expr, Graph, Interval, ListCondition, MAX_VALUES, Model, Place, Relation, ScopeId, Values,
    VarId, VarKind, clamp_to_count, clamp_to_i64,
};
use std::collections::HashSet;

/// A list of distinct rows or strings that is longer than this needs varied values, or it would run
/// out of new ones.
const LONG_LIST: usize = 8;

/// What has been decided in advance about the lists that are being drawn. The methods that take
/// `values` want the latest value of every variable.
pub struct ColumnPlans<'a> {
    model: &'a Model,
    /// For each variable, its planned values in the current list. Empty if it has no plan.
    columns: Vec<Vec<i64>>,
    /// The distinctness conditions that cannot be planned, each under the last of its variables.
    /// That one is drawn again until the row is new.
    distinct_rows: Vec<Option<DistinctRows<'a>>>,
    /// For each variable whose strings must differ, those that the current list has used so far.
    used_words: Vec<Option<HashSet<Vec<i64>>>>,
    /// For each variable whose column is planned for a whole grid, the length of a row. Otherwise 0.
    row_lengths: Vec<usize>,
}

/// The combinations of some variables that the current list has used so far.
#[derive(Clone)]
struct DistinctRows<'a> {
    vars: &'a [VarId],
    used: HashSet<Vec<i64>>,
}

impl<'a> ColumnPlans<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            columns: vec![Vec::new(); model.vars.len()],
            distinct_rows: vec![None; model.vars.len()],
            used_words: vec![None; model.vars.len()],
            row_lengths: vec![0; model.vars.len()],
        }
    }

    /// The next value that is planned for the variable `id`, if there is one.
    pub fn planned_value(&self, id: VarId, values: &Values) -> Option<i64> {
        let Place { row, column } = self.model.current_place(id, values);
        self.columns[id]
            .get(row * self.row_lengths[id] + column)
            .copied()
    }

    /// If the variable `id` is the length of the string at `index` among distinct ones, its `bounds`
    /// without the lengths of which there are too few strings.
    pub fn with_room_for_words(&self, id: VarId, bounds: Interval, index: usize) -> Interval {
        // A string's letters follow its length and its position.
        let letters = id + 2;
        if self.model.vars[id].kind != VarKind::StringLength
            || self.used_words[letters].is_none()
            || index < LONG_LIST
        {
            return bounds;
        }
        let alphabet_size = self.model.vars[letters].range.high.max(1) as usize + 1;
        let enough = i64::from((index * 4).ilog(alphabet_size)) + 1;
        Interval::new(bounds.nearest(enough).max(bounds.low), bounds.high)
    }

    /// Records the row that the latest value of the variable `id` completes. Returns false if that
    /// row must be distinct but has been used, so that the value has to be drawn again.
    pub fn record_row(&mut self, id: VarId, values: &Values) -> bool {
        let list = &self.model.scopes[self.model.vars[id].scope];
        if let Some(used) = &mut self.used_words[id]
            && i128::from(values[list.position]) == list.count.evaluate(values)
        {
            let earlier_letters = values
                .row(id, self.model.current_place(id, values).row)
                .iter()
                .flatten();
            return used.insert(earlier_letters.copied().chain([values[id]]).collect());
        }
        let Some(DistinctRows { vars, used }) = &mut self.distinct_rows[id] else {
            return true;
        };
        used.insert(vars.iter().map(|&var| values[var]).collect())
    }

    /// Plans for all the conditions on `list`, which is about to start with `length` rows.
    pub fn plan_list(
        &mut self,
        list: ScopeId,
        length: usize,
        values: &Values,
        picker: &mut Picker<'_>,
    ) {
        let conditions = &self.model.scopes[list].list_conditions;
        if conditions.is_empty() {
            return;
        }
        for (var, column) in self.model.vars.iter().zip(&mut self.columns) {
            if var.scope == list {
                column.clear();
            }
        }
        for condition in conditions {
            match &condition.item {
                ListCondition::Permutation(id) => {
                    self.plan_distinct(std::slice::from_ref(id), length, values, picker);
                }
                ListCondition::Distinct(vars) => {
                    if vars.len() == 1 && self.model.vars[vars[0]].unsolved_bounds.is_empty() {
                        self.plan_distinct(vars, length, values, picker);
                    } else {
                        self.plan_distinct_rows(vars, length, picker);
                    }
                }
                ListCondition::Graph(graph) => self.plan_graph(graph, length, values, picker),
                ListCondition::DistinctCells(id) => {
                    self.plan_distinct_cells(id, length, values, picker)
                }
                ListCondition::DistinctWords(id) => {
                    self.used_words[*id] = Some(HashSet::new());
                    if length > LONG_LIST {
                        picker.use_whole_range(*id);
                    }
                }
                ListCondition::Ordered(..) => {}
            }
        }
        // Orders go last, so that they can see which columns have to be distinct as well.
        for condition in conditions {
            if let ListCondition::Ordered(id, relation) = condition.item {
                self.plan_order(id, relation, length, values, picker);
            }
        }
    }

    /// Plans a column in which each value of the variable `id` is in `relation` to the next.
    fn plan_order(
        &mut self,
        id: VarId,
        relation: Relation,
        length: usize,
        values: &Values,
        picker: &mut Picker<'_>,
    ) {
        let is_planned_as_distinct = !self.columns[id].is_empty();
        let is_strict = relation.is_strict() || is_planned_as_distinct;
        let mut column = self
            .draw_ascending(id, length, is_strict, values, picker)
            .unwrap_or_default();
        if !relation.is_ascending() {
            column.reverse();
        }
        self.columns[id] = column;
    }

    /// Plans distinct values for the one variable in `vars`, in an order that suits its
    /// distribution.
    fn plan_distinct(
        &mut self,
        vars: &'a [VarId],
        length: usize,
        values: &Values,
        picker: &mut Picker<'_>,
    ) {
        let id = vars[0];
        let is_strict = true;
        let Some(mut column) = self.draw_ascending(id, length, is_strict, values, picker) else {
            return self.plan_distinct_rows(vars, length, picker);
        };
        match picker.distributions[id] {
            Distribution::Ascending | Distribution::Lowest => {}
            Distribution::Descending | Distribution::Highest => column.reverse(),
            _ => picker.random.shuffle(&mut column),
        }
        self.columns[id] = column;
    }

    /// Plans distinct values for all `row_count` rows of the grid `id`.
    fn plan_distinct_cells(
        &mut self,
        id: &'a VarId,
        row_count: usize,
        values: &Values,
        picker: &mut Picker<'_>,
    ) {
        let row = self.model.vars[*id].scope;
        let has_equal_rows =
            !self.varies_by_row(&self.model.scopes[row].count, self.model.scopes[row].parent);
        let row_length = self.model.scopes[row].count.evaluate(values);
        let cell_count = row_length.saturating_mul(row_count as i128);
        self.columns[*id].clear();
        if has_equal_rows && (0..=MAX_VALUES).contains(&cell_count) {
            self.row_lengths[*id] = row_length as usize;
            picker.begin_list(row, cell_count as usize);
            self.plan_distinct(
                std::slice::from_ref(id),
                cell_count as usize,
                values,
                picker,
            );
        } else {
            self.plan_distinct_rows(std::slice::from_ref(id), row_count, picker);
        }
    }

    /// Keeps the combinations of `vars` distinct by rejecting repeats, instead of by a column.
    fn plan_distinct_rows(&mut self, vars: &'a [VarId], length: usize, picker: &mut Picker<'_>) {
        if let Some(&last) = vars.iter().max() {
            let used = HashSet::new();
            self.distinct_rows[last] = Some(DistinctRows { vars, used });
        }
        // Only the last variable is ever drawn again. If the first kept to a few values, the
        // combinations would run out.
        let first_distribution = &mut picker.distributions[vars[0]];
        if vars.len() > 1 && length > LONG_LIST && *first_distribution != Distribution::Mixed {
            *first_distribution = Distribution::Uniform;
        }
    }

    /// Plans the columns of both ends of the edges.
    fn plan_graph(
        &mut self,
        graph: &Graph,
        edge_count: usize,
        values: &Values,
        picker: &mut Picker<'_>,
    ) {
        // A graph that is asked for as `path` or `star` is left in its plain order.
        let is_shuffled = match picker.request.shape {
            Some(_) => picker.tree_shape == TreeShape::Random,
            None => picker.random.percent(70),
        };
        let generator = GraphGenerator {
            graph,
            vertex_count: clamp_to_count(graph.vertex_count.evaluate(values)),
            edge_count,
            request: picker.request,
        };
        let mut edges = generator.draw_edges(picker.tree_shape, picker.random);
        if is_shuffled {
            generator.shuffle(&mut edges, picker.random);
        }
        for (end, column) in end_columns(self.model, graph, &edges) {
            self.columns[end] = column;
        }
    }

    /// Draws `length` values of the variable `id` in ascending order, without repeats if
    /// `is_strict`. `None` if the range has no room for them, or if they must be distinct within
    /// bounds that differ from row to row, as in `P[i] <= i`.
    fn draw_ascending(
        &self,
        id: VarId,
        length: usize,
        is_strict: bool,
        values: &Values,
        picker: &mut Picker<'_>,
    ) -> Option<Vec<i64>> {
        let var = &self.model.vars[id];
        let mut bounds = var.lower_bounds.iter().chain(&var.upper_bounds);
        if is_strict && bounds.any(|bound| self.varies_by_row(bound, var.scope)) {
            return None;
        }
        // Sorted values become distinct when each is raised by its index. Leave room for that.
        let max_raise = if is_strict { length as i64 - 1 } else { 0 };
        let range = picker.capped_range(id, self.bounds_for_all_rows(id, values), max_raise + 2);
        if range.high.saturating_sub(range.low) < max_raise.max(0) {
            return None;
        }
        let pick = |index| picker.pick(id, Interval::new(range.low, range.high - max_raise), index);
        let mut column: Vec<i64> = (0..length).map(pick).collect();
        column.sort_unstable();
        if is_strict {
            for (index, value) in column.iter_mut().enumerate() {
                *value += index as i64;
            }
        }
        Some(column)
    }

    /// The range of the variable `id` under those of its bounds that are the same in every row.
    pub fn bounds_for_all_rows(&self, id: VarId, values: &Values) -> Interval {
        let var = &self.model.vars[id];
        let is_fixed = |bound: &&Expr| !self.varies_by_row(bound, var.scope);
        let evaluate = |bound: &Expr| clamp_to_i64(bound.evaluate(values));
        let lower_bounds = var.lower_bounds.iter().filter(is_fixed).map(evaluate);
        let upper_bounds = var.upper_bounds.iter().filter(is_fixed).map(evaluate);
        Interval {
            low: lower_bounds.fold(var.range.low, i64::max),
            high: upper_bounds.fold(var.range.high, i64::min),
        }
    }

    /// Whether `bound` depends on a variable that has a new value in each row of `list`.
    fn varies_by_row(&self, bound: &Expr, list: ScopeId) -> bool {
        let is_in_list = |id: VarId| self.model.vars[id].scope == list;
        bound.vars().into_iter().any(is_in_list)
    }
}
