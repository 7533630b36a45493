//! What `--hack` found in one problem.

use crate::base::text::{clipped, first_and_more, printable, printable_lines};
use crate::base::units::counted;
use crate::report::terminal::excerpt::{self, INDENT};
use crate::report::terminal::fit::prose;
use crate::report::terminal::style::{BOLD, DIM, cross, dot_separated, paint, tick, warning_sign};
use crate::verify::hack::{Counterexample, Hacking, MutantCounts};

const MAX_INPUT_LINES: usize = 6;
const MAX_INPUT_LINE_LENGTH: usize = 68;

/// Each input stands once, after all the programs that it exposes.
pub fn render(hacking: &Hacking) -> String {
    let mut text = format!(
        "\n  {}\n",
        dot_separated(&[
            paint(BOLD, "Hacking"),
            format!("against {}", printable(&hacking.reference)),
            format!("seed {}", hacking.seed)
        ])
    );
    for (index, first) in hacking.counterexamples.iter().enumerate() {
        let has_same_input = |counterexample: &&Counterexample| counterexample.input == first.input;
        if hacking.counterexamples[..index]
            .iter()
            .any(|counterexample| has_same_input(&counterexample))
        {
            continue;
        }
        for counterexample in hacking.counterexamples.iter().filter(has_same_input) {
            let sign = if counterexample.is_fault() {
                cross()
            } else {
                warning_sign()
            };
            text += &prose(&format!(
                "  {sign} {}\n",
                printable(counterexample.in_words())
            ));
        }
        text += &input_lines(first);
    }
    let sign = if hacking.counterexamples.is_empty() && hacking.failure.is_none() {
        tick()
    } else {
        " ".to_owned()
    };
    if let Some(representative) = hacking.representatives.first() {
        let representatives = printable(first_and_more(
            representative,
            hacking.representatives.len(),
        ));
        text += &prose(&format!(
            "  {sign} the programs passed {} like {representatives}\n",
            counted(hacking.passed_inputs as usize, "new input")
        ));
    }
    if let Some(MutantCounts {
        rejected,
        missed,
        undecided,
    }) = hacking.mutants
    {
        text += &match rejected + missed {
            0 => format!("  {sign} no mutant of the reference was shown to be wrong"),
            wrong => format!(
                "  {sign} the cases reject {rejected} of {}",
                counted(wrong, "wrong mutant")
            ),
        };
        if undecided > 0 {
            text += &format!("; {undecided} may be right");
        }
        text.push('\n');
    }
    if hacking.has_disagreement() {
        text += &format!(
            "    {}\n",
            paint(
                DIM,
                "where accepted solutions disagree, the reference may be the wrong one"
            )
        );
    } else if hacking
        .counterexamples
        .iter()
        .any(|counterexample| counterexample.saved.is_none() && counterexample.can_be_saved())
    {
        text += &format!("    {}\n", paint(DIM, "--save adds these inputs as cases"));
    } else if hacking
        .counterexamples
        .iter()
        .any(|counterexample| counterexample.saved.is_some())
    {
        text += &format!(
            "    {}\n",
            paint(DIM, "run verify again to judge with the new cases")
        );
    }
    text
}

fn input_lines(counterexample: &Counterexample) -> String {
    let input = String::from_utf8_lossy(&counterexample.input);
    let mut text = String::new();
    for (number, line) in (1..).zip(printable_lines(&input).take(MAX_INPUT_LINES)) {
        text += &excerpt::numbered_line(number, &clipped(&line, MAX_INPUT_LINE_LENGTH));
    }
    text += &excerpt::omitted_lines(
        input.lines().count().saturating_sub(MAX_INPUT_LINES) as u64,
        "more line",
    );
    match &counterexample.saved {
        Some(path) => text + &format!("{INDENT}saved as {}\n", printable(path)),
        None if counterexample.answer.is_none() => {
            text + &format!("{INDENT}the reference cannot answer it, so it is no case yet\n")
        }
        None => text,
    }
}
