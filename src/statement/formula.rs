//! Converts TeX formulas to plain Unicode text. A command that is not known stays as it was typed.

use super::nesting::MAX_DEPTH;
use super::scanner::Scanner;
use super::symbols::{self, DOUBLE_STRUCK, SUBSCRIPTS, SUPERSCRIPTS};
use crate::base::text::single_spaced;

/// The commands that print their own name, as `\log` does.
const FUNCTIONS: &[&str] = &[
    "min", "max", "log", "ln", "lg", "exp", "gcd", "sin", "cos", "tan", "lim", "det", "deg", "arg",
];
const COMBINING_OVERLINE: char = '\u{305}';

/// The formula `tex` as text, such as `1 ≤ n ≤ 10⁵`. Its rows are separated by line feeds.
pub fn to_unicode(tex: &str) -> String {
    convert(tex, 0)
}

/// Converts a formula, or a part of one that lies `depth` levels deep. A part that lies too deep
/// stays as it was typed.
fn convert(tex: &str, depth: usize) -> String {
    if depth == MAX_DEPTH {
        return tex.to_owned();
    }
    let mut scanner = Scanner::new(tex);
    let mut text = String::new();
    while let Some(character) = scanner.next_char() {
        match character {
            '\\' => {
                let name = scanner.command_name();
                if FUNCTIONS.contains(&name) && text.ends_with(char::is_alphanumeric) {
                    text.push(' ');
                }
                text += &convert_command(name, &mut scanner, depth + 1);
            }
            '{' => text += &convert(scanner.rest_of_group(), depth + 1),
            '^' | '_' => {
                text.truncate(text.trim_end().len());
                text += &script(character, &convert(scanner.argument(), depth + 1));
            }
            '&' | '~' | '\n' => text.push(' '),
            _ => text.push(character),
        }
    }
    collapse_white_space(&text)
}

/// Leaves single spaces between the words of each row, and drops empty rows.
fn collapse_white_space(text: &str) -> String {
    let rows: Vec<String> = text
        .lines()
        .map(single_spaced)
        .filter(|row| !row.is_empty())
        .collect();
    rows.join("\n")
}

/// Converts the command `name`, reading its arguments from `scanner`.
fn convert_command(name: &str, scanner: &mut Scanner, depth: usize) -> String {
    let mut argument = || convert(scanner.argument(), depth);
    match name {
        "frac" | "dfrac" | "tfrac" => fraction(scanner, depth),
        "binom" | "dbinom" | "tbinom" => format!("C({}, {})", argument(), argument()),
        "pmod" => format!(" (mod {})", argument()),
        "sqrt" => root(scanner, depth),
        "mathbb" => {
            let letters = argument();
            DOUBLE_STRUCK.convert(&letters).unwrap_or(letters)
        }
        "bar" | "overline" => overlined(&argument()),
        "mathrm" | "mathit" | "mathbf" | "mathsf" | "mathtt" | "mathcal" | "operatorname"
        | "boldsymbol" => argument(),
        "text" | "textrm" | "textit" | "textbf" | "texttt" | "mbox" => {
            embedded_text(scanner.argument(), depth)
        }
        "begin" => {
            let environment = scanner.argument();
            if environment == "array" {
                let _column_specification = scanner.argument();
            }
            let [opening, _] = environment_brackets(environment);
            opening.to_owned()
        }
        "end" => {
            let [_, closing] = environment_brackets(scanner.argument());
            closing.to_owned()
        }
        // These only size the bracket that follows. A dot in its place means no bracket.
        "left" | "right" | "big" | "Big" | "bigl" | "bigr" | "Bigl" | "Bigr" => {
            scanner.skip_prefix(".");
            String::new()
        }
        "!" | "limits" | "displaystyle" | "textstyle" | "nonumber" => String::new(),
        "," | ";" | ":" | " " | "\n" | "quad" | "qquad" => " ".to_owned(),
        "\\" => "\n".to_owned(),
        _ if FUNCTIONS.contains(&name) => function_name(name, scanner.rest),
        _ => match symbols::lookup(name) {
            Some(symbol) => symbol.to_owned(),
            None => scanner.command_as_typed(name),
        },
    }
}

