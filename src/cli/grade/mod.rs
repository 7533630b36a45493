//! `tribunal grade`: grades many contestants, and writes the reports.

mod arguments;
mod problems;

pub use arguments::Arguments;

use super::exit::Exit;
use super::session::Session;
use super::worker;
use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::grade::assignment::Assignment;
use crate::grade::intake::{self, Attempt, Intake, Request};
use crate::grade::{
    self, Backend, Gradebook, GradingRun, HackOptions, Marking, RunCounts, ThisMachine,
};
use crate::prepare::Completion;
use crate::problem::Problem;
use crate::report::grade_folder::OutputFolder;
use crate::report::model::GradeReport;
use crate::report::{json, terminal};
use crate::sandbox::Tier;
use crate::store::results::Store;
use std::path::{Path, PathBuf};
use std::time::Duration;

const USUAL_HACK_BUDGET: Duration = Duration::from_secs(3);

/// All that is settled before a submission runs.
struct Grading<'a> {
    arguments: &'a Arguments,
    assignment: &'a Assignment,
    intake: &'a Intake,
    marking: &'a Marking,
    /// About the submissions and the assignment. The user has seen them.
    warnings: Vec<String>,
}

/// Where the reports go, and what they warn of.
struct Destination<'a> {
    output: Option<OutputFolder<'a>>,
    /// What may make the marks wrong. The reports repeat it.
    warnings: Vec<String>,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let mut assignment = arguments.assignment(&session.decoder)?;
    let decoder = session.decoder.with_setting(assignment.encoding);
    let backend: Box<dyn Backend> = match arguments.cluster() {
        Some(url) if !arguments.dry_run => worker::dispatcher(url, session, arguments.fresh)?,
        _ => Box::new(ThisMachine),
    };
    let mut loaded = problems::load(&assignment, &arguments.weight, &decoder, session)?;
    let intake = read_submissions(&assignment, &loaded.problems, &decoder, session)?;
    loaded.apply_contest_limits(&intake, session);
    let completion = if arguments.dry_run {
        Completion::Nothing
    } else {
        Completion::DataAndTimeLimit
    };
    loaded.complete(completion, session)?;
    if !arguments.dry_run {
        require_attempts(&intake, &assignment.submissions[0])?;
    }
    let marking = Marking::new(&assignment, &loaded.problems, loaded.markings(), &intake)?;
    if !arguments.weight.is_empty() {
        // The assignment file that is written needs an entry for each problem to hold its weight.
        assignment.problems = loaded.entries;
    }
    let mut warnings = intake.warnings.clone();
    warnings.extend(marking.warnings(&intake));
    for warning in &warnings {
        session.warn(warning);
    }
    let grading = Grading {
        arguments,
        assignment: &assignment,
        intake: &intake,
        marking: &marking,
        warnings,
    };
    if arguments.dry_run {
        grading.show_matching(&loaded.problems, session)
    } else {
        grading.judge(&*backend, &mut loaded.problems, session)
    }
}

