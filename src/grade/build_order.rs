//! Orders a batch so that one job precompiles `bits/stdc++.h` while the others judge the attempts
//! that do not need it.

use super::intake::{Attempt, source_text};
use crate::language::Languages;
use memchr::memmem;

/// Precompiling costs about as much as it saves in three builds.
const FEWEST_TO_PRECOMPILE: usize = 4;

#[derive(Debug, PartialEq)]
pub struct BuildOrder {
    /// The attempts' places in the batch, in the order of judging.
    pub indices: Vec<usize>,
    /// Whether the header should be precompiled at once, which falls to the first of them.
    pub precompiles: bool,
}

impl BuildOrder {
    pub fn of(attempts: &[&Attempt], languages: &Languages) -> Self {
        Self::from_uses(
            attempts
                .iter()
                .map(|attempt| includes_header(attempt, languages))
                .collect(),
        )
    }

    fn from_uses(uses_header: Vec<bool>) -> Self {
        let all = 0..uses_header.len();
        let (users, others): (Vec<usize>, Vec<usize>) =
            all.clone().partition(|&index| uses_header[index]);
        let precompiles = users.len() >= FEWEST_TO_PRECOMPILE;
        let indices = if precompiles {
            [&users[..1], &others, &users[1..]].concat()
        } else {
            all.collect()
        };
        Self {
            indices,
            precompiles,
        }
    }
}

fn includes_header(attempt: &Attempt, languages: &Languages) -> bool {
    source_text::language_of(&attempt.path, languages)
        .and_then(|language| language.precompiled_header.as_ref())
        .is_some_and(|header| {
            memmem::find(&source_text::read_raw(&attempt.path), header.as_bytes()).is_some()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_enough_users_of_the_header_change_the_order() {
        let order = |uses: &str| {
            let order = BuildOrder::from_uses(uses.chars().map(|mark| mark == 'h').collect());
            (order.indices, order.precompiles)
        };
        assert_eq!(order(".hh.h"), (vec![0, 1, 2, 3, 4], false));
        assert_eq!(order(".hh.hh"), (vec![1, 0, 3, 2, 4, 5], true));
    }
}
