//! The error for a rule that the exported package cannot state.

use crate::base::error::Error;
use crate::problem::Problem;

/// `what` is the subject of "cannot be exported".
pub fn refusal(problem: &Problem, what: &str) -> Error {
    Error::in_file(&problem.root, format!("{what} cannot be exported")).help(
        "the exported package would judge differently; change that rule, or keep the problem \
         as it is",
    )
}
