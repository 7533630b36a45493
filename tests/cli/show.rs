//! `tribunal show`, in the terminal and as a page.

use crate::support::Workspace;
use serde_json::json;
use std::fs;

const METADATA: &str = "problem_format_version: 2025-09\nname: Sums\nlimits: {time_limit: 3}\n";

/// A package `p` with two samples.
fn package(file: &str, statement: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("p/problem.yaml", METADATA)
        .write(format!("p/statement/{file}"), statement);
    for (case, input, answer) in [
        ("sample/1", "1\t2", "3"),
        ("sample/2", "40 50", "90"),
        ("secret/1", "7 7", "14"),
    ] {
        workspace.write(format!("p/data/{case}.in"), format!("{input}\n"));
        workspace.write(format!("p/data/{case}.ans"), format!("{answer}\n"));
    }
    workspace
}

fn markdown(statement: impl AsRef<[u8]>) -> Workspace {
    package("problem.en.md", statement)
}

fn text(workspace: &Workspace) -> String {
    workspace.run("show p").exits(0).stdout.clone()
}

fn page(workspace: &Workspace) -> String {
    workspace
        .run("show p --html p.html")
        .exits(0)
        .says("wrote p.html");
    fs::read_to_string(workspace.path("p.html")).unwrap()
}

#[track_caller]
fn in_order(mut text: &str, parts: &[&str]) {
    for part in parts {
        text = text
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in:\n{text}"))
            .1;
    }
}

#[test]
fn markdown_reads_as_text() {
    let workspace = markdown(
        "Add *two* `ints`.[^a]\n\n[^a]: Or more.\n\n## Input\n\n1. $1 \\le x_1 \\le 10^9$\n   - $\\odd{x}$\n\n\
         | Group | Points |\n|---|--:|\n| 가나다라 | 5 |\n",
    );
    let table = "Group     Points\n────────  ──────\n가나다라       5\n";
    let list = "\nInput\n\n1. 1 ≤ x₁ ≤ 10⁹\n   • \\odd{x}\n";
    in_order(
        &text(&workspace),
        &[
            "Sums\np · 3",
            "Add two ints.[a]",
            list,
            table,
            "─\n1\t2\n",
            "[a] Or more.",
        ],
    );
}

#[test]
fn korean_wraps_by_its_width() {
    let shown = text(&markdown("가나다 ".repeat(12) + "\n\n" + &"라".repeat(41)));
    in_order(
        &shown,
        &[
            &format!("\n{}가나다\n가나다\n", "가나다 ".repeat(10)),
            &("라".repeat(40) + "\n라\n"),
        ],
    );
}

#[test]
fn nothing_in_a_package_drives_the_terminal() {
    let workspace = markdown(
        "# \x1b\n\n&#27; `\x1b` $\x1b$ [\x1b](<\x1b>) ![\x1b](<\x1b>) [^\x1b]\n\n    \x1b\n\n[^\x1b]: \u{9b}",
    );
    workspace
        .write("p/data/sample/1.in", "\x1b[2J\n")
        .write("p/data/sample/2.interaction", "<\x1b[2J\n");
    // Without colours, a stray escape would be stripped and go unnoticed.
    let run = crate::support::Run::of(
        workspace
            .command("show p")
            .env_remove("NO_COLOR")
            .env("CLICOLOR_FORCE", "1"),
    );
    assert_eq!(
        run.exits(0)
            .says("\x1b[1m")
            .says(r"\u{9b}")
            .stdout
            .matches(r"\x1b")
            .count(),
        12
    );
}

#[test]
fn samples_stand_where_the_statement_asks() {
    let workspace =
        markdown("`{{nextsample}}` One {{nextsample}} Two\n\n{{remainingsamples}}\n\nEnd");
    for shown in [text(&workspace), page(&workspace)] {
        in_order(
            &shown,
            &[
                "{{nextsample}}",
                "One",
                "Sample 1 input",
                "Two",
                "Sample 2 input",
                "End",
            ],
        );
        assert_eq!(shown.matches("40 50").count(), 1);
    }
    markdown("{{nextsample}}".repeat(3))
        .run("show p")
        .exits(0)
        .says("nothing left to show");
}

