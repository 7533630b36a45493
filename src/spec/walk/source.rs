//! What a walk over a model asks of the text, random generator or tree that gives it values.

use crate::spec::error::SpecResult;
use crate::spec::model::{Node, ScopeId, Values, VarId};

/// Gives the values of one input in reading order. The walk checks them, so a source need not.
///
/// A source may use `values` as scratch space for the variable that it is asked for.
pub trait ValueSource {
    /// Whether the walk overwrites a cell that breaks a condition such as `G[r][c] = "."`, instead
    /// of failing. A source cannot see to that itself, since `r` and `c` may come after the cell.
    const OVERWRITES_CELLS: bool;

    /// Whether the terms of a bounded sum should each keep to their share of the limit. An existing
    /// input may spread its sum unevenly.
    const SPREADS_SUMS: bool = false;
    /// Whether the source cannot tell the count of a `repeat n until end` beforehand. The walk then
    /// asks [`Self::is_at_end`] before each repetition.
    const FINDS_END: bool = false;

    /// The next value of the variable `id`.
    fn next_value(&mut self, id: VarId, values: &mut Values) -> SpecResult<i64>;

    /// Which of the `bodies` of a line such as `1 p x | 2 l r` comes next. By default it is the
    /// next value of `selector`, the hidden variable that stores the choice.
    fn next_alternative(
        &mut self,
        selector: VarId,
        _bodies: &[Vec<Node>],
        values: &mut Values,
    ) -> SpecResult<i64> {
        self.next_value(selector, values)
    }

    /// Called before the first of the `length` repetitions of `list`.
    fn begin_list(&mut self, list: ScopeId, length: usize, values: &Values) -> SpecResult<()>;

    /// Called where the body of `scope` has a fixed token. Only a source that reads text cares.
    fn expect_literal(&mut self, _literal: &str, _scope: ScopeId) -> SpecResult<()> {
        Ok(())
    }

    /// Called with `true` before the parts of a `token(...)`, and with `false` after them. Only a
    /// source that reads text cares.
    fn set_within_token(&mut self, _is_within: bool) -> SpecResult<()> {
        Ok(())
    }

    /// Whether only white space is left of the input. It is asked only under [`Self::FINDS_END`].
    fn is_at_end(&self) -> bool {
        true
    }

    /// Called where a line ends. Only a source that reads text cares.
    fn expect_end_of_line(&mut self) -> SpecResult<()> {
        Ok(())
    }
}
