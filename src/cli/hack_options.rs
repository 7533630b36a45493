//! The flags of `verify --hack`.

use super::input_options::{InputOptions, require_inputs};
use super::session::Session;
use super::size_caps::SizeCaps;
use crate::base::error::{Error, Result};
use crate::base::units::parse_time;
use crate::formats::is_problem_folder;
use crate::problem::Problem;
use crate::verify::Verification;
use crate::verify::hack::{self, HackSettings, SaveTo};
use clap::{ArgGroup, Args};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
#[command(next_help_heading = "Hacking")]
#[command(group = ArgGroup::new("of_hacking").multiple(true).requires("hack")
    .args(["budget", "mutants", "save", "max_size", "spec", "generator", "validator", "reference", "seed"]))]
pub struct HackOptions {
    /// Look for inputs that the cases lack: stress and time the solutions, and try mutants of the reference
    #[arg(long)]
    hack: bool,
    /// How long each program is stressed; a search for a slow input takes four times as long
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = parse_time)]
    budget: Duration,
    /// The most mutants to make
    #[arg(long, value_name = "N", default_value = "60")]
    mutants: u16,
    /// Keep the inputs that are found as cases: among the problem's own, or in this folder
    #[arg(long, value_name = "DIR")]
    save: Option<Option<PathBuf>>,
    #[command(flatten)]
    caps: SizeCaps,
    #[command(flatten)]
    inputs: InputOptions,
}

impl HackOptions {
    /// Refuses a `--save` folder that is surely not meant. `named` are the problems as they were typed,
    /// and `count` is how many they hold.
    pub fn check(&self, named: &[PathBuf], count: usize) -> Result<()> {
        let Some(Some(folder)) = &self.save else {
            return Ok(());
        };
        if named.is_empty() && is_problem_folder(folder) {
            let cause =
                "this is a problem, but after --save it would be the folder for the new cases";
            return Err(Error::in_file(folder, cause)
                .help("name the problem first, as in `verify PROBLEM --hack --save`"));
        }
        if count > 1 {
            return Err(
                Error::input("one folder cannot take the cases of several problems")
                    .help("give --save alone, or name one problem"),
            );
        }
        Ok(())
    }

    /// Fails before the searches if their findings could not be saved.
    pub fn check_problem(&self, problem: &Problem, session: &Session) -> Result<()> {
        match self.save {
            Some(None) => hack::require_writable(problem, &session.cache),
            _ => Ok(()),
        }
    }

    /// Under `--hack`, adds what hacking finds to the `verification`.
    pub fn run(&self, verification: &mut Verification, session: &Session) -> Result<()> {
        if !self.hack {
            return Ok(());
        }
        let Verification {
            problem, solutions, ..
        } = &*verification;
        let settings = HackSettings {
            seed: self.inputs.seed(),
            budget: self.budget,
            max_size: self.caps.of_all(),
            most_mutants: self.mutants.into(),
            jobs: session.jobs(problem.memory_limit()),
        };
        let reference = self.inputs.reference_path(problem);
        let mut hacking = hack::hack(
            session.context()?,
            problem,
            solutions,
            reference.as_deref(),
            &settings,
            |problem, judge| {
                let tools = self.inputs.tools(problem, judge)?;
                require_inputs(&tools)?;
                self.caps.applied_to(tools)
            },
        )?;
        if let Some(folder) = &self.save {
            let destination = folder.as_deref().map_or(SaveTo::Problem, SaveTo::Folder);
            let is_reference_guessed = problem.is_reference_guessed && !self.inputs.has_reference();
            if let Err(error) = hack::save(&mut hacking, problem, destination, is_reference_guessed)
            {
                hacking.warnings.push(error.with_help());
            }
        }
        verification.add_hacking(hacking);
        Ok(())
    }
}
