//! The README and `docs/` cannot drift: their commands run, and their output, flags and links are real.

mod keys;
mod walks;

use crate::completions::{arguments, commands, parses};
use crate::support::{Run, Workspace, in_repository};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Their commands need a database, or measure the machine.
const ONLY_PARSED: [&str; 2] = ["cluster.md", "performance.md"];
/// Flags that tribunal gives to other programs.
const FOREIGN_FLAGS: [&str; 2] = ["--testset", "--group"];

#[derive(Default)]
struct Page {
    path: PathBuf,
    /// Each with the words after its opening fence.
    blocks: Vec<(String, String)>,
    spans: Vec<String>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let mut page = Page {
            path: path.to_owned(),
            ..Page::default()
        };
        let mut text = String::new();
        let mut info = String::new();

        for event in Parser::new_ext(&fs::read_to_string(path).unwrap(), Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) => {
                    info = words.to_string();
                    text.clear();
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string())
                }
                Event::Text(part) => text += &part,
                Event::Code(span) => {
                    text += &span;
                    page.spans.push(span.to_string());
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push((info.clone(), text.clone())),
                Event::End(TagEnd::Heading(_)) => {
                    text.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
                    page.anchors.push(text.to_lowercase().replace(' ', "-"));
                }
                _ => {}
            }
        }
        page
    }

    fn is_walk(&self) -> bool {
        self.path
            .file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .starts_with("walk-")
    }

    fn all() -> Vec<Self> {
        let docs = fs::read_dir(in_repository("docs"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file());
        docs.chain([in_repository("README.md").into()])
            .map(|path| Self::read(&path))
            .collect()
    }
}

const SUM_CPP: &str = r#"#include <stdio.h>
int main() {
    long long n, a, sum = 0;
    for (scanf("%lld", &n); n-- > 0 && scanf("%lld", &a) == 1;) sum += a;
    printf("%lld\n", sum);
}"#;
const SUM_PY: &str = "input()\nprint(sum(map(int, input().split())))";
const STATEMENT: &str = r"The first line contains an integer $n$ ($1 \le n \le 1000$).
The second line contains $n$ integers $a_1, a_2, \ldots, a_n$ ($1 \le a_i \le 10^9$).
It is guaranteed that the sum is prime.";
const POLYGON: &str = r#"<problem short-name="double"><judging><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual"/></tests></testset></judging>
<assets><checker name="std::wcmp.cpp" type="testlib"/>
<solutions><solution tag="main"><source path="a.py" type="python.3"/></solution></solutions></assets></problem>"#;

