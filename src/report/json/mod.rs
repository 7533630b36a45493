//! The JSON documents, with a struct for each. Scripts read them, so a field may be added, but never
//! renamed or removed.
//!
//! The schemas in `docs/schemas` are generated from these structs, and their doc comments become the
//! schemas' descriptions.

pub mod cache;
pub mod doctor;
pub mod error;
pub mod generate;
pub mod grade;
pub mod grade_dry_run;
mod groups;
mod hack;
pub mod list;
mod number;
pub mod packages;
pub mod run;
#[cfg(test)]
mod schemas;
pub mod show;
pub mod spec;
pub mod stress;
pub mod test;
pub mod time;
mod time_growth;
pub mod verify;
mod versioned;
#[cfg(any(test, feature = "cluster"))]
pub mod worker;

pub use versioned::write;
