//! What a caller can ask of a random input.

use crate::base::interrupt;
use crate::spec::model::VarId;
use std::time::Instant;

/// A long loop asks [`DrawRequest::must_stop`] once in this many steps.
pub(super) const STEPS_BETWEEN_STOP_CHECKS: usize = 4096;

/// A request for a random input: how large it may be, and of what shape.
///
/// The caps are soft limits. The spec's own bounds override them, and they are loosened if no input is
/// found within them.
#[derive(Clone, Copy)]
pub struct DrawRequest<'a> {
    /// The cap on counts, such as an array's length or a graph's number of vertices.
    pub max_count: i64,
    /// The cap on the magnitude of other numbers, indices aside. If the bounds keep a number away
    /// from zero, it caps the distance from the bound that is nearer to zero.
    pub max_value: i64,
    /// A further cap on size variables: the counts, and free parameters such as a knapsack's
    /// capacity.
    pub max_size: i64,
    /// Whether size variables take the largest value that they may, instead of any up to it.
    pub maximise_sizes: bool,
    /// Variables that take these values, or the nearest valid ones.
    pub fixed: &'a [(VarId, i64)],
    /// The name of a built-in shape or one of the spec's own. Without one, each variable gets a
    /// random distribution.
    pub shape: Option<&'a str>,
    /// Numbers from the spec or the programs under test, such as a modulus, in ascending order.
    /// Values at and next to them are drawn more often.
    pub constants: &'a [i64],
    /// Drawing fails soon after this time, as it does after Ctrl-C.
    pub deadline: Option<Instant>,
}

impl DrawRequest<'_> {
    /// Any valid input: no caps, no shape and no constants.
    pub const ANY: DrawRequest<'static> = DrawRequest {
        max_count: i64::MAX,
        max_value: i64::MAX,
        max_size: i64::MAX,
        maximise_sizes: false,
        fixed: &[],
        shape: None,
        constants: &[],
        deadline: None,
    };

    /// Whether drawing is to be given up, since the deadline has passed or Ctrl-C was pressed.
    pub(super) fn must_stop(&self) -> bool {
        interrupt::check().is_err() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}
