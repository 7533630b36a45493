//! Makes an edited tree valid again, by walking it and moving each value to the nearest valid one.
//!
//! So after a count is lowered, its lists are cut short, and the indices into them are clamped.

use super::error::SpecResult;
use super::model::{ListCondition, Model, ROOT, ScopeId, Values, VarId};
use super::tree::{InputTree, Value};
use super::valid_values::{current_bounds, nearest_valid};
use super::walk::{ValueSource, walk};

/// A valid tree that is close to `edited`. `None` if moving single values does not lead to one.
pub fn repair(model: &Model, edited: &InputTree) -> Option<InputTree> {
    let mut source = RepairSource {
        model,
        cursor: TreeCursor::new(model, edited),
        repaired_columns: vec![Vec::new(); model.vars.len()],
    };
    let repaired = walk(model, &mut source).ok()?;
    recheck_overwritten_cells(model, repaired).ok()
}

/// Validates a tree from a walk that may have overwritten cells to meet conditions such as
/// `A[1] = 0`. The new value may break a condition that had already been checked, such as
/// `sorted(A)`.
pub fn recheck_overwritten_cells(model: &Model, tree: InputTree) -> SpecResult<InputTree> {
    let mut scopes = model.scopes.iter();
    if scopes.all(|scope| scope.cell_conditions.is_empty()) {
        return Ok(tree);
    }
    walk(model, &mut TreeCursor::new(model, &tree))
}

/// Follows a walk through an existing tree. As a source, it gives that tree's values unchanged.
struct TreeCursor<'a> {
    model: &'a Model,
    /// For each scope, the tree's rows for the list that the walk is in, end to end.
    lists: Vec<&'a [Value]>,
}

impl<'a> TreeCursor<'a> {
    fn new(model: &'a Model, tree: &'a InputTree) -> Self {
        let mut lists: Vec<&[Value]> = vec![&[]; model.scopes.len()];
        lists[ROOT] = &tree.root;
        Self { model, lists }
    }

    /// A slot in row `index` of the current list of `scope`. An index past the end gives the last
    /// row, so a list that has to grow repeats that row. `None` if the list is empty.
    fn slot(&self, scope: ScopeId, index: usize, slot: usize) -> Option<&'a Value> {
        let list = self.lists[scope];
        let row_width = self.model.scopes[scope].row_width;
        let last_index = (list.len() / row_width).checked_sub(1)?;
        list.get(index.min(last_index) * row_width + slot)
    }

    /// The tree's value of the variable `id` in row `index` of its list, or 0 if it has none.
    fn number(&self, id: VarId, index: usize) -> i64 {
        let var = &self.model.vars[id];
        let slot = self.slot(var.scope, index, var.slot);
        slot.and_then(Value::as_number).unwrap_or(0)
    }
}

impl ValueSource for TreeCursor<'_> {
    const OVERWRITES_CELLS: bool = false;

    fn next_value(&mut self, id: VarId, values: &mut Values) -> SpecResult<i64> {
        let index = self.model.current_index(self.model.vars[id].scope, values);
        Ok(self.number(id, index))
    }

    fn begin_list(&mut self, list: ScopeId, _length: usize, values: &Values) -> SpecResult<()> {
        let scope = &self.model.scopes[list];
        let parent_index = self.model.current_index(scope.parent, values);
        let slot = self.slot(scope.parent, parent_index, scope.slot);
        self.lists[list] = slot.map_or(&[], Value::as_list);
        Ok(())
    }
}

/// Gives a walk the values of an edited tree, each moved to the nearest valid one.
struct RepairSource<'a> {
    model: &'a Model,
    cursor: TreeCursor<'a>,
    /// For each variable that must be sorted or a permutation, its values in the current list once
    /// they have been made so. Empty for the other variables.
    repaired_columns: Vec<Vec<i64>>,
}

impl RepairSource<'_> {
    /// The edited tree's first `length` values of the variable `id` in the current list.
    fn edited_column(&self, id: VarId, length: usize) -> Vec<i64> {
        let value_at = |index| self.cursor.number(id, index);
        (0..length).map(value_at).collect()
    }
}

impl ValueSource for RepairSource<'_> {
    const OVERWRITES_CELLS: bool = true;

    fn next_value(&mut self, id: VarId, values: &mut Values) -> SpecResult<i64> {
        let var = &self.model.vars[id];
        let index = self.model.current_index(var.scope, values);
        let wanted = match self.repaired_columns[id].get(index) {
            Some(&repaired) => repaired,
            None => self.cursor.number(id, index),
        };
        let bounds = current_bounds(self.model, id, values);
        nearest_valid(self.model, id, wanted, bounds, values)
            .ok_or_else(|| var.span.error("no value is left"))
    }

    fn begin_list(&mut self, list: ScopeId, length: usize, values: &Values) -> SpecResult<()> {
        self.cursor.begin_list(list, length, values)?;
        for condition in &self.model.scopes[list].list_conditions {
            match condition.item {
                ListCondition::Ordered(id, relation) => {
                    let mut column = self.edited_column(id, length);
                    relation.sort(&mut column);
                    self.repaired_columns[id] = column;
                }
                ListCondition::Permutation(id) => {
                    let column = self.edited_column(id, length);
                    self.repaired_columns[id] = ranks(&column, self.model.vars[id].range.low);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// The permutation that is ordered as `column` is, counted from `first`: `7 2 7` gives `2 1 3`.
fn ranks(column: &[i64], first: i64) -> Vec<i64> {
    let mut indices_by_value: Vec<usize> = (0..column.len()).collect();
    indices_by_value.sort_by_key(|&index| column[index]);
    let mut ranks = vec![0; column.len()];
    for (index, rank) in indices_by_value.into_iter().zip(first..) {
        ranks[index] = rank;
    }
    ranks
}
