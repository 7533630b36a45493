//! Fuzz tests: the streaming comparison agrees with a plain definition of it, however the bytes are
//! split between reads.

use super::standard::ALL;
use super::{Capture, Comparison, Mode, Output, Rejection, Tolerance, Window, hint};
use crate::base::data::Data;
use crate::base::fuzz::Mutator;
use std::io::{BufReader, Read, Write};

/// Valid answers to start from.
#[rustfmt::skip]
const ANSWERS: &[&str] = &[
    "", "7\n", "1 2 3\n4 5\n\n6\n", "YES\nno\n", "0.5 -1.25e3 1000000\n", "Case 1: 4\nCase 2: 5\n",
    "a-long-token-that-is-shown-from-shortly-before-the-difference and more\r\n",
];
/// What the mutator inserts into them.
const WORDS: &[&str] = &[
    " ", "\n", "\r\n", "\t", "\x0c", "yes", "NO", "Case", ".0000001", "e0", "+",
];

/// An answer, which is mutated half of the time, and an output that is a mutation of it.
fn answer_and_output(mutator: &mut Mutator) -> (Vec<u8>, Vec<u8>) {
    let valid = mutator.pick(ANSWERS).as_bytes();
    let answer = if mutator.random.percent(50) {
        mutator.bytes(valid, WORDS)
    } else {
        valid.to_vec()
    };
    let output = mutator.bytes(&answer, WORDS);
    (answer, output)
}

/// Compares through buffers of random sizes.
fn assess_in_pieces(
    comparison: Comparison,
    answer: &[u8],
    output: &[u8],
    mutator: &mut Mutator,
) -> Option<Rejection> {
    let mut in_pieces =
        |bytes| BufReader::with_capacity(mutator.pick(&[1, 2, 3, 7, 16, 4096]), bytes);
    comparison
        .assess(in_pieces(answer), in_pieces(output))
        .unwrap()
}

fn capture_in_pieces(answer: &Data, output: &[u8], mutator: &mut Mutator) -> Output {
    let mut capture = Capture::against(Some(answer)).unwrap();
    for piece in output.chunks(mutator.pick(&[1, 5, 4096])) {
        capture.write_all(piece).unwrap();
    }
    capture.finish().unwrap()
}

/// The comparison, written in the simplest way, on whole texts.
fn accepts_by_definition(comparison: Comparison, answer: &[u8], output: &[u8]) -> bool {
    /// The tokens, and each byte of space that matters.
    fn items(text: &[u8], mode: Mode) -> Vec<&[u8]> {
        let is_space = |byte: &u8| b" \t\n\r\x0b\x0c".contains(byte);
        let mut items: Vec<&[u8]> = text.chunk_by(|a, b| !is_space(a) && !is_space(b)).collect();
        items.retain(|item| {
            !is_space(&item[0]) || mode == Mode::Exact || mode == Mode::Lines && item == b"\n"
        });
        while mode == Mode::Lines && items.pop_if(|last| last == b"\n").is_some() {}
        items
    }
    let expected = items(answer, comparison.mode);
    let actual = items(output, comparison.mode);
    expected.len() == actual.len()
        && expected.iter().zip(actual).all(|(&left, right)| {
            left == right
                || comparison.ignore_case && left.eq_ignore_ascii_case(right)
                || comparison
                    .tolerance
                    .is_some_and(|tolerance| tolerance.accepts(left, right))
        })
}

pub fn comparisons(mutator: &mut Mutator) -> bool {
    let comparison = Comparison {
        mode: mutator.pick(&[Mode::Tokens, Mode::Lines, Mode::Exact]),
        ignore_case: mutator.random.percent(30),
        tolerance: mutator
            .pick(&[None, Some(0.0), Some(1e-6)])
            .map(Tolerance::absolute_or_relative),
        standard: None,
    };
    let (answer, output) = answer_and_output(mutator);
    assert!(assess_in_pieces(comparison, &output, &output, mutator).is_none());
    let finding = assess_in_pieces(comparison, &answer, &output, mutator);
    assert_eq!(
        finding.is_none(),
        accepts_by_definition(comparison, &answer, &output),
        "{comparison}"
    );

    let data = Data::Bytes(answer.clone().into());
    let mut captured = capture_in_pieces(&data, &output, mutator);
    assert_eq!(captured.is_identical, answer == output);
    let mut read_back = Vec::new();
    captured
        .open()
        .unwrap()
        .read_to_end(&mut read_back)
        .unwrap();
    assert_eq!(read_back, output);

    let Some(Rejection::Mismatch(mismatch)) = finding else {
        return true;
    };
    assert!(!mismatch.to_string().contains(char::is_control));
    hint(&comparison, &mismatch, &data, &mut captured).unwrap();
    let window = Window::around(&output[..], mismatch.actual.at).unwrap();
    assert!(!window.lines.concat().contains('\x1b'));
    false
}

pub fn standard_checkers(mutator: &mut Mutator) -> bool {
    let message = |finding: &Option<Rejection>| match finding {
        Some(Rejection::Mismatch(mismatch)) => mismatch.to_string(),
        Some(Rejection::WrongOutput(why) | Rejection::MalformedAnswer(why)) => why.clone(),
        None => String::new(),
    };
    let is_malformed =
        |finding: &Option<Rejection>| matches!(finding, Some(Rejection::MalformedAnswer(_)));
    let comparison = Comparison {
        standard: Some(mutator.pick(ALL)),
        ..Comparison::default()
    };
    let (answer, output) = answer_and_output(mutator);
    let finding = comparison.assess(&answer[..], &output[..]).unwrap();
    assert_eq!(
        message(&finding),
        message(&assess_in_pieces(comparison, &answer, &output, mutator)),
        "{comparison}"
    );
    assert!(!message(&finding).contains(char::is_control));
    let of_copy = assess_in_pieces(comparison, &answer, &answer, mutator);
    assert_eq!(
        is_malformed(&of_copy),
        is_malformed(&finding),
        "{comparison}"
    );
    assert!(
        of_copy.is_none() || !comparison.accepts_identical_output(),
        "{comparison}"
    );
    finding.is_none()
}
