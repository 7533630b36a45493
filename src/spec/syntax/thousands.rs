//! Parses a number whose digits are in groups, as in `100,000` and `100 000`.
//!
//! A comma also separates the members of a set and the arguments of a call, so within brackets it
//! joins digits only if a group starts with 0, which no number of its own does.

use super::lexer::Token;
use super::number::Decimal;
use super::stream::TokenStream;
use crate::spec::error::{Span, Spanned, SpecResult};

/// Three digits after the first group of a number.
struct Group {
    value: Decimal,
    starts_with_zero: bool,
    follows_comma: bool,
}

/// Consumes the number that comes next, with all its groups.
pub fn parse_number(tokens: &mut TokenStream) -> SpecResult<Decimal> {
    let start = tokens.span();
    let Token::Number(mut number) = *tokens.peek() else {
        return Err(tokens.expected("a number"));
    };
    let mut groups = groups_after(tokens);
    tokens.advance();
    let has_commas = groups.iter().any(|group| group.follows_comma);
    if tokens.is_in_brackets && has_commas && !groups.iter().any(|group| group.starts_with_zero) {
        refuse_if_ambiguous(tokens, start)?;
        groups.clear();
    }
    for group in groups {
        if group.follows_comma {
            tokens.advance();
        }
        tokens.advance();
        let shifted = number
            .digits
            .checked_mul(10i128.pow(3 + group.value.decimals));
        let digits = shifted.and_then(|shifted| shifted.checked_add(group.value.digits));
        number.digits = digits.ok_or_else(|| start.error("this number is too large"))?;
        number.decimals = group.value.decimals;
    }
    Ok(number)
}

/// The groups that follow the next token, which is a number.
fn groups_after(tokens: &TokenStream) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut rest = tokens.rest();
    let first = tokens.written(rest[0].span);
    let has_long_start = first.len() > 3;
    if first.starts_with('0') || !first.bytes().all(|byte| byte.is_ascii_digit()) {
        return groups;
    }
    loop {
        let (follows_comma, later) = match rest {
            [previous, comma, next, ..]
                if comma.item == Token::Symbol(",")
                    && previous.span.end == comma.span.start
                    && comma.span.end == next.span.start =>
            {
                (true, &rest[2..])
            }
            _ => (false, &rest[1..]),
        };
        let Spanned {
            item: Token::Number(value),
            span,
        } = later[0]
        else {
            return groups;
        };
        let written = tokens.written(span);
        if has_long_start && follows_comma && !written.starts_with('0') {
            return groups;
        }
        if written.split('.').next().map(str::len) != Some(3)
            || written.contains(['e', 'E', '_', '\''])
        {
            return groups;
        }
        groups.push(Group {
            value,
            starts_with_zero: written.starts_with('0'),
            follows_comma,
        });
        if value.decimals > 0 {
            return groups;
        }
        rest = later;
    }
}

/// In `min(N, 2,500)` the other comma has a space after it, so the one in `2,500` may well be meant
/// differently. `number` is the span of the `2`.
fn refuse_if_ambiguous(tokens: &TokenStream, number: Span) -> SpecResult<()> {
    let before = tokens.written(Span {
        start: 0,
        end: number.start,
    });
    let mut after = tokens
        .rest()
        .windows(2)
        .take_while(|pair| !matches!(pair[0].item, Token::Symbol(")" | "}" | "]")));
    let is_spaced_comma = |pair: &[Spanned<Token>]| {
        pair[0].item == Token::Symbol(",") && pair[0].span.end < pair[1].span.start
    };
    if before.ends_with(", ") || after.any(is_spaced_comma) {
        return Err(number
            .error("this may be one number or two; leave out the comma, or put a space after it"));
    }
    Ok(())
}
