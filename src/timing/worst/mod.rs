//! `--worst`: searches the valid inputs for the one that is slowest for a program.
//!
//! `search` tries the shapes that hackers know, and then climbs by an `edit` of the slowest input so
//! far. `slowest` decides whether a candidate is really slower, or only seems so through noise.

mod edit;
mod search;
mod slowest;

pub use search::find_slowest_input;
