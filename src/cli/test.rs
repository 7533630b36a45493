//! `tribunal test`: judges one submission, once or whenever it is saved.

use super::exit::Exit;
use super::options::{CaseOptions, ProblemOptions, SubmissionOptions};
use super::session::Session;
use super::shared_arguments::shared_arguments;
use super::watch;
use crate::base::error::{Error, ErrorKind, Fault, Result, ResultExt};
use crate::base::files::{real_path_or_given, short_path};
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::{Built, Program, Source, related_files};
use crate::context::Context;
use crate::diagnose::{self, FailedSubmission};
use crate::formats::Finder;
use crate::judge::{
    Judge, Judgement, Schedule, StopPolicy, build_submission, invisible_character_warning,
};
use crate::problem::{Case, Problem};
use crate::report::model::{TestReport, as_typed};
use crate::report::{gradescope, json, terminal};
use clap::{Args, Command};
use std::path::{Path, PathBuf};

/// An input of at most this size is not worth shrinking.
const SHORT_INPUT: Size = Size::bytes(12);

/// Judge one submission on a problem's cases
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal test a.cpp                       the cases beside it, or in ./test
  tribunal test a.rs -p rookpath --samples  only the samples of a bundled problem
  tribunal test -c 'python3 a.py' -p cases/ -t 500ms -e 1e-6")]
pub struct Arguments {
    #[command(flatten)]
    pub submission: SubmissionOptions,
    #[command(flatten)]
    cases: CaseOptions,
    /// Stop at the first failing case
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever the submission or a case is saved
    #[arg(short, long)]
    watch: bool,
    /// List every case with its wall time, explain the first three failures, and show the stderr and
    /// the dialogue of passing cases
    #[arg(short, long)]
    verbose: bool,
    /// Also write the result as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
}

/// `cli` describes all the commands, of which the report may suggest one.
pub fn run(arguments: &Arguments, session: &Session, cli: fn() -> Command) -> Result<Exit> {
    if !arguments.watch {
        return judge_once(arguments, session, cli);
    }
    let submission = arguments.submission.submission.as_deref();
    if let Some(path) = submission {
        // A mistyped name would be waited for in vain.
        path.metadata().reading(path)?;
    }
    let watched_files = || {
        let mut files = related_files(&session.config, &arguments.submission.source());
        files.extend(Finder::files_behind(
            arguments.problem.problem.as_deref(),
            submission,
        ));
        files
    };
    watch::repeat(session, watched_files, || {
        judge_once(arguments, session, cli)
    })
}

fn judge_once(arguments: &Arguments, session: &Session, cli: fn() -> Command) -> Result<Exit> {
    if let Some(path) = &arguments.gradescope {
        gradescope::write_unfinished(path)?;
        // Gradescope grades strangers, whose programs never run unconfined unasked.
        if let Err(error) = session.confined_context() {
            gradescope::write_without_sandbox(&error, path)?;
            return Err(error);
        }
    }
    let mut problem = arguments
        .problem
        .load(session, arguments.submission.submission.as_deref())?;
    arguments.cases.select(&mut problem)?;
    arguments.submission.relax_limits(&mut problem, session);
    let jobs = session.jobs(problem.memory_limit());
    let judged =
        session.with_unprobed_tier(|context| build_and_judge(context, arguments, &problem, jobs));
    if let (Err(error), Some(path)) = (&judged, &arguments.gradescope)
        && is_fault_of_upload(error, &arguments.submission.source(), &problem)
    {
        gradescope::write_unusable_upload(error, path)?;
    }
    let ((program, judgement), tier) = judged?;
    if let Some(program) = &program {
        session.show_compiler_warnings(program);
    }

    let deciding_case = judgement.deciding_case.map(|index| &problem.cases()[index]);
    if let Some(warning) = deciding_case.and_then(invisible_character_warning) {
        session.warn(&warning);
    }

    let report = TestReport {
        problem: &problem,
        submission: &arguments.submission.source().label(),
        program: program.as_deref(),
        tier,
        judgement: &judgement,
    };
    let text = || {
        let mut text = terminal::test::render(&report, arguments.verbose);
        if let Some(case) = case_to_shrink(&problem, &judgement) {
            text += &terminal::test::shrink_advice(&shrink_command(cli(), &problem, case));
        }
        text
    };
    session.print(|| json::test::document(&report), text)?;
    if let Some(path) = &arguments.gradescope {
        gradescope::write(&report, path)?;
    }
    if judgement.has_judge_error() {
        return Ok(Exit::JudgeFailed);
    }
    Ok(Exit::passed_if(judgement.has_full_marks(problem.scoring())))
}

