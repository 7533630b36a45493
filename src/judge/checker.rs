//! Runs a checker or an interactor on a case: lays out its files, calls it, and collects what it
//! says. The two are called alike, so one type serves both.

use super::checker_output::{CheckerOutput, Feedback};
use super::helper::{Helper, HelperRun, Role};
use super::pass::PassResult;
use super::protocol::{self, CheckerExit};
use super::scratch::{open_written_file, place_file, place_folder};
use crate::base::data::Data;
use crate::base::error::{Result, ResultExt};
use crate::base::files::{read_within, stays_within};
use crate::base::units::Size;
use crate::build::{Program, Runner, write_into_scratch};
use crate::compare::Output;
use crate::problem::{Case, JudgingPlan, Protocol};
use crate::sandbox::{self, Excerpt, Input, InteractiveRun, Outcome, Peer};
use regex_lite::Regex;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// The largest file that a checker or an interactor may write for the next run to read.
const LARGEST_WRITTEN_FILE: Size = Size::mib(256);

// The files in its scratch folder.
const INPUT: &str = "case.input";
const OUTPUT: &str = "case.output";
const ANSWER: &str = "case.answer";
const FEEDBACK: &str = "feedback/";
const NEXT_PASS: &str = "feedback/nextpass.in";
const JUDGE_MESSAGE: &str = "feedback/judgemessage.txt";

/// A CMS checker puts this before `success`, `partial` or `wrong`, for CMS to translate.
const CMS_STOCK_MESSAGE: &str = "translate:";

/// A built checker or interactor, which all threads share.
pub struct Checker {
    pub helper: Helper,
    /// Stated by the problem, or else guessed on the first case.
    protocol: OnceLock<Protocol>,
    pub is_protocol_guessed: bool,
    /// Whether any of the problem's cases can earn points.
    problem_has_points: bool,
    /// The N of `_pc(N)` that earns full points.
    partial_scale: u32,
    /// Whether its exit code 0 can be believed. It is found out when that first matters.
    pub exit_code_use: OnceLock<ExitCodeUse>,
    /// The texts that `verify` looks for in its messages.
    pub promised_messages: Vec<String>,
}

/// What a checker whose exit code 0 means "accepted" does with wrong outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitCodeUse {
    Rejects,
    /// It exits with 0, and prints something else than for the answer.
    PrintsVerdict,
    /// It exits with 0, and prints the same as for the answer.
    AcceptsAnything,
}

/// A checker's sandbox, set up for one case. Its files last from one pass to the next.
pub struct CheckerSession<'a> {
    pub checker: &'a Checker,
    pub protocol: Protocol,
    runner: &'a mut Runner,
    /// The sandbox's working folder, as we reach it.
    scratch: PathBuf,
    case: &'a Case,
}

impl Checker {
    /// Without a `protocol`, the program's source and behaviour must tell.
    pub fn new(helper: Helper, protocol: Option<Protocol>, plan: &JudgingPlan) -> Self {
        Self {
            helper,
            protocol: protocol.map_or_else(OnceLock::new, OnceLock::from),
            is_protocol_guessed: protocol.is_none(),
            problem_has_points: plan.has_points(),
            partial_scale: plan.rules.partial_scale,
            exit_code_use: OnceLock::new(),
            promised_messages: Vec::new(),
        }
    }

    /// Prepares for `case` in the calling thread's `sandbox`, which is started if need be.
    pub fn open<'a>(
        &'a self,
        sandbox: &'a mut Option<Runner>,
        case: &'a Case,
    ) -> Result<CheckerSession<'a>> {
        let runner = self.helper.runner(sandbox)?;
        let protocol = match self.protocol.get() {
            Some(&known) => known,
            None => {
                let guess = self.guess_protocol(runner, case)?;
                *self.protocol.get_or_init(|| guess)
            }
        };
        CheckerSession::open(self, protocol, runner, case)
    }

    /// A program follows the ICPC's protocol if its source exits with both 42 and 43, or if it
    /// answers the ICPC's call on an empty output with one of them. Any other follows testlib's.
    fn guess_protocol(&self, runner: &mut Runner, case: &Case) -> Result<Protocol> {
        let source = self.helper.program.source_text();
        let exits_with = |code: u8| {
            Regex::new(&format!(r"(?i)(exit|return)\b.*\b{code}\b"))
                .is_ok_and(|line| line.is_match(&source))
        };
        if !source.contains("testlib") && exits_with(42) && exits_with(43) {
            return Ok(Protocol::Icpc);
        }
        let mut trial = CheckerSession::open(self, Protocol::Icpc, runner, case)?;
        trial.place_input(&case.input)?;
        let exit_status = trial.call(None, &mut io::sink())?.outcome.exit_status;
        Ok(if protocol::is_icpc_exit(exit_status) {
            Protocol::Icpc
        } else {
            Protocol::Testlib
        })
    }
}

