//! Hydro's `config.yaml`, which lies among a plain folder's cases.

use super::errors::would_misjudge;
use super::folder::file_within;
use super::subtasks::{self, Subtask};
use crate::base::data::Data;
use crate::base::error::Result;
use crate::base::units::{Size, mebibytes, parse_time};
use crate::base::yaml::{self, Node};
use crate::compare::Mode;
use crate::problem::{Case, PASS_FAIL_SCORE, Problem, plain_file_name};
use std::path::Path;
use std::time::Duration;

const FILES: [&str; 2] = ["config.yaml", "testdata/config.yaml"];
/// Other programs have a `config.yaml` too. One with any of these keys is taken for Hydro's.
const MARKER_KEYS: &[&str] = &[
    "time",
    "memory",
    "subtasks",
    "cases",
    "checker_type",
    "checker",
    "interactor",
    "filename",
];
/// So is one whose `type` is one of these.
const MARKER_TYPES: &[&str] = &["interactive", "communication", "submit_answer", "objective"];
/// Any other key of the file, a subtask or a case is refused. `detail` and `validator` decide no verdict.
const KEYS: &[&str] = &[
    "type",
    "time",
    "memory",
    "filename",
    "checker_type",
    "subtasks",
    "detail",
    "validator",
];
const SUBTASK_KEYS: &[&str] = &["id", "score", "type", "if", "cases", "time", "memory"];
const CASE_KEYS: &[&str] = &["input", "output"];

/// Applies the problem's `config.yaml`, if it has one that is Hydro's.
pub fn load(problem: &mut Problem) -> Result<()> {
    let Some(config) = read_config(problem)? else {
        return Ok(());
    };
    let subtasks = config
        .get("subtasks")
        .and_then(Node::as_list)
        .unwrap_or_default();
    let limit = |key: &str| {
        subtasks
            .first()
            .and_then(|first| first.get(key))
            .or(config.get(key))
    };
    problem.declare_time_limit(
        limit("time")
            .map(|value| value.parsed(read_time))
            .transpose()?,
    );
    problem.declare_memory_limit(
        limit("memory")
            .map(|value| value.parsed(read_memory))
            .transpose()?,
    );
    if let Some(stem) = config
        .get("filename")
        .map(|value| value.parsed(plain_file_name))
        .transpose()?
    {
        problem.plan.rules.input_file = Some(format!("{stem}.in"));
        problem.plan.rules.output_file = Some(format!("{stem}.out"));
    }
    if let Some(feature) = unsupported_feature(&config, subtasks) {
        let what = format!("a problem with Hydro's {feature}, which is not supported");
        problem.refusal = Some(would_misjudge(config.file(), &what));
        problem
            .notes
            .push("only the limits and the file name of Hydro's config.yaml are used".to_owned());
    } else if subtasks.is_empty() {
        let note = "Hydro would give points for each case; here the problem is passed or failed \
                    as a whole";
        problem.notes.push(note.to_owned());
    } else {
        subtasks::apply(
            problem,
            read_subtasks(subtasks, &config.file().with_file_name(""))?,
        );
    }
    let is_strict = config.get("checker_type").and_then(Node::as_text) == Some("strict");
    if !is_strict {
        let note = "outputs are compared word by word on each line; Hydro would also reject \
                    extra spaces before a word";
        problem.notes.push(note.to_owned());
    }
    for comparison in problem.comparisons_mut() {
        comparison.mode = if is_strict { Mode::Exact } else { Mode::Lines };
    }
    Ok(())
}

/// A file that does not parse is still Hydro's if its lines look so, and then that is an error.
fn read_config(problem: &Problem) -> Result<Option<Node>> {
    let marks_hydro = |key: &str, value: &str| {
        MARKER_KEYS.contains(&key) || key == "type" && MARKER_TYPES.contains(&value.trim())
    };
    for path in FILES.map(|name| problem.root.join(name)) {
        let Ok(text) = yaml::read_text(&path, &problem.decoder) else {
            continue;
        };
        let parsed = yaml::parse(&text, &path);
        let is_hydros = match &parsed {
            Ok(config) => config
                .entries()
                .any(|(key, value)| marks_hydro(key, value.as_text().unwrap_or_default())),
            Err(_) => text
                .lines()
                .filter_map(|line| line.split_once(':'))
                .any(|(key, value)| marks_hydro(key, value)),
        };
        if is_hydros {
            return parsed.map(Some);
        }
    }
    Ok(None)
}

/// A whole number without a unit is in milliseconds.
fn read_time(text: &str) -> std::result::Result<Duration, String> {
    match text.parse::<u32>() {
        Ok(_) => parse_time(&format!("{text}ms")),
        Err(_) => parse_time(text),
    }
}

