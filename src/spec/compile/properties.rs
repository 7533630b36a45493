//! Adds the conditions that are written as calls, such as `sorted(A)` and `tree(N, u, v)`, to a
//! model.

use super::attach::attach;
use super::graphs::{add_graph_property, add_tree_property};
use super::names::NameContext;
use super::whole_lists::{
    add_list_condition, bound_as_index, require_integer, resolve_all_whole, resolve_whole,
};
use crate::spec::error::{Span, Spanned, SpecResult};
use crate::spec::model::{
    Comparison, Expr, ListCondition, Model, Operator, ROOT, Relation, VarId, VarKind,
};
use crate::spec::syntax::ast::Term;

/// The properties as the error for an unknown one lists them.
const KNOWN_PROPERTIES: &str = "sorted, increasing, nonincreasing, decreasing, distinct, \
    permutation, tree, graph, words, padded and real";
/// The most digits that a padded integer may have, so that it fits in 64 bits.
const MAX_WIDTH: i128 = 18;

/// Adds the property `name(arguments)`.
pub fn add_property(
    model: &mut Model,
    name: &str,
    arguments: &[Term],
    span: Span,
    context: NameContext,
) -> SpecResult<()> {
    if let Some(relation) = order_named(name) {
        for argument in arguments {
            let Elements::Values(id) = elements_meant(model, name, argument, context)? else {
                return Err(span.error(format!(
                    "`{name}` orders one list; to order each row, write `{name}(A[i])`"
                )));
            };
            add_list_condition(model, &[id], ListCondition::Ordered(id, relation), span)?;
        }
        return Ok(());
    }
    match name {
        "real" => {
            // The variables were made reals when they were laid out. Only check that they exist.
            let names = &arguments[..arguments.len() - 1];
            resolve_all_whole(model, names, context)?;
        }
        "words" => {
            for id in resolve_all_whole(model, arguments, context)? {
                let var = &model.vars[id];
                let is_array_of_keywords =
                    matches!(var.kind, VarKind::Word(_)) && var.own_lists == 1;
                let is_line_of_strings = model.scopes[var.scope].is_string && var.own_lists == 2;
                if !is_array_of_keywords && !is_line_of_strings {
                    return Err(span.error(
                        "`words(w)` needs a line such as `w[n]`, and letters as in `w in \"a-z\"`",
                    ));
                }
            }
        }
        "padded" => add_padding(model, arguments, span, context)?,
        "distinct" => add_distinct(model, arguments, span, context)?,
        "permutation" => {
            for argument in arguments {
                add_permutation(model, argument, span, context)?;
            }
        }
        "graph" => add_graph_property(model, arguments, span, context)?,
        "tree" => add_tree_property(model, arguments, span, context)?,
        _ => {
            let message = format!("there is no property `{name}`; there are {KNOWN_PROPERTIES}");
            return Err(span.error(message));
        }
    }
    Ok(())
}

/// The relation of each element to the next that a property of this name asks for.
fn order_named(name: &str) -> Option<Relation> {
    match name {
        "sorted" | "nondecreasing" => Some(Relation::AtMost),
        "increasing" => Some(Relation::Less),
        "nonincreasing" => Some(Relation::AtLeast),
        "decreasing" => Some(Relation::Greater),
        _ => None,
    }
}

/// What a property such as `distinct` compares with each other.
enum Elements {
    /// The values of this variable in each of its lists.
    Values(VarId),
    /// Its values in all the rows of a grid.
    Cells(VarId),
    /// Its strings, or the rows of its grid.
    Words(VarId),
}

