//! Splits a sentence into words, names, numbers, symbols and quotes.
//!
//! Statements mark their formulas carelessly, and pasted text does not at all. So the marks only help
//! to tell a name from a word, and `tokens` finds where each formula starts and ends.

use super::sections::IMAGE;
use crate::spec::without_tex;
use unicode_normalization::UnicodeNormalization;

pub const DOTS: &str = "...";
/// A dash in prose, as opposed to a minus sign.
pub const DASH: &str = "—";
pub const RELATIONS: &[&str] = &["<=", ">=", "!=", "<", ">", "=", "in"];

/// These are English words even within a formula, where other letters are names.
const WORDS_IN_FORMULAS: &[&str] = &["and", "or", "for", "if", "is", "th", "all"];
const FUNCTIONS: &[&str] = &["min", "max", "len", "abs"];
/// The pairs of marks around a quoted letter or word.
const QUOTES: &[(char, char)] = &[
    ('`', '`'),
    ('"', '"'),
    ('\'', '\''),
    ('«', '»'),
    ('“', '”'),
    ('‘', '’'),
    ('’', '’'),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    /// In lower case.
    Word(String),
    Name(Name),
    Number(String),
    /// An operator or a punctuation mark, in the spelling of a spec.
    Symbol(String),
    Quote(String),
    /// An image, or a formula that no spec can express.
    Opaque,
}

/// A variable as the statement writes it: `a_{i, 1}` has the base `a` and two subscripts.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub base: String,
    pub subscripts: Vec<String>,
}

impl Atom {
    pub fn is_symbol(&self, symbols: &[&str]) -> bool {
        matches!(self, Atom::Symbol(symbol) if symbols.contains(&symbol.as_str()))
    }
}

/// The atoms of a sentence in which formulas stand between dollar signs.
pub fn atoms_of_prose(sentence: &str) -> Vec<Atom> {
    let sentence = sentence
        .replace("n't", " not")
        .replace("n’t", " not")
        .replace("t's ", "t is ")
        .replace("t’s ", "t is ")
        .replace("i.e.", "ie")
        .replace("i. e.", "ie")
        .replace("$$$", "$");
    let mut lexer = Lexer {
        atoms: Vec::new(),
        is_formula: false,
    };
    lexer.scan(&with_scripts_in_tex(&sentence));
    lexer.atoms
}

pub fn atoms_of_formula(tex: &str) -> Vec<Atom> {
    let mut lexer = Lexer {
        atoms: Vec::new(),
        is_formula: false,
    };
    lexer.scan_formula(&with_scripts_in_tex(tex));
    lexer.atoms
}

/// `a_{i}` for `aᵢ` and `10^{5}` for `10⁵`. Full-width characters become the usual ones.
fn with_scripts_in_tex(text: &str) -> String {
    let sign_of = |character: &char| match character {
        '²' | '³' | '¹' | '⁰'..='ⁿ' => Some('^'),
        '₀'..='ₜ' | 'ᵢ'..='ᵥ' | 'ⱼ' => Some('_'),
        _ => None,
    };
    let characters: Vec<char> = text
        .chars()
        .filter(|character| !matches!(character, '\u{200b}' | '\u{feff}'))
        .collect();
    let mut tex = String::new();
    for run in characters.chunk_by(|left, right| sign_of(left) == sign_of(right)) {
        let plain: String = run.iter().copied().nfkc().collect();
        match sign_of(&run[0]) {
            Some(sign) => tex += &format!("{sign}{{{plain}}}"),
            None => tex += &plain,
        }
    }
    tex
}

struct Lexer {
    atoms: Vec<Atom>,
    is_formula: bool,
}

impl Lexer {
    fn scan(&mut self, mut rest: &str) {
        while let Some(first) = rest.chars().next() {
            let length = self.step(rest, first);
            rest = &rest[length..];
        }
    }

    fn scan_formula(&mut self, tex: &str) {
        // A prime is a part of a name, and a spec would take it for a quote.
        let tex = tex
            .replace('\'', "p")
            .replace("\\not=", "\\ne ")
            .replace("\\color{red}", "");
        match without_tex(
            tex.trim_end()
                .trim_end_matches(|last| last == '.' && !tex.contains("..")),
        ) {
            Some(plain) if !tex.contains('#') => {
                self.is_formula = true;
                self.scan(&plain);
                self.is_formula = false;
            }
            _ if tex.trim().len() == 1 => self.atoms.push(Atom::Quote(tex.trim().to_owned())),
            _ => self.atoms.push(Atom::Opaque),
        }
    }

