//! Runs a round on the bytes that a coverage-guided fuzzer chooses.
//!
//! The first byte picks the round, and the second seeds its other choices. The rest are the texts
//! that it parses, with a [`SEPARATOR`] between them.

use super::Round;
use super::mutator::{InputLog, Mutator};
use memchr::memmem;

/// These bytes occur in no UTF-8 text.
const SEPARATOR: &[u8] = b"\xff\xfe\xfd";

/// Returns whether the parser accepted its input.
pub fn run(rounds: &[Round], data: &[u8]) -> bool {
    let [round, seed, joined @ ..] = data else {
        return false;
    };
    let mut texts: Vec<Vec<u8>> = Vec::new();
    let mut start: usize = 0;
    for end in memmem::find_iter(joined, SEPARATOR).chain([joined.len()]) {
        texts.push(joined[start..end].to_vec());
        start = end + SEPARATOR.len();
    }
    let mut mutator = Mutator::new(0, u64::from(*seed), InputLog::default()).giving(texts);
    rounds[usize::from(*round) % rounds.len()](&mut mutator)
}

/// Inputs for [`run`] from which the fuzzer can start, each with the result that it gives.
pub fn corpus(rounds: &[Round], seeds: u8) -> Vec<(Vec<u8>, bool)> {
    let mut corpus: Vec<(Vec<u8>, bool)> = Vec::new();
    for (index, round) in (0..).zip(rounds) {
        for seed in 0..seeds {
            let log = InputLog::default();
            let is_accepted = round(&mut Mutator::new(0, u64::from(seed), log.clone()));
            let texts = log.lock().unwrap().join(SEPARATOR);
            corpus.push(([vec![index, seed], texts].concat(), is_accepted));
        }
    }
    corpus
}