/// Every file that the pages name. The problem is to add up a list, wherever it is not a bundled one.
fn fixture() -> Workspace {
    let (input, answer) = ("2\n3 4\n", "7\n");
    let solution = |name: &str| fs::read(in_repository(&format!("solutions/{name}.rs"))).unwrap();
    let workspace = Workspace::with_case(input, answer);
    workspace.write_all(
        ".",
        &[
            ("a.cpp", SUM_CPP),
            ("library/unused.h", ""),
            ("wrong.cpp", SUM_CPP),
            ("a.py", SUM_PY),
            ("b.py", SUM_PY),
            ("draft.txt", SUM_PY),
            ("slow.py", SUM_PY),
            ("gen.py", "import sys\nn = int(sys.argv[2]) if sys.argv[2:] else 3\nprint(n)\nprint(*[sys.argv[1][-3:].lstrip('0') or 1] * n)"),
            ("check.py", "assert int(input()) == len(input().split())"),
            ("check.cpp", "int main() {}"),
            ("statement.md", STATEMENT),
            ("judge.py", "print('2\\n3 4', flush=True)\nif input() == '7': exit(42)\nexit(43)"),
            ("sum.cpp", &SUM_CPP.replace("%lld\\n\", sum", "%d\\n\", (int) sum")),
            ("sums/1.in", input),
            ("sums/1.out", answer),
            ("sums/2.in", "2\n2000000000 2000000000\n"),
            ("sums/2.out", "4000000000\n"),
            ("cases/big.in", input),
            ("cases/big.out", answer),
            ("problems/sum/1.in", input),
            ("problems/sum/1.out", answer),
            ("class.csv", "name,id\nstudent1,1\n"),
            ("class/monday/student1/hw1/sum.py", SUM_PY),
        ],
    );
    workspace
        .write("big.in", "9 9 4\n1 2 3 4\n")
        .write(
            "wrong.rs",
            solution("queenmoves/wrong_answer/jumps_obstacles"),
        )
        .write(
            "slow.rs",
            solution("queenmoves/time_limit_exceeded/ray_walking"),
        )
        .write(
            "homework/student1/rookpath.rs",
            solution("rookpath/accepted/reference"),
        )
        .write(
            "homework/student1/pipemoves.rs",
            solution("pipemoves/accepted/reference"),
        )
        .write(
            "homework/student2/rookpath.rs",
            solution("rookpath/wrong_answer/swapped_sides"),
        )
        .write(
            "homework/student2/pipemoves.rs",
            solution("pipemoves/accepted/reference"),
        )
        .write("homework/student3/rookpath.rs", "fn main() {");
    let package = [
        ("problem.xml", POLYGON),
        ("tests/01", input),
        ("tests/01.a", answer),
        ("a.py", SUM_PY),
    ];
    for (name, files) in [
        (
            "submissions.zip",
            &[("student1/sum.py", SUM_PY), ("student2/sum.py", "print(0)")][..],
        ),
        ("double-7$linux.zip", &package),
        ("from-polygon.zip", &package),
    ] {
        let mut zip = zip::ZipWriter::new(fs::File::create(workspace.path(name)).unwrap());
        for (name, content) in files {
            zip.start_file(*name, zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }
    workspace
}

fn run(workspace: &Workspace, line: &str, shown: &[&str]) {
    let budget_flags = match line.split(' ').next() {
        Some("stress") if shown.is_empty() => "--iterations 5 --shrink-budget 0.3",
        Some("stress") => "--budget 600 --shrink-budget 600",
        Some("time") => "--budget 0.5",
        _ => "",
    };
    let run = workspace.run(&format!("{line} {budget_flags}"));
    // The fixture's programs are wrong or slow on the bundled problems, and right on the others.
    let may_reject = Regex::new("^(test|stress|time) .*-p (rookpath|queenmoves|sums)")
        .unwrap()
        .is_match(line);
    assert!(
        run.code == Some(0) || may_reject && run.code == Some(1),
        "tribunal {line}\n{run:#?}"
    );

    // What `time` concludes about the bundled problem's slow solution depends on the machine.
    if !line.starts_with("time") {
        assert_prints(&run, shown);
    }
}

/// Looks for the lines that a page shows, in order, whatever the times, sizes and sandbox in them.
fn assert_prints(run: &Run, shown: &[&str]) {
    let varies = Regex::new(
        r"[<>]?[\d.]+ ?((ms|s|min|KiB|MiB)\b|%)|[━╌╸]+|\w+ sandbox|\d+ a second|[1-9]\d+ runs made, \d+ reused|\.tmp\w+|\bevening\b",
    )
    .unwrap();
    let words = |line: &str| -> Vec<String> {
        varies
            .replace_all(line, "#")
            .split_whitespace()
            .map(String::from)
            .collect()
    };
    let mut printed = run.stderr.lines().chain(run.stdout.lines());
    for wanted in shown.iter().filter(|line| !matches!(line.trim(), "" | "…")) {
        assert!(
            printed.any(|line| words(line) == words(wanted)),
            "{wanted:?} is not in:\n{}{}",
            run.stderr,
            run.stdout
        );
    }
}

#[test]
fn the_commands_run_and_print_what_is_shown() {
    needs!("g++", "python3");
    let mut count = 0;
    for page in Page::all().iter().filter(|page| !page.is_walk()) {
        let workspace = fixture();
        for (_, block) in &page.blocks {
            let lines: Vec<&str> = block.lines().collect();
            for (index, typed) in lines.iter().enumerate() {
                let Some(line) = arguments(typed) else {
                    continue;
                };
                let never_ends = ["--listen", "--watch", "worker"]
                    .iter()
                    .any(|word| line.contains(word));
                if never_ends || ONLY_PARSED.iter().any(|name| page.path.ends_with(name)) {
                    parses(line);
                    continue;
                }
                let below = lines[index + 1..].iter().copied();
                let shown: Vec<&str> = below
                    .take_while(|next| typed.starts_with('$') && !next.starts_with('$'))
                    .collect();
                run(&workspace, line, &shown);
                count += 1;
            }
        }
    }
    assert!(count > 30, "only {count} commands were found");
}

#[test]
fn the_flags_exist() {
    let workspace = Workspace::new();
    let commands = commands();
    let flag = Regex::new(r"(?:^|\s)(--[a-z][a-z-]*)").unwrap();
    let exists = |flag: &str, command: &str| {
        !workspace
            .run(&format!("{command} {flag}=1 --help"))
            .stderr
            .contains("unexpected argument")
    };
    assert!(exists("--watch", "test") && !exists("--watch", "grade"));
    for page in Page::all() {
        for span in &page.spans {
            let first = span
                .trim_start_matches("tribunal ")
                .split(' ')
                .next()
                .unwrap();
            let meant = || {
                commands
                    .iter()
                    .filter(|command| first.starts_with('-') || *command == first)
            };
            if meant().next().is_none() {
                continue;
            }
            for found in flag.captures_iter(span) {
                let is_known = FOREIGN_FLAGS.contains(&&found[1])
                    || meant().any(|command| exists(&found[1], command));
                assert!(is_known, "{}: `{span}`", page.path.display());
            }
        }
    }
}

#[test]
fn the_links_resolve_and_the_readme_names_every_page() {
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.path.clone()
            } else {
                page.path.with_file_name(file)
            };
            let has_anchor = || {
                Page::read(&target)
                    .anchors
                    .iter()
                    .any(|known| known == anchor)
            };
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor()),
                "{}: {link}",
                page.path.display()
            );
        }
    }
    let readme = Page::read(Path::new(&in_repository("README.md")));
    for page in Page::all().iter().filter(|page| page.path != readme.path) {
        assert!(
            readme.links.iter().any(|link| page.path.ends_with(link)),
            "{}",
            page.path.display()
        );
    }
}

#[test]
fn the_readme_states_the_minimum_rust_version() {
    let readme = fs::read_to_string(in_repository("README.md")).unwrap();
    assert!(readme.contains(concat!(
        "Rust ",
        env!("CARGO_PKG_RUST_VERSION"),
        " or later"
    )));
}
