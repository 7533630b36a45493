//! What a checker or an interactor means by its exit status, under each protocol.

use crate::base::files::read_start;
use crate::base::units::Size;
use crate::problem::Protocol;
use crate::sandbox::ExitStatus;
use std::io::{self, BufRead};

const ICPC_ACCEPTED: ExitStatus = ExitStatus::Exited(42);
const ICPC_REJECTED: ExitStatus = ExitStatus::Exited(43);

/// testlib's exit codes for `_wa`, `_pe`, `_dirt` and `_unexpected_eof`.
const TESTLIB_REJECTIONS: [i32; 4] = [1, 2, 4, 8];
/// testlib's exit code for `_fail`, the checker's own fault.
const TESTLIB_FAIL: i32 = 3;
/// testlib's exit code for `quitp`, which gives points.
const TESTLIB_POINTS: i32 = 7;
/// How testlib begins the message of `_pc(N)`, which gives N percent and exits with N.
const TESTLIB_PARTIAL: &str = "partially correct (";
/// How testlib begins the message of a rejection.
const TESTLIB_WRONG: &str = "wrong ";

/// From this exit code up, a shell is saying that the command is missing or was killed.
const SHELL_FAILURES: i32 = 126;
/// Python exits with 1 whatever went wrong. No output can be to blame for these exceptions.
const PYTHON_MISTAKES: &[&str] = &[
    "IndentationError:",
    "TabError:",
    "ImportError:",
    "ModuleNotFoundError:",
    "FileNotFoundError:",
];
const PYTHON_SYNTAX_ERROR: &str = "SyntaxError:";
/// How runtimes that exit with 1 or 2 begin their report of a crash.
const CRASH_REPORTS: &[&str] = &[
    "Traceback (most recent call last)",
    "Exception in thread",
    "panic: ",
    "Node.js v",
];
/// How much of a submission's output is searched for text that the checker may have quoted.
const QUOTABLE_LENGTH: Size = Size::mib(1);

/// What a checker's or an interactor's exit says of the submission's output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckerExit {
    Accepted,
    Rejected,
    /// Neither right nor wrong, but worth something.
    Scored(Award),
    /// The checker itself has failed, which says nothing of the output.
    Failed,
}

impl CheckerExit {
    /// An exit's share is read as percent. This is the same exit where `scale` earns full points.
    pub fn out_of(self, scale: u32) -> Self {
        match self {
            Self::Scored(Award::Share(share)) => {
                Self::Scored(Award::Share(share * 100.0 / f64::from(scale)))
            }
            other => other,
        }
    }
}

/// A score that a checker gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// A fraction of the case's points.
    Share(f64),
}

/// Whether only a program of the ICPC's protocol would exit in this way.
pub fn is_icpc_exit(exit_status: ExitStatus) -> bool {
    exit_status == ICPC_ACCEPTED || exit_status == ICPC_REJECTED
}

pub fn is_acceptance(protocol: Protocol, exit_status: ExitStatus) -> bool {
    match protocol {
        Protocol::Icpc => exit_status == ICPC_ACCEPTED,
        Protocol::Testlib | Protocol::Oj | Protocol::Cms => exit_status == ExitStatus::SUCCESS,
    }
}

/// Reads the exit status of a checker that kept within its limits. `stderr` is needed because
/// testlib prints its scores there, and because many crashes exit with a rejection's code.
pub fn checker_exit(protocol: Protocol, exit_status: ExitStatus, stderr: &str) -> CheckerExit {
    let ExitStatus::Exited(code) = exit_status else {
        return CheckerExit::Failed;
    };
    match protocol {
        Protocol::Icpc if exit_status == ICPC_ACCEPTED => CheckerExit::Accepted,
        Protocol::Icpc if exit_status == ICPC_REJECTED => CheckerExit::Rejected,
        Protocol::Testlib => testlib_exit(code, stderr),
        Protocol::Oj if code == 0 => CheckerExit::Accepted,
        Protocol::Oj if code < SHELL_FAILURES && !reports_own_fault(code, stderr) => {
            CheckerExit::Rejected
        }
        Protocol::Icpc | Protocol::Oj | Protocol::Cms => CheckerExit::Failed,
    }
}

/// What a CMS checker that has exited with 0 means by the first line of its `stdout`.
pub fn cms_outcome(stdout: &str) -> CheckerExit {
    match stdout
        .lines()
        .next()
        .and_then(|line| line.trim().parse::<f64>().ok())
    {
        Some(1.0) => CheckerExit::Accepted,
        Some(0.0) => CheckerExit::Rejected,
        Some(share @ 0.0..1.0) => CheckerExit::Scored(Award::Share(share)),
        _ => CheckerExit::Failed,
    }
}

/// Whether the checker ended on a failed Python `assert`, which only oj's protocol takes for a
/// rejection.
pub fn may_reject_by_assertion(protocol: Protocol, exit_status: ExitStatus, stderr: &str) -> bool {
    protocol != Protocol::Oj
        && exit_status == ExitStatus::Exited(1)
        && stderr
            .lines()
            .any(|line| line.starts_with("AssertionError"))
}

fn testlib_exit(code: i32, stderr: &str) -> CheckerExit {
    let number_after = |start: &str| {
        // What follows a rejection may quote the submission's output.
        let mut own_lines = stderr
            .lines()
            .take_while(|line| !line.starts_with(TESTLIB_WRONG));
        let rest = own_lines.find_map(|line| line.strip_prefix(start))?;
        rest.split([' ', ')']).next()?.parse::<f64>().ok()
    };
    // The exit code of `_pc` is its percentage, which collides with every other code.
    if number_after(TESTLIB_PARTIAL) == Some(f64::from(code)) {
        CheckerExit::Scored(Award::Share(f64::from(code) / 100.0))
    } else if code == 0 {
        CheckerExit::Accepted
    } else if code == TESTLIB_POINTS
        && let Some(points) = number_after("points ")
    {
        CheckerExit::Scored(Award::Points(points))
    } else if TESTLIB_REJECTIONS.contains(&code)
        && !reports_crash(stderr)
        && !reports_own_fault(code, stderr)
    {
        CheckerExit::Rejected
    } else {
        CheckerExit::Failed
    }
}

