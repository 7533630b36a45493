//! Results as text for a terminal, with a module for each command.
//!
//! The text holds colour codes, which are stripped on the way out where they are not wanted.
//! Whatever a user or a program wrote goes through `text::printable` first.

pub mod cache;
mod diagnostics;
mod diff;
pub mod doctor;
pub mod error;
pub mod excerpt;
pub mod failure;
mod fit;
pub mod generate;
pub mod grade;
pub mod groups;
pub mod list;
pub mod packages;
pub mod progress;
pub mod run;
pub mod spec;
pub mod statement;
pub mod stress;
pub mod style;
mod table;
pub mod test;
pub mod time;
pub mod verify;
#[cfg(feature = "cluster")]
pub mod worker;
