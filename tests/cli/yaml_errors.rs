//! A slip in any YAML file is told by its file, line, key and value, and never in the parser's words.

use crate::support::Workspace;
use std::io::{Cursor, Write};

/// Words of the YAML parser, of serde and of Rust, which mean nothing to a problem's author.
const JARGON: &[&str] = &[
    "scalar",
    "sequence",
    "flow ",
    "block mapping",
    "Policy",
    "Options",
    "struct ",
    "enum",
    "variant",
    "f64",
    "u32",
    "floating point",
    "budget",
    "<input>",
];
const SCORED: &str = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}\n";
const LEGACY: &str = "limits: {time_limit: 1}\n";

/// Asserts that `show` refuses a package once `file` has this `content`, and says `message` of that file.
#[track_caller]
fn refused(problem_yaml: &str, file: &str, content: &str, message: &str) {
    let workspace = Workspace::new();
    let files = [
        ("problem.yaml", problem_yaml),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        ("submissions/accepted/a.sh", "cat"),
    ];
    let run = workspace
        .write_all("p", &files)
        .write(file, content)
        .run("show p");
    run.exits(2).says(&format!("{file}: {message}"));
    for word in JARGON {
        assert!(!run.stderr.contains(word), "{word:?} in {}", run.stderr);
    }
}

#[test]
fn a_text_that_is_not_yaml_is_explained_in_every_file() {
    #[rustfmt::skip]
    let slips = [
        ("a: 1\nb: 2\na: 3", "the key `a` appears twice (line 3: `a: 3`)"),
        ("a: 1\nb: [1, 2", "a `[` is never closed (line 2: `b: [1, 2`)"),
        ("a: 1\nb: 'x", "a quote is never closed (line 2: `b: 'x`)"),
        ("a:\n\tb: 1", "YAML allows no tab here (line 2: `b: 1`)"),
        ("a:\u{a0}1\nb: 2", "a `: ` stands inside a value, or the line is wrongly indented (line 2: `b: 2`); line 1 has a no-break space"),
        ("a: Sum: the sequel", "a `: ` stands inside a value"),
        ("a:\n    b: 1\n  c: 2", "the line does not fit the indentation around it (line 3"),
        ("a: \"C:\\dir\"", "a backslash between double quotes"),
        ("a: *.py", "a `*name` refers to no earlier `&name` (line 1"),
        ("a: 1\n---\nb: 2", "the settings go on after a line of `---`"),
        ("a: [{{n}}]", "braces, brackets or a `!` tag stand where plain text is needed"),
        ("a: !!int x", "a value does not fit the `!` tag before it"),
    ];
    for file in [
        "p/problem.yaml",
        "p/tribunal.yaml",
        "p/data/secret/test_group.yaml",
        "p/data/secret/1.yaml",
        "p/submissions/submissions.yaml",
        ".tribunal.yaml",
    ] {
        for (content, message) in slips {
            refused(SCORED, file, content, message);
        }
    }
}

#[test]
fn a_wrong_value_in_a_package_names_its_key_and_line() {
    #[rustfmt::skip]
    let in_problem_yaml = [
        ("limits:\n  output: 8M", "`limits.output` is `8M`, but must be a number of MiB (line 2)"),
        ("limits:\n  validation_time: [1]", "`limits.validation_time` is a list, but must be a number of seconds"),
        ("name: x\nlimits:\n  time_limit: 0", "limits.time_limit: 0 seconds is out of range"),
        ("limits: 5", "`limits` is `5`, but must hold `key: value` pairs (line 1)"),
        ("limits: {time_multipliers: {ac_to_time_limit: 0.5}}", "`limits.time_multipliers.ac_to_time_limit` is `0.5`, but must lie between 1 and 1000"),
        ("limits: {validation_passes: two}", "`limits.validation_passes` is `two`, but must be a whole number"),
    ];
    for (content, message) in in_problem_yaml {
        refused("", "p/problem.yaml", content, message);
    }
    refused(
        SCORED,
        "p/data/secret/test_group.yaml",
        "hint: none\nmax_score: all",
        "`max_score` is `all`, but must be a number from 0 up, or `unbounded` (line 2)",
    );
    refused(
        LEGACY,
        "p/data/testdata.yaml",
        "on_reject: stop",
        "`on_reject` is `stop`, but must be `break` or `continue` (line 1)",
    );
    refused(
        SCORED,
        "p/submissions/submissions.yaml",
        "accepted/*:\n  secret:\n    score: high",
        "`accepted/*.secret.score` is `high`, but must be a number or a list of two (line 3)",
    );
    Workspace::new()
        .write("p/init.yml", "test_cases:\n- points: 1\n  in: 1.in")
        .run("show p")
        .exits(2)
        .says("init.yml: test_cases.in: `1.in` is not one of the problem's files (line 3)");
}

