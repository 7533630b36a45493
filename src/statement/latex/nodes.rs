//! Builds the nodes that several LaTeX constructs produce.

use crate::statement::tree::{ElementKind, Node};

/// The style that a font command such as `\textbf`, or a declaration such as `\tt`, selects.
pub fn font_style(command: &str) -> ElementKind {
    match command {
        "bf" | "bfseries" | "textbf" => ElementKind::Strong,
        "tt" | "ttfamily" => ElementKind::Code,
        "sout" => ElementKind::Strikethrough,
        _ => ElementKind::Emphasis,
    }
}

/// Wraps each run of inline nodes in an element of `style`. Blocks stay outside, since an inline
/// element cannot hold one.
pub fn styled(style: &ElementKind, nodes: Vec<Node>) -> Vec<Node> {
    let mut result: Vec<Node> = Vec::new();
    for node in nodes {
        if !node.is_inline() {
            result.push(node);
        } else if let Some(Node::Element(kind, children)) = result.last_mut()
            && kind == style
        {
            children.push(node);
        } else {
            result.push(Node::Element(style.clone(), vec![node]));
        }
    }
    result
}

/// An empty paragraph. Being a block, it separates the text before it from the text after.
pub fn paragraph_break() -> Node {
    Node::Element(ElementKind::Paragraph, Vec::new())
}

/// The heading of one of a statement's standard sections, such as "Input".
pub fn section_heading(title: &str) -> Node {
    Node::Element(ElementKind::Heading(2), vec![Node::Text(title.to_owned())])
}

/// Appends `text` to the last node if that is text, and otherwise as a new node.
pub fn push_text(nodes: &mut Vec<Node>, text: &str) {
    match nodes.last_mut() {
        Some(Node::Text(last)) => *last += text,
        _ => nodes.push(Node::Text(text.to_owned())),
    }
}
