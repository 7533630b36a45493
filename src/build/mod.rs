//! Turns a source file, an executable, a folder or a command into a [`Program`], which a
//! [`Runner`] runs. A [`WarmRunner`] runs a Python program without starting Python each time.
//!
//! A source's folder often holds the answers, so no sandbox ever sees it. What a program needs is
//! *staged*: copied into the cache, under a digest of that content, the flags and the compiler.
//!
//! `dispatch` chooses how. For source code, `sources` gathers the files and `compile` builds them.
//! `prebuilt`, `command`, `scripts` and `checktestdata` make the other kinds of program.

mod build_sandbox;
#[cfg(feature = "cluster")]
mod bundle;
mod checktestdata;
mod command;
mod command_line;
mod compile;
mod dispatch;
mod files;
mod options;
#[cfg(feature = "cluster")]
mod pack;
mod package;
mod prebuilt;
mod program;
mod related_files;
mod runner;
mod scripts;
mod source;
mod sources;
mod warm_runner;

pub use checktestdata::build_checktestdata;
pub use compile::build_smoke_test;
pub use dispatch::{build, build_helper, build_jury};
pub use files::{FileMap, write_files, write_into_scratch};
pub use options::BuildOptions;
pub use package::{Package, is_include_folder};
pub use program::{Built, Program, SourceLine};
pub use related_files::related_files;
pub use runner::Runner;
pub use source::Source;
pub use sources::{LARGEST_SOURCE, imported_by, imports, used_by};
pub use warm_runner::WarmRunner;
#[cfg(feature = "cluster")]
pub use {
    bundle::{SourceBundle, with_original_names},
    pack::{pack, pack_jury},
};
