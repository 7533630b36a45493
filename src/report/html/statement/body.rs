//! Turns a statement's tree into HTML.

use super::images::Images;
use super::samples::{self, preformatted};
use super::{mathml, ties};
use crate::base::text::clipped;
use crate::formats::Sample;
use crate::report::model::Statement;
use crate::report::model::labels::Labels;
use crate::statement::tree::{ElementKind, Node, block_runs, plain_text};
use math_core::{LatexToMathML, MathDisplay};
use maud::{Markup, html};
use std::collections::BTreeSet;

const MAX_WARNINGS: usize = 20;
/// How much of a formula or of an image's name a warning quotes.
const MAX_QUOTE_LENGTH: usize = 80;
/// Any other link, such as a `javascript:` one, is shown as text.
const SAFE_LINK_PREFIXES: &[&str] = &["https://", "http://", "mailto:", "#"];

pub struct BodyWriter<'a> {
    samples: &'a [Sample],
    labels: &'static Labels,
    images: Images<'a>,
    converter: LatexToMathML,
    /// About the images and formulas that could not be put on the page.
    pub warnings: BTreeSet<String>,
}

impl<'a> BodyWriter<'a> {
    pub fn new(statement: &'a Statement<'_>) -> Self {
        Self {
            samples: &statement.samples,
            labels: statement.labels(),
            images: Images::new(statement.problem, statement.file),
            converter: LatexToMathML::default(),
            warnings: BTreeSet::new(),
        }
    }

    /// Writes `nodes`, with a paragraph around each run of inline ones.
    pub fn blocks(&mut self, nodes: &[Node]) -> Markup {
        html! {
            @for run in block_runs(nodes) {
                @if run[0].is_inline() { p { (self.nodes(run)) } } @else { (self.nodes(run)) }
            }
        }
    }

    fn nodes(&mut self, nodes: &[Node]) -> Markup {
        html! { @for index in 0..nodes.len() { (self.node(nodes, index)) } }
    }

    /// Writes the node at `index`. An inline formula also writes the text that is tied to it.
    fn node(&mut self, siblings: &[Node], index: usize) -> Markup {
        match &siblings[index] {
            Node::Text(_) => html! { (ties::untied_text(siblings, index)) },
            Node::Formula {
                tex,
                is_display: true,
            } => html! {
                div.wide.centred { (self.formula(tex, MathDisplay::Block)) }
            },
            Node::Formula {
                tex,
                is_display: false,
            } => html! {
                span.tied {
                    (ties::tied_before(siblings, index))
                    (self.formula(tex, MathDisplay::Inline))
                    (ties::tied_after(siblings, index))
                }
            },
            Node::FootnoteMark(label) => html! { sup { a href={ "#note-" (label) } { (label) } } },
            Node::Break => html! { br; },
            Node::Rule => html! { hr; },
            Node::Verbatim(code) => preformatted(code),
            Node::Samples(indices) => html! {
                @for index in indices.clone() { (samples::render(index + 1, &self.samples[index], self.labels)) }
            },
            Node::Element(kind, children) => self.element(kind, children),
        }
    }

    fn element(&mut self, kind: &ElementKind, children: &[Node]) -> Markup {
        match kind {
            ElementKind::Paragraph | ElementKind::Part => self.blocks(children),
            ElementKind::Heading(..=2) => html! { h2 { (self.nodes(children)) } },
            ElementKind::Heading(_) => html! { h3 { (self.nodes(children)) } },
            ElementKind::Quote => html! { blockquote { (self.blocks(children)) } },
            ElementKind::List(first_number) => self.list(*first_number, children),
            ElementKind::Table(alignments) => self.table(alignments, children),
            ElementKind::Footnote(label) => html! {
                aside id={ "note-" (label) } { sup { (label) } div { (self.blocks(children)) } }
            },
            ElementKind::Emphasis => html! { em { (self.nodes(children)) } },
            ElementKind::Strong => html! { strong { (self.nodes(children)) } },
            ElementKind::Strikethrough => html! { del { (self.nodes(children)) } },
            ElementKind::Code => html! { code { (self.nodes(children)) } },
            ElementKind::Link(url) => self.link(url, children),
            ElementKind::Image(name) => self.image(name, children),
        }
    }

    fn list(&mut self, first_number: Option<u64>, items: &[Node]) -> Markup {
        let items = html! { @for item in items { li { (self.blocks(item.children())) } } };
        match first_number {
            Some(first_number) => html! { ol start=(first_number) { (items) } },
            None => html! { ul { (items) } },
        }
    }

    /// `alignments` has one of `l`, `c` and `r` for each column. The first of `rows` is the header.
    fn table(&mut self, alignments: &str, rows: &[Node]) -> Markup {
        let class = |column: usize| match alignments.as_bytes().get(column) {
            Some(b'r') => Some("number"),
            Some(b'c') => Some("centred"),
            _ => None,
        };
        html! {
            div.wide { table {
                @for (index, row) in rows.iter().enumerate() {
                    tr {
                        @for (column, cell) in row.children().iter().enumerate() {
                            @let content = self.nodes(cell.children());
                            @if index == 0 { th class=[class(column)] { (content) } }
                            @else { td class=[class(column)] { (content) } }
                        }
                    }
                }
            } }
        }
    }

    fn link(&mut self, url: &str, text: &[Node]) -> Markup {
        let text = self.nodes(text);
        let lowercase_url = url.to_ascii_lowercase();
        let is_safe = SAFE_LINK_PREFIXES
            .iter()
            .any(|prefix| lowercase_url.starts_with(prefix));
        if is_safe {
            html! { a href=(url) rel="noreferrer" { (text) } }
        } else {
            html! { (text) span.faint { " (" (url) ")" } }
        }
    }

    fn image(&mut self, name: &str, alt_text: &[Node]) -> Markup {
        match self.images.data_url(name) {
            Ok(url) => html! { img src=(url) alt=(plain_text(alt_text)); },
            Err(cause) => {
                let quoted = clipped(name, MAX_QUOTE_LENGTH);
                self.warn(format!("the image `{quoted}` is left out: {cause}"));
                html! {
                    span.faint {
                        "[image " (name)
                        @if !alt_text.is_empty() { ": " (plain_text(alt_text)) }
                        "]"
                    }
                }
            }
        }
    }

    fn formula(&mut self, tex: &str, display: MathDisplay) -> Markup {
        if let Some(mathml) = mathml::convert(&self.converter, tex, display) {
            return mathml;
        }
        let quoted = clipped(tex.trim(), MAX_QUOTE_LENGTH);
        self.warn(format!("the formula `{quoted}` is shown as its source"));
        html! { code.tex { (tex) } }
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.insert(warning);
        }
    }
}
