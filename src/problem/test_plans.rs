//! Plans for unit tests, which need no files and no programs.

use super::case::Case;
use super::plan::JudgingPlan;
use super::scoring::{Group, Scoring};
use crate::base::data::Data;
use serde_json::{Value, json};

/// A plan whose files and programs are mere names.
pub type PlanOfNames = JudgingPlan<String, String>;

/// A plan with these groups and a case for each pair of a group's index and the case's points.
pub fn plan_with(scoring: Scoring, cases: &[(usize, f64)]) -> JudgingPlan {
    let case = |&(group, points): &(usize, f64)| {
        let mut case = Case::new(String::new(), Data::Bytes([].into()), None);
        case.group = group;
        case.rules.points.full = points;
        case
    };
    JudgingPlan {
        cases: cases.iter().map(case).collect(),
        scoring,
        ..JudgingPlan::default()
    }
}

/// A plan in which nothing is absent or empty, so that every field can be changed.
pub fn full_plan() -> PlanOfNames {
    let seconds = json!({ "secs": 3, "nanos": 0 });
    let mut group = Group::new("secret", Some(0), 100.0);
    group.requires = vec![0];
    group.grader_args = Some(vec!["sum".to_owned()]);
    let plan = json!({
        "rules": {
            "time_limit": seconds, "memory_limit": 1024, "output_limit": 1024, "code_limit": 1024,
            "languages": ["cpp"], "checker_time_limit": seconds, "checker_memory_limit": 1024,
            "max_passes": 2, "input_file": "in.txt", "output_file": "out.txt",
            "comparison_is_declared": true, "keep_bytes": false, "encoding": "windows-1252",
            "partial_scale": 200, "checker_sees_sources": false,
        },
        "jury": {
            "checker": { "program": "check", "protocol": "icpc" },
            "interactor": { "program": "interact", "protocol": "icpc" },
            "grader": "grade",
        },
        "cases": [{
            "name": "secret/1", "is_sample": false, "group": 1,
            "validator_args": { "default": ["-n"], "by_name": { "strict": ["-m"] } },
            "rules": {
                "points": { "full": 10.0, "checker_score": "Ignored" },
                "comparison": {
                    "mode": "tokens", "ignore_case": false,
                    "tolerance": { "absolute": 0.5, "relative": 0.5, "exact_integers": false },
                    "standard": "ncmp",
                },
                "checker_args": ["-a"], "checker_group": "big", "args": ["-b"],
            },
            "input": "1 2", "answer": "3",
            "work_files": [{ "path": std::ffi::OsString::from("a"), "content": "table" }],
        }],
        "scoring": Scoring { groups: vec![group.clone(), group], ..Scoring::default() },
    });
    serde_json::from_value(plan).unwrap()
}

/// For each field of [`full_plan`], however deep, its JSON pointer and the plan with another value
/// there. The fields are found by walking the serialised plan, so a new one cannot be missed.
pub fn one_field_changed() -> Vec<(String, PlanOfNames)> {
    let original = serde_json::to_value(full_plan()).unwrap();
    let mut pending: Vec<String> = vec![String::new()];
    let mut changed: Vec<(String, PlanOfNames)> = Vec::new();
    while let Some(pointer) = pending.pop() {
        let other_values: Vec<Value> = match original.pointer(&pointer).unwrap() {
            Value::Object(fields) if !fields.is_empty() => {
                pending.extend(fields.keys().map(|key| format!("{pointer}/{key}")));
                continue;
            }
            Value::Array(items) if !items.is_empty() => {
                pending.extend((0..items.len()).map(|index| format!("{pointer}/{index}")));
                continue;
            }
            Value::Bool(flag) => vec![json!(!flag)],
            Value::Number(number) => vec![json!(number.as_f64().unwrap() as u64 + 1)],
            // Any text does for a name, but an enum or an encoding needs one of its own words.
            Value::String(_) => [
                "other",
                "oj",
                "lines",
                "wcmp",
                "Capped",
                "Sum",
                "WorstError",
                "cp949",
            ]
            .map(Value::from)
            .into(),
            _ => panic!("give {pointer} a value in `full_plan`"),
        };
        let plan = other_values.into_iter().find_map(|value| {
            let mut plan = original.clone();
            *plan.pointer_mut(&pointer)? = value;
            serde_json::from_value(plan).ok()
        });
        let plan = plan.unwrap_or_else(|| panic!("name another value for {pointer}"));
        changed.push((pointer, plan));
    }
    changed
}
