//! Which files `grade` takes for whose attempts at which problem.

use crate::support::{Run, TRIBUNAL, Workspace, zip_of};
use serde_json::Value;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{Cursor, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::{Duration, SystemTime};
use zip::write::SimpleFileOptions;

const C: &str = "int main() {}\n";
const BOTH: &str = "-p problems/rookpath -p problems/sum";
const ONE: &str = "-p problems/sum";

/// Two problems, and a small program in each of `files`.
fn class(files: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for (id, settings) in [
        ("rookpath", "aliases: [A, rook]"),
        ("sum", "title: 두 수의 합\naliases: B"),
    ] {
        workspace.write(format!("problems/{id}/tribunal.yaml"), settings);
        workspace
            .write(format!("problems/{id}/1.in"), "1\n")
            .write(format!("problems/{id}/1.out"), "1\n");
    }
    for file in files {
        workspace.write(
            file,
            if file.ends_with(".py") {
                "print(1)\n"
            } else {
                C
            },
        );
    }
    workspace
}

fn zip_of_programs(names: &[&str]) -> Vec<u8> {
    zip_of(
        &names
            .iter()
            .map(|name| (*name, C.as_bytes()))
            .collect::<Vec<(&str, &[u8])>>(),
    )
}

struct Matching(Value);

fn matching(workspace: &Workspace, arguments: &str) -> Matching {
    Matching(workspace.json(&format!("grade {arguments} --dry-run")))
}

impl Matching {
    /// Each as `contestant|problem|end of the path`.
    #[track_caller]
    fn matches(&self, expected: &[&str]) -> &Self {
        let found = self.0["matches"].as_array().unwrap();
        assert_eq!(found.len(), expected.len(), "{:#}", self.0);
        for (found, line) in found.iter().zip(expected) {
            let [contestant, problem, path] = line.split('|').collect::<Vec<&str>>()[..] else {
                panic!("{line}")
            };
            let is_expected = found["contestant"] == contestant && found["problem"] == problem;
            assert!(
                is_expected && found["path"].as_str().unwrap().ends_with(path),
                "no {line} in {:#}",
                self.0
            );
        }
        self
    }

    /// Each as `end of the path|part of the reason`.
    #[track_caller]
    fn leaves(&self, expected: &[&str]) -> &Self {
        let found = self.0["unmatched"].as_array().unwrap();
        assert_eq!(found.len(), expected.len(), "{:#}", self.0);
        for (found, line) in found.iter().zip(expected) {
            let (path, reason) = line.split_once('|').unwrap();
            let is_expected = found["path"].as_str().unwrap().ends_with(path);
            assert!(
                is_expected && found["reason"].as_str().unwrap().contains(reason),
                "no {line} in {:#}",
                self.0
            );
        }
        self
    }

    fn ids(&self) -> Vec<&str> {
        self.0["matches"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["id"].as_str().unwrap_or(""))
            .collect()
    }
}

#[test]
fn a_folder_per_contestant_is_matched_by_id_title_or_alias() {
    let workspace = class(&[
        "in/kim/RookPath.cpp",
        "in/kim/problemB.py",
        "in/kim/report.pdf",
        "in/kim/.DS_Store",
        "in/kim/.git/a.c",
        "in/lee/A/main.c",
        "in/lee/두_수의_합.c",
        "in/park/a_b.c",
        "in/park/other.c",
    ]);
    matching(&workspace, &format!("in {BOTH}"))
        .matches(&[
            "kim|rookpath|RookPath.cpp",
            "kim|sum|problemB.py",
            "lee|rookpath|A/main.c",
            "lee|sum|합.c",
        ])
        .leaves(&[
            "report.pdf|not a source",
            "a_b.c|several problems",
            "other.c|no problem",
        ]);
}

#[test]
fn a_folder_per_problem_holds_files_or_folders() {
    let workspace = class(&[
        "in/A/team_1.c",
        "in/A/team_b/x.c",
        "in/sum/team_1.py",
        "in/sum/lee_rookpath.c",
    ]);
    matching(&workspace, &format!("in {BOTH}"))
        .matches(&[
            "team_1|rookpath|team_1.c",
            "team_1|sum|team_1.py",
            "team_b|rookpath|x.c",
        ])
        .leaves(&["lee_rookpath.c|different problems"]);
}

#[test]
fn flat_files_name_the_contestant_and_the_problem() {
    let workspace = class(&[
        "in/kim_rookpath.cpp",
        "in/sum-kim.py",
        "in/lee_a_sum.c",
        "in/park.c",
        "in/sum.c",
    ]);
    matching(&workspace, &format!("in {BOTH}"))
        .matches(&["kim|rookpath|.cpp", "kim|sum|.py", "lee_a|sum|.c"])
        .leaves(&["park.c|no problem", "sum.c|whose"]);
    matching(&class(&["in/kim.cpp", "in/lee.py"]), &format!("in {ONE}"))
        .matches(&["kim|sum|.cpp", "lee|sum|.py"]);
}

#[test]
fn wrapping_folders_are_not_contestants_but_a_lone_contestant_is() {
    let workspace = class(&["one/kim/sum.c", "one/kim/rook.c", "odd/kim/homework.c"]);
    workspace.write(
        "in.zip",
        zip_of_programs(&["hw/all/kim/sum.c", "hw/all/lee/sum.c", "__MACOSX/hw/._all"]),
    );
    matching(&workspace, &format!("in.zip {BOTH}"))
        .matches(&["kim|sum|in.zip/hw/all/kim/sum.c", "lee|sum|"])
        .leaves(&[]);
    matching(&workspace, &format!("one {BOTH}")).matches(&["kim|rookpath|", "kim|sum|"]);
    matching(&workspace, &format!("odd {ONE}")).matches(&["kim|sum|"]);
}

#[test]
fn sections_are_not_contestants() {
    let workspace = class(&[
        "in/s1/kim/sum.c",
        "in/s1/lee/sum.c",
        "in/s2/kim/sum.c",
        "in/s2/park/sum.c",
    ]);
    for pattern in ["", "--pattern '*/{contestant}'"] {
        matching(&workspace, &format!("in {BOTH} {pattern}")).matches(&[
            "kim (in/s1)|sum|",
            "kim (in/s2)|sum|",
            "lee|sum|",
            "park|sum|",
        ]);
    }
    let workspace = class(&[
        "in/kim/try1/sum.c",
        "in/kim/try2/sum.c",
        "in/lee/1/sum.c",
        "in/lee/2/sum.c",
    ]);
    matching(&workspace, &format!("in {BOTH}")).matches(&[
        "kim|sum|try1/sum.c",
        "kim|sum|",
        "lee|sum|1/sum.c",
        "lee|sum|",
    ]);
}

#[test]
fn each_source_may_be_one_contestant() {
    let workspace = class(&["park/x.c", "choi/x.c"]);
    workspace
        .write("kim.zip", zip_of_programs(&["hw/sum.c"]))
        .write("lee.zip", zip_of_programs(&["hw/sum.c"]));
    matching(&workspace, &format!("kim.zip lee.zip park choi {ONE}")).matches(&[
        "choi|sum|",
        "kim|sum|",
        "lee|sum|",
        "park|sum|",
    ]);
}

#[test]
fn helpers_and_tests_are_not_attempts() {
    let workspace = class(&[
        "in/c/sum/main.c",
        "in/py/util.py",
        "in/tested/sum.py",
        "in/rust/sum/target/debug/x.rs",
    ]);
    workspace
        .write("in/c/sum/add.c", "int add() {}")
        .write("in/c/sum/add.h", "")
        .write("in/c/unused.h", "");
    workspace
        .write("in/py/sum.py", "import util")
        .write("in/tested/test_sum.py", "import sum");
    workspace
        .write("in/rust/sum/Cargo.toml", "")
        .write("in/rust/sum/src/main.rs", "fn main() {}");
    matching(&workspace, &format!("in {BOTH}"))
        .matches(&[
            "c|sum|c/sum",
            "py|sum|sum.py",
            "rust|sum|rust/sum",
            "tested|sum|/sum.py",
        ])
        .leaves(&["unused.h|header", "test_sum.py|another file"]);
}

#[test]
fn attempts_are_ordered_by_number_or_else_by_time() {
    let workspace = class(&[
        "in/kim/sum_v10.c",
        "in/kim/sum (2).c",
        "in/kim/sum.c",
        "in/lee/sum/again.c",
        "in/lee/sum/first.c",
    ]);
    let earlier = SystemTime::now() - Duration::from_secs(60);
    File::open(workspace.path("in/lee/sum/first.c"))
        .unwrap()
        .set_modified(earlier)
        .unwrap();
    matching(&workspace, &format!("in {BOTH}")).matches(&[
        "kim|sum|sum.c",
        "kim|sum|(2).c",
        "kim|sum|v10.c",
        "lee|sum|first.c",
        "lee|sum|again.c",
    ]);
    workspace
        .run(&format!("grade in {BOTH} --dry-run"))
        .says("in the order of their times: lee (sum)");
}

#[test]
fn moodle_keeps_students_of_one_name_apart() {
    let workspace = class(&[]);
    let own = zip_of_programs(&["hw/sum.c"]);
    workspace.write(
        "in.zip",
        zip_of(&[
            ("Kim Min_12_assignsubmission_file/sum.c", C.as_bytes()),
            ("Kim Min_13_assignsubmission_file_/rook.c", C.as_bytes()),
            ("Lee_14_assignsubmission_file_work.zip", &own),
            ("Lee_14_assignsubmission_file_a.c", C.as_bytes()),
            ("Default team_assignsubmission_file/sum.c", C.as_bytes()),
            ("Park_15_assignsubmission_onlinetext/onlinetext.html", b""),
        ]),
    );
    matching(&workspace, &format!("in.zip {BOTH}"))
        .matches(&[
            "Default team|sum|",
            "Kim Min (12)|sum|",
            "Kim Min (13)|rookpath|",
            "Lee|rookpath|_a.c",
            "Lee|sum|work.zip/hw/sum.c",
        ])
        .leaves(&["onlinetext.html|not a source"]);
}

#[test]
fn a_moodle_download_per_problem_is_joined_by_name() {
    let workspace = class(&[]);
    workspace.write(
        "in/CS1-Rook Path-7.zip",
        zip_of_programs(&["Kim_12_assignsubmission_file/main.c"]),
    );
    workspace.write(
        "in/CS1-Sum-8.zip",
        zip_of_programs(&["Kim_57_assignsubmission_file/main.c"]),
    );
    matching(&workspace, &format!("in {BOTH}")).matches(&["Kim|rookpath|", "Kim|sum|"]);
}

#[test]
fn canvas_gives_ids_and_resubmissions() {
    let workspace = class(&[
        "in/kimmin_11_900_sum.c",
        "in/kimmin_LATE_11_1000_sum-1.c",
        "in/LATE_anon_12_901_rook.py",
        "in/lee_13_text.html",
    ]);
    let found = matching(&workspace, &format!("in {BOTH}"));
    found
        .matches(&["anon|rookpath|", "kimmin|sum|sum.c", "kimmin|sum|sum-1.c"])
        .leaves(&["text.html|not a source"]);
    assert_eq!(found.ids(), ["12", "11", "11"]);
}

#[test]
fn files_that_canvas_renamed_still_find_each_other() {
    needs!("cc", "python3");
    let workspace = class(&[]);
    workspace
        .write("in/kim_11_900_sum.py", "import util")
        .write("in/kim_11_901_util-1.py", "print(1)");
    workspace.write(
        "in/lee_12_902_main.c",
        "#include \"one.h\"\nint main() { one(); }",
    );
    workspace.write("in/lee_12_903_one.h", "void one();");
    workspace.write(
        "in/lee_12_904_one.c",
        "#include <stdio.h>\nvoid one() { puts(\"1\"); }",
    );
    matching(&workspace, &format!("in {ONE}"))
        .matches(&["kim|sum|sum.py", "lee|sum|main.c"])
        .leaves(&[]);
    let graded = workspace
        .json(&format!("grade in {ONE} --out out"))
        .to_string();
    assert!(
        graded.contains("\"AC\"") && !graded.contains("\"CE\"") && !graded.contains("\"RE\""),
        "{graded}"
    );
}

#[test]
fn github_classroom_names_repositories_after_logins() {
    let workspace = class(&[
        "in/sum-submissions/sum-kim-dev/src/main.c",
        "in/sum-submissions/sum-lee/main.py",
    ]);
    matching(&workspace, &format!("in {BOTH}")).matches(&["kim-dev|sum|main.c", "lee|sum|main.py"]);
}

#[test]
fn domjudge_archives_and_old_names_are_read() {
    let workspace = class(&[
        "old/c2.s10.t7.pA.c.0.x.c",
        "old/c2.s9.t7.pA.c.0.y.c",
        "old/c2.s11.t8.p5.c.0.z.c",
    ]);
    matching(&workspace, &format!("old {BOTH}"))
        .matches(&["t7|rookpath|y.c", "t7|rookpath|x.c"])
        .leaves(&["z.c|aliases"]);

    let submission = |id: u32, time: &str| {
        format!(r#"{{"id":"{id}","team_id":"7","problem_id":"3","contest_time":"{time}"}}"#)
    };
    workspace.write(
        "in/submissions.json",
        format!(
            "[{},{}]",
            submission(1, "1:00:00.000"),
            submission(2, "0:09:00.000")
        ),
    );
    workspace
        .write("in/teams.json", r#"[{"id":"7","name":"Rooks"}]"#)
        .write("in/problems.json", r#"[{"id":"3","label":"B"}]"#);
    for id in 1..=3 {
        workspace.write(
            format!("in/submissions/{id}/files.zip"),
            zip_of_programs(&["rook.c"]),
        );
    }
    matching(&workspace, &format!("in {BOTH}"))
        .matches(&[
            "Rooks|sum|2/files.zip/rook.c",
            "Rooks|sum|1/files.zip/rook.c",
        ])
        .leaves(&["submissions/3|does not give"]);
}

#[test]
fn a_source_saved_as_text_that_cannot_be_read_is_no_empty_program() {
    let workspace = class(&["in/kim/sum.c", "in/lee/sum.py.txt"]);
    let too_large = File::create(workspace.path("in/lee/sum.py.txt")).unwrap();
    too_large.set_len(17 << 20).unwrap();
    matching(&workspace, &format!("in {ONE}"))
        .matches(&["kim|sum|"])
        .leaves(&["sum.py.txt|more than the 16 MiB"]);
}

#[test]
fn one_bad_zip_does_not_stop_the_rest() {
    let workspace = class(&["in/kim/sum.c"]);
    let deep = (0..3).fold(zip_of_programs(&["sum.c"]), |inner, _| {
        zip_of(&[("inner.zip", &inner)])
    });
    workspace
        .write("in/cut.zip", &zip_of_programs(&["sum.c"])[..40])
        .write("in/deep.zip", deep);
    workspace
        .write("in/escape.zip", zip_of_programs(&["../sum.c"]))
        .write("in/lee.rar", "Rar!");
    matching(&workspace, &format!("in {ONE}"))
        .matches(&["kim|sum|"])
        .leaves(&[
            "cut.zip|damaged",
            "inner.zip|nested more than 3",
            "escape.zip|leads out",
            "lee.rar|unpack it",
        ]);
}

#[test]
fn a_hidden_file_leaves_less_room_for_an_inner_zip() {
    const SIZE_IN_CENTRAL_HEADER: usize = 24;
    // The inner zip only claims to hold nearly all of the 1 GiB that a contestant may unpack.
    let mut inner = zip_of_programs(&["rook.c"]);
    let at = memchr::memmem::find(&inner, b"PK\x01\x02").unwrap() + SIZE_IN_CENTRAL_HEADER;
    inner[at..at + 4].copy_from_slice(&((1u32 << 30) - 1000).to_le_bytes());
    let outer = zip_of(&[
        (".hidden", &[0; 2000]),
        ("inner.zip", &inner),
        ("sum.c", C.as_bytes()),
    ]);
    let workspace = class(&["in/lee/sum.c"]);
    workspace.write("in/kim.zip", outer);
    matching(&workspace, &format!("in {BOTH}")).leaves(&["inner.zip|more than"]);
}

#[test]
fn a_class_may_have_more_zips_than_there_are_descriptors() {
    let workspace = class(&[]);
    for number in 0..80 {
        let zip = zip_of(&[("sum.c", format!("// {number}\n{C}").as_bytes())]);
        workspace.write(format!("in/student{number}.zip"), zip);
    }
    let script = format!("ulimit -n 64; exec \"$0\" grade in {ONE} --dry-run --json");
    let run = Run::of(
        Command::new("sh")
            .args(["-c", &script, TRIBUNAL])
            .current_dir(workspace.path(""))
            .env("XDG_CACHE_HOME", workspace.path(".cache")),
    );
    assert_eq!(
        run.json()["matches"].as_array().map(Vec::len),
        Some(80),
        "{run:?}"
    );
}

#[test]
fn korean_names_are_read_in_any_encoding() {
    let workspace = class(&["in/\u{1100}\u{1175}\u{11b7}_sum.c"]);
    workspace.write(OsStr::from_bytes(b"in/\xb1\xe8_rook.c"), C);
    matching(&workspace, &format!("in {BOTH}"))
        .matches(&["김|rookpath|김_rook.c", "김|sum|김_sum.c"]);
}

#[test]
fn links_are_listed_and_never_followed() {
    let workspace = class(&["in/kim/sum.c", "in/lee/rook.c"]);
    symlink("../kim/sum.c", workspace.path("in/lee/sum.c")).unwrap();
    symlink("kim", workspace.path("in/park")).unwrap();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.add_symlink("sum.c", "../kim/sum.c", SimpleFileOptions::default())
        .unwrap();
    workspace.write("in/choi.zip", zip.finish().unwrap().into_inner());
    matching(&workspace, &format!("in {BOTH}"))
        .matches(&["kim|sum|", "lee|rookpath|"])
        .leaves(&["choi.zip/sum.c|link", "lee/sum.c|link", "park|link"]);
}

#[test]
fn a_link_in_a_zip_does_not_reach_a_classmate() {
    let workspace = class(&[]);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["kim/sum.c", "lee/rook.c"] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(C.as_bytes()).unwrap();
    }
    zip.add_symlink("lee/sum.c", "../kim/sum.c", SimpleFileOptions::default())
        .unwrap();
    workspace.write("in.zip", zip.finish().unwrap().into_inner());
    matching(&workspace, &format!("in.zip {BOTH}"))
        .matches(&["kim|sum|", "lee|rookpath|"])
        .leaves(&["lee/sum.c|link"]);
}

#[test]
fn an_import_does_not_reach_a_classmate() {
    needs!("cc");
    let workspace = class(&[]);
    workspace.write(
        "in/kim/sum.h",
        "#include <stdio.h>\nint main() { puts(\"1\"); }",
    );
    workspace
        .write("in/lee/sum.c", "#include \"../kim/sum.h\"")
        .write("in/park/sum.c", "#include \"link.h\"");
    symlink("../kim/sum.h", workspace.path("in/park/link.h")).unwrap();
    let graded = workspace
        .json(&format!("grade in {ONE} --out out"))
        .to_string();
    assert!(
        graded.contains("\"CE\"") && !graded.contains("\"AC\""),
        "{graded}"
    );
}

#[test]
fn a_pattern_describes_any_other_layout() {
    let workspace = class(&[
        "in/kim/hw1/sum.c",
        "in/kim/hw2/sum.c",
        "in/lee/hw1/A.py",
        "flat/x/7-kim_min_sum.10.c",
        "flat/7-kim_min_sum.9.c",
    ]);
    matching(
        &workspace,
        &format!("in {BOTH} --pattern '{{contestant}}/hw1/{{problem}}.*'"),
    )
    .matches(&["kim|sum|hw1/sum.c", "lee|rookpath|"])
    .leaves(&["hw2/sum.c|does not fit"]);
    let found = matching(
        &workspace,
        &format!("flat {BOTH} --pattern '**/{{id}}-{{contestant}}_{{problem}}.{{attempt}}.c'"),
    );
    assert_eq!(
        found
            .matches(&["kim_min|sum|9.c", "kim_min|sum|10.c"])
            .ids(),
        ["7", "7"]
    );
    workspace
        .run(&format!("grade in {BOTH} --dry-run --pattern '{{who}}/*'"))
        .exits(2)
        .says("no field {who}");
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let workspace = class(&["in/김민준/sum.c", "in/lee-dev/sum.c"]);
    let korean = "자료구조 명단;;\r\n;;\r\n학번;성명;아이디\r\n01;김민준;\r\n;;\r\n02;이서연;lee-dev\r\n03;박지호;\r\n";
    let split = "\u{feff}Last name\tFirst name\tID number\tEmail\n김\t민준\t01\n이\t서연\t02\tlee-dev@x.org\n박\t지호\t03";
    let utf16: Vec<u8> = split.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for roster in [
        korean.as_bytes(),
        &encoding_rs::EUC_KR.encode(korean).0,
        split.as_bytes(),
        &utf16,
    ] {
        let found = matching(
            workspace.write("roster.csv", roster),
            &format!("in {ONE} --roster roster.csv"),
        );
        assert_eq!(
            found.matches(&["김민준|sum|", "이서연|sum|"]).ids(),
            ["01", "02"]
        );
        assert_eq!(found.0["absent"], serde_json::json!(["박지호"]));
    }
    workspace
        .write("roster.csv", "kim,1\n")
        .run(&format!("grade in {ONE} --dry-run --roster roster.csv"))
        .exits(2)
        .says("no header");
}

#[test]
fn a_roster_does_not_choose_between_students_of_one_name() {
    let workspace = class(&["in/kim/sum.c", "in/20240002_kim/sum.c", "in/lee/sum.c"]);
    workspace.write("roster.csv", "name,id\nkim,20240001\nkim,20240002\n");
    let line = format!("in {ONE} --roster roster.csv");
    assert_eq!(
        matching(&workspace, &line)
            .ids()
            .iter()
            .filter(|id| !id.is_empty())
            .collect::<Vec<_>>(),
        [&"20240002"]
    );
    workspace
        .run(&format!("grade {line} --dry-run"))
        .says("not on the roster: lee")
        .says("single out");
}
