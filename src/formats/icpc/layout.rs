//! The files by which an ICPC package is known.

use crate::base::error::Error;
use std::path::Path;

pub const PROBLEM_YAML: &str = "problem.yaml";
/// A DOMjudge package may have this in place of `problem.yaml`.
pub const DOMJUDGE_INI: &str = "domjudge-problem.ini";
/// The settings of a folder of cases.
pub const GROUP_FILE: &str = "test_group.yaml";
pub const LEGACY_GROUP_FILE: &str = "testdata.yaml";
/// The folder of the statements in 2025-09, and then in the legacy format.
pub const STATEMENT_FOLDERS: [&str; 2] = ["statement", "problem_statement"];

/// Each of these sets of paths makes a folder a package. One with a validator counts even without
/// a `problem.yaml`, since comparing outputs would misjudge it.
pub const MARKERS: &[&[&str]] = &[
    &[PROBLEM_YAML],
    &[DOMJUDGE_INI, "data/"],
    &["data/sample/", "output_validator/"],
    &["data/sample/", "output_validators/"],
    &["data/secret/", "output_validator/"],
    &["data/secret/", "output_validators/"],
];

/// Whether something other than a folder, such as a file or a broken link, has this path.
pub fn is_other_than_a_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok() && !path.is_dir()
}

/// The error for a part of the format that tribunal lacks, and that `file` asks for.
pub fn unsupported(file: &Path, what: &str) -> Error {
    Error::in_file(file, format!("{what} is not supported"))
        .help("to judge its cases by plain comparison all the same, give its data/ folder to -p")
}