#[test]
fn a_wrong_value_in_the_settings_names_its_key_and_line() {
    #[rustfmt::skip]
    let slips = [
        ("p/tribunal.yaml", "title: x\ntimelimit: 1", "unknown field `timelimit` (line 2)"),
        ("p/tribunal.yaml", "time_limit: [1]", "`time_limit` is a list, but must be one piece of text (line 1)"),
        ("p/tribunal.yaml", "keep_bytes: 1", "`keep_bytes` is `1`, but must be true or false"),
        ("p/tribunal.yaml", "protocol: kattis", "`protocol` is `kattis`, but must be one of icpc, testlib, oj"),
        ("p/tribunal.yaml", "compare: words", "`compare` is `words`, but must be one of tokens, lines, exact"),
        ("p/tribunal.yaml", "generated: [a]", "`generated` is a list, but must hold `key: value` pairs"),
        ("p/tribunal.yaml", "version: one", "`version` is `one`, but must be a whole number"),
        (".tribunal.yaml", "machine_factor: slow", "`machine_factor` is `slow`, but must be a number"),
        (".tribunal.yaml", "languages: [c]", "`languages` is a list, but must hold"),
        (".tribunal.yaml", "languages:\n  c:\n    tools: gcc", "`languages.c.tools` is `gcc`, but must be a list such as [a, b] (line 3)"),
        (".tribunal.yaml", "languages:\n  c:\n    flags: -D'x", "languages.c.flags: a quote is not closed in `-D'x` (line 3)"),
        (".tribunal.yaml", "languages: {rust: {crates: {a: [1]}}}", "languages.rust.crates.a: write a version"),
    ];
    for (file, content, message) in slips {
        refused(SCORED, file, content, message);
    }
}

#[test]
fn a_note_names_a_file_in_a_zip_by_the_zip() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("problem.yaml", LEGACY),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
        ("generators/generators.yaml", "data: {}\ndata: {}"),
    ] {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(name, options).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    Workspace::new()
        .write("p.zip", zip.finish().unwrap().into_inner())
        .run("test -c cat -p p.zip")
        .exits(0)
        .says("generated: p.zip/generators/generators.yaml: the key `data` appears twice");
}

#[test]
fn curly_quotation_marks_are_named_as_the_cause() {
    let workspace = Workspace::with_case("1", "1");
    workspace
        .write("class/a.c", "")
        .write("roster.csv", "name,id\n“One, S”,1\n");
    for line in [
        "out: “results”",
        "deadline: “2026-03-01 23:59”",
        "adjustments: [{contestant: a, score: 1, reason: “Close, but no”}]",
        "roster: roster.csv",
    ] {
        workspace
            .write(
                "a.yaml",
                format!("submissions: class\nproblems: test\n{line}"),
            )
            .run("grade a.yaml --dry-run")
            .exits(2)
            .says("curly quotation marks");
    }
}

#[test]
fn other_habits_of_typing_are_named_as_the_cause() {
    let workspace = Workspace::with_case("1", "1");
    workspace.write("class/a.c", "");
    for (line, cause) in [
        ("deadline: 2026–03–01 23:59", "long dash"),
        ("similar_above: 0,9", "1000 for a thousand"),
        ("time_limit: 1,5 s", "1000 for a thousand"),
        (
            "adjustments:\n- contestant: a\n  score: 7,5",
            "1000 for a thousand",
        ),
        ("roster: lists\\roster.csv", "backslash"),
        (
            "adjustments: [{contestant: a, score: 7,5}]",
            "`5` stands alone after a comma",
        ),
        ("timezone: UTC−5", "long dash"),
        ("dedline: 2026–03–01", "use one of"),
        ("out: ~/results", "home folder"),
        ("roster: ~/roster.csv", "home folder"),
    ] {
        let assignment = format!("submissions: class\nproblems: test\n{line}");
        let run = workspace
            .write("a.yaml", assignment)
            .run("grade a.yaml --dry-run");
        run.exits(2).says(cause);
    }
}

#[test]
fn a_decimal_comma_in_a_packages_limits_is_not_cut_off() {
    let workspace = Workspace::new();
    workspace
        .write("p/problem.yaml", "name: P\nlimits: {time_limit: 1,5}\n")
        .write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "1\n");
    let run = workspace.run("show p");
    run.exits(2).says("`5` stands alone after a comma");
}
