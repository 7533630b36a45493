//! Makes random edits to valid inputs.

use crate::base::random::Random;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// Numbers at and beyond the edges of the usual types.
#[rustfmt::skip]
const EDGE_NUMBERS: &[&str] = &[
    "0", "1", "2", "-1", "-0", "007", "0.5", "63", "64", "256", "65536", "2147483648", "4294967296", "1e18",
    "9223372036854775807", "-9223372036854775808", "18446744073709551616", "1e308", "1e-320", "1e999", "nan",
    "inf", "0.000000000000000001",
];
/// Control characters, Unicode that changes length or class under case mapping, and punctuation.
#[rustfmt::skip]
const SPECIAL_CHARACTERS: &[&str] = &[
    "\0", "\n", "\r\n", "\r", "\t", " ", "\x0b", "\x1b[2J", "\u{feff}", "\u{a0}", "\u{301}", "é", "İ", "ß", "\u{212a}",
    "김", "٣", "²", "🦀", "\\", "/", ".", "\"", "'", "-", "_", "(", ")", "[", "]", "{", "}", ",", ":", "%", "*",
];
/// Of a set of files, only those longer than this have their content mutated. The shorter ones are
/// test data, not descriptions to be parsed.
const MAX_DATA_FILE_BYTES: usize = 20;

/// The inputs that the current round has made, to be shown if it fails or hangs.
pub type InputLog = Arc<Mutex<Vec<Vec<u8>>>>;

/// The source of one round's inputs. Its methods take a `valid` input, and the `words` of that
/// input's format, such as keywords, which some of the edits insert.
pub struct Mutator {
    pub random: Random,
    log: InputLog,
    /// Texts to give in turn in place of mutations.
    given: Option<std::vec::IntoIter<Vec<u8>>>,
}

impl Mutator {
    pub(super) fn new(seed: u64, round: u64, log: InputLog) -> Self {
        Self {
            random: Random::new(seed, round),
            log,
            given: None,
        }
    }

    pub(super) fn giving(self, texts: Vec<Vec<u8>>) -> Self {
        Self {
            given: Some(texts.into_iter()),
            ..self
        }
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        self.random.pick(items).unwrap()
    }

    /// `valid` after a few edits, with any invalid UTF-8 replaced.
    pub fn text(&mut self, valid: &str, words: &[&str]) -> String {
        String::from_utf8_lossy(&self.bytes(valid.as_bytes(), words)).into_owned()
    }

    /// `valid` after a few edits.
    pub fn bytes(&mut self, valid: &[u8], words: &[&str]) -> Vec<u8> {
        // The edits draw from a generator of their own, so that the round's later choices are the
        // same when the text is given.
        let mut editor = Self::new(self.random.bits(), 0, InputLog::default());
        if let Some(given) = &mut self.given {
            return given.next().unwrap_or_else(|| valid.to_vec());
        }
        let words = if words.is_empty() {
            SPECIAL_CHARACTERS
        } else {
            words
        };
        let mut bytes = valid.to_vec();
        for _ in 0..editor.pick(&[1, 1, 1, 2, 2, 3, 6]) {
            editor.edit(&mut bytes, words);
        }
        self.log.lock().unwrap().push(bytes.clone());
        bytes
    }

    /// Makes one edit at a random place.
    fn edit(&mut self, bytes: &mut Vec<u8>, words: &[&str]) {
        let at = self.random.below(bytes.len() + 1);
        let span = at..bytes.len().min(at + self.pick(&[1, 1, 2, 4, 12, 40]));
        let word_around = |at| run_around(bytes, at, u8::is_ascii_alphanumeric);
        let line_around = |at| run_around(bytes, at, |byte| *byte != b'\n');
        let word = word_around(at);
        let line = line_around(at);
        let elsewhere = self.random.below(bytes.len() + 1);
        let (replaced, replacement): (Range<usize>, Vec<u8>) = match self.random.below(13) {
            // Delete a few bytes, or a line.
            0 => (span, Vec::new()),
            1 => (line, Vec::new()),
            // Overwrite one byte.
            2 => (at..bytes.len().min(at + 1), vec![self.random.bits() as u8]),
            // Insert something, anywhere or after a word.
            3 => (at..at, self.pick(SPECIAL_CHARACTERS).into()),
            4 => (at..at, self.pick(words).into()),
            5 => (word.end..word.end, self.pick(words).into()),
            // Replace a word, with one of the format or one from elsewhere in the input.
            6 => (word, self.pick(words).into()),
            7 => (word, bytes[word_around(elsewhere)].to_vec()),
            // Copy another line here.
            8 => (
                line.start..line.start,
                [&bytes[line_around(elsewhere)], b"\n"].concat(),
            ),
            // Repeat a few bytes, perhaps often enough to exceed a limit on nesting.
            9 => (at..at, bytes[span].repeat(self.pick(&[1, 2, 70]))),
            // Replace the next number.
            _ => {
                let to_digit = bytes[at..].iter().position(u8::is_ascii_digit);
                let number = run_around(bytes, at + to_digit.unwrap_or(0), u8::is_ascii_digit);
                (number, self.pick(EDGE_NUMBERS).into())
            }
        };
        bytes.splice(replaced, replacement);
    }

    /// Writes `files`, given as names and contents, into `folder`. It mutates either the names of
    /// one or two of them, or the content of one. No name leads out of `folder`.
    pub fn write(&mut self, folder: &Path, files: &[(&str, &str)], words: &[&str]) {
        // The second index is out of range half of the time.
        let to_rename = [
            self.random.below(files.len()),
            self.random.below(files.len() * 2),
        ];
        let editable: Vec<usize> = (0..files.len())
            .filter(|&index| files[index].1.len() > MAX_DATA_FILE_BYTES)
            .collect();
        let to_edit = self.random.pick(&editable);
        let mutates_names = to_edit.is_none() || self.random.percent(30);
        for (index, &(name, content)) in files.iter().enumerate() {
            let mut name = name.to_owned();
            let mut content = content.as_bytes().to_vec();
            if mutates_names && to_rename.contains(&index) {
                name = self.text(&name, words);
            } else if !mutates_names && to_edit == Some(index) {
                content = self.bytes(&content, words);
            }
            let path = folder.join(name.replace("..", "__").trim_start_matches('/'));
            // A mutated name may be impossible for a file, and that file is then left out.
            _ = std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(&path, content));
        }
    }
}

/// The longest range around the offset `at` whose bytes all satisfy `is_inside`.
fn run_around(bytes: &[u8], at: usize, is_inside: fn(&u8) -> bool) -> Range<usize> {
    let before = bytes[..at].iter().rev().take_while(|byte| is_inside(byte));
    let after = bytes[at..].iter().take_while(|byte| is_inside(byte));
    at - before.count()..at + after.count()
}
