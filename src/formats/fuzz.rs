//! A damaged package of any layout is loaded or refused, and is never called the judge's fault.

use super::{Finder, naming};
use crate::base::error::Fault;
use crate::base::file_names::natural_order;
use crate::base::fuzz::Mutator;
use crate::store::cache::Cache;
use std::io::{Cursor, Write};
use std::path::Path;

/// Each file of a sound package, with its content.
type Files = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const LEGACY: Files = &[
    ("problem.yaml", "name: Sum\ntype: scoring\nvalidator_flags: float_tolerance 1e-6 case_sensitive\nlanguages: c cpp\nlimits:\n  memory: 256\n  output: 8\n  code: 64\n  time_multiplier: 5\n  time_safety_margin: 2\n  validation_time: 60\ngrading: {objective: max}\n"),
    ("domjudge-problem.ini", "name = 'Sum'\ntimelimit = '1.5'\n"),
    ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n"),
    ("data/secret/g1/testdata.yaml", "accept_score: 30\nreject_score: 0\ngrader_flags: min\ninput_validator_flags: n=5\n"),
    ("data/sample/1.in", "1\n"), ("data/sample/1.ans", "1\n"),
    ("data/secret/g1/1.in", "1\n"), ("data/secret/g1/1.ans", "1\n"),
    ("submissions/accepted/a.py", ""), ("problem_statement/problem.en.tex", ""),
];
#[rustfmt::skip]
const CURRENT: Files = &[
    ("problem.yaml", "problem_format_version: 2025-09\nname: {en: Sum}\ntype: [scoring, multi-pass, interactive]\nconstants: {most: 5, eps: {value: 1e-6, tex: x}}\nlimits:\n  time_limit: 1.5\n  time_resolution: 0.5\n  validation_passes: 3\n  compilation_time: 60\n  validation_memory: 512\n  time_multipliers: {ac_to_time_limit: 2, time_limit_to_tle: 1.5}\n"),
    ("data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: min\nargs: [-n, '{{most}}']\n"),
    ("data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: [sample, secret/a]\noutput_validator_args: [x]\n"),
    ("data/secret/a/1.yaml", "hint: none\ninput_validator_args: {v: [1]}\n"),
    ("data/sample/1.interaction", "<1 2\n>3\n---\n<4 5\n>9\n<done\n"),
    ("submissions/submissions.yaml", "accepted/*:\n  score: [90, 100]\n  use_for_time_limit: lower\n  secret/{a,b}: {permitted: [AC]}\naccepted/a.py: {required: [AC], message: x, language: python3}\n"),
    ("generators/generators.yaml", "data:\n  sample:\n    data:\n      - '': {in: '1'}\n  secret:\n    data:\n      a:\n        data:\n          '1': {copy: x, count: 2}\n"),
    ("data/sample/1.in", "1\n"), ("data/sample/1.ans", "1\n"), ("data/invalid_input/1.in", ""),
    ("data/secret/a/1.in", "1\n"), ("data/secret/a/1.ans", "1\n"),
    ("data/secret/b/1.in", "1\n"), ("data/secret/b/1.ans", "1\n"),
    ("submissions/accepted/a.py", ""), ("output_validator/v.py", ""),
];
#[rustfmt::skip]
const POLYGON: Files = &[
    ("problem.xml", r#"<problem short-name="sum" revision="3"><names><name language="english" value="Sum"/></names>
<judging input-file="" output-file="" run-count="1"><testset name="tests">
<time-limit>3000</time-limit><memory-limit>134217728</memory-limit><test-count>2</test-count>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern><tests>
<test method="manual" sample="true" group="0" points="0"/>
<test cmd="gen &quot;2 1&quot;" from-file="2" group="1" points="10"/>
</tests><groups>
<group name="0" points-policy="each-test"/>
<group name="1" points="10" points-policy="complete-group"><dependencies><dependency group="0"/></dependencies></group>
</groups></testset></judging>
<files><executables><executable><source path="gen.py" type="python.3"/></executable></executables></files><assets>
<checker name="std::ncmp.cpp" type="testlib"/>
<solutions><solution tag="main"><source path="a.py"/><extra-tags><extra-tag group="1" tag="accepted"/></extra-tags></solution></solutions>
</assets></problem>"#),
    ("tests/01", "1\n"), ("tests/01.a", "1\n"), ("gen.py", ""), ("a.py", ""),
];
#[rustfmt::skip]
const DMOJ: Files = &[
    ("init.yml", "checker: standard\ntest_cases:\n- {in: a.1.in, out: a.1.out, points: 5}\n- batched:\n  - &x {in: a.1.in}\n  - *x\n"),
    ("a.1.in", "1\n"), ("a.1.out", "1\n"),
];
#[rustfmt::skip]
const CMS: Files = &[
    ("task.yaml", "name: sum\ntime_limit: 0.5\nmemory_limit: 64\ninfile: ''\ntotal_value: 50\nn_input: 2\n"),
    ("gen/GEN", "#ST: 30\n#COPY: gen/a.txt\n#ST: 70\n2 1 # small\n"), ("gen/a.txt", "1\n"),
    ("gen/generator.py", ""), ("sol/solution.c", ""), ("sol/grader.c", ""), ("check/checker.c", ""),
];
#[rustfmt::skip]
const HYDRO: Files = &[
    ("config.yaml", "time: 1s\nmemory: 64m\nsubtasks:\n- {score: 30, type: sum, cases: [{input: 1.in, output: 1.out}]}\n- {if: [1], cases: [{input: 1.in, output: 1.out}]}\n"),
    ("1.in", "1\n"), ("1.out", "1\n"),
];
#[rustfmt::skip]
const LIBRARY_CHECKER: Files = &[
    ("info.toml", "title = 'Sum'\ntimelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = 'a.cpp'\nnumber = 2\n[[solutions]]\nname = 'correct.cpp'\nexpect = 'WA'\n[params]\nN = 1_000\n"),
    ("gen/example_00.in", "1\n"), ("gen/a.cpp", ""), ("sol/correct.cpp", ""), ("checker.cpp", ""),
];
const CPH: Files = &[(
    ".cph/.a.cpp_0a.prob",
    r#"{"name":"Sum","timeLimit":2000,"memoryLimit":256,"srcPath":"C:\\a.cpp","input":{"type":"file","fileName":"in.txt"},"tests":[{"input":"1\r\n","output":"1"}]}"#,
)];
#[rustfmt::skip]
const PLAIN: Files = &[
    ("tribunal.yaml", "version: 1\ntitle: Sum\naliases: [A]\ntime_limit: 1500ms\nmemory_limit: 1GiB\ncompare: lines\ntolerance: 1e-6\ninput_file: in.txt\nchecker: ncmp\nspec: N where 1 <= N <= 9\n"),
    ("test/sample-1.in", "1\n"), ("test/sample-1.out", "1\n"), ("input/input02.txt", "1\n"),
    ("output/output02.txt", "1\n"), ("subtask1/sum.in.3", "1\n"), ("subtask1/sum.out.3", "1\n"),
];
/// What the mutator puts into the files.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "~", "[]", "{}", "[[1]]", "{a: 1}", "true", ".inf", "-.inf", ".nan", "unbounded", "secret", "sample", "&a ", "*a", "<<: ", "!!binary ",
    "\n  ", "\n- ", "\n---\n", "{{", "}}", "**", "avg", "custom", "%d", "%0", "%s", "&#0;", "<a>", ".in", ".ans", "input", "out", "/",
];