#[test]
fn files_for_the_statement_replace_the_judged_ones() {
    let workspace = markdown("Add.");
    workspace
        .write("p/data/sample/1.in.statement", "a b\n")
        .write("p/data/sample/1.ans.statement", "c\n");
    workspace.write("p/data/sample/2.out", "+90\n");
    let document = workspace.json("show p");
    let shown = |index: usize| {
        json!([
            document["samples"][index]["input"],
            document["samples"][index]["answer"]
        ])
    };
    assert_eq!(
        [shown(0), shown(1)],
        [json!(["a b\n", "c\n"]), json!(["40 50\n", "+90\n"])]
    );
    assert_eq!(
        (&document["statement"], &document["title"]),
        (&json!("Add."), &json!("Sums"))
    );
}

#[test]
fn a_dialogue_is_shown_and_the_interactors_input_is_not() {
    let workspace = markdown("Guess.");
    workspace
        .write("p/tribunal.yaml", "interactor: talk.c\n")
        .write("p/talk.c", "never built");
    workspace.write(
        "p/data/sample/1.interaction",
        "<5\r\n<6\r\n>? 1\r\n---\r\n>! 2\r\n",
    );
    workspace.write("p/data/sample/3.interaction", ">only shown\n");
    let first = "  judge │ 5\n        │ 6\nprogram │ ? 1\n";
    in_order(
        &text(&workspace),
        &[
            "pass 1",
            first,
            "pass 2",
            "program │ ! 2",
            "Sample 2 has no dialogue",
            "only shown",
        ],
    );
    for shown in [
        text(&workspace),
        page(&workspace),
        workspace.json("show p").to_string(),
    ] {
        assert!(shown.contains("? 1") && !shown.contains("40 50"), "{shown}");
    }
}

#[test]
fn a_page_has_mathematics_and_nothing_active() {
    let shown = page(&markdown(
        "$x^2$ $\\odd{<b>}$ $\\text{<script>}$ $\\operatorname{<script>}$ <!-- the trick -->\n\
         [a](JavaScript:go()) [b](https://example.org)\n\n<script>go()</script>\n\n\
         $$\\begin{align}x\\tag{<script>}\\label{\"><script>}\\end{align}$$ $\\eqref{\"><script>}$",
    ));
    let link = "href=\"https://example.org\"";
    in_order(
        &shown,
        &[
            "default-src 'none'",
            "<msup><mi>x</mi>",
            r"\odd{&lt;b&gt;}",
            link,
            "&lt;script&gt;go()",
        ],
    );
    assert_eq!(shown.matches("<script").count(), 1);
    for absent in ["script-src 'unsafe", "href=\"Java", "the trick"] {
        assert!(!shown.contains(absent), "{absent} in {shown}");
    }
}

#[test]
fn only_the_packages_own_images_are_embedded() {
    let workspace = markdown(
        "![](a%20b.svg) ![](../../far.svg) ![](link.svg) ![](../data/secret/1.in) ![](big.png)",
    );
    workspace
        .write("p/statement/a b.svg", "<svg/>")
        .write("far.svg", "<svg></svg>");
    workspace.write(
        "p/statement/big.png",
        [&b"\x89PNG"[..], &vec![0; 4 << 20]].concat(),
    );
    std::os::unix::fs::symlink(
        workspace.path("far.svg"),
        workspace.path("p/statement/link.svg"),
    )
    .unwrap();
    let shown = page(&workspace);
    assert!(shown.contains("data:image/svg+xml;base64,PHN2Zy8+"));
    assert_eq!(shown.matches("<img").count(), 1);
    assert_eq!(
        workspace
            .run("show p --html p.html")
            .stderr
            .matches("is left out")
            .count(),
        4
    );
}

