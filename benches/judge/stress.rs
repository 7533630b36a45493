//! Stress testing rookpath, against the shell loop that contestants write.

use crate::figures::{report, report_rates};
use crate::release::baseline_binary;
use crate::workspace::Workspace;
use serde_json::Value;
use std::time::Instant;

/// Small boards and few moves, which flatters the loop: the spec also goes up to the bounds.
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    srand(atoi(words[1]));
    int h = 2 + rand() % 9, w = 2 + rand() % 9;
    printf("%d %d %d\n", h, w, 1 + rand() % 10);
    printf("%d %d %d %d\n", 1 + rand() % h, 1 + rand() % w, 1 + rand() % h, 1 + rand() % w);
}"#;
const LOOP: &str = "for ((i = 1; i <= $1; i++)); do
    ./gen $i > in; ./matrix_power < in > actual; ./reference < in > expected
    cmp -s actual expected || exit 1
done";
const LOOP_ITERATIONS: u32 = 500;
const ROUNDS: usize = 5;
const STRESS: &str = "stress matrix_power.rs -p rookpath -j 2 --seed 1";

fn prepare(workspace: &Workspace) {
    for name in ["matrix_power", "reference"] {
        let path = format!(
            "{}/solutions/rookpath/accepted/{name}.rs",
            env!("CARGO_MANIFEST_DIR")
        );
        workspace.write(&format!("{name}.rs"), std::fs::read(path).unwrap());
        workspace.run(&format!("rustc --edition 2024 -O {name}.rs"));
    }
    workspace.run(&format!("tribunal {STRESS} --iterations 1"));
}

pub fn speed(workspace: &Workspace) {
    prepare(workspace);
    workspace.compile("gen", GENERATOR);
    workspace.write("loop.sh", LOOP);
    let ours = |inputs: &str| {
        inputs_per_second(workspace, &format!("{STRESS} {inputs} --iterations 3000"))
    };
    let by_hand = || {
        let started = Instant::now();
        workspace.run(&format!("bash loop.sh {LOOP_ITERATIONS}"));
        f64::from(LOOP_ITERATIONS) / started.elapsed().as_secs_f64()
    };
    let rounds: Vec<[f64; 3]> = (0..ROUNDS)
        .map(|_| [ours(""), by_hand(), ours("--gen gen.c")])
        .collect();
    report_rates("spec", &rounds, (0, 1), 8.0);
    report_rates("generator", &rounds, (2, 1), 2.5);
}

/// Compiled programs, against the tribunal binary that `TRIBUNAL_BASELINE` names.
pub fn side_by_side(workspace: &Workspace) {
    let Some(baseline) = baseline_binary() else {
        return;
    };
    prepare(workspace);
    let baseline = shlex::try_quote(baseline.to_str().unwrap()).unwrap();
    let rate = |binary: &str| rate_of(workspace, &format!("{binary} {STRESS} --iterations 3000"));
    let rounds: Vec<[f64; 2]> = (0..2 * ROUNDS + 1)
        .map(|_| [rate("tribunal"), rate(&baseline)])
        .collect();
    report_rates("spec", &rounds, (0, 1), 1.0);
}

/// The rate of `tribunal ARGUMENTS`, by the search time that it reports. It must skip no input.
pub fn inputs_per_second(workspace: &Workspace, arguments: &str) -> f64 {
    rate_of(workspace, &format!("tribunal {arguments}"))
}

fn rate_of(workspace: &Workspace, command: &str) -> f64 {
    let output = workspace.run(&format!("{command} --json"));
    let document: Value = serde_json::from_slice(&output).unwrap();
    assert_eq!(document["skipped"], 0, "{document}");
    document["iterations"].as_f64().unwrap() / document["elapsed_ms"].as_f64().unwrap() * 1000.0
}

/// `STRESS_ITERATIONS` shortens the long run, which takes minutes.
pub fn memory(workspace: &Workspace) {
    let product = r#"#include <stdio.h>
int main() { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a * b); }"#;
    workspace.write("a.c", product);
    let stress = "stress a.c --reference a.c --spec 'a b; where |a|, |b| <= 1e9' -j 2 --seed 1";
    workspace.run(&format!("tribunal {stress} --iterations 1"));
    let many = std::env::var("STRESS_ITERATIONS").unwrap_or("1000000".to_owned());
    let [short, long] =
        ["5000", &many].map(|count| workspace.peak_mib(&format!("{stress} --iterations {count}")));
    report(
        &format!("{short:.1} MiB over 5000 iterations, growth over {many}"),
        long - short,
        "MiB",
        1.0,
    );
}
