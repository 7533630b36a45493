//! Packages of other judges are honoured, or refused by name.

use crate::support::Workspace;

const ADD: &str = "read a b; echo $((a + b))";
/// Right only for `1 2`.
const THREE: &str = "echo 3";
const ICPC: [(&str, &str); 4] = [
    ("problem.yaml", "name: Sum"),
    (".timelimit", "30"),
    ("data/secret/1.in", "1 2\n"),
    ("data/secret/1.ans", "3\n"),
];

fn package(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write_all("p", files)
        .write("add.sh", ADD)
        .write("three.sh", THREE);
    workspace
}

#[test]
fn a_cms_task_gets_its_limits_files_subtasks_and_generated_cases() {
    needs!("bash");
    let workspace = package(&[
        ("task.yaml", "nome: Sum\ntimeout: 7.5\nmemlimit: 64"),
        ("testo/input0.txt", "1 2\n"),
        (
            "gen/GEN",
            "#ST: 30\n#COPY: testo/input0.txt\n#ST: 70\n2 1\n40 2 # large",
        ),
        ("gen/generatore.sh", "echo $@"),
        (
            "sol/soluzione.sh",
            "read a b < input.txt; echo $((a + b)) > output.txt",
        ),
    ]);
    workspace.run("verify p").exits(0);
    let document = workspace
        .write("a.sh", "echo 3 > output.txt")
        .expect("WA", "a.sh -p p");
    assert_eq!(document["score"], 30.0);
    assert_eq!(workspace.json("show p")["time_limit_ms"], 7500.0);
    for file in ["cor/manager.cpp", "check/manager"] {
        workspace
            .write(format!("p/{file}"), "")
            .run("test a.sh -p p")
            .exits(2)
            .says(file);
    }
}

#[test]
fn a_cms_task_defines_its_own_macro_and_never_has_only_empty_answers() {
    needs!("bash");
    let solution = r#"#include <stdio.h>
int main(void) {
#if defined(EVAL) && !defined(ONLINE_JUDGE)
    freopen("input.txt", "r", stdin);
    freopen("output.txt", "w", stdout);
#endif
    int a = 0, b = 0;
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}"#;
    let workspace = package(&[
        ("task.yaml", "time_limit: 30"),
        ("gen/GEN", "1 2"),
        ("gen/generator.sh", "echo $@"),
        ("sol/solution.c", solution),
    ]);
    workspace.write("a.c", solution).expect("AC", "a.c -p p");
    workspace
        .write("e.sh", "[ $EVAL ] && echo 3 > output.txt")
        .expect("AC", "-c 'bash e.sh' -p p");
    workspace
        .write("a.sh", "echo 3 > output.txt")
        .expect("AC", "a.sh -p p");
    workspace
        .write("a.sh", ": > output.txt")
        .expect("WA", "a.sh -p p");
    workspace
        .write("p/sol/solution.c", solution.replace("EVAL", "OTHER"))
        .run("test a.sh -p p")
        .exits(3)
        .says("writes nothing to output.txt");
}

#[test]
fn a_cms_checker_gives_each_subtask_its_least_share() {
    needs!("bash");
    let checker = "case $(cat $3) in $(cat $2)) echo 1.0;; 3) echo 0.5;; 4) echo much;; *) echo 0; echo translate:wrong >&2;; esac";
    let workspace = package(&[
        ("task.yaml", "infile: ''\noutfile: ''"),
        ("gen/GEN", "#ST: 30\n1 2\n#ST: 70\n2 1\n40 2"),
        ("gen/generator.sh", "echo $@"),
        (
            "gen/validator.sh",
            "read a b < $1; [ $2 = 2 ] || [ $a = 1 ]",
        ),
        ("sol/solution.sh", ADD),
        ("check/checker.sh", checker),
    ]);
    assert_eq!(workspace.json("verify p")["problems"][0]["ok"], true);
    assert_eq!(workspace.json("test three.sh -p p")["score"], 65.0);
    workspace
        .write("a.sh", "echo 5")
        .run("test a.sh -p p")
        .exits(1)
        .says("rejected the output: wrong");
    workspace
        .write("a.sh", "echo 4")
        .run("test a.sh -p p")
        .exits(3)
        .says("printed no number from 0 to 1");
    workspace
        .write("p/gen/GEN", "#ST: 100\n2 1")
        .run("verify p")
        .exits(1)
        .says("000 is not a valid input");
}

