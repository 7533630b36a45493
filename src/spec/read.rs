//! Validates an input's text against a model, and parses it into a tree.
//!
//! Line breaks must be where the spec has them, but spaces may repeat or trail, as generators often
//! leave them.

use super::error::{Span, SpecError, SpecResult};
use super::model::{Model, Node, ROOT, ScopeId, Values, Var, VarId, VarKind};
use super::tree::InputTree;
use super::walk::{ValueSource, walk};
use crate::base::text::{clipped, printable};

/// How much of an unexpected token a message looks at, and how much of that it shows.
const MAX_QUOTED_BYTES: usize = 100;
const MAX_QUOTED_CHARS: usize = 24;

/// Why an input is not valid.
pub struct ReadError {
    /// The offset of the offending token in the input.
    pub offset: usize,
    /// The rule of the spec that it breaks.
    pub error: SpecError,
}

/// Reads the whole of `text`. Only whitespace may follow what the model describes.
pub fn read(model: &Model, text: &[u8]) -> Result<InputTree, ReadError> {
    let mut source = TextSource {
        model,
        text,
        offset: 0,
        error_offset: 0,
        last_var_span: Span::default(),
        is_within_token: false,
    };
    let tree = walk(model, &mut source).map_err(|error| ReadError {
        offset: source.error_offset,
        error,
    })?;
    let trailing = text[source.offset..].trim_ascii_start();
    if !trailing.is_empty() {
        let message = "the input should have ended before this";
        return Err(ReadError {
            offset: text.len() - trailing.len(),
            error: source.last_var_span.error(message),
        });
    }
    Ok(tree)
}

/// Gives a walk the tokens of an input as its values.
struct TextSource<'a> {
    model: &'a Model,
    text: &'a [u8],
    /// The first byte of `text` that has not been consumed.
    offset: usize,
    /// Where in `text` an error points: at the latest value, or at an unexpected token.
    error_offset: usize,
    /// Where the spec introduces the variable that was read last.
    last_var_span: Span,
    /// Whether the next value is a part of a `token(...)`, which has no spaces.
    is_within_token: bool,
}

impl<'a> TextSource<'a> {
    /// Skips spaces, and gives the next token without consuming it. It is empty at the end of a
    /// line.
    fn peek_token(&mut self) -> &'a [u8] {
        while !self.is_within_token
            && matches!(self.text.get(self.offset), Some(b' ' | b'\t' | b'\r'))
        {
            self.offset += 1;
        }
        let rest = &self.text[self.offset..];
        let length = rest.iter().position(u8::is_ascii_whitespace);
        &rest[..length.unwrap_or(rest.len())]
    }

    /// The error for finding the next token instead of `wanted`, which the spec asks for at `span`.
    fn expected(&mut self, wanted: &str, span: Span) -> SpecError {
        let found = match self.peek_token() {
            [] if self.offset == self.text.len() => "the end of the input".to_owned(),
            [] => "the end of the line".to_owned(),
            token => {
                let start = printable(&token[..token.len().min(MAX_QUOTED_BYTES)]);
                format!("`{}`", clipped(&start, MAX_QUOTED_CHARS))
            }
        };
        self.error_offset = self.offset;
        span.error(format!("expected {wanted}, found {found}"))
    }
}

impl ValueSource for TextSource<'_> {
    const OVERWRITES_CELLS: bool = false;
    const FINDS_END: bool = true;

    fn next_value(&mut self, id: VarId, _values: &mut Values) -> SpecResult<i64> {
        let var = &self.model.vars[id];
        let token = match var.kind {
            // `begin_list` has checked that the string is long enough.
            VarKind::Letter(_) => &self.text[self.offset..=self.offset],
            _ if self.is_within_token => leading_number(var, self.peek_token()),
            _ => self.peek_token(),
        };
        // A string on a line of its own may be empty, but an empty word is a missing one.
        if token.is_empty() && self.model.is_line_of_words(var.scope) {
            return Err(self.expected("another word", var.span));
        }
        let value = match parse_token(var, token) {
            Ok(value) => value,
            Err(wanted) => return Err(self.expected(&format!("{wanted} {}", var.name), var.span)),
        };
        self.error_offset = self.offset;
        self.last_var_span = var.span;
        // A string that has only been measured is left for its letters to consume.
        if var.kind != VarKind::StringLength {
            self.offset += token.len();
        }
        Ok(value)
    }

    fn next_alternative(
        &mut self,
        selector: VarId,
        bodies: &[Vec<Node>],
        _values: &mut Values,
    ) -> SpecResult<i64> {
        let token = self.peek_token();
        let starts_with_token =
            |body: &Vec<Node>| matches!(&body[0], Node::Literal(tag) if tag.as_bytes() == token);
        match bodies.iter().position(starts_with_token) {
            Some(index) => Ok(index as i64),
            None => Err(self.expected("one of the line's forms", self.model.vars[selector].span)),
        }
    }

    fn begin_list(&mut self, list: ScopeId, length: usize, _values: &Values) -> SpecResult<()> {
        let list = &self.model.scopes[list];
        if !list.is_string || length == 0 {
            return Ok(());
        }
        let found = self.peek_token().len();
        if found < length || (found > length && !self.is_within_token) {
            return Err(self.expected(&format!("{length} letters"), list.span));
        }
        Ok(())
    }

    fn set_within_token(&mut self, is_within: bool) -> SpecResult<()> {
        let rest = self.peek_token();
        if !is_within && !rest.is_empty() {
            return Err(self.expected("the end of the token", self.last_var_span));
        }
        self.is_within_token = is_within;
        Ok(())
    }

    fn is_at_end(&self) -> bool {
        self.text[self.offset..].trim_ascii_start().is_empty()
    }

    fn expect_literal(&mut self, literal: &str, scope: ScopeId) -> SpecResult<()> {
        let token = self.peek_token();
        if token == literal.as_bytes()
            || (self.is_within_token && token.starts_with(literal.as_bytes()))
        {
            self.offset += literal.len();
            return Ok(());
        }
        // The model keeps no span for a literal, so point at something near it.
        let span = if scope == ROOT {
            self.last_var_span
        } else {
            self.model.scopes[scope].span
        };
        Err(self.expected(&format!("`{literal}`"), span))
    }

    fn expect_end_of_line(&mut self) -> SpecResult<()> {
        if !self.peek_token().is_empty() {
            return Err(self.expected("the end of the line", self.last_var_span));
        }
        // The last line need not end with a newline.
        self.offset = (self.offset + 1).min(self.text.len());
        Ok(())
    }
}

