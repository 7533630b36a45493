//! Gives a compiled condition to the variable at which it is checked, in the plainest form that it
//! has, since plain conditions steer the drawing of values best.

use crate::spec::error::{Span, Spanned, SpecResult};
use crate::spec::model::{
    Comparison, Element, Expr, ListCondition, Model, Predicate, Presence, ROOT, Relation, Rule,
    Side, Values, VarId,
};

/// Gives a comparison to the last of its variables to be read, where it will be checked. One of
/// constants is checked right away.
pub fn attach(model: &mut Model, comparison: Comparison, span: Span) -> SpecResult<()> {
    let vars = comparison.vars();
    match last_var_to_check(model, &vars, span)? {
        Some(last) => {
            let item = comparison;
            model.vars[last].conditions.push(Spanned { item, span });
            Ok(())
        }
        None if vars.is_empty() && comparison.holds(&Values::filled(0, 0)) => Ok(()),
        None => Err(span.error("this can never hold")),
    }
}

/// The last of `vars` to be read. It is an error if another has many values by then, as `A` has for
/// `B` in `A[N]; B[N]`.
pub fn last_var_to_check(model: &Model, vars: &[VarId], span: Span) -> SpecResult<Option<VarId>> {
    let Some(last) = model.last_read(vars) else {
        return Ok(None);
    };
    for &id in vars {
        if !model.has_one_value_in(id, model.vars[last].scope) {
            return Err(span.error(format!(
                "`{}` and `{}` are in different lists, which a condition cannot relate",
                model.vars[id].name, model.vars[last].name
            )));
        }
    }
    Ok(Some(last))
}

/// Has `rule` checked at each value of the variable `anchor`.
pub fn attach_rule(model: &mut Model, anchor: VarId, mut rule: Rule, span: Span) -> SpecResult<()> {
    if let Predicate::All(parts) = rule.requirement {
        for requirement in parts {
            let guards = rule.guards.clone();
            attach_rule(
                model,
                anchor,
                Rule {
                    guards,
                    requirement,
                },
                span,
            )?;
        }
        return Ok(());
    }
    if let Some(relation) = as_order(model, anchor, &rule) {
        let item = ListCondition::Ordered(anchor, relation);
        let list = model.vars[anchor].scope;
        model.scopes[list]
            .list_conditions
            .push(Spanned { item, span });
        return Ok(());
    }

    let exprs: Vec<&Expr> = rule
        .guards
        .iter()
        .chain([&rule.requirement])
        .flat_map(Predicate::exprs)
        .collect();
    let elements: Vec<Element> = exprs
        .iter()
        .flat_map(|expr| expr.elements())
        .cloned()
        .collect();
    for id in exprs.iter().flat_map(|expr| expr.vars()) {
        require_known(model, id, anchor, span)?;
    }
    for element in elements {
        model.vars[element.var].has_history = true;
        if element.presence == Presence::Optional {
            rule.guards
                .push(Predicate::Exists(Expr::Element(Box::new(element))));
        }
    }

    match rule.requirement {
        Predicate::Compare(item) if rule.guards.is_empty() => {
            model.vars[anchor].conditions.push(Spanned { item, span });
        }
        Predicate::OneOf(Expr::Var(id), members) if rule.guards.is_empty() => {
            restrict_to_members(model, id, members, span)?
        }
        _ => model.vars[anchor].rules.push(Spanned { item: rule, span }),
    }
    Ok(())
}

/// Fails unless the variable `id` has one value by the time that `anchor` is read.
fn require_known(model: &Model, id: VarId, anchor: VarId, span: Span) -> SpecResult<()> {
    let var = &model.vars[id];
    let anchor_var = &model.vars[anchor];
    if var.alternative.is_some() && var.alternative != anchor_var.alternative {
        return Err(span.error(format!(
            "`{}` is in only one form of its line, so `{}` cannot depend on it",
            var.name, anchor_var.name
        )));
    }
    if !model.has_one_value_in(id, anchor_var.scope) || (id > anchor && !var.kind.is_computed()) {
        return Err(span.error(format!(
            "`{}` has no single value where `{}` is read",
            var.name, anchor_var.name
        )));
    }
    Ok(())
}

/// The relation of each value to the next, if `rule` is `A[i - 1] < A[i]` or the like.
fn as_order(model: &Model, anchor: VarId, rule: &Rule) -> Option<Relation> {
    let Predicate::Compare(Comparison {
        left,
        relation,
        right,
    }) = &rule.requirement
    else {
        return None;
    };
    let (previous, relation) = match (left, right) {
        (Expr::Element(previous), Expr::Var(id)) if *id == anchor => (previous, *relation),
        (Expr::Var(id), Expr::Element(previous)) if *id == anchor => {
            (previous, relation.mirrored())
        }
        _ => return None,
    };
    let var = &model.vars[anchor];
    let list = &model.scopes[var.scope];
    let is_current_row =
        list.parent == ROOT || previous.row == Expr::Var(model.scopes[list.parent].position);
    let is_previous = previous.var == anchor
        && is_current_row
        && previous.column.excess_over(&Expr::Var(list.position)) == Some(-1);
    let only_skips_first = |guard: &Predicate| {
        let Predicate::Compare(comparison) = guard else {
            return false;
        };
        let [inequality] = &comparison.as_inequalities()[..] else {
            return false;
        };
        inequality.solve_for(list.position).is_some_and(|bound| {
            bound.side == Side::Lower && bound.limit.excess_over(&Expr::Constant(2)) == Some(0)
        })
    };
    let is_order = is_previous
        && var.alternative.is_none()
        && relation.is_order()
        && rule.guards.iter().all(only_skips_first);
    is_order.then_some(relation)
}

/// Allows the variable `id` only those of the sorted `values` that any earlier set allows too.
fn restrict_to_members(
    model: &mut Model,
    id: VarId,
    mut values: Vec<i64>,
    span: Span,
) -> SpecResult<()> {
    let var = &mut model.vars[id];
    if let Some(earlier) = &var.allowed_values {
        values.retain(|value| earlier.item.contains(value));
    }
    let (Some(&smallest), Some(&largest)) = (values.first(), values.last()) else {
        return Err(span.error("no value is in both sets"));
    };
    var.lower_bounds.push(Expr::Constant(smallest.into()));
    var.upper_bounds.push(Expr::Constant(largest.into()));
    var.allowed_values = Some(Spanned { item: values, span });
    Ok(())
}