#[test]
fn latex_is_cleaned_and_a_pdf_is_named() {
    let workspace = package(
        "problem.en.tex",
        "\\problemname{Sums}\n% the trick\nA \\emph{caf\\'e} --- 5\\% {\\tt a--b}.\n\n\\section*{Input}\n\
         \\begin{itemize}\n\\item $n \\le 10^5$\n\\item \\odd{x}\n\\end{itemize}\n\\nextsample\n\
         \\begin{tabular}{|l|r|}\\hline a & bb \\\\ \\hline cc & d \\\\ \\hline\\end{tabular}",
    );
    let body = "\n\nA café — 5% a--b.\n\nInput\n\n• n ≤ 10⁵\n• \\odd{x}\n\nSample 1";
    in_order(
        &text(&workspace),
        &["is LaTeX", body, "a   bb\n──  ──\ncc   d\n\nSample 2"],
    );
    package("problem.sv.pdf", "%PDF")
        .run("show p")
        .exits(0)
        .says("p/statement/problem.sv.pdf")
        .says("40 50");
}

#[test]
fn deep_and_huge_statements_end_cleanly() {
    markdown(">".repeat(100_000))
        .run("show p")
        .exits(2)
        .says("64 levels");
    package("problem.en.tex", "{".repeat(100_000))
        .run("show p")
        .exits(2)
        .says("64 levels");
    markdown("a".repeat(2 << 20))
        .run("show p")
        .exits(2)
        .says("more than the 1 MiB");
    for (opening, count) in [
        ("{", 1999),
        ("{", 20_000),
        ("\\sqrt", 399),
        ("\\bar{", 60),
        ("x^{", 666),
        ("\\left(", 333),
    ] {
        let workspace = package(
            "problem.en.tex",
            format!("${}x$ End", opening.repeat(count)),
        );
        assert!(text(&workspace).contains("End") && page(&workspace).contains("End"));
    }
}

#[test]
fn the_labels_follow_the_statements_language() {
    let workspace = Workspace::new();
    let korean = workspace
        .run("show queenmoves --locale ko --html ko.html")
        .exits(0)
        .stdout
        .clone()
        + &workspace.read("ko.html");
    assert!(
        korean.contains("예제 입력 1") && korean.contains(">복사<") && !korean.contains("Sample")
    );
    workspace
        .run("show queenmoves --locale ko")
        .says("예제 출력 1");
    workspace.run("show queenmoves").says("Sample 1 output");
}

#[test]
fn a_samples_button_copies_its_exact_text() {
    needs!("chromium");
    let workspace = Workspace::new();
    workspace
        .write_all(
            "p",
            &[("sample1.in", "\n1\t<b>  2\n"), ("sample1.out", "3\n")],
        )
        .run("show p --html p.html")
        .exits(0);
    let page = workspace.read("p.html");
    // The policy lets the page's own script run, which shows the buttons.
    let shown = crate::browser::rendered(&workspace, "p.html").stdout;
    assert!(
        page.contains("<button hidden")
            && shown.contains("<button type")
            && !shown.contains("<button hidden")
    );
    // A browser grants the clipboard only to a real key press, so this stands in for its part.
    let probe = "<script>document.execCommand = () => {
        const clipboardData = new DataTransfer();
        document.dispatchEvent(new ClipboardEvent('copy', { clipboardData }));
        document.title = encodeURIComponent(clipboardData.getData('text/plain'));
        return true;
    }; document.querySelector('button').click();</script>";
    workspace.write(
        "probed.html",
        page.replace("Content-Security-Policy", "") + probe,
    );
    crate::browser::rendered(&workspace, "probed.html")
        .says("<title>%0A1%09%3Cb%3E%20%202%0A</title>");
}
