//! `verify --hack`: measures how strong a problem's cases are, by looking for inputs that they lack.
//!
//! Every program that passes the cases is a target: the accepted solutions, the wrong ones that
//! should have failed, and the `mutants` of the reference. `searches` looks for an input on which
//! a target fails or is slow, and each such input is a [`Hole`].

mod mutants;
mod mutations;
mod result;
mod save;
mod searches;
mod tokens;

pub use mutations::Slip;
pub use result::{Hacking, Hole, MutantCounts, Target};
pub use save::{case_folder, save};
pub use searches::HackSettings;

use super::solutions::SolutionCheck;
use crate::base::error::{Error, Result};
use crate::base::events::Event;
use crate::base::interrupt;
use crate::base::verdict::Verdict;
use crate::build::{Built, Program};
use crate::context::Context;
use crate::inputs::InputTools;
use crate::judge::{self, Judge};
use crate::problem::{Problem, Solution};
use searches::{Counterexample, Searches};
use std::path::Path;
use std::time::Duration;

struct Hacker<'a> {
    /// Shows the progress of the whole, while the searches' own context shows none.
    progress: Context<'a>,
    /// With all of its cases.
    problem: &'a Problem,
    searches: Searches<'a>,
    hacking: Hacking,
    warnings: Vec<String>,
}

/// Returns what was found, and a warning for each search that could not be made. `checks` are those
/// of the problem's solutions. `reference` is the source of the reference that `make_tools` builds.
pub fn hack(
    context: Context<'_>,
    problem: &Problem,
    checks: &[SolutionCheck],
    reference: Option<&Path>,
    settings: &HackSettings,
    make_tools: impl for<'a> FnOnce(&'a Problem, &'a Judge<'a>) -> Result<InputTools<'a>>,
) -> Result<(Hacking, Vec<String>)> {
    let without_progress = |event: Event<'_>| {
        if !event.is_progress() {
            (context.events)(event);
        }
    };
    // New inputs follow the rules of the last case. The others have been run, and would use up the
    // time of a search for a slow input.
    let mut last_case_only = problem.clone();
    let last_name = problem
        .cases()
        .last()
        .map(|case| case.name.as_str())
        .unwrap_or_default();
    last_case_only.select_cases(|case| case.name == last_name);
    let judge = Judge::new(
        Context {
            events: &without_progress,
            ..context
        },
        &last_case_only,
    )?;
    let mut tools = make_tools(&last_case_only, &judge)?;
    if tools.reference.is_none() {
        return Err(Error::input("--hack needs a reference")
            .help("add an accepted solution, or name one with --reference"));
    }
    if let Some(spec) = &tools.spec
        && !problem.subtasks_of(last_name).is_empty()
    {
        tools.spec = Some(problem.spec_within(spec, &problem.subtasks_of(last_name))?);
    }
    let mut hacker = Hacker {
        progress: context,
        problem,
        searches: Searches {
            tools: &tools,
            settings,
        },
        hacking: Hacking {
            seed: settings.seed,
            ..Hacking::default()
        },
        warnings: Vec::new(),
    };
    let passing = problem
        .solutions
        .iter()
        .zip(checks)
        .filter(|(solution, check)| {
            let is_meant_to_fail = check.fault.is_some();
            check.judgement.count(Verdict::Accepted) == problem.cases().len()
                && (solution.is_accepted() || is_meant_to_fail)
        });
    let passing: Vec<(&Solution, &SolutionCheck)> = passing.collect();
    context.phase(
        &format!("{}: hacking solutions", problem.id),
        Some(passing.len()),
    );
    for (solution, check) in passing {
        if let Built::Program(program) = judge::build_solution(&judge.context, problem, solution)? {
            hacker.hack_solution(solution, &program, check.judgement.max_time())?;
        }
        context.step();
    }
    if settings.most_mutants > 0 {
        hacker.hack_mutants(reference)?;
    }
    Ok((hacker.hacking, hacker.warnings))
}

impl Hacker<'_> {
    fn hack_solution(
        &mut self,
        solution: &Solution,
        program: &Program,
        slowest_case: Duration,
    ) -> Result<()> {
        let name = &solution.name;
        let tools = self.searches.tools;
        let is_reference = tools
            .reference
            .as_ref()
            .is_some_and(|reference| reference.digest() == program.digest());
        let mut found: Option<Counterexample> = None;
        if !is_reference && !solution.is_too_slow() {
            let outcome = self.searches.failure(program, &self.hacking.holes);
            self.hacking.stressed += usize::from(solution.is_accepted() && outcome.is_ok());
            found = self.or_warn(name, outcome)?;
        }
        // Nothing says how large a generator's inputs may be, unless the user does.
        let knows_largest_size = tools
            .generator
            .as_ref()
            .is_none_or(|generator| !generator.takes_size)
            || self.searches.settings.max_size.is_some();
        if found.is_none() && knows_largest_size {
            let outcome = self.searches.slow_input(program, slowest_case);
            self.hacking.timed += usize::from(solution.is_accepted() && outcome.is_ok());
            found = self.or_warn(name, outcome)?;
        }
        let target = if solution.is_accepted() {
            Target::Accepted
        } else {
            Target::Wrong
        };
        match found {
            Some(found) => self
                .hacking
                .holes
                .push(self.searches.hole(target(name.clone()), found)),
            None if !solution.is_accepted() => self.warnings.push(format!(
                "no input was found that {name} fails; a longer --budget may find one"
            )),
            None => {}
        }
        Ok(())
    }

    fn hack_mutants(&mut self, reference: Option<&Path>) -> Result<()> {
        let Searches { tools, settings } = self.searches;
        let language = tools
            .reference
            .as_ref()
            .and_then(|program| program.language.as_ref());
        let (Some(reference), Some(language)) = (reference.filter(|path| path.is_file()), language)
        else {
            self.warnings
                .push("the reference is not one source file, so it has no mutants".to_owned());
            return Ok(());
        };
        let mutants = mutants::try_on_cases(
            tools.judge,
            &self.progress,
            self.problem,
            reference,
            language,
            settings.most_mutants,
            settings.jobs,
        )?;
        let mut counts = MutantCounts {
            rejected: mutants.rejected,
            ..MutantCounts::default()
        };
        self.progress.phase(
            &format!("{}: stressing mutants", self.problem.id),
            Some(mutants.survivors.len()),
        );
        for (label, program) in mutants.survivors {
            let outcome = self.searches.failure(&program, &self.hacking.holes);
            match self.or_warn("a mutant", outcome)? {
                Some(found) => {
                    counts.missed += 1;
                    self.hacking
                        .holes
                        .push(self.searches.hole(Target::Mutant(label), found));
                }
                None => counts.undecided += 1,
            }
            self.progress.step();
        }
        self.hacking.mutants = Some(counts);
        Ok(())
    }

    /// One search's error does not cost the findings of the others.
    fn or_warn(
        &mut self,
        name: &str,
        outcome: Result<Option<Counterexample>>,
    ) -> Result<Option<Counterexample>> {
        // A search that Ctrl-C cut short reports no failure.
        interrupt::check()?;
        outcome.or_else(|error| {
            let warning = format!("{name} could not be hacked: {}", error.with_help());
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
            Ok(None)
        })
    }
}
