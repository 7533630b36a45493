//! Changes a draft until it compiles and accepts the samples. A condition that stands in the way is
//! given up, and a missing bound is guessed. The draft keeps a record of both.

use super::draft::{Condition, Draft, Origin, mentions};
use super::fit::Observations;
use super::layout::{place_of, placed_items};
use crate::spec::{Flaw, MAX_SPEC_BYTES, Spec, SpecError};

/// What messages call an inferred spec.
const ORIGIN: &str = "the spec from the statement";
/// Bounds the work that a statement can cause.
const MAX_COMPILATIONS: usize = 200;
/// A compilation that searches in vain for an input is slow, and counts as this many more.
const COST_OF_FAILED_SEARCH: usize = 20;
/// A guessed upper bound is a power of ten, and no less than this.
const LEAST_GUESSED_BOUND: i128 = 100;
/// If the samples have many values of a variable and none above this, those are taken for codes such
/// as the types of queries, and the largest is the guessed bound.
const LARGEST_CODE: i128 = 3;
const LARGEST_BOUND: i128 = 1_000_000_000_000_000_000;
/// What a count is lowered to, one step after another, if an input could be too large to hold.
const LOWERED_COUNTS: [i128; 3] = [1000, 100, 10];

/// The spec that the mended `draft` compiles to. `None` if no change makes it accept the `samples`.
pub fn mend(draft: &mut Draft, samples: &[String], observations: &Observations) -> Option<Spec> {
    let mut mender = Mender {
        draft,
        observations,
        compilations_left: MAX_COMPILATIONS,
    };
    loop {
        let error = match mender.compile()? {
            Ok(spec) => match samples
                .iter()
                .find_map(|sample| spec.broken_rule(sample.as_bytes()))
            {
                None => return Some(spec),
                Some(broken) => {
                    let index = mender.draft.condition_at(broken.span.start)?;
                    mender.weaken(index);
                    continue;
                }
            },
            Err(error) => error,
        };
        match &error.flaw {
            Flaw::NoLowerBound(name) => mender.guess_lower_bound(name),
            Flaw::NoUpperBound(name) => mender.guess_upper_bound(name),
            Flaw::Over64Bits(name) => mender.narrow(format!("|{name}| <= 9 * 10^18"), name)?,
            Flaw::TooLarge => mender.lower_a_count()?,
            Flaw::NoInputFound | Flaw::Other => {
                let index = mender
                    .draft
                    .condition_at(error.span.start)
                    .or_else(|| mender.find_obstacle(&error))?;
                mender.weaken(index);
            }
        }
    }
}

struct Mender<'a> {
    draft: &'a mut Draft,
    observations: &'a Observations,
    compilations_left: usize,
}

