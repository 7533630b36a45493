//! The parser's position in a spec's tokens.

use super::lexer::{Token, tokenize};
use crate::spec::error::{Span, Spanned, SpecError, SpecResult};

/// How deep brackets and `repeat`s may nest. Every later pass recurses that deep, so this keeps a
/// spec from overflowing the stack.
const MAX_DEPTH: usize = 24;
/// Words that cannot name a variable or a shape.
pub const KEYWORDS: &[&str] = &["where", "repeat", "shape", "in"];

/// The tokens of a spec, consumed from the front. An `eat` method consumes the next token only if
/// it matches, and tells whether it did. An `expect` method fails if it does not match.
pub struct TokenStream {
    /// The last is [`Token::Eof`], which is never consumed.
    tokens: Vec<Spanned<Token>>,
    /// The index of the first token that has not been consumed.
    next: usize,
    /// How many calls of [`Self::nested`] are in progress.
    depth: usize,
    text: String,
    /// The variables that the lines have introduced so far, in reading order.
    pub variables: Vec<String>,
    /// Whether a comma here usually separates, as in a set, among arguments or in subscripts.
    pub is_in_brackets: bool,
    /// Whether `where` has been passed.
    pub is_in_conditions: bool,
}

impl TokenStream {
    pub fn new(text: &str) -> SpecResult<Self> {
        Ok(Self {
            tokens: tokenize(text)?,
            next: 0,
            depth: 0,
            text: text.to_owned(),
            variables: Vec::new(),
            is_in_brackets: false,
            is_in_conditions: false,
        })
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].item
    }

    /// The tokens that have not been consumed. The last is [`Token::Eof`].
    pub fn rest(&self) -> &[Spanned<Token>] {
        &self.tokens[self.next..]
    }

    /// The part of the spec's text at `span`.
    pub fn written(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// Whether the next token follows the previous one without a space.
    pub fn is_adjacent(&self) -> bool {
        self.span_since(self.span()).end == self.span().start
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| variable == name)
    }

    /// Whether the next token is `word`, and the input has no variable of that name. Words such as
    /// `or` are keywords only then.
    fn is_at_word(&self, word: &str) -> bool {
        self.is_at_keyword(word) && !self.is_variable(word)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.is_at_word(word) && self.eat_keyword(word)
    }

    /// Whether a `(` comes next that holds a comparison, as in `(1 <= i <= N)`.
    pub fn is_at_bracketed_condition(&self) -> bool {
        let mut depth = 0;
        for token in self.rest() {
            match token.item {
                Token::Symbol("(") => depth += 1,
                _ if depth == 0 => return false,
                Token::Symbol(")") if depth == 1 => return false,
                Token::Symbol(")") => depth -= 1,
                Token::Symbol("<=" | "<" | ">=" | ">" | "=" | "!=") => return true,
                Token::Symbol(";") => return false,
                _ => {}
            }
        }
        false
    }

    /// Consumes the token that [`Self::peek`] gave.
    pub fn advance(&mut self) {
        self.next += 1;
    }

    /// The span of the next token.
    pub fn span(&self) -> Span {
        self.tokens[self.next].span
    }

    /// The span from `start` through the token that was consumed last.
    pub fn span_since(&self, start: Span) -> Span {
        start.through(self.tokens[self.next.saturating_sub(1)].span)
    }

    pub fn is_at_keyword(&self, keyword: &str) -> bool {
        matches!(self.peek(), Token::Name(name) if name == keyword)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let is_match = self.is_at_keyword(keyword);
        if is_match {
            self.advance();
        }
        is_match
    }

    pub fn eat(&mut self, symbol: &'static str) -> bool {
        let is_match = *self.peek() == Token::Symbol(symbol);
        if is_match {
            self.advance();
        }
        is_match
    }

    /// Consumes the next token if it is one of the symbols in `table`, and gives that one's
    /// meaning.
    pub fn eat_one_of<T: Copy>(&mut self, table: &[(&'static str, T)]) -> Option<T> {
        let (_, meaning) = table.iter().find(|(symbol, _)| self.eat(symbol))?;
        Some(*meaning)
    }

    pub fn expect(&mut self, symbol: &'static str) -> SpecResult<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    /// Consumes a name that is not a keyword. `wanted` describes it in the error.
    pub fn expect_name(&mut self, wanted: &str) -> SpecResult<String> {
        match self.peek().clone() {
            Token::Name(name) if !KEYWORDS.contains(&name.as_str()) => {
                self.advance();
                Ok(name)
            }
            _ => Err(self.expected(wanted)),
        }
    }

    /// The error for finding the next token instead of `wanted`.
    pub fn expected(&self, wanted: &str) -> SpecError {
        self.span().error(format!("expected {wanted}"))
    }

    /// Runs `parse` one level deeper. Every recursion of the parser goes through here.
    pub fn nested<T>(&mut self, parse: fn(&mut Self) -> SpecResult<T>) -> SpecResult<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("a spec may nest at most {MAX_DEPTH} deep");
            return Err(self.span().error(message));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }
}
