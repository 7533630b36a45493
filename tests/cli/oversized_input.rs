//! What lies past a stated limit is refused in little time and memory, however far past it lies.

use crate::support::{Run, TRIBUNAL, Workspace};
use std::fs::File;
use std::process::Command;

const MIB: u64 = 1 << 20;
const SPEC: &str = "gen --spec s";
const SHOW: &str = "show p";
const ROSTER: &str = "grade class -p p --dry-run --roster r";
const MARKDOWN: &str = "p/statement/problem.en.md";
const LATEX: &str = "p/statement/problem.en.tex";

fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write_all("p/data/secret", &[("1.in", "1\n"), ("1.ans", "1\n")])
        .write("class/kim/p.c", "x");
    workspace
}

/// With 1 GiB of address space and 20 s of CPU time.
fn capped(workspace: &Workspace, line: &str) -> Run {
    let usual = workspace.command("");
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("ulimit -v 1048576 && ulimit -t 20 && exec \"$0\" {line}"),
        TRIBUNAL,
    ]);
    command.envs(
        usual
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    Run::of(command.current_dir(workspace.path("")))
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    for (file, most, line, complaint) in [
        ("s", MIB, SPEC, "more than the 1 MiB"),
        ("p/tribunal.yaml", MIB, SHOW, "more than the 1 MiB"),
        ("p/problem.yaml", MIB, SHOW, "more than the 1 MiB"),
        (MARKDOWN, MIB, SHOW, "more than the 1 MiB"),
        ("q/problem.xml", 16 * MIB, "show q", "more than the 16 MiB"),
        ("a.prob", 64 * MIB, "show a.prob", "more than the 64 MiB"),
        ("a.zip", 4096 * MIB, "show a.zip", "more than 4096 MiB"),
        ("r", 16 * MIB, ROSTER, "more than the 16 MiB"),
        ("a.sh", 16 * MIB, "test a.sh -p p", "more than the 16 MiB"),
    ] {
        for size in [most + 1, most * 64] {
            let workspace = workspace();
            workspace
                .write("p/problem.yaml", "problem_format_version: 2025-09")
                .write(file, "");
            File::create(workspace.path(file))
                .unwrap()
                .set_len(size)
                .unwrap();
            capped(&workspace, line).exits(2).says(file).says(complaint);
        }
    }
}

fn testset(content: &str) -> String {
    format!("<problem><judging><testset name='tests'>{content}</testset></judging></problem>")
}

fn numbered(count: usize, item: fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn too_many_or_too_deep_is_refused() {
    /// The file, its content for a count, the most allowed and one far past it, the command, the complaint.
    type Row = (
        &'static str,
        fn(usize) -> String,
        [usize; 2],
        &'static str,
        &'static str,
    );
    #[rustfmt::skip]
    let rows: &[Row] = &[
        ("s", |n| "#".repeat(n), [16 << 10, 1 << 20], SPEC, "at most 16384 bytes"),
        ("s", |n| numbered(n, |i| format!("v{i} ")), [300, 2500], SPEC, "at most 300 variables"),
        ("s", |n| format!("N where {}", "N<2;".repeat(n)), [1000, 4000], SPEC, "at most 1000 conditions"),
        ("s", |n| format!("N where N<{}1", "(".repeat(n)), [24, 16_000], SPEC, "at most 24 deep"),
        ("s", |n| format!("A[{n}] where 1<=A<=2"), [30_000_000, 1 << 60], SPEC, "at most 30000000"),
        ("p/tribunal.yaml", |n| format!("url: {}{}", "[".repeat(n), "]".repeat(n)), [64, 500_000], SHOW, "too deeply"),
        (MARKDOWN, |n| "> ".repeat(n) + "a", [64, 500_000], SHOW, "more than 64 levels"),
        (LATEX, |n| "{".repeat(n), [64, 1_000_000], SHOW, "more than 64 levels"),
        ("q/problem.xml", |n| "<a>".repeat(n), [500_000, 5_000_000], "show q", "more than 500000 nodes"),
        ("q/problem.xml", |n| format!("<a {}/>", numbered(n, |i| format!("xmlns:a{i}='{i}' "))), [100, 60_000], "show q", "100 namespaces"),
        ("q/problem.xml", |n| testset(&format!("<test-count>{n}</test-count>")), [100_000, 1 << 50], "show q", "at most 100000 cases"),
        ("q/problem.xml", |n| testset(&format!("<input-path-pattern>{}%d</input-path-pattern>", "a".repeat(n))), [253, 1 << 20], "show q", "at most 255 bytes"),
        ("r", |n| format!("name\n{}", "-\n".repeat(n)), [100_000, 200_000], ROSTER, "at most 100000 rows"),
        ("r", |n| "a,".repeat(n) + "name\nkim", [999, 50_000], ROSTER, "no header"),
        ("r", |n| ",".repeat(n), [100_000, 15_000_000], ROSTER, "at most 100000 separators"),
    ];
    for (file, content, [most, far], line, complaint) in rows {
        for count in [most + 1, *far] {
            let workspace = workspace();
            workspace
                .write("p/problem.yaml", "problem_format_version: 2025-09")
                .write(file, content(count));
            capped(&workspace, line).exits(2).says(complaint);
        }
    }
}

#[test]
fn a_formula_that_breaks_the_converter_is_shown_as_its_source() {
    let workspace = workspace();
    workspace.write("p/problem.yaml", "problem_format_version: 2025-09");
    workspace.write(LATEX, r"\begin{align} a &= b \\ \frac c &= d \end{align}");
    let run = capped(&workspace, "show p --html page.html");
    assert!(
        !run.exits(0)
            .says("is shown as its source")
            .stderr
            .contains("panicked")
    );
}
