//! Turns a statement's inline nodes into styled text, ready to be wrapped.

use super::wrap::{NO_BREAK_SPACE, StyledText};
use crate::report::terminal::style::{DIM, NOTE};
use crate::statement::formula;
use crate::statement::tree::{ElementKind, Node, plain_text};
use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// A formula or a piece of code up to this width stays on one line.
const MAX_UNBROKEN_WIDTH: usize = 32;

/// `style` is that of the nodes' surroundings, to which emphasis and links add.
pub fn styled_text(nodes: &[Node], style: Style) -> StyledText {
    let mut text = StyledText::default();
    push_nodes(&mut text, nodes, style);
    text
}

fn push_nodes(text: &mut StyledText, nodes: &[Node], style: Style) {
    for node in nodes {
        match node {
            Node::Text(words) | Node::Verbatim(words) => text.push(words, style),
            Node::Formula {
                tex,
                is_display: false,
            } => {
                let formula = formula::to_unicode(tex).replace('\n', "; ");
                text.push(&unbroken_if_short(formula), style);
            }
            Node::Formula {
                tex,
                is_display: true,
            } => {
                for row in formula::to_unicode(tex).lines() {
                    text.end_line();
                    text.push(row, style);
                }
                text.end_line();
            }
            Node::FootnoteMark(label) => text.push(&format!("[{label}]"), style),
            Node::Break => text.end_line(),
            Node::Element(kind, children) => push_element(text, kind, children, style),
            Node::Rule | Node::Samples(_) => {}
        }
    }
}

fn push_element(text: &mut StyledText, kind: &ElementKind, children: &[Node], style: Style) {
    match kind {
        ElementKind::Emphasis => push_nodes(text, children, style.italic()),
        ElementKind::Strong => push_nodes(text, children, style.bold()),
        ElementKind::Strikethrough => push_nodes(text, children, style.strikethrough()),
        ElementKind::Code => {
            let code = unbroken_if_short(plain_text(children));
            text.push(&code, NOTE.effects(style.get_effects()));
        }
        ElementKind::Link(url) => {
            push_nodes(text, children, style.underline());
            if plain_text(children) != url.trim_start_matches("mailto:") {
                text.push(&format!(" ({url})"), DIM);
            }
        }
        ElementKind::Image(file) if children.is_empty() => {
            text.push(&format!("[image {file}]"), DIM)
        }
        ElementKind::Image(file) => {
            text.push(&format!("[image {file}: {}]", plain_text(children)), DIM);
        }
        _ => push_nodes(text, children, style),
    }
}

fn unbroken_if_short(text: String) -> String {
    if text.width() <= MAX_UNBROKEN_WIDTH {
        text.replace(' ', &NO_BREAK_SPACE.to_string())
    } else {
        text
    }
}
