//! How large the input of each iteration of a search is.
//!
//! Small inputs are quick to run and find most bugs, so a search has three phases: a few tiny
//! inputs, a ramp up to the largest, and then inputs of random sizes, mostly small.
//!
//! Users keep seeds to replay a search, so neither the tables nor the order of the draws may
//! change. After the ramp, steered iterations stand between the draws, and replace none of them.

use crate::base::random::Random;
use crate::spec::{InputTree, Spec, VarId};

const UNCAPPED: i64 = i64::MAX;

/// How many tiny inputs come first. They are few, since an interpreter may manage only ten a
/// second.
const TINY_ITERATIONS: u64 = 40;
/// Tiny inputs get one more element every so many iterations, and take these value caps in turn.
const TINY_ITERATIONS_PER_COUNT: u64 = 5;
const TINY_VALUE_CAPS: [i64; 4] = [2, 3, 5, 10];

/// One iteration in this many is a step of the ramp.
const ITERATIONS_PER_STEP: u64 = 7;
/// The caps of the iterations between the ramp's steps.
const BETWEEN_STEPS: Scale = Scale::new(16, 30);
/// The steps of the ramp, with their shapes. Each grows either the counts or the values, so that a
/// slow reference shows its limits in few timeouts.
const RAMP: [(Scale, &str); 14] = [
    (Scale::new(16, 10), "random"),
    (Scale::new(40, 2), "random"),
    (Scale::new(2, 100), "random"),
    (Scale::new(2, 100_000), "random"),
    (Scale::new(2, UNCAPPED), "random"),
    (Scale::new(16, UNCAPPED), "random"),
    (Scale::new(200, 2), "random"),
    (Scale::new(200, UNCAPPED), "random"),
    (Scale::new(2000, 2), "random"),
    (Scale::new(UNCAPPED, 2), "random"),
    (Scale::new(UNCAPPED, UNCAPPED), "random"),
    (Scale::new(UNCAPPED, UNCAPPED), "max"),
    (Scale::new(UNCAPPED, UNCAPPED), "min"),
    (Scale::new(UNCAPPED, UNCAPPED), "sparse"),
];

const FIRST_RANDOM_ITERATION: u64 = TINY_ITERATIONS + RAMP.len() as u64 * ITERATIONS_PER_STEP;
/// After the ramp, one iteration in this many is steered, if the spec makes the inputs.
const STEERING_INTERVAL: u64 = 4;

/// The caps of random inputs, each with its weight. The weights add up to about 1000.
const COUNT_CAPS: [(i64, usize); 9] = [
    (2, 150),
    (3, 250),
    (5, 280),
    (8, 170),
    (16, 90),
    (40, 40),
    (200, 12),
    (2000, 4),
    (UNCAPPED, 2),
];
const VALUE_CAPS: [(i64, usize); 8] = [
    (2, 130),
    (4, 220),
    (10, 250),
    (30, 120),
    (100, 110),
    (1000, 80),
    (100_000, 30),
    (UNCAPPED, 60),
];

/// This share of the short inputs after the ramp gets an [`InputRequest::offset`].
const OFFSET_PERCENT: usize = 10;
const MAX_COUNT_WITH_OFFSET: i64 = 16;
/// Smaller constants are no offsets, since ordinary small values reach them anyway.
const MIN_OFFSET: i64 = 100;

/// What a generator's `{size}` goes up to without `--max-size`.
const DEFAULT_MAX_GENERATOR_SIZE: i64 = 100;

/// The caps on the numbers of an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The cap on lengths and vertex counts. A generator gets it as `{size}`.
    pub max_count: i64,
    /// The cap on the magnitude of the other numbers.
    pub max_value: i64,
}

impl Scale {
    /// The scale of an input of which nothing is known. No timeout rules it out.
    pub const NONE: Self = Self::new(0, 0);

    pub const fn new(max_count: i64, max_value: i64) -> Self {
        Self {
            max_count,
            max_value,
        }
    }

