//! Derives the time limit of a package that leaves it to its solutions, as the ICPC format does:
//! the slowest time of those that must be fast, times the package's margin, rounded up.

use crate::base::digest::{Digest, Digester};
use crate::base::error::{Error, Fault, Result};
use crate::base::parallel;
use crate::base::stats::round_up;
use crate::base::text::clipped;
use crate::base::units::show_time;
use crate::base::verdict::Verdict;
use crate::build::{Built, Program};
use crate::context::Context;
use crate::judge::{self, Judge, Judgement, Schedule, StopPolicy};
use crate::problem::{Bound, Case, Problem, Solution, TimeLimitSource};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// No accepted solution may take longer on one case.
const LONGEST_RUN: Duration = Duration::from_secs(60);
/// A wrong solution may run for this many times the limit so far, or else it is left out.
const WRONG_SOLUTION_TIME_FACTOR: u32 = 5;

/// How building a solution went.
pub enum SolutionBuild {
    Ready(Box<Program>),
    /// With the compiler's diagnostics.
    CompileError(String),
    /// It could not be built at all, for example for lack of a toolchain.
    Failed(Error),
}

/// What measuring the solutions found.
#[derive(Default)]
pub struct Derivation {
    /// `None` if none of the solutions that would decide it could be measured.
    pub limit: Option<Duration>,
    /// By the solution's index, its judgement on all cases, where measuring gave one.
    pub judgements: Vec<Option<Judgement>>,
    /// The solutions that could not count through no fault of the judge, each with the reason.
    left_out: Vec<String>,
    /// A warning for each solution that the judge failed on, so that the limit may be too low.
    pub faults: Vec<String>,
}

/// What the cache keeps of a derivation.
#[derive(Serialize, Deserialize)]
struct CachedLimit {
    limit: Duration,
    left_out: Vec<String>,
}

/// A solution that the limit must leave room for.
pub struct Candidate<'a> {
    /// Its index among the problem's solutions.
    pub index: usize,
    pub build: &'a SolutionBuild,
}

impl SolutionBuild {
    /// Builds a solution. Only Ctrl-C is an error, so that one solution's trouble stops no other.
    pub fn of(context: &Context<'_>, problem: &Problem, solution: &Solution) -> Result<Self> {
        match judge::build_solution(context, problem, solution) {
            Ok(Built::Program(program)) => Ok(Self::Ready(program)),
            Ok(Built::CompileError(diagnostics)) => Ok(Self::CompileError(diagnostics)),
            Err(error) if error.is_interrupted() => Err(error),
            Err(error) => Ok(Self::Failed(error)),
        }
    }

    /// The error, if the judge failed at a build that this machine should have managed.
    fn judge_fault(&self) -> Option<&Error> {
        match self {
            Self::Failed(error) if error.fault == Fault::Judge && !error.is_unsupported() => {
                Some(error)
            }
            _ => None,
        }
    }
}

/// Whether nobody has stated a time limit, and the package has the means to find one.
pub fn is_derivable(problem: &Problem) -> bool {
    problem.may_derive_time_limit
        && problem.time_limit_source != TimeLimitSource::Declared
        && !problem.cases().is_empty()
        && problem.solutions.iter().any(Solution::bounds_from_below)
}

/// Gives the problem the limit that was measured before, or else measures it.
pub fn derive(context: &Context<'_>, problem: &mut Problem, jobs: usize) -> Result<()> {
    let Derivation {
        limit,
        left_out,
        faults,
        ..
    } = recall_or_measure(context, problem, jobs)?;
    for fault in &faults {
        context.warn(fault);
    }
    let Some(limit) = limit else {
        if !faults.is_empty() {
            return Err(
                Error::judge(format!("cannot find the time limit of {}", problem.id))
                    .help("correct what the warnings name, or give the limit with -t"),
            );
        }
        let cause =
            "it states no time limit, and none of the solutions that would decide it passes here";
        return Err(Error::in_file(&problem.root, cause)
            .help("give the limit with -t; `tribunal verify` says what is wrong with them"));
    };
    problem.derive_time_limit(limit);
    let without = if left_out.is_empty() {
        String::new()
    } else {
        format!(", less {}", left_out.join(", "))
    };
    context.note(&format!(
        "{} states no time limit, so it gets {} from its solutions{without}; -t sets another",
        problem.id,
        show_time(limit),
    ));
    Ok(())
}

fn recall_or_measure(context: &Context<'_>, problem: &Problem, jobs: usize) -> Result<Derivation> {
    let judge = Judge::new(*context, problem)?;
    context.phase("finding the time limit", None);
    let indices = candidate_indices(problem);
    let builds = parallel::map(&indices, jobs, |(), &index| {
        SolutionBuild::of(context, problem, &problem.solutions[index])
    })?;
    let candidates: Vec<Candidate<'_>> = indices
        .iter()
        .zip(&builds)
        .map(|(&index, build)| Candidate { index, build })
        .collect();
    let cached = context
        .cache
        .read_fact(cache_key(&judge, problem, &candidates, jobs)?);
    match cached.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        Some(CachedLimit { limit, left_out }) => Ok(Derivation {
            limit: Some(limit),
            left_out,
            ..Derivation::default()
        }),
        None => measure(&judge, problem, &candidates, jobs),
    }
}

