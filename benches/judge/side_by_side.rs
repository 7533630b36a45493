//! The cost of a case, against another tribunal binary, such as the last release.
//!
//! `TRIBUNAL_BASELINE=/path/to/tribunal cargo bench -- side-by-side`

use crate::figures::{median, report};
use crate::overhead::DOUBLES;
use crate::release::{Release, Rounds, TARGET_RATIO};
use crate::workspace::{TIERS, Workspace};

/// A run on few cases measures start-up, which is taken off the run on many.
const FEW_CASES: usize = 3;
const MANY_CASES: usize = 1003;
const ROUNDS: usize = 21;

pub fn run(workspace: &Workspace) {
    let Some(releases) = Release::both() else {
        return;
    };
    workspace.compile("doubles", DOUBLES);
    for count in [FEW_CASES, MANY_CASES] {
        for case in 0..count {
            workspace.write(&format!("cases-{count}/{case}.in"), "21\n");
            workspace.write(&format!("cases-{count}/{case}.out"), "42\n");
        }
    }
    for tier in TIERS {
        let mut time = |release: &Release| milliseconds_per_case(workspace, release, tier);
        report_ratio(tier, &Rounds::new(1, ROUNDS).measure(&releases, &mut time));
    }
}

fn milliseconds_per_case(workspace: &Workspace, release: &Release, tier: &str) -> f64 {
    let judge = |count: usize| {
        let arguments = format!("test doubles -p cases-{count} -j 1 --sandbox {tier}");
        release.time(workspace, &arguments)
    };
    (judge(MANY_CASES) - judge(FEW_CASES)) * 1000.0 / (MANY_CASES - FEW_CASES) as f64
}

/// Prints the median of the rounds' ratios, and their quartiles, which show how noisy it is.
fn report_ratio(tier: &str, rounds: &[(f64, f64)]) {
    let mut ratios: Vec<f64> = rounds
        .iter()
        .map(|(ours, baseline)| ours / baseline)
        .collect();
    ratios.sort_by(f64::total_cmp);
    let label = format!(
        "{tier}, {:.3} ms a case against {:.3} ms (quartiles of the ratio {:.3} and {:.3})",
        median(rounds.iter().map(|&(ours, _)| ours).collect()),
        median(rounds.iter().map(|&(_, baseline)| baseline).collect()),
        ratios[ratios.len() / 4],
        ratios[ratios.len() * 3 / 4],
    );
    report(&label, median(ratios), "times", TARGET_RATIO);
}
