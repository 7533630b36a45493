//! Groups a sentence's atoms into the units that phrases are made of: words, names, lists written
//! with dots, expressions, conditions, and asides in brackets.

use super::atoms::{Atom, DASH, DOTS, Name, RELATIONS, atoms_of_prose};

const OPERATORS: &[&str] = &["+", "-", "*", "/", "%", "^", "_", "\\sum", "\\frac", "⌊"];
/// Brackets within brackets deeper than this are not looked into.
const MAX_ASIDE_DEPTH: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A word in lower case, or a punctuation mark.
    Word(String),
    Quote(String),
    Name(Name),
    /// `a_1, a_2, ..., a_n`, by its first and its last element.
    Run(Name, Name),
    /// `(x_i, y_i)`
    Tuple(Vec<Name>),
    /// A number, or any other formula without a relation.
    Expression(Vec<Atom>),
    Condition(Vec<Atom>),
    /// A remark in round brackets.
    Aside(Vec<Token>),
    Opaque,
}

impl Token {
    pub fn word(word: &str) -> Self {
        Self::Word(word.to_owned())
    }

    /// Whether it is one of `words`, which have spaces between them.
    pub fn is_word(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if words.split_whitespace().any(|known| known == word))
    }

    /// The names in it, and in any formulas and asides within it.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) | Self::Run(name, _) => vec![name],
            Self::Tuple(names) => names.iter().collect(),
            Self::Expression(atoms) | Self::Condition(atoms) => names_in(atoms),
            Self::Aside(tokens) => tokens.iter().flat_map(Self::names).collect(),
            Self::Word(_) | Self::Quote(_) | Self::Opaque => Vec::new(),
        }
    }

    /// The number that a word such as `three` is.
    pub fn as_number_word(&self) -> Option<usize> {
        let words = "zero one two three four five six seven eight nine ten eleven twelve";
        words.split(' ').position(|word| self.is_word(word))
    }
}

pub fn names_in(atoms: &[Atom]) -> Vec<&Name> {
    atoms
        .iter()
        .filter_map(|atom| {
            if let Atom::Name(name) = atom {
                Some(name)
            } else {
                None
            }
        })
        .collect()
}

pub fn tokenize(sentence: &str) -> Vec<Token> {
    let mut tokens = group(&atoms_of_prose(sentence), 0);
    tokens.pop_if(|last| last.is_word(". : ;"));
    tokens
}

/// `depth` is how many brackets are open around `atoms`.
fn group(mut atoms: &[Atom], depth: usize) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    while let Some(first) = atoms.first() {
        let mut length = condition_length(atoms).unwrap_or(formula_length(atoms));
        if length > 0 {
            push_formula(&atoms[..length], depth, &mut tokens);
        } else if first.is_symbol(&["("]) && depth < MAX_ASIDE_DEPTH {
            length = bracket_length(atoms).unwrap_or(atoms.len());
            let inner = &atoms[1..length];
            tokens.push(Token::Aside(group(
                inner
                    .strip_suffix(&[Atom::Symbol(")".to_owned())])
                    .unwrap_or(inner),
                depth + 1,
            )));
        } else if first.is_symbol(&["<="])
            && tokens.last().is_some_and(|last| last.is_word("is be"))
        {
            // "The sum of n is <= 100."
            length = 1;
            tokens.extend([Token::word("at"), Token::word("most")]);
        } else {
            length = 1;
            tokens.push(match first.clone() {
                Atom::Symbol(symbol) if symbol == "-" => Token::word(DASH),
                Atom::Symbol(symbol) if symbol == "=" => Token::word("is"),
                Atom::Symbol(symbol) if RELATIONS.contains(&symbol.as_str()) => Token::Opaque,
                Atom::Word(word) | Atom::Symbol(word) => Token::Word(word),
                Atom::Quote(text) => Token::Quote(text),
                _ => Token::Opaque,
            });
        }
        atoms = &atoms[length..];
    }
    with_runs(tokens)
}

/// The length of the bracket that `atoms` start with, up to the one that closes it.
fn bracket_length(atoms: &[Atom]) -> Option<usize> {
    let mut depth: usize = 0;
    for (index, atom) in atoms.iter().enumerate() {
        if atom.is_symbol(&["(", "{", "["]) {
            depth += 1;
        } else if atom.is_symbol(&[")", "}", "]"]) {
            depth = depth.checked_sub(1)?;
        }
        if depth == 0 {
            return Some(index + 1);
        }
    }
    None
}

