//! Keeps the inputs that hacking has found as cases.

use super::result::Hacking;
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::context::Context;
use crate::formats::{is_icpc_package, is_plain_folder};
use crate::inputs::save_case;
use crate::problem::Problem;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folder in which a new pair of files becomes one more case like the last.
pub fn case_folder(problem: &Problem, context: &Context<'_>) -> Result<PathBuf> {
    // The other formats list their cases, and would not find a new one.
    let finds_new_cases = is_icpc_package(&problem.root) || is_plain_folder(&problem.root);
    let folder = problem.cases().last().and_then(|case| {
        let folder = case.input.path()?.parent()?;
        let is_usable = finds_new_cases
            && !folder.starts_with(context.cache.root())
            && case.answer.as_ref()?.path()?.parent() == Some(folder);
        // A hack must not become a sample, which contestants see.
        let secret = if case.is_sample && is_icpc_package(&problem.root) {
            problem.root.join("data/secret")
        } else {
            folder.to_owned()
        };
        is_usable.then_some(secret)
    });
    folder.ok_or_else(|| {
        Error::input(format!(
            "cases cannot be added to {} where it lies",
            problem.id
        ))
        .help("name a folder for them, as in --save hacks")
    })
}

/// Writes each input that is valid and has an answer, once however many holes it shows.
pub fn save(hacking: &mut Hacking, folder: &Path) -> Result<()> {
    let mut paths: HashMap<Arc<[u8]>, String> = HashMap::new();
    for hole in hacking
        .holes
        .iter_mut()
        .filter(|hole| !hole.may_be_invalid && hole.answer.is_some())
    {
        if !paths.contains_key(&hole.input) {
            let path = save_case(folder, "hack", &hole.input, hole.answer.as_deref())?;
            paths.insert(hole.input.clone(), short_path(&path));
        }
        hole.saved = paths.get(&hole.input).cloned();
    }
    Ok(())
}
