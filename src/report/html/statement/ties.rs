//! Finds the text that must stay on one line with an inline formula, and is here called tied to it. A browser would
//! otherwise end a line between a formula and its bracket, its comma or a Korean particle.

use crate::statement::tree::Node;

/// The most characters that are tied to each side of a formula. Some scripts have no spaces.
const MAX_TIED_CHARACTERS: usize = 4;

/// A text node in three consecutive parts.
#[derive(Default)]
struct TextParts<'a> {
    tied_to_previous: &'a str,
    untied: &'a str,
    tied_to_next: &'a str,
}

/// What is left of the text at `index` when the formulas beside it have taken their parts.
pub fn untied_text(nodes: &[Node], index: usize) -> &str {
    split_text(nodes, index).untied
}

/// The text that is tied to the start of the formula at `index`.
pub fn tied_before(nodes: &[Node], index: usize) -> &str {
    if index == 0 {
        return "";
    }
    split_text(nodes, index - 1).tied_to_next
}

/// The text that is tied to the end of the formula at `index`.
pub fn tied_after(nodes: &[Node], index: usize) -> &str {
    split_text(nodes, index + 1).tied_to_previous
}

/// All parts are empty if there is no text at `index`.
fn split_text(nodes: &[Node], index: usize) -> TextParts<'_> {
    let Some(Node::Text(text)) = nodes.get(index) else {
        return TextParts::default();
    };
    let mut parts = TextParts {
        untied: text,
        ..TextParts::default()
    };
    if nodes[..index].last().is_some_and(is_inline_formula) {
        let end = tied_bytes(parts.untied.chars());
        (parts.tied_to_previous, parts.untied) = parts.untied.split_at(end);
    }
    if nodes.get(index + 1).is_some_and(is_inline_formula) {
        let start = parts.untied.len() - tied_bytes(parts.untied.chars().rev());
        (parts.untied, parts.tied_to_next) = parts.untied.split_at(start);
    }
    parts
}

fn is_inline_formula(node: &Node) -> bool {
    matches!(node, Node::Formula { .. }) && node.is_inline()
}

/// The length in bytes of the tied ones among `characters`, which lead away from a formula.
fn tied_bytes(characters: impl Iterator<Item = char>) -> usize {
    characters
        .take(MAX_TIED_CHARACTERS)
        .take_while(|character| !character.is_whitespace())
        .map(char::len_utf8)
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_between_two_formulas_is_shared_without_overlap() {
        let formula = || Node::Formula {
            tex: String::new(),
            is_display: false,
        };
        for (text, parts) in [
            ("), and (", ["),", " and ", "("]),
            ("개의정수와함께", ["개의정수", "", "와함께"]),
            (",", [",", "", ""]),
        ] {
            let nodes = [formula(), Node::Text(text.to_owned()), formula()];
            assert_eq!(
                [
                    tied_after(&nodes, 0),
                    untied_text(&nodes, 1),
                    tied_before(&nodes, 2)
                ],
                parts
            );
            assert_eq!([tied_before(&nodes, 0), tied_after(&nodes, 2)], ["", ""]);
        }
    }
}
