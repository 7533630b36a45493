//! Finds the contestant who is meant by a name in an assignment file or in an earlier grading's results.

use super::model::Contestant;
use super::names::{composed, folded};
use std::collections::HashMap;

/// The indices of the contestants, by every name, id and login that they have.
pub struct ContestantIndex<'a> {
    by_unique_name: HashMap<&'a str, usize>,
    /// Each list is in ascending order.
    by_any_name: HashMap<String, Vec<usize>>,
}

impl<'a> ContestantIndex<'a> {
    pub fn new(contestants: &'a [Contestant]) -> Self {
        let mut by_unique_name: HashMap<&str, usize> = HashMap::new();
        let mut by_any_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, contestant) in contestants.iter().enumerate() {
            by_unique_name.insert(&contestant.name, index);
            let other_names = contestant.known_as.iter().chain(&contestant.id);
            for name in other_names.chain([&contestant.name]) {
                let indices = by_any_name.entry(key_of(name)).or_default();
                if indices.last() != Some(&index) {
                    indices.push(index);
                }
            }
        }
        Self {
            by_unique_name,
            by_any_name,
        }
    }

    /// The contestant whom the reports call exactly `name`, or else all who are known by it, whatever
    /// its case and punctuation.
    pub fn find(&self, name: &str) -> &[usize] {
        let name = composed(name.trim());
        if let Some(index) = self.by_unique_name.get(name.as_str()) {
            return std::slice::from_ref(index);
        }
        let known = self.by_any_name.get(&key_of(&name));
        known.map_or(&[], Vec::as_slice)
    }
}

/// A name without a letter or digit, such as a team's emoji, stays as it is, or all such would be equal.
fn key_of(name: &str) -> String {
    let key = folded(name);
    if key.is_empty() { name.to_owned() } else { key }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_name_finds_one_and_any_other_finds_all_who_have_it() {
        let contestant = |(name, other_name): (&str, &str)| Contestant {
            name: name.to_owned(),
            id: None,
            known_as: vec![other_name.to_owned()],
            roster_row: None,
            participant_number: None,
            unused_files: Vec::new(),
        };
        let contestants = [("Kim", "mkim"), ("kim", "kim"), ("🦆", "🦆")].map(contestant);
        let index = ContestantIndex::new(&contestants);
        for (name, expected) in [
            (" kim", &[1][..]),
            ("KIM", &[0, 1]),
            ("M. Kim", &[0]),
            ("🦆", &[2]),
            ("🐶", &[]),
        ] {
            assert_eq!(index.find(name), expected, "{name}");
        }
    }
}
