//! The assignment file: deadlines, adjustments, and what a regrade keeps.

use super::class::{DOUBLES, GRADE, RIGHT, class, outcomes, problem};
use crate::support::{Workspace, column};
use serde_json::json;

const RULES: &str = "version: 1
submissions: [download]
problems: [{path: sum, weight: 2, scoring: cases}]
out: out
timezone: Asia/Seoul
deadline: 2026-03-01 23:59
late: {per_day: 10%, until: 3d}
";

/// Blackboard's names, which hold the time of each attempt.
fn download(attempts: &[(&str, &str, &str)]) -> Workspace {
    let workspace = problem();
    for (login, time, source) in attempts {
        workspace.write(
            format!("download/HW 1_{login}_attempt_2026-03-{time}_sum.sh"),
            source,
        );
    }
    workspace
}

#[test]
fn every_report_shows_the_final_mark_and_how_it_came_about() {
    needs!("bash");
    let workspace = download(&[
        ("punctual", "01-23-59-30", RIGHT),
        ("late", "02-00-00-00", RIGHT),
        ("excused", "03-09-00-00", RIGHT),
        ("lost", "09-09-00-00", RIGHT),
        ("close", "01-09-00-00", DOUBLES),
        // Three cases of four on time are worth more than all four three days late.
        ("twice", "01-09-00-00", DOUBLES),
        ("twice", "04-09-00-00", RIGHT),
    ]);
    let more = "extensions: {excused: 2026-03-03}
adjustments: [{contestant: close, score: 190, reason: Right idea}]";
    workspace.write("hw.yaml", format!("{RULES}{more}"));
    let document = workspace.json("grade hw.yaml");
    assert_eq!(
        outcomes(&document),
        json!({"punctual": ["AC", 200.0], "late": ["AC", 180.0], "excused": ["AC", 200.0],
               "lost": ["AC", 0.0], "close": ["WA", 190.0], "twice": ["WA", 150.0]})
    );
    let late = &document["results"][2];
    assert_eq!(
        json!([
            late["judged_score"],
            late["late_penalty"],
            late["submitted_at"]
        ]),
        json!([200.0, 20.0, "2026-03-02T00:00:00+09:00"])
    );

    let regrade = workspace.run("grade hw.yaml");
    regrade.exits(0).says("0 runs made").says("AC 180*");
    let mut reports = ["gradebook.csv", "index.html", "junit.xml"]
        .map(|name| workspace.read(format!("out/{name}")))
        .to_vec();
    reports
        .push(workspace.read("out/feedback/late.txt") + &workspace.read("out/feedback/close.txt"));
    reports.push(regrade.stdout.clone());
    for report in reports {
        for words in [
            "180",
            "judged 200; 20 off for 1 day late",
            "judged 150; adjusted to 190: Right idea",
        ] {
            assert!(report.contains(words), "{words}: {report}");
        }
    }
    assert!(!workspace.path("out/assignment.yaml").exists());
    assert_eq!(
        outcomes(&workspace.json("grade hw.yaml --weight sum=3 --scoring all"))["late"],
        json!(["AC", 270.0])
    );
}

#[test]
fn a_mistake_is_an_error_that_points_at_its_line() {
    let workspace = download(&[("kim", "01-09-00-00", RIGHT)]);
    for (line, cause) in [
        ("extensions: {kin: 2026-03-03}", "nobody is called `kin`"),
        ("extensions: {kim: 2026-02-30}", "is no time"),
        ("extensions: {kim: 2025-03-03}", "ends before the deadline"),
        (
            "extensions: {kim: 2026-03-03, Kim: 2026-03-04}",
            "named twice",
        ),
        ("extension: {kim: 2026-03-03}", "extension"),
        (
            "adjustments: [{contestant: kim, problem: sun, score: 1}]",
            "no problem is called `sun`",
        ),
        (
            "adjustments: [{contestant: kim, score: 201}]",
            "above the 200",
        ),
        ("roster: nobody.csv", "there is no `nobody.csv`"),
    ] {
        workspace.write("hw.yaml", format!("{RULES}{line}\n"));
        workspace
            .run("grade hw.yaml")
            .exits(2)
            .says("hw.yaml")
            .says("line 8")
            .says(cause);
    }
    assert!(!workspace.path("out").exists());
}

#[test]
fn a_decimal_comma_within_braces_and_a_backslash_in_out_are_named_as_the_cause() {
    let workspace = class();
    for (rules, cause) in [
        ("problems: sum\nlate: {per_day: 2,5%}", "has no comma"),
        ("problems: sum\nlate: {until: 1,5d}", "has no comma"),
        ("problems: [{path: sum, time_limit: 0,5}]", "has no comma"),
        ("problems: sum\nout: results\\week1", "without a backslash"),
        (
            "problems: sum\nout: \"out\\tuesday\"",
            "without a backslash",
        ),
    ] {
        let start = "submissions: class\ndeadline: 2026-03-01";
        workspace.write("hw.yaml", format!("{start}\n{rules}"));
        workspace.run("grade hw.yaml").exits(2).says(cause);
    }
}

