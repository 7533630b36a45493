//! Shows what the jobs found. `model` holds each command's result, and every other module is one
//! form of it.

mod csv;
mod disclosure;
mod earlier_results;
mod feedback;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod grade_folder;
pub mod gradescope;
pub mod html;
pub mod json;
mod junit;
pub mod model;
pub mod terminal;
mod upload;
