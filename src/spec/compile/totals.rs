//! Adds conditions on the sum of a list, and on how often it has a value.

use super::attach::last_var_to_check;
use super::names::NameContext;
use super::predicates::compile_constant_of;
use super::terms::{compile_both, compile_length, reference_to};
use crate::spec::error::{Span, SpecResult};
use crate::spec::model::{
    Comparison, CountBound, Expr, GuardedBound, MAX_VALUES, Model, ROOT, Relation, ScopeId,
    SumBound, Var, VarId, VarKind,
};
use crate::spec::syntax::ast::{Term, TermKind};

/// Adds `total relation limit` if `total` is a call of `sum` or `count`, and tells whether it has.
pub fn try_add_total(
    model: &mut Model,
    total: &Term,
    relation: Relation,
    limit: &Term,
    span: Span,
    context: NameContext,
) -> SpecResult<bool> {
    let TermKind::Call {
        function,
        arguments,
    } = &total.kind
    else {
        return Ok(false);
    };
    match (function.as_str(), &arguments[..]) {
        _ if relation == Relation::Unequal => return Ok(false),
        ("sum", [summed]) => add_sum(model, summed, relation, limit, span, context)?,
        ("count", [list, value]) => {
            add_count(model, [list, value], relation, limit, span, context)?
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Calls `add`, which adds one condition once for each alternative that has its variables, and has
/// the resulting sums or counts over one list share their running total.
pub fn with_shared_totals(
    model: &mut Model,
    add: impl FnOnce(&mut Model) -> SpecResult<()>,
) -> SpecResult<()> {
    let first_bound = model.sum_bounds.len();
    let first_minimum = model.sum_minimums.len();
    let first_count = model.counts.len();
    add(model)?;
    for sums in [
        &mut model.sum_bounds[first_bound..],
        &mut model.sum_minimums[first_minimum..],
    ] {
        for index in 1..sums.len() {
            let (previous, sum) = (&sums[index - 1], &sums[index]);
            if previous.list == sum.list && previous.last_var != sum.last_var {
                sums[index].total = previous.total;
            }
        }
    }
    let counts = &mut model.counts[first_count..];
    for index in 1..counts.len() {
        let (previous, count) = (&counts[index - 1], &counts[index]);
        if previous.list == count.list && previous.var != count.var {
            counts[index].total = previous.total;
        }
    }
    Ok(())
}

/// The least and the most that a total in `relation` to `limit` may be.
fn limits(relation: Relation, limit: Expr) -> (Option<Expr>, Option<Expr>) {
    match relation {
        Relation::Less => (None, Some(limit.plus(-1))),
        Relation::AtMost => (None, Some(limit)),
        Relation::Equal => (Some(limit.clone()), Some(limit)),
        Relation::AtLeast => (Some(limit), None),
        Relation::Greater => (Some(limit.plus(1)), None),
        Relation::Unequal => (None, None),
    }
}

/// A run is summed by itself. Any other sum is over the outermost list around the term in which the
/// limit does not change: all test cases for a constant, but one case's array for that case's `K`.
fn add_sum(
    model: &mut Model,
    summed: &Term,
    relation: Relation,
    limit: &Term,
    span: Span,
    context: NameContext,
) -> SpecResult<()> {
    let nothing_to_sum =
        || span.error("`sum` needs a variable that repeats, and a bound that does not");
    let (term, limit) = compile_both(model, summed, limit, context)?;
    if !term.elements().is_empty() || !limit.elements().is_empty() {
        return Err(nothing_to_sum());
    }
    let vars = [term.vars(), limit.vars()].concat();
    let last_var = last_var_to_check(model, &vars, span)?.ok_or_else(nothing_to_sum)?;

    let lists_around = |id: VarId| model.path_to(model.vars[id].scope);
    let limit_depth = model
        .last_read(&limit.vars())
        .map_or(0, |id| lists_around(id).len());
    let mut list = *lists_around(last_var)
        .get(limit_depth)
        .ok_or_else(nothing_to_sum)?;
    if matches!(summed.kind, TermKind::Run { .. }) {
        list = model.vars[last_var].scope;
    }

    let (minimum, maximum) = limits(relation, limit);
    let sum = |model: &mut Model, limit: Expr, total: usize| {
        let budget = add_budget(model, list, span);
        SumBound {
            term: term.clone(),
            limit,
            list,
            last_var,
            budget,
            total,
            span,
        }
    };
    if let Some(maximum) = maximum {
        let total = model.sum_bounds.len();
        let sum = sum(model, maximum, total);
        model.sum_bounds.push(sum);
    }
    if let Some(minimum) = minimum {
        let total = model.sum_minimums.len();
        let sum = sum(model, minimum, total);
        let enough = Comparison::at_most(Expr::Var(sum.budget), term.clone());
        let bounds = enough.solve_for(last_var).map(|bound| GuardedBound {
            guards: Vec::new(),
            bound,
        });
        model.vars[last_var].guarded_bounds.extend(bounds);
        model.sum_minimums.push(sum);
    }
    Ok(())
}

fn add_budget(model: &mut Model, list: ScopeId, span: Span) -> VarId {
    model.vars.push(Var {
        kind: VarKind::SumBudget,
        scope: list,
        span,
        ..Var::default()
    });
    model.vars.len() - 1
}

/// Values are counted in each array, string or grid, and otherwise in the variable's `repeat`.
fn add_count(
    model: &mut Model,
    [subject, value]: [&Term; 2],
    relation: Relation,
    limit: &Term,
    span: Span,
    context: NameContext,
) -> SpecResult<()> {
    let id = reference_to(model, subject, context)?.var;
    let var = &model.vars[id];
    if var.scope == ROOT || !subject.is_all_of(&var.name) {
        return Err(subject
            .span
            .error("`count` needs a whole list, as in `count(S, \"a\")`"));
    }
    let path = model.path_to(var.scope);
    let list = path[path.len() - var.own_lists.max(1)];
    let outside = model.scopes[list].parent;
    let limit = compile_length(model, limit, context.in_scope(outside))?;
    if limit
        .vars()
        .into_iter()
        .any(|other| other > id || !model.has_one_value_in(other, outside))
    {
        return Err(span.error("the bound of a count must be known before its list"));
    }
    let value = compile_constant_of(model, id, value)?;
    let (minimum, maximum) = limits(relation, limit);
    model.counts.push(CountBound {
        var: id,
        value,
        list,
        minimum: minimum.unwrap_or(Expr::Constant(0)),
        maximum: maximum.unwrap_or(Expr::Constant(MAX_VALUES)),
        total: model.counts.len(),
        span,
    });
    Ok(())
}
