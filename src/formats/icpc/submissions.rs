//! The `submissions/` folder: the jury's solutions, and what the name of each subfolder expects of
//! them.

use super::submissions_yaml::{self, PatternEntry, StatedExpectation};
use crate::base::encoding::Decoder;
use crate::base::error::Result;
use crate::base::verdict::Verdict::{self, Accepted, RuntimeError, TimeLimit, WrongAnswer};
use crate::base::yaml::{self, Node};
use crate::formats::folder::{Entry, entries};
use crate::problem::{Bound, Expectation, Solution};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const PARTIALLY_ACCEPTED: &str = "partially_accepted";
/// A file whose name ends like this is not a program, unless it has a `#!` line or a stated language.
const TEXT_FILE_ENDINGS: &[&str] = &["/README", ".md", ".txt", ".disabled"];

/// A subfolder whose name the format gives a meaning.
struct StandardFolder {
    name: &'static str,
    /// Every case gets one of these. Empty permits anything.
    permitted: &'static [Verdict],
    /// Some case gets one of these. Empty requires nothing.
    required: &'static [Verdict],
}

/// Solutions are listed in this order.
#[rustfmt::skip]
const STANDARD_FOLDERS: &[StandardFolder] = &[
    StandardFolder { name: "accepted", permitted: &[Accepted], required: &[] },
    StandardFolder { name: PARTIALLY_ACCEPTED, permitted: &[], required: &[] },
    StandardFolder { name: "wrong_answer", permitted: &[Accepted, WrongAnswer], required: &[WrongAnswer] },
    StandardFolder { name: "time_limit_exceeded", permitted: &[Accepted, TimeLimit], required: &[TimeLimit] },
    StandardFolder { name: "run_time_error", permitted: &[Accepted, RuntimeError], required: &[RuntimeError] },
    StandardFolder { name: "brute_force", permitted: &[Accepted, TimeLimit, RuntimeError], required: &[TimeLimit, RuntimeError] },
    StandardFolder { name: "rejected", permitted: &[], required: &[WrongAnswer, TimeLimit, RuntimeError] },
];

/// Which version of the format gives the standard folders their meaning.
#[derive(Clone, Copy, PartialEq)]
pub enum FolderRules {
    /// It tolerates milder failures, and bases the time limit on accepted solutions alone.
    Legacy,
    /// 2025-09.
    Current,
}

pub fn load(
    folder: &Path,
    rules: FolderRules,
    decoder: &Decoder,
    notes: &mut Vec<String>,
) -> Result<Vec<Solution>> {
    let path = folder.join(submissions_yaml::FILE);
    let file = if path.exists() {
        Some(yaml::read(&path, decoder)?)
    } else {
        None
    };
    let mut subfolders = entries(folder)?;
    subfolders.retain(|entry| entry.path.is_dir());
    subfolders.sort_by_key(|entry| standard_index(&entry.name).unwrap_or(usize::MAX));

    let mut solutions: Vec<Solution> = Vec::new();
    for subfolder in subfolders {
        let template = match standard_index(&subfolder.name) {
            Some(index) => STANDARD_FOLDERS[index].template(rules, file.as_ref())?,
            None => Solution::default(),
        };
        for Entry { name, path } in entries(&subfolder.path)? {
            solutions.push(Solution {
                name: format!("{}/{name}", subfolder.name),
                path,
                ..template.clone()
            });
        }
    }
    for (pattern, stated) in file.iter().flat_map(Node::entries) {
        let mut entry = PatternEntry::read(pattern, stated)?;
        // What a standard folder's own entry expects is already in the folder's template.
        let is_standard = standard_index(pattern).is_some();
        if !is_standard {
            let own = StatedExpectation::read(stated)?.with_defaults(&Expectation::default());
            entry.expectations.insert(0, own);
        }
        if entry.apply(&mut solutions) == 0 && !is_standard {
            let file = submissions_yaml::FILE;
            notes.push(format!("`{pattern}` in {file} matches no submission"));
        }
    }
    // A file that is plainly no program must not become the reference, or bound the time limit.
    for solution in &mut solutions {
        if is_text_file(solution) {
            *solution = Solution::new(solution.name.clone(), solution.path.clone(), Vec::new());
        }
    }
    Ok(solutions)
}

fn standard_index(name: &str) -> Option<usize> {
    STANDARD_FOLDERS
        .iter()
        .position(|folder| folder.name == name)
}

impl StandardFolder {
    /// A solution in this folder, but for its name and path. An entry for the folder's bare name
    /// in `submissions_yaml` replaces the defaults.
    fn template(&self, rules: FolderRules, submissions_yaml: Option<&Node>) -> Result<Solution> {
        let mut solution = Solution {
            is_partial: self.name == PARTIALLY_ACCEPTED,
            ..Solution::default()
        };
        let mut expectation = Expectation::new(self.permitted, self.required);
        if rules == FolderRules::Legacy {
            if let [only] = self.required {
                solution.sufficient_verdict = Some(*only);
            }
            match self.required {
                [TimeLimit] => expectation.permitted = vec![Accepted, WrongAnswer, TimeLimit],
                [RuntimeError] => expectation.permitted.clear(),
                _ => {}
            }
            if expectation.bound == Some(Bound::Lower) && !self.required.is_empty() {
                expectation.bound = None;
            }
        }
        if let Some(stated) = submissions_yaml.and_then(|file| file.entry(self.name)) {
            expectation = StatedExpectation::read(stated)?.with_defaults(&expectation);
        }
        solution.expectations.push(expectation);
        Ok(solution)
    }
}

fn is_text_file(solution: &Solution) -> bool {
    let mut endings = TEXT_FILE_ENDINGS.iter();
    endings.any(|ending| solution.name.ends_with(ending))
        && solution.language.is_none()
        && solution.path.is_file()
        && !has_shebang(&solution.path)
}

fn has_shebang(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"#!"
}