impl<'a> CheckerSession<'a> {
    fn open(
        checker: &'a Checker,
        protocol: Protocol,
        runner: &'a mut Runner,
        case: &'a Case,
    ) -> Result<Self> {
        let scratch = runner.hold_scratch()?;
        match &case.answer {
            Some(answer) => place_file(&scratch.join(ANSWER), answer.open()?)?,
            None => place_file(&scratch.join(ANSWER), io::empty())?,
        }
        if protocol == Protocol::Icpc {
            place_folder(&scratch.join(FEEDBACK))?;
        }
        Ok(Self {
            checker,
            protocol,
            runner,
            scratch,
            case,
        })
    }

    /// Copies the submission's sources into the working folder, but never over a file that the
    /// checker relies on.
    pub fn place_sources(&self, submission: &Program) -> Result<()> {
        let top_name = |name: &str| name.split('/').next().unwrap_or_default().to_owned();
        let own_files = self
            .checker
            .helper
            .program
            .source_files()
            .map(|(name, _)| name);
        let reserved: Vec<String> = own_files
            .chain([INPUT, OUTPUT, ANSWER, FEEDBACK])
            .map(top_name)
            .collect();
        for (name, path) in submission.source_files() {
            if stays_within(Path::new(name)) && !reserved.contains(&top_name(name)) {
                let content = std::fs::read(&path).trying("read the submission")?;
                write_into_scratch(&self.scratch, Path::new(name), &content)?;
            }
        }
        Ok(())
    }

    /// Has the checker judge the `output` that the submission gave for `input`.
    pub fn check(&mut self, input: &Data, output: &mut Output) -> Result<PassResult> {
        let (run, stdout) = self.run_on(input, output)?;
        self.result_of(&run, &stdout)
    }

    /// Like [`CheckerSession::check`], and also returns all that the checker printed.
    pub fn check_verbosely(
        &mut self,
        input: &Data,
        output: &mut Output,
    ) -> Result<(PassResult, String)> {
        let (run, stdout) = self.run_on(input, output)?;
        Ok((self.result_of(&run, &stdout)?, stdout + &run.stderr))
    }

    /// Runs the checker on an output. Returns the run and its stdout.
    fn run_on(&mut self, input: &Data, output: &mut Output) -> Result<(HelperRun, String)> {
        self.place_input(input)?;
        let mut stdin: Option<Input> = None;
        if self.protocol == Protocol::Icpc {
            stdin = Some(Input::copy_of(output.open()?).trying("prepare an input")?);
        } else {
            place_file(&self.scratch.join(OUTPUT), output.open()?)?;
        }
        let mut stdout = Excerpt::default();
        let mut run = self.call(stdin.as_mut(), &mut stdout)?;
        run.stderr = protocol::without_quoted_output(&run.stderr, output.open()?)
            .trying("read the output")?;
        Ok((run, stdout.text()))
    }

    /// Has the interactor talk to `submission`, whose side is also copied to `submission_output`.
    /// The result is the interactor's alone.
    pub fn interact(
        &mut self,
        input: &Data,
        submission: Peer<'_>,
        submission_output: &mut dyn Write,
    ) -> Result<(InteractiveRun, PassResult)> {
        self.place_input(input)?;
        let protocol = self.protocol;
        // Once the interactor has rejected or failed, the submission is stopped.
        let lets_submission_finish = |interactor: &Outcome| {
            // Any testlib exit code but a rejection's may yet turn out to be a score.
            let may_give_score = protocol == Protocol::Testlib
                && protocol::checker_exit(protocol, interactor.exit_status, "")
                    != CheckerExit::Rejected;
            interactor.exceeded.is_none()
                && (may_give_score || protocol::is_acceptance(protocol, interactor.exit_status))
        };
        let helper = &self.checker.helper;
        let arguments = self.arguments();
        let interactor = self.runner.peer(&arguments, &helper.limits)?;
        let dialogue = sandbox::run_interactive(
            submission,
            interactor,
            &lets_submission_finish,
            submission_output,
        )?;
        helper.program.require_intact()?;
        let result = self.result_of(&helper.describe(&dialogue.interactor), "")?;
        Ok((dialogue, result))
    }

    /// What a testlib interactor has written to its output file, for the checker or the next pass.
    pub fn interactor_output(&self) -> Result<Data> {
        Ok(self.written_file(OUTPUT)?.unwrap_or(Data::Bytes([].into())))
    }

