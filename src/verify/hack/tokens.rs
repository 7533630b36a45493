//! Splits a source in any of the usual languages into words and operators, roughly, and leaves out
//! its comments and strings. A mistake here only costs a mutant that does not compile.

use std::ops::Range;

/// The longer ones come first.
const OPERATORS: &[&str] = &[
    "<<=", ">>=", "<=>", "..=", "===", "!==", "<<", ">>", "<=", ">=", "==", "!=", "->", "=>", "<-",
    "..", "::", "%=", "+=", "-=", "++", "--", "&&", "||",
];

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its bytes in the source.
    pub place: Range<usize>,
}

/// How a language writes comments and single quotes.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// `//` and `/* */` are comments, and single quotes hold one character.
    LikeC,
    /// `#` starts a comment, and single quotes hold a string.
    LikePython,
}

pub fn tokens(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let mut start = 0;
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        if let Some(length) = skipped_length(rest, syntax) {
            start += length;
            continue;
        }
        let length = if is_word_character(first) {
            rest.find(|character| !is_word_character(character))
                .unwrap_or(rest.len())
        } else {
            let operator = OPERATORS
                .iter()
                .find(|operator| rest.starts_with(**operator));
            operator.map_or(first.len_utf8(), |operator| operator.len())
        };
        if !first.is_whitespace() {
            tokens.push(Token {
                text: &rest[..length],
                place: start..start + length,
            });
        }
        start += length;
    }
    tokens
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the comment, the `#include` line or the quoted text that `rest` starts with.
fn skipped_length(rest: &str, syntax: Syntax) -> Option<usize> {
    let up_to = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
    let is_like_c = syntax == Syntax::LikeC;
    let line_starts: &[&str] = if is_like_c {
        &["//", "#include", "#pragma", "#["]
    } else {
        &["#"]
    };
    if line_starts.iter().any(|start| rest.starts_with(start)) {
        Some(up_to("\n"))
    } else if is_like_c && rest.starts_with("/*") {
        Some(up_to("*/"))
    } else if rest.starts_with('"') {
        Some(quoted_length(rest))
    } else if let Some(inside) = rest.strip_prefix('\'') {
        // Rust's lifetimes and C++'s digit separators open no quote.
        let is_character = inside.starts_with('\\') || inside.chars().nth(1) == Some('\'');
        (!is_like_c || is_character).then(|| quoted_length(rest))
    } else {
        None
    }
}

fn quoted_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let mut is_escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        if byte == bytes[0] && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    rest.len()
}
