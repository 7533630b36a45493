//! The results of the commands that write a problem: `new`, `export` and `import`.

use crate::base::files::short_path;
use crate::base::text::{clipped, printable};
use crate::base::units::counted;
use crate::formats::cph::Task;
use crate::import::Saved;
use crate::problem::Problem;
use crate::report::model::as_typed;
use std::path::Path;

const MAX_TITLE_LENGTH: usize = 100;

/// The commands to try on a new package, whose template has a wrong solution at `wrong_solution`.
pub fn created(folder: &Path, wrong_solution: &Path) -> String {
    let problem = as_typed(folder);
    let wrong_solution = as_typed(wrong_solution);
    format!(
        "Made {problem}. Next:\n  \
         tribunal show {problem}\n  \
         tribunal verify {problem}\n  \
         tribunal test {wrong_solution} -p {problem}\n"
    )
}

pub fn exported(problem: &Problem, destination: &Path) -> String {
    format!(
        "Exported {} to {}: {}, {}\n",
        printable(&problem.id),
        printable(short_path(destination)),
        counted(problem.cases().len(), "case"),
        counted(problem.solutions.len(), "solution")
    )
}

pub fn imported(task: &Task, saved: &Saved) -> String {
    let state = if saved.is_new {
        counted(task.tests.len(), "sample")
    } else {
        "already there".to_owned()
    };
    format!(
        "{}: {} ({state})\n",
        printable(short_path(&saved.folder)),
        printable(imported_title(task))
    )
}

/// The title that a web page gave, cut to fit on a line.
pub fn imported_title(task: &Task) -> String {
    clipped(&task.name, MAX_TITLE_LENGTH)
}
