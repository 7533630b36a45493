//! Checkers in the three protocols, and multi-pass problems.

use crate::support::{Workspace, column};

/// Any two numbers that add up to the input will do.
const ICPC: &str = r#"read n < "$1"; read a b
[ $((a + b)) = $n ] && exit 42
echo "$a and $b do not make $n" > "$3judgemessage.txt"; exit 43"#;
const TESTLIB: &str = r#"read n < "$1"; read a b < "$2"
[ $((a + b)) = $n ] && exit 0
echo "wrong answer $a and $b do not make $n" >&2; exit 1"#;

fn workspace() -> Workspace {
    let workspace = Workspace::with_case("5\n", "2 3\n");
    workspace
        .write("right.sh", "read n; echo 0 $n")
        .write("wrong.sh", "echo 1 1");
    workspace
}

fn package(metadata: &str, folder: &str, validator: &str) -> Workspace {
    let workspace = workspace();
    workspace.write_all(
        "p",
        &[
            ("problem.yaml", metadata),
            ("data/secret/1.in", "5\n"),
            ("data/secret/1.ans", "2 3\n"),
        ],
    );
    workspace.write(format!("p/{folder}/check.sh"), validator);
    workspace
}

#[test]
fn the_protocol_of_a_checker_is_told_by_its_behaviour() {
    for checker in [ICPC, TESTLIB] {
        let workspace = workspace();
        workspace
            .write("c.sh", checker)
            .expect("AC", "right.sh --checker c.sh");
        workspace
            .run("test wrong.sh --checker c.sh")
            .exits(1)
            .says("1 and 1 do not make 5");
        workspace
            .write("tribunal.yaml", "checker: c.sh")
            .expect("AC", "right.sh");
        workspace
            .run("stress right.sh --spec 'N; where 1 <= N <= 9' --iterations 20")
            .exits(0);
        assert_eq!(
            workspace.json("stress wrong.sh --spec 'N; where 2 <= N <= 9'")["input"],
            "3\n"
        );
    }
}

#[test]
fn each_exit_code_means_what_its_protocol_says() {
    let workspace = workspace();
    for (protocol, script, verdict) in [
        ("icpc", "exit 0", "JE"),
        ("icpc", "exit 1", "JE"),
        ("icpc", "exit 43", "WA"),
        ("testlib", "exit 2", "WA"),
        ("testlib", "exit 8", "WA"),
        ("testlib", "exit 3", "JE"),
        ("testlib", "exit 42", "JE"),
        (
            "testlib",
            "echo 'Traceback (most recent call last):' >&2; exit 1",
            "JE",
        ),
        (
            "testlib",
            "echo 'partially correct (0) poor' >&2; exit 0",
            "WA",
        ),
        (
            "testlib",
            "echo 'partially correct (50) half' >&2; exit 50",
            "WA",
        ),
        ("testlib", "echo 'points 0.5' >&2; exit 7", "JE"),
        ("oj", "exit 5", "WA"),
        ("oj", "kill -ABRT $$", "JE"),
    ] {
        workspace.write("c.sh", script).expect(
            verdict,
            &format!("right.sh --checker c.sh --protocol {protocol}"),
        );
    }
}

#[test]
fn a_quoted_output_does_not_pass_for_the_words_of_the_checker() {
    let workspace = workspace();
    workspace.write("c.sh", "echo 'no, it was:' >&2; cat $2 >&2; exit 1");
    for words in [
        "partially correct (100)",
        "partially correct (1)",
        "Traceback (most recent call last):",
        "ImportError: x",
    ] {
        workspace
            .write("a.sh", format!("echo '{words}'"))
            .expect("WA", "a.sh --checker c.sh");
    }
}

#[test]
fn contestants_see_the_team_message_and_not_the_judge_message() {
    let validator =
        "printf 'jury\\nonly' > $3judgemessage.txt; echo try again > $3teammessage.txt; exit 43";
    let workspace = package("validation: custom", "output_validators", validator);
    workspace
        .write("p/data/sample/1.in", "5")
        .write("p/data/sample/1.ans", "")
        .write("class/kim/p.sh", "");
    workspace.run("grade class -p p --out out").exits(0);
    workspace
        .run("test wrong.sh -p p --gradescope out/scope.json")
        .says("jury");
    for file in ["out/feedback/kim.txt", "out/scope.json"] {
        let text = std::fs::read_to_string(workspace.path(file)).unwrap();
        assert!(
            text.contains("try again") && !text.contains("only") && !text.contains("jury"),
            "{text}"
        );
    }
}

#[test]
fn the_validator_of_a_package_is_found_in_either_format_and_gets_its_arguments() {
    let fussy = format!("[ \"$4|$5\" = 'a|b c' ] || exit 1\n{ICPC}");
    let legacy = package("validation: custom", "output_validators/sum", ICPC);
    let current = package(
        "problem_format_version: 2025-09\nconstants: {first: a}",
        "output_validator",
        &fussy,
    );
    current.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: ['{{first}}', b c]",
    );
    for workspace in [legacy, current] {
        workspace.expect("AC", "right.sh -p p");
        workspace.expect("WA", "wrong.sh -p p");
        workspace.expect("WA", "right.sh -p p --compare tokens");
    }
    package("", "output_validators/sum", ICPC)
        .run("test right.sh -p p")
        .exits(1)
        .says("is not used");
}

