//! What `--hack` adds to the document of `tribunal verify`.

use crate::base::verdict::Verdict;
use crate::verify::hack::{Counterexample, Hacking, MutantCounts, MutationKind, Subject};
use serde::Serialize;
use std::borrow::Cow;

const LONGEST_TEXT: usize = 64 << 10;

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Hacking"))]
pub struct Entry<'a> {
    /// With `--seed`, it makes the searches try the same inputs again.
    seed: u64,
    /// The solution that answered the inputs.
    reference: &'a str,
    /// How many inputs the programs passed in all.
    passed_inputs: u64,
    /// The inputs that the cases lack. Each is also worded among the faults or the warnings.
    counterexamples: Vec<CounterexampleEntry<'a>>,
    /// Null if the reference was not mutated.
    mutants: Option<MutantCounts>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct CounterexampleEntry<'a> {
    /// `accepted`, `wrong` or `mutant`.
    kind: &'static str,
    /// The solution's path; for a mutant, that of the reference.
    program: &'a str,
    /// Null unless it is a mutant.
    mutation: Option<MutationEntry<'a>>,
    /// Null if the program is slow on the input, but within the limit.
    verdict: Option<Verdict>,
    message: &'a str,
    /// Null if it is longer than 64 KiB.
    input: Option<Cow<'a, str>>,
    input_bytes: usize,
    /// Whether the input may break a sentence of the statement that nothing checks.
    possibly_invalid: bool,
    /// The input's path, if it has been saved as a case.
    saved: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct MutationEntry<'a> {
    kind: MutationKind,
    line: usize,
    /// The edit, in words.
    change: &'a str,
}

pub fn entry(hacking: &Hacking) -> Entry<'_> {
    Entry {
        seed: hacking.seed,
        reference: &hacking.reference,
        passed_inputs: hacking.passed_inputs,
        counterexamples: hacking
            .counterexamples
            .iter()
            .map(counterexample_entry)
            .collect(),
        mutants: hacking.mutants,
    }
}

fn counterexample_entry(counterexample: &Counterexample) -> CounterexampleEntry<'_> {
    let (kind, program, mutation) = match &counterexample.subject {
        Subject::Accepted(name) => ("accepted", name, None),
        Subject::Wrong(name) => ("wrong", name, None),
        Subject::Mutant(label) => (
            "mutant",
            &label.file,
            Some(MutationEntry {
                kind: label.kind,
                line: label.line,
                change: &label.change,
            }),
        ),
    };
    CounterexampleEntry {
        kind,
        program,
        mutation,
        verdict: counterexample.verdict,
        message: &counterexample.message,
        input: (counterexample.input.len() <= LONGEST_TEXT)
            .then(|| String::from_utf8_lossy(&counterexample.input)),
        input_bytes: counterexample.input.len(),
        possibly_invalid: counterexample.may_be_invalid,
        saved: counterexample.saved.as_deref(),
    }
}
