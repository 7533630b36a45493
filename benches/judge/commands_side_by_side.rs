//! Whole commands, against another tribunal binary, such as the last release.
//!
//! `TRIBUNAL_BASELINE=/path/to/tribunal cargo bench -- commands-side-by-side`

use crate::figures::{report_times, seconds};
use crate::overhead::DOUBLES;
use crate::side_by_side::{TARGET_RATIO, baseline_binary};
use crate::workspace::Workspace;
use crate::{build, grade, output};
use std::fs;
use std::path::{Path, PathBuf};

/// One of the two binaries. Each has a folder for its cache and results, as two releases may store
/// different things.
struct Release {
    binary: PathBuf,
    folder: &'static str,
}

impl Release {
    /// The seconds that `tribunal ARGUMENTS` takes.
    fn time(&self, workspace: &Workspace, arguments: &str) -> f64 {
        let binary = shlex::try_quote(self.binary.to_str().unwrap()).unwrap();
        let mut command = workspace.command(&format!("{binary} {arguments}"));
        command.env("XDG_CACHE_HOME", workspace.path(self.folder));
        seconds(&mut || {
            let output = command.output().unwrap();
            assert!(output.status.success(), "{arguments}: {output:?}");
        })
    }

    fn time_grading(&self, workspace: &Workspace, class: &str) -> f64 {
        let problems = grade::PROBLEMS.join(" ");
        let arguments = format!("grade {class} -p {problems} --out {}/{class}", self.folder);
        self.time(workspace, &arguments)
    }

    fn time_cold_grading(&self, workspace: &Workspace, class: &str) -> f64 {
        fs::remove_dir_all(workspace.path(self.folder)).unwrap();
        self.time_grading(workspace, class)
    }
}

pub fn run(workspace: &Workspace) {
    let Some(baseline) = baseline_binary() else {
        return;
    };
    let ours = Path::new(env!("CARGO_BIN_EXE_tribunal")).to_owned();
    let releases =
        [(ours, "ours"), (baseline, "baseline")].map(|(binary, folder)| Release { binary, folder });
    let compare = |label: &str, rounds: Rounds, time: &mut dyn FnMut(&Release) -> f64| {
        report_times(label, &rounds.measure(&releases, time), TARGET_RATIO);
    };

    workspace.write("doubles.c", DOUBLES);
    workspace.cases(3, "21\n", "42\n");
    compare("three samples", Rounds::new(1, 101), &mut |release| {
        release.time(workspace, "test doubles.c")
    });

    workspace.cases(3, "3\n5 1 5\n", "2\n");
    let mut edits: u32 = 0;
    // The third build precompiles the header.
    compare("an edited C++ source", Rounds::new(3, 11), &mut |release| {
        edits += 1;
        workspace.write("a.cpp", format!("{}\n// {edits}\n", build::SOLUTION));
        release.time(workspace, "test a.cpp")
    });

    workspace.compile("prints", output::PRINTS);
    workspace.write("large/0.in", "");
    workspace.run("sh -c './prints > large/0.out'");
    compare("500 MB of output", Rounds::new(1, 11), &mut |release| {
        release.time(workspace, "test prints -p large -t 30")
    });

    grade::problems(workspace, 5);
    grade::class(workspace, "mixed", 20, grade::MIXED);
    compare("60 mixed programs", Rounds::new(0, 3), &mut |release| {
        release.time_cold_grading(workspace, "mixed")
    });
    grade::class(workspace, "scripts", 200, &[grade::SHELL]);
    compare("600 shell scripts", Rounds::new(0, 3), &mut |release| {
        release.time_cold_grading(workspace, "scripts")
    });
    compare("their regrade", Rounds::new(1, 21), &mut |release| {
        release.time_grading(workspace, "scripts")
    });
}

/// How often each binary is run.
struct Rounds {
    to_fill_caches: usize,
    measured: usize,
}

impl Rounds {
    fn new(to_fill_caches: usize, measured: usize) -> Self {
        Self {
            to_fill_caches,
            measured,
        }
    }

    /// Our seconds and the baseline's, for each measured round. They take turns to go first, so that
    /// neither always gains from following the other.
    fn measure(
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
