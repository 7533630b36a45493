//! Explains one failed case: its input, the diff or the transcript, and the program's stderr.

use super::excerpt::{self, INDENT, MAX_LINE_LENGTH, heading, numbered_lines, omitted_lines};
use super::fit::prose;
use super::style::{self, DIM, NOTE, paint, without_colours};
use super::{diagnostics, diff};
use crate::base::text::{clipped, printable, printable_lines};
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::build::SourceLine;
use crate::judge::{FailingTest, FailureDetails};
use crate::sandbox::{Speaker, Transcript};

const MAX_DIAGNOSTICS_LINES: usize = 40;
const MAX_STDERR_LINES: usize = 12;
/// The C++ library names a failed assertion only after the whole signature of its function.
const MAX_STDERR_LINE_LENGTH: usize = 400;
/// The cause of an abort precedes the sanitizer's report: an uncaught exception prints two lines,
/// and the sanitizer two more.
const LINES_BEFORE_ABORT_REPORT: usize = 4;

/// Where an explanation is shown. A file's lines must not depend on the width of the terminal that it was written from.
#[derive(Clone, Copy)]
pub enum Medium {
    Terminal,
    File,
}

/// `input_path` tells where the whole input can be found.
pub fn details(details: &FailureDetails, input_path: Option<&str>, medium: Medium) -> String {
    input(details, input_path) + &details_after_input(details, medium)
}

/// The start of the input, or the one of its tests that fails.
fn input(details: &FailureDetails, path: Option<&str>) -> String {
    let mut places: Vec<String> = Vec::from_iter(path.map(printable));
    if let Some(FailingTest { number, count }) = details.failing_test {
        places.push(format!(
            "test {number} of {count}, where it first goes wrong"
        ));
    }
    let place = places.join(", ");
    heading(
        "input",
        Some(place.as_str()).filter(|place| !place.is_empty()),
    ) + &numbered_lines(&details.input)
}

/// The part of [`details`] that a person who has watched the run has not seen.
pub fn test_line_and_hint(details: &FailureDetails) -> String {
    match details.failing_test {
        Some(_) => input(details, None) + &line_and_hint(details, Medium::Terminal),
        None => line_and_hint(details, Medium::Terminal),
    }
}

/// All of [`details`] but the input.
pub fn details_after_input(details: &FailureDetails, medium: Medium) -> String {
    let mut text = String::new();
    if let Some(diff) = &details.diff {
        text += &diff::render(diff);
    }
    if let Some(output) = &details.output
        && !output.lines.is_empty()
    {
        text += &heading("output", None);
        text += &numbered_lines(output);
    }
    if let Some(transcript) = &details.transcript {
        text += &heading("transcript", Some("< to the program, > from it"));
        text += &transcript_lines(transcript);
    }
    // A single line stands in the verdict's message already.
    if details.checker_message.lines().count() > 1 {
        text += &heading("checker", None);
        text += &stderr_excerpt(&details.checker_message);
    }
    if !details.stderr.trim().is_empty() {
        text += &heading("stderr", None);
        text += &stderr_excerpt(&details.stderr);
    }
    text + &line_and_hint(details, medium)
}

fn line_and_hint(details: &FailureDetails, medium: Medium) -> String {
    let mut text = String::new();
    if let Some(line) = &details.failing_line {
        text += &failing_line(line);
    }
    if let Some(hint) = &details.hint {
        let line = format!("  {} {hint}\n", paint(NOTE.bold(), "hint:"));
        text += &match medium {
            Medium::Terminal => prose(&line),
            Medium::File => line,
        };
    }
    text
}

/// The verdict of a submission that never ran, under the compiler's diagnostics or the reason.
pub fn without_runs(verdict: Verdict, diagnostics: &str) -> String {
    above_verdict(&diagnostics_excerpt(diagnostics), verdict)
}

/// Like [`without_runs`], with all the diagnostics.
pub fn without_runs_verbosely(verdict: Verdict, diagnostics: &str) -> String {
    above_verdict(&excerpt::first_lines(diagnostics, usize::MAX), verdict)
}

fn above_verdict(text: &str, verdict: Verdict) -> String {
    format!("{text}\n{} {}\n", style::verdict(verdict), verdict.words())
}

