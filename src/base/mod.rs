//! The types and small tools that every other module may use. Nothing here knows how to judge.

pub mod data;
pub mod digest;
pub mod encoding;
pub mod error;
pub mod events;
pub mod file_names;
pub mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod interrupt;
pub mod parallel;
pub mod random;
pub mod stats;
pub mod text;
pub mod units;
pub mod verdict;
pub mod yaml;