/// The indices of the solutions that the limit must leave room for, the accepted ones first.
pub fn candidate_indices(problem: &Problem) -> Vec<usize> {
    let solutions = &problem.solutions;
    let mut indices: Vec<usize> = (0..solutions.len())
        .filter(|&index| solutions[index].bounds_from_below())
        .collect();
    indices.sort_by_key(|&index| !solutions[index].is_accepted());
    indices
}

/// Runs the `candidates`, which are in the order of [`candidate_indices`]. The limit is cached
/// unless the judge failed on one of them.
pub fn measure(
    judge: &Judge<'_>,
    problem: &Problem,
    candidates: &[Candidate<'_>],
    jobs: usize,
) -> Result<Derivation> {
    let mut derivation = Derivation {
        judgements: vec![None; problem.solutions.len()],
        ..Derivation::default()
    };
    for &Candidate { index, build } in candidates {
        let solution = &problem.solutions[index];
        if let SolutionBuild::Ready(program) = build {
            derivation.judgements[index] =
                derivation.add_solution(judge, problem, solution, program, jobs)?;
        } else if let Some(error) = build.judge_fault() {
            derivation.add_fault(solution, &error.to_string());
        } else {
            derivation
                .left_out
                .push(format!("{} (cannot run here)", solution.name));
        }
    }
    if let Some(limit) = derivation.limit
        && derivation.faults.is_empty()
        && let Ok(bytes) = serde_json::to_vec(&CachedLimit {
            limit,
            left_out: derivation.left_out.clone(),
        })
    {
        judge
            .context
            .cache
            .write_fact(cache_key(judge, problem, candidates, jobs)?, &bytes);
    }
    Ok(derivation)
}

impl Derivation {
    /// Runs one solution on the cases where it must be fast, and raises the limit to fit it.
    /// Returns its judgement if that covers all cases and holds under the limit.
    fn add_solution(
        &mut self,
        judge: &Judge<'_>,
        problem: &Problem,
        solution: &Solution,
        program: &Program,
        jobs: usize,
    ) -> Result<Option<Judgement>> {
        let allowed_time = match self.limit {
            Some(limit) if !solution.is_accepted() => limit * WRONG_SOLUTION_TIME_FACTOR,
            _ => LONGEST_RUN,
        };
        let must_be_fast = |case: &Case| {
            solution
                .bounding(Bound::Lower)
                .any(|expected| expected.covers(&case.name))
        };
        let (plan, other_cases) = problem
            .plan
            .clone()
            .with_time_limit(allowed_time)
            .select_cases(must_be_fast);
        if plan.cases.is_empty() {
            return Ok(None);
        }
        let stop = if solution.is_accepted() {
            StopPolicy::WhenDecided
        } else {
            StopPolicy::RunAll
        };
        let judgement = match judge
            .with_plan(&plan)
            .judge(program, Schedule { jobs, stop })
        {
            Ok(judgement) => judgement,
            Err(error) if error.is_interrupted() => return Err(error),
            Err(error) => {
                self.add_fault(solution, &error.to_string());
                return Ok(None);
            }
        };
        if judgement.has_judge_error() {
            let failed_case = judgement
                .cases
                .iter()
                .find(|case| case.verdict == Verdict::JudgeError);
            let why = failed_case
                .map(|case| &case.message)
                .or(judgement.diagnostics.as_ref());
            self.add_fault(solution, why.map_or("the judge failed", String::as_str));
        }
        if judgement.count(Verdict::TimeLimit) > 0 {
            self.left_out.push(format!(
                "{} (over {})",
                solution.name,
                show_time(allowed_time)
            ));
            return Ok(None);
        }
        if !judgement.has_judge_error() || judgement.count(Verdict::Accepted) > 0 {
            let margins = problem.margins;
            let needed = judgement
                .max_time()
                .div_f64(program.time_factor())
                .mul_f64(margins.accepted);
            self.limit = self.limit.max(Some(round_up(needed, margins.resolution)));
        }
        Ok(other_cases.is_empty().then_some(judgement))
    }

    fn add_fault(&mut self, solution: &Solution, why: &str) {
        let why = clipped(why.lines().next().unwrap_or_default(), 300);
        self.faults.push(format!(
            "the time limit may be too low, as {} could not be measured: {why}",
            solution.name
        ));
    }
}

/// A digest of all that the derived limit depends on.
fn cache_key(
    judge: &Judge<'_>,
    problem: &Problem,
    candidates: &[Candidate<'_>],
    jobs: usize,
) -> Result<Digest> {
    let mut digester = Digester::new("time limit 3");
    digester.value(&problem.margins);
    for &Candidate { index, build } in candidates {
        let solution = &problem.solutions[index];
        let program = match build {
            SolutionBuild::Ready(program) => Some(program.digest()),
            _ => None,
        };
        // A judge's fault gets its own key, so that it is reported, and not hidden by a limit that
        // was cached while the language was not installed.
        digester.value(&(&solution.name, program, build.judge_fault().is_some()));
        for expected in &solution.expectations {
            digester.value(&(
                expected.bound,
                expected.scope.as_ref().map(|scope| scope.glob().glob()),
            ));
        }
    }
    digester.value(&judge.case_keys(problem.cases(), jobs)?);
    Ok(digester.finish())
}
