//! The note on a settings file's keys that tribunal passes over, any of which might change a verdict.

use super::errors::first_few;
use crate::problem::Problem;

/// Notes those of the `stated` keys of `file` that are not `known`.
pub fn note<'a>(
    problem: &mut Problem,
    file: &str,
    stated: impl Iterator<Item = &'a str>,
    known: &[&str],
) {
    let mut unused: Vec<String> = stated
        .filter(|key| !known.contains(key))
        .map(|key| format!("`{key}`"))
        .collect();
    unused.sort();
    unused.dedup();
    if !unused.is_empty() {
        problem.notes.push(format!(
            "{file} has keys that are not used: {}",
            first_few(&unused)
        ));
    }
}
