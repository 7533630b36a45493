//! Whole commands, against another tribunal binary, such as the last release.
//!
//! `TRIBUNAL_BASELINE=/path/to/tribunal cargo bench -- commands-side-by-side`

use crate::figures::report_times;
use crate::overhead::DOUBLES;
use crate::release::{Release, Rounds, TARGET_RATIO};
use crate::workspace::Workspace;
use crate::{build, grade, output};
use std::fs;

impl Release {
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
    let Some(releases) = Release::both() else {
        return;
    };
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