/// Reads `256m`, `256MB`, `1g` or `256`. The units are binary.
fn read_memory(text: &str) -> std::result::Result<Size, String> {
    let lower = text.to_lowercase();
    let (count, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    match (count.trim().parse::<f64>(), unit) {
        (Ok(count), "k" | "kb") => mebibytes(count / 1024.0),
        (Ok(count), "" | "m" | "mb") => mebibytes(count),
        (Ok(count), "g" | "gb") => mebibytes(count * 1024.0),
        _ => Err(format!("`{text}` is no size; write one such as 256m")),
    }
}

fn unsupported_feature(config: &Node, subtasks: &[Node]) -> Option<String> {
    let unknown = |entry: &Node, known: &[&str]| {
        let (key, _) = entry.entries().find(|(key, value)| {
            !known.contains(key)
                && !value.is_empty()
                && value.as_list().is_none_or(|list| !list.is_empty())
        })?;
        Some(format!("`{key}`"))
    };
    let other_value = |entry: &Node, key: &str, known: &[&str]| {
        let value = entry
            .get(key)?
            .as_text()
            .filter(|value| !known.contains(value))?;
        Some(format!("`{key}: {value}`"))
    };
    let in_subtask = |subtask: &Node| {
        let limit = |of: &Node, key: &str| of.get(key).or(config.get(key)).map(Node::to_json);
        if ["time", "memory"]
            .iter()
            .any(|key| limit(subtask, key) != limit(&subtasks[0], key))
        {
            return Some("limits that differ between subtasks".to_owned());
        }
        let Some(cases @ [_, ..]) = subtask.get("cases").and_then(Node::as_list) else {
            return Some("subtasks that list no `cases`".to_owned());
        };
        other_value(subtask, "type", &["min", "sum"])
            .or_else(|| unknown(subtask, SUBTASK_KEYS))
            .or_else(|| cases.iter().find_map(|case| unknown(case, CASE_KEYS)))
    };
    other_value(config, "type", &["default"])
        .or_else(|| other_value(config, "checker_type", &["default", "strict"]))
        .or_else(|| unknown(config, KEYS))
        .or_else(|| subtasks.iter().find_map(in_subtask))
}

/// `folder` holds the cases' files.
fn read_subtasks(entries: &[Node], folder: &Path) -> Result<Vec<Subtask>> {
    let stated_points = |entry: &Node| entry.get("score").map_or(Ok(0), Node::whole_number);
    let stated: Vec<u32> = entries.iter().map(stated_points).collect::<Result<_>>()?;
    let points_left = stated.iter().fold(PASS_FAIL_SCORE as u32, |left, &points| {
        left.saturating_sub(points)
    });
    let mut shares = whole_shares(
        points_left,
        stated.iter().filter(|&&points| points == 0).count(),
    );
    let mut subtasks: Vec<Subtask> = Vec::new();
    let mut ids: Vec<u32> = Vec::new();
    for ((entry, stated), number) in entries.iter().zip(stated).zip(1..) {
        let id = entry.get("id").map_or(Ok(number), Node::whole_number)?;
        let points = if stated == 0 {
            shares.next().unwrap_or(0)
        } else {
            stated
        };
        let listed = entry.get("cases").map_or(&[][..], Node::one_or_many);
        let mut cases: Vec<Case> = Vec::new();
        for (case, share) in listed.iter().zip(whole_shares(points, listed.len())) {
            let mut case = read_case(case, id, folder)?;
            case.rules.points.full = share.into();
            cases.push(case);
        }
        let earlier = |value: &Node| {
            let id = value.whole_number()?;
            ids.iter()
                .position(|&known| known == id)
                .ok_or_else(|| value.mismatch("must be the id of an earlier subtask"))
        };
        subtasks.push(Subtask {
            name: format!("subtask {id}"),
            points: points.into(),
            is_summed: entry.get("type").and_then(Node::as_text) == Some("sum"),
            requires: entry
                .get("if")
                .map_or(&[][..], Node::one_or_many)
                .iter()
                .map(earlier)
                .collect::<Result<_>>()?,
            cases,
        });
        ids.push(id);
    }
    Ok(subtasks)
}

fn read_case(entry: &Node, subtask_id: u32, folder: &Path) -> Result<Case> {
    let file = |key: &str| {
        let name = entry.get(key).and_then(Node::as_text).unwrap_or_default();
        if let Some(path) = file_within(folder, name) {
            return Ok((name, Data::File(path)));
        }
        Err(entry
            .located(format!(
                "the {key} `{name}` is not one of the problem's files"
            ))
            .help("add the file, or correct its name"))
    };
    let (name, input) = file("input")?;
    let name = format!("{subtask_id}/{}", name.trim_end_matches(".in"));
    Ok(Case::new(name, input, Some(file("output")?.1)))
}

/// Hydro divides points into whole numbers, and the last ones get what is left over.
fn whole_shares(total: u32, count: usize) -> impl Iterator<Item = u32> {
    let count = count as u32;
    (0..count).map(move |index| total.saturating_add(index) / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_shares_get_what_is_left_over() {
        assert_eq!(Vec::from_iter(whole_shares(11, 3)), [3, 4, 4]);
        assert_eq!(whole_shares(100, 0).count(), 0);
    }
}
