//! The first and last lines that a submission and an interactor exchanged, for showing with a
//! verdict.

use crate::base::text::printable;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How many lines are kept from the start of the exchange.
const FIRST_LINES: usize = 6;
/// How many lines are kept from its end.
const LAST_LINES: usize = 14;
/// How much of each line is shown.
const MAX_LINE_BYTES: usize = 110;

/// Which program of an interactive run printed a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speaker {
    /// The submission.
    #[serde(rename = "Program")]
    Submission,
    /// The interactor.
    #[serde(rename = "Partner")]
    Interactor,
}

/// Both programs' output, in the order that tribunal read it, cut down to a fixed size. It is
/// stored with results, so its serialised names must not change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Transcript {
    first: Vec<Line>,
    /// How many lines came between `first` and `last`.
    pub left_out: u64,
    last: VecDeque<Line>,
}

/// One program's output, up to a newline or until the other program prints.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Line {
    speaker: Speaker,
    /// The line's first bytes: up to one more than is shown, which tells that it was cut.
    start: Vec<u8>,
    /// Whether its newline has arrived.
    is_finished: bool,
}

impl Transcript {
    /// Adds output, which may begin or end in the middle of a line.
    pub(super) fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let continues_line = self
                .last
                .back()
                .is_some_and(|line| line.speaker == speaker && !line.is_finished);
            if !continues_line {
                self.begin_line(speaker);
            }
            if let Some(line) = self.last.back_mut() {
                let text = piece.strip_suffix(b"\n").unwrap_or(piece);
                let room = MAX_LINE_BYTES + 1 - line.start.len();
                line.start.extend(text.iter().take(room));
                line.is_finished = text.len() < piece.len();
            }
        }
    }

    /// Appends an empty line to `last`. If that is full, its oldest line moves to `first` or is
    /// left out.
    fn begin_line(&mut self, speaker: Speaker) {
        let mut start: Vec<u8> = Vec::new();
        if self.last.len() == LAST_LINES
            && let Some(oldest) = self.last.pop_front()
        {
            if self.first.len() < FIRST_LINES {
                self.first.push(oldest);
            } else {
                self.left_out += 1;
                // Reusing the allocation keeps a long exchange cheap.
                start = oldest.start;
                start.clear();
            }
        }
        self.last.push_back(Line {
            speaker,
            start,
            is_finished: false,
        });
    }

    /// The lines before those left out, and the lines after them, as printable text.
    pub fn first_and_last_lines(&self) -> [Vec<(Speaker, String)>; 2] {
        let labelled = |line: &Line| (line.speaker, line.printable_text());
        [
            self.first.iter().map(labelled).collect(),
            self.last.iter().map(labelled).collect(),
        ]
    }
}

impl Line {
    /// The line with its unprintable bytes escaped, and an ellipsis if it was cut.
    fn printable_text(&self) -> String {
        if self.start.len() > MAX_LINE_BYTES {
            printable(&self.start[..MAX_LINE_BYTES]) + "…"
        } else {
            printable(&self.start)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_dialogue_keeps_both_ends_and_joins_broken_lines() {
        let mut transcript = Transcript::default();
        for round in 0..1000 {
            transcript.record(Speaker::Submission, b"? ");
            transcript.record(Speaker::Submission, format!("{round}\n").as_bytes());
            transcript.record(Speaker::Interactor, &[b'y'; 300]);
        }
        let [first, last] = transcript.first_and_last_lines();
        assert_eq!(first[0], (Speaker::Submission, "? 0".to_owned()));
        assert_eq!(transcript.left_out, 1980);
        assert_eq!(last[12].1, "? 999");
        assert_eq!(last[13].1.chars().count(), MAX_LINE_BYTES + 1);
    }
}
