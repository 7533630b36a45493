//! Infers an input spec from a problem's statement, by a grammar and a table of phrases.
//!
//! ```text
//! statement --sections--> sentences --atoms, tokens--> tokens
//!                                                        |
//!               format_block or prose_lines <------------+
//!                  |                                     |
//!        layout and variables ------------------------> facts <-- phrases.txt
//!                  |                                     |
//!     samples --> fit                                 claims
//!                  '------------> draft --> mend <-------'
//! ```
//!
//! The input's lines come from a format block or from prose, and `fit` checks them on the samples.
//! `facts` turns each sentence into claims about the variables. `draft` writes both as a spec's text,
//! and `mend` changes that until it compiles and accepts the samples.
//!
//! Samples show a spec that is too narrow, but never one that is too wide. So each step reports the
//! sentences that it has not wholly expressed, and each guess that it has made.

mod atoms;
mod claims;
mod conditions;
mod draft;
mod enumerations;
mod facts;
mod fit;
mod format_block;
mod graph;
mod inference;
mod kinds;
mod layout;
mod letters;
mod lost_exponents;
mod meaning;
mod mend;
mod noun_phrases;
mod pattern;
mod problem;
mod promises;
mod prose_head;
mod prose_items;
mod prose_lines;
mod sections;
mod sentences;
mod slots;
mod tokens;
mod variables;

#[cfg(any(test, fuzzing))]
mod examples;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(test)]
mod tests;

pub use inference::{Inference, infer};
pub use problem::{infer_for_problem, stated_or_inferred_spec};
