//! The exported `submissions/` folder.

use super::files::{Files, allowed_file_name};
use super::sources::copy_program;
use crate::base::error::Result;
use crate::base::verdict::Verdict::{
    self, Accepted, MemoryLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::problem::{Problem, Solution};
use serde_json::{Map, Value, json};

/// The subfolder that a solution goes into.
struct Placement {
    folder: &'static str,
    /// Whether the solution may get verdicts that the folder usually forbids.
    needs_more_verdicts: bool,
}

/// Returns the reference's new path within the folder, if it is among the solutions.
pub fn write(problem: &Problem, files: &mut Files) -> Result<Option<String>> {
    let mut submissions_yaml: Map<String, Value> = Map::new();
    let mut reference: Option<String> = None;
    for solution in &problem.solutions {
        let Placement {
            folder,
            needs_more_verdicts,
        } = placement(solution);
        if needs_more_verdicts {
            let any_verdict =
                json!({ "permitted": ["AC", "WA", "TLE", "RTE"], "use_for_time_limit": false });
            submissions_yaml.insert(folder.to_owned(), any_verdict);
        }
        let path = copy_program(&format!("submissions/{folder}"), &solution.path, files)?;
        let name = path.trim_start_matches("submissions/");

        let mut entry: Map<String, Value> = Map::new();
        // Only Python 2 cannot be told by its extension.
        if solution.language.as_deref() == Some("python2") {
            entry.insert("language".into(), "python2".into());
        }
        let file_name = allowed_file_name(&solution.path);
        let became_folder = solution.path.is_file() && files.source_of(&path).is_none();
        if let Some(entry_point) = &solution.entry_point {
            entry.insert("entrypoint".into(), entry_point.as_str().into());
        } else if became_folder && file_name.ends_with(".py") {
            entry.insert("entrypoint".into(), file_name.into());
        }
        if !entry.is_empty() {
            submissions_yaml.insert(name.to_owned(), entry.into());
        }
        if problem.reference.as_ref() == Some(&solution.path) {
            reference = Some(name.to_owned());
        }
    }
    if !submissions_yaml.is_empty() {
        files.put_yaml("submissions/submissions.yaml", &submissions_yaml.into())?;
    }
    Ok(reference)
}

/// The standard folder that is nearest to what is expected of the solution on all cases.
fn placement(solution: &Solution) -> Placement {
    let fits = |folder| Placement {
        folder,
        needs_more_verdicts: false,
    };
    let mut expectations = solution.expectations.iter();
    let failure =
        expectations.find(|expected| expected.scope.is_none() && !expected.required.is_empty());
    let Some(failure) = failure else {
        return if solution.is_accepted() {
            fits("accepted")
        } else if solution.is_partial {
            fits("rejected")
        } else {
            fits("other")
        };
    };
    let folder = match failure.required[..] {
        [WrongAnswer] => "wrong_answer",
        [TimeLimit] => "time_limit_exceeded",
        [RuntimeError | MemoryLimit] => "run_time_error",
        [TimeLimit, RuntimeError | MemoryLimit] => "brute_force",
        _ => return fits("rejected"),
    };
    let is_other_failure =
        |verdict: &Verdict| *verdict != Accepted && !failure.required.contains(verdict);
    Placement {
        folder,
        needs_more_verdicts: failure.permitted.is_empty()
            || failure.permitted.iter().any(is_other_failure)
            || solution.sufficient_verdict.is_some(),
    }
}
