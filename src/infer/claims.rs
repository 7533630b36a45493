//! What a sentence says about the input's variables.

use super::letters::Members;

/// One fact about the input. Variables go by their names in the spec.
#[derive(Clone, Debug)]
pub enum Claim {
    /// A condition in the spec's spelling.
    Condition(String),
    /// The variable is text.
    Text(String),
    /// The letters of a string, or with `is_whole` the values that a whole token may be.
    Members {
        name: String,
        members: Members,
        is_whole: bool,
    },
    Real {
        name: String,
        decimals: Option<u32>,
    },
    /// No value of one variable, or no combination of several, occurs twice.
    Distinct(Vec<String>),
    Permutation(String),
    NoLeadingZeros(String),
    /// One of the flags of `graph` in `phrases.txt`.
    Graph(&'static str),
}

/// A claim, and the index of the sentence that makes it.
#[derive(Clone, Debug)]
pub struct Stated {
    pub claim: Claim,
    pub sentence: usize,
}
