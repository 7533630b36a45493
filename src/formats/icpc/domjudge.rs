//! What DOMjudge's packages state outside `problem.yaml`: the time limit, and programs of the server.

use super::layout::DOMJUDGE_INI;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::text::clipped;
use crate::base::units::{self, Size};
use crate::formats::errors::would_misjudge;
use crate::problem::Problem;
use std::path::Path;
use std::time::Duration;

const LARGEST_FILE: Size = Size::kib(64);
/// The most characters of a message, which may quote the whole file.
const LONGEST_CAUSE: usize = 200;

/// The content of `.timelimit`, or else the `timelimit` of `domjudge-problem.ini`.
pub fn time_limit(root: &Path, decoder: &Decoder) -> Result<Option<Duration>> {
    let path = root.join(".timelimit");
    if path.exists() {
        return parse(&decoder.read(&path, LARGEST_FILE)?, &path).map(Some);
    }
    let stated = ini_value(root, "timelimit", decoder)?;
    stated
        .map(|value| parse(&value, &root.join(DOMJUDGE_INI)))
        .transpose()
}

/// Refuses a package that names a program which only its DOMjudge server has.
pub fn refuse_server_programs(problem: &mut Problem) -> Result<()> {
    let arguments = ini_value(&problem.root, "special_compare_args", &problem.decoder)?;
    if arguments.is_some_and(|value| !unquoted(&value).is_empty()) {
        problem.notes.push(format!(
            "`special_compare_args` of {DOMJUDGE_INI} is not used; state `validator_flags` in \
             problem.yaml"
        ));
    }
    // In a package with its own validator, DOMjudge's export makes these keys name that validator.
    if problem.plan.jury.decides_verdicts() {
        return Ok(());
    }
    for (key, usual) in [("special_compare", "compare"), ("special_run", "run")] {
        let value = ini_value(&problem.root, key, &problem.decoder)?.unwrap_or_default();
        if ![usual, ""].contains(&unquoted(&value)) {
            let what =
                format!("a problem with DOMjudge's `{key}`, which names a program of its server");
            problem.refusal = Some(would_misjudge(&problem.root.join(DOMJUDGE_INI), &what));
        }
    }
    Ok(())
}

fn ini_value(root: &Path, key: &str, decoder: &Decoder) -> Result<Option<String>> {
    let path = root.join(DOMJUDGE_INI);
    if !path.exists() {
        return Ok(None);
    }
    let content = decoder.read(&path, LARGEST_FILE)?;
    let mut settings = content.lines().filter_map(|line| line.split_once('='));
    Ok(settings
        .find(|(name, _)| name.trim() == key)
        .map(|(_, value)| value.to_owned()))
}

/// A value may be in quotes, and have a comment after it.
fn unquoted(value: &str) -> &str {
    let value = value.split([';', '#']).next().unwrap_or_default();
    value.trim().trim_matches(['\'', '"'])
}

fn parse(value: &str, file: &Path) -> Result<Duration> {
    units::parse_time(unquoted(value)).map_err(|cause| {
        Error::in_file(file, clipped(&cause, LONGEST_CAUSE)).help("state the time limit in seconds")
    })
}
