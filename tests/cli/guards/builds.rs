//! A compiler is confined and limited as a program is.

use crate::sandboxed::{
    SandboxedWorkspace, assert_mentions, cases_of, in_confining_tiers, in_every_tier, set_mode,
    tier_works,
};
use crate::support::{Run, Workspace};
use std::fs;

/// It includes itself two million times: tens of seconds, in little memory.
const SLOW_TO_BUILD: &str =
    "#if __INCLUDE_LEVEL__ < 21\n#include __FILE__\n#include __FILE__\n#endif\n";

fn with_number_to_steal(workspace: &SandboxedWorkspace) {
    workspace
        .write("test/1.in", "")
        .write("test/1.out", "271828")
        .write("home/diary", "271828");
}

#[test]
fn a_c_build_cannot_include_answers_or_home_files() {
    needs!("gcc");
    for workspace in in_every_tier() {
        with_number_to_steal(&workspace);
        for file in [
            workspace.absolute_path("test/1.out"),
            workspace.absolute_path("home/diary"),
            "test/1.out".to_owned(),
        ] {
            if !workspace.is_confined() && !file.starts_with('/') {
                continue;
            }
            let source = format!(
                "#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{file}\"\n); }}"
            );
            workspace.write("thief.c", source);
            let run = Run::of(&mut workspace.test("thief.c"));
            assert_eq!(
                run.json()["verdict"],
                if workspace.is_confined() { "CE" } else { "AC" },
                "{run:?}"
            );
            assert!(
                !workspace.is_confined() || !run.stdout.contains("271828"),
                "{run:?}"
            );
        }
    }
}

#[test]
fn a_rust_build_cannot_include_answers() {
    for (tier, verdict) in [("container", "CE"), ("landlock", "CE"), ("none", "AC")] {
        let workspace = Workspace::with_case("", "271828");
        set_mode(workspace.path(""), 0o755);
        let answer = workspace.path("test/1.out");
        workspace.write(
            "thief.rs",
            format!("fn main() {{ print!(\"{{}}\", include_str!({answer:?})) }}"),
        );
        if tier_works(tier) {
            workspace.expect(verdict, &format!("thief.rs --sandbox {tier}"));
        }
    }
}

#[test]
fn a_toolchain_in_a_private_home_works() {
    needs!("gcc");
    for workspace in in_confining_tiers() {
        with_number_to_steal(&workspace);
        let sdk = workspace.absolute_path("home/sdk");
        workspace.write("home/sdk/include/sdk.h", "#define NUMBER 271828\n");
        workspace.write(
            "home/sdk/bin/gcc",
            format!("#!/bin/sh\nexec /usr/bin/gcc -I{sdk}/include \"$@\"\n"),
        );
        set_mode(workspace.path("home/sdk/bin/gcc"), 0o755);
        fs::copy("/bin/sh", workspace.path("home/sdk/bin/homesh")).unwrap();
        workspace.write(
            "a.c",
            "#include <stdio.h>\n#include <sdk.h>\nint main() { printf(\"%d\", NUMBER); }",
        );
        workspace.write("a.txt", "echo 271828");
        for submission in ["a.c", "-c 'homesh a.txt'"] {
            cases_of(
                &Run::of(
                    workspace
                        .test(submission)
                        .env("PATH", format!("{sdk}/bin:/usr/bin:/bin")),
                ),
                "AC",
            );
        }
    }
}

/// Asserts that the build of `source` is stopped by a limit.
fn assert_build_is_stopped(workspace: &SandboxedWorkspace, time: &str, source: &str, limit: &str) {
    workspace
        .write("test/1.in", "")
        .write("test/1.out", "")
        .write("bomb.c", source);
    workspace.write(".tribunal.yaml", format!("build_time_limit: {time}\n"));
    let document = Run::of(&mut workspace.test("bomb.c")).exits(1).json();
    assert_eq!(document["verdict"], "CE");
    assert_mentions(&document, limit);
}

#[test]
fn a_build_that_takes_too_long_is_stopped() {
    needs!("gcc");
    in_confining_tiers().for_each(|workspace| {
        assert_build_is_stopped(&workspace, "200ms", SLOW_TO_BUILD, "time limit")
    });
}

#[test]
fn a_failure_is_not_cached_if_a_retry_took_too_long() {
    needs!("gcc");
    let workspace = Workspace::new();
    let languages = "languages: {c: {newer_standard: -DNEWER}}";
    let source = format!("#ifndef NEWER\n#error too old\n#else\n{SLOW_TO_BUILD}#endif\n");
    workspace.write("a.c", source);
    workspace.write("test/1.in", "").write("test/1.out", "");
    let config = format!("build_time_limit: 500ms\n{languages}\n");
    workspace.write(".tribunal.yaml", config);
    let run = workspace.run("test a.c");
    run.exits(1).says("too old").says("exceeded its time limit");
    // A cached failure would still name the old limit.
    workspace.write(
        ".tribunal.yaml",
        format!("build_time_limit: 600ms\n{languages}\n"),
    );
    workspace.run("test a.c").exits(1).says("600");
}

#[test]
fn a_needless_file_that_takes_too_long_does_not_end_the_retries() {
    needs!("gcc");
    let workspace = Workspace::with_case("", "");
    let config = "build_time_limit: 1s\nlanguages: {c: {fallback_flags: -Dmissing=getchar}}\n";
    workspace
        .write(".tribunal.yaml", config)
        .write(
            "project/main.c",
            "int missing(void); int main() { missing(); }",
        )
        .write("project/test_slow.c", SLOW_TO_BUILD);
    workspace.expect("AC", "project -p test");
}
