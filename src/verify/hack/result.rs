//! What `verify --hack` finds.

use super::mutations::Slip;
use crate::base::verdict::Verdict;
use std::sync::Arc;

#[derive(Default)]
pub struct Hacking {
    pub seed: u64,
    pub holes: Vec<Hole>,
    /// How many accepted solutions were stressed against the reference.
    pub stressed: usize,
    /// How many accepted solutions a slow input was sought for.
    pub timed: usize,
    /// `None` if the reference was not mutated.
    pub mutants: Option<MutantCounts>,
}

/// A valid input that shows what the problem's cases do not.
pub struct Hole {
    pub target: Target,
    /// `None` for an accepted solution that is slow on the input, but within the limit.
    pub verdict: Option<Verdict>,
    pub message: String,
    pub input: Arc<[u8]>,
    /// The reference's answer, if it has one.
    pub answer: Option<Arc<[u8]>>,
    /// Whether the input may break a sentence of the statement that nothing checks.
    pub may_be_invalid: bool,
    /// The path of the case that it has become.
    pub saved: Option<String>,
}

/// The program that passes the cases, and does badly on a hole's input.
pub enum Target {
    /// An accepted solution, by its name.
    Accepted(String),
    /// A solution that is meant to fail, by its name.
    Wrong(String),
    Mutant(MutantLabel),
}

#[derive(Clone)]
pub struct MutantLabel {
    pub slip: Slip,
    /// The reference's name.
    pub file: String,
    pub line: usize,
    /// Such as "with `<=` for `<`".
    pub change: String,
}

/// What became of the mutants that compile.
#[derive(Clone, Copy, Default, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MutantCounts {
    /// Those that fail one of the problem's cases.
    pub rejected: usize,
    /// Those that pass every case, and fail another input.
    pub missed: usize,
    /// Those for which no failing input was found. The change may be harmless.
    pub undecided: usize,
}

impl Hole {
    /// Whether it fails the verification. Otherwise it is a warning.
    pub fn is_fault(&self) -> bool {
        self.verdict.is_some() && !self.may_be_invalid
    }

    /// One sentence, without the input.
    pub fn in_words(&self) -> String {
        let subject = match &self.target {
            Target::Accepted(name) | Target::Wrong(name) => name.clone(),
            Target::Mutant(MutantLabel {
                file, line, change, ..
            }) => format!("{file}:{line} {change}"),
        };
        let input = if self.may_be_invalid {
            "an input that may be invalid"
        } else {
            "another input"
        };
        match self.verdict {
            Some(verdict) => format!(
                "{subject} passes every case, but gets {verdict} on {input}: {}",
                self.message
            ),
            None => format!(
                "{subject} is slower on {input} than on any case: {}",
                self.message
            ),
        }
    }
}
