//! The result of `tribunal verify`.

mod hacking;
mod problem;
mod solutions;
mod summary;

pub use problem::render;
pub use summary::summary;
