//! Polygon packages, the standard checkers, and data that must be generated.

use crate::support::Workspace;
use serde_json::Value;
use std::fs;

const NCMP: &str = r#"<checker name="std::ncmp.cpp" type="testlib"/>"#;
const DOUBLE: &str = "read n; echo $((2 * n))\n";

/// The problem is to double a number. `gen` prints its argument, untidily.
fn package(testset: &str, assets: &str) -> Workspace {
    let workspace = Workspace::new();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double"><names><name language="english" value="Twice &amp; more"/></names>
<judging input-file="" output-file="" run-count="1"><testset name="tests">
<time-limit>3000</time-limit><memory-limit>134217728</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
{testset}</testset></judging>
<files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
<assets>{assets}</assets>
<properties><property name="tests-wellformed" value="true"/></properties></problem>"#
    );
    workspace
        .write("p/problem.xml", xml)
        .write("p/files/gen.sh", "echo; echo \" $1 \"; echo\n");
    workspace
        .write("p/solutions/main.sh", DOUBLE)
        .write("a.sh", DOUBLE);
    workspace
}

fn solution(tag: &str, file: &str) -> String {
    format!(r#"<solution tag="{tag}"><source path="solutions/{file}"/></solution>"#)
}

fn standard(testset: &str) -> Workspace {
    package(
        testset,
        &format!(
            "{NCMP}<solutions>{}</solutions>",
            solution("main", "main.sh")
        ),
    )
}

fn edit(workspace: &Workspace, old: &str, new: &str) {
    let xml = fs::read_to_string(workspace.path("p/problem.xml")).unwrap();
    assert!(xml.contains(old), "no {old}");
    workspace.write("p/problem.xml", xml.replace(old, new));
}

fn verdicts(document: &Value) -> Vec<&str> {
    document["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["verdict"].as_str().unwrap())
        .collect()
}

#[test]
fn a_standard_checker_goes_by_its_name() {
    let workspace = Workspace::with_case("", "3 1 2\n");
    workspace.expect("AC", "-c 'echo 1 2 3' --checker uncmp");
    workspace.expect("WA", "-c 'echo 1 2 3' --checker std::ncmp.cpp");
    workspace
        .run("test -c 'echo 3 1 2' --checker yesno")
        .exits(3)
        .says("where yesno needs YES or NO");
    workspace.write("tribunal.yaml", "checker: rcmp4\n");
    workspace.expect("AC", "-c 'echo 3 1 2.00001'");
    workspace.expect("WA", "-c 'echo 3 1 2.00001' -e 1e-9");
}

#[test]
fn a_standard_package_gets_its_data_and_stays_untouched() {
    let workspace =
        standard(r#"<tests><test method="manual"/><test cmd="gen 21" sample="true"/></tests>"#);
    workspace.write("p/tests/01", "5\r\n");
    let document = workspace.expect("AC", "a.sh -p p");
    assert_eq!(
        (
            document["time_limit_ms"].as_f64(),
            verdicts(&document).len()
        ),
        (Some(3000.0), 2)
    );
    workspace.expect(
        "AC",
        r#"-c '[ "$(tr " \n" _/)" = 21/ ] && echo 42' -p p --samples"#,
    );
    workspace
        .run("show p")
        .exits(0)
        .says("Twice & more")
        .says("42");
    assert_eq!(fs::read_dir(workspace.path("p/tests")).unwrap().count(), 1);

    // The flags are for the submission: the main solution still prints its answers.
    workspace.write("p/files/gen.sh", "echo 4\n");
    workspace.expect("AC", "-c 'echo 8 > out' -p p --samples --output-file out");
    workspace.write("p/solutions/main.sh", "echo 0\n");
    workspace.expect("WA", "a.sh -p p");
}

#[test]
fn one_run_of_a_generator_may_write_several_tests() {
    let workspace = standard(
        r#"<tests><test cmd="gen" from-file="1"/><test cmd="gen" from-file="2"/></tests>"#,
    );
    workspace.write("p/files/gen.sh", "echo 7 > 1; echo 8 > 02; echo noise\n");
    assert_eq!(
        verdicts(&workspace.json("test -c 'echo 16' -p p")),
        ["WA", "AC"]
    );
    workspace.write(
        "p/files/gen.sh",
        format!("echo 7 > 1; ln -s {} 2\n", workspace.path("a.sh").display()),
    );
    workspace
        .run("test a.sh -p p")
        .exits(3)
        .says("of test 02 wrote no file `2`");
}

#[test]
fn data_that_cannot_be_made_is_never_the_submissions_fault() {
    let workspace = standard(r#"<tests><test cmd="gen 1"/></tests>"#);
    workspace.write("p/solutions/main.sh", "exit 5\n");
    workspace
        .run("test a.sh -p p")
        .exits(3)
        .says("solutions/main.sh gets RE on test 01");
    workspace.write("p/files/gen.sh", "echo no luck >&2; exit 1\n");
    workspace
        .run("test a.sh -p p")
        .exits(3)
        .says("gen.sh 1` of test 01 failed")
        .says("no luck");
    edit(&workspace, r#"gen.sh""#, r#"gen.sh" type="pas.dpr""#);
    workspace
        .run("test a.sh -p p")
        .exits(2)
        .says("gen.sh")
        .says("Delphi is not supported");
    fs::remove_file(workspace.path("p/solutions/main.sh")).unwrap();
    workspace
        .run("test a.sh -p p")
        .exits(2)
        .says("no main solution");
}

#[test]
fn verify_holds_solutions_to_their_tags_and_inputs_to_the_validator() {
    let wrong = r#"<solution tag="wrong-answer"><source path="solutions/four.sh"/>
        <extra-tags><extra-tag group="small" tag="accepted"/></extra-tags></solution>"#;
    let others = [
        ("rejected", "crash.sh"),
        ("do-not-run", "crash.sh"),
        ("main", "main.sh"),
    ];
    let assets = format!(
        r#"{NCMP}<validators><validator><source path="files/v.sh"/></validator></validators>
        <solutions>{wrong}{}</solutions>"#,
        others.map(|(tag, file)| solution(tag, file)).concat()
    );
    let workspace = package(
        r#"<tests><test cmd="gen 2" group="small"/><test cmd="gen 30" group="large"/></tests>"#,
        &assets,
    );
    workspace
        .write("p/solutions/four.sh", "echo 4\n")
        .write("p/solutions/crash.sh", "exit 1\n");
    workspace.write(
        "p/files/v.sh",
        "read n; [ $2 = tests ] && [ $4 = large -o $n -lt 10 ]\n",
    );
    let run = workspace.run("verify p --json");
    assert_eq!(
        run.exits(0).json()["problems"][0]["submissions"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    workspace.write("p/solutions/four.sh", "echo 60\n");
    workspace.run("verify p").exits(1).says("four.sh");
    edit(&workspace, "large", "middle");
    workspace
        .run("verify p")
        .exits(1)
        .says("02 is not a valid input");
}

#[test]
fn a_faulty_description_is_refused_with_its_cause() {
    let circle = r#"<groups><group name="a"><dependencies><dependency group="a"/></dependencies></group></groups>"#;
    let grader =
        r#"<files><resources><file path="files/grader.cpp" for-types="cpp.*"/></resources>"#;
    for (old, new, cause) in [
        ("</problem>", "", "not well-formed XML"),
        (
            "<tests>",
            &"<tests>".repeat(600_000),
            "more than 500000 nodes",
        ),
        (
            "3000",
            "soon",
            "line 4, <time-limit>: `soon` is not a number",
        ),
        ("tests/%02d<", "../%02d<", "lies outside the package"),
        (
            "<tests>",
            "<test-count>2</test-count><tests>",
            "counts 2 tests, but lists 1",
        ),
        ("gen 1", "other 1", "`other` is not among"),
        (r#"cmd="gen 1""#, "", "no command makes them: 01"),
        ("<tests>", &format!("{circle}<tests>"), "form a circle"),
        (
            "<files>",
            grader,
            "`files/grader.cpp`, which is built into each submission, is missing",
        ),
    ] {
        let workspace = standard(r#"<tests><test cmd="gen 1" group="a"/></tests>"#);
        edit(&workspace, old, new);
        workspace
            .run("test a.sh -p p")
            .exits(2)
            .says("problem.xml")
            .says(cause);
    }
}

#[test]
fn a_package_is_not_judged_on_part_of_the_cases_that_it_lists() {
    let workspace = Workspace::new();
    let listing = "data:\n  sample:\n    data:\n      1: gen 1\n  secret:\n    data:\n      - small:\n          data:\n            - : gen 2\n            - random: {generate: 'gen {seed}', count: 2}\n";
    workspace
        .write("p/problem.yaml", "limits: {time_limit: 3}\n")
        .write("p/generators/generators.yaml", listing);
    let add = |case: &str| {
        workspace
            .write(format!("p/data/{case}.in"), "1\n")
            .write(format!("p/data/{case}.ans"), "2\n");
    };
    ["sample/1", "secret/1-small/1", "secret/1-small/2-random-1"]
        .into_iter()
        .for_each(add);
    workspace
        .run("test -c 'echo 2' -p p")
        .exits(2)
        .says("not in data/: secret/small/random")
        .says("bt generate");
    add("secret/1-small/3-random-2");
    workspace.expect("AC", "-c 'echo 2' -p p");
}

#[test]
fn groups_pay_by_their_policy_and_their_dependencies() {
    let workspace = standard(
        r#"<tests><test cmd="gen 1" group="a" points="20"/><test cmd="gen 2" group="a"/>
        <test cmd="gen 3" group="b" points="10"/><test cmd="gen 4" group="b" points="15"/>
        <test cmd="gen 5" group="c" points="5"/></tests><groups>
        <group name="c" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>
        <group name="a" points="20" points-policy="complete-group"/><group name="b" points-policy="each-test"/></groups>"#,
    );
    for (failing, score) in [(0, 50.0), (2, 25.0), (3, 40.0), (5, 45.0)] {
        let document = workspace.json(&format!(
            "test -c 'read n; echo $((n == {failing} ? 0 : 2 * n))' -p p"
        ));
        assert_eq!(
            [&document["score"], &document["max_score"]].map(Value::as_f64),
            [Some(score), Some(50.0)]
        );
    }
}

#[test]
fn an_interactors_log_is_what_the_checker_sees() {
    let workspace = standard(r#"<tests><test cmd="gen 6"/></tests>"#);
    edit(
        &workspace,
        "<assets>",
        r#"<assets><interactor><source path="files/talk.sh"/></interactor>"#,
    );
    workspace.write(
        "p/files/talk.sh",
        "cat $1; read reply; echo $((reply + 1)) > $2\n",
    );
    workspace.expect("AC", "a.sh -p p");
    workspace.expect("WA", "-c 'read n; echo 13' -p p");

    edit(
        &workspace,
        NCMP,
        r#"<checker type="testlib"><source path="files/check.sh"/></checker>"#,
    );
    workspace.write(
        "p/files/check.sh",
        "[ $(cat $3) = 13 ] || exit 3; [ $(cat $2) -ge 13 ]\n",
    );
    workspace.expect("AC", "-c 'read n; echo 99' -p p");
    workspace.expect("WA", "-c 'read n; echo 1' -p p");
}

#[test]
fn a_contest_stands_for_its_problems() {
    let workspace = standard(r#"<tests><test cmd="gen 1"/></tests>"#);
    workspace
        .write("c/contest.xml", "<contest/>")
        .write("c/problems/other/1.in", "")
        .write("c/problems/other/1.out", "");
    fs::rename(
        workspace.path("p"),
        workspace.path("c/problems/double-3$linux"),
    )
    .unwrap();
    assert_eq!(
        workspace.json("list c")["problems"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    workspace.run("list c").says("double ");
}

#[test]
fn a_statement_is_put_together_from_its_sections() {
    let workspace = standard(r#"<tests><test cmd="gen 1"/></tests>"#);
    let sections = [
        ("legend.tex", "Double it."),
        ("input.tex", "One number."),
        ("notes.tex", ""),
    ];
    let run = workspace
        .write_all("p/statement-sections/english", &sections)
        .run("show p");
    assert!(
        !run.exits(0)
            .says("Double it.")
            .says("Input")
            .says("One number.")
            .stdout
            .contains("Note")
    );
}

#[test]
fn points_on_a_test_that_is_worth_nothing_are_ignored() {
    let workspace = standard(
        r#"<tests><test cmd="gen 1" sample="true" points="0"/><test cmd="gen 2" points="10"/></tests>"#,
    );
    edit(
        &workspace,
        NCMP,
        r#"<checker type="testlib"><source path="files/check.sh"/></checker>"#,
    );
    workspace.write("p/files/check.sh", "echo 'points 5' >&2; exit 7");
    let document = workspace.json("test a.sh -p p");
    assert_eq!(
        (verdicts(&document)[0], document["score"].as_f64()),
        ("AC", Some(5.0))
    );
}