#[test]
fn a_checker_that_never_ends_is_stopped_once_and_charged_to_nobody() {
    let workspace = package(
        "validation: custom\nlimits: {validation_time: 0.1}",
        "output_validators",
        "while :; do :; done",
    );
    workspace
        .write("p/data/secret/2.in", "5\n")
        .write("p/data/secret/2.ans", "");
    assert_eq!(
        column(
            &workspace.run("test right.sh -p p --json").exits(3).json()["cases"],
            "verdict"
        ),
        "JE SKIP"
    );
    let graded = workspace
        .write("class/kim/p.sh", "echo 1 4")
        .run("grade class -p p --json")
        .exits(3)
        .json();
    assert!(graded["results"][0]["verdict"] == "JE" && graded["results"][0]["score"].is_null());
}

#[test]
fn a_checker_is_confined_and_cannot_pass_a_link_off_as_its_message() {
    let workspace = workspace();
    let secret = workspace.write("secret", "private words").path("secret");
    let script = format!(
        "cat {0} >&2; ln -s {0} \"$3judgemessage.txt\"; exit 43",
        secret.display()
    );
    let run = workspace
        .write("c.sh", script)
        .run("test right.sh --checker c.sh");
    assert!(!run.exits(1).stdout.contains("private words"));
}

#[test]
fn verify_tries_the_validator_on_the_outputs_in_the_package() {
    let workspace = package("problem_format_version: 2025-09", "output_validator", ICPC);
    workspace.write("p/submissions/accepted/a.sh", "read n; echo $n 0");
    workspace.write_all(
        "p/data/invalid_output",
        &[("1.in", "5"), ("1.ans", "2 3"), ("1.out", "1 1")],
    );
    workspace.write_all(
        "p/data/valid_output",
        &[("1.in", "5"), ("1.ans", "2 3"), ("1.out", "1 4")],
    );
    workspace.run("verify p").exits(0);
    workspace
        .write("p/data/invalid_output/1.out", "4 1")
        .run("verify p")
        .exits(1)
        .says("invalid_output/1.out is accepted");
}

/// First the program encodes a number; run afresh, it must decode it.
const TWO_PASSES: &str = r#"read task n < "$1"; read said
if [ $task = encode ]; then echo $n > "$3/original"; echo decode $said > "$3nextpass.in"; exit 42; fi
read original < "$3/original"; [ "$said" = $original ] && exit 42; exit 43"#;

#[test]
fn a_multi_pass_problem_runs_the_program_afresh_for_each_pass() {
    let metadata = "problem_format_version: 2025-09\ntype: multi-pass";
    let workspace = package(metadata, "output_validator", TWO_PASSES);
    workspace.write("p/data/secret/1.in", "encode 5\n");
    workspace
        .write("a.sh", "read task n; echo $((-n))")
        .expect("AC", "a.sh -p p");
    let remembers =
        "read task n; if [ $task = encode ]; then echo $n > kept; echo 0; else cat kept; true; fi";
    workspace
        .write("b.sh", remembers)
        .run("test b.sh -p p")
        .exits(1)
        .says("in pass 2")
        .says("decode 0");
    for endless in [
        "echo x > $3nextpass.in; exit 42",
        "echo x > $3nextpass.in; exit 43",
    ] {
        workspace
            .write("p/output_validator/check.sh", endless)
            .expect("JE", "right.sh -p p");
    }
}

#[test]
fn a_checker_in_tribunal_yaml_is_looked_for_beside_that_file() {
    let workspace = Workspace::new();
    workspace.write_all(
        ".",
        &[
            ("p/1.in", "5\n"),
            ("p/1.ans", "2 3\n"),
            ("a.sh", "echo 2 3"),
            ("c.sh", TESTLIB),
        ],
    );
    workspace
        .write("p/tribunal.yaml", "checker: ~/c.sh")
        .run("test a.sh -p p")
        .exits(2)
        .says("p/tribunal.yaml: the checker `~/c.sh` does not exist")
        .says("`~` and variables are not expanded");
    workspace.expect("AC", "a.sh -p p --checker c.sh");
    workspace
        .write("p/tribunal.yaml", "checker: c.sh")
        .run("test a.sh -p p")
        .exits(0)
        .says("the one in the current folder is used");
}

#[test]
fn a_packages_own_interactor_satisfies_interactive_in_tribunal_yaml() {
    Workspace::new()
        .write_all(
            ".",
            &[
                ("p/problem.yaml", "validation: custom interactive"),
                ("p/tribunal.yaml", "interactive: true"),
                ("p/output_validators/talk.sh", "read word; exit 42"),
                ("p/data/secret/1.in", "1\n"),
                ("p/data/secret/1.ans", "1\n"),
                ("a.sh", "echo 1"),
            ],
        )
        .expect("AC", "a.sh -p p");
}
