//! Infers the spec of a problem that has a statement.

use super::inference::{Inference, infer};
use crate::base::error::{Error, Result};
use crate::base::files::short_path;
use crate::base::units::counted;
use crate::context::Context;
use crate::formats::LONGEST_SAMPLE;
use crate::problem::Problem;
use crate::spec::Spec;
use crate::statement::markup::{Markup, source_with_constants};
use std::path::{Path, PathBuf};

/// If no case is marked as a sample, this many of the first stand in for them.
const CASES_FOR_SAMPLES: usize = 3;

/// The statement's file and what was made of it. `None` if the problem has no statement.
pub fn infer_for_problem(problem: &Problem) -> Result<Option<(PathBuf, Inference)>> {
    let mut files = problem.statement_files();
    let Some(file) = files.remove("en").or(files.into_values().next()) else {
        return Ok(None);
    };
    let Some(markup) = Markup::of_file(&file) else {
        return Err(Error::in_file(&file, "a spec cannot be read from a PDF")
            .help("paste its text into statement.txt, or write the spec"));
    };
    let source = source_with_constants(problem, &file, "en")?;
    let inference = infer(&source, markup, &sample_inputs(problem, &file)?)
        .map_err(|too_deep| too_deep.in_file(&file))?;
    Ok(Some((file, inference)))
}

fn sample_inputs(problem: &Problem, statement: &Path) -> Result<Vec<String>> {
    let samples = problem
        .samples(Some(statement))?
        .into_iter()
        .filter(|sample| !sample.is_cut);
    let mut inputs: Vec<String> = samples.filter_map(|sample| sample.input).collect();
    if inputs.is_empty() {
        for case in problem.cases().iter().take(CASES_FOR_SAMPLES) {
            if case.input.size()? <= LONGEST_SAMPLE {
                let bytes = case
                    .input
                    .read_all(&format!("the input of {}", case.name))?;
                inputs.push(String::from_utf8_lossy(&bytes).into_owned());
            }
        }
    }
    Ok(inputs)
}

/// The spec that the problem states, or else the one from its statement, which is then shown to the
/// user. A statement that gives none is only noted, since the command may need no spec.
pub fn stated_or_inferred_spec(problem: &Problem, context: &Context<'_>) -> Result<Option<Spec>> {
    let is_interactive = problem.plan.jury.interactor.is_some();
    if problem.spec.is_some() || is_interactive {
        return problem.read_spec();
    }
    let (file, inference) = match infer_for_problem(problem) {
        Ok(Some(inferred)) => inferred,
        Ok(None) => return Ok(None),
        Err(error) => {
            context.note(&error.with_help());
            return Ok(None);
        }
    };
    let file = short_path(file.strip_prefix(".").unwrap_or(&file));
    let spec = match inference.spec {
        Ok(spec) => spec,
        Err(failure) => {
            context.note(&format!(
                "no spec was read from {file}: {}",
                failure.reason()
            ));
            return Ok(None);
        }
    };
    let check = match inference.sample_count {
        0 => "there is no sample to check it on".to_owned(),
        count => format!("it accepts {}", counted(count, "sample")),
    };
    context.note(&format!("this spec was read from {file}, and {check}:"));
    context.list(spec.text());
    if !spec.unread().is_empty() {
        context.warn(&format!(
            "the spec from {file} does not express this, so it may allow invalid inputs:"
        ));
        context.list(&spec.unread().join("\n"));
    }
    Ok(Some(spec))
}
