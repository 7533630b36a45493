//! `grade --hack`: counterexamples are found, kept, and added as cases.

use super::class::{DOUBLES, GRADE, RIGHT, class, outcomes};
use crate::processes::Running;
use crate::support::Workspace;
use rustix::process::Signal;
use serde_json::json;

const LUCKY: &str = "read a b; [ $a -gt $b ] && echo 0 || echo $((a + b))";

/// `lucky` passes every case, but fails where the first number is the larger.
fn hackable() -> Workspace {
    let workspace = class();
    workspace.write(
        "sum/tribunal.yaml",
        "spec: a b where 1 <= a, b <= 9999\nreference: right.sh\n",
    );
    workspace
        .write("sum/right.sh", RIGHT)
        .write("class/lucky/sum.sh", LUCKY);
    workspace
}

#[test]
fn hacking_finds_who_only_seemed_right() {
    needs!("bash");
    let workspace = hackable();
    workspace.write("class/copycat/sum.sh", format!("{LUCKY} # copied"));
    assert_eq!(outcomes(&workspace.json(GRADE))["lucky"][0], "AC");
    // A right program would use up any budget, so the hack is found among the wrong ones alone.
    for name in ["lucky", "copycat"] {
        let source = workspace.read(format!("class/{name}/sum.sh"));
        workspace.write(format!("wrong/{name}/sum.sh"), source);
    }
    let found = workspace.json("grade wrong -p sum --out out --hack --hack-budget 600");
    assert_eq!(
        found["hacks"][0]["contestants"],
        json!(["copycat", "lucky"])
    );
    let hacked = workspace.json(&format!("{GRADE} --hack --hack-budget 0.1"));
    assert_eq!(
        (
            &outcomes(&hacked)["lucky"][0],
            &outcomes(&hacked)["twin"][0]
        ),
        (&json!("WA"), &json!("AC"))
    );
    assert_eq!(hacked["hacks"].as_array().unwrap().len(), 1);
    assert_eq!(
        hacked["hacks"][0]["contestants"],
        json!(["copycat", "lucky"])
    );
    assert_eq!(
        (
            workspace.read("out/hacks/sum/hack-1.in"),
            workspace.read("out/hacks/sum/hack-1.ans")
        ),
        ("2 1\n".into(), "3\n".into())
    );
}

#[test]
fn kept_hacks_follow_a_corrected_problem() {
    needs!("bash");
    let workspace = hackable();
    workspace
        .write("out/hacks/sum/hack-2.in", "0 0\n")
        .write("out/hacks/sum/hack-2.ans", "7\n");
    workspace
        .write("out/hacks/sum/hack-4.in", "9 2\n")
        .write("out/hacks/sum/hack-4.ans", "7\n");
    let run = workspace.run(&format!("{GRADE} --hack --hack-budget 0.1 --json"));
    let hacked = run.exits(0).says("this hack is left out").json();
    assert_eq!(outcomes(&hacked)["twin"][0], "AC");
    assert_eq!(
        (
            &hacked["hacks"][0]["input"],
            &hacked["hacks"][0]["contestants"]
        ),
        (&json!("9 2\n"), &json!(["lucky"]))
    );
    assert_eq!(workspace.read("out/hacks/sum/hack-4.ans"), "11\n");
    assert!(workspace.read("out/index.html").contains("<pre>9 2"));
}

#[test]
fn passing_a_hack_earns_nothing() {
    needs!("bash");
    let workspace = hackable();
    workspace
        .write("out/hacks/sum/hack-1.in", "9 2\n")
        .write("class/eleven/sum.sh", "echo 11");
    for scoring in ["cases", "groups"] {
        let hacked = workspace.json(&format!(
            "{GRADE} --hack --hack-budget 0.1 --scoring {scoring}"
        ));
        assert_eq!(outcomes(&hacked)["eleven"], json!(["WA", 0.0]), "{scoring}");
    }
}

#[test]
fn an_earlier_attempt_is_no_shelter_from_hacks() {
    needs!("bash");
    let workspace = hackable();
    workspace
        .write("out/hacks/sum/hack-1.in", "9 2\n")
        .write("canvas/kim_11_200_sum-1.sh", LUCKY);
    workspace.write(
        "canvas/kim_11_100_sum.sh",
        LUCKY.replace("echo 0", "echo 11"),
    );
    workspace.write("canvas/kim_11_300_sum-2.sh", DOUBLES);
    let hacked = workspace.json("grade canvas -p sum --out out --hack --hack-budget 600");
    assert_eq!(hacked["results"][0]["verdict"], "WA");
    assert_eq!(
        hacked["hacks"][0]["contestants"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn a_spec_from_the_statement_lowers_a_mark_only_with_a_validator() {
    needs!("bash");
    let statement = "The only line contains two integers a and b (1 ≤ a, b ≤ 9999).";
    let workspace = Workspace::new();
    workspace.write_all(
        "sum",
        &[
            ("problem.yaml", "name: Sum\n"),
            ("problem_statement/problem.md", statement),
            ("data/secret/1.in", "1 2\n"),
            ("data/secret/1.ans", "3\n"),
            ("submissions/accepted/right.sh", RIGHT),
        ],
    );
    workspace.write("class/lucky/sum.sh", LUCKY);
    let hack = "grade class -p sum -t 5 --out out --hack --hack-budget 600";
    let run = workspace.run(&format!("{hack} --json"));
    run.says("lower no mark").says("lucky/sum.sh");
    assert_eq!(outcomes(&run.json())["lucky"][0], "AC");
    assert_eq!(
        workspace.read("out/hacks/sum/unconfirmed/hack-1.in"),
        "2 1\n"
    );

    workspace.write("sum/input_validators/any.sh", "exit 42");
    assert_eq!(outcomes(&workspace.json(hack))["lucky"][0], "WA");
}

#[test]
fn an_interrupted_search_is_made_again() {
    needs!("bash", "sleep");
    let workspace = hackable();
    // It passes the cases and the search's first, tiny inputs.
    workspace.write(
        "late/kim/sum.sh",
        "read a b; [ $a -gt 5000 ] && exec sleep 240; echo $((a + b))",
    );
    for _ in 0..2 {
        let line = "grade late -p sum -t 200 -j 1 --out out --hack --hack-budget 600";
        let grading = Running::start(&mut workspace.command(line));
        grading.next_named("sleep", None);
        grading.send(Signal::INT);
        grading.finish().exits(130);
    }
}

#[test]
fn a_changed_validator_has_the_survivors_searched_again() {
    needs!("bash");
    let workspace = Workspace::new();
    workspace.write_all(
        "sum",
        &[
            ("problem.yaml", "name: Sum\n"),
            ("tribunal.yaml", "spec: a b where 1 <= a, b <= 2\n"),
            ("data/secret/1.in", "1 2\n"),
            ("data/secret/1.ans", "3\n"),
            ("input_validators/v.sh", "exit 42"),
            ("submissions/accepted/right.sh", RIGHT),
        ],
    );
    workspace.write("class/kim/sum.sh", RIGHT);
    let hack = "grade class -p sum -t 5 --out out --hack --hack-budget 1";
    assert_eq!(outcomes(&workspace.json(hack))["kim"][0], "AC");
    // No input is valid now. A new search warns of that however few inputs it gets to try.
    workspace.write("sum/input_validators/v.sh", "exit 43");
    workspace.run(hack).says("could not be stressed");
}
