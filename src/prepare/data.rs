//! Gives a problem the inputs and answers that its package leaves out, from the cache or anew.
//!
//! A problem takes two cache entries, not two for each case, since every entry in use holds a
//! file descriptor.

use crate::base::data::Data;
use crate::base::digest::Digester;
use crate::base::error::{Error, Result, ResultExt};
use crate::base::parallel;
use crate::context::Context;
use crate::inputs::{FULL_PACKAGE_HELP, build_package_program, generate_inputs};
use crate::judge::{CaseRunner, Judge, Role, TrustedOutput};
use crate::problem::{AnswerSource, Case, Problem};
use crate::store::cache::Entry;
use std::collections::HashSet;
use std::fs;
use std::sync::Arc;

/// Carries out the problem's recipe, which is empty afterwards.
pub fn generate(context: &Context<'_>, problem: &mut Problem, jobs: usize) -> Result<()> {
    let decoder = problem.decoder.clone();
    let context = &context.with_decoder(&decoder);
    let recipe = std::mem::take(&mut problem.recipe);
    if !recipe.inputs.is_empty() {
        let inputs = generate_inputs(context, problem, &recipe, jobs)?;
        let generated: HashSet<&String> = recipe
            .inputs
            .iter()
            .map(|generated| &generated.case)
            .collect();
        for case in problem
            .plan
            .cases
            .iter_mut()
            .filter(|case| generated.contains(&case.name))
        {
            case.input = Data::File(inputs.path.join(&case.name));
        }
        problem.cache_entries.push(Arc::new(inputs));
    }
    if let Some(source) = recipe.answers
        && problem.cases().iter().any(|case| case.answer.is_none())
    {
        let answers = generate_answers(context, problem, source, jobs)?;
        for case in problem
            .plan
            .cases
            .iter_mut()
            .filter(|case| case.answer.is_none())
        {
            case.answer = Some(Data::File(answers.path.join(&case.name)));
        }
        problem.cache_entries.push(Arc::new(answers));
    }
    Ok(())
}

/// A cache entry with the main solution's answer to each case that has none, under the case's name.
fn generate_answers(
    context: &Context<'_>,
    problem: &Problem,
    source: AnswerSource,
    jobs: usize,
) -> Result<Entry> {
    let AnswerSource { solution, mut plan } = source;
    plan.rules.checker_time_limit = problem.plan.rules.checker_time_limit;
    let unanswered = problem.cases().iter().filter(|case| case.answer.is_none());
    plan.cases = unanswered
        .map(|case| Case::new(case.name.clone(), case.input.clone(), None))
        .collect();
    let cases = &plan.cases;

    context.phase(
        &format!("{}: writing answers", problem.id),
        Some(cases.len()),
    );
    let judge = Judge::of_plan(*context, &plan, &problem.package)?;
    let program = build_package_program(
        context,
        "main solution",
        &solution.path,
        solution.language.as_deref(),
        &problem.package,
    )?;
    // The key covers the inputs' content, since a generator need not print the same again.
    let mut key = Digester::new("answers 2");
    key.value(&program.digest());
    for (case, case_key) in cases.iter().zip(judge.case_keys(cases, jobs)?) {
        key.value(&(&case.name, case_key));
    }
    // Like a generator, the solution gets far more than any problem's limits.
    let mut limits = Role::PackageGenerator.limits();
    limits.memory = limits.memory.max(problem.memory_limit());

    context
        .cache
        .get_or_create("answers", key.finish(), |folder| {
            parallel::for_each(
                cases.len(),
                jobs,
                |runner: &mut Option<CaseRunner<'_>>, index| {
                    let case = &cases[index];
                    let runner = runner.get_or_insert_with(|| {
                        CaseRunner::without_memory_figures(&judge, &program)
                    });
                    match runner.answer(case, &limits)? {
                        TrustedOutput::Answer(answer) => {
                            context.step();
                            fs::write(folder.join(&case.name), answer).writing(folder)
                        }
                        TrustedOutput::Failed { verdict, message } => Err(Error::judge(format!(
                            "{}: the main solution {} gets {verdict} on test {}: {message}",
                            problem.id, solution.name, case.name
                        ))
                        .help(FULL_PACKAGE_HELP)),
                    }
                },
            )?;
            // Such answers would accept every program that writes nothing.
            let is_empty = |case: &Case| {
                fs::metadata(folder.join(&case.name)).is_ok_and(|file| file.len() == 0)
            };
            match &problem.plan.rules.output_file {
                Some(file) if cases.iter().all(is_empty) => Err(Error::judge(format!(
                    "{}: the main solution {} writes nothing to {file} on any test",
                    problem.id, solution.name
                ))
                .help(FULL_PACKAGE_HELP)),
                _ => Ok(()),
            }
        })
}
