//! An online judge that runs on your own machine. `docs/architecture.md` explains the modules.
//!
//! This library exists for the project's own binary, unit tests, fuzz targets and rustdoc. It is **not a
//! stable interface**: anything in it may change in any release. The stable interface is the command
//! line, with its exit codes, its JSON and its files.

mod base;
mod build;
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
mod compare;
mod config;
mod context;
mod diagnose;
mod export;
mod formats;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz_targets;
mod grade;
mod import;
mod infer;
mod inputs;
mod judge;
mod language;
mod prepare;
mod problem;
mod report;
mod sandbox;
mod similarity;
mod spec;
mod statement;
mod store;
mod stress;
mod template;
mod timing;
mod verify;

/// Runs the `tribunal` command. A sandbox starts this same executable as its init process, in
/// which case this function serves the sandbox and never returns.
#[doc(hidden)]
pub fn main() -> std::process::ExitCode {
    sandbox::init::serve_if_asked();
    cli::main()
}
