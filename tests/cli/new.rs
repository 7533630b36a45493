//! `tribunal new`.

use crate::support::Workspace;

#[test]
fn each_kind_verifies_without_a_warning_in_rust() {
    each_kind_verifies("", ".rs");
}

#[test]
fn each_kind_verifies_without_a_warning_in_cpp() {
    needs!("c++");
    each_kind_verifies("--lang cpp", ".cpp");
}

#[test]
fn each_kind_verifies_without_a_warning_in_python() {
    needs!("python3");
    each_kind_verifies("--lang python", ".py");
}

fn each_kind_verifies(flag: &str, extension: &str) {
    let workspace = Workspace::new();
    for kind in [
        "plain",
        "checker",
        "interactive",
        "multi-pass",
        "subtasks",
        "subtasks,checker",
    ] {
        let made = workspace.run(&format!("new {kind} --kind {kind} {flag}"));
        made.says(extension);
        let problem = &workspace
            .run(&format!("verify {kind} --json"))
            .exits(0)
            .json()["problems"][0];
        assert!(
            problem["validated"] == true && problem["submissions"].as_array().unwrap().len() == 2
        );
        assert_eq!(problem["warnings"], serde_json::json!([]), "{kind}");
        let last = made.exits(0).stdout.lines().last().unwrap();
        workspace
            .run(last.trim().strip_prefix("tribunal ").unwrap())
            .exits(1)
            .says("WA");
    }
}

#[test]
fn new_takes_any_name_and_overwrites_nothing() {
    let workspace = Workspace::new();
    workspace.run("new 'a: \"b\" #1'").exits(0);
    assert_eq!(workspace.json("show 'a: \"b\" #1'")["title"], "a: \"b\" #1");
    workspace.write("taken/notes.txt", "mine");
    for name in ["taken", "taken/notes.txt"] {
        workspace
            .run(&format!("new {name}"))
            .exits(2)
            .says("already exists");
    }
    assert!(!workspace.path("taken/problem.yaml").exists());
}