impl Mender<'_> {
    /// `None` once the draft has been compiled too often, or is too long.
    fn compile(&mut self) -> Option<Result<Spec, SpecError>> {
        self.compilations_left = self.compilations_left.checked_sub(1)?;
        let text = self.draft.text();
        if text.len() > MAX_SPEC_BYTES {
            return None;
        }
        let outcome = Spec::compile(&text, ORIGIN);
        if outcome
            .as_ref()
            .is_err_and(|error| error.flaw == Flaw::NoInputFound)
        {
            self.compilations_left = self.compilations_left.saturating_sub(COST_OF_FAILED_SEARCH);
        }
        Some(outcome)
    }

    /// The last condition without which `error` does not arise.
    fn find_obstacle(&mut self, error: &SpecError) -> Option<usize> {
        (0..self.draft.conditions.len()).rev().find(|&index| {
            let removed = self.draft.conditions.remove(index);
            let outcome = self.compile();
            self.draft.conditions.insert(index, removed);
            outcome.is_some_and(|outcome| {
                outcome
                    .err()
                    .is_none_or(|other| other.message != error.message)
            })
        })
    }

    /// Splits the condition at `index` into parts, of which some may be saved, or else gives it up.
    fn weaken(&mut self, index: usize) {
        let Condition { text, origin } = self.draft.conditions[index].clone();
        let parts = parts_of(&text);
        if parts.len() < 2 {
            return self.draft.give_up(index);
        }
        let parts = parts.into_iter().map(|text| Condition {
            text,
            origin: origin.clone(),
        });
        self.draft.conditions.splice(index..=index, parts);
    }

    /// The values of `name` in the samples, or for `|S|` the lengths of `S`.
    fn seen(&self, name: &str) -> Vec<i128> {
        let Some(observed) = self.observations.get(name.trim_matches('|')) else {
            return Vec::new();
        };
        let value_of = |token: &String| match name.starts_with('|') {
            true => Some(token.len() as i128),
            false => token.parse::<f64>().ok().map(|value| value.floor() as i128),
        };
        observed.tokens.iter().filter_map(value_of).collect()
    }

    fn guess_lower_bound(&mut self, name: &str) {
        let bound = match self.seen(name).into_iter().min().unwrap_or(1) {
            least @ ..0 => -power_above(least.saturating_neg()),
            least => least.min(1),
        };
        let message = format!("No lower bound of {name} was found, so {bound} is a guess.");
        self.draft
            .add(format!("{bound} <= {name}"), Origin::Guess(message));
    }

    fn guess_upper_bound(&mut self, name: &str) {
        // `n * m <= 10^5` bounds each factor too.
        let bound_of_product = |condition: &Condition| {
            let (rest, bound) = condition.text.rsplit_once(" <= ")?;
            let product = rest.rsplit(" <= ").next()?;
            let is_product = product
                .split(" * ")
                .all(|factor| factor.chars().all(char::is_alphanumeric));
            (is_product && product != name && mentions(product, name))
                .then(|| format!("{name} <= {bound}"))
        };
        if let Some(text) = self.draft.conditions.iter().find_map(bound_of_product)
            && !self.draft.has(&text)
        {
            return self.draft.add(text, Origin::Implied);
        }
        let seen = self.seen(name);
        let bound = match seen.iter().copied().max().unwrap_or(0) {
            largest @ 1..=LARGEST_CODE
                if seen.len() as i128 > 2 * largest + 1 && !name.starts_with('|') =>
            {
                largest
            }
            largest => power_above(largest),
        };
        let message = format!("No upper bound of {name} was found, so {bound} is a guess.");
        self.draft
            .add(format!("{name} <= {bound}"), Origin::Guess(message));
    }

    /// Adds a bound that the statement does not have. `None` if the draft has it already.
    fn narrow(&mut self, text: String, name: &str) -> Option<()> {
        if self.draft.has(&text) {
            return None;
        }
        self.draft.add(
            text,
            Origin::Guess(format!(
                "The statement allows a larger {name} than a spec can."
            )),
        );
        Some(())
    }

    /// Bounds one more count, so that an input fits in memory. `None` if no count is left to lower.
    fn lower_a_count(&mut self) -> Option<()> {
        let placed = placed_items(&self.draft.lines);
        let ranges = placed.iter().flat_map(|placed| {
            placed
                .repeats
                .iter()
                .map(|repeat| &repeat.range)
                .chain(placed.range())
        });
        let mut counts: Vec<String> = ranges
            .map(|range| range.last.clone())
            .filter(|count| count.parse::<i128>().is_err())
            .collect();
        counts.extend(
            placed
                .iter()
                .filter_map(|placed| placed.item.name())
                .filter(|name| self.draft.text().contains(&format!("{name} in \"")))
                .map(|name| format!("|{name}|")),
        );
        // Most likely, the statement bounds a sum over the tests in words that were not understood.
        let is_per_test = |count: &&String| {
            let placed = place_of(&self.draft.lines, count.trim_matches('|'));
            placed.is_some_and(|placed| !placed.repeats.is_empty())
                && !self.draft.text().contains(&format!("sum({count})"))
        };
        if let Some(count) = counts.iter().find(is_per_test) {
            return self.narrow(format!("sum({count}) <= 10^6"), &format!("sum of {count}"));
        }
        for count in counts {
            let largest_seen = self.seen(&count).into_iter().max().unwrap_or(0);
            for limit in LOWERED_COUNTS
                .into_iter()
                .filter(|&limit| limit >= largest_seen)
            {
                if self.narrow(format!("{count} <= {limit}"), &count).is_some() {
                    return Some(());
                }
            }
        }
        None
    }
}

fn power_above(value: i128) -> i128 {
    let mut power = LEAST_GUESSED_BOUND;
    while power <= value && power < LARGEST_BOUND {
        power *= 10;
    }
    power
}

/// The conditions that `text` joins with `and`, or the links of a plain chain: `1 <= a` and `a <= b`
/// for `1 <= a <= b`.
fn parts_of(text: &str) -> Vec<String> {
    let has_guard = text.starts_with("if ")
        || text.contains(" or ")
        || text
            .rsplit_once('(')
            .is_some_and(|(_, last)| last.contains(['<', '=', '>']));
    if has_guard {
        return Vec::new();
    }
    if text.contains(" and ") || text.contains("...") {
        return text.split(" and ").map(str::to_owned).collect();
    }
    let words: Vec<&str> = text.split(' ').collect();
    let mut relations: Vec<usize> = (0..words.len())
        .filter(|&index| ["<=", "<", ">=", ">", "="].contains(&words[index]))
        .collect();
    relations.push(words.len());
    let mut links: Vec<String> = Vec::new();
    let mut start = 0;
    for pair in relations.windows(2) {
        links.push(words[start..pair[1]].join(" "));
        start = pair[0] + 1;
    }
    links
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_chain_is_split() {
        assert_eq!(parts_of("1 <= l, r < n + 1"), ["1 <= l, r", "l, r < n + 1"]);
        assert_eq!(parts_of("a = 1 and b = 2"), ["a = 1", "b = 2"]);
        assert!(parts_of("1 <= a_i <= 9 (2 <= i <= n)").is_empty());
        assert!(parts_of("if t = 1: 1 <= x <= n").is_empty());
    }
}
