//! `verify --hack`: measures how strong a problem's cases are, by looking for inputs that they lack.
//!
//! The `targets` are the programs that pass the cases: the accepted solutions, the wrong ones that
//! should have failed, and the `mutants` of the reference. `searches` looks for an input on which
//! a target fails or is slow, within the bounds of one of the `representatives`. Each such
//! input is a [`Counterexample`].

mod mutants;
mod mutations;
mod representatives;
mod result;
mod save;
mod searches;
mod targets;
mod tokens;

pub use mutations::MutationKind;
#[cfg(any(test, fuzzing))]
pub use mutations::mutations;
pub use result::{Counterexample, Hacking, MutantCounts, Subject};
pub use save::{SaveTo, require_writable, save};
pub use searches::HackSettings;

use super::solutions::SolutionCheck;
use crate::base::error::{Error, Result};
use crate::base::events::Event;
use crate::base::files::short_path;
use crate::base::interrupt;
use crate::base::text::clipped;
use crate::context::Context;
use crate::inputs::InputTools;
use crate::judge::Judge;
use crate::problem::{Case, Problem};
use searches::Searches;
use std::path::Path;
use targets::Target;

/// `checks` are those of the problem's solutions. `reference` is the source of the reference that
/// `make_tools` builds.
pub fn hack(
    context: Context<'_>,
    problem: &Problem,
    checks: &[SolutionCheck],
    reference: Option<&Path>,
    settings: &HackSettings,
    make_tools: impl for<'a> Fn(&'a Problem, &'a Judge<'a>) -> Result<InputTools<'a>>,
) -> Result<Hacking> {
    // The progress bar counts programs, so it must not hear of each search's own phases.
    let without_progress = |event: Event<'_>| {
        if !event.is_progress() {
            (context.events)(event);
        }
    };
    let quiet = Context {
        events: &without_progress,
        ..context
    };
    let mut hacking = Hacking {
        seed: settings.seed,
        reference: reference_name(problem, reference),
        ..Hacking::default()
    };
    let mut targets = targets::of_solutions(&quiet, problem, checks)?;
    if settings.most_mutants > 0 {
        let judge = Judge::new(quiet, problem)?;
        targets.extend(mutants::survivors(
            &judge,
            &context,
            problem,
            reference,
            settings,
            &mut hacking,
        )?);
    }
    for representative in representatives::all(problem) {
        let uses_representative = |target: &Target<'_>| {
            target
                .representatives
                .iter()
                .any(|own| own.name == representative.name)
        };
        let count = targets
            .iter()
            .filter(|target| uses_representative(target))
            .count();
        if count == 0 {
            continue;
        }
        context.phase(&format!("{}: hacking", problem.id), Some(count));
        // The other cases have been run, and would use up the time of a search for a slow input.
        let mut narrowed = problem.clone();
        narrowed.select_cases(|case| case.name == representative.name);
        let judge = Judge::new(quiet, &narrowed)?;
        let tools = within_subtasks(make_tools(&narrowed, &judge)?, problem, representative)?;
        let searches = Searches {
            tools: &tools,
            settings,
            representative: &representative.name,
        };
        hacking.representatives.push(representative.name.clone());
        targets.retain(|target| {
            if !uses_representative(target) || interrupt::check().is_err() {
                return true;
            }
            let outcome = searches.find_counterexample(target, &mut hacking);
            context.step();
            !record(outcome, target, &mut hacking)
        });
        // A search that Ctrl-C cut short reports no failure.
        interrupt::check()?;
    }
    for target in &targets {
        match (&target.subject, &mut hacking.mutants) {
            (Subject::Mutant(_), Some(counts)) => counts.undecided += 1,
            (Subject::Wrong(name), _) => hacking.warnings.push(format!(
                "no input was found that {name} fails; a longer --budget may find one"
            )),
            _ => {}
        }
    }
    Ok(hacking)
}

fn reference_name(problem: &Problem, reference: Option<&Path>) -> String {
    let solution = problem
        .solutions
        .iter()
        .find(|solution| Some(solution.path.as_path()) == reference);
    solution
        .map(|solution| solution.name.clone())
        .or(reference.map(short_path))
        .unwrap_or_else(|| "the command of --reference".to_owned())
}

/// The tools, with their spec narrowed to the subtasks of `representative`.
fn within_subtasks<'a>(
    mut tools: InputTools<'a>,
    problem: &Problem,
    representative: &Case,
) -> Result<InputTools<'a>> {
    if tools.reference.is_none() {
        return Err(Error::input("--hack needs a reference")
            .help("add an accepted solution, or name one with --reference"));
    }
    if let Some(spec) = &tools.spec {
        tools.spec = Some(problem.spec_within(spec, &problem.subtasks_of(&representative.name))?);
    }
    Ok(tools)
}

/// Tells whether the target is done with. One search's error does not cost the findings of the others.
fn record(
    outcome: Result<Option<Counterexample>>,
    target: &Target<'_>,
    hacking: &mut Hacking,
) -> bool {
    match outcome {
        Ok(None) => return false,
        Ok(Some(counterexample)) => {
            if let (Subject::Mutant(_), Some(counts)) = (&target.subject, &mut hacking.mutants) {
                counts.missed += 1;
            }
            hacking.counterexamples.push(counterexample);
        }
        // The searches share their tools, so the later ones fail in the same way.
        Err(error) if hacking.failure.is_none() => {
            let cause = error.to_string();
            let mut lines = cause.lines().map(|line| clipped(line, 200));
            let first_and_last: Vec<String> =
                lines.next().into_iter().chain(lines.next_back()).collect();
            hacking.failure = Some(format!(
                "{} could not be hacked: {}",
                target.subject,
                first_and_last.join("; ")
            ));
        }
        Err(_) => {}
    }
    true
}
