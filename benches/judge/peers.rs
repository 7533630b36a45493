//! Tribunal beside the bare loop, bubblewrap, oj and BAPCtools, in one table.
//!
//! A peer that is not on `PATH` leaves its column empty.

use crate::figures::{median, report, report_at_least, report_times, seconds};
use crate::grade::{C, CPP, PYTHON};
use crate::overhead::{DOUBLES, bare_loop};
use crate::workspace::Workspace;
use serde_json::Value;
use std::fs;
use std::process::Stdio;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Tribunal,
    Bare,
    Bubblewrap,
    Oj,
    Bapctools,
}
use Tool::*;

const TOOLS: [(Tool, &str, &str); 5] = [
    (Tribunal, "tribunal", "sh"),
    (Bare, "bare loop", "sh"),
    (Bubblewrap, "bubblewrap", "bwrap"),
    (Oj, "oj", "oj"),
    (Bapctools, "BAPCtools", "bt"),
];
const BWRAP: &str = "bwrap --unshare-all --die-with-parent --ro-bind / / --proc /proc --dev /dev";
/// With this in its cache, oj does not look for updates.
const OJ_IS_CURRENT: &str = r#"{"online-judge-tools": {"time": 99999999999, "version": "0.0.0"},
    "online-judge-api-client": {"time": 99999999999, "version": "0.0.0"}}"#;
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words) { srand(count > 1 ? atoi(words[1]) : getpid()); printf("%d\n", rand() % 1000000); }"#;
const STRESS_SECONDS: u32 = 3;
const CLASS: usize = 24;

type Row = [Option<f64>; 5];

pub fn run(workspace: &Workspace) {
    workspace.write(".cache/online-judge-tools/pypi.json", OJ_IS_CURRENT);
    workspace.compile("doubles", DOUBLES);
    println!(
        "  {:28}{}",
        "",
        TOOLS.map(|(_, name, _)| format!("{name:>12}")).concat()
    );
    let (per_case, first, stress) = (
        per_case(workspace),
        first_result(workspace),
        stress(workspace),
    );
    class(workspace);
    let ratio =
        |row: Row, over: Tool, under: Tool| Some(row[over as usize]? / row[under as usize]?);
    let show = |label: &str, ratio: Option<f64>, print: fn(&str, f64, &str, f64), target: f64| {
        ratio
            .into_iter()
            .for_each(|ratio| print(label, ratio, "times", target));
    };
    show(
        "a case, against the bare loop",
        ratio(per_case, Tribunal, Bare),
        report,
        1.25,
    );
    show(
        "a case, faster than oj",
        ratio(per_case, Oj, Tribunal),
        report_at_least,
        8.0,
    );
    show(
        "three samples, against one bare spawn",
        ratio(first, Tribunal, Bare).map(|ratio| ratio * 3.0),
        report,
        30.0,
    );
    show(
        "three samples, against oj",
        ratio(first, Tribunal, Oj),
        report,
        0.1,
    );
    show(
        "stress, against the shell loop",
        ratio(stress, Tribunal, Bare),
        report_at_least,
        8.0,
    );
}

/// Measures the tools in turn, `rounds` times, and prints each one's median.
fn row(label: &str, rounds: usize, mut measure: impl FnMut(Tool) -> f64) -> Row {
    let is_installed = |program: &str| {
        std::env::split_paths(&std::env::var_os("PATH").unwrap())
            .any(|folder| folder.join(program).exists())
    };
    let all: Vec<Row> = (0..rounds)
        .map(|_| TOOLS.map(|(tool, _, program)| is_installed(program).then(|| measure(tool))))
        .collect();
    let medians: Row = std::array::from_fn(|tool| {
        Some(median(
            all.iter().map(|round| round[tool]).collect::<Option<_>>()?,
        ))
    });
    let cell = |figure: Option<f64>| {
        figure.map_or(format!("{:>12}", "–"), |figure| {
            format!("{figure:>12.*}", if figure < 100.0 { 2 } else { 0 })
        })
    };
    println!("  {label:28}{}", medians.map(cell).concat());
    medians
}

