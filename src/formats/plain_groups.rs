//! The points and the feedback that a `test_group.yaml` gives a folder of cases outside any package.

use super::icpc::layout::GROUP_FILE;
use super::unused_keys;
use crate::base::error::Result;
use crate::base::yaml::{self, Fields, Node};
use crate::problem::{Aggregation, CaseFeedback, Group, Problem};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Any other key gets a note and no error, since the folder may have been copied from a package.
const KNOWN_KEYS: &[&str] = &[
    "name",
    "max_score",
    "score_aggregation",
    "full_feedback",
    "hint",
];
/// The group of the cases that earn nothing, since their folder states no points.
const UNSCORED_GROUP: &str = "other cases";

/// What one folder's file says.
struct GroupFile {
    name: String,
    max_score: Option<f64>,
    /// Whether each case earns its share of the points. Otherwise all must pass.
    is_summed: bool,
    feedback: CaseFeedback,
    /// The indices of the cases in and beneath the folder.
    cases: Vec<usize>,
    /// Every key that the file has, known or not.
    keys: Vec<String>,
}

/// Makes the problem a scored one if any folder of its cases states a `max_score`.
pub fn load(problem: &mut Problem) -> Result<()> {
    let files = read_files(problem)?;
    let keys = files.iter().flat_map(|file| &file.keys);
    unused_keys::note(problem, GROUP_FILE, keys.map(String::as_str), KNOWN_KEYS);
    for file in &files {
        for &case in &file.cases {
            let name = problem.plan.cases[case].name.clone();
            problem.case_feedback.insert(name, file.feedback.clone());
        }
    }
    if files.iter().all(|file| file.max_score.is_none()) {
        return Ok(());
    }

    let plan = &mut problem.plan;
    plan.scoring.is_scored = true;
    plan.scoring.groups[0].aggregation = Aggregation::Sum;
    plan.scoring.groups[0].max_score = files.iter().filter_map(|file| file.max_score).sum();
    for file in &files {
        let Some(max_score) = file.max_score else {
            continue;
        };
        let mut group = Group::new(&file.name, Some(0), max_score);
        let mut case_points = max_score;
        if file.is_summed {
            group.aggregation = Aggregation::Sum;
            case_points /= file.cases.len() as f64;
        }
        for &case in &file.cases {
            plan.cases[case].group = plan.scoring.groups.len();
            plan.cases[case].rules.points.full = case_points;
        }
        plan.scoring.groups.push(group);
    }

    let unscored_group = plan.scoring.groups.len();
    let mut secret_count = 0;
    for case in plan.cases.iter_mut().filter(|case| case.group == 0) {
        case.group = unscored_group;
        if !case.is_sample {
            secret_count += 1;
        }
    }
    if plan.cases.iter().any(|case| case.group == unscored_group) {
        plan.scoring
            .groups
            .push(Group::new(UNSCORED_GROUP, Some(0), 0.0));
    }
    if secret_count > 0 {
        problem.notes.push(format!(
            "{secret_count} of the secret cases earn nothing, since their folder's {GROUP_FILE} states \
             no `max_score`"
        ));
    }
    Ok(())
}

/// The file nearest to each case, in the order of the cases. One in the problem's own folder is not read.
fn read_files(problem: &Problem) -> Result<Vec<GroupFile>> {
    let mut files: Vec<GroupFile> = Vec::new();
    let mut by_folder: BTreeMap<PathBuf, Option<usize>> = BTreeMap::new();
    for (index, case) in problem.cases().iter().enumerate() {
        let Some(input) = case.input.path() else {
            continue;
        };
        let is_inside =
            |folder: &&Path| folder.starts_with(&problem.root) && *folder != problem.root;
        for folder in input.ancestors().skip(1).take_while(is_inside) {
            if !by_folder.contains_key(folder) {
                let path = folder.join(GROUP_FILE);
                let mut position: Option<usize> = None;
                if path.is_file() {
                    position = Some(files.len());
                    files.push(read_file(&yaml::read(&path, &problem.decoder)?, folder)?);
                }
                by_folder.insert(folder.to_owned(), position);
            }
            if let Some(position) = by_folder[folder] {
                files[position].cases.push(index);
                break;
            }
        }
    }
    Ok(files)
}

fn read_file(document: &Node, folder: &Path) -> Result<GroupFile> {
    let is_summed = |value: &Node| match value.as_text() {
        Some("sum") => Ok(true),
        Some("pass-fail" | "min") => Ok(false),
        _ => Err(value.mismatch("must be `pass-fail` or `sum`")),
    };
    let mut fields = Fields::of(document)?;
    let folder_name = || {
        folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    Ok(GroupFile {
        name: fields
            .read("name", Node::string)?
            .unwrap_or_else(folder_name),
        max_score: fields.read("max_score", Node::points)?,
        is_summed: fields
            .read("score_aggregation", is_summed)?
            .unwrap_or(false),
        feedback: CaseFeedback {
            is_full: fields.read("full_feedback", Node::switch)?.unwrap_or(false),
            hint: fields.read("hint", Node::string)?,
        },
        cases: Vec::new(),
        keys: document.entries().map(|(key, _)| key.to_owned()).collect(),
    })
}