/// Whether `error` says that the expected file was not handed in, or that what was is no program.
fn is_fault_of_upload(error: &Error, source: &Source, problem: &Problem) -> bool {
    let (Source::Path(upload), Some(faulty)) = (source, &error.path) else {
        return false;
    };
    let is_missing = matches!(upload.try_exists(), Ok(false))
        && Path::new(".")
            .join(upload)
            .parent()
            .is_some_and(Path::is_dir);
    let real_upload = real_path_or_given(upload);
    let lies_in_upload = |path: &Path| real_path_or_given(path).starts_with(&real_upload);
    let is_in_upload = lies_in_upload(faulty) && !lies_in_upload(&problem.root);
    error.fault == Fault::Input
        && is_in_upload
        && (is_missing || error.kind == ErrorKind::InvalidFile)
}

/// The judgement, and the built program unless there was a compile error.
fn build_and_judge(
    context: Context<'_>,
    arguments: &Arguments,
    problem: &Problem,
    jobs: usize,
) -> Result<(Option<Box<Program>>, Judgement)> {
    let mut judge = Judge::new(context, problem)?;
    judge.keeps_passing_details = arguments.verbose;
    context.phase("", None);
    let source = arguments.submission.source();
    let options = arguments.submission.build_options();
    let program = match build_submission(&context, problem, &source, &options)? {
        Built::Program(program) => program,
        Built::CompileError(diagnostics) => {
            let judgement =
                Judgement::without_runs(&problem.plan, Verdict::CompileError, diagnostics);
            return Ok((None, judgement));
        }
    };
    context.phase("judging", Some(problem.cases().len()));
    let stop = if arguments.fail_fast {
        StopPolicy::AtFirstFailure
    } else {
        StopPolicy::RunAll
    };
    let mut judgement = judge.judge(&program, Schedule { jobs, stop })?;
    if let Some(index) = judgement.deciding_case {
        let failed = FailedSubmission {
            judge: &judge,
            problem,
            source: &source,
            options,
            program: &program,
        };
        diagnose::explain(
            &failed,
            &problem.cases()[index],
            &mut judgement.cases[index],
        );
    }
    Ok((Some(program), judgement))
}

/// The failing case, if a shorter input might show the same failure.
fn case_to_shrink<'a>(problem: &'a Problem, judgement: &Judgement) -> Option<&'a Case> {
    let case = &problem.cases()[judgement.deciding_case?];
    let is_shrinkable = matches!(
        judgement.verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError
    );
    let is_long = case.input.size().is_ok_and(|size| size > SHORT_INPUT);
    (is_shrinkable && is_long).then_some(case)
}

/// The `stress --from` command for `case`, with placeholders for what the problem does not supply.
fn shrink_command(cli: Command, problem: &Problem, case: &Case) -> String {
    // Without the same limits, comparison and language, `stress` would judge by other rules.
    let arguments = shared_arguments(cli, std::env::args_os(), "stress");
    let mut command = format!("tribunal stress {}", arguments.join(" "));
    // A bundled problem's files lie in the cache, so its case is better given by name.
    let input = match case.input.path() {
        Some(path) if !problem.is_bundled => short_path(path),
        _ => case.name.clone(),
    };
    command += &format!(" --from {}", as_typed(input));
    if problem.reference.is_none() {
        command += " --reference PROGRAM";
    }
    if problem.spec.is_none()
        && problem.validators.is_empty()
        && problem.statement_files().is_empty()
    {
        command += " --spec SPEC";
    }
    command
}
