//! A spec in the making: its lines, and its conditions with where each came from.

use super::layout::{Line, spec_text};
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The sentence with this index.
    Sentence(usize),
    /// It follows from several sentences, or from none.
    Implied,
    /// The statement does not say so. Holds what to tell the user.
    Guess(String),
}

#[derive(Clone)]
pub struct Condition {
    pub text: String,
    pub origin: Origin,
}

pub struct Draft {
    pub lines: Vec<Line>,
    pub conditions: Vec<Condition>,
    /// The indices of the sentences that say more than the conditions do.
    pub unread: BTreeSet<usize>,
    /// Words that hint at a constraint, each with the index of its sentence.
    pub cues: Vec<(usize, String)>,
}

impl Draft {
    pub fn has(&self, text: &str) -> bool {
        self.conditions
            .iter()
            .any(|condition| condition.text == text)
    }

    /// Adds a condition, unless it is there already.
    pub fn add(&mut self, text: String, origin: Origin) {
        if !self.has(&text) {
            self.conditions.push(Condition { text, origin });
        }
    }

    /// Whether an inequality bounds the value of the variable `name`, and not its length.
    pub fn has_numeric_bound(&self, name: &str) -> bool {
        self.conditions
            .iter()
            .any(|condition| condition.text.contains('<') && mentions(&condition.text, name))
    }

    /// Removes the condition at `index`, which leaves its sentence unread.
    pub fn give_up(&mut self, index: usize) {
        if let Origin::Sentence(sentence) = self.conditions.remove(index).origin {
            self.unread.insert(sentence);
        }
    }

    /// The spec, with one condition on each line.
    pub fn text(&self) -> String {
        let mut text = spec_text(&self.lines);
        for (index, condition) in self.conditions.iter().enumerate() {
            let start = if index == 0 { "where " } else { "      " };
            let remark = if matches!(condition.origin, Origin::Guess(_)) {
                "  # a guess"
            } else {
                ""
            };
            text.extend([start, &condition.text, remark, "\n"]);
        }
        text
    }

    /// The index of the condition at `offset` in [`Self::text`]. `None` among the lines.
    pub fn condition_at(&self, offset: usize) -> Option<usize> {
        let line = self
            .text()
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        let index = line.checked_sub(spec_text(&self.lines).lines().count())?;
        (index < self.conditions.len()).then_some(index)
    }

    pub fn guesses(&self) -> impl Iterator<Item = &String> {
        self.conditions
            .iter()
            .filter_map(|condition| match &condition.origin {
                Origin::Guess(message) => Some(message),
                _ => None,
            })
    }
}

/// Whether the variable `name` stands in `condition` as a word of its own, with any plain index.
pub fn mentions(condition: &str, name: &str) -> bool {
    let mut words = condition.split([' ', ',']);
    words.any(|word| {
        word.strip_prefix(name)
            .is_some_and(|rest| ["", "_i", "_j", "_{i"].contains(&rest))
    })
}
