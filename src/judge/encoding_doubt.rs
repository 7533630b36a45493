//! Says when a failed case may be the fault of how its text was decoded, not of the submission.

use crate::base::encoding::{Encoding, UNMARKED_UTF16_HELP};
use crate::base::error::{Result, ResultExt};
use crate::base::files::read_start;
use crate::base::units::Size;
use crate::compare::Output;
use crate::problem::Case;
use std::io::Read;

/// How much of an input, an answer or an output is looked at.
const EXAMINED: Size = Size::mib(1);

/// A remark for the failed case's message, if one of its files or the submission's source was read
/// in a guessed encoding. `source_guess` is the guess for the source.
pub fn encoding_doubt(
    case: &Case,
    source_guess: Option<Encoding>,
    output: &mut Output,
) -> Result<Option<String>> {
    let doubt = |file: &str, guess: Encoding| {
        format!("the {file} was read as {guess}, a guess that --encoding overrides")
    };
    let files = [
        ("answer", case.answer.as_ref()),
        ("input", Some(&case.input)),
    ];
    let files = files
        .into_iter()
        .filter_map(|(name, file)| Some((name, file?)));
    for (name, file) in files.clone() {
        if let Some(guess) = file.guessed_encoding() {
            return Ok(Some(
                doubt(name, guess) + "; --keep-bytes leaves it as it is",
            ));
        }
        if file.was_taken_as_binary() && start_of(file.open()?)?.contains(&0) {
            return Ok(Some(format!(
                "the {name} holds NUL bytes and was taken as binary: {UNMARKED_UTF16_HELP}"
            )));
        }
    }
    let Some(guess) = source_guess else {
        return Ok(None);
    };
    // Where all data is ASCII, the guess can only have touched the source's comments.
    let mut is_all_ascii = start_of(output.open()?)?.is_ascii();
    for (_, file) in files {
        is_all_ascii &= start_of(file.open()?)?.is_ascii();
    }
    Ok(if is_all_ascii {
        None
    } else {
        Some(doubt("source", guess))
    })
}

fn start_of(reader: impl Read) -> Result<Vec<u8>> {
    read_start(reader, EXAMINED).trying("read a failed case")
}
