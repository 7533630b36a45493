//! Raises some of a small input's numbers until their products or powers just overflow.
//!
//! Such a bug usually needs numbers of very different sizes at once, such as a large limit, a base
//! near 2^16 and a small step. Draws under one cap on all values seldom give that.

use crate::base::random::Random;
use crate::spec::{InputTree, Spec, VarId};
use std::collections::BTreeMap;

/// The bit lengths at which signed and unsigned integers overflow, with their weights.
const OVERFLOW_BITS: [(u32, usize); 4] = [(31, 4), (32, 1), (63, 3), (64, 1)];
/// The least numbers whose factorials or Fibonacci numbers do not fit in 32 and in 64 bits.
const OVERFLOWING_INDICES: [i64; 4] = [13, 21, 47, 93];
/// The share of a variable's values that stay small all the same.
const UNCHANGED_PERCENT: usize = 15;

/// What the values of one variable become.
#[derive(Clone, Copy)]
enum Role {
    Unchanged,
    /// In the upper half of the variable's range.
    Large,
    /// So large that a product of this many of them overflows.
    Factor(u32),
    /// So large that its product with the number before it overflows.
    Cofactor,
    /// So large that 2 to its power overflows, or its factorial.
    Exponent,
}

/// `tree` with some numbers raised, but no size above `max_size`. `None` if it has no number to
/// raise, or if the result cannot be made valid.
pub fn with_overflow(
    spec: &Spec,
    tree: &InputTree,
    max_size: i64,
    random: &mut Random,
) -> Option<InputTree> {
    let bits = random.weighted(OVERFLOW_BITS);
    let mut value_counts: BTreeMap<VarId, u32> = BTreeMap::new();
    for (id, _) in spec.values(tree) {
        if spec.is_numeric(id) && !spec.is_count(id) {
            *value_counts.entry(id).or_default() += 1;
        }
    }
    let roles: BTreeMap<VarId, Role> = value_counts
        .into_iter()
        .map(|(id, value_count)| (id, Role::random(value_count, random)))
        .collect();
    let sizes = spec.size_variables();
    let mut previous: i64 = 1;
    spec.change_values(tree, |_, id, value| {
        let Some(role) = roles.get(&id) else {
            return value;
        };
        let (low, mut high) = spec.drawn_range(id);
        if sizes.iter().any(|size| size.id == id) {
            high = high.min(max_size);
        }
        let is_negative = low < 0 && (high <= 0 || random.percent(30));
        let largest = if is_negative {
            low.saturating_neg()
        } else {
            high
        };
        previous = match role.magnitude(bits, largest, previous, random) {
            Some(magnitude) if is_negative => -magnitude,
            Some(magnitude) => magnitude,
            None => value,
        };
        previous
    })
    .filter(|raised| raised != tree)
}

impl Role {
    /// A role for a variable that has `value_count` values in the input.
    fn random(value_count: u32, random: &mut Random) -> Self {
        random.weighted([
            (Role::Unchanged, 6),
            (Role::Large, 5),
            (Role::Factor(2), 4),
            (Role::Factor(3), 1),
            (Role::Factor(value_count), 2),
            (Role::Cofactor, 2),
            (Role::Exponent, 1),
        ])
    }

    /// The absolute value of a number, up to `largest`, that helps to overflow `bits` bits. `None`
    /// leaves the number as it is.
    fn magnitude(self, bits: u32, largest: i64, previous: i64, random: &mut Random) -> Option<i64> {
        if random.percent(UNCHANGED_PERCENT) {
            return None;
        }
        let least = match self {
            Role::Unchanged => return None,
            Role::Large => return Some(random.between(largest / 2, largest)),
            // The variable's range may be too narrow for anything but a 32-bit overflow.
            Role::Factor(count) if least_root(bits, count) > largest => least_root(31, count),
            Role::Factor(count) => least_root(bits, count),
            Role::Cofactor => {
                let other_factor = u128::from(previous.unsigned_abs().max(1));
                i64::try_from((1u128 << bits).div_ceil(other_factor)).unwrap_or(i64::MAX)
            }
            Role::Exponent if random.percent(70) => bits.into(),
            Role::Exponent => random.pick(&OVERFLOWING_INDICES)?,
        };
        // Exactly at the edge, a product wraps to about zero; further out, to any value.
        let magnitude = if random.percent(30) {
            least.saturating_add(random.between(-1, 1))
        } else {
            random.between(least, least.saturating_mul(2))
        };
        Some(magnitude.min(largest))
    }
}

/// The least number whose `count`-th power is at least 2^`bits`, or `i64::MAX` if that is less.
fn least_root(bits: u32, count: u32) -> i64 {
    let overflows = |base: i64| {
        let power = (base as u128).checked_pow(count);
        power.is_none_or(|power| power >> bits > 0)
    };
    let mut fitting: i64 = 1;
    let mut overflowing = i64::MAX;
    while overflowing - fitting > 1 {
        let middle = fitting.midpoint(overflowing);
        if overflows(middle) {
            overflowing = middle;
        } else {
            fitting = middle;
        }
    }
    overflowing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_the_least_whose_power_overflows() {
        for (bits, count, root) in [
            (31, 1, 1 << 31),
            (31, 2, 46_341),
            (63, 2, 3_037_000_500),
            (63, 3, 2_097_152),
            (64, 1, i64::MAX),
            (31, 500, 2),
        ] {
            assert_eq!(least_root(bits, count), root);
        }
    }

    #[test]
    fn products_land_just_beyond_both_limits_while_another_number_stays_small() {
        let spec = Spec::parse("a b c; where 1 <= a, b, c <= 10^18", "spec").unwrap();
        let small = spec.read(b"2 3 4\n", "").unwrap();
        let mut random = Random::new(1, 0);
        let raised: Vec<Vec<(VarId, i64)>> = (0..1000)
            .filter_map(|_| with_overflow(&spec, &small, i64::MAX, &mut random))
            .map(|tree| spec.values(&tree))
            .collect();
        for bits in [31, 63] {
            let just_overflows = |values: &&Vec<(VarId, i64)>| {
                let product = i128::from(values[0].1) * i128::from(values[1].1);
                (1..4).contains(&(product >> bits)) && values[2].1 == 4
            };
            assert!(raised.iter().filter(just_overflows).count() >= 5, "{bits}");
        }
    }
}
