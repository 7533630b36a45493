//! Compares a package's generated cases with what its generators and its reference give now.

use super::regenerate::regenerate;
use super::tools::InputTools;
use super::worker::InputWorker;
use crate::base::error::{Error, Result};
use crate::base::files::real_path_or_given;
use crate::store::atomic;
use std::fs;
use std::path::Path;

/// What came of generating a package's cases again.
pub struct Rebuild {
    /// How many cases were generated.
    pub cases: usize,
    /// The files that differ from those under `data/`, or are missing there.
    pub changed: Vec<String>,
    /// False if the files were only compared.
    pub was_written: bool,
}

impl Rebuild {
    /// Whether the files on disk are now what the generators give.
    pub fn is_ok(&self) -> bool {
        self.was_written || self.changed.is_empty()
    }
}

/// Generates, validates and answers each case that `tribunal.yaml` lists under `generated`, and writes
/// it under `destination` if there is one.
pub fn rebuild(tools: &InputTools<'_>, destination: Option<&Path>) -> Result<Rebuild> {
    let problem = tools.problem;
    if problem.generated.is_empty() {
        return Err(
            Error::input(format!("{} lists no generated cases", problem.id))
                .help("add recipes under `generated` in its tribunal.yaml"),
        );
    }
    let data_folder = problem.root.join("data");
    let mut worker = InputWorker::new(tools);
    let mut changed: Vec<String> = Vec::new();
    regenerate(&tools.judge.context, problem, |name, input| {
        if let Some(reason) = worker.rejection_reason(&input, name)? {
            return Err(
                Error::judge(format!("a generated input is not valid: {reason}"))
                    .help("correct its recipe or the generator"),
            );
        }
        let mut case = worker.case(&input, None, name);
        // The answer may depend on the arguments and the work files that the package gives this case.
        if let Some(stored) = problem.cases().iter().find(|stored| stored.name == name) {
            case.rules = stored.rules.clone();
            case.work_files = stored.work_files.clone();
        }
        let answer = worker.answer_case(&case, &input)?;
        for (extension, content) in [("ans", answer), ("in", Some(input))] {
            let Some(content) = content else { continue };
            let file = format!("{name}.{extension}");
            if !has_content(&data_folder.join(&file), &content) {
                changed.push(file.clone());
            }
            if let Some(folder) = destination {
                write_through_link(&folder.join(&file), &content)?;
            }
        }
        Ok(())
    })?;
    Ok(Rebuild {
        cases: problem.generated.len(),
        changed,
        was_written: destination.is_some(),
    })
}

fn has_content(path: &Path, content: &[u8]) -> bool {
    fs::read(path).is_ok_and(|old| old == content)
}

/// Replaces the file that `path` leads to, so that a case that is a link to a shared file stays one.
fn write_through_link(path: &Path, content: &[u8]) -> Result<()> {
    atomic::write(&real_path_or_given(path), content)
}
