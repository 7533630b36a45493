//! `tribunal verify --hack`.

use crate::support::{Workspace, column};

/// Every input that matters here is among the first few that a search tries.
const HACK: &str = "verify p --hack --seed 1 --budget 1s";
const ADD: &str = "read a b; echo $((a + b))";

fn problem(spec: &str, files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write_all(
            "p",
            &[
                (
                    "problem.yaml",
                    "problem_format_version: 2025-09\nlimits: {time_limit: 30}",
                ),
                ("tribunal.yaml", &format!("spec: '{spec}'")),
                ("data/secret/1.in", "1 2\n"),
                ("data/secret/1.ans", "3\n"),
            ],
        )
        .write_all("p", files);
    workspace
}

#[test]
fn a_case_is_found_and_saved_for_each_solution_that_should_fail() {
    needs!("bash");
    let workspace = problem(
        "A B; where 1 <= A, B <= 2",
        &[
            ("submissions/accepted/a.sh", ADD),
            (
                "submissions/accepted/b.sh",
                "read a b; echo $((a == b ? 0 : a + b))",
            ),
            ("submissions/wrong_answer/c.sh", "echo 3"),
        ],
    );
    workspace
        .run(HACK)
        .exits(1)
        .says("accepted/b.sh passes the cases, but gets WA")
        .says("against accepted/a.sh");
    workspace
        .run(&format!("{HACK} --save"))
        .says("nothing is saved, since the accepted solutions disagree");
    let hack = &workspace.json(&format!(
        "{HACK} --save --reference p/submissions/accepted/a.sh"
    ))["problems"][0]["hack"];
    assert_eq!(column(&hack["counterexamples"], "kind"), "accepted wrong");
    // One input exposes both.
    assert_eq!(
        column(&hack["counterexamples"], "saved"),
        "p/data/secret/hack-1.in p/data/secret/hack-1.in"
    );
    assert_eq!(
        workspace.read("p/data/secret/hack-1.in") + &workspace.read("p/data/secret/hack-1.ans"),
        "1 1\n2\n"
    );
    assert_eq!(
        column(
            &workspace.json("verify p")["problems"][0]["submissions"],
            "ok"
        ),
        "true false true"
    );
}

#[test]
fn a_mutant_that_passes_the_cases_is_reported_until_its_input_is_a_case() {
    needs!("cc");
    let reference = "#include <stdio.h>\n#include \"sum.h\"\nint main(void) {\n  int a, b;\n  scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", b < 2 ? 0 : SUM % 4);\n}\n";
    let workspace = problem(
        "A B; where 1 <= A, B <= 2",
        &[
            ("submissions/accepted/a.c", reference),
            ("submissions/accepted/sum.h", "#define SUM (a + b)"),
        ],
    );
    let hack = &workspace
        .run(&format!("{HACK} --save --json"))
        .exits(1)
        .json()["problems"][0]["hack"];
    assert_eq!(
        hack["mutants"],
        serde_json::json!({"rejected": 1, "missed": 1, "undecided": 0})
    );
    assert_eq!(
        hack["counterexamples"][0]["mutation"],
        serde_json::json!({"kind": "modulus", "line": 6, "change": "without `% 4`"})
    );
    assert_eq!(hack["counterexamples"][0]["input"], "2 2\n");
    workspace
        .run(HACK)
        .exits(0)
        .says("the cases reject 2 of 2 wrong mutants");
}

#[test]
fn an_input_on_which_the_only_solution_never_ends_is_a_fault() {
    needs!("bash");
    let workspace = problem(
        "A B; where 1 <= A, B <= 2",
        &[(
            "submissions/accepted/a.sh",
            "read a b; while [ $a$b = 22 ]; do :; done; echo $((a + b))",
        )],
    );
    let hack = &workspace.json("verify p --hack -t 1 --budget 4s --mutants 0 --save")["problems"]
        [0]["hack"];
    assert_eq!(
        ["verdict", "input", "saved"].map(|key| column(&hack["counterexamples"], key)),
        ["TLE", "2 2\n", "null"]
    );
}

