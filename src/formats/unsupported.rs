//! The formats that are recognised only to be refused. Read as plain folders, they would be judged
//! without their limits, their checker or most of their cases.

use super::errors::{first_few, would_misjudge};
use super::folder::{Entry, entries};
use super::load_context::LoadContext;
use super::plain;
use crate::base::error::Result;
use crate::problem::Problem;
use std::path::Path;

pub fn load_sinol(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    refused("a sinol package", &["config.yml", "prog/"], root, context)
}

pub fn load_tps(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    let files = [
        "problem.json",
        "subtasks.json",
        "gen/data",
        "checker/",
        "grader/",
    ];
    refused("a TPS package", &files, root, context)
}

pub fn load_terry(root: &Path, context: &LoadContext<'_>) -> Result<Problem> {
    refused("a Terry task", &["task.yaml", "managers/"], root, context)
}

/// Whether a folder with a `prog/` has what only sinol would put there. Anybody's may have that name.
pub fn has_sinol_files(root: &Path) -> bool {
    let is_jury_program = |entry: &Entry| {
        let stem = entry.name.split('.').next().unwrap_or_default();
        ["chk", "soc", "ingen", "inwer", "lib"]
            .iter()
            .any(|role| stem.ends_with(role))
    };
    root.join("config.yml").is_file()
        || entries(&root.join("prog")).is_ok_and(|files| files.iter().any(is_jury_program))
}

/// The folder's plain cases, for a user who goes on to say how to judge them. `deciding_paths` are the
/// format's files, and its folders of files, that bear on judging.
fn refused(
    what: &str,
    deciding_paths: &[&str],
    root: &Path,
    context: &LoadContext<'_>,
) -> Result<Problem> {
    let mut ignored: Vec<String> = Vec::new();
    for path in deciding_paths {
        if path.ends_with('/') {
            ignored.extend(
                entries(&root.join(path))?
                    .iter()
                    .map(|entry| format!("{path}{}", entry.name)),
            );
        } else if root.join(path).exists() {
            ignored.push((*path).to_owned());
        }
    }
    // A checker matters most, and the list may be cut.
    ignored.sort_by_key(|name| !name.contains("chk") && !name.contains("check"));
    let ignored = first_few(&ignored);
    // Its other files may well look like faulty cases.
    let mut problem =
        plain::load(root, &context.scan(root)?, context).unwrap_or_else(|_| Problem::at(root));
    problem.id = Problem::at(root).id;
    problem.refusal = Some(would_misjudge(
        root,
        &format!("{what}, which is not supported: it would ignore {ignored}"),
    ));
    problem.notes.push(format!(
        "this is {what}, and only its pairs of files are read; ignored: {ignored}"
    ));
    Ok(problem)
}
