//! Splits a statement's paragraphs into sentences.

use super::sections::{Block, Section};
use super::tokens::{Token, tokenize};
use crate::base::text::single_spaced;
use crate::statement::formula::to_unicode;
use std::collections::HashSet;

/// A longer sentence is left unread. This bounds the work that a statement can cause.
const MAX_SENTENCE_BYTES: usize = 2000;
/// The full stop after these ends no sentence.
const ABBREVIATIONS: &[&str] = &["i.e", "e.g", "i. e", "e. g", "resp", "Mr", "Ms"];

const SUBTASK_WORDS: &[&str] = &[
    "subtask",
    "subproblem",
    "for scoring",
    "for getting",
    "% of the",
];

pub struct Sentence {
    pub section: Section,
    /// With formulas between dollar signs, and code between backticks.
    pub source: String,
    pub tokens: Vec<Token>,
    /// Whether it lays out a line of the input.
    pub declares_line: bool,
}

impl Sentence {
    /// The sentence as a person reads it, with its formulas in Unicode.
    pub fn text(&self) -> String {
        let pieces = self.source.split('$').enumerate();
        let text: String = pieces
            .map(|(index, piece)| {
                if index % 2 == 1 {
                    to_unicode(piece)
                } else {
                    piece.to_owned()
                }
            })
            .collect();
        single_spaced(&text)
    }

    pub fn has_word(&self, words: &str) -> bool {
        self.tokens.iter().any(|token| token.is_word(words))
    }
}

/// The sentences of all the paragraphs that may say something about the input. A page may show the
/// input's description twice, so its sentences are left out where they recur in other sections.
pub fn sentences(blocks: &[Block]) -> Vec<Sentence> {
    let paragraphs = || {
        blocks
            .iter()
            .filter(|block| !block.is_preformatted && block.section != Section::Ignored)
    };
    let about_input = paragraphs().filter(|block| block.section != Section::Other);
    let known: HashSet<&str> = about_input.flat_map(|block| split(&block.text)).collect();
    let mut sentences: Vec<Sentence> = Vec::new();
    // The section in which a sentence has begun a list of what holds for only some of the points.
    let mut with_subtasks: Option<Section> = None;
    for block in paragraphs() {
        for source in split(&block.text) {
            let is_advice = source.contains("%lld") || source.contains("%I64d");
            if is_advice || (block.section == Section::Other && known.contains(source)) {
                continue;
            }
            let is_of_subtask =
                with_subtasks == Some(block.section) && block.section != Section::Other;
            let lower = source.to_lowercase();
            if SUBTASK_WORDS.iter().any(|word| lower.contains(word))
                && (source.ends_with(':') || !source.contains(['$', '≤', '<']))
            {
                with_subtasks = Some(block.section);
            }
            let tokens = if source.len() > MAX_SENTENCE_BYTES || is_of_subtask {
                vec![Token::Opaque]
            } else {
                tokenize(source)
            };
            sentences.push(Sentence {
                section: block.section,
                source: source.to_owned(),
                tokens,
                declares_line: false,
            });
        }
    }
    sentences
}

/// Splits at each full stop that is outside formulas, code and brackets, and before a space.
fn split(paragraph: &str) -> Vec<&str> {
    let mut sentences: Vec<&str> = Vec::new();
    let mut start = 0;
    let mut open_mark: Option<char> = None;
    let mut depth: usize = 0;
    for (offset, character) in paragraph.char_indices() {
        match character {
            '$' | '`' if open_mark.is_none() => open_mark = Some(character),
            _ if open_mark == Some(character) => open_mark = None,
            '(' if open_mark != Some('`') => depth += 1,
            ')' if open_mark != Some('`') => depth = depth.saturating_sub(1),
            '.' if open_mark.is_none() => {
                let before = &paragraph[start..offset];
                let after = &paragraph[offset + 1..];
                let starts_sentence = after.trim_start().starts_with(char::is_uppercase);
                let is_end =
                    after.starts_with(char::is_whitespace) && (depth == 0 || starts_sentence);
                if is_end
                    && !before.ends_with('.')
                    && !ABBREVIATIONS.iter().any(|word| before.ends_with(word))
                {
                    sentences.push(&paragraph[start..=offset]);
                    start = offset + 1;
                    depth = 0;
                }
            }
            _ => {}
        }
    }
    sentences.push(&paragraph[start..]);
    sentences
        .into_iter()
        .map(str::trim)
        .filter(|sentence| !sentence.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_full_stop_in_prose_ends_a_sentence() {
        let paragraph =
            "A cell is `.` or not, i.e. free. Read a_1 ... a_n ($0.5. < x$). $n$ is odd.";
        assert_eq!(
            split(paragraph),
            [
                "A cell is `.` or not, i.e. free.",
                "Read a_1 ... a_n ($0.5. < x$).",
                "$n$ is odd."
            ]
        );
    }
}
