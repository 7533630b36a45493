//! The problem's own programs: those that judge a submission, and those that validate inputs.

use crate::build::Source;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The programs that take part in judging. `Program` is how a program is referred to: by its
/// [`Source`] on this machine, by its digest in a key, and by its files on the way to a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Jury<Program = Source> {
    /// Judges outputs in place of the built-in comparison.
    pub checker: Option<JuryProgram<Program>>,
    /// Talks to the submission, which then never sees the input.
    pub interactor: Option<JuryProgram<Program>>,
    /// A legacy ICPC package's program that turns the results in a group into the group's.
    pub grader: Option<Program>,
}

/// A checker or an interactor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JuryProgram<Program = Source> {
    pub program: Program,
    /// `None` if it is not stated. The judge then infers it from the program's behaviour.
    pub protocol: Option<Protocol>,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// `INPUT ANSWER FEEDBACK/`, with the output on stdin; 42 accepts and 43 rejects.
    Icpc,
    /// `INPUT OUTPUT ANSWER`; 0 accepts, 1 and 2 reject.
    Testlib,
    /// `INPUT OUTPUT ANSWER`; 0 accepts, and any other code rejects.
    Oj,
    /// `INPUT ANSWER OUTPUT`; it exits with 0, and prints the share of the points, from 0 to 1.
    Cms,
}

/// An input validator. It accepts with 42 under the ICPC protocol, and with 0 under the others.
#[derive(Clone, Debug)]
pub struct InputValidator {
    pub path: PathBuf,
    pub protocol: Protocol,
}

impl InputValidator {
    pub fn icpc(path: PathBuf) -> Self {
        Self {
            path,
            protocol: Protocol::Icpc,
        }
    }
}

impl<Program> Default for Jury<Program> {
    fn default() -> Self {
        Self {
            checker: None,
            interactor: None,
            grader: None,
        }
    }
}

impl<Program> Jury<Program> {
    /// Whether a checker or an interactor decides what is right, so that a case needs no answer.
    pub fn decides_verdicts(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }

    /// The checker, the interactor and the grader, as far as they exist.
    #[cfg(feature = "cluster")]
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let with_protocol = self.checker.iter().chain(&self.interactor);
        with_protocol.map(|jury| &jury.program).chain(&self.grader)
    }

    /// The same jury, with each program referred to in another way.
    #[cfg(feature = "cluster")]
    pub fn try_map<Other, E>(
        &self,
        mut convert: impl FnMut(&Program) -> Result<Other, E>,
    ) -> Result<Jury<Other>, E> {
        let mut with_protocol = |jury: &JuryProgram<Program>| {
            Ok(JuryProgram {
                program: convert(&jury.program)?,
                protocol: jury.protocol,
            })
        };
        Ok(Jury {
            checker: self.checker.as_ref().map(&mut with_protocol).transpose()?,
            interactor: self
                .interactor
                .as_ref()
                .map(&mut with_protocol)
                .transpose()?,
            grader: self.grader.as_ref().map(&mut convert).transpose()?,
        })
    }
}

impl JuryProgram {
    /// From what a user has typed: a path, which is taken from `folder`, or else a shell command.
    pub fn typed(text: &str, folder: &Path, protocol: Option<Protocol>) -> Self {
        let path = folder.join(text);
        let program = if path.exists() {
            Source::Path(path)
        } else {
            Source::from_argument(text)
        };
        Self { program, protocol }
    }
}