/// The start of what a compiler printed, or only the first error of a long message about C++.
pub fn diagnostics_excerpt(diagnostics: &str) -> String {
    let Some(error) = diagnostics::first_error(diagnostics) else {
        return excerpt::first_lines(diagnostics, MAX_DIAGNOSTICS_LINES);
    };
    let hidden = diagnostics.lines().count() - error.lines().count();
    let remark = format!(
        "… {}; `tribunal test -v` shows them",
        counted(hidden, "more line")
    );
    excerpt::first_lines(&error, MAX_DIAGNOSTICS_LINES) + &format!("  {}\n", paint(DIM, remark))
}

/// What a compiler said of a program that it did build.
pub fn compiler_warnings(warnings: &str) -> String {
    format!(
        "{}\n{}",
        paint(NOTE.bold(), "the compiler warns:"),
        excerpt::first_lines(warnings.trim_end(), MAX_DIAGNOSTICS_LINES)
    )
}

/// A transcript without colours or indentation, like a package's `.interaction` files.
pub fn plain_transcript(transcript: &Transcript) -> String {
    without_colours(&transcript_lines(transcript))
        .lines()
        .map(|line| format!("{}\n", line.trim_start()))
        .collect()
}

fn transcript_lines(transcript: &Transcript) -> String {
    let [first, last] = transcript.first_and_last_lines();
    if last.is_empty() {
        return excerpt::placeholder("(nothing was said)");
    }
    let mut text: String = first.iter().map(transcript_line).collect();
    text += &omitted_lines(transcript.left_out, "more line");
    text.extend(last.iter().map(transcript_line));
    text
}

fn transcript_line((speaker, line): &(Speaker, String)) -> String {
    match speaker {
        Speaker::Interactor => format!("{INDENT}{}\n", paint(NOTE, format!("< {line}"))),
        Speaker::Submission => format!("{INDENT}> {line}\n"),
    }
}

/// The line of the source at which the program crashed.
fn failing_line(source: &SourceLine) -> String {
    let location = format!("{}:{}", printable(&source.file), source.line);
    let code = clipped(&printable(source.text.replace('\t', " ")), MAX_LINE_LENGTH);
    heading("failed at", Some(&location)) + &excerpt::numbered_line(source.line as u64, &code)
}

fn stderr_excerpt(stderr: &str) -> String {
    let lines: Vec<String> = printable_lines(stderr.trim_end()).collect();
    let start = first_shown_line(&lines);
    let end = lines.len().min(start + MAX_STDERR_LINES);
    let mut text = omitted_lines(start as u64, "earlier line");
    for line in &lines[start..end] {
        let line = clipped(line, MAX_STDERR_LINE_LENGTH);
        text += &format!("{INDENT}{} {line}\n", paint(DIM, "│"));
    }
    text + &omitted_lines((lines.len() - end) as u64, "more line")
}

/// The end of stderr is shown, except that a sanitizer's report says what matters at its start.
fn first_shown_line(stderr: &[String]) -> usize {
    let tail_start = stderr.len().saturating_sub(MAX_STDERR_LINES);
    let begins_report = |line: &String| {
        line.contains("ERROR: AddressSanitizer") || line.contains(": runtime error: ")
    };
    let Some(mut start) = stderr.iter().position(begins_report) else {
        return tail_start;
    };
    if stderr[start].contains("AddressSanitizer: ABRT") {
        start = start.saturating_sub(LINES_BEFORE_ABORT_REPORT);
    }
    start.min(tail_start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stderr_is_shown_from_a_sanitizer_report_or_else_its_end() {
        for (index, line, start) in [
            (10, "debug output", 38),
            (10, "a.cpp:3:5: runtime error: signed overflow", 10),
            (
                10,
                "==1==ERROR: AddressSanitizer: ABRT on unknown address",
                6,
            ),
            (45, "==1==ERROR: AddressSanitizer: SEGV", 38),
        ] {
            let mut stderr = vec![String::new(); 50];
            stderr[index] = line.to_owned();
            assert_eq!(first_shown_line(&stderr), start, "{line}");
        }
    }
}
