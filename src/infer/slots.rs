//! Reads what the slots of a phrase hold, such as the number in `at most <n>`.

use super::atoms::{Atom, Name, RELATIONS};
use super::letters::{Members, read_members};
use super::tokens::{Token, names_in};
use super::variables::Variables;
use crate::spec::quoted;

#[derive(Clone)]
pub enum Slot {
    /// Formulas in the spec's spelling: one, or one for each variable that an `x_i` stands for.
    Formulas(Vec<String>),
    Names(Subject),
    Members(Members),
}

/// The variables that a clause is about.
#[derive(Clone, Default)]
pub struct Subject {
    pub names: Vec<String>,
    /// Whether they were written as one tuple, as in `(x_i, y_i)`.
    pub is_tuple: bool,
}

/// Reads the slots of one sentence.
#[derive(Clone, Copy)]
pub struct SlotReader<'a> {
    pub variables: &'a Variables,
    pub sentence: usize,
}

impl SlotReader<'_> {
    /// What the slot `kind` holds at the start of `tokens`, and how many of them it takes.
    pub fn read(&self, kind: &str, tokens: &[Token]) -> Option<(usize, Slot)> {
        let formulas = |(length, atoms): (usize, Vec<Atom>)| {
            (
                length,
                Slot::Formulas(self.variables.render(&atoms, self.sentence)),
            )
        };
        match (kind, tokens.first()?) {
            ("n", Token::Name(name)) if self.variables.knows(name) => {
                Some(formulas((1, vec![Atom::Name(name.clone())])))
            }
            ("n", Token::Expression(atoms)) => Some(formulas((1, atoms.clone()))),
            ("n", word) => Some((1, Slot::Formulas(vec![word.as_number_word()?.to_string()]))),
            ("quote", Token::Quote(text)) => Some((1, Slot::Formulas(vec![quoted(text)]))),
            ("letters", _) => {
                read_members(tokens).map(|(length, members)| (length, Slot::Members(members)))
            }
            ("names", _) => self
                .subject(tokens)
                .map(|(length, subject)| (length, Slot::Names(subject))),
            ("condition", _) => self.conditions(tokens, ", ; and").map(formulas),
            ("either", _) => self.conditions(tokens, "and or").map(formulas),
            ("range", _) => self.ranges(tokens).map(formulas),
            _ => None,
        }
    }

    /// The variables that are listed at the start of `tokens`.
    pub fn subject(&self, tokens: &[Token]) -> Option<(usize, Subject)> {
        let is_one_element = |token: &Token| match token {
            Token::Name(name) => self.variables.is_one_element(name, self.sentence),
            _ => false,
        };
        let mut subject = Subject::default();
        let mut length = 0;
        for (index, token) in tokens.iter().enumerate() {
            let is_listed = matches!(token, Token::Name(_) | Token::Run(..) | Token::Tuple(_));
            if is_listed
                && token
                    .names()
                    .into_iter()
                    .all(|name| self.variables.knows(name))
                && !is_one_element(token)
            {
                for variable in token
                    .names()
                    .into_iter()
                    .flat_map(|name| self.variables.resolve(name, self.sentence))
                {
                    if !subject.names.contains(&variable.name) {
                        subject.names.push(variable.name.clone());
                    }
                }
                subject.is_tuple |= matches!(token, Token::Tuple(_));
                length = index + 1;
            } else if length == 0 || !token.is_word(", and ...") {
                break;
            }
        }
        (length > 0).then_some((length, subject))
    }

    /// Whether `token` only says where an index runs, as `1 <= i <= n` does.
    pub fn is_range(&self, token: &Token) -> bool {
        let Token::Condition(atoms) = token else {
            return false;
        };
        let is_index = |side: &[Atom]| {
            side.iter()
                .any(|atom| matches!(atom, Atom::Name(name) if self.variables.is_bare_index(name)))
        };
        let has_only_indices = |side: &[Atom]| {
            names_in(side)
                .into_iter()
                .all(|name| self.variables.is_bare_index(name))
        };
        let sides: Vec<&[Atom]> = atoms.split(|atom| atom.is_symbol(RELATIONS)).collect();
        // In `1 <= p_i <= i`, the index is a bound. In `1 <= j <= k_i`, it is what is bounded.
        let has_element =
            |names: Vec<&Name>| names.into_iter().any(|name| !name.subscripts.is_empty());
        let bounded = if sides.len() > 2 {
            &sides[1..sides.len() - 1]
        } else {
            &sides[..]
        };
        bounded
            .iter()
            .any(|side| is_index(side) && has_only_indices(side))
            && !bounded.iter().any(|side| has_element(names_in(side)))
    }

    /// The ranges at the start of `tokens`, as one formula. They may stand in brackets.
    fn ranges(&self, tokens: &[Token]) -> Option<(usize, Vec<Atom>)> {
        if let Token::Aside(inner) = tokens.first()? {
            return self
                .ranges(inner)
                .filter(|(length, _)| *length == inner.len())
                .map(|(_, atoms)| (1, atoms));
        }
        joined(tokens, ", ; and", |token| self.is_range(token))
    }

    /// The conditions at the start of `tokens` as one formula, with any range in brackets after them.
    fn conditions(&self, tokens: &[Token], links: &str) -> Option<(usize, Vec<Atom>)> {
        let (mut length, mut atoms) = joined(tokens, links, |token| !self.is_range(token))?;
        if let Some(Token::Aside(_)) = tokens.get(length)
            && let Some((_, range)) = self.ranges(&tokens[length..])
        {
            atoms.push(Atom::Symbol(" (".to_owned()));
            atoms.extend(range);
            atoms.push(Atom::Symbol(")".to_owned()));
            length += 1;
        }
        Some((length, atoms))
    }
}

/// The `wanted` conditions at the start of `tokens` that `links` join, as one formula.
fn joined(
    tokens: &[Token],
    links: &str,
    wanted: impl Fn(&Token) -> bool,
) -> Option<(usize, Vec<Atom>)> {
    let mut formula: Vec<Atom> = Vec::new();
    let mut length = 0;
    loop {
        let link_count = tokens[length..]
            .iter()
            .take_while(|token| token.is_word(links) || token.is_word(","))
            .count();
        let between = &tokens[length..length + link_count];
        let is_linked = if length == 0 {
            between.is_empty()
        } else {
            between.iter().any(|token| token.is_word(links))
        };
        match tokens.get(length + link_count) {
            Some(token @ Token::Condition(atoms)) if is_linked && wanted(token) => {
                if length > 0 {
                    let is_or = between.iter().any(|token| token.is_word("or"));
                    formula.push(Atom::Word(if is_or { " or " } else { " and " }.to_owned()));
                }
                formula.extend_from_slice(atoms);
                length += link_count + 1;
            }
            _ => return (length > 0).then_some((length, formula)),
        }
    }
}
