//! Makes inputs, validates them and answers them: generators, input validators and the reference.
//!
//! `stress`, `time`, `gen` and `grade --hack` share one [`InputTools`] among their threads, and
//! each thread uses them through an [`InputWorker`] of its own.

mod answers;
mod choice;
mod generator;
mod package_generators;
mod rebuild;
mod regenerate;
mod save;
mod tools;
mod validators;
mod worker;

pub use answers::fill_in_answers;
pub use choice::{InputChoice, SizeArgument, generator_has_no_names, named_sizes, unnamed_size};
pub use generator::Generator;
pub use package_generators::{FULL_PACKAGE_HELP, build_package_program, generate_inputs};
pub use rebuild::{Rebuild, rebuild};
pub use save::save_case;
pub use tools::InputTools;
pub use validators::{ValidatorSandboxes, Validators};
pub use worker::{InputRequest, InputWorker, ReferenceAnswer};