/// How many atoms the formula at the start of `atoms` has, up to a comma or a word.
fn formula_length(atoms: &[Atom]) -> usize {
    let mut length = 0;
    // The formula may end only after an operand.
    let mut complete = 0;
    while let Some(atom) = atoms.get(length) {
        let follows_operand = length > 0 && length == complete;
        if atom.is_symbol(&["(", "{", "["]) {
            let Some(inner) =
                bracket_length(&atoms[length..]).map(|count| &atoms[length..length + count])
            else {
                break;
            };
            let is_prose = inner.iter().any(|atom| {
                matches!(atom, Atom::Word(_) | Atom::Opaque)
                    || (atom.is_symbol(RELATIONS) && inner[0].is_symbol(&["("]))
            });
            let follows_name = follows_operand
                && matches!(&atoms[length - 1], Atom::Name(name) if name.base.len() < 3);
            let is_list = inner.iter().any(|atom| atom.is_symbol(&[","]));
            if is_prose
                || (follows_name && is_list)
                || (inner[0].is_symbol(&["("])
                    && inner.iter().any(|atom| matches!(atom, Atom::Quote(_))))
            {
                break;
            }
            length += inner.len();
            complete = length;
        } else if matches!(atom, Atom::Quote(_))
            && length > 0
            && atoms[length - 1].is_symbol(&["=", "!="])
        {
            return length + 1;
        } else if matches!(atom, Atom::Name(_) | Atom::Number(_))
            || atom.is_symbol(&["|", DOTS, "⌋", "⌈", "⌉"])
        {
            length += 1;
            complete = length;
        } else if atom.is_symbol(OPERATORS) || (follows_operand && atom.is_symbol(RELATIONS)) {
            length += 1;
        } else {
            break;
        }
    }
    complete
}

fn relation_count(atoms: &[Atom]) -> usize {
    atoms
        .iter()
        .filter(|atom| atom.is_symbol(RELATIONS))
        .count()
}

/// The length of the condition at the start of `atoms`, which goes on over the commas between names
/// that share their bounds.
fn condition_length(atoms: &[Atom]) -> Option<usize> {
    let is_name_end = |atom: &Atom| matches!(atom, Atom::Name(_)) || atom.is_symbol(&["|", DOTS]);
    let mut end = 0;
    let mut condition_end: Option<usize> = None;
    loop {
        let piece = &atoms[end..end + formula_length(&atoms[end..])];
        let relation = piece.iter().find(|atom| atom.is_symbol(RELATIONS));
        let is_equality = relation.is_some_and(|relation| relation.is_symbol(&["=", "!=", "in"]));
        let starts_with_name = piece.first().is_some_and(is_name_end);
        if end > 0 && (!starts_with_name || (is_equality && condition_end.is_some())) {
            break;
        }
        end += piece.len();
        if relation.is_some() {
            condition_end = Some(end);
        }
        let has_comma = atoms.get(end).is_some_and(|atom| atom.is_symbol(&[","]));
        if !has_comma || is_equality || !piece.last().is_some_and(is_name_end) {
            break;
        }
        end += 1;
    }
    // In `1 <= x, y`, no relation follows the last name.
    let is_open = condition_end.is_some_and(|length| {
        relation_count(&atoms[..length]) == 1 && matches!(atoms[0], Atom::Number(_))
    });
    let ends_clause = atoms
        .get(end)
        .is_none_or(|atom| atom.is_symbol(&[")", ";", "."]));
    if is_open && ends_clause {
        Some(end)
    } else {
        condition_end
    }
}

fn push_formula(atoms: &[Atom], depth: usize, tokens: &mut Vec<Token>) {
    let is_listed = |atom: &Atom| matches!(atom, Atom::Name(_)) || atom.is_symbol(&[DOTS]);
    match atoms {
        _ if relation_count(atoms) > 0 => tokens.push(Token::Condition(atoms.to_vec())),
        _ if atoms.iter().all(is_listed) => tokens.extend(atoms.iter().map(|atom| match atom {
            Atom::Name(name) => Token::Name(name.clone()),
            _ => Token::word(DOTS),
        })),
        [opening, inner @ .., _]
            if opening.is_symbol(&["(", "{"])
                && depth < MAX_ASIDE_DEPTH
                && inner.len() > 1
                && inner
                    .iter()
                    .all(|atom| is_listed(atom) || atom.is_symbol(&[","])) =>
        {
            match &group(inner, depth + 1)[..] {
                [run @ Token::Run(..)] => tokens.push(run.clone()),
                _ => tokens.push(Token::Tuple(names_in(inner).into_iter().cloned().collect())),
            }
        }
        _ => tokens.push(Token::Expression(atoms.to_vec())),
    }
}

/// `tokens` with a run in place of each `a_1, a_2, ..., a_n`.
fn with_runs(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut dots = 0;
    while let Some(offset) = tokens[dots..].iter().position(|token| token.is_word(DOTS)) {
        dots += offset;
        let Some(Token::Name(next)) = tokens[dots + 1..]
            .iter()
            .find(|token| !token.is_word(", and ..."))
        else {
            dots += 1;
            continue;
        };
        let element = |token: &Token| match token {
            Token::Name(name) if name.base == next.base && !name.subscripts.is_empty() => {
                Some(name.clone())
            }
            _ => None,
        };
        let is_part =
            |index: &usize| tokens[*index].is_word(", ...") || element(&tokens[*index]).is_some();
        let with_element = |index: usize| Some((index, element(&tokens[index])?));
        let first = (0..dots)
            .rev()
            .take_while(is_part)
            .filter_map(with_element)
            .last();
        let last = (dots..tokens.len())
            .take_while(|index| is_part(index) || tokens[*index].is_word("and"))
            .filter_map(with_element)
            .last();
        match first.zip(last) {
            Some(((start, first), (end, last))) => {
                tokens.splice(start..=end, [Token::Run(first, last)]);
                dots = start;
            }
            None => dots += 1,
        }
    }
    tokens
}
