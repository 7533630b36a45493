//! Valid inputs of chosen sizes and shapes, from the spec or from a generator's `{size}`.

use super::deadline::Deadline;
use super::extra_input::{ExtraInput, Purpose};
use super::sizes::Sizes;
use crate::base::error::{Fault, Result};
use crate::inputs::{InputRequest, InputTools, InputWorker};
use crate::problem::Case;
use crate::spec::{DrawRequest, Spec, VarId};
use std::sync::Arc;
use std::time::Duration;

/// A generator's inputs have no shapes to choose from, so reports call them this.
pub const GENERATOR_SHAPE: &str = "generator";

/// The caps on the counts and on the values of small inputs, which are taken in turn. The two lengths
/// have no common factor, so that every pair occurs.
const SMALL_COUNTS: [i64; 5] = [2, 3, 4, 6, 10];
const SMALL_VALUES: [i64; 6] = [2, 3, 5, 10, 100, i64::MAX];
/// The streams of random numbers of small inputs start here, clear of those of the others.
const FIRST_SMALL_STREAM: u64 = 1 << 20;
/// One of this many parts of the budget may go on finding one input that the validators accept.
const BUDGET_PARTS_FOR_RETRIES: u32 = 50;

pub struct SizedInputs<'a> {
    pub worker: InputWorker<'a>,
    /// The spec, if it and no generator makes the inputs.
    pub spec: Option<&'a Spec>,
    pub sizes: Sizes,
    /// The names of the general shapes, the spec's own first.
    pub shapes: Vec<&'a str>,
    pub seed: u64,
    /// How long invalid inputs are replaced by others, before a shape is given up.
    retry_time: Duration,
}

/// Asks the spec for an input with exactly these sizes. Without a shape, it draws one at random.
pub fn draw_request<'a>(
    sizes: &'a [(VarId, i64)],
    shape: Option<&'a str>,
    deadline: Deadline,
) -> DrawRequest<'a> {
    DrawRequest {
        fixed: sizes,
        maximise_sizes: true,
        shape,
        deadline: Some(deadline.instant()),
        ..DrawRequest::ANY
    }
}

impl<'a> SizedInputs<'a> {
    pub fn new(
        tools: &'a InputTools<'a>,
        max_size: Option<i64>,
        seed: u64,
        budget: Duration,
    ) -> Self {
        let mut inputs = Self {
            worker: InputWorker::warm(tools),
            retry_time: budget / BUDGET_PARTS_FOR_RETRIES,
            spec: None,
            sizes: Sizes::of_generator(max_size),
            shapes: vec![GENERATOR_SHAPE],
            seed,
        };
        if let Some(spec) = tools.drawing_spec() {
            inputs.spec = Some(spec);
            inputs.sizes.variables = spec.size_variables();
            inputs.shapes = spec.shape_names();
        }
        inputs
    }

    /// The input at index `number` of those that the seed gives for these sizes and this shape.
    /// `None` if no valid one was found in time.
    pub fn input(
        &mut self,
        sizes: &[(VarId, i64)],
        shape: &str,
        number: u64,
        deadline: Deadline,
    ) -> Result<Option<Arc<[u8]>>> {
        let generator_size = sizes.first().map_or(1, |&(_, size)| size);
        self.valid_input(
            draw_request(sizes, Some(shape), deadline),
            generator_size,
            number,
        )
    }

    /// The small input at index `number`. `None` if it is invalid, or if a generator takes no size.
    pub fn small_input(&mut self, number: u64, deadline: Deadline) -> Result<Option<ExtraInput>> {
        let tools = self.worker.tools;
        if tools
            .generator
            .as_ref()
            .is_some_and(|generator| !generator.takes_size)
        {
            return Ok(None);
        }
        let max_size = self.sizes.max_size.unwrap_or(i64::MAX);
        let max_count = SMALL_COUNTS[number as usize % SMALL_COUNTS.len()];
        let mut constants = self.spec.map_or(Vec::new(), |spec| spec.constants.clone());
        constants.sort_unstable();
        let draw = DrawRequest {
            max_count,
            max_value: SMALL_VALUES[number as usize % SMALL_VALUES.len()],
            max_size,
            constants: &constants,
            deadline: Some(deadline.instant()),
            ..DrawRequest::ANY
        };
        let text = self.valid_input(draw, max_count.min(max_size), FIRST_SMALL_STREAM + number)?;
        Ok(text.map(|text| ExtraInput {
            text,
            shape: "small".to_owned(),
            description: "a small random input".to_owned(),
            may_be_invalid: self.may_be_invalid(),
            purpose: Purpose::Small,
        }))
    }

    fn valid_input(
        &mut self,
        draw: DrawRequest<'_>,
        generator_size: i64,
        number: u64,
    ) -> Result<Option<Arc<[u8]>>> {
        let retries_end = Deadline::after(self.retry_time).instant();
        let request = InputRequest {
            draw,
            generator_size,
            seed: self.seed,
            number,
            last_retry: draw.deadline.map(|deadline| deadline.min(retries_end)),
        };
        match self.worker.valid_input(&request) {
            Ok(input) => Ok(Some(input)),
            Err(error) if error.fault == Fault::Input => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Whether an input may break a sentence of the statement that nothing checks.
    pub fn may_be_invalid(&self) -> bool {
        !self.worker.tools.unchecked_rules().is_empty()
    }

    /// An input of this shape and these sizes, with its description.
    pub fn described(
        &self,
        text: Arc<[u8]>,
        shape: &str,
        sizes: &[(VarId, i64)],
        purpose: Purpose,
    ) -> ExtraInput {
        let of_spec = self.spec.and_then(|spec| spec.describe_shape(shape));
        let mut description = of_spec.unwrap_or_else(|| "an input from the generator".to_owned());
        if let Some(sizes) = self.sizes.in_words(sizes) {
            description += &format!(", {sizes}");
        }
        ExtraInput {
            text,
            shape: shape.to_owned(),
            description,
            may_be_invalid: self.may_be_invalid(),
            purpose,
        }
    }

    /// The input as a case without an answer, so that the output is not checked.
    pub fn unchecked_case(&self, input: &Arc<[u8]>, name: &str) -> Case {
        self.worker.case(input, None, name)
    }
}
