//! `export`: the package must judge as its origin does.

use crate::package_programs::package;
use crate::support::Workspace;
use std::fs;
use std::os::unix::fs::symlink;

/// Asserts a shell solution's verdict on the origin `p` and on its export, and that the scores agree.
#[track_caller]
fn judged_alike(workspace: &Workspace, solution: &str, verdict: &str) {
    workspace.write("solution/a.sh", solution);
    let [before, after] = ["p", "out"]
        .map(|problem| workspace.expect(verdict, &format!("solution/a.sh -p {problem}")));
    for key in ["score", "max_score", "time_limit_ms", "memory_limit_kib"] {
        assert_eq!(before[key], after[key], "{key}");
    }
}

fn folder(settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("p/2.in", "2\r\n")
        .write("p/2.out", "Yes 0.5\n")
        .write("p/10.in", "10\n")
        .write("p/10.out", "Yes 0.5\n");
    workspace.write("p/tribunal.yaml", settings);
    workspace
}

#[test]
fn a_bundled_problem_takes_its_solutions_along() {
    let workspace = Workspace::new();
    workspace
        .run("export rookpath --out out")
        .exits(0)
        .says("9 solutions");
    assert!(
        workspace
            .path("out/input_validators/validate/build")
            .is_file()
    );
    workspace.expect(
        "AC",
        "out/submissions/accepted/reference.rs -p out --case sample/*",
    );
    workspace.run("gen -p out --seed 1").exits(0);
    workspace
        .run("export rookpath --out out")
        .exits(2)
        .says("already exists");
}

#[test]
fn a_zip_verifies_with_its_scripts_and_without_links() {
    let workspace = Workspace::new();
    workspace.run("new p --kind checker").exits(0);
    fs::rename(
        workspace.path("p/data/sample/1.in"),
        workspace.path("elsewhere.in"),
    )
    .unwrap();
    symlink(
        "../../../elsewhere.in",
        workspace.path("p/data/sample/1.in"),
    )
    .unwrap();
    workspace
        .run("export p --out made/out.zip")
        .exits(0)
        .says("elsewhere.in is copied in from outside");
    fs::remove_file(workspace.path("elsewhere.in")).unwrap();
    workspace
        .run("verify made/out.zip")
        .exits(0)
        .says("3 inputs valid");
}

#[test]
fn a_plain_folder_keeps_its_order_limits_and_comparison() {
    let workspace = folder("time_limit: 1.5\nmemory_limit: 100\ntolerance: 0.01\n");
    workspace
        .run("export p --out out")
        .exits(0)
        .says("no statement");
    assert_eq!(
        fs::read(workspace.path("out/data/secret/1-2.in")).unwrap(),
        b"2\n"
    );
    judged_alike(&workspace, "echo Yes 0.505", "AC");
    judged_alike(&workspace, "echo yes 0.5", "WA");
    judged_alike(&workspace, "read n; [ $n = 2 ]", "WA");
}

#[test]
fn a_testlib_checker_is_wrapped() {
    let workspace = folder("checker: check.c\nprotocol: testlib\n");
    workspace.write("p/codes.h", "#include <stdio.h>");
    workspace.write(
        "p/check.c",
        "#include \"codes.h\"\nint main(int c, char **v) { return fgetc(fopen(v[2], \"r\")) - '0'; }",
    );
    workspace.run("export p --out out").exits(0);
    for (code, verdict) in [(0, "AC"), (1, "WA"), (2, "WA"), (3, "JE")] {
        judged_alike(&workspace, &format!("echo {code}"), verdict);
    }
}

