//! The `limits:` of `problem.yaml`.

use crate::base::error::Result;
use crate::base::units::{self, Size};
use crate::base::yaml::{Fields, Node};
use crate::problem::{Margins, Problem};
use std::time::Duration;

/// The values that the format suggests where a package states none.
const DEFAULT_MEMORY: Size = Size::mib(2048);
const DEFAULT_OUTPUT: Size = Size::mib(8);
const DEFAULT_PASSES: u32 = 2;
/// Anything above these is surely a typing error.
const MOST_PASSES: u32 = 1000;
const LARGEST_MULTIPLIER: f64 = 1000.0;

/// Each field is the key of its name.
#[derive(Default)]
pub struct Limits {
    time_limit: Option<Duration>,
    memory: Option<Size>,
    output: Option<Size>,
    /// The size of a submission's source.
    code: Option<Size>,
    compilation_time: Option<Duration>,
    validation_time: Option<Duration>,
    validation_memory: Option<Size>,
    validation_passes: Option<u32>,
    time_resolution: Option<Duration>,
    /// In `time_multipliers`. The legacy format calls it `time_multiplier`.
    ac_to_time_limit: Option<f64>,
    /// In `time_multipliers`. The legacy format calls it `time_safety_margin`.
    time_limit_to_tle: Option<f64>,
}

impl Limits {
    /// Only in a multi-pass problem does the number of passes have to make sense.
    pub fn read(limits: &Node, is_multi_pass: bool) -> Result<Self> {
        let mut fields = Fields::of(limits)?;
        let mut ac_to_time_limit = fields.get("time_multiplier");
        let mut time_limit_to_tle = fields.get("time_safety_margin");
        if let Some(mut multipliers) = fields.read("time_multipliers", Fields::of)? {
            ac_to_time_limit = multipliers.get("ac_to_time_limit").or(ac_to_time_limit);
            time_limit_to_tle = multipliers.get("time_limit_to_tle").or(time_limit_to_tle);
        }
        let read_passes = if is_multi_pass {
            passes
        } else {
            Node::whole_number
        };
        Ok(Self {
            time_limit: fields.read("time_limit", seconds)?,
            memory: fields.read("memory", mebibytes)?,
            output: fields.read("output", mebibytes)?,
            code: fields.read("code", kibibytes)?,
            compilation_time: fields.read("compilation_time", seconds)?,
            validation_time: fields.read("validation_time", seconds)?,
            validation_memory: fields.read("validation_memory", mebibytes)?,
            validation_passes: fields.read("validation_passes", read_passes)?,
            time_resolution: fields.read("time_resolution", seconds)?,
            ac_to_time_limit: ac_to_time_limit.map(multiplier).transpose()?,
            time_limit_to_tle: time_limit_to_tle.map(multiplier).transpose()?,
        })
    }

    /// Sets the limits on submissions and on the output validator.
    pub fn apply(&self, problem: &mut Problem) {
        problem.declare_time_limit(self.time_limit);
        problem.declare_memory_limit(self.memory.or(Some(DEFAULT_MEMORY)));
        problem.package.build_time_limit = self.compilation_time.unwrap_or_default();
        let rules = &mut problem.plan.rules;
        rules.output_limit = self.output.or(Some(DEFAULT_OUTPUT));
        rules.code_limit = self.code;
        if let Some(limit) = self.validation_time {
            rules.checker_time_limit = limit;
            problem.declares_checker_time_limit = true;
        }
        if let Some(limit) = self.validation_memory {
            rules.checker_memory_limit = limit;
        }
    }

    /// For a multi-pass problem.
    pub fn max_passes(&self) -> u32 {
        self.validation_passes.unwrap_or(DEFAULT_PASSES)
    }

    pub fn margins(&self, defaults: Margins) -> Margins {
        Margins {
            accepted: self.ac_to_time_limit.unwrap_or(defaults.accepted),
            too_slow: self.time_limit_to_tle.unwrap_or(defaults.too_slow),
            resolution: self.time_resolution.unwrap_or(defaults.resolution),
        }
    }
}

fn seconds(value: &Node) -> Result<Duration> {
    quantity(value, "seconds", units::seconds)
}

fn mebibytes(value: &Node) -> Result<Size> {
    quantity(value, "MiB", units::mebibytes)
}

fn kibibytes(value: &Node) -> Result<Size> {
    quantity(value, "KiB", |count| units::mebibytes(count / 1024.0))
}

/// A bare number of `unit`s, which `convert` refuses if it is no plausible limit.
fn quantity<T>(
    value: &Node,
    unit: &str,
    convert: fn(f64) -> std::result::Result<T, String>,
) -> Result<T> {
    let Some(count) = value.as_number() else {
        let error = value.mismatch(format!("must be a number of {unit}"));
        return Err(error.help("write the number alone, without a unit"));
    };
    convert(count).map_err(|cause| value.error(cause).help(format!("give it in {unit}")))
}

fn passes(value: &Node) -> Result<u32> {
    match value.whole_number()? {
        count @ 2..=MOST_PASSES => Ok(count),
        _ => Err(value.mismatch(format!("must lie between 2 and {MOST_PASSES}"))),
    }
}

fn multiplier(value: &Node) -> Result<f64> {
    match value.number()? {
        factor @ 1.0..=LARGEST_MULTIPLIER => Ok(factor),
        _ => Err(value.mismatch(format!("must lie between 1 and {LARGEST_MULTIPLIER}"))),
    }
}
