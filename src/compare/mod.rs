//! Compares a submission's output with the answer, without running a checker program.
//!
//! Both are read as streams of bytes, so neither has to fit in memory or be valid UTF-8.
//!
//! - [`Capture`] receives the output while the submission runs.
//! - [`Comparison`] decides whether it matches: by tokens, by lines or exactly, or as one of
//!   testlib's standard checkers ([`Standard`]) would.
//! - [`hint()`] and [`Window`] help to explain a mismatch.

mod bytes;
mod capture;
mod comparison;
mod grammar;
mod hint;
mod in_stream;
mod invisible;
mod line;
mod mismatch;
mod scanner;
mod standard;
mod tolerance;
mod value;
mod window;

pub use capture::{Capture, Output};
pub use comparison::{Comparison, Mode};
pub use hint::hint;
pub use invisible::describe_first_invisible;
pub use mismatch::{Item, Rejection};
pub use standard::Standard;
pub use tolerance::Tolerance;
pub use window::Window;

#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(test)]
mod tests;
