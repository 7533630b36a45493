//! Ways to choose a value from an interval, biased towards the values that break programs.

use crate::base::random::Random;
use crate::spec::model::Interval;

/// How the values of one variable are chosen from the interval that it may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    Uniform,
    Lowest,
    Highest,
    /// Any of a fixed pool of this many values, so that they repeat a lot.
    FewValues(u64),
    /// A fixed pool of this many values, over and over in the same order.
    Periodic(u64),
    /// The lowest or the highest, at random.
    Extremes,
    /// The lowest and the highest in turn.
    Alternating,
    /// Evenly spaced along the list, from the lowest to the highest.
    Ascending,
    /// Evenly spaced along the list, from the highest to the lowest.
    Descending,
    /// The lowest, except that `other_percent` of the values are any other.
    MostlyLowest {
        other_percent: usize,
    },
    /// The highest, except that `other_percent` of the values are any other.
    MostlyHighest {
        other_percent: usize,
    },
    /// One of the three highest.
    NearHighest,
    /// Every number of bits is equally likely.
    LogUniform,
    /// At or next to a constant from the spec or the programs under test.
    NearConstant,
    /// At or next to a power of two or ten.
    NearPower,
    /// At or next to one of the last few values drawn, of any variable.
    NearRecent,
    /// What must be added to the last value drawn to reach a constant, such as a modulus.
    ComplementOfPrevious,
    /// A new random distribution for every value.
    Mixed,
}

impl Distribution {
    /// A random distribution for all the values of a variable in a list.
    pub fn random_for_list(random: &mut Random) -> Self {
        use Distribution::*;
        random.weighted([
            (Uniform, 30),
            (Mixed, 16),
            (Lowest, 4),
            (Highest, 5),
            (FewValues(1), 4),
            (FewValues(2), 4),
            (FewValues(3), 3),
            (Periodic(2), 2),
            (Periodic(3), 1),
            (Extremes, 3),
            (Alternating, 1),
            (Ascending, 3),
            (Descending, 3),
            (MostlyLowest { other_percent: 8 }, 4),
            (MostlyLowest { other_percent: 30 }, 6),
            (MostlyHighest { other_percent: 20 }, 3),
            (NearHighest, 3),
            (LogUniform, 3),
            (NearConstant, 2),
        ])
    }

    /// A random distribution for one value, among those that make sense outside a list.
    fn random_for_value(random: &mut Random) -> Self {
        use Distribution::*;
        random.weighted([
            (Uniform, 40),
            (Lowest, 8),
            (Highest, 10),
            (NearHighest, 4),
            (NearRecent, 12),
            (NearConstant, 12),
            (ComplementOfPrevious, 8),
            (NearPower, 6),
            (LogUniform, 8),
        ])
    }
}

/// What one value depends on, apart from the random generator.
pub struct Sampler<'a> {
    /// The values to choose from. It must not be empty.
    pub range: Interval,
    /// The value's index in its list, from 0.
    pub index: usize,
    pub list_length: usize,
    /// Random bits that decide the pool of `FewValues` and `Periodic`. They stay the same for all
    /// the values of a variable.
    pub pool_seed: u64,
    /// Numbers from the spec or the programs under test, in ascending order.
    pub constants: &'a [i64],
    /// The last few values drawn, the latest first. It must not be empty.
    pub recent: &'a [i64],
}

