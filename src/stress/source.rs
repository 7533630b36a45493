//! Makes the input that a request describes, with the generator or else with the spec.

use super::schedule::{InputRequest, Scale, Schedule, SourceKind};
use super::steering::{Parents, Steered, Steering};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::random::Random;
use crate::inputs::{InputTools, InputWorker};
use crate::spec::{DrawRequest, InputTree, Spec, VarId};
use std::sync::Arc;
use std::time::Instant;

/// The stream of random numbers that gives the generator's first seed. No iteration reaches it.
const GENERATOR_SEED_STREAM: u64 = u64::MAX;
const FIRST_GENERATOR_SEED_BOUND: u64 = 1_000_000_000;
/// A generator's seeds stay below this, so that they fit any language's `int`.
const GENERATOR_SEED_BOUND: u64 = 1 << 31;

/// The cap on an input's values before an offset is added to them.
const MAX_VALUE_BEFORE_OFFSET: i64 = 4;
/// What is taken off an offset, with its weight, so that values also land just below the constant.
const OFFSET_SHORTFALLS: [(i64, usize); 4] = [(0, 4), (1, 1), (2, 2), (3, 1)];
/// An offset is added to sizes too only if `--max-size` lies more than this above it.
const OFFSET_CLEARANCE: i64 = 8;

/// The inputs of one stress test.
pub struct InputSource<'a> {
    pub tools: &'a InputTools<'a>,
    pub schedule: Schedule,
}

pub struct GeneratedInput {
    pub text: Arc<[u8]>,
    /// Its values, if the spec drew it.
    pub tree: Option<InputTree>,
    pub scale: Scale,
    /// Whether it is a step of the ramp, whose purpose is to show the reference's limits.
    pub is_ramp_step: bool,
    /// Whether it descends from a sample, and is to be kept for further edits if it is valid.
    pub is_sample_edit: bool,
}

impl GeneratedInput {
    /// Whether it has at most `most_bytes`, and is not meant to be large.
    pub fn is_small(&self, most_bytes: usize) -> bool {
        self.text.len() <= most_bytes && !self.is_ramp_step
    }
}

/// What came of a request.
pub enum Generation {
    Input(GeneratedInput),
    /// The spec's conditions leave no room at this scale, for this reason. Other requests may work.
    Unsatisfiable(String),
    /// The deadline passed while the input was drawn.
    OutOfTime,
}

impl<'a> InputSource<'a> {
    /// `constants` are in ascending order.
    pub fn new(
        tools: &'a InputTools<'a>,
        seed: u64,
        max_size: Option<i64>,
        constants: Vec<i64>,
    ) -> Self {
        let kind = match &tools.generator {
            None => SourceKind::Spec,
            Some(generator) if generator.takes_size => SourceKind::GeneratorWithSize,
            Some(_) => SourceKind::GeneratorWithoutSize,
        };
        let schedule = Schedule {
            kind,
            seed,
            max_size,
            constants,
        };
        Self { tools, schedule }
    }

    /// An error means that the generator has failed, or that the run was interrupted.
    pub fn generate(
        &self,
        worker: &mut InputWorker<'_>,
        request: InputRequest,
        deadline: Option<Instant>,
    ) -> Result<Generation> {
        if let Some(generator) = &self.tools.generator {
            let seed = self.generator_seed(request.iteration);
            let text = worker.generate(generator, seed, request.scale.max_count)?;
            return Ok(Generation::Input(GeneratedInput {
                text: text.into(),
                tree: None,
                scale: request.scale,
                is_ramp_step: request.shape.is_some(),
                is_sample_edit: false,
            }));
        }
        self.draw(self.require_spec()?, request, deadline)
    }

    /// The input of a steered iteration, which may be an edit of one of the `parents`.
    pub fn steer(
        &self,
        iteration: u64,
        parents: &Parents,
        deadline: Option<Instant>,
    ) -> Result<Generation> {
        let spec = self.require_spec()?;
        let steering = Steering {
            spec,
            schedule: &self.schedule,
            parents,
            deadline,
        };
        let Steered {
            tree,
            is_sample_edit,
        } = match steering.input(iteration) {
            Ok(steered) => steered,
            Err(why) => return failed_draw(why, deadline),
        };
        Ok(Generation::Input(GeneratedInput {
            text: spec.render(&tree).into(),
            scale: Scale::of(spec, &spec.values(&tree)),
            tree: Some(tree),
            is_ramp_step: false,
            is_sample_edit,
        }))
    }

    fn require_spec(&self) -> Result<&'a Spec> {
        let spec = self.tools.spec.as_ref();
        spec.ok_or_else(|| Error::input("there is neither a spec nor a generator"))
    }

    /// Consecutive iterations get consecutive seeds, so that none repeats.
    fn generator_seed(&self, iteration: u64) -> u64 {
        let bits = Random::new(self.schedule.seed, GENERATOR_SEED_STREAM).bits();
        (bits % FIRST_GENERATOR_SEED_BOUND + iteration) % GENERATOR_SEED_BOUND
    }

    fn draw(
        &self,
        spec: &Spec,
        mut request: InputRequest,
        deadline: Option<Instant>,
    ) -> Result<Generation> {
        let draw = DrawRequest {
            max_count: request.scale.max_count,
            max_value: match request.offset {
                Some(_) => MAX_VALUE_BEFORE_OFFSET,
                None => request.scale.max_value,
            },
            max_size: self.schedule.max_size.unwrap_or(i64::MAX),
            maximise_sizes: request.shape.is_some(),
            fixed: &[],
            shape: request.shape,
            constants: &self.schedule.constants,
            deadline,
        };
        let mut tree = match spec.draw(&draw, &mut request.random) {
            Ok(tree) => tree,
            Err(why) => return failed_draw(why, deadline),
        };
        if let Some(offset) = request.offset
            && let Some(changed) = self.with_offset(spec, &tree, offset, &mut request.random)
        {
            tree = changed;
        }
        Ok(Generation::Input(GeneratedInput {
            text: spec.render(&tree).into(),
            tree: Some(tree),
            scale: request.scale,
            is_ramp_step: request.shape.is_some(),
            is_sample_edit: false,
        }))
    }

    /// Adds about `offset` to half of the values that may be that large. `None` if the result
    /// cannot be made valid.
    fn with_offset(
        &self,
        spec: &Spec,
        tree: &InputTree,
        offset: i64,
        random: &mut Random,
    ) -> Option<InputTree> {
        let mut capped_sizes: Vec<VarId> = Vec::new();
        if let Some(max_size) = self.schedule.max_size
            && max_size <= offset.saturating_add(OFFSET_CLEARANCE)
        {
            capped_sizes.extend(spec.size_variables().iter().map(|size| size.id));
        }
        spec.change_values(tree, |_, id, value| {
            let (_, upper_bound) = spec.drawn_range(id);
            let has_room = offset < upper_bound && !capped_sizes.contains(&id);
            if spec.is_numeric(id) && !spec.is_count(id) && has_room && random.percent(50) {
                let raised = value.saturating_add(offset - random.weighted(OFFSET_SHORTFALLS));
                if upper_bound < spec.range(id).1 {
                    raised.min(upper_bound)
                } else {
                    raised
                }
            } else {
                value
            }
        })
    }
}

/// What a draw that failed with the reason `why` means. Ctrl-C and the deadline make it fail too.
fn failed_draw(why: String, deadline: Option<Instant>) -> Result<Generation> {
    interrupt::check()?;
    if deadline.is_some_and(|end| Instant::now() >= end) {
        Ok(Generation::OutOfTime)
    } else {
        Ok(Generation::Unsatisfiable(why))
    }
}
