//! Reads the part of a sentence that says which lines it is about: "Each of the next n lines contains".

use super::noun_phrases::{NounPhrase, count_text};
use super::prose_items::ItemReader;
use super::tokens::Token;

pub const VERBS: &str = "contains contain containing consists consist consisting has have holds \
    hold gives give given includes describes describe described represented is are begins starts \
    follow follows read with there specifies lists";
pub const LINE_NOUNS: &str = "line lines row rows";
/// The words that pick out one line.
pub const ORDINALS: &str = "first second third fourth fifth sixth seventh next following last \
    final only single sole one then another subsequent";
/// The words with which a sentence goes on about the lines that the one before has announced.
pub const EACH: &str = "each every ith these them those";

const ELEMENT_NOUNS: &str = "integer integers number numbers character symbol element letter value";

/// The words of a sentence before those that say what its lines hold.
pub struct Head<'a> {
    tokens: &'a [Token],
    /// The position and the text of the `n` in "the next n lines".
    pub row_count: Option<(usize, String)>,
}

impl<'a> Head<'a> {
    /// The head of the reader's sentence, and the noun phrase that says what the lines hold.
    pub fn of(reader: &ItemReader<'a>) -> (Self, Option<NounPhrase>) {
        let tokens = reader.tokens;
        let row_count = row_count(reader);
        let verb = tokens.iter().position(|token| token.is_word(VERBS));
        let first_phrase = reader.finder().find_phrase(0);
        let content_start = match (&row_count, &first_phrase) {
            (Some((position, _)), Some(phrase))
                if phrase.start < *position && verb <= Some(phrase.start) =>
            {
                verb.unwrap_or(0)
            }
            (Some((position, _)), _) => position + 2,
            _ => verb.unwrap_or(0),
        };
        let (end, phrase) = match (reader.finder().find_phrase(content_start), first_phrase) {
            (Some(phrase), _) if names_line_after(tokens, &phrase) => (tokens.len(), Some(phrase)),
            (Some(phrase), _) => (phrase.start, Some(phrase)),
            // "Two integers are given in the first line", and "n integers follow".
            (None, Some(phrase))
                if row_count.is_none()
                    && tokens[phrase.end..]
                        .iter()
                        .any(|token| token.is_word("given follow follows")) =>
            {
                (tokens.len(), Some(phrase))
            }
            _ => (verb.map_or(tokens.len(), |verb| verb + 1), None),
        };
        let row_count = row_count.filter(|(position, _)| *position < end || phrase.is_none());
        (
            Self {
                tokens: &tokens[..end],
                row_count,
            },
            phrase,
        )
    }

    pub fn has(&self, words: &str) -> bool {
        self.tokens.iter().any(|token| token.is_word(words))
    }

    /// Whether it is about a first line, and not about a later one that describes a first thing.
    pub fn is_first_line(&self) -> bool {
        let ordinal = self
            .tokens
            .iter()
            .find(|token| token.is_word("first second third fourth next last"));
        ordinal.is_some_and(|ordinal| ordinal.is_word("first"))
    }

    /// Whether it says "the first line contains" or the like.
    pub fn is_single_line(&self) -> bool {
        self.row_count.is_none()
            && self.has("line")
            && self.has("first second third only single")
            && self.has("contains")
    }

    /// Whether it is about a part of a line, as "the j-th integer of the i-th line" is.
    fn is_about_element(&self) -> bool {
        let line = self
            .tokens
            .iter()
            .position(|token| token.is_word(LINE_NOUNS));
        let before_line = &self.tokens[..line.unwrap_or(self.tokens.len())];
        let is_element = |pair: &[Token]| {
            pair[0].is_word("ith first second last each every all")
                && pair[1].is_word(ELEMENT_NOUNS)
        };
        before_line.windows(2).any(is_element)
            || before_line.iter().any(|token| token.is_word("if"))
    }

    /// Whether it can be about lines that an earlier sentence has announced.
    pub fn may_continue_rows(&self) -> bool {
        let is_each_line = self.has(EACH) || self.has("only single") || !self.has(LINE_NOUNS);
        is_each_line && !self.has("first second") && !self.is_about_element()
    }

    /// Whether it names one line. No ordinal is needed if that line `is_first` in the input or a test.
    pub fn picks_one_line(&self, is_first: bool) -> bool {
        let is_about_input = is_first && self.has("input test case testcase given file");
        let is_line = self.has(LINE_NOUNS) && (self.has(ORDINALS) || self.has(EACH) || is_first);
        let omits_line = self.has("first second third") && self.has("contains");
        is_about_input || ((is_line || omits_line) && !self.is_about_element())
    }
}

/// Whether the line is named only after its content: "There are two integers in the first line".
fn names_line_after(tokens: &[Token], phrase: &NounPhrase) -> bool {
    let is_named_before = tokens[..phrase.start]
        .iter()
        .any(|token| token.is_word(LINE_NOUNS));
    !is_named_before
        && tokens[phrase.end..]
            .iter()
            .take(5)
            .any(|token| token.is_word("line"))
}

/// The position and the text of the `n` in "the next n lines".
fn row_count(reader: &ItemReader<'_>) -> Option<(usize, String)> {
    let tokens = reader.tokens;
    (0..tokens.len()).find_map(|position| {
        let is_between = |token: &&Token| {
            token.is_word("following next more subsequent further additional other non-empty")
                || matches!(token, Token::Aside(_))
        };
        let noun = tokens[position + 1..]
            .iter()
            .find(|token| !is_between(token))?;
        let follows_next = position > 0 && tokens[position - 1].is_word("next following");
        if !(noun.is_word("lines rows") || (follows_next && noun.is_word("line strings"))) {
            return None;
        }
        Some((
            position,
            count_text(&tokens[position], reader.variables, reader.sentence)?,
        ))
    })
}
