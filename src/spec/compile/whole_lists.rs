//! Helpers for properties such as `sorted(A)`, which are about all the values of their variables.

use super::attach::attach;
use super::names::NameContext;
use super::terms::reference_to;
use crate::spec::error::{Span, Spanned, SpecResult};
use crate::spec::model::{Comparison, Expr, ListCondition, Model, ROOT, VarId, VarKind};
use crate::spec::syntax::ast::Term;

pub fn require_integer(model: &Model, id: VarId, span: Span) -> SpecResult<()> {
    let var = &model.vars[id];
    if var.kind != VarKind::Integer {
        return Err(span.error(format!("`{}` must be an integer for this", var.name)));
    }
    Ok(())
}

/// The variable that `term` names. A property is about all of its values.
pub fn resolve_whole(model: &Model, term: &Term, context: NameContext) -> SpecResult<VarId> {
    let id = reference_to(model, term, context)?.var;
    let name = &model.vars[id].name;
    if !term.is_all_of(name) {
        return Err(term.span.error(format!(
            "a property holds for all of `{name}`; leave out the subscripts"
        )));
    }
    Ok(id)
}

pub fn resolve_all_whole(
    model: &Model,
    terms: &[Term],
    context: NameContext,
) -> SpecResult<Vec<VarId>> {
    let resolve = |term| resolve_whole(model, term, context);
    terms.iter().map(resolve).collect()
}

/// Adds `condition` to the list that holds `vars`. Each of them must have a value in every
/// repetition of that list, so none may be in just one alternative of its line.
pub fn add_list_condition(
    model: &mut Model,
    vars: &[VarId],
    condition: ListCondition,
    span: Span,
) -> SpecResult<()> {
    let list = model.vars[vars[0]].scope;
    let is_in_every_repetition = |&id: &VarId| {
        let var = &model.vars[id];
        let is_optional = var
            .alternative
            .is_some_and(|alternative| model.vars[alternative.selector].scope == list);
        var.scope == list && !is_optional
    };
    if list == ROOT || !vars.iter().all(is_in_every_repetition) {
        let message = "this needs variables that repeat together, on every line of one list";
        return Err(span.error(message));
    }
    model.scopes[list].list_conditions.push(Spanned {
        item: condition,
        span,
    });
    Ok(())
}

/// Bounds the variable `id` to the indices of `count` elements: 1 to `count`, or 0 to `count - 1`.
pub fn bound_as_index(model: &mut Model, id: VarId, count: Expr, span: Span) -> SpecResult<()> {
    require_integer(model, id, span)?;
    let first = first_index(model, id);
    let lower_bound = Comparison::at_most(Expr::Constant(first), Expr::Var(id));
    let upper_bound = Comparison::at_most(Expr::Var(id), count.plus(first - 1));
    attach(model, lower_bound, span)?;
    attach(model, upper_bound, span)
}

/// 0 if the variable has the condition `0 <= x`, and otherwise 1.
pub fn first_index(model: &Model, id: VarId) -> i128 {
    let from_zero = Comparison::at_most(Expr::Constant(0), Expr::Var(id));
    if inequalities_of(model, id).any(|inequality| inequality == from_zero) {
        0
    } else {
        1
    }
}

/// The conditions of the variable `id` so far, all in terms of `<=`.
pub fn inequalities_of(model: &Model, id: VarId) -> impl Iterator<Item = Comparison> {
    let conditions = model.vars[id].conditions.iter();
    conditions.flat_map(|condition| condition.item.as_inequalities())
}
