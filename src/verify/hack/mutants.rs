//! Builds the reference's mutants, and finds those that the problem's cases let through.

use super::mutations::mutations;
use super::representatives;
use super::result::{Hacking, MutantCounts, MutantLabel, Subject};
use super::searches::HackSettings;
use super::targets::Target;
use crate::base::error::{Result, ResultExt};
use crate::base::parallel;
use crate::base::units::Size;
use crate::base::verdict::Verdict;
use crate::build::{self, BuildOptions, Built, Program, Source};
use crate::context::Context;
use crate::judge::{CaseRunner, Judge, build_reference};
use crate::language::Language;
use crate::problem::{Case, Problem};
use std::path::Path;

const LARGEST_MUTATED_SOURCE: Size = Size::mib(1);

/// Makes mutants of `reference`, runs each on the cases of `problem`, and returns those that pass. The
/// others are counted in `hacking`, and `progress` is told of each.
pub fn survivors<'a>(
    judge: &Judge<'_>,
    progress: &Context<'_>,
    problem: &'a Problem,
    reference: Option<&Path>,
    settings: &HackSettings,
    hacking: &mut Hacking,
) -> Result<Vec<Target<'a>>> {
    let mut language: Option<Language> = None;
    if let Some(path) = reference.filter(|path| path.is_file()) {
        language =
            build_reference(&judge.context, problem, &Source::Path(path.to_owned()))?.language;
    }
    let (Some(reference), Some(language)) = (reference, &language) else {
        hacking
            .warnings
            .push("the reference is not one source file, so it has no mutants".to_owned());
        return Ok(Vec::new());
    };
    let real_path = reference.canonicalize().reading(reference)?;
    let source = problem.decoder.read(reference, LARGEST_MUTATED_SOURCE)?;
    let solution = problem
        .solutions
        .iter()
        .find(|solution| solution.path == reference);
    // Most mutants fail at once, so the small cases come first.
    let mut cases: Vec<&Case> = problem.cases().iter().collect();
    cases.sort_by_cached_key(|case| case.input.size().ok());
    let all = mutations(&source, language, settings.most_mutants);
    progress.phase(&format!("{}: trying mutants", problem.id), Some(all.len()));
    let outcomes = parallel::map(&all, settings.jobs, |(), mutation| {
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
    let representatives = representatives::widest(problem, &representatives::all(problem));
    let mut counts = MutantCounts::default();
    let mut survivors: Vec<Target<'a>> = Vec::new();
    for (mutation, outcome) in all.iter().zip(outcomes) {
        match outcome {
            Some((true, program)) => {
                let label = MutantLabel {
                    kind: mutation.kind,
                    file: hacking.reference.clone(),
                    line: mutation.line(&source),
                    change: mutation.in_words(&source),
                };
                survivors.push(Target {
                    subject: Subject::Mutant(label),
                    program: *program,
                    representatives: representatives.clone(),
                    is_stressed: true,
                    time_to_beat: None,
                });
            }
            Some((false, _)) => counts.rejected += 1,
            None => {}
        }
    }
    hacking.mutants = Some(counts);
    Ok(survivors)
}

fn passes_all(judge: &Judge<'_>, program: &Program, cases: &[&Case]) -> Result<bool> {
    let mut runner = CaseRunner::without_memory_figures(judge, program);
    for case in cases {
        let result = runner.judge(case, &judge.limits(program, case)?)?;
        if result.requiring_full_points().verdict != Verdict::Accepted {
            return Ok(false);
        }
    }
    Ok(true)
}
