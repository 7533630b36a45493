//! Each walk is followed from an empty folder, as a reader would follow it.
//!
//! A block whose fence says `file=NAME` is saved under that name, or applied to it if it is a `diff`.

use super::{Page, assert_prints};
use crate::support::{Run, Workspace, in_repository};
use std::process::Command;

fn follow(name: &str) {
    let page = Page::read(in_repository(&format!("docs/walk-{name}.md")).as_ref());
    let workspace = Workspace::new();
    for (info, block) in &page.blocks {
        match info.split_once(" file=") {
            Some((kind, file)) => {
                assert!(
                    page.spans.iter().any(|span| span == file),
                    "the text never names {file}"
                );
                let content = match kind {
                    "diff" => patched(&workspace.read(file), block),
                    _ => block.clone(),
                };
                workspace.write(file, content);
            }
            None => {
                for typed in format!("\n{block}").split("\n$ ").skip(1) {
                    let lines: Vec<&str> = typed.lines().collect();
                    run(&workspace, lines[0], &lines[1..]);
                }
            }
        }
    }
}

/// A diff that removes nothing adds its lines at the end.
fn patched(content: &str, diff: &str) -> String {
    let [old, new] = ['-', '+'].map(|sign| {
        let lines = diff.lines().filter_map(|line| line.strip_prefix(sign));
        lines.map(|line| format!("{line}\n")).collect::<String>()
    });
    if old.is_empty() {
        return format!("{content}{new}");
    }
    assert!(content.contains(&old), "{old} is not in {content}");
    content.replacen(&old, &new, 1)
}

fn run(workspace: &Workspace, line: &str, shown: &[&str]) {
    // These searches end by themselves, and must not be cut short on a busy machine.
    let run = match line.strip_prefix("tribunal ") {
        Some(rest) if rest.starts_with("time") => workspace.run(&format!("{rest} --budget 600")),
        Some(rest) if rest.starts_with("stress") => {
            workspace.run(&format!("{rest} --budget 600 --shrink-budget 600"))
        }
        Some(rest) => workspace.run(rest),
        None => Run::of(
            Command::new("sh")
                .args(["-c", line])
                .current_dir(workspace.path("")),
        ),
    };
    let may_reject = !shown.is_empty();
    assert!(
        run.code == Some(0) || may_reject && run.code == Some(1),
        "{line}\n{run:#?}"
    );
    assert_prints(&run, shown);
}

#[test]
fn a_contestants_evening() {
    needs!("g++", "python3");
    follow("contestant");
}

#[test]
fn a_teachers_homework() {
    needs!("python3");
    follow("teacher");
}

#[test]
fn a_setters_new_problem() {
    needs!("python3");
    follow("setter");
}
