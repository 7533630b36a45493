//! From what a teacher downloaded to a list of who handed in what for which problem.
//!
//! [`collect()`] works in five steps:
//!
//! 1. `scan` reads the folders and archives into a `tree`, and `disguised` finds the programs in notebooks
//!    and `.txt` files.
//! 2. `layout`, or the user's `pattern`, groups the tree's files into one `upload` per person. It asks
//!    `platforms`, `vpl`, `gradescope` and `domjudge` what their names and files say.
//! 3. `reassemble` puts files that need each other, but were renamed and scattered, in one folder.
//! 4. `candidates` and `programs` find each upload's programs, and the problem of each.
//! 5. `people` decides which uploads are one person's, and `roster_match` who that is.

mod candidates;
mod collect;
mod contestant_index;
mod disguised;
mod domjudge;
mod doubts;
mod drivers;
mod folder_roles;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod gradescope;
mod layout;
mod model;
mod names;
mod notes;
mod pattern;
mod people;
mod person;
mod platforms;
mod problem_index;
mod programs;
mod reassemble;
mod roster;
mod roster_columns;
mod roster_match;
mod roster_table;
mod scan;
pub mod source_text;
mod submission_time;
mod tree;
mod upload;
mod vpl;

pub use collect::collect;
pub use contestant_index::ContestantIndex;
pub use model::{Attempt, Contestant, Intake, Request, StatedFacts};
pub use names::folded;
pub use notes::listed;
pub use roster_table::RosterTable;
