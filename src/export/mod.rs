//! Writes a problem as a self-contained ICPC 2025-09 package, or as one that DOMjudge imports.
//!
//! A 2025-09 package keeps its files. Anything else is converted from the loaded problem,
//! and refused where the result would judge differently.
//!
//! The structs that decide a verdict are taken apart here without `..`. A new judging option thus
//! fails to compile until it is exported or refused.

mod cases;
mod destination;
pub mod domjudge;
mod files;
mod origin;
mod package;
mod problem_yaml;
mod refusal;
mod scoring;
mod scripts;
mod sources;
mod statements;
mod submissions;
mod tribunal_yaml;
mod uuid;
mod validators;

pub use destination::check_destination;
pub use files::Files;
pub use package::package;
pub use uuid::uuid;
