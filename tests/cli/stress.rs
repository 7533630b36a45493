//! `tribunal stress`: what it finds, how far it shrinks, and whom it blames.

use crate::support::{Run, Workspace, in_repository};
use serde_json::Value;
use std::fs;

const SPEC: &str = "--spec 'N; A[N]; where 1 <= N <= 1000; 0 <= A <= 1000'";
/// Prints the sum of an array. Each bug is a statement put in place of `BUG`.
const SUM: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main() {
    int n, a; long sum = 0;
    for (scanf("%d", &n); n-- && scanf("%d", &a) == 1;) { sum += a; BUG; }
    printf("%ld\n", sum);
}"#;
/// Ten numbers, or as many as its second argument says.
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    srand(atoi(words[1]));
    int n = count > 2 ? atoi(words[2]) : 10;
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 1000, n ? ' ' : '\n');
}"#;
const VALIDATOR: &str = r#"#include <stdio.h>
int main() {
    int n, a;
    if (scanf("%d", &n) != 1 || n < 2) return 43;
    while (n--) if (scanf("%d", &a) != 1 || a < 1 || getchar() != (n ? ' ' : '\n')) return 43;
    return getchar() == EOF ? 42 : 43;
}"#;
const OVER_500: &str = "if (a > 500) sum++";

fn workspace(bug: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("a.c", SUM.replace("BUG", bug))
        .write("right.c", SUM.replace("BUG", ""));
    workspace
        .write("gen.c", GENERATOR)
        .write("valid.c", VALIDATOR);
    workspace
}

/// The budget is so large that shrinking always runs to its end.
fn stress(workspace: &Workspace, arguments: &str) -> Run {
    workspace.run(&format!(
        "stress a.c --reference right.c --seed 1 --shrink-budget 600 {arguments}"
    ))
}

fn found(workspace: &Workspace, arguments: &str) -> Value {
    stress(workspace, &format!("--iterations 3000 --json {arguments}"))
        .exits(1)
        .json()
}

#[test]
fn a_bundled_problem_gives_a_tiny_board_with_its_difference_and_replay() {
    let wrong = in_repository("solutions/queenmoves/wrong_answer/jumps_obstacles.rs");
    let run = Workspace::new().run(&format!(
        "stress '{wrong}' -p queenmoves --iterations 3000 --seed 1 --shrink-budget 600"
    ));
    run.exits(1)
        .says("│ 1 3 ")
        .says(".#.")
        .says("- 0")
        .says("+ 1")
        .says("replay: tribunal stress");
}

#[test]
fn the_same_seed_gives_the_same_counterexample_for_any_number_of_jobs() {
    needs!("gcc");
    let workspace = workspace(OVER_500);
    let [one, three] = [1, 3].map(|jobs| found(&workspace, &format!("{SPEC} -j {jobs}")));
    for field in [
        "verdict",
        "input",
        "expected",
        "actual",
        "iterations",
        "original_bytes",
    ] {
        assert_eq!(one[field], three[field], "{field}");
    }
    assert_eq!(one["input"], "1\n501\n");
    assert_eq!(
        (&one["expected"], &one["actual"]),
        (&"501\n".into(), &"502\n".into())
    );
    assert_eq!(one["shrink_finished"], true);
}

#[test]
fn an_overflow_is_shrunk_to_a_few_large_numbers() {
    needs!("gcc");
    let workspace = workspace("sum %= 4096");
    workspace.write("big.in", format!("200\n{}30\n", "30 ".repeat(199)));
    let document = found(&workspace, &format!("{SPEC} --from big.in"));
    // Four numbers below 1000 and a fifth of three digits, or 1000 once and a fifth of two.
    assert_eq!(document["input"].as_str().unwrap().len(), 22, "{document}");
}

#[test]
fn two_numbers_that_add_up_to_the_modulus_are_found_and_traded() {
    needs!("gcc");
    let workspace = workspace("if (sum == 1000000007) sum = 0");
    let document = found(&workspace, "--spec 'N; A[N]; where N = 2; 1 <= A <= 10^9'");
    assert_eq!(
        document["input"].as_str().unwrap().len(),
        "2\n9 999999998\n".len(),
        "{document}"
    );
}

#[test]
fn the_size_of_the_sandbox_is_not_charged_under_a_tight_memory_limit() {
    needs!("gcc");
    let search = format!("stress a.c --reference right.c {SPEC} --iterations 5 -m 8");
    workspace("").run(&search).exits(0).says("No failure");
}

#[test]
fn crashes_endless_loops_and_hoarding_are_found_and_shrunk() {
    needs!("gcc");
    for (verdict, bug, limit) in [
        ("RE", "abort()", ""),
        ("TLE", "for (volatile int i = 0;;) i = 1", "-t 100ms"),
        (
            "MLE",
            "for (;;) *(volatile char *)malloc(4000) = 1",
            "-m 16",
        ),
    ] {
        let workspace = workspace(&format!("if (a == 7) {bug}"));
        workspace.write("big.in", "4\n120 7 33 9\n");
        let document = found(&workspace, &format!("{SPEC} --from big.in {limit}"));
        assert_eq!(
            (&document["verdict"], &document["input"]),
            (&verdict.into(), &"1\n7\n".into())
        );
    }
}

