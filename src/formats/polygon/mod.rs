//! Polygon packages: full ones, and standard ones that leave their data to be generated.

mod package;
mod programs;
mod resources;
mod scoring;
mod solutions;
mod sources;
mod testset;
pub mod xml;

pub use package::{drop_revision, load};