/// The checker's stderr, less the lines that only quote the submission's `output` and would pass
/// for a crash or a score of the checker's own.
pub fn without_quoted_output(stderr: &str, output: impl BufRead) -> io::Result<String> {
    let mut markers: Vec<&str> = [
        CRASH_REPORTS,
        PYTHON_MISTAKES,
        &[TESTLIB_PARTIAL, PYTHON_SYNTAX_ERROR],
    ]
    .concat();
    markers.retain(|marker| stderr.contains(marker));
    if markers.is_empty() {
        return Ok(stderr.to_owned());
    }
    let start = read_start(output, QUOTABLE_LENGTH)?;
    markers.retain(|marker| memchr::memmem::find(&start, marker.as_bytes()).is_some());
    let is_own = |line: &&str| !markers.iter().any(|marker| line.starts_with(marker));
    Ok(stderr.split_inclusive('\n').filter(is_own).collect())
}

fn reports_crash(stderr: &str) -> bool {
    let is_report = |line: &str| CRASH_REPORTS.iter().any(|start| line.starts_with(start));
    !stderr.starts_with(TESTLIB_WRONG) && stderr.lines().any(is_report)
}

/// Whether an exit code that would be a rejection comes with a report of the checker's own fault.
fn reports_own_fault(code: i32, stderr: &str) -> bool {
    let last_line = stderr.lines().last().unwrap_or_default();
    match code {
        TESTLIB_FAIL => stderr.starts_with("FAIL "),
        // With a traceback, a syntax error may come from `eval` on the output.
        1 if last_line.starts_with(PYTHON_SYNTAX_ERROR) => !stderr.contains("Traceback"),
        1 => PYTHON_MISTAKES
            .iter()
            .any(|mistake| last_line.starts_with(mistake)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::CheckerExit::*;
    use super::*;
    use Protocol::*;

    #[test]
    fn a_cms_checker_prints_a_share_from_0_to_1() {
        let outcomes = ["1.0\n", "0\nwhy", " 0.25 ", "1.5", "-1", "nan", "ok", ""].map(cms_outcome);
        assert_eq!(
            outcomes[..3],
            [Accepted, Rejected, Scored(Award::Share(0.25))]
        );
        assert_eq!(outcomes[3..], [Failed; 5]);
    }

    const TRACEBACK: &str = "Traceback (most recent call last):\n  File \"check.py\"\n";

    #[test]
    fn each_protocol_reads_its_exit_codes() {
        let assertion = format!("{TRACEBACK}AssertionError");
        let missing_module = format!("{TRACEBACK}ModuleNotFoundError: numpy");
        let bad_eval = format!("{TRACEBACK}SyntaxError: invalid syntax");
        for (protocol, code, stderr, expected) in [
            (Icpc, 42, "", Accepted),
            (Icpc, 43, "", Rejected),
            (Icpc, 0, "", Failed),
            (Icpc, 1, "", Failed),
            (Testlib, 0, "ok 3 numbers", Accepted),
            (Testlib, 1, "wrong answer 1st numbers differ", Rejected),
            (Testlib, 2, "wrong output format", Rejected),
            (Testlib, 8, "unexpected eof", Rejected),
            (Testlib, 3, "FAIL the jury is worse", Failed),
            (Testlib, 42, "", Failed),
            (Testlib, 7, "points 2.5 fair", Scored(Award::Points(2.5))),
            (Testlib, 7, "", Failed),
            (
                Testlib,
                50,
                "partially correct (50) half",
                Scored(Award::Share(0.5)),
            ),
            (
                Testlib,
                1,
                "partially correct (1) a bit",
                Scored(Award::Share(0.01)),
            ),
            (
                Testlib,
                0,
                "partially correct (0)",
                Scored(Award::Share(0.0)),
            ),
            (
                Testlib,
                1,
                "wrong answer got\npartially correct (1)",
                Rejected,
            ),
            (Testlib, 1, &assertion, Failed),
            (Testlib, 1, "wrong answer got\npanic: x", Rejected),
            (Oj, 0, "", Accepted),
            (Oj, 5, "", Rejected),
            (Oj, 1, &assertion, Rejected),
            (Oj, 1, &bad_eval, Rejected),
            (Oj, 1, &missing_module, Failed),
            (Oj, 1, "SyntaxError: invalid syntax", Failed),
            (Oj, 3, "FAIL no answer", Failed),
            (Oj, 127, "not found", Failed),
        ] {
            let exit = checker_exit(protocol, ExitStatus::Exited(code), stderr);
            assert_eq!(exit, expected, "{protocol:?} {code} {stderr}");
        }
    }

    #[test]
    fn a_signal_is_a_failure_under_every_protocol() {
        for protocol in [Icpc, Testlib, Oj] {
            assert_eq!(checker_exit(protocol, ExitStatus::KILLED, ""), Failed);
        }
    }

    #[test]
    fn a_quoted_output_is_not_taken_for_the_checkers_own_report() {
        let stderr = "unexpected:\npanic: x\n";
        assert_eq!(
            without_quoted_output(stderr, &b"panic: x"[..]).unwrap(),
            "unexpected:\n"
        );
        assert_eq!(without_quoted_output(stderr, &b"5"[..]).unwrap(), stderr);
    }
}