/// The start of `text` that a number of `var` takes up, within a longer token.
fn leading_number<'t>(var: &Var, text: &'t [u8]) -> &'t [u8] {
    let digits_from = |start: usize| {
        start
            + text[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count()
    };
    let sign = if text.starts_with(b"-") { 1 } else { 0 };
    let mut end = digits_from(sign);
    if var.decimals() > 0 && text.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    &text[..end.min(var.width.unwrap_or(end))]
}

/// The value that `token` gives `var`. The error describes what was wanted, in
/// words that the variable's name completes.
fn parse_token(var: &Var, token: &[u8]) -> Result<i64, &'static str> {
    match &var.kind {
        VarKind::Integer if let Some(width) = var.width => {
            let has_width = token.len() == width && token.iter().all(u8::is_ascii_digit);
            let value = str::from_utf8(token)
                .ok()
                .and_then(|digits| digits.parse().ok());
            match value {
                Some(value) if has_width => Ok(value),
                _ => Err("all the digits of"),
            }
        }
        VarKind::Integer => parse_fixed_point(token, 0).ok_or("an integer for"),
        VarKind::Real { decimals } => parse_fixed_point(token, *decimals)
            .ok_or("a number with no more decimals than those of"),
        VarKind::Letter(alphabet) => {
            let index = alphabet.iter().position(|letter| [*letter] == token);
            Ok(index.ok_or("a letter of")? as i64)
        }
        VarKind::Word(words) => {
            let index = words.iter().position(|word| word.as_bytes() == token);
            Ok(index.ok_or("one of the words for")? as i64)
        }
        // Of the hidden variables, only a string's length is ever read from a token.
        _ => Ok(token.len() as i64),
    }
}

/// Parses a number with at most `decimals` decimals, and gives it times `10^decimals`. As in
/// testlib, the spelling must be canonical: no `+`, no leading zeros, no `-0`, and digits on both
/// sides of a `.`.
fn parse_fixed_point(token: &[u8], decimals: u32) -> Option<i64> {
    let text = str::from_utf8(token).ok()?;
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
    if whole.is_empty() || has_leading_zero || unsigned.ends_with('.') || text == "-0" {
        return None;
    }

    let mut digits: i128 = 0;
    for byte in whole.bytes().chain(fraction.bytes()) {
        let digit = char::from(byte).to_digit(10)?;
        digits = digits.checked_mul(10)?.checked_add(digit.into())?;
    }
    let missing_decimals = decimals.checked_sub(fraction.len().try_into().ok()?)?;
    let mut value = digits.checked_mul(10i128.pow(missing_decimals))?;
    if text.starts_with('-') {
        value = -value;
    }
    i64::try_from(value).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_canonical_numbers_are_read() {
        for (token, decimals, expected) in [
            ("0", 0, Some(0)),
            ("-12", 0, Some(-12)),
            ("-9223372036854775808", 0, Some(i64::MIN)),
            ("9223372036854775808", 0, None),
            ("0.5", 2, Some(50)),
            ("3", 2, Some(300)),
            ("0.125", 2, None),
            ("1.0", 0, None),
            ("+1", 0, None),
            ("01", 0, None),
            ("-0", 0, None),
            (".5", 1, None),
            ("5.", 1, None),
            ("", 0, None),
        ] {
            let parsed = parse_fixed_point(token.as_bytes(), decimals);
            assert_eq!(parsed, expected, "{token}");
        }
    }
}
