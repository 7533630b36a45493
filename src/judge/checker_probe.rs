//! Tries a checker on wrong outputs before its exit code 0 is believed.
//!
//! A checker of another convention, such as CMS's, prints its verdict and always exits with 0. Under
//! testlib's or oj's protocol it would accept every submission.

use super::checker::{Checker, ExitCodeUse};
use super::comparison;
use super::pass::PassResult;
use crate::base::data::Data;
use crate::base::error::{Result, ResultExt};
use crate::base::files::read_start;
use crate::base::text::printable;
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::Runner;
use crate::context::Context;
use crate::problem::Case;

/// One case is not enough, since any output may be right on a case such as `n = 0`.
const MOST_PROBED_CASES: usize = 5;
/// Only so much of an answer is altered. The rest is left out, which is as wrong.
const ALTERED_LENGTH: Size = Size::mib(16);
const NONSENSE_OUTPUTS: [&[u8]; 2] = [b"", b"not-the-answer -731 ?\n"];

/// What a checker did with one wrong output.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reaction {
    Rejected,
    /// As when it cannot parse the output. That shows nothing about its convention.
    Crashed,
    AcceptedAsTheAnswer,
    AcceptedInOtherWords,
}

/// A judge error in place of the checker's acceptance on `case`, if that acceptance means nothing.
/// The probe uses the plan's `cases` and not the one at hand, so that its result is the same for any `-j`.
pub fn doubt_acceptance(
    context: &Context<'_>,
    checker: &Checker,
    cases: &[Case],
    case: &Case,
) -> Result<Option<PassResult>> {
    let exit_code_use = match checker.exit_code_use.get() {
        Some(&known) => known,
        None => {
            let probed = if cases.is_empty() {
                std::slice::from_ref(case)
            } else {
                cases
            };
            let found = probe(checker, probed)?;
            *checker.exit_code_use.get_or_init(|| found)
        }
    };
    if exit_code_use == ExitCodeUse::Rejects {
        return Ok(None);
    }
    let label = &checker.helper.program.label;
    let finding = format!("the checker {label} exits with 0 even for wrong outputs");
    // Whoever states the protocol may mean it, and one generated input is too little evidence.
    let may_be_meant = !checker.is_protocol_guessed || cases.is_empty();
    if exit_code_use == ExitCodeUse::AcceptsAnything && may_be_meant {
        context.warn(&format!("{finding}, so every output is accepted"));
        return Ok(None);
    }
    let why = format!("{finding}; it must reject by its exit code, unless --protocol cms is given");
    Ok(Some(PassResult::new(Verdict::JudgeError, printable(why))))
}

/// Tries cases that are spread over `cases`, until the checker rejects something.
fn probe(checker: &Checker, cases: &[Case]) -> Result<ExitCodeUse> {
    let mut sandbox: Option<Runner> = None;
    let mut reactions: Vec<Reaction> = Vec::new();
    for case in cases
        .iter()
        .step_by(cases.len().div_ceil(MOST_PROBED_CASES))
    {
        reactions.extend(reactions_on(checker, &mut sandbox, case)?);
        if reactions.contains(&Reaction::Rejected) {
            break;
        }
    }
    Ok(conclusion(&reactions))
}

/// How the checker takes nonsense on `case`, and a wrong output in the form of the answer.
fn reactions_on(
    checker: &Checker,
    sandbox: &mut Option<Runner>,
    case: &Case,
) -> Result<Vec<Reaction>> {
    let mut session = checker.open(sandbox, case)?;
    let mut check = |output: &Data| {
        session.check_verbosely(&case.input, &mut comparison::as_output(output, case)?)
    };
    let mut outputs: Vec<Vec<u8>> = NONSENSE_OUTPUTS.map(Vec::from).into();
    let mut words_for_answer: Option<String> = None;
    if let Some(answer) = &case.answer {
        words_for_answer = Some(check(answer)?.1);
        outputs.push(altered(answer)?);
    }
    let mut reactions: Vec<Reaction> = Vec::new();
    for (index, output) in outputs.into_iter().enumerate() {
        let (result, words) = check(&Data::Bytes(output.into()))?;
        // Under oj's protocol any exception rejects, but one on nonsense may be mere parsing.
        let is_parse_failure = index < NONSENSE_OUTPUTS.len()
            && words.contains("Traceback")
            && !words.contains("AssertionError");
        reactions.push(match result.verdict {
            Verdict::JudgeError => Reaction::Crashed,
            Verdict::WrongAnswer if is_parse_failure => Reaction::Crashed,
            Verdict::WrongAnswer => Reaction::Rejected,
            _ if result.score.is_some() => Reaction::Rejected,
            _ if words_for_answer
                .as_ref()
                .is_some_and(|usual| *usual != words) =>
            {
                Reaction::AcceptedInOtherWords
            }
            _ => Reaction::AcceptedAsTheAnswer,
        });
    }
    Ok(reactions)
}

/// The answer with each digit and letter replaced by another, so that it still parses.
fn altered(answer: &Data) -> Result<Vec<u8>> {
    let mut bytes = read_start(answer.open()?, ALTERED_LENGTH).trying("read the answer")?;
    for byte in &mut bytes {
        *byte = match *byte {
            b'9' => b'1',
            b'z' => b'a',
            b'Z' => b'A',
            other if other.is_ascii_alphanumeric() => other + 1,
            other => other,
        };
    }
    Ok(bytes)
}

fn conclusion(reactions: &[Reaction]) -> ExitCodeUse {
    if reactions.contains(&Reaction::Rejected) {
        ExitCodeUse::Rejects
    } else if reactions.contains(&Reaction::AcceptedInOtherWords) {
        ExitCodeUse::PrintsVerdict
    } else if reactions.contains(&Reaction::Crashed) {
        // It lets no nonsense pass, and the altered answers may have been right too.
        ExitCodeUse::Rejects
    } else {
        ExitCodeUse::AcceptsAnything
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Reaction::*;

    #[test]
    fn one_rejection_clears_a_checker_and_a_crash_does_not_hide_a_printed_verdict() {
        for (reactions, expected) in [
            ([AcceptedInOtherWords, Rejected], ExitCodeUse::Rejects),
            ([Crashed, AcceptedInOtherWords], ExitCodeUse::PrintsVerdict),
            ([Crashed, AcceptedAsTheAnswer], ExitCodeUse::Rejects),
            ([AcceptedAsTheAnswer; 2], ExitCodeUse::AcceptsAnything),
        ] {
            assert_eq!(conclusion(&reactions), expected, "{reactions:?}");
        }
    }
}