#[test]
fn a_function_is_built_with_the_grader_of_each_format() {
    needs!("cc", "bash");
    let header = "int add(int, int);";
    let grader = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    let function = "#include \"add.h\"\nint add(int a, int b) { return a + b; }";
    let xml = r#"<problem><judging><testset name="tests"><test-count>1</test-count></testset></judging><files><resources>
        <file path="files/grader.c" for-types="c.*"/><file path="files/add.h" for-types="c.*"/></resources></files>
        <assets><checker name="std::wcmp.cpp"/><solutions><solution tag="main"><source path="main.c"/></solution></solutions></assets></problem>"#;
    let cms = [
        ("task.yaml", "infile: ''\noutfile: ''"),
        ("gen/GEN", "#COPY: 1.txt"),
        ("1.txt", "1 2\n"),
        ("sol/grader.c", grader),
        ("sol/add.h", header),
        ("sol/solution.c", function),
    ];
    let polygon = [
        ("problem.xml", xml),
        ("tests/01", "1 2\n"),
        ("files/grader.c", grader),
        ("files/add.h", header),
        ("main.c", function),
    ];
    let dmoj = [
        (
            "init.yml",
            "signature_grader: {entry: handler.c, header: add.h}",
        ),
        ("1.in", "1 2\n"),
        ("1.out", "3\n"),
        ("handler.c", grader),
        ("add.h", header),
    ];
    for (files, whole_program) in [(&cms[..], "CE"), (&polygon, "AC"), (&dmoj, "CE")] {
        let workspace = package(files);
        workspace.write("a.c", function).expect("AC", "a.c -p p");
        workspace
            .write("b.c", function.replace('+', "-"))
            .expect("WA", "b.c -p p");
        workspace.expect(whole_program, "add.sh -p p");
    }
    // DMOJ includes the header itself, and puts aside a `main` that is only for trying the function.
    let with_main = "int twice(int a) { return add(a, a); }\nint add(int a, int b) { return a + b; }\nint main(void) { return 1; }";
    package(&dmoj)
        .write("main.c", with_main)
        .expect("AC", "main.c -p p");
    let workspace = package(&polygon);
    workspace.run("export p --out q").exits(0);
    workspace.write("a.c", function).expect("AC", "a.c -p q");
}

