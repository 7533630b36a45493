//! Fuzzing. A round feeds a parser the inputs that a [`Mutator`] gives it, and panics if the parser
//! breaks a promise. The same rounds run `seeded` in the unit tests and `guided` under `cargo fuzz`.

pub mod guided;
mod mutator;
#[cfg(test)]
mod seeded;

pub use mutator::Mutator;
#[cfg(test)]
pub use seeded::run;

/// A round returns whether the parser accepted its input.
pub type Round = fn(&mut Mutator) -> bool;
