//! Grading a class: cold, unchanged, and ten times as large.

use crate::figures::report;
use crate::workspace::Workspace;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

pub const PROBLEMS: [&str; 3] = ["first", "second", "third"];
/// An extension, a comment's start, and a program that prints `a OP b`.
type SourceTemplate = (&'static str, &'static str, &'static str);
pub const CPP: SourceTemplate = (
    "cpp",
    "//",
    "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a OP b << '\\n'; }",
);
pub const C: SourceTemplate = (
    "c",
    "//",
    "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld%ld\", &a, &b); printf(\"%ld\\n\", a OP b); }",
);
pub const PYTHON: SourceTemplate = ("py", "#", "a, b = map(int, input().split())\nprint(a OP b)");
const JAVA: SourceTemplate = (
    "java",
    "//",
    "class Main { public static void main(String[] x) { var in = new java.util.Scanner(System.in); System.out.println(in.nextLong() OP in.nextLong()); } }",
);
pub const MIXED: &[SourceTemplate] = &[CPP, PYTHON, C, CPP, PYTHON, C, CPP, PYTHON, C, JAVA];
pub const SHELL: SourceTemplate = ("sh", "#", "read a b; echo $((a OP b))");

struct Cost {
    wall: f64,
    own_cpu: f64,
    children_cpu: f64,
    peak_mib: f64,
}

pub fn run(workspace: &Workspace) {
    problems(workspace, 10);
    class(workspace, "class", 200, MIXED);
    let (cold, warm) = (grade(workspace, "class"), grade(workspace, "class"));
    let ideal = cold.children_cpu / std::thread::available_parallelism().unwrap().get() as f64;
    report(
        &format!("cold, {:.1} s against {ideal:.1} s", cold.wall),
        cold.wall / ideal,
        "times",
        1.2,
    );
    report(
        &format!("unchanged, {:.2} s", warm.wall),
        warm.wall / cold.wall * 100.0,
        "% of cold",
        2.0,
    );
}

pub fn run_large(workspace: &Workspace) {
    problems(workspace, 5);
    class(workspace, "small", 200, &[SHELL]);
    class(workspace, "large", 2000, &[SHELL]);
    let (small, large) = (grade(workspace, "small"), grade(workspace, "large"));
    let label = format!(
        "own CPU time per contestant, {:.1} s for 2,000 against {:.1} s for 200",
        large.own_cpu, small.own_cpu
    );
    report(&label, large.own_cpu / small.own_cpu / 10.0, "times", 1.25);
    report("own peak memory", large.peak_mib, "MiB", 256.0);
    println!(
        "  index.html: {} KiB",
        fs::metadata(workspace.path("large-out/index.html"))
            .unwrap()
            .len()
            >> 10
    );
}

pub fn problems(workspace: &Workspace, cases: u64) {
    for (problem, case) in PROBLEMS
        .iter()
        .flat_map(|problem| (1..=cases).map(move |case| (problem, case)))
    {
        workspace.write(&format!("{problem}/{case}.in"), format!("{case} 7\n"));
        workspace.write(&format!("{problem}/{case}.out"), format!("{}\n", case + 7));
    }
}

/// Every program differs from every other, and one in seven is wrong.
pub fn class(workspace: &Workspace, name: &str, contestants: usize, templates: &[SourceTemplate]) {
    for number in 0..contestants * PROBLEMS.len() {
        let (contestant, (extension, comment, program)) =
            (number / 3, templates[number / 3 % templates.len()]);
        let source = format!(
            "{}\n{comment} {name} {number}\n",
            program.replace("OP", if number % 7 == 0 { "-" } else { "+" })
        );
        workspace.write(
            &format!(
                "{name}/student{contestant}/{}.{extension}",
                PROBLEMS[number % 3]
            ),
            source,
        );
    }
}

fn grade(workspace: &Workspace, class: &str) -> Cost {
    let started = Instant::now();
    let mut command = workspace.command(&format!(
        "tribunal grade {class} -p {} --out {class}-out",
        PROBLEMS.join(" ")
    ));
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let read = |file: &str| fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap();
    let mut peak_kib: f64 = 0.0;
    // It is left unreaped, so that its own and its children's times can still be told apart.
    while waitid(
        WaitId::Pid(Pid::from_child(&child)),
        WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG,
    )
    .unwrap()
    .is_none()
    {
        let status = read("status");
        peak_kib = status
            .split("VmHWM:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next()?.parse().ok())
            .unwrap_or(peak_kib);
        std::thread::sleep(Duration::from_millis(10));
    }
    let wall = started.elapsed().as_secs_f64();
    let ticks = rustix::param::clock_ticks_per_second() as f64;
    let times: Vec<f64> = read("stat")
        .split(' ')
        .skip(13)
        .take(4)
        .map(|field| field.parse::<f64>().unwrap() / ticks)
        .collect();
    assert!(child.wait().unwrap().success());
    Cost {
        wall,
        own_cpu: times[0] + times[1],
        children_cpu: times[2] + times[3],
        peak_mib: peak_kib / 1024.0,
    }
}