#[test]
fn an_adjustment_does_not_choose_between_problems_of_one_alias() {
    let workspace = class();
    workspace
        .write("sum/tribunal.yaml", "aliases: A")
        .write_all("echo", &[("1.in", "1"), ("1.out", "1"), ("tribunal.yaml", "aliases: A")])
        .write(
            "hw.yaml",
            "submissions: class\nproblems: [sum, echo]\nadjustments: [{contestant: half, problem: A, score: 1}]",
        );
    workspace
        .run("grade hw.yaml --dry-run")
        .exits(2)
        .says("several problems are called `A`");
}

#[test]
fn the_flags_are_recorded_once_and_never_overwritten() {
    needs!("bash");
    let workspace = class();
    let first = workspace.json(&format!(
        "{GRADE} --scoring cases --weight sum=2 -t 1500ms -m 100 -e 1e-9"
    ));
    let again = workspace.json("grade out/assignment.yaml");
    assert_eq!(
        (outcomes(&again), &again["problems"]),
        (outcomes(&first), &first["problems"])
    );
    assert_eq!(again["runs"]["executed"], 0);

    let edited =
        workspace.read("out/assignment.yaml") + "adjustments: [{contestant: typo, score: 5}]\n";
    workspace.write("out/assignment.yaml", &edited);
    workspace
        .run(GRADE)
        .exits(0)
        .says("out/assignment.yaml differs from these flags");
    assert_eq!(workspace.read("out/assignment.yaml"), edited);
}

#[test]
fn lateness_is_stated_by_hand_where_the_download_has_no_times() {
    needs!("bash");
    let workspace = class();
    workspace.write(
        "hw.yaml",
        RULES.replace("download", "class") + "submitted: {twin: 2026-03-03 08:00}",
    );
    let run = workspace.run("grade hw.yaml --json");
    run.says("no time can be read from the download for half, typo, 김철수,");
    let marks = outcomes(&run.json());
    assert_eq!(
        json!([marks["twin"][1], marks["김철수"][1]]),
        json!([160.0, 200.0])
    );
}

#[test]
fn someone_without_a_submission_can_be_given_a_score() {
    needs!("bash");
    let workspace = class();
    workspace.write("roster.csv", "name\nhalf\ntwin\ntypo\n김철수\nill\n");
    workspace.write("hw.yaml", "submissions: class\nproblems: sum\nroster: roster.csv\nout: out\nadjustments: [{contestant: ill, score: 70, reason: Oral exam}]");
    workspace.run("grade hw.yaml").exits(0);
    assert!(
        workspace
            .read("out/gradebook.csv")
            .contains("ill,,70,70,3,missing,")
    );
    assert!(
        workspace
            .read("out/feedback/ill.txt")
            .contains("adjusted to 70: Oral exam")
    );
}

#[test]
fn people_who_leave_the_gradebook_are_named_and_it_is_kept() {
    needs!("bash");
    let workspace = class();
    workspace
        .write("mail/park/sum.sh", RIGHT)
        .write("mail/choi/sum.sh", RIGHT);
    workspace.run(GRADE).exits(0);
    let whole = workspace.read("out/gradebook.csv");
    workspace
        .run("grade mail -p sum --out out")
        .exits(0)
        .says("the last gradebook has")
        .says("typo");
    assert_eq!(workspace.read("out/gradebook.previous.csv"), whole);

    let together = workspace.json("grade out/assignment.yaml mail");
    assert_eq!(
        column(&together["results"], "contestant"),
        "choi half park twin typo 김철수"
    );
    assert_eq!(together["warnings"], json!([]));
}

#[test]
fn a_vanished_submission_is_named_even_if_the_roster_keeps_its_row() {
    needs!("bash");
    let workspace = class();
    workspace.write("roster.csv", "name\nhalf\ntwin\ntypo\n김철수\n");
    let grade = format!("{GRADE} --roster roster.csv");
    workspace.run(&grade).exits(0);
    assert_eq!(workspace.json(&grade)["warnings"], json!([]));
    std::fs::remove_dir_all(workspace.path("class/twin")).unwrap();
    workspace
        .run(&grade)
        .says("the last gradebook has twin on sum");
    assert!(
        workspace
            .read("out/gradebook.previous.csv")
            .contains("twin,,100")
    );
    workspace
        .run(&format!("{GRADE} --roster out/gradebook.csv"))
        .exits(2)
        .says("this is the roster");
}

#[test]
fn under_the_icpcs_ranking_only_what_counts_is_solved() {
    needs!("bash");
    let workspace = download(&[
        ("early", "01-08-00-00", RIGHT),
        ("fair", "01-09-30-00", RIGHT),
        ("late", "09-09-00-00", RIGHT),
        ("struck", "01-09-01-00", RIGHT),
    ]);
    let more =
        "ranking: icpc\nstart: 2026-03-01 09:00\nadjustments: [{contestant: struck, score: 0}]";
    workspace.write("hw.yaml", format!("{RULES}{more}"));
    let document = workspace.json("grade hw.yaml");
    assert_eq!(
        column(&document["standings"], "penalty_minutes"),
        "30 0 0 0"
    );
    assert_eq!(
        column(&document["results"], "first_solve"),
        "false true false false"
    );
}
