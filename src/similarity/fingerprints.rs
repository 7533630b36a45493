//! Hashes of a program's runs of tokens (k-grams), which stay the same when its names are changed.

use super::tokens::{SourceFile, Token, tokens_of};
use std::collections::{BTreeSet, HashSet};

/// The parameters of winnowing for one length of runs: its k and its w.
pub struct Scale {
    pub run_length: usize,
    /// Of so many runs in a row, the one with the lowest hash is a fingerprint.
    window: usize,
    /// Its part in the similarity.
    pub share: f64,
}

/// Short runs survive a copy's rewritten statements, and long ones are seldom shared by chance. The
/// numbers were chosen on four of the seven tasks of IR-Plag.
pub const SCALES: [Scale; 2] = [
    Scale {
        run_length: 3,
        window: 3,
        share: 0.7,
    },
    Scale {
        run_length: 12,
        window: 4,
        share: 0.3,
    },
];
/// A line is shown as shared if it is part of a shared run of this length.
const SHOWN_RUN_LENGTH: usize = 12;

/// The hash of each run of `length` tokens. A name counts only by where in the run it first occurs.
pub fn run_hashes(tokens: &[Token], length: usize) -> Vec<u64> {
    let hash = |run: &[Token]| {
        run.iter().fold(0, |hash: u64, token| {
            let mut value = token.text;
            if token.is_name {
                value = run
                    .iter()
                    .take_while(|other| !other.is_name || other.text != token.text)
                    .count() as u64;
            }
            // An odd constant with well-mixed bits: 2^64 divided by the golden ratio.
            (hash.rotate_left(29) ^ value)
                .wrapping_add(1)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    };
    tokens.windows(length).map(hash).collect()
}

impl Scale {
    /// Sorted, and without repeats.
    pub fn fingerprints(&self, tokens: &[Token]) -> Vec<u64> {
        let hashes = run_hashes(tokens, self.run_length);
        let windows = hashes.windows(self.window.min(hashes.len()).max(1));
        let mut lowest: Vec<u64> = windows
            .filter_map(|window| window.iter().copied().min())
            .collect();
        lowest.sort_unstable();
        lowest.dedup();
        lowest
    }
}

/// For each of two programs, the lines that resemble the other's, by the indices of the file and the line.
pub fn shared_lines(programs: [&[SourceFile]; 2]) -> [BTreeSet<(usize, usize)>; 2] {
    let tokens = programs.map(tokens_of);
    let hashes = [0, 1].map(|side| run_hashes(&tokens[side], SHOWN_RUN_LENGTH));
    [0, 1].map(|side| {
        let others: HashSet<&u64> = hashes[1 - side].iter().collect();
        let runs = tokens[side].windows(SHOWN_RUN_LENGTH).zip(&hashes[side]);
        let shared = runs
            .filter(|(_, hash)| others.contains(hash))
            .flat_map(|(run, _)| run);
        shared.map(|token| (token.file, token.line)).collect()
    })
}
