//! Which inputs a program's result rests on.

use crate::base::units::Size;
use crate::inputs::InputTools;
use crate::problem::Case;
use crate::spec::{MeasureError, SizeVariable, Spec};
use serde::Serialize;

/// Without a spec, only the length of the inputs can hint that they are all samples.
const SAMPLE_SIZE: Size = Size::kib(1);

/// What makes the inputs that are timed beside the cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum InputOrigin {
    /// Nothing does, so the result holds only for the cases.
    #[default]
    Cases,
    Spec,
    /// A spec that was read from the statement.
    Statement,
    Generator,
}

impl InputOrigin {
    pub(super) fn of(tools: &InputTools<'_>) -> Self {
        match (&tools.generator, &tools.spec) {
            (Some(_), _) => Self::Generator,
            (None, Some(spec)) if spec.is_from_statement() => Self::Statement,
            (None, Some(_)) => Self::Spec,
            (None, None) => Self::Cases,
        }
    }
}

/// The inputs that one program has been run on, apart from the cases.
#[derive(Clone, Default)]
pub struct Coverage {
    pub origin: InputOrigin,
    pub small_inputs: usize,
    pub largest_inputs: usize,
    /// How many inputs `--worst` has timed.
    pub searched_inputs: usize,
    /// The shapes of the largest and the searched inputs, in the order in which they were first run.
    pub shapes: Vec<String>,
    /// Whether the program came to the end of the largest inputs, however few of them were valid.
    pub has_finished_largest: bool,
    /// How many of the largest inputs were left out, since no valid one of their kind was found.
    pub refused_inputs: usize,
    /// The size variables that reach half of their maximum in no case and no largest input. `None` if
    /// there is no spec to tell.
    pub unreached_sizes: Option<Vec<SizeVariable>>,
    /// The user's cap on the sizes of generated inputs.
    pub max_size: Option<i64>,
    /// The user's caps on single sizes, such as `N=100`.
    pub named_caps: Vec<String>,
    /// The statement's sentences about the input that nothing checks.
    pub unread: Vec<String>,
}

impl Coverage {
    /// Nothing run yet.
    pub(super) fn new(tools: &InputTools<'_>, max_size: Option<i64>) -> Self {
        Self {
            origin: InputOrigin::of(tools),
            max_size,
            named_caps: tools
                .spec
                .iter()
                .flat_map(Spec::size_variables)
                .filter(|size| size.max_drawn < size.max)
                .map(|size| format!("{}={}", size.name, size.max_drawn))
                .collect(),
            unread: tools.unchecked_rules().to_vec(),
            ..Self::default()
        }
    }

    pub(super) fn add_shape(&mut self, shape: &str) {
        if !self.shapes.iter().any(|known| known == shape) {
            self.shapes.push(shape.to_owned());
        }
    }

    /// Why the largest inputs were due and were not timed, if so. A size that only the spec's own
    /// conditions keep from its bound is no shortfall.
    pub fn shortfall(&self) -> Option<Shortfall> {
        if self.origin == InputOrigin::Cases {
            return None;
        }
        if !self.has_finished_largest {
            return Some(Shortfall::OutOfTime);
        }
        match &self.unreached_sizes {
            None if self.largest_inputs == 0 => Some(Shortfall::NoValidInput),
            None => None,
            Some(unreached) if unreached.is_empty() => None,
            Some(_) if self.refused_inputs > 0 => Some(Shortfall::NoValidInput),
            Some(_) if self.max_size.is_some() || !self.named_caps.is_empty() => {
                Some(Shortfall::Capped)
            }
            Some(_) if self.origin == InputOrigin::Generator => Some(Shortfall::NoValidInput),
            Some(_) => None,
        }
    }
}

/// Why a program was not timed on the largest inputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Shortfall {
    OutOfTime,
    NoValidInput,
    /// `--max-size` kept them small.
    Capped,
}

/// Warns if the problem's `cases` look like samples.
pub fn warn_of_small_cases(tools: &InputTools<'_>, cases: &[Case]) {
    let sizes = cases.iter().filter_map(|case| case.input.size().ok());
    if let Some(largest) = sizes.max()
        && largest < SAMPLE_SIZE
    {
        tools.judge.context.warn(&format!(
            "the largest input has only {largest}, so no case may come near the constraints"
        ));
    }
}

/// The size variables that reach half of their maximum in none of the `cases`.
pub fn unreached_sizes(spec: &Spec, cases: &[Case]) -> Vec<SizeVariable> {
    let mut unreached = spec.size_variables();
    // The last cases tend to be the largest, which saves reading the others.
    for case in cases.iter().rev() {
        if unreached.is_empty() {
            break;
        }
        let Ok(input) = case.input.open() else {
            continue;
        };
        match spec.measure_extents(input, &case.name) {
            Ok(extents) => unreached.retain(|size| extents.largest(size.id) < Some(size.max / 2)),
            // Such a case may well reach them all.
            Err(MeasureError::TooLargeOrUnreadable) => return Vec::new(),
            Err(MeasureError::Invalid(_)) => {}
        }
    }
    unreached
}
