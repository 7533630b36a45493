//! Runs our binary and another release in turn, for the benchmarks that compare the two.

use crate::figures::seconds;
use crate::workspace::Workspace;
use std::path::PathBuf;

const BASELINE_VARIABLE: &str = "TRIBUNAL_BASELINE";
pub const TARGET_RATIO: f64 = 1.05;

/// The binary to compare with. If none is named, this says that the benchmark is skipped.
pub fn baseline_binary() -> Option<PathBuf> {
    let Some(path) = std::env::var_os(BASELINE_VARIABLE) else {
        println!("  skipped: {BASELINE_VARIABLE} names no other tribunal binary");
        return None;
    };
    Some(std::path::absolute(path).unwrap())
}

/// One of the two binaries. Each has a folder for its cache and results, as two releases may store
/// different things.
pub struct Release {
    binary: PathBuf,
    pub folder: &'static str,
}

impl Release {
    /// Ours and the baseline, if one is named.
    pub fn both() -> Option<[Self; 2]> {
        let ours = PathBuf::from(env!("CARGO_BIN_EXE_tribunal"));
        let both = [(ours, "ours"), (baseline_binary()?, "baseline")];
        Some(both.map(|(binary, folder)| Self { binary, folder }))
    }

    /// The seconds that `tribunal ARGUMENTS` takes.
    pub fn time(&self, workspace: &Workspace, arguments: &str) -> f64 {
        let binary = shlex::try_quote(self.binary.to_str().unwrap()).unwrap();
        let mut command = workspace.command(&format!("{binary} {arguments}"));
        command.env("XDG_CACHE_HOME", workspace.path(self.folder));
        seconds(&mut || {
            let output = command.output().unwrap();
            assert!(output.status.success(), "{arguments}: {output:?}");
        })
    }
}

/// How often each binary is run.
pub struct Rounds {
    to_fill_caches: usize,
    measured: usize,
}

impl Rounds {
    pub fn new(to_fill_caches: usize, measured: usize) -> Self {
        Self {
            to_fill_caches,
            measured,
        }
    }

    /// Our time and the baseline's, for each measured round. They take turns to go first, so that
    /// neither always gains from following the other.
    pub fn measure(
        &self,
        [ours, baseline]: &[Release; 2],
        time: &mut dyn FnMut(&Release) -> f64,
    ) -> Vec<(f64, f64)> {
        let mut pairs: Vec<(f64, f64)> = Vec::new();
        for round in 0..self.to_fill_caches + self.measured {
            if round % 2 == 0 {
                pairs.push((time(ours), time(baseline)));
            } else {
                let baseline_seconds = time(baseline);
                pairs.push((time(ours), baseline_seconds));
            }
        }
        pairs.split_off(self.to_fill_caches)
    }
}
