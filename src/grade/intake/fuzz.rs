//! Fuzz tests: no name, pattern or roster panics, and whatever is matched belongs to somebody.

use super::collect::collect;
use super::model::Request;
use super::names;
use super::problem_index::ProblemIndex;
use crate::base::fuzz::Mutator;
use crate::language::{self, Languages};
use crate::problem::Problem;
use crate::store::cache::Cache;
use std::collections::BTreeSet;
use std::path::Path;

/// A valid class in each layout, as paths and contents, for the fuzzer to mutate.
#[rustfmt::skip]
const LAYOUTS: &[&[(&str, &str)]] = &[
    &[("kim/rookpath.cpp", "x"), ("kim/rookpath (2).cpp", "x"), ("lee/B/main.py", "x"), ("lee/rook_path_v3.c", "x")],
    &[("rookpath/kim.cpp", "x"), ("rookpath/lee/main.py", "x"), ("pipes/20240002_kim.c", "x")],
    &[("kim_rookpath.cpp", "x"), ("pipes-lee.py", "x"), ("김민_problemB.c", "x")],
    &[("Kim Min_12_assignsubmission_file/pipes.cpp", "x"), ("Kim Min_13_assignsubmission_file_pipes.cpp", "x")],
    &[("kimmin_LATE_11_900_pipes-1.cpp", "x"), ("lee_12_901_rookpath.py", "x")],
    &[("hw1-submissions/hw1-kim/pipes.c", "x"), ("hw1-submissions/hw1-lee/pipes.c", "x")],
        &[("Homework 1_kim_attempt_2026-03-01-10-15-00_pipes.cpp", "x"), ("5001-880 - Min Kim - Mar 1, 2026 1005 AM/pipes.cpp", "x")],
    &[("Kim Min 5 kim/2026-03-01-10-00-00/pipes.cpp", "x"), ("Lee Jo 6 lee/2026-03-01-10-00-00/pipes.py.txt", "x")],
    &[("kim/pipes.ipynb", r#"{"cells": [{"cell_type": "code", "source": ["%time\n", "print(1)"]}], "metadata": {}}"#)],
    &[
        ("submission_metadata.yml", "submission_7:\n  :submitters:\n  - {:name: Kim, :sid: '12'}\n  :created_at: 2026-03-01 10:00:00.000000000 -08:00\n"),
        ("submission_7/pipes.c", "x"),
    ],
    &[("c2.s12.t7.pB.cpp.0.a.cpp", "x"), ("c2.s13.t7.pB.cpp.0.a.cpp", "x")],
    &[
        ("submissions.json", r#"[{"id":"12","team_id":7,"problem_id":"pipes","contest_time":"1:02:03.456"}]"#),
        ("teams.json", r#"[{"id":"7","name":"Kim","display_name":null}]"#),
        ("submissions/12/a.cpp", "x"),
    ],
];
const PATTERNS: &[&str] = &[
    "{contestant}/{problem}.*",
    "**/{contestant}_{id}_*",
    "{problem}/{id}?{attempt}*",
];
const ROSTERS: &[&str] = &[
    "name,id,email\nKim Min,12,kim@example.org\n\"Lee, Jo\",13,\n",
    "Class 1\n\n학번;이름\n20240002;김민\n",
    "first name\tlast name\tlogin\nMin\tKim\tkim\nMin\tKim\tkim2\n",
];
/// What the fuzzer splices into names, patterns and rosters.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "kim", "Kim (12)", "rookpath", "pipes", "B", "problem", "main", "_v", " (", "_", "-", "/", ".zip", ".cpp", "İ", "ẞ", "ǅ", "\u{1100}\u{1161}",
    "{id}", "{attempt}", "{problem}", "**", "_assignsubmission_file", "_LATE", ",", "\"", "\n", "name",
];

fn problems() -> [Problem; 2] {
    let mut problems = ["rookpath", "pipes"].map(|id| Problem::at(Path::new(id)));
    problems[1].aliases.push("B".to_owned());
    problems
}

pub fn names(mutator: &mut Mutator) -> bool {
    let problems = problems();
    let index = ProblemIndex::new(&problems);
    let valid_files = LAYOUTS.concat();
    let (start, _) = mutator.pick(&valid_files);
    let name = mutator.text(start, WORDS);
    assert!(
        name.starts_with(names::split_version(&name).0.trim())
            || name.starts_with(char::is_whitespace)
    );
    // These have only not to panic.
    names::is_generic(&name);
    names::is_tool(&name);
    names::is_revision(&name);
    names::attempt_number(&name);
    index.named_exactly(&name);
    index.has_name_within(&name);
    index.look_up(&name).found().is_some()
}

/// Every attempt must have a contestant, a problem and a file.
pub fn classes(mutator: &mut Mutator) -> bool {
    let problems = problems();
    let languages = Languages::new(language::builtin_rows().clone());
    let folder = tempfile::tempdir().unwrap();
    let class = folder.path().join("class");
    let roster = folder.path().join("roster.csv");
    let files = mutator.pick(LAYOUTS);
    let pattern = mutator.pick(PATTERNS);
    let rows = mutator.pick(ROSTERS);
    mutator.write(&class, files, WORDS);
    std::fs::write(&roster, mutator.bytes(rows.as_bytes(), WORDS)).unwrap();
    let pattern = mutator
        .random
        .percent(25)
        .then(|| mutator.text(pattern, WORDS));
    let decoder = Default::default();
    let request = Request {
        decoder: &decoder,
        sources: &[class],
        problems: &problems[mutator.random.below(2)..],
        pattern: pattern.as_deref(),
        roster: mutator.random.percent(50).then_some(&roster),
        output_folder: None,
        other_files: &[],
        languages: &languages,
        cache: &Cache::within(folder.path()),
    };
    let Ok(intake) = collect(&request) else {
        return false;
    };
    let names: BTreeSet<&str> = intake
        .contestants
        .iter()
        .map(|contestant| contestant.name.as_str())
        .collect();
    assert_eq!(names.len(), intake.contestants.len(), "{names:?}");
    for attempt in &intake.attempts {
        assert!(attempt.contestant < names.len() && attempt.problem < request.problems.len());
        assert!(attempt.path.exists());
    }
    !intake.attempts.is_empty()
}
