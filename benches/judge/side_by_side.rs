//! The cost of a case, against another tribunal binary, such as the last release.
//!
//! `TRIBUNAL_BASELINE=/path/to/tribunal cargo bench -- side-by-side`

use crate::figures::{median, report, seconds};
use crate::overhead::DOUBLES;
use crate::workspace::{TIERS, Workspace};
use std::path::{Path, PathBuf};

const BASELINE_VARIABLE: &str = "TRIBUNAL_BASELINE";
/// A run on few cases measures start-up, which is taken off the run on many.
const FEW_CASES: usize = 3;
const MANY_CASES: usize = 1003;
const ROUNDS: usize = 21;
pub const TARGET_RATIO: f64 = 1.05;

/// The milliseconds that one case costs each binary, measured back to back.
struct Round {
    ours: f64,
    baseline: f64,
}

/// The binary to compare with. If none is named, this says that the benchmark is skipped.
pub fn baseline_binary() -> Option<PathBuf> {
    let Some(path) = std::env::var_os(BASELINE_VARIABLE) else {
        println!("  skipped: {BASELINE_VARIABLE} names no other tribunal binary");
        return None;
    };
    Some(std::path::absolute(path).unwrap())
}

pub fn run(workspace: &Workspace) {
    let Some(baseline) = baseline_binary() else {
        return;
    };
    let ours = PathBuf::from(env!("CARGO_BIN_EXE_tribunal"));
    workspace.compile("doubles", DOUBLES);
    for count in [FEW_CASES, MANY_CASES] {
        for case in 0..count {
            workspace.write(&format!("cases-{count}/{case}.in"), "21\n");
            workspace.write(&format!("cases-{count}/{case}.out"), "42\n");
        }
    }
    for tier in TIERS {
        let measure_ours = || milliseconds_per_case(workspace, &ours, "our-cache", tier);
        let measure_baseline =
            || milliseconds_per_case(workspace, &baseline, "baseline-cache", tier);
        // These runs fill the caches.
        measure_ours();
        measure_baseline();
        let mut rounds = Vec::new();
        for number in 0..ROUNDS {
            // They take turns to go first, so that neither always gains from following the other.
            if number % 2 == 0 {
                let ours = measure_ours();
                rounds.push(Round {
                    ours,
                    baseline: measure_baseline(),
                });
            } else {
                let baseline = measure_baseline();
                rounds.push(Round {
                    baseline,
                    ours: measure_ours(),
                });
            }
        }
        report_ratio(tier, &rounds);
    }
}

/// `cache` is a folder for this binary alone, as two releases may store different things.
fn milliseconds_per_case(workspace: &Workspace, binary: &Path, cache: &str, tier: &str) -> f64 {
    let binary = shlex::try_quote(binary.to_str().unwrap()).unwrap();
    let judge = |count: usize| {
        let line = format!("{binary} test doubles -p cases-{count} -j 1 --sandbox {tier}");
        let mut command = workspace.command(&line);
        command.env("XDG_CACHE_HOME", workspace.path(cache));
        seconds(&mut || {
            let output = command.output().unwrap();
            assert!(output.status.success(), "{line}: {output:?}");
        })
    };
    (judge(MANY_CASES) - judge(FEW_CASES)) * 1000.0 / (MANY_CASES - FEW_CASES) as f64
}

/// Prints the median of the rounds' ratios, and their quartiles, which show how noisy it is.
fn report_ratio(tier: &str, rounds: &[Round]) {
    let mut ratios: Vec<f64> = rounds
        .iter()
        .map(|round| round.ours / round.baseline)
        .collect();
    ratios.sort_by(f64::total_cmp);
    let label = format!(
        "{tier}, {:.3} ms a case against {:.3} ms (quartiles of the ratio {:.3} and {:.3})",
        median(rounds.iter().map(|round| round.ours).collect()),
        median(rounds.iter().map(|round| round.baseline).collect()),
        ratios[ratios.len() / 4],
        ratios[ratios.len() * 3 / 4],
    );
    report(&label, median(ratios), "times", TARGET_RATIO);
}
