//! The mistakes that contestants make, as small edits of a right program's source.

use super::tokens::{Syntax, Token, is_word_character, tokens};
use crate::language::Language;
use serde::Serialize;
use std::ops::Range;

/// A type, and the next narrower one.
const NARROWER_TYPES: &[(&str, &str)] = &[
    ("i128", "i64"),
    ("u128", "u64"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("i32", "i16"),
    ("u32", "u16"),
    ("f64", "f32"),
    ("__int128", "long long"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("int64", "int32"),
    ("uint64", "uint32"),
    ("Long", "Int"),
    ("long", "int"),
    ("double", "float"),
];

/// After these, and after a capitalised name, `<` opens a list of types.
const GENERIC_NAMES: &[&str] = &[
    "::",
    "array",
    "basic_string",
    "bitset",
    "complex",
    "deque",
    "function",
    "greater",
    "impl",
    "less",
    "list",
    "map",
    "multimap",
    "multiset",
    "numeric_limits",
    "optional",
    "pair",
    "priority_queue",
    "queue",
    "set",
    "stack",
    "static_cast",
    "template",
    "tuple",
    "unordered_map",
    "unordered_set",
    "vector",
];

/// A constant in this range is likely the size of an array. A larger one is a modulus or stands for infinity.
const LIKELY_SIZES: Range<u64> = 16..100_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum MutationKind {
    /// `<` for `<=`, `or` for `and`, or the like.
    Comparison,
    /// A range or an index that is off by one, or an array that is too short.
    Bound,
    /// An integer or a real of half the width.
    Width,
    /// A remainder that is not taken, or that may be negative.
    Modulus,
}

/// One mistake at one place, or at all places of one type.
#[derive(Debug)]
pub struct Mutation {
    pub kind: MutationKind,
    /// Never empty, and in the order of the source.
    places: Vec<Range<usize>>,
    replacement: String,
}

impl Mutation {
    fn at(kind: MutationKind, place: Range<usize>, replacement: impl Into<String>) -> Self {
        Self {
            kind,
            places: vec![place],
            replacement: replacement.into(),
        }
    }

    pub fn apply(&self, source: &str) -> String {
        let mut mutant = source.to_owned();
        for place in self.places.iter().rev() {
            mutant.replace_range(place.clone(), &self.replacement);
        }
        mutant
    }

    /// The line of its first place, counted from 1.
    pub fn line(&self, source: &str) -> usize {
        1 + source[..self.places[0].start].matches('\n').count()
    }

    /// Such as "`<=` for `<`".
    pub fn in_words(&self, source: &str) -> String {
        let original = &source[self.places[0].clone()];
        match (self.replacement.as_str(), self.places.len()) {
            ("", _) => format!("without `{original}`"),
            (replacement, 1) => format!("with `{replacement}` for `{original}`"),
            (replacement, _) => format!("with `{replacement}` for every `{original}`"),
        }
    }
}

/// At most `most` mutations of `source`. The kinds take turns, and each is spread over the source.
pub fn mutations(source: &str, language: &Language, most: usize) -> Vec<Mutation> {
    let has_hash_comments =
        ["python3", "python2", "ruby", "bash", "shell"].contains(&language.icpc_code());
    let tokens = tokens(
        source,
        if has_hash_comments {
            Syntax::LikePython
        } else {
            Syntax::LikeC
        },
    );
    let by_kind = [
        comparisons(&tokens),
        bounds(&tokens, language),
        widths(&tokens, language),
        moduli(&tokens),
    ];
    let mut shares: Vec<usize> = vec![0; by_kind.len()];
    let longest = by_kind.iter().map(Vec::len).max().unwrap_or(0);
    let turns = (0..longest).flat_map(|round| (0..by_kind.len()).map(move |index| (round, index)));
    for (_, index) in turns
        .filter(|&(round, index)| round < by_kind[index].len())
        .take(most)
    {
        shares[index] += 1;
    }
    let mut chosen: Vec<Mutation> = Vec::new();
    for (all, share) in by_kind.into_iter().zip(shares) {
        let count = all.len();
        let is_chosen = |index: usize| index * share % count < share;
        chosen.extend(
            all.into_iter()
                .enumerate()
                .filter(|(index, _)| is_chosen(*index))
                .map(|(_, mutation)| mutation),
        );
    }
    chosen.sort_by_key(|mutation| mutation.places[0].start);
    chosen
}

/// The text of the token at `index`, or nothing beyond either end.
fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

fn comparisons(tokens: &[Token<'_>]) -> Vec<Mutation> {
    let mut found: Vec<Mutation> = Vec::new();
    let mut open_brackets: usize = 0;
    for (index, token) in tokens.iter().enumerate() {
        let before = text_at(tokens, index.wrapping_sub(1));
        let is_type_name =
            before.starts_with(char::is_uppercase) && before.contains(char::is_lowercase);
        let is_function_name = text_at(tokens, index.wrapping_sub(2)) == "fn";
        let replacement = match token.text {
            "<" if is_type_name || is_function_name || GENERIC_NAMES.contains(&before) => {
                open_brackets += 1;
                continue;
            }
            ">" | ">>" if open_brackets > 0 => {
                open_brackets = open_brackets.saturating_sub(token.text.len());
                continue;
            }
            "{" => {
                open_brackets = 0;
                continue;
            }
            "<" => "<=",
            "<=" => "<",
            ">" => ">=",
            ">=" => ">",
            "==" => "<=",
            "!=" => "<",
            // Rust starts a closure with `||`, and a reference with `&&`.
            "&&" if ends_operand(before) => "||",
            "||" if ends_operand(before) => "&&",
            "and" => "or",
            "or" => "and",
            _ => continue,
        };
        found.push(Mutation::at(
            MutationKind::Comparison,
            token.place.clone(),
            replacement,
        ));
    }
    found
}

fn bounds(tokens: &[Token<'_>], language: &Language) -> Vec<Mutation> {
    let mut found: Vec<Mutation> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let before = |count: usize| text_at(tokens, index.wrapping_sub(count));
        let after = |count: usize| text_at(tokens, index + count);
        let starts_loop = ["..", "..="].contains(&after(1))
            || before(2) == "range" && after(1) == ","
            || ["=", ":="].contains(&before(1)) && (2..=6).any(|count| before(count) == "for");
        let mut place = token.place.clone();
        let replacement = match token.text {
            "..=" => "..".to_owned(),
            "0" if starts_loop => "1".to_owned(),
            "1" if starts_loop => "2".to_owned(),
            "+" | "-" if after(1) == "1" && after(2) != "." && ends_operand(before(1)) => {
                place.end = tokens[index + 1].place.end;
                String::new()
            }
            "2" | "3" | "4" if ["+", "-"].contains(&before(1)) && after(1) != "." => {
                (token.text.parse::<u8>().unwrap_or(1) - 1).to_string()
            }
            // `0..n` stops one short.
            ".." if ends_operand(after(1)) && ["{", ")"].contains(&after(2)) => {
                place = tokens[index + 1].place.clone();
                format!("{} - 1", after(1))
            }
            // So does `range(n)`.
            "(" if before(1) == "range"
                && after(2) == ")"
                && language.icpc_code().starts_with("python") =>
            {
                place = tokens[index + 1].place.clone();
                format!("{} - 1", after(1))
            }
            text => match halved_size(text) {
                Some(half) if before(1) != "." && before(1) != "%" => half,
                _ => continue,
            },
        };
        found.push(Mutation::at(MutationKind::Bound, place, replacement));
    }
    found
}

/// Half of a number such as `200005` or `2e5`, in the same notation, if it may be an array's size.
fn halved_size(text: &str) -> Option<String> {
    let size = text
        .replace('_', "")
        .parse::<f64>()
        .ok()
        .filter(|&size| LIKELY_SIZES.contains(&(size as u64)))?;
    let half = (size / 2.0).floor();
    Some(if text.contains(['e', 'E']) {
        format!("{half:e}")
    } else {
        half.to_string()
    })
}

fn ends_operand(text: &str) -> bool {
    text != "return" && text.ends_with(|last| is_word_character(last) || last == ')' || last == ']')
}

/// Each wide type is narrowed everywhere at once, and also at each single place in a language
/// that converts between widths by itself.
fn widths(tokens: &[Token<'_>], language: &Language) -> Vec<Mutation> {
    let mut found: Vec<Mutation> = Vec::new();
    for &(wide, narrow) in NARROWER_TYPES {
        let mut places: Vec<Range<usize>> = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let is_continuation = text_at(tokens, index.wrapping_sub(1)) == "long";
            if token.text == wide && !is_continuation {
                // `long long int` and `long double` are one type each.
                let rest = tokens[index + 1..].iter().take_while(|next| {
                    wide == "long" && ["long", "int", "double"].contains(&next.text)
                });
                match rest.last() {
                    Some(last) if last.text == "double" => {}
                    last => places.push(token.place.start..last.unwrap_or(token).place.end),
                }
            }
        }
        if places.len() > 1 && ["c", "cpp"].contains(&language.icpc_code()) {
            found.extend(
                places
                    .iter()
                    .map(|place| Mutation::at(MutationKind::Width, place.clone(), narrow)),
            );
        }
        if !places.is_empty() {
            found.insert(
                0,
                Mutation {
                    kind: MutationKind::Width,
                    places,
                    replacement: narrow.to_owned(),
                },
            );
        }
    }
    found
}

fn moduli(tokens: &[Token<'_>]) -> Vec<Mutation> {
    let is_plain_operand = |index: usize| {
        text_at(tokens, index).starts_with(is_word_character)
            && !["(", "[", ".", "::"].contains(&text_at(tokens, index + 1))
    };
    let divisors: Vec<&str> = (0..tokens.len())
        .filter(|&index| ["%", "%="].contains(&tokens[index].text))
        .map(|index| text_at(tokens, index + 1))
        .collect();
    let mut found: Vec<Mutation> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if !is_plain_operand(index + 1) {
            continue;
        }
        let operand = &tokens[index + 1];
        let replacement = match token.text {
            "%" => "",
            "%=" => "+= 0",
            // It keeps a difference from being negative.
            "+" if operand.text.len() > 2 && divisors.contains(&operand.text) => "",
            _ => continue,
        };
        found.push(Mutation::at(
            MutationKind::Modulus,
            token.place.start..operand.place.end,
            replacement,
        ));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Languages;

    fn mutants(language: &str, source: &str, most: usize) -> Vec<String> {
        let all = mutations(source, Languages::builtin().named(language).unwrap(), most);
        all.iter().map(|mutation| mutation.apply(source)).collect()
    }

    #[test]
    fn each_kind_is_made_in_code_alone() {
        for (language, source, expected) in [
            (
                "cpp",
                "vector<pair<int,int>> v; a<b; // a<b\n\"<\" '<' cin>>x",
                vec!["vector<pair<int,int>> v; a<=b; // a<b\n\"<\" '<' cin>>x"],
            ),
            (
                "cpp",
                "long long a; long long int b;",
                vec![
                    "int a; int b;",
                    "int a; long long int b;",
                    "long long a; int b;",
                ],
            ),
            (
                "c",
                "(a - b + MOD) % MOD",
                vec!["(a - b ) % MOD", "(a - b + MOD) "],
            ),
            (
                "c",
                "int a[200005]; x = -1; y = n-1;",
                vec![
                    "int a[100002]; x = -1; y = n-1;",
                    "int a[200005]; x = -1; y = n;",
                ],
            ),
            (
                "rust",
                "fn f<'a>(x: Vec<u64>) { for i in 1..=n {} }",
                vec![
                    "fn f<'a>(x: Vec<u32>) { for i in 1..=n {} }",
                    "fn f<'a>(x: Vec<u64>) { for i in 2..=n {} }",
                    "fn f<'a>(x: Vec<u64>) { for i in 1..n {} }",
                ],
            ),
            ("cpp", "const int M = 2e5;", vec!["const int M = 1e5;"]),
            (
                "python",
                "for i in range(n): s %= p # a < b",
                vec![
                    "for i in range(n - 1): s %= p # a < b",
                    "for i in range(n): s += 0 # a < b",
                ],
            ),
        ] {
            assert_eq!(mutants(language, source, 50), expected);
        }
    }

    #[test]
    fn a_rare_kind_keeps_its_turn_among_many_of_another() {
        let chosen = mutants("c", &("a < b; ".repeat(100) + "x % m;"), 5);
        assert_eq!(chosen.len(), 5);
        assert!(chosen[4].ends_with("x ;") && chosen[3].find("<=") > Some(400));
    }
}
