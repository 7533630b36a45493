//! Fits a report's sentences and tables to the width of the terminal, which would break a line within
//! a word. Output that goes to a file or a pipe keeps its long lines.

use super::style::{terminal_width, visible_width};

/// How much further than its first line the rest of a sentence is indented.
const HANGING_INDENT: usize = 2;

/// The columns that a report may fill.
pub fn max_width() -> usize {
    terminal_width().unwrap_or(usize::MAX)
}

/// Breaks each long line of `text` between words. It is not for a command or a program's data, which
/// must stay as they are when they are copied.
pub fn prose(text: &str) -> String {
    prose_within(text, max_width())
}

/// For a message that may go on to quote a compiler, whose lines must keep their columns.
pub fn prose_in_first_line(text: &str) -> String {
    match text.split_once('\n') {
        Some((first, rest)) => format!("{}\n{rest}", prose(first)),
        None => prose(text),
    }
}

/// Like [`prose`], for a stream other than stdout.
pub fn prose_within(text: &str, max_width: usize) -> String {
    let lines: Vec<String> = text
        .split('\n')
        .map(|line| broken_between_words(line, max_width))
        .collect();
    lines.join("\n")
}

/// A word that is longer than a line stays whole.
fn broken_between_words(line: &str, max_width: usize) -> String {
    let sentence = line.trim_start_matches(' ');
    let indent = line.len() - sentence.len();
    let mut broken = " ".repeat(indent);
    let mut column = indent;
    for (index, word) in words(sentence).enumerate() {
        let word_width = visible_width(word.trim_end());
        if index > 0 && column + word_width > max_width {
            column = indent + HANGING_INDENT;
            broken = format!("{}\n{}", broken.trim_end(), " ".repeat(column));
        }
        broken += word;
        column += visible_width(word);
    }
    broken
}

/// Each word with the space after it. Text between backticks is one word, since its spaces may be
/// what a message is about.
fn words(sentence: &str) -> impl Iterator<Item = &str> {
    let has_paired_backticks = sentence.matches('`').count().is_multiple_of(2);
    let mut is_quoted = false;
    sentence.split_inclusive(move |character: char| {
        is_quoted ^= character == '`' && has_paired_backticks;
        character == ' ' && !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::terminal::style::{BAD, paint, without_colours};

    #[test]
    fn a_long_line_breaks_between_words_and_hangs_under_its_start() {
        for (text, fitted) in [
            ("aaa bbb cc\n", "aaa bbb cc\n"),
            ("aaa bbb ccc d\n\ne", "aaa bbb\n  ccc d\n\ne"),
            ("  ! aaaa bbbb", "  ! aaaa\n    bbbb"),
            ("a/very/long/path b", "a/very/long/path\n  b"),
            ("got it `1  2`", "got it\n  `1  2`"),
            ("O`Brien Patrick", "O`Brien\n  Patrick"),
            ("김철수 박영희", "김철수\n  박영희"),
        ] {
            assert_eq!(prose_within(text, 10), fitted);
            assert_eq!(prose_within(text, usize::MAX), text);
        }
    }

    #[test]
    fn colours_take_no_columns() {
        let text = format!("{} bbb cc dd", paint(BAD, "aaa"));
        assert_eq!(
            without_colours(&prose_within(&text, 10)),
            "aaa bbb cc\n  dd"
        );
    }
}