/// A package for BAPCtools, whose cases the other tools read as a plain folder, and oj as `test/`.
fn package(workspace: &Workspace, name: &str, cases: usize, case: impl Fn(usize) -> [String; 2]) {
    let metadata = format!(
        "problem_format_version: 2025-09\nname: Bench\nuuid: 8ee7605a-a0ba-8ce8-2a91-{:012x}\nlimits: {{time_limit: 2}}",
        cases * 100 + name.len()
    );
    workspace.write(&format!("{name}/problem.yaml"), metadata);
    workspace.write(
        &format!("{name}/statement/problem.en.tex"),
        "\\problemname{Bench}",
    );
    for (number, [input, answer]) in (0..cases).map(case).enumerate() {
        for (folder, ending) in [("data/secret", "ans"), ("test", "out")] {
            workspace.write(&format!("{name}/{folder}/{number}.in"), &input);
            workspace.write(&format!("{name}/{folder}/{number}.{ending}"), &answer);
        }
    }
}

fn doubling(workspace: &Workspace, name: &str, cases: usize) {
    package(workspace, name, cases, |number| {
        [format!("{number}\n"), format!("{}\n", 2 * number)]
    });
    workspace.write(&format!("{name}/submissions/accepted/doubles.c"), DOUBLES);
}

/// The milliseconds that judging a built program takes. Tribunal gets `jobs`.
fn judge(workspace: &Workspace, tool: Tool, name: &str, cases: usize, jobs: &str) -> f64 {
    let doubles = workspace.path("doubles").display().to_string();
    let work = &mut || match tool {
        Tribunal => drop(workspace.run(&format!("tribunal test doubles -p {name}/test {jobs}"))),
        Bare => bare_loop(workspace, &format!("{name}/test"), cases, &doubles),
        Bubblewrap => bare_loop(
            workspace,
            &format!("{name}/test"),
            cases,
            &format!("{BWRAP} {doubles}"),
        ),
        Oj => drop(workspace.run(&format!("oj test -c {doubles} -d {name}/test"))),
        Bapctools => drop(workspace.run(&format!(
            "bt run --problem {name} --no-generate --no-bar -j 1"
        ))),
    };
    seconds(work) * 1000.0
}

/// Start-up is taken out, as the difference to three cases.
fn per_case(workspace: &Workspace) -> Row {
    let sizes = [("few", 3), ("some", 103), ("many", 2003)];
    sizes
        .iter()
        .for_each(|&(name, cases)| doubling(workspace, name, cases));
    let mut is_warm = false;
    row("a case, ms", 3, |tool| {
        let (name, cases) = sizes[if matches!(tool, Tribunal | Bare) {
            2
        } else {
            1
        }];
        if tool == Bapctools && !std::mem::replace(&mut is_warm, true) {
            // It builds the program and lays out the cases on first use.
            judge(workspace, tool, "few", 3, "");
            judge(workspace, tool, name, cases, "");
        }
        (judge(workspace, tool, name, cases, "-j 1") - judge(workspace, tool, "few", 3, "-j 1"))
            / (cases - 3) as f64
    })
}

fn first_result(workspace: &Workspace) -> Row {
    workspace.write("doubles.c", DOUBLES);
    let ours =
        || seconds(&mut || drop(workspace.run("tribunal test doubles.c -p few/test"))) * 1000.0;
    let repeated = |work: &dyn Fn() -> f64| median((0..21).map(|_| work()).collect());
    row("three samples, ms", 5, |tool| match tool {
        Tribunal => repeated(&ours),
        Bare | Bubblewrap => repeated(&|| judge(workspace, tool, "few", 3, "")),
        _ => judge(workspace, tool, "few", 3, ""),
    })
}

