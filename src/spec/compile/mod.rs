//! Compiles a spec's syntax tree into a model, in four passes:
//!
//! 1. `layout` turns the lines into scopes and variables, asking `kind` what each variable holds.
//! 2. `conditions`, `totals` and `properties` attach each condition to the variable or the list that
//!    it is about. `anchors` finds the variable, and `predicates` compiles what must hold there.
//! 3. `bounds` derives bounds for each variable that leave the later ones a valid value.
//! 4. `roles` finds each variable's overall range, and whether it is a size or an index.
//!
//! `names`, `elements` and `terms` resolve the names, the subscripts and the arithmetic that the
//! first two passes meet.

mod anchors;
mod attach;
mod bounds;
mod cells;
mod conditions;
mod distinct_pairs;
mod elements;
mod graphs;
mod kind;
mod layout;
mod names;
mod predicates;
mod properties;
mod roles;
mod terms;
mod totals;
mod whole_lists;

use super::error::SpecResult;
use super::model::{Model, Predicate, VarKind};
use super::syntax::ast::{Ast, Condition, ConditionKind};
use names::NameContext;

const MAX_CONDITIONS: usize = 1000;

/// `shape_conditions` are those of one `shape NAME:`, to be met besides the spec's own.
pub fn compile(ast: &Ast, shape_conditions: &[Condition]) -> SpecResult<Model> {
    let mut model = layout::lay_out(&ast.lines, &ast.conditions)?;

    let mut conditions: Vec<&Condition> = ast.conditions.iter().chain(shape_conditions).collect();
    if let Some(excess) = conditions.get(MAX_CONDITIONS) {
        let message = format!("a spec may have at most {MAX_CONDITIONS} conditions");
        return Err(excess.span.error(message));
    }
    // Properties go last, since they depend on the comparisons: `permutation(P)` starts from 0 if
    // the spec says `0 <= P` anywhere.
    conditions.sort_by_key(|condition| matches!(condition.kind, ConditionKind::Property { .. }));
    for condition in conditions {
        totals::with_shared_totals(&mut model, |model| add_in_every_context(model, condition))?;
    }
    refuse_partial_alphabets(&model)?;
    refuse_early_use_of_hidden_count(&model)?;

    bounds::derive_bounds(&mut model)?;
    roles::assign_ranges_and_roles(&mut model)?;
    Ok(model)
}

/// Several alternatives of a line may use one name, as in `1 x | 2 x y`. A condition is added to
/// each alternative that has all of its names, and is an error only if it fits none.
fn add_in_every_context(model: &mut Model, condition: &Condition) -> SpecResult<()> {
    let contexts = names::contexts_of(model, &condition.kind);
    let outcomes = contexts
        .into_iter()
        .map(|context| add(model, condition, context));
    outcomes.reduce(Result::or).unwrap_or(Ok(()))
}

fn add(model: &mut Model, condition: &Condition, context: NameContext) -> SpecResult<()> {
    let Condition { kind, span } = condition;
    if let ConditionKind::Property { name, arguments } = kind {
        return properties::add_property(model, name, arguments, *span, context);
    }
    if let Some(columns) = distinct_pairs::distinct_columns(model, kind, context) {
        return properties::add_property(model, "distinct", &columns, *span, context);
    }
    conditions::add_condition(model, kind, *span, context)
}

/// A string whose only alphabet has a guard would have that alphabet everywhere.
fn refuse_partial_alphabets(model: &Model) -> SpecResult<()> {
    for var in &model.vars {
        if matches!(var.kind, VarKind::Letter(_) | VarKind::Word(_)) && var.allowed_values.is_none()
        {
            let name = &var.name;
            return Err(var.span.error(format!(
                "say which values all of `{name}` may have, as in `{name} in \"a-z\"`"
            )));
        }
    }
    Ok(())
}

/// The `n` of `repeat n until end` is known only after the last line has been read.
fn refuse_early_use_of_hidden_count(model: &Model) -> SpecResult<()> {
    for (list, scope) in model.scopes.iter().enumerate() {
        let Some(count) = scope.count_until_end else {
            continue;
        };
        let mut used = Vec::new();
        for var in &model.vars[count + 1..] {
            used.extend(
                var.conditions
                    .iter()
                    .flat_map(|condition| condition.item.vars()),
            );
            for rule in &var.rules {
                used.extend(
                    rule.item
                        .guards
                        .iter()
                        .chain([&rule.item.requirement])
                        .flat_map(Predicate::vars),
                );
            }
        }
        used.extend(
            model.scopes[list + 1..]
                .iter()
                .flat_map(|inner| inner.count.vars()),
        );
        used.extend(
            model
                .sum_bounds
                .iter()
                .chain(&model.sum_minimums)
                .flat_map(|sum| [sum.term.vars(), sum.limit.vars()].concat()),
        );
        if used.contains(&count) {
            let var = &model.vars[count];
            return Err(var.span.error(format!(
                "`{}` is known only at the end of the input, so the lines cannot depend on it",
                var.name
            )));
        }
    }
    Ok(())
}
