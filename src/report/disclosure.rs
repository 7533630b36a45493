//! What a contestant is told about a failed case.

use super::terminal::failure;
use crate::base::verdict::Verdict;
use crate::judge::CaseResult;
use crate::problem::{Case, Problem};

/// The explanation of one failure, without what only the jury may know.
pub struct Disclosure {
    /// The reason for the verdict, in one line.
    pub message: String,
    /// The input, the output and so on, as far as they may be shown. It may have colours.
    pub details: String,
}

/// The package's hint for those who fail `case`.
pub fn hint<'a>(problem: &'a Problem, case: &Case) -> Option<&'a str> {
    problem.case_feedback.get(&case.name)?.hint.as_deref()
}

/// Whether contestants may see `case`: a sample, or a case with `full_feedback`.
pub fn is_public(problem: &Problem, case: &Case) -> bool {
    case.is_sample
        || problem
            .case_feedback
            .get(&case.name)
            .is_some_and(|feedback| feedback.is_full)
}

impl Disclosure {
    /// For a case whose files the contestant may see.
    pub fn of_revealed_case(result: &CaseResult) -> Self {
        let result = result.for_contestant();
        let details = result.details.as_ref();
        Self {
            details: details
                .map(|details| failure::details(details, None, failure::Medium::File))
                .unwrap_or_default(),
            message: result.message,
        }
    }

    /// For a public case. In an interactive or multi-pass problem even a sample's files are the jury's
    /// secret, and so is whatever may quote them: the diff, and the interactor's or checker's text
    /// unless it is addressed to the contestant.
    pub fn of_public_case(problem: &Problem, result: &CaseResult) -> Self {
        let plan = &problem.plan;
        if plan.jury.interactor.is_none() && plan.rules.max_passes <= 1 {
            return Self::of_revealed_case(result);
        }
        let may_quote_jury =
            result.verdict == Verdict::WrongAnswer || !result.checker_message.is_empty();
        let message = match &result.public_message {
            Some(message) => message.clone(),
            None if may_quote_jury => result.verdict.words().to_owned(),
            None => result.message.clone(),
        };
        let Some(mut details) = result.details.clone() else {
            return Self {
                message,
                details: String::new(),
            };
        };
        details.checker_message.clear();
        if details.diff.take().is_some() {
            details.hint = None;
        }
        Self {
            message,
            details: failure::details_after_input(&details, failure::Medium::File),
        }
    }
}
