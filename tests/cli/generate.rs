//! `tribunal gen`: inputs by seed, size and shape, and a package's generated cases.

use crate::support::{Workspace, in_repository};
use std::fs;

const BUNDLED: [&str; 3] = ["pipemoves", "queenmoves", "rookpath"];

#[test]
fn the_seed_decides_the_input() {
    let workspace = Workspace::new();
    let input = |seed: u32| {
        workspace
            .run(&format!("gen queenmoves --seed {seed}"))
            .exits(0)
            .stdout
            .clone()
    };
    assert_eq!(input(1), input(1));
    assert_ne!(input(1), input(2));
}

#[test]
fn size_and_shape_are_obeyed() {
    let workspace = Workspace::new();
    let board = workspace.run("gen queenmoves --seed 1 --size 3 --shape open");
    assert!(
        board.exits(0).stdout.starts_with("3 3 3\n...\n...\n...\n"),
        "{board:?}"
    );
    let largest = workspace
        .run("gen --spec 'N; A[N]; where 1 <= N <= 4; 1 <= A <= 7' --size max --shape max");
    assert_eq!(largest.exits(0).stdout, "4\n7 7 7 7\n");
    workspace
        .run("gen queenmoves --shape round")
        .exits(2)
        .says("choose one of open");
}

#[test]
fn written_cases_have_the_references_answers() {
    let workspace = Workspace::new();
    workspace
        .run("gen rookpath --seed 5 -n 3 --out test")
        .exits(0)
        .says("test/gen-5-3.in");
    let solution = in_repository("solutions/rookpath/accepted/matrix_power.rs");
    assert_eq!(
        workspace.expect("AC", &format!("'{solution}'"))["cases"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn the_bundled_cases_are_rebuilt_byte_for_byte() {
    for problem in BUNDLED {
        Workspace::new()
            .run(&format!("gen {problem} --check"))
            .exits(0)
            .says("byte for byte the same");
    }
}

#[test]
fn a_changed_case_is_noticed_and_rebuilt() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace
        .write("p/problem.yaml", "name: Echo\n")
        .write("p/tribunal.yaml", "generated:\n  secret/1: echo.c 7\n")
        .write(
            "p/generators/echo.c",
            "#include <stdio.h>\nint main(int c, char **v) { puts(v[1]); }",
        )
        .write("p/data/secret/1.in", "8\n")
        .write("p/data/secret/1.ans", "8\n");
    workspace
        .run("gen p --reference cat --check")
        .exits(1)
        .says("secret/1.in would change");
    workspace
        .run("gen p --reference cat --rebuild")
        .exits(0)
        .says("secret/1.ans rewritten");
    assert_eq!(
        fs::read_to_string(workspace.path("p/data/secret/1.ans")).unwrap(),
        "7\n"
    );
}

#[test]
fn a_rebuilt_case_is_answered_with_its_own_arguments_and_files() {
    needs!("bash");
    let workspace = Workspace::new();
    workspace
        .write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nname: Echo\n",
        )
        .write("p/tribunal.yaml", "generated:\n  secret/a: one.sh\n")
        .write("p/generators/one.sh", "echo 1")
        .write("p/data/secret/a.files/note", "kept\n")
        .write("reference.sh", "echo $1; cat note");
    for name in ["a", "b"] {
        workspace
            .write(format!("p/data/secret/{name}.in"), "1\n")
            .write(format!("p/data/secret/{name}.ans"), "old\n")
            .write(
                format!("p/data/secret/{name}.yaml"),
                format!("args: [{name}]\n"),
            );
    }
    workspace
        .run("gen p --reference reference.sh --rebuild")
        .exits(0);
    assert_eq!(workspace.read("p/data/secret/a.ans"), "a\nkept\n");
}

#[test]
fn every_bundled_case_is_valid_under_its_spec() {
    for problem in BUNDLED {
        let settings =
            fs::read_to_string(in_repository(&format!("problems/{problem}/tribunal.yaml")))
                .unwrap();
        let block = settings
            .lines()
            .skip_while(|line| *line != "spec: |")
            .skip(1);
        let spec: Vec<&str> = block.take_while(|line| line.starts_with(' ')).collect();
        let workspace = Workspace::new();
        workspace.write("input.spec", spec.join("\n"));
        let mut inputs = 0;
        for entry in walkdir::WalkDir::new(in_repository(&format!("problems/{problem}/data"))) {
            let path = entry.unwrap().into_path();
            let is_case = path.components().any(|part| {
                ["sample", "secret"]
                    .map(Some)
                    .contains(&part.as_os_str().to_str())
            });
            if is_case && path.extension().is_some_and(|ending| ending == "in") {
                // Without the problem there is no validator, so the spec alone decides.
                workspace
                    .run(&format!(
                        "stress -c true --reference true --spec input.spec --from '{}'",
                        path.display()
                    ))
                    .exits(0);
                inputs += 1;
            }
        }
        assert!(inputs > 40, "{problem}");
    }
}

#[test]
fn a_case_that_cannot_be_written_in_full_leaves_no_file() {
    needs!("bash", "unshare");
    let workspace = Workspace::new();
    workspace
        .write("long.sh", "seq 30000")
        .write("disk/.keep", "");
    // The small disk exists only in this command's own mount namespace.
    let script = "mount -t tmpfs -o size=32k tmpfs disk || exit 77
        \"$0\" gen --spec 'N; where 1 <= N <= 9' --reference long.sh --out disk; ls -A disk";
    let mut command = std::process::Command::new("unshare");
    command
        .args(["-rm", "bash", "-c", script, crate::support::TRIBUNAL])
        .current_dir(workspace.path(""))
        .env("XDG_CACHE_HOME", workspace.path("cache"));
    let run = crate::support::Run::of(&mut command);
    if run.code != Some(0) {
        return crate::support::skip("this machine allows no mount namespace");
    }
    assert_eq!(run.says("No space left").stdout, "");
}