/// Whether the problem at `path` can be judged. Panics if loading it gives a judge error, a
/// NaN score or a time limit of zero.
fn loads(path: &Path, cache: &Path) -> bool {
    let finder = Finder {
        decoder: &Default::default(),
        cache: &Cache::within(cache),
    };
    match finder.named(path) {
        Ok(problem) => {
            assert!(!problem.scoring().max_score().is_nan() && !problem.time_limit().is_zero());
            assert!(
                problem
                    .plan
                    .cases
                    .iter()
                    .all(|case| !case.rules.points.full.is_nan())
            );
            problem.samples(None).is_ok()
                && problem.read_spec().is_ok()
                && problem.refusal.is_none()
        }
        Err(error) => {
            assert_eq!(error.fault, Fault::Input, "{error}");
            false
        }
    }
}

pub fn folders(mutator: &mut Mutator) -> bool {
    let files = mutator.pick(&[
        LEGACY,
        CURRENT,
        POLYGON,
        DMOJ,
        CMS,
        HYDRO,
        LIBRARY_CHECKER,
        CPH,
        PLAIN,
    ]);
    let folder = tempfile::tempdir().unwrap();
    mutator.write(&folder.path().join("p"), files, WORDS);
    loads(&folder.path().join("p"), folder.path())
}

pub fn zips(mutator: &mut Mutator) -> bool {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::<u8>::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, is_large) in [
        ("top/1.in", false),
        ("top/1.out", true),
        ("top/2.in", false),
    ] {
        zip.start_file(name, options.large_file(is_large)).unwrap();
        zip.write_all(b"1 1 1 1 1 1 1 1\n").unwrap();
    }
    zip.add_symlink("top/2.out", "../top/2.in", options)
        .unwrap();
    let sound = zip.finish().unwrap().into_inner();
    // Most edits would shift every offset, so most rounds overwrite in place.
    let mut bytes = if mutator.random.percent(20) {
        mutator.bytes(&sound, WORDS)
    } else {
        sound
    };
    for _ in 0..mutator.random.between(0, 4) {
        let at = mutator.random.below(bytes.len());
        let any = mutator.random.bits() as u8;
        let byte = mutator.pick(&[0, 0xff, b'/', b'.', any]);
        bytes
            .iter_mut()
            .skip(at)
            .take(mutator.pick(&[1, 1, 2, 4, 8]))
            .for_each(|old| *old = byte);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("p.zip"), bytes).unwrap();
    loads(&folder.path().join("p.zip"), folder.path())
}

pub fn file_names(mutator: &mut Mutator) -> bool {
    let sound: Vec<&str> = [PLAIN, DMOJ, LEGACY]
        .concat()
        .iter()
        .map(|file| file.0)
        .collect();
    let start = mutator.pick(&sound);
    let mut names = [(); 3].map(|()| mutator.text(start, WORDS));
    names.sort_by(|a, b| natural_order(a, b));
    for (low, high) in [(0, 1), (1, 2), (0, 2)].map(|(low, high)| (&names[low], &names[high])) {
        assert!(natural_order(low, high).is_le());
        assert_eq!(natural_order(low, high), natural_order(high, low).reverse());
    }
    naming::is_sample(&names[0]);
    naming::parse(&names[0]).is_some()
}
