//! Walks each format's keys and files that bear on judging. None may be passed over in silence: it
//! must change how the problem is judged, or be named in a refusal, an error or a note.

use super::Finder;
use crate::base::encoding::Decoder;
use crate::store::cache::Cache;
use std::fs;
use std::path::Path;

type Files<'a> = &'a [(&'a str, &'a str)];

/// Loads the package. Returns all that bears on judging, and all that the user is told.
fn load(folder: &Path, files: Files) -> (String, String) {
    let root = folder.join("p");
    let _ = fs::remove_dir_all(&root);
    for (name, content) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), content).unwrap();
    }
    let finder = Finder {
        cache: &Cache::within(folder),
        decoder: &Decoder::default(),
    };
    match finder.named(&root) {
        Ok(problem) => (
            format!(
                "{:?}",
                (
                    &problem.plan,
                    &problem.package,
                    &problem.margins,
                    &problem.recipe,
                    &problem.validators,
                    &problem.solutions,
                    &problem.checksums
                )
            ),
            format!("{:?} {:?}", problem.notes, problem.refusal),
        ),
        Err(error) => (String::new(), error.to_string()),
    }
}

/// Each addition is the word that would name it, a file, and the text that replaces the `@` in that
/// file, or else is all of a new one. `spare_files` are there throughout, and used by some additions.
fn walk(package: Files, spare_files: &[&str], additions: &[(&str, &str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let load_with = |file: &str, text: &str| {
        let contents: Vec<String> = package
            .iter()
            .map(|(name, content)| content.replace('@', if *name == file { text } else { "" }))
            .collect();
        let mut files: Vec<(&str, &str)> = package
            .iter()
            .zip(&contents)
            .map(|((name, _), content)| (*name, content.as_str()))
            .collect();
        files.extend(spare_files.iter().map(|name| (*name, "1\n")));
        if !file.is_empty() && files.iter().all(|(name, _)| *name != file) {
            files.push((file, text));
        }
        load(folder.path(), &files)
    };
    let (plain, told_anyway) = load_with("", "");
    assert!(
        !plain.is_empty() && told_anyway.ends_with("None"),
        "{told_anyway}"
    );
    let mut passed_over = Vec::new();
    for (word, file, text) in additions {
        let (judging, told) = load_with(file, text);
        let is_honoured = !judging.is_empty() && judging != plain;
        let is_named = told != told_anyway && told.contains(word);
        if !is_honoured && !is_named {
            passed_over.push(format!("{word}: {told}"));
        }
    }
    assert!(passed_over.is_empty(), "{passed_over:#?}");
}

/// Additions to one YAML or TOML file, each named by its first key.
fn keys<'a>(file: &'a str, lines: &[&'a str]) -> Vec<(&'a str, &'a str, &'a str)> {
    lines
        .iter()
        .map(|line| (line.split([':', ' ']).next().unwrap(), file, *line))
        .collect()
}

/// Additions of whole files, each named by its stem or its folder.
fn files<'a>(paths: &[&'a str]) -> Vec<(&'a str, &'a str, &'a str)> {
    paths
        .iter()
        .map(|path| (path.split(['/', '.']).next().unwrap(), *path, "x"))
        .collect()
}

#[test]
fn icpc() {
    let package = [
        ("problem.yaml", "problem_format_version: 2025-09\n@"),
        ("data/secret/test_group.yaml", "@"),
        ("domjudge-problem.ini", "@"),
    ];
    let limits = [
        "limits: {time_limit: 3}",
        "limits: {time_resolution: 3}",
        "limits: {time_multipliers: {ac_to_time_limit: 3}}",
        "limits: {time_multipliers: {time_limit_to_tle: 3}}",
        "limits: {memory: 3}",
        "limits: {output: 3}",
        "limits: {code: 3}",
        "limits: {compilation_time: 3}",
        "limits: {compilation_memory: 3}",
        "limits: {validation_time: 3}",
        "limits: {validation_memory: 3}",
        "limits: {validation_output: 3}",
        "limits: {other: 3}",
    ];
    let additions = [
        keys("problem.yaml", &limits),
        keys(
            "problem.yaml",
            &[
                "type: scoring",
                "languages: [c]",
                "constants: {n: 1}",
                "validator_flags: case_sensitive",
                "other: 1",
            ],
        ),
        vec![
            (
                "static",
                "data/secret/test_group.yaml",
                "static_validation_score: 1",
            ),
            ("submit-answer", "problem.yaml", "type: submit-answer"),
            ("validator", "problem.yaml", "type: interactive"),
            ("validator", "problem.yaml", "type: multi-pass"),
        ],
        keys(
            "data/secret/test_group.yaml",
            &[
                "args: [a]",
                "output_validator_args: [case_sensitive]",
                "input_validator_args: [a]",
                "other: 1",
            ],
        ),
        keys(
            "domjudge-problem.ini",
            &[
                "timelimit = 3",
                "special_run = a",
                "special_compare = a",
                "special_compare_args = a",
            ],
        ),
        files(&[
            "include/c/a.c",
            "output_validator/a.c",
            "input_validators/a.c",
            "data/secret/1.files/a",
            "submissions/accepted/a.c",
        ]),
    ];
    walk(
        &package,
        &["data/secret/1.in", "data/secret/1.ans"],
        &additions.concat(),
    );
}