    /// The least caps of a random input that allow these `values`. Only these few scales are used, since the
    /// reference may have to time out once on each.
    pub fn of(spec: &Spec, values: &[(VarId, i64)]) -> Self {
        let mut largest = Self::NONE;
        for &(id, value) in values {
            if spec.is_count(id) {
                largest.max_count = largest.max_count.max(value);
            } else if spec.is_numeric(id) {
                largest.max_value = largest.max_value.max(value.saturating_abs());
            }
        }
        let least_cap = |caps: &[(i64, usize)], value: i64| {
            let mut caps = caps.iter().map(|&(cap, _)| cap);
            caps.find(|&cap| cap >= value).unwrap_or(UNCAPPED)
        };
        Self {
            max_count: least_cap(&COUNT_CAPS, largest.max_count),
            max_value: least_cap(&VALUE_CAPS, largest.max_value),
        }
    }

    /// Whether both caps are at least those of `other`.
    pub fn is_at_least(self, other: Scale) -> bool {
        self.max_count >= other.max_count && self.max_value >= other.max_value
    }
}

/// What makes the inputs, which decides the caps that can be asked for.
#[derive(Clone, Copy)]
pub enum SourceKind {
    Spec,
    GeneratorWithSize,
    GeneratorWithoutSize,
}

/// All that the requests of a search depend on.
pub struct Schedule {
    pub kind: SourceKind,
    pub seed: u64,
    /// The user's cap on every size.
    pub max_size: Option<i64>,
    /// The numbers written in the programs and the spec, in ascending order.
    pub constants: Vec<i64>,
}

/// What one iteration asks of the spec or the generator.
pub struct InputRequest {
    pub iteration: u64,
    pub scale: Scale,
    /// Set on a step of the ramp, whose input is as large as its scale allows.
    pub shape: Option<&'static str>,
    /// If set, the input gets small values, and this constant is added to about half of them. That
    /// makes values next to a modulus, and different values that are equal modulo it.
    pub offset: Option<i64>,
    /// The iteration's own stream of random numbers.
    pub random: Random,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Tiny,
    /// The step at this index of [`RAMP`].
    RampStep(usize),
    BetweenSteps,
    Random,
}

impl Phase {
    fn of(iteration: u64) -> Self {
        let Some(since_tiny) = iteration.checked_sub(TINY_ITERATIONS) else {
            return Phase::Tiny;
        };
        let step = since_tiny / ITERATIONS_PER_STEP;
        if step >= RAMP.len() as u64 {
            Phase::Random
        } else if since_tiny.is_multiple_of(ITERATIONS_PER_STEP) {
            Phase::RampStep(step as usize)
        } else {
            Phase::BetweenSteps
        }
    }
}

impl Schedule {
    /// The request of a search's iteration, counted from 0. `None` if the iteration is steered.
    pub fn request_of(&self, iteration: u64) -> Option<InputRequest> {
        let since_ramp = match self.kind {
            SourceKind::Spec => iteration.saturating_sub(FIRST_RANDOM_ITERATION),
            _ => 0,
        };
        if (since_ramp + 1).is_multiple_of(STEERING_INTERVAL) {
            return None;
        }
        Some(self.request(iteration - since_ramp / STEERING_INTERVAL))
    }

    /// Whether no size in `tree` is above the user's cap, unless the spec allows none that is lower.
    pub fn allows_sizes(&self, spec: &Spec, tree: &InputTree) -> bool {
        let sizes = spec.size_variables();
        if self.max_size.is_none() && sizes.iter().all(|size| size.max_drawn == size.max) {
            return true;
        }
        let max_size = self.max_size.unwrap_or(i64::MAX);
        spec.values(tree).into_iter().all(|(id, value)| {
            let size = sizes.iter().find(|size| size.id == id);
            size.is_none_or(|size| value <= max_size.max(size.min).min(size.max_drawn))
        })
    }

