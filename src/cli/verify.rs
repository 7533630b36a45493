//! `tribunal verify`: checks one problem or several.

use super::exit::Exit;
use super::hack_options::HackOptions;
use super::options::RuleOptions;
use super::session::Session;
use crate::base::error::Result;
use crate::formats::Finder;
use crate::prepare::Completion;
use crate::problem::Problem;
use crate::report::model::{Unverified, VerifyOutcome};
use crate::report::{json, terminal};
use crate::verify::{Verification, verify};
use clap::Args;
use std::path::PathBuf;

/// Check problems: valid inputs, right answers, and the verdict that each solution's folder promises
#[derive(Args)]
#[command(after_help = "\
Examples:
  tribunal verify                        the problems under ./problems, else the bundled ones
  tribunal verify rookpath my/one        these two
  tribunal verify my/one --hack --save   look for the inputs that its cases lack, and add them")]
pub struct Arguments {
    /// Problems, or folders of problems
    problems: Vec<PathBuf>,
    /// Fail on warnings too, and on too little margin under the time limit
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    hack: HackOptions,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Exit> {
    let problems = find_problems(&arguments.problems, &session.finder())?;
    arguments.hack.check(&arguments.problems, problems.len())?;
    let is_only_problem = problems.len() == 1;
    let mut outcomes: Vec<VerifyOutcome> = Vec::new();
    for (id, found) in problems {
        let outcome = match found.and_then(|found| load_and_verify(found, arguments, session)) {
            Ok(verification) => Ok(verification),
            Err(error) if error.is_interrupted() || is_only_problem => return Err(error),
            // One problem's error does not hide the others' results.
            Err(error) => Err(Unverified { id, error }),
        };
        session.print_part(&terminal::verify::render(&outcome))?;
        outcomes.push(outcome);
    }
    session.print(
        || json::verify::document(&outcomes),
        || terminal::verify::summary(&outcomes),
    )?;
    Ok(outcomes.iter().map(exit_of).max().unwrap_or(Exit::Passed))
}

/// Each problem's id, with the problem or the reason why it cannot be read.
fn find_problems(names: &[PathBuf], finder: &Finder<'_>) -> Result<Vec<(String, Result<Problem>)>> {
    let mut problems: Vec<(String, Result<Problem>)> = Vec::new();
    if names.is_empty() {
        for problem in finder.all_here()? {
            problems.push((problem.id.clone(), Ok(problem)));
        }
    }
    for name in names {
        for path in Finder::members(name)? {
            problems.push((Problem::at(&path).id, finder.named(&path)));
        }
    }
    Ok(problems)
}

fn load_and_verify(
    found: Problem,
    arguments: &Arguments,
    session: &Session,
) -> Result<Verification> {
    let problem = session.load(found, &arguments.rules.overrides(), Completion::Data)?;
    let jobs = session.jobs(problem.memory_limit());
    arguments.hack.check_problem(&problem, session)?;
    let mut verification = verify(session.context()?, problem, jobs)?;
    arguments.hack.run(&mut verification, session)?;
    if arguments.strict {
        verification.make_strict();
    }
    Ok(verification)
}

fn exit_of(outcome: &VerifyOutcome) -> Exit {
    match outcome {
        Ok(verification) => {
            let checks = &verification.solutions;
            if checks.iter().any(|check| check.judgement.has_judge_error()) {
                Exit::JudgeFailed
            } else {
                Exit::passed_if(verification.is_ok())
            }
        }
        Err(unverified) => Exit::of_error(&unverified.error),
    }
}