    /// Consumes what starts with the character `first`, and gives its length in bytes.
    fn step(&mut self, rest: &str, first: char) -> usize {
        if first.is_whitespace() {
            return first.len_utf8();
        }
        if first == '$'
            && !self.is_formula
            && let Some((tex, _)) = rest[1..].split_once('$')
        {
            self.scan_formula(tex);
            return tex.len() + 2;
        }
        if rest.starts_with(IMAGE) {
            self.atoms.push(Atom::Opaque);
            return IMAGE.len();
        }
        if let Some((text, length)) = quoted(rest, first) {
            self.atoms.push(Atom::Quote(text));
            return length;
        }
        if first.is_ascii_digit() {
            let length = number_length(rest);
            self.atoms.push(Atom::Number(rest[..length].to_owned()));
            return length;
        }
        if first.is_alphabetic() {
            return self.word_or_name(rest);
        }
        if first == '_'
            && let Some(Atom::Name(name)) = self.atoms.last_mut()
        {
            return push_subscripts(rest, name).max(1);
        }
        self.symbol(rest, first)
    }

    fn symbol(&mut self, rest: &str, first: char) -> usize {
        let repeats = rest.len() - rest.trim_start_matches(first).len();
        let (symbol, length) = match first {
            '.' if repeats > 1 => (Some(DOTS.to_owned()), repeats),
            '-' if repeats > 1 => (Some(DASH.to_owned()), repeats),
            '—' | '―' => (Some(DASH.to_owned()), repeats),
            '–' if rest[repeats..].starts_with(' ') => (Some(DASH.to_owned()), repeats),
            '<' | '>' | '!' | '=' if rest[1..].starts_with('=') => (without_tex(&rest[..2]), 2),
            '\\' => {
                let length = 1 + rest[1..]
                    .bytes()
                    .take_while(u8::is_ascii_alphabetic)
                    .count();
                (without_tex(&rest[..length]), length)
            }
            _ => (without_tex(&rest[..first.len_utf8()]), first.len_utf8()),
        };
        match symbol {
            Some(symbol) if symbol.is_empty() => {}
            Some(symbol) => self.atoms.push(Atom::Symbol(symbol)),
            None => self.atoms.push(Atom::Symbol(rest[..length].to_owned())),
        }
        length
    }

    fn word_or_name(&mut self, rest: &str) -> usize {
        let mut length = rest
            .find(|next: char| !next.is_alphabetic())
            .unwrap_or(rest.len());
        let (letters, after) = rest.split_at(length);
        if self.is_formula && letters == "in" {
            self.atoms.push(Atom::Symbol("in".to_owned()));
            return length;
        }
        if let Some(mut name) = self.as_name(letters, after) {
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            if digits > 0 {
                name.subscripts.push(after[..digits].to_owned());
            }
            length += digits;
            length += push_subscripts(&rest[length..], &mut name);
            self.atoms.push(Atom::Name(name));
            return length;
        }
        // `space-separated` and `it's` are one word each.
        while let Some(tail) = rest[length..].strip_prefix(['-', '\'', '’'])
            && tail.starts_with(char::is_alphabetic)
        {
            length = rest.len() - tail.trim_start_matches(char::is_alphabetic).len();
        }
        self.push_word(rest[..length].to_lowercase().replace('’', "'"));
        length
    }

    /// Adds a word. The `th` of `i-th` or `(i+1)-th` makes one word `ith` of what is before it.
    fn push_word(&mut self, word: String) {
        if !["th", "st", "nd", "rd"].contains(&word.as_str()) {
            return self.atoms.push(Atom::Word(word));
        }
        while self
            .atoms
            .last()
            .is_some_and(|last| last.is_symbol(&["-", "^", "{"]))
        {
            self.atoms.pop();
        }
        let ordinal = match self.atoms.pop() {
            Some(Atom::Number(number)) if number == "1" => "first",
            Some(Atom::Number(_)) => "next",
            Some(bracket) if bracket.is_symbol(&[")"]) => {
                while self.atoms.pop().is_some_and(|atom| !atom.is_symbol(&["("])) {}
                "ith"
            }
            _ => "ith",
        };
        self.atoms.push(Atom::Word(ordinal.to_owned()));
    }

