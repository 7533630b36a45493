//! Has the reference answer a problem's own cases: `gen --answers`.

use super::tools::InputTools;
use super::worker::InputWorker;
use crate::base::data::Data;
use crate::base::error::{Error, Result};
use crate::base::verdict::Verdict;
use crate::judge::Judge;
use crate::problem::{Case, ExampleOutput};
use crate::store::atomic;
use std::path::PathBuf;

#[derive(Default)]
pub struct FilledAnswers {
    /// The files that were written.
    pub written: Vec<PathBuf>,
    /// A sentence for each case whose stored answer rejects the reference's output.
    pub disagreements: Vec<String>,
}

/// Writes the answers that are missing, and never changes one that is there.
pub fn fill_in_answers(tools: &InputTools<'_>, judge: &Judge<'_>) -> Result<FilledAnswers> {
    let mut worker = InputWorker::new(tools);
    let mut filled = FilledAnswers::default();
    for case in tools.problem.cases() {
        let input = case.input.read_all("an input")?.into();
        let Some(output) = worker.answer(&input, &case.name)? else {
            return Err(Error::input("--answers needs a reference")
                .help("name a right program with --reference"));
        };
        if case.answer.is_none() {
            let path = answer_path(case)?;
            atomic::write(&path, &output)?;
            filled.written.push(path);
            continue;
        }
        let example = ExampleOutput {
            case: case.clone(),
            output: Data::Bytes(output),
            is_valid: true,
        };
        let (verdict, message) = judge.check_example(&example)?;
        if verdict != Verdict::Accepted {
            filled.disagreements.push(format!(
                "the reference gets {verdict} on {}: {message}",
                case.name
            ));
        }
    }
    Ok(filled)
}

/// Where the answer of `case` is written. Every format that has `.in` files reads `.ans` beside them.
fn answer_path(case: &Case) -> Result<PathBuf> {
    let input = case
        .input
        .path()
        .filter(|path| path.extension() == Some("in".as_ref()));
    let refusal = || {
        Error::input(format!(
            "there is no telling what the answer of {} should be called",
            case.name
        ))
        .help("name its input NAME.in")
    };
    input
        .map(|path| path.with_extension("ans"))
        .ok_or_else(refusal)
}
