//! A setter states the constraints once, in the spec.

use crate::support::Workspace;

const SETTINGS: &str = "spec: 'N K; A[N]; where 1 <= N <= 1000; 1 <= K, A <= 10^9'\nvalidate_with_spec: true\nsubtasks: {secret/small: N <= 3; A <= 5}\n";

fn problem(more_settings: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write_all(
        "p",
        &[
            (
                "problem.yaml",
                "problem_format_version: 2025-09\nlimits: {time_limit: 30}",
            ),
            ("tribunal.yaml", &format!("{SETTINGS}{more_settings}")),
            ("submissions/accepted/a.sh", "read n k; echo $n"),
            ("data/secret/small/1.in", "1 1\n1\n"),
            ("data/secret/small/1.ans", "1\n"),
        ],
    );
    workspace
}

#[test]
fn the_spec_validates_each_subtask_and_the_spacing() {
    needs!("bash");
    let workspace = problem("");
    workspace
        .write("p/data/invalid_input/1.in", "0 1\n\n")
        .write("p/data/invalid_input/2.in", "1  1\n1\n");
    workspace
        .run("verify p")
        .exits(0)
        .says("1 input valid, 2 invalid ones refused")
        .says("no case of secret/small reaches N = 3");
    for (input, fault) in [
        ("1 1\n6\n", "`A <= 5` of its subtask"),
        ("1 1\n1 \n", "line 2 ends with a space"),
        ("1 1\r\n1\r\n", "line 1 "),
        ("1 1\n1\n\n", "line 3 is blank"),
        ("\u{feff}1 1\n1\n", "expected an integer"),
    ] {
        workspace
            .write("p/data/secret/small/1.in", input)
            .run("verify p")
            .exits(1)
            .says(fault);
    }
    workspace
        .write("p/tribunal.yaml", SETTINGS.replace("small:", "tiny:"))
        .run("verify p")
        .exits(1)
        .says("`secret/tiny` under `subtasks` is no group");
    workspace
        .write("p/tribunal.yaml", SETTINGS.replace("N <= 3", "M <= 3"))
        .run("verify p")
        .exits(2)
        .says("(subtask secret/small):1:1");
}

#[test]
fn a_recipe_draws_what_gen_prints_within_its_subtask_and_keeps_its_bytes() {
    needs!("bash");
    let workspace = problem(
        "generated:\n  secret/small/2: spec --seed 7 --size max\n  secret/tail/1: spec --seed=7 --size N=4 --shape descending\n",
    );
    workspace
        .run("gen p --check")
        .exits(1)
        .says("secret/tail/1.in");
    workspace.run("gen p --rebuild").exits(0);
    let large = workspace.read("p/data/secret/tail/1.in");
    assert_eq!(
        workspace
            .run("gen p --seed 7 --size N=4 --shape descending")
            .stdout,
        large
    );
    // Packages rely on these bytes in every later release.
    assert_eq!(
        [workspace.read("p/data/secret/small/2.in"), large],
        [
            "3 1000000000\n2 1 5\n",
            "4 359364369\n1000000000 666666667 333333334 1\n"
        ]
    );
    workspace.run("gen p --check").exits(0);
    for (recipe, cause) in [
        ("spec --size 3", "no --seed"),
        ("spec --seed 1 --size N=4", "N cannot be 4"),
        ("spec N=4", "`N=4` is not --seed"),
    ] {
        problem(&format!("generated: {{secret/small/2: {recipe}}}"))
            .run("gen p --check")
            .exits(2)
            .says("secret/small/2")
            .says(cause);
    }
}

#[test]
fn a_named_size_sets_or_caps_one_variable() {
    needs!("bash");
    let workspace = problem("");
    let first_line = |flags: &str| -> Vec<u64> {
        let run = workspace.run(&format!("gen p --seed 1 {flags}"));
        run.exits(0)
            .stdout
            .lines()
            .next()
            .unwrap()
            .split(' ')
            .map(|word| word.parse().unwrap())
            .collect()
    };
    assert!(matches!(
        first_line("--size N=500")[..],
        [500, 1000..=1_000_000_000]
    ));
    assert_eq!(first_line("--size 5 --size N=max"), [1000, 5]);
    workspace
        .run("gen p --size M=5")
        .exits(2)
        .says("choose one of N, K");
    workspace
        .run("gen p --size N=4 --out p/data/secret/small")
        .exits(2)
        .says("the spec allows 1 to 3");
    workspace
        .write("long.sh", "read n k; [ $n -le 2 ] && echo $n")
        .write("large.sh", "read n k; [ $k -le 2 ] && echo $n");
    workspace
        .run("stress long.sh -p p --max-size N=2 --iterations 300")
        .exits(0);
    workspace
        .run("stress large.sh -p p --max-size N=2 --iterations 300")
        .exits(1);
    let timed = workspace.run("time long.sh -p p --max-size N=2 --worst --budget 3s");
    assert!(timed.exits(0).stdout.contains("N=2"), "{timed:?}");
}