    /// The name that `letters` are, if they are no word. `after` is the text that follows them.
    fn as_name(&self, letters: &str, after: &str) -> Option<Name> {
        let plain = Name {
            base: letters.to_owned(),
            subscripts: Vec::new(),
        };
        if self.is_formula {
            return (!WORDS_IN_FORMULAS.contains(&letters)).then_some(plain);
        }
        let next = after.trim_start();
        let follows_operator = self
            .atoms
            .last()
            .is_some_and(|last| last.is_symbol(RELATIONS) || last.is_symbol(&["+", "*", "|"]));
        let is_operand = follows_operator || next.starts_with(['<', '>', '≤', '≥', '≦', '≠', '=']);
        let characters: Vec<char> = letters.chars().collect();
        match characters[..] {
            _ if after.starts_with(['_', '['])
                || (FUNCTIONS.contains(&letters) && after.starts_with('(')) =>
            {
                Some(plain)
            }
            ['a' | 'A' | 'I'] => {
                let next_word = next
                    .split(|c: char| !c.is_alphabetic())
                    .next()
                    .unwrap_or_default();
                let starts_phrase = next
                    .starts_with(|c: char| c.is_alphanumeric() || "$`\"«".contains(c))
                    && after.starts_with(' ');
                let is_article = starts_phrase
                    && !["and", "or", "is", "are", "consists", "of", "to"].contains(&next_word);
                (is_operand || !is_article).then_some(plain)
            }
            [_] => Some(plain),
            // Pasted text has `ai` and `an` for `a_i` and `a_n`.
            [base, index] if is_pasted_element(letters, index, is_operand, &self.atoms) => {
                Some(Name {
                    base: base.to_string(),
                    subscripts: vec![index.to_string()],
                })
            }
            _ => is_operand.then_some(plain),
        }
    }
}

/// Whether two `letters`, of which `index` is the second, are an element such as `a_i` without its `_`.
fn is_pasted_element(letters: &str, index: char, is_operand: bool, earlier: &[Atom]) -> bool {
    let follows_dots = earlier
        .iter()
        .rev()
        .find(|atom| !atom.is_symbol(&[","]))
        .is_some_and(|atom| atom.is_symbol(&[DOTS]));
    follows_dots
        || (matches!(index, 'i' | 'j') && (is_operand || !letters.eq_ignore_ascii_case("hi")))
}

/// Adds the subscripts that `text` starts with to `name`, and gives their length in bytes.
fn push_subscripts(text: &str, name: &mut Name) -> usize {
    let mut rest = text;
    loop {
        let (inner, after) = if let Some(inner) = rest.strip_prefix("_{").or(rest.strip_prefix('['))
        {
            let Some(end) = closing_offset(inner) else {
                break;
            };
            (&inner[..end], &inner[end + 1..])
        } else if let Some(inner) = rest.strip_prefix('_') {
            let mut end = inner.bytes().take_while(u8::is_ascii_alphanumeric).count();
            // In `a_1a_2`, the second `a` starts another name.
            if end > 1 && inner[end..].starts_with('_') {
                end -= 1;
            }
            inner.split_at(end)
        } else {
            break;
        };
        name.subscripts.extend(split_subscripts(inner));
        rest = after;
    }
    text.len() - rest.len()
}

/// Where the bracket that is open at the start of `text` is closed.
fn closing_offset(text: &str) -> Option<usize> {
    let mut depth: usize = 0;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 0 => return Some(offset),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `i, j` is two subscripts, and so are `ij` and `i1`.
fn split_subscripts(text: &str) -> Vec<String> {
    let mut plain = without_tex(&text.replace('$', "")).unwrap_or_default();
    if plain.starts_with('(') && plain.contains(',') {
        plain.retain(|character| !"()".contains(character));
    }
    match plain.as_bytes() {
        [] => Vec::new(),
        [b'i', b'j' | b'0'..=b'9'] | [b'1', b'i'] => plain.chars().map(String::from).collect(),
        _ => plain
            .split(',')
            .map(|subscript| subscript.trim().to_owned())
            .collect(),
    }
}

/// The text in the quotes that `rest` starts with, and their length in bytes.
fn quoted(rest: &str, first: char) -> Option<(String, usize)> {
    let (_, closing) = QUOTES.iter().find(|(opening, _)| *opening == first)?;
    let (inner, _) = rest[first.len_utf8()..].split_once(*closing)?;
    if first != '`' && (inner.is_empty() || inner.trim().contains(' ')) {
        return None;
    }
    let length = first.len_utf8() + inner.len() + closing.len_utf8();
    let is_mark = |character: char| "`$\"'".contains(character);
    let text = Some(inner.trim().trim_matches(is_mark))
        .filter(|text| !text.is_empty())
        .unwrap_or(inner);
    Some((text.replace(['−', '–'], "-"), length))
}

/// The length of the number at the start of `text`, such as `100,000`, `0.5` or `2e5`.
fn number_length(text: &str) -> usize {
    let digits_at = |offset: usize| {
        text.bytes()
            .skip(offset)
            .take_while(u8::is_ascii_digit)
            .count()
    };
    let mut length = digits_at(0);
    loop {
        let more = digits_at(length + 1);
        match text.as_bytes().get(length) {
            Some(b',') if more == 3 => length += 4,
            Some(b'.' | b'e') if more > 0 => length += 1 + more,
            _ => return length,
        }
    }
}