    fn place_input(&self, input: &Data) -> Result<()> {
        place_file(&self.scratch.join(INPUT), input.open()?)
    }

    fn arguments(&self) -> Vec<String> {
        let files = match self.protocol {
            Protocol::Icpc => [INPUT, ANSWER, FEEDBACK],
            Protocol::Testlib | Protocol::Oj => [INPUT, OUTPUT, ANSWER],
            Protocol::Cms => [INPUT, ANSWER, OUTPUT],
        };
        let rules = &self.case.rules;
        let mut arguments = [&files.map(String::from)[..], &rules.checker_args].concat();
        if let Some(group) = &rules.checker_group
            && self.checker.helper.role == Role::Checker
        {
            arguments.extend(["--group".to_owned(), group.clone()]);
        }
        arguments
    }

    fn call(&mut self, stdin: Option<&mut Input>, stdout: &mut dyn Write) -> Result<HelperRun> {
        let arguments = self.arguments();
        self.checker
            .helper
            .run(self.runner, &arguments, stdin, stdout)
    }

    fn result_of(&self, run: &HelperRun, stdout: &str) -> Result<PassResult> {
        let checker = self.checker;
        let next_input = self.written_file(NEXT_PASS)?;
        if next_input.is_some() {
            std::fs::remove_file(self.scratch.join(NEXT_PASS))
                .trying("take the next pass's input")?;
        }
        let mut exit = CheckerExit::Failed;
        let mut exit_in_words = run
            .failure
            .clone()
            .unwrap_or_else(|| run.outcome.exit_status.to_string());
        let mut printed = checker.helper.program.with_original_names(stdout) + &run.stderr;
        if self.protocol == Protocol::Cms && run.failure.is_none() {
            exit = protocol::cms_outcome(stdout);
            exit_in_words = "printed no number from 0 to 1".to_owned();
            if exit != CheckerExit::Failed {
                printed = run.stderr.trim_start_matches(CMS_STOCK_MESSAGE).to_owned();
            }
        } else if run.outcome.exceeded.is_none() {
            exit = protocol::checker_exit(self.protocol, run.outcome.exit_status, &run.stderr)
                .out_of(checker.partial_scale);
            if protocol::may_reject_by_assertion(
                self.protocol,
                run.outcome.exit_status,
                &run.stderr,
            ) {
                exit_in_words +=
                    "; if its `assert` is meant to reject the output, give --protocol oj";
            } else if checker.is_protocol_guessed {
                exit_in_words += "; see --protocol";
            }
        }
        let output = CheckerOutput {
            role: checker.helper.role.name(),
            exit,
            exit_in_words,
            printed,
            feedback: (self.protocol == Protocol::Icpc)
                .then(|| Feedback::read(|name| self.feedback_file(name))),
            next_input,
        };
        let mut result = output.into_result(self.case.rules.points, checker.problem_has_points);
        self.restore_promised_messages(&mut result.checker_message)?;
        Ok(result)
    }

    /// A long message is cut, so this puts back the promised texts that stood in the part cut off.
    fn restore_promised_messages(&self, kept: &mut String) -> Result<()> {
        let promised = &self.checker.promised_messages;
        if promised.is_empty() {
            return Ok(());
        }
        let Some(file) = self.written_file(JUDGE_MESSAGE)? else {
            return Ok(());
        };
        let whole = file.read_all("the checker's message")?;
        for text in promised {
            if !kept.contains(text) && memchr::memmem::find(&whole, text.as_bytes()).is_some() {
                *kept = format!("… {text} …\n{kept}");
            }
        }
        Ok(())
    }

    /// The start and the end of a file in the feedback folder, if it exists.
    fn feedback_file(&self, name: &str) -> Option<String> {
        let mut file = open_written_file(&self.scratch, &format!("{FEEDBACK}{name}"))?;
        let mut excerpt = Excerpt::default();
        io::copy(&mut file, &mut excerpt).ok()?;
        Some(excerpt.text())
    }

    /// The whole of a file that it has written, if that exists.
    fn written_file(&self, name: &str) -> Result<Option<Data>> {
        let Some(file) = open_written_file(&self.scratch, name) else {
            return Ok(None);
        };
        let action = format!("read what the {} wrote", self.checker.helper.role.name());
        let bytes = read_within(file, LARGEST_WRITTEN_FILE)
            .trying(&action)?
            .ok_or_else(|| format!("it is larger than {LARGEST_WRITTEN_FILE}"))
            .trying(&action)?;
        Ok(Some(Data::Bytes(bytes.into())))
    }
}
