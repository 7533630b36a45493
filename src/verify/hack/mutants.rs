//! Builds the reference's mutants, and finds those that the problem's cases let through.

use super::mutations::mutations;
use super::result::MutantLabel;
use crate::base::error::{Result, ResultExt};
use crate::base::files::short_path;
use crate::base::parallel;
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::{self, BuildOptions, Built, Program, Source};
use crate::context::Context;
use crate::judge::{CaseRunner, Judge};
use crate::language::Language;
use crate::problem::{Case, Problem};
use std::path::Path;

const LARGEST_SOURCE: Size = Size::mib(1);

/// The mutants that compile.
#[derive(Default)]
pub struct Mutants {
    /// How many fail a case.
    pub rejected: usize,
    /// Those that pass every case.
    pub survivors: Vec<(MutantLabel, Program)>,
}

/// Makes up to `most` mutants of the source file `reference`, and runs each on the cases of `problem`.
/// `progress` is told of each.
pub fn try_on_cases(
    judge: &Judge<'_>,
    progress: &Context<'_>,
    problem: &Problem,
    reference: &Path,
    language: &Language,
    most: usize,
    jobs: usize,
) -> Result<Mutants> {
    let real_path = reference.canonicalize().reading(reference)?;
    let source = problem.decoder.read(reference, LARGEST_SOURCE)?;
    let solution = problem
        .solutions
        .iter()
        .find(|solution| solution.path == reference);
    let file = solution.map_or_else(|| short_path(reference), |solution| solution.name.clone());
    // Most mutants fail at once, so the small cases come first.
    let mut cases: Vec<&Case> = problem.cases().iter().collect();
    cases.sort_by_cached_key(|case| case.input.size().ok());
    let all = mutations(&source, language, most);
    progress.phase(&format!("{}: trying mutants", problem.id), Some(all.len()));
    let outcomes = parallel::map(&all, jobs, |(), mutation| {
        let mut package = problem.package.clone();
        package
            .virtual_files
            .insert(real_path.clone(), mutation.apply(&source));
        let options = BuildOptions {
            language: Some(&language.id),
            entry_point: solution.and_then(|solution| solution.entry_point.as_deref()),
            package: Some(&package),
            is_from_jury: true,
            ..BuildOptions::default()
        };
        let outcome =
            match build::build(&judge.context, &Source::Path(real_path.clone()), &options)? {
                Built::Program(program) => Some((passes_all(judge, &program, &cases)?, program)),
                Built::CompileError(_) => None,
            };
        progress.step();
        Ok(outcome)
    })?;
    let mut mutants = Mutants::default();
    for (mutation, outcome) in all.iter().zip(outcomes) {
        match outcome {
            Some((true, program)) => {
                let label = MutantLabel {
                    slip: mutation.slip,
                    file: file.clone(),
                    line: mutation.line(&source),
                    change: mutation.in_words(&source),
                };
                mutants.survivors.push((label, *program));
            }
            Some((false, _)) => mutants.rejected += 1,
            None => {}
        }
    }
    Ok(mutants)
}

fn passes_all(judge: &Judge<'_>, program: &Program, cases: &[&Case]) -> Result<bool> {
    let mut runner = CaseRunner::new(judge, program);
    for case in cases {
        let result = runner.judge(case, &judge.limits(program, case)?)?;
        if result.requiring_full_points().verdict != Verdict::Accepted {
            return Ok(false);
        }
    }
    Ok(true)
}
