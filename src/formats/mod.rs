//! Finds problems on disk, and loads each format into the one model of `problem`.
//!
//! [`Finder`] turns what the user typed into a path, and `load` turns the path into a problem with
//! the loader that `table` chooses. A folder in no package format is read by `plain`.

mod bundled;
mod case_owner;
mod cms;
mod contest;
pub mod cph;
mod discover;
mod dmoj;
mod drivers;
mod errors;
mod finder;
mod folder;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod hydro;
mod icpc;
#[cfg(test)]
mod key_tests;
mod library_checker;
mod list_limits;
mod load;
mod load_context;
mod naming;
mod new_problem;
mod pairs;
mod plain;
mod plain_groups;
mod polygon;
mod problem_set;
mod samples;
mod scan;
mod statements;
mod subtasks;
mod table;
mod tribunal_yaml;
mod unsupported;
mod unused_keys;
mod watched_files;

pub use bundled::is_bundled;
pub use finder::Finder;
pub use icpc::layout::PROBLEM_YAML;
pub use samples::{LONGEST_SAMPLE, Sample, Turn};
pub use statements::code_or_english;
pub use table::{ICPC, POLYGON, format_of, is_icpc_package, is_plain_folder, is_problem_folder};
pub use tribunal_yaml::{
    FILE as SETTINGS_FILE, TribunalYaml, path_for as settings_file_of, read_overrides,
};
