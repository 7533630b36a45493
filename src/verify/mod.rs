//! Checks that a problem is sound: its inputs are valid, its answers are right, and each of its
//! solutions gets the verdicts that the package expects of it.

mod against_spec;
mod cases;
mod checksums;
mod expectations;
mod findings;
pub mod hack;
mod outputs;
mod solutions;

pub use findings::Findings;
pub use solutions::SolutionCheck;

use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::judge::{Judge, Judgement};
use crate::prepare::time_limit::{self, Candidate, SolutionBuild};
use crate::problem::{ExampleOutput, Problem};
use hack::Hacking;

/// The result of verifying one problem.
pub struct Verification {
    /// With its time limit derived, if it stated none.
    pub problem: Problem,
    pub findings: Findings,
    /// One for each of the problem's solutions.
    pub solutions: Vec<SolutionCheck>,
    /// What `--hack` has found. Each counterexample is among the `findings` too.
    pub hacking: Option<Hacking>,
}

impl Verification {
    pub fn add_hacking(&mut self, hacking: Hacking) {
        for counterexample in &hacking.counterexamples {
            let list = if counterexample.is_fault() {
                &mut self.findings.faults
            } else {
                &mut self.findings.warnings
            };
            list.push(counterexample.in_words());
        }
        self.findings.faults.extend(hacking.failure.clone());
        self.findings.warnings.extend_from_slice(&hacking.warnings);
        self.hacking = Some(hacking);
    }

    /// Turns every warning into a fault, and so too little margin under the time limit.
    pub fn make_strict(&mut self) {
        let Findings {
            faults, warnings, ..
        } = &mut self.findings;
        faults.append(warnings);
        let required = self.problem.margins.accepted;
        for (solution, check) in self.problem.solutions.iter().zip(&self.solutions) {
            if let Some(margin) = check.margin
                && solution.bounds_from_below()
                && (1.0..required).contains(&margin)
            {
                faults.push(format!("the time limit is only {margin:.1} times the time of {}, and should be {required}", solution.name));
            }
        }
    }

    /// Whether nothing is wrong. Warnings do not count.
    pub fn is_ok(&self) -> bool {
        self.findings.faults.is_empty() && self.solutions.iter().all(|check| check.fault.is_none())
    }
}

pub fn verify(context: Context<'_>, loaded: Problem, jobs: usize) -> Result<Verification> {
    loaded.require_cases()?;
    let build_steps = loaded.solutions.len() + loaded.cases().len() + loaded.invalid_inputs.len();
    context.phase(&format!("{}: building", loaded.id), Some(build_steps));
    let build_programs = || {
        let mut judge = Judge::new(context, &loaded)?;
        let expectations = loaded
            .solutions
            .iter()
            .flat_map(|solution| &solution.expectations);
        let promised: Vec<String> = expectations
            .filter_map(|expected| expected.message.clone())
            .collect();
        judge.keep_in_messages(&promised);
        let builds = parallel::map(&loaded.solutions, jobs, |(), solution| {
            solutions::build(&context, &loaded, solution)
        })?;
        Ok::<_, Error>((judge, builds))
    };
    // Nothing is timed yet, and side by side neither leaves a core idle.
    let (findings, programs) = parallel::both(
        jobs,
        || cases::inspect(context, &loaded, jobs),
        build_programs,
    );
    let mut findings = findings?;
    let (judge, builds) = programs?;
    let example_faults = parallel::map(&loaded.example_outputs, jobs, |(), example| {
        example_fault(&judge, example)
    })?;
    findings.faults.extend(example_faults.into_iter().flatten());
    findings
        .faults
        .extend(checksums::mismatches(&loaded, jobs)?);
    outputs::inspect(&judge, &loaded, &mut findings)?;

    context.phase(
        &format!("{}: judging", loaded.id),
        Some(loaded.cases().len() * loaded.solutions.len()),
    );
    let mut problem = loaded.clone();
    let measured = derive_time_limit(&judge, &mut problem, &builds, &mut findings, jobs)?;
    let judge = judge.with_plan(&problem.plan);
    let mut checks: Vec<SolutionCheck> = Vec::new();
    for ((solution, build), judgement) in problem.solutions.iter().zip(&builds).zip(measured) {
        checks.push(solutions::check(
            &judge, &problem, solution, build, judgement, jobs,
        )?);
    }
    add_overall_findings(&problem, &checks, &mut findings);
    Ok(Verification {
        problem,
        findings,
        solutions: checks,
        hacking: None,
    })
}

/// Measures the time limit afresh, if the problem states none. For each solution it returns the
/// judgement that this gave, if any, so that the solution need not be run again.
fn derive_time_limit(
    judge: &Judge<'_>,
    problem: &mut Problem,
    builds: &[SolutionBuild],
    findings: &mut Findings,
    jobs: usize,
) -> Result<Vec<Option<Judgement>>> {
    if !time_limit::is_derivable(problem) {
        return Ok(vec![None; builds.len()]);
    }
    let candidate = |index: usize| Candidate {
        index,
        build: &builds[index],
    };
    let candidates: Vec<Candidate<'_>> = time_limit::candidate_indices(problem)
        .into_iter()
        .map(candidate)
        .collect();
    let derivation = time_limit::measure(judge, problem, &candidates, jobs)?;
    findings.warnings.extend(derivation.faults);
    if let Some(limit) = derivation.limit {
        problem.derive_time_limit(limit);
    }
    Ok(derivation.judgements)
}

/// How the checker misjudges an output that the package gives as valid or invalid, if it does.
fn example_fault(judge: &Judge<'_>, example: &ExampleOutput) -> Result<Option<String>> {
    let name = &example.case.name;
    let expected = if example.is_valid {
        Verdict::Accepted
    } else {
        Verdict::WrongAnswer
    };
    let (verdict, message) = judge.check_example(example)?;
    Ok(if verdict == expected {
        None
    } else if verdict == Verdict::Accepted {
        Some(format!("{name}.out is accepted, and should not be"))
    } else {
        Some(format!("{name}.out gets {verdict}: {message}"))
    })
}

/// Adds what can be said only once all solutions have been judged.
fn add_overall_findings(problem: &Problem, checks: &[SolutionCheck], findings: &mut Findings) {
    let mut has_run_an_accepted_solution = false;
    for (solution, check) in problem.solutions.iter().zip(checks) {
        if check.fault.is_none() {
            findings.warnings.extend(expectations::score_shortfall(
                problem.scoring(),
                solution,
                &check.judgement,
            ));
        }
        has_run_an_accepted_solution |=
            solution.is_accepted() && check.judgement.verdict != Verdict::Skipped;
    }
    if !has_run_an_accepted_solution {
        let fault = "there is no accepted solution to check the answers with; add one under submissions/accepted/";
        findings.faults.push(fault.to_owned());
    }
}
