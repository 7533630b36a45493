//! Fuzzes statements: none causes a panic, clears the terminal or puts a script on the page.

use super::model::Statement;
use super::{html, terminal};
use crate::base::fuzz::Mutator;
use crate::problem::Problem;

/// With [`LATEX`] and [`HTML`], a valid statement to mutate, which uses most of what its parser knows.
const MARKDOWN: &str = r"# Sum {{most}}
Add *two* **numbers** $a_i \le 10^{9}$[^1], `code` and [a link](https://example.org).

$$\sum_{i=1}^{n} \frac{a_i}{\sqrt[3]{2}} \pmod{7}$$

1. one
   - two
> quoted <b>text</b> ![picture](a.png)

| a | b |
|--:|---|
| 1 | 김 |

{{nextsample}}

```
block
```
[^1]: A note.
";
const LATEX: &str = r#"\problemname{Sum} % comment
\newcommand{\most}[1]{10^{#1}} \illustration{0.3}{a.png}{A ``picture''}
\section*{Input} Add \emph{two}~\textbf{numbers} $1 \le a_i \le 10\,000$\footnote{A note.} --- \"o \verb|x|.
\[ \left(\frac{a}{b}\right)^2 \text{ if } \mathbb{Z} \]
\begin{enumerate}\item one \begin{itemize}\item[x] two\end{itemize}\end{enumerate}
\begin{tabular}{|l|r|}\hline \multicolumn{2}{c}{a} \\ 1 & 2 \\ \end{tabular}
\begin{verbatim}
block
\end{verbatim}
\begin{align*} a &= b \\ c &= d \end{align*}
\href{https://example.org}{a link} \includegraphics[width=2cm]{a.png} \nextsample \constant{most}
"#;
const HTML: &str = r#"<h1>Sum</h1><script>alert(1)</script>
<p>Add <var>N</var> numbers a<sub>i</sub> &le; 10<sup>9</sup>, $$$1 \le n$$$ and \(x\).<br></p>
<ol><li>one<ul><li><b>two</b></li></ul></li></ol><pre>1 2</pre><table><tr><td>김</td></tr></table>
"#;
/// What the mutator inserts.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "$", "$$", "\\", "{", "}", "^", "_", "&", "\\\\", "|", "\n\n", "> ", "- ", "*", "`", "[^1]",
    "<script>", "&#27;", CLEAR_SCREEN, "\\begin{", "\\end{", "\\begin{tabular}", "\\begin{quote}",
    "\\item", "\\frac", "\\sqrt", "\\verb", "\\left", "\\not", "\\char", "\\def", "\\text{", "\\'",
    "\\(", "{{",
];
const CLEAR_SCREEN: &str = "\x1b[2J";

pub fn statements(mutator: &mut Mutator) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let problem = Problem::at(folder.path());
    let (name, valid) = mutator.pick(&[
        ("problem.md", MARKDOWN),
        ("problem.tex", LATEX),
        ("problem.html", HTML),
    ]);
    let opening = mutator.pick(&["", "", "", "> ", "{", "\\emph{"]);
    // The last two lie on either side of the limit on nesting.
    let depth = mutator.pick(&[1, 60, 70]);
    let source = opening.repeat(depth) + valid;
    let file = folder.path().join(name);
    std::fs::write(&file, mutator.bytes(source.as_bytes(), WORDS)).unwrap();
    let Ok(statement) = Statement::read(&problem, "en", Some(&file)) else {
        return false;
    };
    assert!(!terminal::statement::render(&statement).contains(CLEAR_SCREEN));
    let (page, _warnings) = html::statement::page(&statement).unwrap();
    // The page has one script of its own.
    assert_eq!(page.matches("<script").count(), 1);
    true
}
