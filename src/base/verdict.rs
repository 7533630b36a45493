//! The verdicts that a case or a submission can get.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// The result of judging a case or a submission. It is shown, stored and sent as its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    /// The program exited with a code other than 0, or was killed by a signal.
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// A fault of the judge or the problem: never charged to a contestant, never cached.
    #[serde(rename = "JE")]
    JudgeError,
    /// The case was not run.
    #[serde(rename = "SKIP")]
    Skipped,
    /// The program ran within its limits, but the case has no answer. Never a pass.
    #[serde(rename = "UNCHECKED")]
    Unchecked,
}

impl Verdict {
    /// The abbreviation, such as `TLE`.
    pub fn code(self) -> &'static str {
        match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::OutputLimit => "OLE",
            Verdict::RuntimeError => "RE",
            Verdict::CompileError => "CE",
            Verdict::JudgeError => "JE",
            Verdict::Skipped => "SKIP",
            Verdict::Unchecked => "UNCHECKED",
        }
    }

    /// The meaning in words, such as `time limit exceeded`.
    pub fn words(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::TimeLimit => "time limit exceeded",
            Verdict::MemoryLimit => "memory limit exceeded",
            Verdict::OutputLimit => "output limit exceeded",
            Verdict::RuntimeError => "run-time error",
            Verdict::CompileError => "compile error",
            Verdict::JudgeError => "judge error",
            Verdict::Skipped => "not run",
            Verdict::Unchecked => "no answer to compare with",
        }
    }

    /// Whether a case with this verdict has failed. A skipped or unchecked case has neither failed
    /// nor passed.
    pub fn is_failure(self) -> bool {
        !matches!(
            self,
            Verdict::Accepted | Verdict::Skipped | Verdict::Unchecked
        )
    }

    /// Whether it is a failure of the program, and not of the judge.
    pub fn is_charged(self) -> bool {
        self.is_failure() && self != Verdict::JudgeError
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;

    #[test]
    fn a_verdict_is_stored_as_the_code_that_is_shown() {
        for verdict in [
            Accepted,
            WrongAnswer,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
            CompileError,
            JudgeError,
            Skipped,
            Unchecked,
        ] {
            assert_eq!(serde_json::to_value(verdict).unwrap(), verdict.code());
        }
    }
}
