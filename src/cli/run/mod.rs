//! `tribunal run`: builds a program and runs it once, on typed or given input.

mod case_folder;
mod passthrough;
mod stdin;

use super::exit::Exit;
use super::options::{FileOptions, LimitOptions, RuleOptions, SubmissionOptions, switch};
use super::session::Session;
use crate::base::data::Data;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::files::short_path;
use crate::base::verdict::Verdict;
use crate::build::{Built, Program};
use crate::context::Context;
use crate::diagnose::{self, FailedSubmission};
use crate::inputs::save_case;
use crate::judge::{CaseResult, Judge, Streams, build_submission};
use crate::prepare::Completion;
use crate::problem::{Case, Overrides, Problem};
use crate::report::model::RunReport;
use crate::report::{json, terminal};
use crate::sandbox::Input;
use clap::Args;
use passthrough::Passthrough;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use stdin::StandardInput;

/// Build a program and run it once, on typed or given input
#[derive(Args)]
#[command(mut_arg("submission", |arg| arg.required_unless_present("save")), after_help = "\
Examples:
  tribunal run a.cpp                     type the input; Ctrl-D ends it
  tribunal run a.cpp --input big.in -D LOCAL
  tribunal run a.py --save               keep what you type as a case")]
pub struct Arguments {
    #[command(flatten)]
    pub submission: SubmissionOptions,
    /// Read this file in place of standard input
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Keep the input as a case in this folder [default: with the problem's cases, or in test/]
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    save: Option<Option<PathBuf>>,
    /// The problem whose limits and included files apply [default: the one beside the submission,
    /// if any]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// Take the input and the sources byte for byte, without converting line ends and encodings
    #[arg(long)]
    keep_bytes: bool,
    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitOptions,
    #[command(flatten)]
    files: FileOptions,
}

/// Where the program's input comes from.
enum InputSource {
    /// All of it is known beforehand.
    Whole(Data),
    /// It is passed on as it arrives.
    Arriving(StandardInput),
}

impl InputSource {
    fn so_far(&self) -> Result<Data> {
        match self {
            InputSource::Whole(data) => Ok(data.clone()),
            InputSource::Arriving(stdin) => stdin.recorded(),
        }
    }
}

impl Arguments {
    /// In `run --save a.py`, the word after the flag is the submission and not a folder.
    pub fn settle_save_argument(&mut self) -> Result<()> {
        if self.submission.is_missing() {
            self.submission.submission = self.save.as_mut().and_then(Option::take);
        }
        if self.submission.is_missing() {
            return Err(Error::input("there is no program to run")
                .help("name its source, as in `tribunal run a.cpp --save`"));
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let submission = &arguments.submission;
    let mut problem = load_problem(arguments, session)?;
    submission.relax_limits(&mut problem, session);
    let path = submission.submission.as_deref();
    // A folder that cannot be chosen should stop the command before anything is typed.
    let destination = match &arguments.save {
        Some(folder) => Some(case_folder::choose(folder.as_deref(), &problem, path)?),
        None => None,
    };
    let redirected =
        Some(Path::new("/dev/stdin")).filter(|path| path.is_file() && File::open(path).is_ok());
    let mut input = match arguments.input.as_deref().or(redirected) {
        Some(file) => InputSource::Whole(read_given_input(file, &problem)?),
        None => read_standard_input(&problem, session)?,
    };
    // Arriving input can be passed on only once, so the sandbox must be known to work.
    if let InputSource::Arriving(_) = input {
        session.context()?;
    }
    let (mut report, _) = session.with_unprobed_tier(|context| {
        build_and_run(context, submission, &problem, &mut input, session)
    })?;

    let mut is_unsaved = false;
    if let Some(destination) = destination
        && report.result.verdict != Verdict::CompileError
    {
        match save(&input, &destination) {
            Ok(path) => report.saved = Some(short_path(&path)),
            Err(error) => {
                session.warn(&error.with_help());
                is_unsaved = true;
            }
        }
    }
    let exit = finish(&report, session)?;
    Ok(if is_unsaved {
        exit.max(Exit::BadInput)
    } else {
        exit
    })
}

fn build_and_run(
    context: Context<'_>,
    submission: &SubmissionOptions,
    problem: &Problem,
    input: &mut InputSource,
    session: &Session,
) -> Result<RunReport> {
    let source = submission.source();
    let options = submission.build_options();
    let mut report = RunReport::new(source.label(), problem, context.tier);
    context.phase("", None);
    let program = match build_submission(&context, problem, &source, &options)? {
        Built::Program(program) => program,
        Built::CompileError(diagnostics) => {
            report.result.verdict = Verdict::CompileError;
            report.result.message = diagnostics;
            return Ok(report);
        }
    };
    session.show_compiler_warnings(&program);
    report.set_program(&program);
    let judge = Judge::new(context, problem)?;
    report.result = execute(&judge, problem, &program, input, &mut report, session)?;

    if report.result.details.is_some()
        && let Ok(data) = input.so_far()
    {
        let failed = FailedSubmission {
            judge: &judge,
            problem,
            source: &source,
            options,
            program: &program,
        };
        diagnose::explain(&failed, &case_of(problem, data), &mut report.result);
    }
    Ok(report)
}

/// The named problem or the one nearby, without its jury. Where there is none, the defaults apply.
fn load_problem(arguments: &Arguments, session: &Session) -> Result<Problem> {
    let submission = arguments.submission.submission.as_deref();
    let finder = session.finder();
    let mut problem = match &arguments.problem {
        Some(name) => finder.named(name)?,
        None => match finder.near(submission) {
            Ok(problem) => problem,
            Err(error) if finder.has_rules_near(submission) => return Err(error),
            Err(_) => session.empty_problem(),
        },
    };
    // These are about judging outputs and finding cases, and neither is done here.
    problem.plan.jury = Default::default();
    problem.refusal = None;
    problem.notes.clear();
    problem.unused_jury_note = None;
    let overrides = Overrides {
        keep_bytes: switch(arguments.keep_bytes),
        ..RuleOptions::for_running(&arguments.limits, &arguments.files).overrides()
    };
    session.load(problem, &overrides, Completion::Nothing)
}

/// The file of `--input` or of the shell's `<`, which is read as a case's input would be.
fn read_given_input(file: &Path, problem: &Problem) -> Result<Data> {
    if !file.metadata().reading(file)?.is_file() {
        // A pipe, as from the shell's `<(…)`, can be read only once.
        return stdin::read_to_end(File::open(file).reading(file)?, file);
    }
    Ok(problem.input_from(file))
}

fn read_standard_input(problem: &Problem, session: &Session) -> Result<InputSource> {
    let mut stdin = StandardInput::default();
    // An input file must be complete before the program starts.
    let must_be_whole = problem.plan.rules.input_file.is_some();
    if must_be_whole {
        invite_typing(&stdin, session);
    }
    Ok(match stdin.take_if_complete(must_be_whole)? {
        Some(data) => InputSource::Whole(data),
        None => InputSource::Arriving(stdin),
    })
}

fn invite_typing(stdin: &StandardInput, session: &Session) {
    if stdin.is_typed() {
        session.note("type the input; Ctrl-D ends it");
    }
}

fn case_of(problem: &Problem, input: Data) -> Case {
    problem.extra_case("the input".to_owned(), input, None)
}

/// Runs the program. What it prints is passed on, or under `--json` put into the `report`.
fn execute(
    judge: &Judge<'_>,
    problem: &Problem,
    program: &Program,
    input: &mut InputSource,
    report: &mut RunReport,
    session: &Session,
) -> Result<CaseResult> {
    let (case, stdin) = match input {
        InputSource::Whole(data) => {
            let copy = Input::copy_of(data.open()?).trying("read the input")?;
            (case_of(problem, data.clone()), copy)
        }
        InputSource::Arriving(stdin) => {
            invite_typing(stdin, session);
            (case_of(problem, Data::Bytes([].into())), stdin.forward()?)
        }
    };
    let limits = judge.limits(program, &case)?;
    session.clear_progress();
    if session.options.json {
        let streams = Streams {
            stdin,
            stdout: &mut report.stdout,
            stderr: &mut report.stderr,
        };
        return judge.run_live(program, &case, &limits, streams);
    }
    let streams = Streams {
        stdin,
        stdout: &mut Passthrough::to(io::stdout()),
        stderr: &mut Passthrough::to(io::stderr()),
    };
    judge.run_live(program, &case, &limits, streams)
}

fn save(input: &InputSource, destination: &case_folder::Destination) -> Result<PathBuf> {
    if let InputSource::Arriving(stdin) = input {
        stdin.wait_for_end_of_pipe()?;
    }
    let bytes = input.so_far()?.read_all("the input")?;
    // The program's own output is no evidence of the right answer, so the case has none.
    save_case(&destination.folder, &destination.stem, &bytes, None)
}

/// Prints the report: as the JSON document, or on stderr, since stdout is the program's.
fn finish(report: &RunReport, session: &Session) -> Result<Exit> {
    session.print(|| json::run::document(report), String::new)?;
    if !session.options.json {
        session.print_aside(&terminal::run::render(report));
    }
    Ok(match report.result.verdict {
        Verdict::JudgeError => Exit::JudgeFailed,
        verdict => Exit::passed_if(!verdict.is_failure()),
    })
}
