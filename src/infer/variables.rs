//! The input's variables: what the statement calls each, and what the spec does.

use super::atoms::{Atom, Name};
use super::tokens::names_in;
use crate::spec::{KEYWORDS, quoted, without_tex};

/// A statement that seems to have more variables is refused.
pub const MAX_VARIABLES: usize = 100;
/// The names of a number and of a string that the statement does not name.
pub const UNNAMED_NUMBER: &str = "value";
pub const UNNAMED_TEXT: &str = "s";

pub struct Variable {
    /// Its name in the spec.
    pub name: String,
    base: String,
    /// The subscripts that are a part of its name: `1` for `x_1`, and for `x_{i, 1}`.
    suffix: String,
    /// The index of the sentence that introduces it.
    pub sentence: usize,
    /// Whether the statement calls it a string or characters.
    pub is_text: bool,
}

impl Variable {
    /// What the statement calls it.
    pub fn stated_name(&self) -> Name {
        let subscripts = if self.suffix.is_empty() {
            Vec::new()
        } else {
            vec![self.suffix.clone()]
        };
        Name {
            base: self.base.clone(),
            subscripts,
        }
    }
}

#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
}

/// Whether a subscript stands for every position.
pub fn is_index(subscript: &str) -> bool {
    matches!(subscript, "i" | "j")
}

impl Variables {
    /// Adds the variable that the statement calls `base` with these fixed subscripts, and gives its
    /// name in the spec.
    pub fn declare(&mut self, base: &str, fixed_subscripts: &[String], sentence: usize) -> String {
        let suffix = suffix_of(fixed_subscripts);
        let mut name = if suffix.is_empty() {
            base.to_owned()
        } else {
            format!("{base}_{suffix}")
        };
        let stated = name.clone();
        let namesakes = self
            .all
            .iter()
            .filter(|other| other.base == base && other.suffix == suffix);
        let mut number = namesakes.count().max(1);
        while self.named(&name).is_some() || KEYWORDS.contains(&name.as_str()) {
            number += 1;
            name = format!("{stated}{number}");
        }
        self.all.push(Variable {
            name: name.clone(),
            base: base.to_owned(),
            suffix,
            sentence,
            is_text: false,
        });
        name
    }

    pub fn named(&self, name: &str) -> Option<&Variable> {
        self.all.iter().find(|variable| variable.name == name)
    }

    /// The variables that `name` stands for in the given sentence. There are several if it is `x_i`
    /// and the input has `x_1` and `x_2`.
    pub fn resolve(&self, name: &Name, sentence: usize) -> Vec<&Variable> {
        let mut candidates: Vec<&Variable> = self
            .all
            .iter()
            .filter(|variable| variable.base == name.base)
            .collect();
        if candidates.is_empty() && !is_index(&name.base) {
            candidates = self
                .all
                .iter()
                .filter(|variable| variable.base.eq_ignore_ascii_case(&name.base))
                .collect();
        }
        let fixed: Vec<String> = name
            .subscripts
            .iter()
            .filter(|subscript| !is_index(subscript))
            .cloned()
            .collect();
        for suffix in [suffix_of(&fixed), String::new()] {
            // A name that is introduced twice means the variable that was introduced last.
            let mut same = candidates
                .iter()
                .filter(|variable| variable.suffix == suffix);
            if let Some(variable) = same
                .clone()
                .rfind(|variable| variable.sentence <= sentence)
                .or(same.next())
            {
                return vec![variable];
            }
        }
        if fixed.iter().all(|subscript| self.is_free_letter(subscript)) {
            candidates
        } else {
            Vec::new()
        }
    }

    /// Whether a subscript is a letter that names no variable, as the `v` of `a_v` is.
    fn is_free_letter(&self, subscript: &str) -> bool {
        let is_letter = subscript.len() == 1 && subscript.starts_with(char::is_alphabetic);
        is_letter && !self.all.iter().any(|variable| variable.base == subscript)
    }

    /// Whether `name` picks one element of a list, as `a_1` and `a_n` do.
    pub fn is_one_element(&self, name: &Name, sentence: usize) -> bool {
        let picks = name
            .subscripts
            .iter()
            .any(|subscript| !is_index(subscript) && !self.is_free_letter(subscript));
        picks
            && self
                .resolve(name, sentence)
                .iter()
                .all(|variable| variable.suffix.is_empty())
    }

    pub fn knows(&self, name: &Name) -> bool {
        !self.resolve(name, usize::MAX).is_empty()
    }

    /// Whether `name` is `i` or the like, and no variable.
    pub fn is_bare_index(&self, name: &Name) -> bool {
        name.subscripts.is_empty()
            && ["i", "j", "k"].contains(&name.base.as_str())
            && self.named(&name.base).is_none()
    }

    /// The formula in the spec's spelling: once, or once for each variable that an `x_i` in it
    /// stands for.
    pub fn render(&self, formula: &[Atom], sentence: usize) -> Vec<String> {
        let copies = names_in(formula)
            .into_iter()
            .map(|name| self.resolve(name, sentence).len())
            .max();
        let render_copy = |copy: usize| {
            let mut text = String::new();
            for (index, atom) in formula.iter().enumerate() {
                let is_operand = |atom: &Atom| matches!(atom, Atom::Name(_) | Atom::Number(_));
                let is_coefficient = index > 0
                    && matches!(
                        (&formula[index - 1], atom),
                        (Atom::Number(_), Atom::Name(_))
                    );
                if index > 0
                    && is_operand(&formula[index - 1])
                    && is_operand(atom)
                    && !is_coefficient
                {
                    text.push(' ');
                }
                match atom {
                    Atom::Name(name) => text += &self.render_name(name, copy, sentence),
                    Atom::Quote(quote) => text += &quoted(quote),
                    Atom::Symbol(symbol)
                        if symbol == "in" || symbol == "," || symbol.starts_with('\\') =>
                    {
                        text += &format!(" {symbol} ")
                    }
                    Atom::Word(written) | Atom::Number(written) | Atom::Symbol(written) => {
                        text += written
                    }
                    Atom::Opaque => text.push('?'),
                }
            }
            without_tex(&text).unwrap_or(text)
        };
        (0..copies.unwrap_or(1).max(1)).map(render_copy).collect()
    }

    fn render_name(&self, name: &Name, copy: usize, sentence: usize) -> String {
        let variables = self.resolve(name, sentence);
        let (base, subscripts) = match variables.get(copy % variables.len().max(1)) {
            Some(variable) if variable.suffix.is_empty() => (&variable.name, &name.subscripts[..]),
            Some(variable) => (&variable.name, &[][..]),
            None => (&name.base, &name.subscripts[..]),
        };
        match subscripts {
            [] => base.clone(),
            [letter] if self.is_free_letter(letter) && !is_index(letter) => format!("{base}_i"),
            _ => format!("{base}_{{{}}}", subscripts.join(", ")),
        }
    }
}

fn suffix_of(subscripts: &[String]) -> String {
    subscripts
        .concat()
        .chars()
        .filter(|character| character.is_alphanumeric())
        .collect()
}
