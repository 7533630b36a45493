//! What `verify --hack` finds.

use super::mutations::MutationKind;
use crate::base::verdict::Verdict;
use std::fmt;
use std::sync::Arc;

#[derive(Default)]
pub struct Hacking {
    pub seed: u64,
    /// The name of the solution that answered the inputs.
    pub reference: String,
    /// The cases whose bounds the inputs kept to.
    pub representatives: Vec<String>,
    pub counterexamples: Vec<Counterexample>,
    /// How many inputs the programs passed in all.
    pub passed_inputs: u64,
    /// Why a search could not be made. It is a fault, since the cases have not been put to the test.
    pub failure: Option<String>,
    pub warnings: Vec<String>,
    /// `None` if the reference was not mutated.
    pub mutants: Option<MutantCounts>,
}

/// A valid input that shows what the problem's cases do not.
pub struct Counterexample {
    pub subject: Subject,
    /// The case whose bounds the input keeps to.
    pub representative: String,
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

/// The program that passes the cases, and does badly on a counterexample's input.
#[derive(Clone)]
pub enum Subject {
    /// An accepted solution, by its name.
    Accepted(String),
    /// A solution that is meant to fail, by its name.
    Wrong(String),
    Mutant(MutantLabel),
}

#[derive(Clone)]
pub struct MutantLabel {
    pub kind: MutationKind,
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

impl Counterexample {
    /// Whether it fails the verification. Otherwise it is a warning.
    pub fn is_fault(&self) -> bool {
        self.verdict.is_some() && !self.may_be_invalid
    }

    /// Whether it can become a case: its input is valid, and has an answer.
    pub fn can_be_saved(&self) -> bool {
        !self.may_be_invalid && self.answer.is_some()
    }

    /// One sentence, without the input.
    pub fn in_words(&self) -> String {
        let subject = &self.subject;
        let input = if self.may_be_invalid {
            "an input that may be invalid"
        } else {
            "another input"
        };
        match self.verdict {
            Some(verdict) => format!(
                "{subject} passes the cases, but gets {verdict} on {input}: {}",
                self.message
            ),
            None => format!(
                "{subject} is slower on {input} than on any case: {}",
                self.message
            ),
        }
    }
}

impl Hacking {
    /// Whether an accepted solution's output differs from the reference's, so that either may be the wrong one.
    pub fn has_disagreement(&self) -> bool {
        self.counterexamples.iter().any(|counterexample| {
            matches!(counterexample.subject, Subject::Accepted(_))
                && counterexample.verdict == Some(Verdict::WrongAnswer)
        })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted(name) | Self::Wrong(name) => f.write_str(name),
            Self::Mutant(MutantLabel {
                file, line, change, ..
            }) => write!(f, "{file}:{line} {change}"),
        }
    }
}
