//! The store: regrading, damage, and gradings that are killed or run at once.

use super::class::{DOUBLES, GRADE, RIGHT, class, outcomes};
use crate::pausing::{AMPLE_TIME_LIMIT, PausingPrograms};
use crate::processes::Running;
use crate::support::Run;
use crate::waiting::eventually;
use serde_json::json;
use std::fs;

#[test]
fn a_regrade_runs_only_what_changed() {
    needs!("bash");
    let workspace = class();
    let executed = |flags: &str| {
        workspace.json(&format!("{GRADE} --scoring cases {flags}"))["runs"]["executed"].clone()
    };
    assert_eq!(executed(""), 8, "two different programs on four cases");
    assert_eq!(executed(""), 0);
    workspace
        .write("sum/hard/3.in", "5 5\n")
        .write("sum/hard/3.out", "10\n");
    assert_eq!(executed(""), 2);
    for flags in [
        "-t 3",
        "-m 300",
        "--compare lines",
        "--judge-command true",
        "--fresh",
    ] {
        assert_eq!(executed(flags), 10, "{flags}");
    }
    workspace.write("class/half/sum.sh", "read a b; echo $((b + a))");
    workspace
        .run(&format!("{GRADE} --scoring cases"))
        .exits(0)
        .says("5 runs made")
        .says("half on sum: WA 80 → AC 100");
}

#[test]
fn a_damaged_store_costs_only_time() {
    needs!("bash");
    let workspace = class();
    let before = outcomes(&workspace.json(GRADE));
    let mut bytes = fs::read(workspace.path("out/results.sqlite")).unwrap();
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, br#""verdict":"WA""#).collect();
    assert!(!places.is_empty());
    places
        .into_iter()
        .for_each(|place| bytes[place + 11..place + 13].copy_from_slice(b"AC"));
    let altered = workspace.write("out/results.sqlite", &bytes).json(GRADE);
    assert_eq!(
        (outcomes(&altered), &altered["runs"]["executed"]),
        (before.clone(), &json!(1))
    );
    for damaged in [
        &bytes[..bytes.len() / 2],
        b"no database at all, just some text",
    ] {
        let run = workspace
            .write("out/results.sqlite", damaged)
            .run(&format!("{GRADE} --json"));
        assert_eq!(outcomes(&run.exits(0).says("is damaged").json()), before);
    }
}

#[test]
fn killed_or_simultaneous_runs_end_with_the_same_result() {
    needs!("bash", "gcc");
    let workspace = class();
    let programs = PausingPrograms::new();
    workspace.write("sum/tribunal.yaml", AMPLE_TIME_LIMIT);
    for number in 0..30 {
        // No grading can end before the test has resumed these six.
        if number % 5 == 0 {
            workspace.write(format!("class/s{number}/sum.c"), programs.source(number));
        } else {
            let source = format!("{} # {number}", [RIGHT, DOUBLES][number % 2]);
            workspace.write(format!("class/s{number}/sum.sh"), source);
        }
    }
    let start = |out: &str| {
        let line = format!("grade class -p sum --out {out} -j 2 --json");
        Running::start(&mut workspace.command(&line))
    };
    let finish = |grading: Running| {
        programs.resume_all(&grading);
        outcomes(&grading.finish().exits(0).json())
    };
    let uninterrupted = finish(start("whole"));

    let grading = start("out");
    eventually("the store is created", || {
        workspace.path("out/results.sqlite").exists()
    });
    grading.kill();
    for _ in 0..5 {
        let grading = start("out");
        programs.resume_one(&grading);
        programs.wait_for_one(&grading);
        grading.kill();
    }
    assert!(!workspace.path("out/gradebook.csv").exists());

    let first = start("out");
    programs.wait_for_one(&first);
    let second = start("out");
    second.wait_for("waiting for another tribunal");
    assert_eq!(finish(first), uninterrupted);
    assert_eq!(finish(second), uninterrupted);
    assert_eq!(
        workspace.read("out/gradebook.csv"),
        workspace.read("whole/gradebook.csv")
    );
}

#[test]
fn a_grading_that_had_to_wait_keeps_the_marks_written_meanwhile() {
    needs!("bash");
    let workspace = class();
    workspace.write("late/zoe/sum.sh", RIGHT);
    workspace.run(GRADE).exits(0);
    workspace.run("grade class late -p sum --out both").exits(0);
    let lock = fs::File::open(workspace.path("out")).unwrap();
    lock.lock().unwrap();
    let waiting = Running::start(&mut workspace.command(GRADE));
    waiting.wait_for("waiting for another tribunal");
    for name in ["gradebook.csv", "results.json"] {
        workspace.write(
            format!("out/{name}"),
            workspace.read(format!("both/{name}")),
        );
    }
    lock.unlock().unwrap();
    waiting.finish().exits(0).says("the last gradebook has zoe");
    assert!(workspace.read("out/gradebook.previous.csv").contains("zoe"));
}

#[test]
fn a_store_that_cannot_grow_stops_the_grading_and_spoils_nothing() {
    needs!("bash");
    let workspace = class();
    workspace.run(GRADE).exits(0);
    let before = workspace.read("out/gradebook.csv");
    let limited = format!(
        "trap '' XFSZ; ulimit -f 12; exec '{}' {GRADE} --fresh",
        crate::support::TRIBUNAL
    );
    let mut shell = std::process::Command::new("bash");
    shell
        .args(["-c", &limited])
        .current_dir(workspace.path(""))
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    Run::of(&mut shell).exits(3).says("results.sqlite");
    assert_eq!(workspace.read("out/gradebook.csv"), before);
    workspace.run(GRADE).exits(0);
    assert_eq!(workspace.read("out/gradebook.csv"), before);
}
