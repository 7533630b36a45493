//! The flags of `tribunal grade`, and how they override an assignment file.

use crate::base::encoding::Decoder;
use crate::base::error::{Error, Result};
use crate::base::units::parse_time;
use crate::cli::options::{RuleOptions, one_of, switch};
use crate::cli::worker;
use crate::grade::assignment::{
    self, AssignedProblem, Assignment, is_assignment_file, parse_fraction,
};
use crate::grade::{AttemptRule, Ranking, ScoringMode};
use crate::problem::Overrides;
use clap::Args;
use std::path::PathBuf;
use std::time::Duration;

/// Grade a class or a contest, and write a gradebook
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal grade submissions.zip -p problems/ --out results/
  tribunal grade results/assignment.yaml
  tribunal grade class/ -p rookpath -p pipemoves --dry-run
  tribunal grade class/ -p problems/ --roster roster.csv --scoring cases --weight rookpath=2
  tribunal grade class/ -p problems/ --out results/ --hack")]
pub struct Arguments {
    /// Folders or archives of submissions, single files, or an assignment file in place of the flags
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// Problems, or folders of problems
    #[arg(short, long = "problem", short_alias = 'd', alias = "directory", value_name = "PROBLEM", num_args = 1..)]
    problems: Vec<PathBuf>,
    /// Write the reports into this folder, and keep the results there for a regrade
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Show which file is whose, and for which problem, and run nothing
    #[arg(long)]
    pub(super) dry_run: bool,
    /// Where the submissions are, as in '{contestant}/hw1/{problem}.*'
    #[arg(long)]
    pattern: Option<String>,
    /// A CSV or .xlsx file of everyone's names and ids, such as Canvas's gradebook or Moodle's worksheet
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which of several attempts counts [default: best]
    #[arg(long, value_name = "RULE",  value_parser = one_of::<AttemptRule>(&["best", "latest"]))]
    attempt: Option<AttemptRule>,
    /// By a problem's own subtasks if it has any, and else all or nothing; all or nothing; by the
    /// share of cases passed; or by groups [default: auto]
    #[arg(long, value_name = "MODE",  value_parser = one_of::<ScoringMode>(&["auto", "all", "cases", "groups"]))]
    scoring: Option<ScoringMode>,
    /// Multiply a problem's points; may be repeated
    #[arg(long, value_name = "PROBLEM=FACTOR")]
    pub(super) weight: Vec<String>,
    /// By the total score, or by problems solved and then penalty minutes [default: score]
    #[arg(long, value_name = "RULE", value_parser = one_of::<Ranking>(&["score", "icpc"]))]
    ranking: Option<Ranking>,
    /// List the pairs of submissions that are at least this similar [default: 0.8]
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    similar_above: Option<f64>,
    /// The roster's column that upload.csv fills in, where it has several
    #[arg(long, value_name = "TITLE")]
    upload_column: Option<String>,
    /// Have the workers of this PostgreSQL database do the judging
    #[arg(long, value_name = "URL", env = worker::URL_VARIABLE, hide_env_values = true)]
    cluster: Option<String>,
    /// Run everything again, instead of only what changed
    #[arg(long)]
    pub(super) fresh: bool,
    /// Show the failing secret case in each contestant's feedback
    #[arg(long)]
    reveal: bool,
    /// Stress every accepted submission, add the counterexamples as cases, and grade again
    #[arg(long)]
    hack: bool,
    /// How long to stress each submission, and again to shrink its counterexample [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    hack_budget: Option<Duration>,
    /// Take cases and sources byte for byte, without converting line ends and encodings
    #[arg(long)]
    keep_bytes: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Arguments {
    /// The cluster's URL. An empty environment variable counts as none.
    pub(super) fn cluster(&self) -> Option<&str> {
        self.cluster.as_deref().filter(|url| !url.is_empty())
    }

    /// The assignment file, if one is named, under the flags. `--weight` is left out, since it names
    /// problems by ids that are known only once they are loaded.
    pub(super) fn assignment(&self, decoder: &Decoder) -> Result<Assignment> {
        let (files, submissions): (Vec<&PathBuf>, Vec<&PathBuf>) = self
            .submissions
            .iter()
            .partition(|path| is_assignment_file(path));
        let mut assignment = match files[..] {
            [] => Assignment::default(),
            [file] => assignment::read(file, decoder)?,
            [_, second, ..] => {
                return Err(Error::in_file(second, "this is a second assignment file")
                    .help("grade one at a time"));
            }
        };
        assignment
            .submissions
            .extend(submissions.into_iter().cloned());
        if !self.problems.is_empty() {
            let listed = std::mem::take(&mut assignment.problems);
            assignment.problems = self
                .problems
                .iter()
                .map(|path| AssignedProblem::at(path, &listed))
                .collect();
        }
        let flags = Overrides {
            keep_bytes: switch(self.keep_bytes),
            ..self.rules.overrides()
        };
        for problem in &mut assignment.problems {
            problem.overrides = flags.clone().or(&problem.overrides);
            problem.scoring = self.scoring.or(problem.scoring);
        }
        let assignment = Assignment {
            overrides: flags.or(&assignment.overrides),
            out: self.out.clone().or(assignment.out),
            pattern: self.pattern.clone().or(assignment.pattern),
            roster: self.roster.clone().or(assignment.roster),
            attempt: self.attempt.or(assignment.attempt),
            scoring: self.scoring.or(assignment.scoring),
            ranking: self.ranking.or(assignment.ranking),
            similar_above: self.similar_above.or(assignment.similar_above),
            upload_column: self.upload_column.clone().or(assignment.upload_column),
            reveal: self.reveal || assignment.reveal,
            hack: self.hack || assignment.hack,
            hack_budget: self.hack_budget.or(assignment.hack_budget),
            encoding: decoder.with_setting(assignment.encoding).stated(),
            ..assignment
        };
        self.require_complete(&assignment)?;
        Ok(assignment)
    }

    fn require_complete(&self, assignment: &Assignment) -> Result<()> {
        let lacks_out = assignment.out.is_none();
        let (cause, help) = if assignment.submissions.is_empty() {
            ("no submissions are named", "add `submissions: [FOLDER]`")
        } else if assignment.problems.is_empty() {
            (
                "no problem is named",
                "name them with --problem, or give an assignment file, such as results/assignment.yaml",
            )
        } else if lacks_out
            && (assignment.reveal || assignment.hack || assignment.upload_column.is_some())
        {
            (
                "--reveal, --hack and --upload-column need a folder to write to",
                "name one with --out, or as `out:` in an assignment file",
            )
        } else if self.hack_budget.is_some() && !assignment.hack {
            ("--hack-budget has no effect alone", "add --hack")
        } else if let Some(out) = assignment.out.as_ref().filter(|out| out.is_file()) {
            return Err(
                Error::in_file(out, "this is a file, and --out needs a folder").help(
                    "name a folder, as in --out results/; the gradebook is written inside it",
                ),
            );
        } else {
            return Ok(());
        };
        Err(match &assignment.file {
            Some(file) => Error::in_file(file, cause).help(help),
            None => Error::input(cause).help(help),
        })
    }
}