#[test]
fn each_solution_is_hacked_within_the_bounds_that_concern_it() {
    needs!("bash");
    let workspace = problem(
        "",
        &[
            (
                "tribunal.yaml",
                "spec: 'A B; where 1 <= A, B <= 2'\nreference: accepted/a.sh\nsubtasks: {secret/small: A = 1}",
            ),
            ("data/secret/small/1.in", "1 1\n"),
            ("data/secret/small/1.ans", "2\n"),
            ("submissions/accepted/a.sh", ADD),
            ("submissions/accepted/b.sh", "read a b; echo $((1 + b))"),
            ("submissions/other/c.sh", "echo 2"),
            (
                "submissions/submissions.yaml",
                "other: {secret/small: {required: [WA]}}",
            ),
        ],
    );
    let hack = &workspace.json(&format!("{HACK} --save --mutants 0"))["problems"][0]["hack"];
    assert_eq!(column(&hack["counterexamples"], "input"), "1 2\n 2 1\n");
    assert_eq!(
        column(&hack["counterexamples"], "saved"),
        "p/data/secret/small/hack-1.in p/data/secret/hack-1.in"
    );
}

#[test]
fn a_search_without_a_valid_input_is_no_pass() {
    needs!("bash");
    let workspace = problem(
        "",
        &[
            (
                "tribunal.yaml",
                "spec: 'A B; where 1 <= A, B <= 2'\nvalidate_with_spec: true",
            ),
            ("submissions/accepted/a.sh", ADD),
        ],
    );
    workspace
        .write("gen.sh", "echo '1 1 '")
        .run(&format!("{HACK} --gen gen.sh"))
        .exits(1)
        .says("accepted/a.sh could not be hacked");
}

#[test]
fn flags_that_would_do_nothing_or_harm_are_refused() {
    let workspace = problem("A B; where 1 <= A, B <= 2", &[]);
    workspace.run("verify p --save").exits(2).says("--hack");
    workspace
        .run("verify --hack --save p")
        .exits(2)
        .says("name the problem first");
    workspace
        .run("verify rookpath --hack --save")
        .exits(2)
        .says("--save hacks");
}

#[test]
fn a_generator_keeps_to_a_subtasks_bounds_whatever_the_validator_accepts() {
    needs!("bash");
    let workspace = problem(
        "",
        &[
            (
                "tribunal.yaml",
                "spec: 'A B; where 1 <= A, B <= 2'\nsubtasks: {secret/small: A = 1}",
            ),
            ("data/secret/small/1.in", "1 1\n"),
            ("data/secret/small/1.ans", "2\n"),
            ("input_validators/any.sh", "exit 42"),
            ("submissions/accepted/a.sh", ADD),
        ],
    );
    workspace.write("g.sh", "echo 2 2");
    for out in ["p/data/secret/small", "p/../p/data/secret/small/new"] {
        workspace
            .run(&format!("gen p --gen g.sh --out {out}"))
            .exits(2)
            .says("of its subtask");
    }
    workspace
        .run("gen p --gen g.sh --out p/data/secret")
        .exits(0);
}

#[test]
fn a_sample_answer_that_the_checker_rejects_is_reported_if_it_is_shown() {
    needs!("bash");
    let workspace = problem(
        "A B; where 1 <= A, B <= 2",
        &[
            ("data/sample/1.in", "2 1\n"),
            ("data/sample/1.ans", "4\n"),
            (
                "output_validator/check.sh",
                "[ \"$(cat)\" = 3 ] && exit 42; exit 43",
            ),
            ("submissions/accepted/a.sh", ADD),
        ],
    );
    let warning = "sample/1.ans, which the statement shows, gets WA";
    workspace.run("verify p").exits(0).says(warning);
    let run = workspace
        .write("p/data/sample/1.out", "3\n")
        .run("verify p");
    assert!(!run.exits(0).stdout.contains(warning));
}
