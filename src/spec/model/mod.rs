//! A compiled spec: the variables and lists of an input, and the conditions on them.
//!
//! Everything that repeats (an array, a group of lines, the letters of a string) is a [`Scope`],
//! and every [`Var`] is one integer in each repetition of one scope. `N; repeat N: K B[K]` is:
//!
//! ```text
//! scope 0, the root: once    N
//!   scope 1: N times         K
//!     scope 2: K times       B
//! ```
//!
//! Variables are numbered in reading order, and a comparison belongs to the last variable that it
//! mentions, so that it can be checked as soon as that variable is read.
//!
//! Expressions are evaluated against [`Values`], which hold the latest value of every variable.

mod comparison;
mod expr;
mod id;
mod interval;
mod rule;
mod scope;
mod values;
mod var;

pub use comparison::{Bound, Comparison, Relation, Side};
pub use expr::{Element, Expr, Operator, Presence};
pub use id::{ROOT, ScopeId, VarId};
pub use interval::{Interval, clamp_to_count, clamp_to_i64};
pub use rule::{GuardedBound, Predicate, Rule};
pub use scope::{CellCondition, Graph, ListCondition, Node, Scope};
pub use values::{CountNeeds, Place, Values};
pub use var::{Alternative, IndexOf, Var, VarKind};

use super::error::Span;

/// The most values that one input may hold, which bounds the memory that it takes.
pub const MAX_VALUES: i128 = 30_000_000;

/// What statements call the number of tests, in lower case.
pub const TEST_COUNT_NAMES: &[&str] = &["t", "tc", "tests", "cases", "q"];

/// The layout of an input and all the conditions on it.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Indexed by [`VarId`].
    pub vars: Vec<Var>,
    /// Indexed by [`ScopeId`]. A scope comes after the one around it.
    pub scopes: Vec<Scope>,
    /// The conditions `sum(term) <= limit`.
    pub sum_bounds: Vec<SumBound>,
    /// The conditions `sum(term) >= limit`.
    pub sum_minimums: Vec<SumBound>,
    pub counts: Vec<CountBound>,
}

/// The conditions on how often a variable has one value, as in `count(S, "a") = 1`.
#[derive(Clone, Debug)]
pub struct CountBound {
    pub var: VarId,
    pub value: i64,
    /// The list in which the values are counted.
    pub list: ScopeId,
    pub minimum: Expr,
    pub maximum: Expr,
    /// The index of its running total, which the alternatives of a line share.
    pub total: usize,
    pub span: Span,
}

/// A limit on `sum(term)`, as in `sum(N) <= 10^5`.
#[derive(Clone, Debug)]
pub struct SumBound {
    pub term: Expr,
    pub limit: Expr,
    /// The list that is summed over. The total starts from zero whenever this list starts.
    pub list: ScopeId,
    /// The term is added to the total each time that this variable gets a value.
    pub last_var: VarId,
    /// A hidden variable that holds how much of the limit the next term should take at most,
    /// or for a minimum at least.
    pub budget: VarId,
    /// The index of its running total. In `1 x | 2 x`, each alternative has a variable `x` and a
    /// bound of its own, but the two add to one total.
    pub total: usize,
    pub span: Span,
}

impl Model {
    /// The ids of all scopes but the root.
    pub fn lists(&self) -> std::ops::Range<ScopeId> {
        ROOT + 1..self.scopes.len()
    }

    /// The scopes from the outermost list down to `scope`. The root is left out.
    pub fn path_to(&self, mut scope: ScopeId) -> Vec<ScopeId> {
        let mut path = Vec::new();
        while scope != ROOT {
            path.push(scope);
            scope = self.scopes[scope].parent;
        }
        path.reverse();
        path
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        outer == ROOT || self.path_to(inner).contains(&outer)
    }

    /// Whether `var` has one value throughout a repetition of `scope`. In `N; A[N]; K`, `N` has one
    /// value in the root and in the array, but `A` has many in the root.
    pub fn has_one_value_in(&self, var: VarId, scope: ScopeId) -> bool {
        self.encloses(self.vars[var].scope, scope)
    }

    /// The one of `vars` that is read last. Positions and budgets are not read, and do not count.
    pub fn last_read(&self, vars: &[VarId]) -> Option<VarId> {
        let is_read = |id: &VarId| !self.vars[*id].kind.is_computed();
        vars.iter().copied().filter(is_read).max()
    }

    /// Whether each repetition of `scope` looks like a test case of its own, as in
    /// `repeat T { N; A[N] }`: it has several lines, or a count of its own.
    pub fn repeats_test_cases(&self, scope: ScopeId) -> bool {
        let body = self.scopes[scope].body.iter();
        let lines = body.filter(|node| matches!(node, Node::EndOfLine)).count();
        let is_own_count =
            |var: &Var| var.scope == scope && var.is_count && var.kind != VarKind::StringLength;
        lines > 1 || self.vars.iter().any(is_own_count)
    }

    /// Which repetition of `scope` is in progress according to `values`, counted from 0.
    pub fn current_index(&self, scope: ScopeId, values: &Values) -> usize {
        // The root has no position, which leaves that variable at 0.
        (values[self.scopes[scope].position].max(1) - 1) as usize
    }

    /// Where the next value of the variable `id` stands, according to `values`.
    pub fn current_place(&self, id: VarId, values: &Values) -> Place {
        let list = self.vars[id].scope;
        Place {
            row: self.current_index(self.scopes[list].parent, values),
            column: self.current_index(list, values),
        }
    }

    /// Whether the variable `id` is a string on a repeated line of one test. A statement's `S_i` is
    /// then a whole string, while a spec's one subscript picks a letter.
    pub fn is_among_strings(&self, id: VarId) -> bool {
        let var = &self.vars[id];
        let list = &self.scopes[var.scope];
        list.is_string
            && var.own_lists == 1
            && list.parent != ROOT
            && !self.may_be_tests(list.parent)
    }

    /// Whether the repetitions of `list` are strings on one line, as in `w[n]` with `words(w)`.
    pub fn is_line_of_words(&self, list: ScopeId) -> bool {
        let last_node = self.scopes[list].body.last();
        matches!(last_node, Some(Node::List(inner)) if self.scopes[*inner].is_string)
    }

    /// Whether `list` follows a count that has the usual name of a number of tests, or looks like a
    /// list of tests.
    fn may_be_tests(&self, list: ScopeId) -> bool {
        let is_test_count =
            |id: &VarId| TEST_COUNT_NAMES.contains(&self.vars[*id].name.to_lowercase().as_str());
        self.scopes[list].count.vars().iter().any(is_test_count) || self.repeats_test_cases(list)
    }

    /// Whether the counts can still come out right if the variable `id` takes `value` next.
    pub fn counts_allow(&self, id: VarId, value: i64, values: &Values) -> bool {
        let mut still_needed: i128 = 0;
        for (count, needs) in self.counts.iter().zip(&values.count_needs) {
            if count.var != id {
                continue;
            }
            let taken = if count.value == value { 1 } else { 0 };
            still_needed = still_needed.saturating_add(needs.at_least.saturating_sub(taken).max(0));
            if taken > needs.at_most || still_needed >= needs.values_left {
                return false;
            }
        }
        true
    }

    /// Sets the budget of every sum in `values` to the sum's whole limit, so that a term is not
    /// held to an even share of it.
    pub fn lift_sum_budgets(&self, values: &mut Values) {
        for sum in &self.sum_bounds {
            values[sum.budget] = clamp_to_count(sum.limit.evaluate(values));
        }
    }
}