#[test]
fn a_library_checker_problem_is_generated_and_checked_against_its_hashes() {
    needs!("c++", "bash");
    let info = "title = 'Sum'\ntimelimit = 9.0\ntests = [{name = 'example.in', number = 1}, {name = 'large.cpp', number = 1}]
        solutions = [{name = 'three.sh', expect = 'WA'}, {name = 'function.cpp', function = true}]\nparams = {MOST = 1_000}";
    let workspace = Workspace::new();
    workspace.write("common/random.h", "#include <cstdio>").write_all("sums/p", &[
        ("info.toml", info),
        ("task.md", "@{lang.en}\nUp to @{param.MOST}.\n@{lang.ja}\n最大\n@{lang.end}\n\n@{example.example_00}"),
        ("gen/example_00.in", "1 2\n"),
        ("gen/large.cpp", "#include \"random.h\"\n#include \"../params.h\"\nint main(int, char **v) { printf(\"%lld %s\\n\", MOST, v[1]); }"),
        ("checker.cpp", "#include <cstdio>\nint main(int, char **v) { int a, b; return fscanf(fopen(v[2], \"r\"), \"%d\", &a) != 1 || fscanf(fopen(v[3], \"r\"), \"%d\", &b) != 1 || a != b; }"),
        // `concept` is a name in C++17, in which these problems are written.
("sol/correct.cpp", "#include <cstdio>\nint concept;\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }"),
        ("sol/three.sh", THREE),
        ("sol/function.cpp", "int add(int a, int b) { return a + b; }"),
        ("grader/grader.cpp", "#include \"random.h\"\nint add(int, int);\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }"),
    ]);
    let shown = workspace.json("show sums/p");
    assert_eq!(
        (&shown["statement"], &shown["samples"][0]["answer"]),
        (&"Up to 1000.\n\n{{nextsample}}\n".into(), &"3\n".into())
    );
    workspace.run("verify sums/p").exits(0);
    workspace.write("sums/p/hash.json", r#"{"example_00.in": "f251ddc12234e0da8d3b778bd0f7463fb477f16f47757f5617dc8b4ff4d4f14a", "example_00.out": "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2", "large_00.in": "e48bcc41a5c09d5c7b11df3eccdb66d4e06ff7464e545515f46c8dbab6a8f443", "large_00.out": "0"}"#);
    assert_eq!(
        workspace.json("verify sums/p")["problems"][0]["faults"],
        serde_json::json!(["large_00.out does not match sums/p/hash.json"])
    );
}

#[test]
fn a_folder_called_prog_does_not_make_a_sinol_package() {
    needs!("bash");
    package(&[("prog/a.sh", ADD), ("in/1.in", "1 2"), ("out/1.out", "3")])
        .expect("AC", "add.sh -p p");
}

#[test]
fn a_checker_of_2025_09_finds_the_submission_and_keeps_its_promised_message() {
    needs!("bash");
    let checker = "{ seq 20000; echo too small; seq 20000; } > $3/judgemessage.txt; grep -q read *.sh && exit 42; exit 43";
    let workspace = package(&ICPC);
    workspace.write_all(
        "p",
        &[
            ("problem.yaml", "problem_format_version: 2025-09"),
            ("output_validator/check.bash", checker),
            ("submissions/accepted/add.sh", ADD),
            ("submissions/wrong_answer/three.sh", THREE),
            (
                "submissions/submissions.yaml",
                "wrong_answer: {message: too small}",
            ),
        ],
    );
    workspace.run("verify p").exits(0);
    workspace
        .write(
            "p/submissions/submissions.yaml",
            "wrong_answer: {message: too large}",
        )
        .run("verify p")
        .exits(1);
}

#[test]
fn polygons_checker_is_told_the_group_unless_it_counts_its_arguments() {
    needs!("python3", "bash");
    let xml = r#"<problem><judging><testset name="tests"><tests><test group="big"/></tests></testset></judging>
        <assets><checker><source path="check.py"/></checker></assets></problem>"#;
    let workspace = package(&[
        ("problem.xml", xml),
        ("tests/01", "1 2\n"),
        ("tests/01.a", "3\n"),
    ]);
    for checker in [
        "import sys\nsys.exit(sys.argv[-2:] != ['--group', 'big'])",
        "import sys\n_, a, b, c = sys.argv\n",
    ] {
        workspace
            .write("p/check.py", checker)
            .expect("AC", "add.sh -p p");
    }
    workspace
        .write("p/check.py", "")
        .write("own.sh", "[ $# = 3 ]")
        .expect("AC", "add.sh -p p --checker own.sh");
}

#[test]
fn hydros_subtasks_are_scored_and_its_other_keys_refused() {
    needs!("bash");
    let config = "time: 9s\nmemory: 64m\nsubtasks:
  - {type: sum, score: 25, cases: [{input: 2.in, output: 2.out}, {input: 1.in, output: 1.out}]}
  - {if: [1], cases: [{input: 1.in, output: 1.out}]}\n";
    let workspace = package(&[
        ("config.yaml", config),
        ("1.in", "1 2"),
        ("1.out", "3"),
        ("2.in", "2 2"),
        ("2.out", "4"),
    ]);
    assert_eq!(workspace.expect("AC", "add.sh -p p")["score"], 100.0);
    assert_eq!(workspace.expect("WA", "three.sh -p p")["score"], 13.0);
    assert_eq!(workspace.json("show p")["memory_limit_kib"], 65536);
    for line in [
        "type: interactive",
        "checker_type: testlib",
        "user_extra_files: [a.h]",
        "langs: [cc]",
        "multi_pass: 2",
    ] {
        let key = line.split(':').next().unwrap();
        workspace
            .write("p/config.yaml", format!("{config}{line}"))
            .run("test add.sh -p p")
            .exits(2)
            .says(key);
    }
}

#[test]
fn no_config_of_hydros_is_passed_over() {
    needs!("bash");
    let with = |config: &str| {
        package(&[("config.yaml", config), ("1.in", "1 2"), ("1.out", "3 \n")])
            .run("test add.sh -p p")
    };
    with("type: interactive").exits(2).says("type: interactive");
    with("checker: a.cc\n  time: [")
        .exits(2)
        .says("config.yaml");
    with("filename: sum").exits(1);
    with("checker_type: strict").exits(1);
    with("theme: [dark").exits(0);
}

#[test]
fn an_unsupported_format_is_named_until_a_flag_says_how_to_judge() {
    needs!("bash");
    for (name, files) in [
        ("sinol", ["prog/sumchk.cpp", "config.yml"]),
        ("TPS", ["problem.json", "solutions.json"]),
        ("Terry", ["managers/checker.py", "task.yaml"]),
    ] {
        let workspace = package(&[
            (files[0], ""),
            (files[1], ""),
            ("in/1.in", "1 2"),
            ("out/1.out", "3"),
        ]);
        workspace
            .run("test add.sh -p p")
            .exits(2)
            .says(name)
            .says(files[0]);
        workspace
            .run("list p")
            .exits(0)
            .says("judging p would be refused");
        assert!(
            workspace.json("show p")["refusal"]
                .as_str()
                .unwrap()
                .contains(name)
        );
        workspace
            .run("test add.sh -p p --compare tokens")
            .exits(0)
            .says(files[0]);
    }
}

#[test]
fn a_driver_may_lie_in_a_subfolder_and_fork() {
    needs!("python3");
    // The driver finds the submission as the only other Python file.
    let driver = "import glob, os\nassert len(glob.glob(os.path.dirname(__file__) + '/../**/*.py', recursive=True)) == 2\nif os.fork():\n    os.wait()\nelse:\n    print(3)\n";
    let workspace = package(&ICPC);
    workspace
        .write("p/include/python3/hidden/main.py", driver)
        .write("a.py", "")
        .expect("AC", "a.py -p p");
}

#[test]
fn a_program_of_domjudges_server_is_refused() {
    let workspace = package(&ICPC);
    workspace
        .write("p/domjudge-problem.ini", "special_compare='float'")
        .run("test add.sh -p p")
        .exits(2)
        .says("special_compare");
}

#[test]
fn a_stated_protocol_holds_for_the_packages_own_checker() {
    needs!("bash");
    let workspace = package(&ICPC);
    workspace.write_all(
        "p",
        &[
            ("problem.yaml", "validation: custom"),
            ("output_validators/check.sh", "[ $(< $2) = $(< $3) ]"),
            ("output_validators/check.ctd.template", ""),
            ("tribunal.yaml", "protocol: testlib"),
        ],
    );
    workspace.expect("AC", "add.sh -p p");
}

#[test]
fn polygons_partial_marks_are_out_of_200() {
    needs!("bash");
    let xml = r#"<problem><judging><testset name="tests"><tests><test points="10"/></tests></testset></judging>
        <assets><checker type="testlib"><source path="check.sh"/></checker></assets></problem>"#;
    let checker = "echo 'partially correct (100) half' >&2; exit 100 # _pc(100)";
    let workspace = package(&[
        ("problem.xml", xml),
        ("check.sh", checker),
        ("tests/01", "1 2"),
        ("tests/01.a", "3"),
    ]);
    assert_eq!(
        workspace
            .run("test add.sh -p p --json")
            .says("out of 200")
            .json()["score"],
        5.0
    );
}

#[test]
fn verify_finds_what_the_setter_overlooked() {
    needs!("bash");
    let strict = (
        "input_validators/v.sh",
        r#"read line && [[ $line =~ ^[0-9]+\ [0-9]+$ ]] && exit 42; exit 43"#,
    );
    let spec = "spec: 'A B; where 1 <= A, B <= 1'\nvalidate_with_spec: true";
    // The files to add, the exit code without --strict, and what is said.
    let findings: [(&[_], i32, &str); 9] = [
        (
            &[strict, ("data/secret/1.in", "1 2\r\n")],
            1,
            "with the line ends",
        ),
        (
            &[strict, ("data/bad/1.in", "1 2\n")],
            1,
            "no validator refuses",
        ),
        (
            &[
                strict,
                ("data/invalid_output/1.in", "x\n"),
                ("data/invalid_output/1.ans", "3"),
                ("data/invalid_output/1.out", "4"),
            ],
            1,
            "invalid_output/1 is not a valid input",
        ),
        (
            &[
                ("data/sample/1.in", "2 2\n"),
                ("data/sample/1.ans", "4"),
                ("data/sample/1.out", "5"),
            ],
            1,
            "which the statement shows",
        ),
        (
            &[("tribunal.yaml", spec)],
            1,
            "the input spec refuses secret/1",
        ),
        (
            &[("problem.yaml", "validator_flags: float_tolerance 1e9")],
            0,
            "the tolerance is 1e9",
        ),
        (
            &[
                ("data/secret/2.in", "2 1\n"),
                ("data/secret/2.ans", "3\n"),
                ("data/secret/3.in", "3 0\n"),
                ("data/secret/3.ans", "3\n"),
            ],
            0,
            "the same answer",
        ),
        (
            &[(
                "output_validator/c.sh",
                "read x || exit 1; [ $x = 3 ] && exit 42; exit 43",
            )],
            0,
            "for an empty output on secret/1, the checker failed",
        ),
        (
            &[(
                "output_validator/c.sh",
                "read x; [ \"$x\" = 3 ] && exit 42; exit 43",
            )],
            0,
            "accepts the answer printed twice",
        ),
    ];
    for (files, code, words) in findings {
        let workspace = package(&ICPC);
        workspace
            .write("p/submissions/accepted/a.sh", ADD)
            .write_all("p", files);
        workspace.run("verify p").exits(code).says(words);
        workspace.run("verify p --strict").exits(1).says(words);
    }
    package(&ICPC)
        .write("p/submissions/accepted/a.sh", ADD)
        .run("verify p --strict")
        .exits(0);
}

#[test]
fn gen_writes_missing_answers_and_keeps_those_that_it_disagrees_with() {
    needs!("bash");
    let workspace = package(&[("1.in", "1 2"), ("2.in", "2 2"), ("2.out", "5")]);
    workspace
        .run("gen p --answers")
        .exits(2)
        .says("needs a reference");
    workspace
        .run("gen p --answers --reference add.sh")
        .exits(1)
        .says("the reference gets WA on 2");
    assert_eq!(
        [workspace.read("p/1.ans"), workspace.read("p/2.out")],
        ["3\n", "5"]
    );
}