#[test]
fn legacy_subtasks_keep_their_scores() {
    let workspace = Workspace::new();
    workspace
        .write("p/problem.yaml", "type: scoring\nauthor: The jury\n")
        .write("p/.timelimit", "2");
    workspace.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample",
    );
    workspace.write(
        "p/data/secret/testdata.yaml",
        "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted",
    );
    for (group, points) in [("small", 40), ("wide", 60)] {
        let settings = format!("on_reject: break\ngrader_flags: min\naccept_score: {points}");
        workspace.write(format!("p/data/secret/{group}/testdata.yaml"), settings);
        workspace
            .write(format!("p/data/secret/{group}/1.in"), "\n")
            .write(format!("p/data/secret/{group}/1.ans"), group);
    }
    workspace
        .write("p/submissions/partially_accepted/wide.sh", "echo wide")
        .write("a.sh", "echo wide");
    workspace.run("export p --out out").exits(0);
    assert!(workspace.path("out/submissions/rejected/wide.sh").is_file());
    for problem in ["p", "out"] {
        let document = workspace.json(&format!("test a.sh -p {problem}"));
        assert!(
            document["score"] == 60.0 && document["max_score"] == 100.0,
            "{problem}: {document}"
        );
    }

    // Without `accept_if_any_accepted`, one failed subtask makes the whole score 0.
    workspace.write("p/data/secret/testdata.yaml", "grader_flags: first_error");
    assert_eq!(workspace.json("test a.sh -p p")["score"], 0.0);
    workspace
        .run("export p --out other")
        .exits(2)
        .says("forfeits the points of the other cases, as in the group `secret`")
        .says("accept_if_any_accepted");
}

#[test]
fn hints_and_full_feedback_are_kept() {
    let workspace = Workspace::new();
    workspace.write_all(
        "p/easy",
        &[
            ("1.in", "1\n"),
            ("1.out", "1\n"),
            ("test_group.yaml", "hint: Try one.\nfull_feedback: true"),
        ],
    );
    workspace.run("export p --out out").exits(0);
    let settings = workspace.read("out/data/secret/1.yaml");
    assert!(
        settings.contains("hint: Try one.") && settings.contains("full_feedback: true"),
        "{settings}"
    );
    let for_domjudge = workspace.run("export p --out other --format domjudge");
    for_domjudge.says("`hint` and `full_feedback` are left out");
}

#[test]
fn validators_that_differ_only_in_their_extension_are_both_kept() {
    let workspace = Workspace::new();
    workspace.write_all(
        "p",
        &[
            ("problem.yaml", ""),
            ("data/secret/1.in", "1\n"),
            ("data/secret/1.ans", "1\n"),
            ("input_validators/v.c", "#include \"bounds.h\""),
            ("input_validators/v.cpp", "#include \"bounds.h\""),
            ("input_validators/bounds.h", ""),
        ],
    );
    workspace.run("export p --out out").exits(0);
    for file in ["v/v.c", "_v/v.cpp"] {
        assert!(workspace.path("out/input_validators").join(file).is_file());
    }
}

#[test]
fn the_settings_of_tribunal_yaml_reach_the_package() {
    let workspace = package(&[("tribunal.yaml", "time_limit: 3\n")]);
    workspace.run("export p --out out").exits(0);
    fs::remove_file(workspace.path("out/tribunal.yaml")).unwrap();
    judged_alike(&workspace, "echo 6", "AC");
}

#[test]
fn what_would_judge_differently_is_refused_and_leaves_nothing() {
    for (settings, cause) in [
        ("compare: lines", "a comparison by lines"),
        ("input_file: in.txt", "a named file"),
        ("checker: cmp -s", "the command `cmp -s`"),
        ("checker: judge.c", "its protocol is not stated"),
    ] {
        let workspace = folder(settings);
        workspace
            .write("p/judge.c", "int main() {}")
            .run("export p --out out")
            .exits(2)
            .says(cause);
        assert!(!workspace.path("out").exists());
    }
    let workspace = folder("");
    workspace
        .write("p/3.in", "3\n")
        .run("export p --out out")
        .exits(2)
        .says("the case 3 has no answer");
}