#[test]
fn polygon() {
    let xml = r#"<problem><judging JUDGING><testset name="tests">SET<tests><test TEST/></tests></testset></judging>
        <files><resources>RESOURCE</resources></files><assets><checker name="std::wcmp.cpp"/>ASSET</assets></problem>"#;
    let source = r#"<source path="a.cpp"/>"#;
    for (place, texts) in [
        (
            "JUDGING",
            vec![
                r#"input-file="a""#.to_owned(),
                r#"output-file="a""#.to_owned(),
                r#"run-count="2""#.to_owned(),
            ],
        ),
        (
            "SET",
            vec![
                "<time-limit>5</time-limit>".to_owned(),
                "<memory-limit>99999999</memory-limit>".to_owned(),
            ],
        ),
        (
            "TEST",
            vec![
                r#"points="5""#.to_owned(),
                r#"group="a""#.to_owned(),
                r#"sample="true""#.to_owned(),
            ],
        ),
        (
            "RESOURCE",
            vec![r#"<file path="a.cpp" for-types="cpp.*"/>"#.to_owned()],
        ),
        (
            "ASSET",
            vec![
                format!("<interactor>{source}</interactor>"),
                format!("<validator>{source}</validator>"),
                format!("<scorer>{source}</scorer>"),
                format!(r#"<solutions><solution tag="main">{source}</solution></solutions>"#),
            ],
        ),
    ] {
        let places = ["JUDGING", "TEST", "RESOURCE", "ASSET", "SET"];
        let xml = places.iter().fold(xml.to_owned(), |xml, each| {
            xml.replace(each, if *each == place { "@" } else { "" })
        });
        let additions: Vec<_> = texts
            .iter()
            .map(|text| {
                (
                    text.split(['<', '>', '='])
                        .find(|word| !word.is_empty())
                        .unwrap(),
                    "problem.xml",
                    text.as_str(),
                )
            })
            .collect();
        walk(
            &[("problem.xml", &xml)],
            &["tests/01", "tests/01.a", "a.cpp"],
            &additions,
        );
    }
}

#[test]
fn cms() {
    let additions = [
        keys(
            "task.yaml",
            &[
                "time_limit: 3",
                "timeout: 3",
                "memory_limit: 3",
                "memlimit: 3",
                "infile: a",
                "outfile: a",
                "total_value: 3",
                "output_only: true",
                "score_type: Sum",
                "score_type_parameters: 3",
                "score_mode: max_subtask",
                "score_precision: 2",
                "num_processes: 2",
                "output_only_testcases: '0'",
                "output_optional_testcases: '0'",
                "max_submission_number: 3",
                "other: 1",
            ],
        ),
        vec![
            ("001", "task.yaml", "n_input: 2"),
            ("GEN", "gen/GEN", "#ST: 30\n1"),
        ],
        files(&[
            "check/checker.cpp",
            "cor/correttore",
            "check/manager.cpp",
            "cor/manager",
            "sol/grader.cpp",
            "sol/solution.cpp",
            "gen/validator.py",
            "gen/cases.gen",
        ]),
    ];
    walk(
        &[("task.yaml", "name: p\n@")],
        &["input/input0.txt", "output/output0.txt"],
        &additions.concat(),
    );
}

#[test]
fn dmoj() {
    let additions = keys(
        "init.yml",
        &[
            "checker: floats",
            "interactive: {files: a.c}",
            "custom_judge: a.py",
            "generator: a.c",
            "signature_grader: {entry: a.c, header: a.h}",
            "symlinks: {a: b}",
            "binary_data: true",
            "output_limit_length: 5",
            "wall_time_factor: 9",
            "unbuffered: true",
            "points: 5",
            "dependencies: [1]",
            "hints: [unicode]",
            "pretest_test_cases: [{in: 1.in}]",
            "other: 1",
        ],
    );
    walk(
        &[("init.yml", "test_cases: [{in: 1.in, out: 1.out}]\n@")],
        &["1.in", "1.out", "a.c", "a.h"],
        &additions,
    );
}

#[test]
fn hydro() {
    let additions = keys(
        "config.yaml",
        &[
            "type: objective",
            "time: 3s",
            "filename: a",
            "checker_type: testlib",
            "checker: a.cc",
            "interactor: a.cc",
            "user_extra_files: [a]",
            "judge_extra_files: [a]",
            "langs: [cc]",
            "multi_pass: 2",
            "time_limit_rate: {py: 2}",
            "memory_limit_rate: {py: 2}",
            "subtasks: [{score: 5, cases: [{input: 1.in, output: 1.out}]}]",
            "other: 1",
        ],
    );
    walk(
        &[("config.yaml", "memory: 64m\n@")],
        &["1.in", "1.out"],
        &additions,
    );
}

#[test]
fn library_checker() {
    let solution = |rest: &str| format!("solutions = [{{name = 'a.cpp'{rest}}}]");
    let solutions = [
        "",
        ", expect = 'WA'",
        ", allow_tle = true",
        ", allow_re = true",
        ", allow_wa = true",
    ]
    .map(solution);
    let additions = [
        keys(
            "info.toml",
            &[
                "checker = 'sol/a.cpp'",
                "verifier = 'sol/a.cpp'",
                "params = {N = 1}",
                "other = 1",
            ],
        ),
        keys("info.toml", &solutions.each_ref().map(String::as_str)),
        files(&[
            "verifier.cpp",
            "grader/grader.cpp",
            "hash.json",
            "out/example_00.out",
        ]),
    ];
    let info = "timelimit = 2\ntests = [{name = 'example.in', number = 1}]\n@";
    walk(
        &[("info.toml", info)],
        &[
            "gen/example_00.in",
            "checker.cpp",
            "sol/correct.cpp",
            "sol/a.cpp",
        ],
        &additions.concat(),
    );
}

#[test]
fn plain_groups() {
    let additions = keys(
        "easy/test_group.yaml",
        &["max_score: 30", "require_pass: hard", "max_scor: 30"],
    );
    walk(&[], &["easy/1.in", "easy/1.out"], &additions);
}
