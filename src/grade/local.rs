//! The backend that judges attempts on this machine, each on one core, through the store.

use super::attempt_result::AttemptResult;
use super::attempt_source::build_attempt;
use super::backend::{Backend, Batch, BatchSpec};
use super::build_order::BuildOrder;
use super::case_files::{KeyedCases, changed_case_error};
use super::intake::Attempt;
use super::run::GradingRun;
use crate::base::digest::{Digest, Digester};
use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::base::parallel::{self, lock};
use crate::base::verdict::Verdict;
use crate::build::Program;
use crate::judge::{CaseResult, Judge, Prepared, ResultCache};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub struct ThisMachine;

struct LocalBatch<'a> {
    spec: BatchSpec<'a>,
    /// One for each problem.
    judges: Vec<Judge<'a>>,
    /// One for each problem.
    cases: Vec<KeyedCases>,
    /// By a program's digest and a problem's index. Identical programs take turns under the lock,
    /// so that the second finds the first one's results in the store.
    program_locks: Mutex<HashMap<(Digest, usize), ProgramLock>>,
    /// Whether enough of the attempts in hand include a header to repay precompiling it at once.
    precompiles_now: bool,
}

type ProgramLock = Arc<Mutex<()>>;

/// The stored runs of one program on one problem.
struct StoredRuns<'a> {
    run: &'a GradingRun<'a>,
    judge: &'a Judge<'a>,
    cases: &'a KeyedCases,
    program: Digest,
    /// An error that ends the whole grading, unlike the judge's failure on one submission.
    fatal_error: Mutex<Option<Error>>,
}

impl Backend for ThisMachine {
    fn open_batch<'a>(&'a self, spec: BatchSpec<'a>) -> Result<Box<dyn Batch + 'a>> {
        let mut judges: Vec<Judge<'a>> = Vec::new();
        let mut cases: Vec<KeyedCases> = Vec::new();
        for problem in spec.problems {
            let judge = Judge::new(spec.context_for_cases, problem)?;
            cases.push(KeyedCases::new(&judge, spec.run.jobs)?);
            judges.push(judge);
        }
        Ok(Box::new(LocalBatch {
            spec,
            judges,
            cases,
            program_locks: Mutex::default(),
            precompiles_now: false,
        }))
    }
}

impl Batch for LocalBatch<'_> {
    fn judge(&mut self, attempts: &[&Attempt]) -> Result<Vec<AttemptResult>> {
        let run = self.spec.run;
        let order = BuildOrder::of(attempts, &run.context.config.languages);
        self.precompiles_now = order.precompiles;
        let mut results = parallel::map(&order.indices, run.jobs, |(), &index| {
            let attempt = attempts[index];
            interrupt::check()?;
            run.context
                .status(&run.intake.contestants[attempt.contestant].name);
            let result = self.judge_with_retry(attempt)?;
            run.context.step();
            Ok((index, result.compacted().judged_by(&run.context, None)))
        })?;
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

impl LocalBatch<'_> {
    /// An error such as a build deleted from the cache or a killed sandbox is gone once everything
    /// has been built and started again. The runs so far are in the store, so that costs little.
    fn judge_with_retry(&self, attempt: &Attempt) -> Result<AttemptResult> {
        let first = self.build_and_judge(&self.judges[attempt.problem], attempt)?;
        let judgement = &first.judgement;
        let has_ended_in_error =
            judgement.verdict == Verdict::JudgeError && judgement.diagnostics.is_some();
        if !has_ended_in_error {
            return Ok(first);
        }
        let problem = &self.spec.problems[attempt.problem];
        match Judge::new(self.spec.context_for_cases, problem) {
            Ok(judge) => self.build_and_judge(&judge, attempt),
            Err(error) => AttemptResult::judge_error(&problem.plan, error),
        }
    }

    fn build_and_judge(&self, judge: &Judge<'_>, attempt: &Attempt) -> Result<AttemptResult> {
        let problem = &self.spec.problems[attempt.problem];
        match build_attempt(
            &self.spec.context_for_cases,
            problem,
            attempt,
            self.precompiles_now,
        ) {
            Ok(Prepared::Ready(program)) => self.judge_program(judge, attempt.problem, &program),
            Ok(Prepared::CompileError(diagnostics)) => {
                Ok(AttemptResult::compile_error(&problem.plan, &diagnostics))
            }
            Err(error) => AttemptResult::judge_error(&problem.plan, error),
        }
    }

    /// Judges `program` on the problem at index `problem`, which is that of `judge`.
    fn judge_program(
        &self,
        judge: &Judge<'_>,
        problem: usize,
        program: &Program,
    ) -> Result<AttemptResult> {
        let run = self.spec.run;
        let digest = program.digest();
        let program_lock = lock(&self.program_locks)
            .entry((digest, problem))
            .or_default()
            .clone();
        let _our_turn = lock(&program_lock);
        let stored = StoredRuns {
            run,
            judge,
            cases: &self.cases[problem],
            program: digest,
            fatal_error: Mutex::default(),
        };
        let stop = run.marking.problems[problem]
            .scoring
            .stop_policy(&judge.plan.scoring);
        let result = AttemptResult::of_program(
            judge,
            program,
            stop,
            self.spec.original_cases[problem],
            &stored,
        )?;
        match lock(&stored.fatal_error).take() {
            Some(error) => Err(error),
            None => Ok(result),
        }
    }
}

impl StoredRuns<'_> {
    fn key(&self, case: usize) -> Digest {
        Digester::new("run 2")
            .value(&(self.program, self.cases.key(case)))
            .finish()
    }

    /// Passes `error` on, and has it end the grading.
    fn fatal(&self, error: Error) -> Error {
        *lock(&self.fatal_error) = Some(error.clone());
        error
    }
}

impl ResultCache for StoredRuns<'_> {
    fn is_under_load(&self) -> bool {
        self.run.jobs > 1
    }

    fn get(&self, case: usize) -> Option<CaseResult> {
        let result = self.run.store.get(self.key(case))?;
        self.run.counts.add_reused(1);
        Some(result)
    }

    fn run_and_keep(
        &self,
        case: usize,
        run: &mut dyn FnMut() -> Result<CaseResult>,
    ) -> Result<CaseResult> {
        let Some(result) = self.cases.while_unchanged(self.judge, case, run) else {
            interrupt::check()?;
            return Err(self.fatal(changed_case_error(&self.judge.plan.cases[case])));
        };
        let mut result = result?;
        self.run.counts.add_executed(1);
        result.shorten();
        // A judge error is never stored, so that the next grading tries again.
        if result.verdict != Verdict::JudgeError {
            self.run
                .store
                .put(self.key(case), &result)
                .map_err(|error| self.fatal(error))?;
        }
        Ok(result)
    }
}