impl<'a> Grading<'a> {
    /// Reads what the last grading left in the output folder, and warns of what it finds.
    fn destination(&self, problems: &[Problem], session: &Session) -> Result<Destination<'a>> {
        let open = |out| OutputFolder::open(out, self.assignment, self.intake, problems);
        let output = self.assignment.out.as_deref().map(open).transpose()?;
        let mut warnings = self.warnings.clone();
        for warning in output.iter().flat_map(OutputFolder::warnings) {
            session.warn(&warning);
            warnings.push(warning);
        }
        Ok(Destination { output, warnings })
    }

    fn show_matching(&self, problems: &[Problem], session: &Session) -> Result<Exit> {
        let warnings = self.destination(problems, session)?.warnings;
        let intake = self.intake;
        let entries = intake.attempts_by_entry();
        let latest: Vec<&Attempt> = entries.filter_map(<[Attempt]>::last).collect();
        let similar = grade::find_similar(&latest, problems, self.assignment);
        session.print(
            || json::grade_dry_run::document(intake, problems, &similar, &warnings),
            || terminal::grade::matching(intake, problems, &similar),
        )?;
        Ok(Exit::Passed)
    }

    fn judge(
        &self,
        backend: &dyn Backend,
        problems: &mut [Problem],
        session: &Session,
    ) -> Result<Exit> {
        // A mistaken flag is refused before the store creates the folder.
        if let Some(out) = &self.assignment.out {
            OutputFolder::check(out, self.assignment, self.intake)?;
        }
        let cluster = self.arguments.cluster();
        let runs_submissions_here = cluster.is_none() || self.assignment.hack;
        let context = if runs_submissions_here {
            session.confined_context()?
        } else {
            session.context()?
        };
        // A cluster keeps results itself, and waiting for it must not keep the cache's store locked.
        let temporary = match cluster {
            Some(_) => Some(session.cache.temporary_folder()?),
            None => None,
        };
        let store_folder = match (&self.assignment.out, &temporary) {
            (Some(out), _) => out.clone(),
            (None, Some((folder, _lock))) => folder.path().join("results"),
            (None, None) => session.cache.results_folder(),
        };
        let store = Store::open(&store_folder, context.events)?;
        if self.arguments.fresh {
            grade::forget_runs(&store)?;
        }
        let largest_memory_limit = problems.iter().map(Problem::memory_limit).max();
        let run = GradingRun {
            context,
            store: &store,
            intake: self.intake,
            jobs: session.jobs(largest_memory_limit.unwrap_or_default()),
            marking: self.marking,
            counts: RunCounts::default(),
        };
        self.grade_and_report(&run, backend, problems, session)
    }

    fn hack_options(&self) -> Option<HackOptions> {
        match &self.assignment.out {
            Some(out) if self.assignment.hack => Some(HackOptions {
                budget: self.assignment.hack_budget.unwrap_or(USUAL_HACK_BUDGET),
                folder: out.join("hacks"),
            }),
            _ => None,
        }
    }

    fn grade_and_report(
        &self,
        run: &GradingRun<'_>,
        backend: &dyn Backend,
        problems: &mut [Problem],
        session: &Session,
    ) -> Result<Exit> {
        // Until the store was locked, another grading could still write into the folder.
        let Destination { output, warnings } = self.destination(problems, session)?;
        let (rows, hacks) = grade::grade(run, backend, problems, self.hack_options().as_ref())?;
        let book = Gradebook {
            problems,
            marking: self.marking,
            intake: self.intake,
            rows: &rows,
        };
        if self.arguments.cluster().is_some() && book.weakest_sandbox() == Some(Tier::None) {
            session.warn("some results come from a worker without a sandbox, where submissions can read the answers");
        }
        let changes = match output {
            Some(_) => grade::changes(run.store, &book),
            // The cache's store is shared, so its last grading may have been another class's.
            None => Vec::new(),
        };
        session.phase("comparing the submissions");
        let handed_in = rows.iter().filter(|row| row.is_handed_in());
        let counted: Vec<&Attempt> = handed_in.map(|row| row.attempt).collect();
        let report = GradeReport {
            book: &book,
            tier: book.weakest_sandbox().unwrap_or(run.context.tier),
            runs: &run.counts,
            changes: &changes,
            hacks: self.assignment.hack.then_some(&hacks),
            similar: &grade::find_similar(&counted, book.problems, self.assignment),
            warnings: &warnings,
            upload: output.as_ref().and_then(OutputFolder::upload_file),
        };
        if let Some(output) = &output {
            session.phase("writing the reports");
            output.write(&report)?;
            grade::record_marks(run.store, &book)?;
        }
        session.print(
            || json::grade::document(&report),
            || terminal::grade::render(&report, self.assignment.out.as_deref()),
        )?;
        let is_complete = rows.iter().all(|row| row.score().is_some());
        Ok(if is_complete {
            Exit::Passed
        } else {
            Exit::JudgeFailed
        })
    }
}

/// Works out which file is whose attempt at which problem.
fn read_submissions(
    assignment: &Assignment,
    problems: &[Problem],
    decoder: &Decoder,
    session: &Session,
) -> Result<Intake> {
    session.phase("reading the submissions");
    let other_files: Vec<PathBuf> = assignment
        .file
        .iter()
        .chain(&assignment.starter)
        .cloned()
        .collect();
    let intake = intake::collect(&Request {
        sources: &assignment.submissions,
        problems,
        pattern: assignment.pattern.as_deref(),
        roster: assignment.roster.as_deref(),
        output_folder: assignment.out.as_deref(),
        other_files: &other_files,
        languages: &session.config.languages,
        cache: &session.cache,
        decoder,
    })?;
    for note in &intake.notes {
        session.note(note);
    }
    Ok(intake)
}

/// Fails if nothing in `submissions` can be graded.
fn require_attempts(intake: &Intake, submissions: &Path) -> Result<()> {
    if !intake.attempts.is_empty() {
        return Ok(());
    }
    let mut cause = "no file could be matched to a problem".to_owned();
    if let Some(file) = intake.unmatched.first() {
        cause += &format!("; for example, {}: {}", file.path, file.reason);
    }
    Err(Error::in_file(submissions, cause)
        .help("--dry-run lists every file, and --pattern describes another layout"))
}