#[test]
fn a_title_and_a_reference_are_exported_and_generated_cases_get_a_warning() {
    let workspace = package(&[("tribunal.yaml", "title: Renamed\n")]);
    workspace.run("export p --out out").exits(0);
    assert_eq!(workspace.json("show out")["title"], "Renamed");

    let workspace = folder("solutions: ours\nreference: accepted/b+.sh\ngenerated: {2: gen.sh}\n");
    workspace
        .write_all("p/ours/accepted", &[("a.sh", ""), ("b+.sh", "")])
        .run("export p --out out")
        .exits(0)
        .says("`generated` of tribunal.yaml is left out");
    assert!(
        workspace
            .read("out/tribunal.yaml")
            .contains("reference: accepted/b_.sh")
    );
    workspace
        .write("p/tribunal.yaml", "reference: ours/accepted/a.sh\n")
        .run("export p --out other")
        .exits(0);
    assert!(
        workspace
            .read("other/tribunal.yaml")
            .starts_with("# `reference` of tribunal.yaml is left out")
    );
}

#[test]
fn every_work_file_that_a_submission_sees_is_exported() {
    for version in ["legacy", "2025-09"] {
        let workspace = Workspace::new();
        let metadata = format!("problem_format_version: {version}\nlimits: {{time_limit: 9}}");
        let files = [
            ("problem.yaml", metadata.as_str()),
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", "a b\n"),
            ("data/secret/1.files/.hidden", "a\n"),
            ("data/secret/1.files/inner/plain", "b\n"),
        ];
        workspace.write_all("p", &files);
        fs::create_dir(workspace.path("p/data/secret/1.files/empty")).unwrap();
        workspace
            .run("export p --out out")
            .exits(0)
            .says("the empty folder data/secret/1.files/empty is left out");
        judged_alike(&workspace, "cat .hidden inner/plain", "AC");
    }
}

#[test]
fn domjudge_gets_its_own_layout_and_a_warning_of_lost_groups() {
    let workspace = Workspace::new();
    workspace.run("new p --kind checker,subtasks").exits(0);
    workspace.write(
        "p/submissions/accepted/several/main.rs",
        workspace.read("p/submissions/accepted/last_largest.rs"),
    );
    workspace
        .run("export p --format domjudge --out p.zip")
        .exits(0)
        .says("the groups and their points are dropped");
    let zip = zip::ZipArchive::new(std::fs::File::open(workspace.path("p.zip")).unwrap()).unwrap();
    for name in [
        ".timelimit",
        "problem.yaml",
        "output_validators/validator/build",
        "problem_statement/problem.html",
        "submissions/accepted/several/",
        "data/sample/1.in",
    ] {
        assert!(zip.index_for_name(name).is_some(), "{name}");
    }
    workspace.run("verify p.zip").exits(0);

    workspace.write_all(
        "q",
        &[
            ("1.in", "1"),
            ("1.out", "0.5"),
            ("tribunal.yaml", "time_limit: 1500ms\ntolerance: 1e-6"),
        ],
    );
    workspace.run("export q --format domjudge --out r").exits(0);
    assert_eq!(workspace.read("r/.timelimit"), "1.5\n");
    assert!(
        workspace
            .read("r/problem.yaml")
            .contains("float_absolute_tolerance 1e-6")
    );
    workspace
        .write("q/include/c/a.c", "")
        .run("export q --format domjudge --out s")
        .exits(2)
        .says("built into each submission");
}

#[test]
fn groups_are_never_flattened_in_silence() {
    let workspace = Workspace::new();
    workspace.write_all(
        "p",
        &[
            ("problem.yaml", "name: Sum"),
            (".timelimit", "1"),
            ("data/secret/small/1.in", "1"),
            ("data/secret/small/1.ans", "1"),
        ],
    );
    for format in ["icpc", "domjudge"] {
        workspace
            .run(&format!("export p --format {format} --out {format}"))
            .exits(0)
            .says("the group `secret/small` are moved");
    }
}