    /// The request of an iteration, counting only those that are not steered. It does not depend on
    /// earlier iterations, so threads can take them in any order.
    pub fn request(&self, iteration: u64) -> InputRequest {
        let mut random = Random::new(self.seed, iteration);
        let phase = Phase::of(iteration);
        let mut shape = None;
        let mut scale = match phase {
            Phase::Tiny => Scale {
                max_count: 2 + (iteration / TINY_ITERATIONS_PER_COUNT) as i64,
                max_value: TINY_VALUE_CAPS[iteration as usize % TINY_VALUE_CAPS.len()],
            },
            Phase::RampStep(step) => {
                let (scale, step_shape) = RAMP[step];
                shape = Some(step_shape);
                scale
            }
            Phase::BetweenSteps => {
                let drawn = random_scale(&mut random);
                Scale {
                    max_count: drawn.max_count.min(BETWEEN_STEPS.max_count),
                    max_value: drawn.max_value.min(BETWEEN_STEPS.max_value),
                }
            }
            Phase::Random => random_scale(&mut random),
        };

        let first_large = self.constants.partition_point(|&value| value < MIN_OFFSET);
        let mut offset = None;
        if let Some(constant) = random.pick(&self.constants[first_large..])
            && phase == Phase::Random
            && scale.max_count <= MAX_COUNT_WITH_OFFSET
            && random.percent(OFFSET_PERCENT)
        {
            offset = Some(constant);
            scale.max_value = constant;
        }
        InputRequest {
            iteration,
            scale: self.supported_part_of(scale),
            shape,
            offset,
            random,
        }
    }

    /// `scale`, with zero for each cap that the source of the inputs cannot be told.
    fn supported_part_of(&self, scale: Scale) -> Scale {
        match self.kind {
            SourceKind::Spec => scale,
            SourceKind::GeneratorWithSize => {
                let max_size = self.max_size.unwrap_or(DEFAULT_MAX_GENERATOR_SIZE);
                Scale::new(scale.max_count.min(max_size), 0)
            }
            SourceKind::GeneratorWithoutSize => Scale::NONE,
        }
    }
}

fn random_scale(random: &mut Random) -> Scale {
    let max_count = random.weighted(COUNT_CAPS);
    let max_value = random.weighted(VALUE_CAPS);
    Scale::new(max_count, max_value)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULUS: i64 = 1_000_000_007;

    fn requests(kind: SourceKind, max_size: Option<i64>) -> Vec<InputRequest> {
        let schedule = Schedule {
            kind,
            seed: 1,
            max_size,
            constants: vec![0, 99, MODULUS],
        };
        (0..2000).map(|index| schedule.request(index)).collect()
    }

    #[test]
    fn a_search_starts_tiny_and_reaches_the_largest_inputs_within_140_iterations() {
        let requests = requests(SourceKind::Spec, None);
        let is_within = |cap: Scale, request: &InputRequest| cap.is_at_least(request.scale);
        assert!(
            requests[..40]
                .iter()
                .all(|request| is_within(Scale::new(9, 10), request))
        );

        let (steps, others): (Vec<_>, Vec<_>) = requests[..138]
            .iter()
            .partition(|request| request.shape.is_some());
        assert_eq!(steps.len(), RAMP.len());
        assert_eq!(steps[13].scale, Scale::new(UNCAPPED, UNCAPPED));
        assert!(
            others
                .iter()
                .all(|request| is_within(BETWEEN_STEPS, request))
        );
    }

    #[test]
    fn only_short_inputs_after_the_ramp_are_offset_and_only_by_a_large_constant() {
        let mut offset = requests(SourceKind::Spec, None);
        offset.retain(|request| request.offset.is_some());
        assert!((120..240).contains(&offset.len()), "{}", offset.len());
        for request in offset {
            assert_eq!(request.offset, Some(MODULUS));
            assert!(request.iteration >= 138 && request.scale.max_count <= 16);
        }
    }

    #[test]
    fn steered_iterations_stand_between_the_draws_and_replace_none() {
        for (kind, draws) in [
            (SourceKind::Spec, 213),
            (SourceKind::GeneratorWithSize, 238),
        ] {
            let schedule = Schedule {
                kind,
                seed: 1,
                max_size: None,
                constants: Vec::new(),
            };
            let requests = (0..238).filter_map(|iteration| schedule.request_of(iteration));
            assert!(requests.map(|request| request.iteration).eq(0..draws));
        }
    }

    #[test]
    fn a_generator_is_asked_for_no_more_than_the_largest_size() {
        for (kind, max_size, expected) in [
            (SourceKind::GeneratorWithSize, None, 100),
            (SourceKind::GeneratorWithSize, Some(7), 7),
            (SourceKind::GeneratorWithSize, Some(5000), 5000),
            (SourceKind::GeneratorWithoutSize, Some(7), 0),
        ] {
            let requests = requests(kind, max_size);
            let sizes = requests.iter().map(|request| request.scale.max_count);
            assert_eq!(sizes.max(), Some(expected));
        }
    }
}
