//! Decides what the commas between two relations mean. In `1 <= a, b <= 9` they list variables that
//! share their bounds, and in `1 <= a <= 9, 1 <= b <= 5` one of them separates two conditions.

use super::ast::Term;
use crate::spec::error::SpecResult;
use crate::spec::model::Relation;

/// Several terms between two relations, with what stands around them.
pub struct Middle<'a> {
    /// The earlier terms of the chain, of which there is at least one.
    pub earlier: Vec<&'a Term>,
    pub relations: [Relation; 2],
    pub terms: &'a [Term],
    /// The first term after the second relation.
    pub next: &'a Term,
}

impl Middle<'_> {
    /// How many of the terms end the first condition. `None` if they all share both relations.
    /// `variables` are the input's, in reading order.
    pub fn separator(&self, variables: &[String]) -> SpecResult<Option<usize>> {
        let is_constant = |term: &Term| term.names().is_empty() && term.indices().is_empty();
        let [first, .., last] = self.terms else {
            return Ok(None);
        };
        if is_constant(first) {
            return Ok(Some(1));
        }
        if is_constant(last) {
            return Ok(Some(self.terms.len() - 1));
        }
        let ambiguous = || {
            first.span.through(last.span).error(
                "separate conditions with `;`; a comma lists variables that share their bounds",
            )
        };
        if self.terms.iter().any(is_constant) {
            return Err(ambiguous());
        }
        if self.earlier.iter().all(|term| is_constant(term)) {
            return Ok(None);
        }

        // A chain does not come back to a variable, as `1 <= u <= N, u != v` would.
        let is_earlier = |term: &Term| {
            term.name().is_some()
                && self
                    .earlier
                    .iter()
                    .any(|earlier| earlier.name() == term.name())
        };
        let has_equality = self.relations.iter().any(|relation| !relation.is_order());
        if has_equality || is_earlier(&self.terms[1]) || is_earlier(self.next) {
            return Ok(Some(1));
        }

        // In `a <= N, b <= M`, each side of the comma bounds a variable by one that is read before it.
        let place = |term: &Term| {
            let place_of = |name: &str| variables.iter().position(|variable| variable == name);
            term.names().into_iter().filter_map(place_of).max()
        };
        let previous = self.earlier.last().and_then(|term| place(term));
        if place(first) < previous
            && previous < place(last)
            && place(self.next).is_some()
            && place(self.next) < place(last)
        {
            return Err(ambiguous());
        }
        Ok(None)
    }
}