fn fraction(scanner: &mut Scanner, depth: usize) -> String {
    let numerator = parenthesised(convert(scanner.argument(), depth));
    let denominator = parenthesised(convert(scanner.argument(), depth));
    let is_followed_by_factor = scanner
        .rest
        .trim_start()
        .starts_with(|next: char| next.is_alphanumeric() || next == '(');
    // In `1/2n`, the factor would seem to belong to the denominator.
    if is_followed_by_factor {
        format!("({numerator}/{denominator})")
    } else {
        format!("{numerator}/{denominator}")
    }
}

/// `\sqrt{x}`, or `\sqrt[3]{x}` with a degree.
fn root(scanner: &mut Scanner, depth: usize) -> String {
    let degree = match scanner.optional_argument() {
        Some(degree) => script('^', &convert(degree, depth)),
        None => String::new(),
    };
    let radicand = parenthesised(convert(scanner.argument(), depth));
    format!("{degree}√{radicand}")
}

/// `text` with one line over each character, even if it had one already.
fn overlined(text: &str) -> String {
    text.chars()
        .filter(|&letter| letter != COMBINING_OVERLINE)
        .flat_map(|letter| [letter, COMBINING_OVERLINE])
        .collect()
}

/// The argument of `\text` and its relatives, where `_` and `^` are ordinary characters unless
/// there are commands too. A space at either end is kept.
fn embedded_text(source: &str, depth: usize) -> String {
    let mut text = if source.contains('\\') {
        convert(source, depth)
    } else {
        source.replace('\n', " ")
    };
    if source.starts_with(' ') {
        text.insert(0, ' ');
    }
    if source.ends_with(' ') {
        text.push(' ');
    }
    text
}

/// The opening and the closing bracket that an environment draws around its rows.
fn environment_brackets(environment: &str) -> [&'static str; 2] {
    match environment {
        "cases" => ["{ ", " }"],
        "pmatrix" => ["(", ")"],
        "bmatrix" => ["[", "]"],
        "vmatrix" => ["|", "|"],
        _ => ["", ""],
    }
}

/// A function's name, with a space after it unless `following` begins with a space or a bracket:
/// `log n`, but `log(n)`.
fn function_name(name: &str, following: &str) -> String {
    let begins_operand = |next: char| next.is_alphanumeric() || next == '{' || next == '\\';
    if following.starts_with(begins_operand) && !following.starts_with("\\left") {
        format!("{name} ")
    } else {
        name.to_owned()
    }
}

/// `content` as a superscript if `mark` is `^`, and otherwise as a subscript. Where Unicode lacks
/// one of the small characters, the mark and the ordinary ones are written instead.
fn script(mark: char, content: &str) -> String {
    let alphabet = if mark == '^' {
        SUPERSCRIPTS
    } else {
        SUBSCRIPTS
    };
    if let Some(small) = alphabet.convert(&content.replace(' ', "")) {
        small
    } else if content.chars().count() == 1 {
        format!("{mark}{content}")
    } else {
        format!("{mark}({content})")
    }
}

/// `term` in parentheses, unless it is one number or one letter, with any superscripts and
/// subscripts.
fn parenthesised(term: String) -> String {
    let base =
        term.trim_end_matches(|last| SUPERSCRIPTS.has_form(last) || SUBSCRIPTS.has_form(last));
    let is_single = base.chars().count() == 1 || base.bytes().all(|byte| byte.is_ascii_digit());
    if is_single { term } else { format!("({term})") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_keep_their_meaning() {
        for (tex, text) in [
            (r"1\le n\leq 2\times10^{5}", "1 ≤ n ≤ 2 × 10⁵"),
            (
                r"a_{i+1}, x_1^2, A_N, 2^{q-1}, 90^\circ",
                "aᵢ₊₁, x₁², A_N, 2^(q-1), 90°",
            ),
            (r"a\mod\Omega", "a mod Ω"),
            (r"10^18", "10¹8"),
            (
                r"\frac{n(n+1)}{2} + \frac1{2n} + \frac12 n",
                "(n(n+1))/2 + 1/(2n) + (1/2) n",
            ),
            (
                r"\left\lfloor\sqrt{x+1}\right\rfloor \pmod{10^9+7}",
                "⌊√(x+1)⌋ (mod 10⁹+7)",
            ),
            (
                r"O(n\log n), 100\,000, 1{,}000, \mathbb{Z}",
                "O(n log n), 100 000, 1,000, ℤ",
            ),
            (r"x \text{ if a_b} \\ y", "x if a_b\ny"),
            (r"\lessdot \odd{a^2}{b} \frac{", r"\lessdot \odd{a^2}{b} /"),
        ] {
            assert_eq!(to_unicode(tex), text);
        }
    }
}