/// Two right programs, so that nothing is ever found.
fn stress(workspace: &Workspace) -> Row {
    workspace.compile("gen", GENERATOR);
    doubling(workspace, "fuzz", 1);
    workspace.write("fuzz/generators/gen.c", GENERATOR);
    workspace.write(
        "fuzz/generators/generators.yaml",
        "solution: /submissions/accepted/doubles.c\ndata: {secret: {data: {random: 'gen.c {seed}'}}}",
    );
    workspace.write("fuzz/input_validators/any.c", "int main() { return 42; }");
    workspace.write("loop.sh", "for ((i = 1; ; i++)); do ./gen $i > in; $@ ./doubles < in > a; ./doubles < in > b; cmp -s a b || exit; echo turn; done");
    let count = |line: &str, sign: &str| {
        let output = workspace
            .command(line)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(said.contains(sign), "{line}: {said:.2000}");
        said.matches(sign).count() as f64 / f64::from(STRESS_SECONDS)
    };
    let limited = |line: &str, sign: &str| count(&format!("timeout {STRESS_SECONDS} {line}"), sign);
    row("stress, inputs a second", 3, |tool| match tool {
        Tribunal => {
            let flags = format!("--spec 'N; where 0 <= N <= 1e6' --budget {STRESS_SECONDS} --json");
            let said = workspace.run(&format!(
                "tribunal stress doubles.c --reference doubles.c {flags}"
            ));
            let document: Value = serde_json::from_slice(&said).unwrap();
            document["iterations"].as_f64().unwrap() / document["elapsed_ms"].as_f64().unwrap()
                * 1000.0
        }
        Bare => limited("bash loop.sh", "turn"),
        Bubblewrap => limited(&format!("bash loop.sh {BWRAP}"), "turn"),
        Oj => limited(
            "oj generate-input -j 2 --hack-actual ./doubles --hack-expected ./doubles ./gen",
            "generate input",
        ),
        Bapctools => count(
            &format!("bt fuzz --problem fuzz --no-bar -v -j 2 --time {STRESS_SECONDS}"),
            "generate ans",
        ),
    })
}

/// Each tool builds two programs at a time. Warm, the builds are kept.
fn class(workspace: &Workspace) {
    write_class(workspace);
    for state in ["cold", "warm"] {
        row(&format!("class of {CLASS}, {state}, s"), 1, |tool| {
            seconds(&mut || grade_class(workspace, tool))
        });
    }
}

/// One round varies by a tenth or more, so tribunal and the shell script get several of their own.
pub fn cold_class(workspace: &Workspace) {
    write_class(workspace);
    let grade_cold = |tool: Tool| {
        workspace.run("sh -c 'rm -rf .cache out class*/*.exe'");
        seconds(&mut || grade_class(workspace, tool))
    };
    let rounds: Vec<(f64, f64)> = (0..5)
        .map(|_| (grade_cold(Tribunal), grade_cold(Bare)))
        .collect();
    report_times("against the shell script", &rounds, 0.8);
}

fn class_folder(tool: Tool) -> String {
    if tool == Bapctools {
        "sum/submissions/accepted".to_owned()
    } else {
        format!("class{}", tool as usize)
    }
}

/// Writes a problem, a copy of the class for each tool, and the script that judges one program.
fn write_class(workspace: &Workspace) {
    const SCRIPT: &str = r#"source=$1; run=./$source.exe; shift
        case $source in
            *.py) run="python3 $source";;
            *.c) [ -f $run ] || gcc -O2 -o $run $source;;
            *.cpp) [ -f $run ] || g++ -std=gnu++20 -O2 -o $run $source;;
        esac
        if [ "$1" = oj ]; then exec oj test -c "$run" -d sum/test; fi
        for case in sum/test/*.in; do $@ $run < $case | cmp -s - ${case%in}out || exit; done"#;
    package(workspace, "sum", 10, |number| {
        [format!("{number} 7\n"), format!("{}\n", number + 7)]
    });
    for ((tool, ..), number) in TOOLS
        .into_iter()
        .flat_map(|tool| (0..CLASS).map(move |number| (tool, number)))
    {
        let (extension, comment, program) = [CPP, PYTHON, C][number % 3];
        let source = format!("{}\n{comment} {number}\n", program.replace("OP", "+"));
        workspace.write(
            &format!("{}/s{number}.{extension}", class_folder(tool)),
            source,
        );
    }
    // A shim, such as pyenv's, would slow the others' Python.
    let python =
        String::from_utf8(workspace.run("python3 -c 'import sys; print(sys.executable)'")).unwrap();
    fs::write(
        workspace.path("one.sh"),
        SCRIPT.replace("python3", python.trim()),
    )
    .unwrap();
}

fn grade_class(workspace: &Workspace, tool: Tool) {
    let by_hand = |how: &str| {
        format!(
            "sh -c 'ls {}/* | grep -v exe | xargs -P 2 -I @ bash one.sh @ {how}'",
            class_folder(tool)
        )
    };
    let line = match tool {
        Tribunal => format!(
            "tribunal grade {} -p sum/test -j 2 --out out",
            class_folder(tool)
        ),
        Bare => by_hand(""),
        Bubblewrap => by_hand(BWRAP),
        Oj => by_hand("oj"),
        Bapctools => "bt run --problem sum --no-generate --no-bar -j 2".to_owned(),
    };
    workspace.run(&line);
}