#[test]
fn a_generators_input_is_edited_only_where_a_validator_agrees() {
    needs!("gcc");
    let workspace = workspace(OVER_500);
    let edited = found(&workspace, "--gen gen.c --validator valid.c");
    assert!(
        ["2\n1 501\n", "2\n501 1\n"].contains(&edited["input"].as_str().unwrap()),
        "{edited}"
    );
    let regenerated = found(&workspace, "--gen gen.c");
    assert!(
        regenerated["input"].as_str().unwrap().starts_with("10\n"),
        "{regenerated}"
    );
}

#[test]
fn a_size_in_the_generators_command_is_lowered() {
    needs!("gcc");
    let document = found(&workspace(OVER_500), "--gen 'gen.c {seed} {size}'");
    assert_eq!(
        document["input"].as_str().unwrap().len(),
        "1\n501\n".len(),
        "{document}"
    );
}

#[test]
fn a_saved_counterexample_is_an_ordinary_case() {
    needs!("gcc");
    let workspace = workspace(OVER_500);
    stress(&workspace, &format!("{SPEC} --iterations 3000 --save test"))
        .exits(1)
        .says("test/stress-1.in");
    assert_eq!(
        fs::read_to_string(workspace.path("test/stress-1.ans")).unwrap(),
        "501\n"
    );
    workspace.expect("WA", "a.c");
    workspace.expect("AC", "right.c");
}

#[test]
fn an_input_of_forty_lines_is_shown_whole() {
    needs!("gcc");
    let workspace = workspace(OVER_500);
    workspace.write("big.in", format!("39\n{}777\n", "1\n".repeat(38)));
    stress(&workspace, "--from big.in")
        .exits(1)
        .says("40 │ 777")
        .says("With a --spec or a --validator");
}

#[test]
fn a_given_input_must_be_valid_and_may_pass() {
    needs!("gcc");
    let workspace = workspace(OVER_500);
    workspace
        .write("invalid.in", "1\n1001\n")
        .write("passes.in", "1\n5\n");
    stress(&workspace, &format!("{SPEC} --from invalid.in"))
        .exits(2)
        .says("invalid.in:2:1");
    stress(&workspace, &format!("{SPEC} --from passes.in"))
        .exits(0)
        .says("nothing to shrink");
    stress(&workspace, &format!("{SPEC} --from missing.in"))
        .exits(2)
        .says("missing.in");
}

#[test]
fn a_clean_run_says_what_it_covered() {
    needs!("gcc");
    let run = stress(&workspace(""), &format!("{SPEC} --iterations 200"));
    run.exits(0)
        .says("No failure on 200 inputs")
        .says("N from 1 to 1000");
    assert_eq!(run.stderr, "");
}

#[test]
fn a_generator_that_ignores_its_seed_draws_a_warning() {
    needs!("gcc");
    let workspace = workspace("");
    workspace.write("same.c", GENERATOR.replace("atoi(words[1])", "1"));
    stress(&workspace, "--gen same.c --iterations 20")
        .exits(0)
        .says("the inputs repeat: only 1 of the first 20");
    assert_eq!(
        stress(&workspace, "--gen gen.c --iterations 20")
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
fn a_failing_helper_is_blamed_and_not_the_submission() {
    needs!("gcc");
    let workspace = workspace(OVER_500);
    workspace.write("fails.c", "int main() { return 1; }");
    stress(&workspace, "--gen fails.c")
        .exits(3)
        .says("the generator fails.c failed");
    stress(&workspace, "--gen gen.c --validator fails.c --iterations 9")
        .exits(3)
        .says("no input from the generator");
    workspace
        .run(&format!("stress a.c --reference fails.c {SPEC}"))
        .exits(3)
        .says("the reference fails.c failed");
}

#[test]
fn inputs_beyond_a_slow_reference_are_skipped_and_counted() {
    needs!("gcc");
    let workspace = workspace("");
    workspace.write(
        "right.c",
        SUM.replace("BUG", "if (n > 20) for (volatile int i = 0;;) i = 1"),
    );
    let document = stress(
        &workspace,
        &format!("{SPEC} --iterations 300 -t 100ms --json"),
    )
    .exits(0)
    .json();
    assert!(document["skipped"].as_u64().unwrap() > 0, "{document}");
    let capped = stress(
        &workspace,
        &format!("{SPEC} --iterations 300 --max-size 20 --json"),
    )
    .exits(0)
    .json();
    assert_eq!(capped["skipped"], 0);
}

#[test]
fn bugs_that_need_a_value_beside_the_modulus_are_found() {
    for name in ["negative_remainder", "reduced_coordinates"] {
        let wrong = in_repository(&format!("solutions/rookpath/wrong_answer/{name}.rs"));
        let line = format!("stress '{wrong}' -p rookpath --iterations 3000 --seed 1 --no-shrink");
        Workspace::new().run(&line).exits(1).says("99824435");
    }
}

#[test]
fn the_command_that_test_suggests_judges_by_the_same_rules() {
    needs!("bash");
    let workspace = Workspace::with_case("7 7 7 7 7 7 7 9\n", "YES\n");
    workspace
        .write("my try", "grep -q 9 && echo no || echo yes")
        .write("right.sh", "echo YES");
    let tested = workspace.run("test 'my try' --lang bash --fail-fast --ignore-case -t 5 -j 1");
    let suggested = "stress 'my try' --lang bash --ignore-case -t 5 -j 1 --from ./test/1.in";
    tested.exits(1).says(&format!("tribunal {suggested} "));
    let spec = "--spec 'A[8]; where 0 <= A <= 9'";
    let shrunk = workspace.json(&format!("{suggested} --reference right.sh {spec}"));
    assert_eq!(shrunk["actual"], "no\n", "{shrunk}");
}