impl Sampler<'_> {
    /// A value in the range. It is uniform if the distribution has no candidate there.
    pub fn sample(&self, distribution: Distribution, random: &mut Random) -> i64 {
        match self.candidate(distribution, random) {
            Some(value) if self.range.contains(value) => value,
            _ => random.between(self.range.low, self.range.high),
        }
    }

    /// The value that the distribution suggests, if any. It may be out of range.
    fn candidate(&self, distribution: Distribution, random: &mut Random) -> Option<i64> {
        use Distribution::*;
        let Interval { low, high } = self.range;
        let low_or_high = |is_low: bool| if is_low { low } else { high };
        let value = match distribution {
            Uniform => return None,
            Mixed => self.sample(Distribution::random_for_value(random), random),
            Lowest => low,
            Highest => high,
            FewValues(pool_size) => self.pool_member(random.bits() % pool_size),
            Periodic(pool_size) => self.pool_member(self.index as u64 % pool_size),
            Extremes => low_or_high(random.percent(50)),
            Alternating => low_or_high(self.index.is_multiple_of(2)),
            Ascending => self.evenly_spaced(self.index),
            Descending => self.evenly_spaced(self.last_index().saturating_sub(self.index)),
            MostlyLowest { other_percent } => {
                if random.percent(other_percent) {
                    random.between(low.saturating_add(1), high)
                } else {
                    low
                }
            }
            MostlyHighest { other_percent } => {
                if random.percent(other_percent) {
                    random.between(low, high.saturating_sub(1))
                } else {
                    high
                }
            }
            NearHighest => high.saturating_sub(random.between(0, 2)),
            LogUniform => self.log_uniform(random),
            NearPower => self.near_power(random),
            NearConstant => {
                // A constant just above the range counts, as a modulus is for its residues.
                let constant = self.constant_between(low, high.saturating_add(1), random)?;
                near(constant, random)
            }
            ComplementOfPrevious => self.complement_of_previous(random)?,
            NearRecent => self.near_recent(random)?,
        };
        Some(value)
    }

    /// How many values the range has.
    fn width(&self) -> u128 {
        u128::from(self.range.high.abs_diff(self.range.low)) + 1
    }

    /// The value `offset` above the lowest, or the highest if that is less.
    fn at_offset(&self, offset: u128) -> i64 {
        let offset = offset.min(self.width() - 1) as i128;
        (i128::from(self.range.low) + offset) as i64
    }

    /// The index of the list's last value, but at least 1 so that it can divide.
    fn last_index(&self) -> usize {
        self.list_length.max(2) - 1
    }

    /// The value that is as far through the range as `index` is through the list.
    fn evenly_spaced(&self, index: usize) -> i64 {
        self.at_offset((self.width() - 1) * index as u128 / self.last_index() as u128)
    }

    /// The pool's value number `member`. It is hashed rather than stored, so that it fits whatever
    /// range each value has.
    fn pool_member(&self, member: u64) -> i64 {
        let hash = self
            .pool_seed
            .wrapping_mul(member * 2 + 1)
            .rotate_left(member as u32 * 21);
        // The hash, as a fraction of 2^64, says how far through the range the value is.
        self.at_offset((u128::from(hash) * self.width()) >> 64)
    }

    fn log_uniform(&self, random: &mut Random) -> i64 {
        let power = 1 << self.random_bit_count(random);
        let magnitude = random.between(power / 2, power);
        self.with_random_sign(magnitude, random)
    }

    fn near_power(&self, random: &mut Random) -> i64 {
        let bits = self.random_bit_count(random);
        let power = if random.percent(70) {
            1 << bits
        } else {
            // Ten bits are about three decimal digits.
            10i64.pow(bits * 3 / 10)
        };
        near(self.with_random_sign(power, random), random)
    }

    fn near_recent(&self, random: &mut Random) -> Option<i64> {
        let recent = random.pick(self.recent)?;
        if random.percent(70) {
            Some(recent)
        } else {
            Some(near(recent, random))
        }
    }

    fn complement_of_previous(&self, random: &mut Random) -> Option<i64> {
        let previous = self.recent[0];
        let lowest_sum = self.range.low.saturating_add(previous);
        let highest_sum = self.range.high.saturating_add(previous);
        let sum = self.constant_between(lowest_sum, highest_sum, random)?;
        Some(sum.saturating_sub(previous))
    }

    /// A random one of the constants from `low` to `high`. It is the larger of two picks, because
    /// small values are tried often enough anyway.
    fn constant_between(&self, low: i64, high: i64, random: &mut Random) -> Option<i64> {
        let start = self.constants.partition_point(|&constant| constant < low);
        let end = self.constants.partition_point(|&constant| constant <= high);
        let fitting = &self.constants[start..end.max(start)];
        random.pick(fitting).max(random.pick(fitting))
    }

    /// From 0 to the bit length of the largest magnitude in the range, and low enough to shift 1
    /// by.
    fn random_bit_count(&self, random: &mut Random) -> u32 {
        let Interval { low, high } = self.range;
        let largest_magnitude = low.unsigned_abs().max(high.unsigned_abs());
        let bit_length = u64::BITS - largest_magnitude.leading_zeros();
        random.between(0, bit_length.into()).min(62) as u32
    }

    /// `magnitude` with one of the signs that the range has.
    fn with_random_sign(&self, magnitude: i64, random: &mut Random) -> i64 {
        let is_negative = self.range.low < 0 && (self.range.high <= 0 || random.percent(50));
        if is_negative { -magnitude } else { magnitude }
    }
}

/// `centre`, or a value up to 2 away from it, to catch off-by-one errors.
fn near(centre: i64, random: &mut Random) -> i64 {
    centre.saturating_add(random.weighted([(0, 5), (-1, 3), (1, 3), (-2, 1), (2, 1)]))
}