/// What `property(argument)` is about. Of a grid, `G` is all the cells and `G[i]` is each row.
/// `words(S)` and `letters(S)` say so where it is unclear.
fn elements_meant(
    model: &Model,
    property: &str,
    argument: &Term,
    context: NameContext,
) -> SpecResult<Elements> {
    if let Some(string) = argument.sole_argument_of("letters") {
        return resolve_whole(model, string, context).map(Elements::Values);
    }
    if let Some(string) = argument.sole_argument_of("words") {
        return resolve_whole(model, string, context).map(Elements::Words);
    }
    let id = resolve_whole(model, argument, context)?;
    let var = &model.vars[id];
    let list = &model.scopes[var.scope];
    let name = &var.name;

    match var.own_lists {
        2 if model.is_line_of_words(list.parent) => Ok(Elements::Words(id)),
        2 if argument.subscripts().len() != 1 => Ok(Elements::Cells(id)),
        1 if model.is_among_strings(id) => Err(argument.span.error(format!(
            "there are several strings `{name}`; write `{property}(letters({name}))` \
             for the letters of each, or `distinct(words({name}))` for the strings"
        ))),
        _ => Ok(Elements::Values(id)),
    }
}

fn add_distinct(
    model: &mut Model,
    arguments: &[Term],
    span: Span,
    context: NameContext,
) -> SpecResult<()> {
    let mut vars: Vec<VarId> = Vec::new();
    for argument in arguments {
        match elements_meant(model, "distinct", argument, context)? {
            Elements::Values(id) => vars.push(id),
            Elements::Cells(id) if arguments.len() == 1 => {
                return add_rows_condition(model, id, ListCondition::DistinctCells(id), span);
            }
            Elements::Words(id) if arguments.len() == 1 => {
                model.vars[id].has_history = true;
                return add_rows_condition(model, id, ListCondition::DistinctWords(id), span);
            }
            _ => return Err(span.error("give each grid or list of words a `distinct` of its own")),
        }
    }
    add_list_condition(model, &vars, ListCondition::Distinct(vars.clone()), span)
}

fn add_permutation(
    model: &mut Model,
    argument: &Term,
    span: Span,
    context: NameContext,
) -> SpecResult<()> {
    let length_of = |model: &Model, id: VarId| model.scopes[model.vars[id].scope].count.clone();
    match elements_meant(model, "permutation", argument, context)? {
        Elements::Values(id) | Elements::Words(id) => {
            add_list_condition(model, &[id], ListCondition::Permutation(id), span)?;
            bound_as_index(model, id, length_of(model, id), span)
        }
        Elements::Cells(id) => {
            let rows = &model.scopes[model.scopes[model.vars[id].scope].parent];
            if length_of(model, id).vars().contains(&rows.position) {
                return Err(span.error("this needs rows of one length"));
            }
            let cell_count = rows
                .count
                .clone()
                .combine(Operator::Multiply, length_of(model, id));
            add_rows_condition(model, id, ListCondition::DistinctCells(id), span)?;
            bound_as_index(model, id, cell_count, span)
        }
    }
}

/// Adds `condition` to the list whose repetitions each hold one list of the variable `id`.
fn add_rows_condition(
    model: &mut Model,
    id: VarId,
    condition: ListCondition,
    span: Span,
) -> SpecResult<()> {
    let var = &model.vars[id];
    let rows = model.scopes[var.scope].parent;
    if var.own_lists == 0 || rows == ROOT || var.alternative.is_some() {
        return Err(span.error("this needs a string or an array on every line of one list"));
    }
    model.scopes[rows].list_conditions.push(Spanned {
        item: condition,
        span,
    });
    Ok(())
}

/// Adds `padded(h, m, 2)`: the integers are written with exactly that many digits.
fn add_padding(
    model: &mut Model,
    arguments: &[Term],
    span: Span,
    context: NameContext,
) -> SpecResult<()> {
    let (names, last) = arguments.split_at(arguments.len() - 1);
    let Some(width @ 1..=MAX_WIDTH) = last[0].as_integer() else {
        return Err(span.error(format!(
            "`padded` ends with the number of digits, from 1 to {MAX_WIDTH}, as in `padded(h, 2)`"
        )));
    };
    for id in resolve_all_whole(model, names, context)? {
        require_integer(model, id, span)?;
        model.vars[id].width = Some(width as usize);
        attach(
            model,
            Comparison::at_most(Expr::Constant(0), Expr::Var(id)),
            span,
        )?;
        let largest = Expr::Constant(10i128.pow(width as u32) - 1);
        attach(model, Comparison::at_most(Expr::Var(id), largest), span)?;
    }
    Ok(())
}
