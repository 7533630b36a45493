//! Rewrites a formula from a statement in the spec's own spelling, for a spec that people will read.

use super::lexer::{Token, tokenize};
use crate::base::text::single_spaced;
use crate::spec::error::Spanned;

const SPACED_SYMBOLS: &[&str] = &["<=", "<", ">=", ">", "=", "!=", "+", "-", "*", "/", "%"];

/// `1 <= a_i <= 2 * 10^5` for `1\le a_{i}\le 2\cdot10^{5}`. Both have the same meaning in a spec.
/// `None` if the formula has a character that no spec has.
pub fn without_tex(formula: &str) -> Option<String> {
    let tokens = tokenize(formula).ok()?;
    let written = |token: &Spanned<Token>| &formula[token.span.start..token.span.end];
    let mut plain = String::new();
    let mut rest = &tokens[..];
    // Where the previous token ends in `formula`, if it is a number.
    let mut number_end: Option<usize> = None;
    while let [token, later @ ..] = rest {
        rest = later;
        let touches_number = number_end.take() == Some(token.span.start);
        let follows_word = plain.ends_with(char::is_alphanumeric);
        let follows_operand = follows_word || plain.ends_with([')', ']', '}', '|', '⌋', '⌉']);
        match (&token.item, later) {
            (Token::Symbol("{"), [only, closing, after @ ..])
                if plain.ends_with(['_', '^'])
                    && closing.item == Token::Symbol("}")
                    && written(only)
                        .bytes()
                        .all(|byte| byte.is_ascii_alphanumeric()) =>
            {
                plain += written(only);
                rest = after;
            }
            // The comma of `1,000` must stay next to its digits.
            (Token::Symbol(","), [next, ..])
                if touches_number
                    && next.span.start == token.span.end
                    && written(next).bytes().take_while(u8::is_ascii_digit).count() == 3 =>
            {
                plain.push(',');
            }
            (Token::Symbol(symbol @ ("," | ";" | ":")), _) => plain.extend([*symbol, " "]),
            (Token::Symbol("-"), _) if !follows_operand => plain.push('-'),
            (Token::Symbol(symbol), _) if SPACED_SYMBOLS.contains(symbol) => {
                plain.extend([" ", symbol, " "]);
            }
            (Token::Symbol("("), _)
                if formula[..token.span.start].ends_with(' ') && follows_operand =>
            {
                plain += " ("
            }
            (Token::Symbol(symbol), _) => plain += symbol,
            (Token::Quoted(text), _) => plain += &quoted(text),
            (Token::Name(name), _) if name == "in" => plain += " in ",
            (Token::Name(name), _) => {
                if follows_word && !touches_number {
                    plain.push(' ');
                }
                plain += name;
            }
            (Token::Number(number), _) => {
                if follows_word {
                    plain.push(' ');
                }
                match written(token) {
                    digits if digits.is_ascii() => plain += digits,
                    _ => plain += &number.digits.to_string(),
                }
                number_end = Some(token.span.end);
            }
            (Token::Eof, _) => {}
        }
    }
    Some(single_spaced(&plain))
}

/// `text` as a spec quotes it.
pub fn quoted(text: &str) -> String {
    if text.contains('"') {
        format!("'{text}'")
    } else {
        format!("\"{text}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tex_is_spelled_as_a_spec_is() {
        for (tex, plain) in [
            (r"1\le a_{i}\le 2\cdot10^{5}", "1 <= a_i <= 2 * 10^5"),
            (r"-10⁹ ≤ x,y ≤ 100,000", "-10^9 <= x, y <= 100,000"),
            (r"b \leq \textrm{min}(2n, 1\,000)", "b <= min(2n, 1 000)"),
            (r"t \in \{1,2\}", "t in {1, 2}"),
            (r"a_{i,j} \ne a_{i+1, j}", "a_{i, j} != a_{i + 1, j}"),
        ] {
            assert_eq!(without_tex(tex).as_deref(), Some(plain));
        }
        assert_eq!(without_tex("a & b"), None);
    }
}
