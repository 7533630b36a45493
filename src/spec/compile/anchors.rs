//! Finds where a condition is checked.
//!
//! A condition with indices stands for many comparisons, and each is checked when the last of its
//! values is read. `r[i] < l[i + 1]` is thus checked at each `l`, where `i` is one less than the
//! position. That variable is the condition's *anchor*. If it depends on the indices which value
//! comes last, as in `d[i][j] <= d[j][i]`, the condition has several anchors.

use super::elements::{Reference, current_subscript};
use super::names::{Anchor, IndexMeaning, NameContext};
use super::terms::compile_integer;
use crate::spec::error::SpecResult;
use crate::spec::model::{Comparison, Model, Operator, Predicate, ROOT, Relation, ScopeId};
use crate::spec::syntax::ast::{Index, Term, TermKind};
use std::cmp::Ordering;

/// One place at which a condition is checked.
pub struct Anchoring {
    pub context: NameContext,
    /// What the position must be for the anchor's subscripts to fit, as for `s[1]` or `d[i][i]`.
    pub guards: Vec<Predicate>,
}

/// The anchorings of a condition with these `references`.
pub fn anchorings(
    model: &Model,
    references: &[Reference<'_>],
    context: NameContext,
) -> SpecResult<Vec<Anchoring>> {
    // The references that may be the last to be read.
    let mut last: Vec<&Reference<'_>> = Vec::new();
    for reference in references {
        if !last
            .iter()
            .any(|other| is_never_before(model, other, reference))
        {
            last.retain(|other| !is_never_before(model, reference, other));
            last.push(reference);
        }
    }
    last.into_iter()
        .map(|anchor| anchoring_at(model, anchor, references, context))
        .collect()
}

/// The `i` and the -1 of `i - 1`.
fn as_offset_index(term: &Term) -> Option<(Index, i128)> {
    match &term.kind {
        TermKind::Index(index) => Some((*index, 0)),
        TermKind::Binary(Operator::Add, left, right) => {
            Some((left.index_name()?, right.as_integer()?))
        }
        TermKind::Binary(Operator::Subtract, left, right) => {
            Some((left.index_name()?, -right.as_integer()?))
        }
        _ => None,
    }
}

/// Whether the value of `later` is read after that of `earlier`, or is the same, whatever the indices.
fn is_never_before(model: &Model, later: &Reference<'_>, earlier: &Reference<'_>) -> bool {
    let path_of = |reference: &Reference<'_>| model.path_to(model.vars[reference.var].scope);
    let later_path = path_of(later);
    for (list, other) in later_path.iter().copied().zip(path_of(earlier)) {
        if list != other {
            break;
        }
        match compare_subscripts(
            model,
            list,
            later.subscript_in(list),
            earlier.subscript_in(list),
        ) {
            Some(Ordering::Equal) => {}
            Some(order) => return order == Ordering::Greater,
            None => return false,
        }
    }
    later.var >= earlier.var
}

/// How two subscripts in `list` compare, if that is known. A missing one is the current position.
/// `Equal` is also the answer where the first is only known not to be less.
fn compare_subscripts(
    model: &Model,
    list: ScopeId,
    first: Option<&Term>,
    second: Option<&Term>,
) -> Option<Ordering> {
    let is_plain =
        |subscript: Option<&Term>| subscript.is_none_or(|term| term.index_name().is_some());
    let numbers = first
        .and_then(Term::as_integer)
        .zip(second.and_then(Term::as_integer));
    let indices = first
        .and_then(as_offset_index)
        .zip(second.and_then(as_offset_index));
    if let Some((first, second)) = numbers {
        Some(first.cmp(&second))
    } else if let Some(((first_index, first), (second_index, second))) = indices {
        (first_index == second_index).then_some(first.cmp(&second))
    } else {
        let is_second_the_start =
            second.and_then(Term::as_integer) == Some(model.scopes[list].first_index.into());
        (is_second_the_start || (is_plain(first) && is_plain(second))).then_some(Ordering::Equal)
    }
}

/// The anchoring at which `reference`, one of `all` in the condition, is the value being read.
fn anchoring_at(
    model: &Model,
    reference: &Reference<'_>,
    all: &[Reference<'_>],
    context: NameContext,
) -> SpecResult<Anchoring> {
    let var = &model.vars[reference.var];
    let path = model.path_to(var.scope);
    let own_lists = &path[path.len().saturating_sub(var.own_lists.max(1))..];
    let mut anchor = Anchor {
        var: reference.var,
        span: reference.span,
        outermost_list: reference
            .subscripts
            .first()
            .map(|(list, _)| list)
            .or(own_lists.first())
            .copied()
            .unwrap_or(ROOT),
        indices: [None; 3],
    };
    let mut bind = |index: Index, list: ScopeId, offset: i128| {
        let meaning = &mut anchor.indices[index as usize];
        let is_new = meaning.is_none();
        meaning.get_or_insert(IndexMeaning { list, offset });
        is_new
    };

    // The subscripts that give no index its meaning, such as `1`. Each becomes a guard on the position.
    let mut fixed: Vec<(ScopeId, &Term)> = Vec::new();
    for &(list, subscript) in &reference.subscripts {
        match as_offset_index(subscript) {
            Some((index, offset)) if bind(index, list, -offset) => {}
            _ => fixed.push((list, subscript)),
        }
    }
    if reference.subscripts.is_empty() {
        for (index, &list) in [Index::I, Index::J].into_iter().zip(own_lists) {
            bind(index, list, 0);
        }
    }
    for &(list, subscript) in all.iter().flat_map(|other| &other.subscripts) {
        if let Some(index) = subscript.index_name()
            && path.contains(&list)
            && reference.subscript_in(list).is_none()
        {
            bind(index, list, 0);
        }
    }
    let ranges_over = |list: ScopeId| {
        all.iter().any(|other| {
            model.encloses(list, model.vars[other.var].scope) && other.subscript_in(list).is_none()
        })
    };
    let unclear = || {
        reference.span.error(
            "a spec cannot relate this element to the others; it can for subscripts such \
             as `i`, `i + 1` and `1`, and for those that are read after the list",
        )
    };

    let context = NameContext {
        scope: var.scope,
        anchor: Some(anchor),
        ..context
    };
    let mut guards = Vec::new();
    for (list, subscript) in fixed {
        let wanted = compile_integer(model, subscript, context).map_err(|_| unclear())?;
        if ranges_over(list)
            || wanted
                .elements()
                .iter()
                .any(|element| element.var >= reference.var)
        {
            return Err(unclear());
        }
        guards.push(Predicate::Compare(Comparison::new(
            current_subscript(model, list),
            Relation::Equal,
            wanted,
        )));
    }
    Ok(Anchoring { context, guards })
}
