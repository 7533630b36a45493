//! Keeps the inputs that hacking has found as cases.

use super::representatives;
use super::result::Hacking;
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::formats::{is_icpc_package, is_plain_folder};
use crate::inputs::save_case;
use crate::problem::{Aggregation, Case, Problem};
use crate::store::cache::Cache;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub enum SaveTo<'a> {
    /// Beside the case whose bounds each input keeps to, where it is one more case.
    Problem,
    Folder(&'a Path),
}

/// Fails unless new pairs of files beside the problem's cases would be further cases.
pub fn require_writable(problem: &Problem, cache: &Cache) -> Result<()> {
    // The other formats list their cases, and would not find a new one.
    let finds_new_cases = is_icpc_package(&problem.root) || is_plain_folder(&problem.root);
    let has_folder = |representative: &&Case| {
        folder_beside(problem, representative)
            .is_some_and(|folder| !folder.starts_with(cache.root()))
    };
    if finds_new_cases && representatives::all(problem).iter().all(has_folder) {
        return Ok(());
    }
    Err(not_writable(problem))
}

fn not_writable(problem: &Problem) -> Error {
    Error::input(format!(
        "cases cannot be added to {} where it lies",
        problem.id
    ))
    .help("name a folder for them, as in --save hacks")
}

/// `None` if the case's input and answer do not lie in one folder.
fn folder_beside(problem: &Problem, representative: &Case) -> Option<PathBuf> {
    let folder = representative.input.path()?.parent()?;
    // A new case must not be a sample, which contestants see.
    if representative.is_sample && is_icpc_package(&problem.root) {
        return Some(problem.root.join("data/secret"));
    }
    (representative.answer.as_ref()?.path()?.parent() == Some(folder)).then(|| folder.to_owned())
}

/// Writes each input that is valid and has an answer, once however many programs it fails.
pub fn save(
    hacking: &mut Hacking,
    problem: &Problem,
    destination: SaveTo<'_>,
    is_reference_guessed: bool,
) -> Result<()> {
    if is_reference_guessed && hacking.has_disagreement() {
        let cause = format!(
            "nothing is saved, since the accepted solutions disagree and {} may be the wrong one",
            hacking.reference
        );
        return Err(Error::input(cause)
            .help("correct the wrong one, or name the right one as `reference` in tribunal.yaml"));
    }
    let mut paths: HashMap<(PathBuf, Arc<[u8]>), String> = HashMap::new();
    let mut shared_groups: BTreeSet<&str> = BTreeSet::new();
    for counterexample in hacking
        .counterexamples
        .iter_mut()
        .filter(|counterexample| counterexample.can_be_saved())
    {
        let Some(representative) = problem
            .cases()
            .iter()
            .find(|case| case.name == counterexample.representative)
        else {
            continue;
        };
        let group = &problem.groups()[representative.group];
        let folder = match destination {
            SaveTo::Folder(folder) => folder.to_owned(),
            SaveTo::Problem => {
                if problem.scoring().is_scored
                    && matches!(group.aggregation, Aggregation::Sum | Aggregation::Average)
                {
                    shared_groups.insert(&group.name);
                }
                folder_beside(problem, representative).ok_or_else(|| not_writable(problem))?
            }
        };
        let key = (folder, counterexample.input.clone());
        if !paths.contains_key(&key) {
            let path = save_case(
                &key.0,
                "hack",
                &counterexample.input,
                counterexample.answer.as_deref(),
            )?;
            paths.insert(key.clone(), short_path(&path));
        }
        counterexample.saved = paths.get(&key).cloned();
    }
    let warning = |name: &str| {
        format!(
            "each case of `{name}` earns points of its own, so the new cases change what a partial solution scores"
        )
    };
    hacking
        .warnings
        .extend(shared_groups.into_iter().map(warning));
    Ok(())
}
