//! `grade`'s side of a cluster: queues a job for each attempt, and waits for the workers' reports.

use super::address::Address;
use super::chunks::{ChunkedFile, Uploader};
use super::database::Database;
use super::messages::{Job, JobRefusal, JobReport, JobSpec, RELEASE, Requirements};
use super::payload::{ProblemPayload, encode};
use super::queue::{self, HEARTBEAT, JobState, MOST_LOSSES};
use super::waiting;
use crate::base::digest::{Digest, Digester};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::events::Listener;
use crate::base::interrupt;
use crate::base::parallel::lock;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::build::{BuildOptions, with_original_names};
use crate::grade::intake::Attempt;
use crate::grade::{AttemptResult, Backend, Batch, BatchSpec, read_attempt};
use crate::judge::{self, Judgement, Prepared};
use crate::problem::JudgingPlan;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const SHORTEST_POLL_INTERVAL: Duration = Duration::from_millis(30);
/// Asking about many jobs is slow, so we pause this many times as long as the question took.
const PAUSE_PER_POLL_TIME: u32 = 10;
/// How many jobs one statement queues.
const JOBS_PER_INSERT: usize = 200;

pub struct Dispatcher<'a> {
    database: Database<'a>,
    /// With `--fresh`: the ids of the jobs whose old results have been deleted, which must happen
    /// only once. `None` without it.
    refreshed_jobs: Option<Mutex<HashSet<String>>>,
}

struct ClusterBatch<'a> {
    dispatcher: &'a Dispatcher<'a>,
    spec: BatchSpec<'a>,
    uploader: Uploader,
    /// One for each of the batch's problems.
    problems: Vec<PackedProblem>,
}

/// A problem, ready to be sent.
struct PackedProblem {
    payload: ProblemPayload,
    encoded_payload: ChunkedFile,
    /// For each case, a digest of all but the program that decides a run.
    case_keys: Vec<Digest>,
}

/// A job whose result is still awaited.
struct PendingJob {
    /// The digest of `spec`, under which the store keeps the report.
    key: Digest,
    spec: JobSpec,
    /// The index of its problem in the batch.
    problem: usize,
    requirements: Requirements,
    /// The indices of the attempts that are this same program.
    attempts: Vec<usize>,
    /// This grading has seen it unfinished, so its runs count as made and not as reused.
    was_seen_unfinished: bool,
    /// This grading has queued it, and not merely found it in the queue.
    was_queued_here: bool,
}

/// An attempt that has been read.
enum PackedAttempt {
    /// It needs no worker: it is no program, or the store has its result.
    Settled(AttemptResult),
    Job(PendingJob),
}

/// For each of a submission's files, its name in the bundle and its author's name for it. They
/// stay on this machine, so that identical programs are one job.
type FileNames = Vec<(String, String)>;

impl<'a> Dispatcher<'a> {
    /// With `is_fresh`, no result of an earlier grading is taken from the queue.
    pub fn connect(address: &Address, events: Listener<'a>, is_fresh: bool) -> Result<Self> {
        Ok(Self {
            database: Database::open(address, events)?,
            refreshed_jobs: is_fresh.then(Mutex::default),
        })
    }
}

impl Backend for Dispatcher<'_> {
    fn open_batch<'a>(&'a self, spec: BatchSpec<'a>) -> Result<Box<dyn Batch + 'a>> {
        let context = &spec.run.context;
        let mut uploader = Uploader::new(context.cache)?;
        let mut problems: Vec<PackedProblem> = Vec::new();
        for problem in spec.problems {
            let payload = ProblemPayload::of(context, problem, &mut uploader)?;
            let encoded_payload = uploader.add_bytes(&encode(&payload)?)?;
            problems.push(PackedProblem {
                case_keys: payload.case_keys(),
                payload,
                encoded_payload,
            });
        }
        Ok(Box::new(ClusterBatch {
            dispatcher: self,
            spec,
            uploader,
            problems,
        }))
    }
}

impl Batch for ClusterBatch<'_> {
    fn judge(&mut self, attempts: &[&Attempt]) -> Result<Vec<AttemptResult>> {
        let mut results: Vec<Option<AttemptResult>> = vec![None; attempts.len()];
        let mut file_names: Vec<FileNames> = Vec::new();
        let mut pending: HashMap<String, PendingJob> = HashMap::new();
        for (index, attempt) in attempts.iter().enumerate() {
            interrupt::check()?;
            let (packed, names) = self.pack(attempt)?;
            file_names.push(names);
            match packed {
                PackedAttempt::Job(job) => pending
                    .entry(queue::id_of(job.key))
                    .or_insert(job)
                    .attempts
                    .push(index),
                PackedAttempt::Settled(result) => {
                    results[index] = Some(result);
                    self.spec.run.context.step();
                }
            }
        }
        self.await_all(pending, &mut results)?;
        let mut results: Vec<AttemptResult> = results.into_iter().flatten().collect();
        for (result, names) in results.iter_mut().zip(&file_names) {
            if let Some(diagnostics) = &mut result.judgement.diagnostics {
                *diagnostics = with_original_names(names, diagnostics);
            }
        }
        Ok(results)
    }
}

impl ClusterBatch<'_> {
    fn pack(&mut self, attempt: &Attempt) -> Result<(PackedAttempt, FileNames)> {
        let run = self.spec.run;
        let problem = &self.spec.problems[attempt.problem];
        let packed = read_attempt(attempt, problem, |source, options| {
            let options = BuildOptions {
                runs_elsewhere: true,
                ..*options
            };
            judge::pack_submission(&run.context, problem, source, &options)
        });
        let settled =
            |result: AttemptResult| Ok((PackedAttempt::Settled(result), FileNames::new()));
        let mut bundle = match packed {
            Ok(Prepared::Ready(bundle)) => bundle,
            Ok(Prepared::CompileError(why)) => {
                return settled(AttemptResult::compile_error(&problem.plan, &why));
            }
            Err(error) => return settled(AttemptResult::judge_error(&problem.plan, error)?),
        };
        let names = bundle.take_names();
        let packed_problem = &self.problems[attempt.problem];
        let spec = JobSpec {
            problem: packed_problem.encoded_payload.clone(),
            program: self.uploader.add_bytes(&encode(&bundle)?)?,
            build_time_limit: run
                .context
                .config
                .build_time_limit
                .max(problem.package.build_time_limit),
            stop: run.marking.problems[attempt.problem]
                .scoring
                .stop_policy(problem.scoring()),
            original_cases: self.spec.original_cases[attempt.problem],
        };
        let key = Digester::new("job 2").field(RELEASE).value(&spec).finish();
        if let Some(report) = run.store.get::<JobReport>(key) {
            run.counts.add_reused(report.executed + report.reused);
            return Ok((PackedAttempt::Settled(report.result.compacted()), names));
        }
        let required_capabilities = packed_problem
            .payload
            .required_capabilities()
            .into_iter()
            .chain(bundle.required_capabilities())
            .collect();
        let job = PendingJob {
            key,
            spec,
            problem: attempt.problem,
            requirements: Requirements {
                release: RELEASE.to_owned(),
                required_capabilities,
            },
            attempts: Vec::new(),
            was_seen_unfinished: false,
            was_queued_here: false,
        };
        Ok((PackedAttempt::Job(job), names))
    }

    /// Polls the queue until each of the `pending` jobs, which are keyed by their ids, has given its
    /// attempts their `results`. A job that is not in the queue, or no longer, is put there.
    fn await_all(
        &self,
        mut pending: HashMap<String, PendingJob>,
        results: &mut [Option<AttemptResult>],
    ) -> Result<()> {
        let database = &self.dispatcher.database;
        self.forget_old_results(&pending)?;
        let mut next_worker_check = Instant::now() + HEARTBEAT;
        while !pending.is_empty() {
            let asked_at = Instant::now();
            let ids: Vec<&str> = pending.keys().map(String::as_str).collect();
            let mut states =
                database.with_retry(async |connection| queue::states(connection, &ids).await)?;
            let pause =
                (asked_at.elapsed() * PAUSE_PER_POLL_TIME).clamp(SHORTEST_POLL_INTERVAL, HEARTBEAT);
            self.enqueue(
                pending
                    .iter()
                    .filter(|(id, _)| !states.contains_key(*id))
                    .collect(),
            )?;

            let mut waiting: BTreeMap<Requirements, usize> = BTreeMap::new();
            for (id, mut job) in std::mem::take(&mut pending) {
                job.was_queued_here |= !states.contains_key(&id);
                let state = states.remove(&id).unwrap_or(JobState::Waiting);
                if let JobState::Waiting = state {
                    *waiting.entry(job.requirements.clone()).or_default() += 1;
                }
                if let Some(report) = self.final_report(&id, &job, state)? {
                    let result = self.accept(&job, report)?;
                    for &attempt in &job.attempts {
                        results[attempt] = Some(result.clone());
                        self.spec.run.context.step();
                    }
                } else {
                    job.was_seen_unfinished = true;
                    pending.insert(id, job);
                }
            }
            if Instant::now() >= next_worker_check {
                next_worker_check = Instant::now() + HEARTBEAT;
                self.check_workers(&waiting)?;
            }
            interrupt::check()?;
            if !pending.is_empty() {
                std::thread::sleep(pause);
            }
        }
        Ok(())
    }

    /// Under `--fresh`, deletes what earlier gradings have left in the queue for these jobs.
    fn forget_old_results(&self, pending: &HashMap<String, PendingJob>) -> Result<()> {
        let Some(refreshed_jobs) = &self.dispatcher.refreshed_jobs else {
            return Ok(());
        };
        let mut refreshed = lock(refreshed_jobs);
        let ids: Vec<&str> = pending
            .keys()
            .filter(|&id| refreshed.insert(id.clone()))
            .map(String::as_str)
            .collect();
        self.dispatcher
            .database
            .with_retry(async |connection| queue::forget(connection, &ids).await)
    }

    /// Takes back the jobs of silent workers, and says which `waiting` jobs nobody can take.
    fn check_workers(&self, waiting: &BTreeMap<Requirements, usize>) -> Result<()> {
        let database = &self.dispatcher.database;
        let context = &self.spec.run.context;
        database.with_retry(queue::reclaim)?;
        let workers = database.with_retry(queue::living_workers)?;
        context.status(&format!("· {}", counted(workers.len(), "worker")));
        for note in waiting::notes(waiting, &workers, &database.address) {
            context.note(&note);
        }
        Ok(())
    }

    /// Uploads the files of these jobs, each given with its id, and then queues the jobs.
    fn enqueue(&self, mut jobs: Vec<(&String, &PendingJob)>) -> Result<()> {
        let database = &self.dispatcher.database;
        jobs.sort_by_key(|(_, job)| (job.problem, &job.requirements));
        for same_problem in jobs.chunk_by(|(_, one), (_, other)| one.problem == other.problem) {
            let problem = &self.problems[same_problem[0].1.problem];
            self.uploader.upload(
                database,
                problem.payload.files().chain([&problem.encoded_payload]),
            )?;
            let by_queue = same_problem
                .chunk_by(|(_, one), (_, other)| one.requirements == other.requirements);
            for some in by_queue.flat_map(|same_queue| same_queue.chunks(JOBS_PER_INSERT)) {
                self.uploader
                    .upload(database, some.iter().map(|(_, job)| &job.spec.program))?;
                let mut encoded: Vec<(&str, Vec<u8>)> = Vec::new();
                for (id, job) in some {
                    let known_results = self
                        .run_keys(job)
                        .map(|key| self.spec.run.store.get(key))
                        .collect();
                    let job = Job {
                        spec: job.spec.clone(),
                        known_results,
                    };
                    encoded.push((id, serde_json::to_vec(&job).trying("encode a job")?));
                }
                let queue_name = some[0].1.requirements.queue_name();
                database.with_retry(async |connection| {
                    queue::push(connection, &queue_name, &encoded).await
                })?;
            }
        }
        Ok(())
    }

    /// The keys under which the store keeps the job's run on each case.
    fn run_keys(&self, job: &PendingJob) -> impl Iterator<Item = Digest> {
        let program = job.spec.program.digest();
        let case_keys = self.problems[job.problem].case_keys.iter();
        case_keys.map(move |case| {
            Digester::new("run on a cluster 2")
                .value(&(program, case))
                .finish()
        })
    }

    /// The job's report, once it has one that this grading can use.
    fn final_report(
        &self,
        id: &str,
        job: &PendingJob,
        state: JobState,
    ) -> Result<Option<JobReport>> {
        let problem = &self.spec.problems[job.problem];
        let report = match state {
            JobState::Waiting | JobState::Running => return Ok(None),
            JobState::Abandoned => failure_report(
                &problem.plan,
                &format!("{MOST_LOSSES} workers died or stalled while judging it"),
            )?,
            JobState::Done(json) => match serde_json::from_str::<JobReport>(&json) {
                Ok(report) if fits(&report.result.judgement, &problem.plan) => report,
                _ => match serde_json::from_str::<JobRefusal>(&json) {
                    Ok(refusal) => failure_report(&problem.plan, &refusal.reason)?,
                    Err(_) => failure_report(&problem.plan, "a worker's result cannot be read")?,
                },
            },
        };
        let judgement = &report.result.judgement;
        // Under `--fresh`, a job that an earlier grading queued may have carried old results.
        let is_stale =
            self.dispatcher.refreshed_jobs.is_some() && !job.was_queued_here && report.reused > 0;
        if !judgement.has_judge_error() && !is_stale {
            return Ok(Some(report));
        }
        // A judge error is never kept. One that an earlier grading left behind is tried again.
        self.dispatcher
            .database
            .with_retry(async |connection| queue::forget(connection, &[id]).await)?;
        if is_stale || !job.was_seen_unfinished {
            return Ok(None);
        }
        if report.is_problem_broken
            && let Some(why) = &judgement.diagnostics
        {
            return Err(Error::judge(format!(
                "{} cannot be judged {why}",
                problem.id
            )));
        }
        Ok(Some(report))
    }

    /// Stores what may be kept of a final report, counts its runs, and gives its result.
    fn accept(&self, job: &PendingJob, report: JobReport) -> Result<AttemptResult> {
        let run = self.spec.run;
        let judgement = &report.result.judgement;
        if !judgement.has_judge_error() {
            run.store.put(job.key, &report)?;
        }
        for (key, result) in self.run_keys(job).zip(&judgement.cases) {
            if !matches!(result.verdict, Verdict::Skipped | Verdict::JudgeError) {
                run.store.put(key, result)?;
            }
        }
        let all_runs = (report.executed + report.reused) * job.attempts.len() as u64;
        let new_runs = if job.was_seen_unfinished {
            report.executed
        } else {
            0
        };
        run.counts.add_executed(new_runs);
        run.counts.add_reused(all_runs - new_runs);
        Ok(report.result.compacted())
    }
}

/// A judge error in place of the report that no worker could give.
fn failure_report(plan: &JudgingPlan, why: &str) -> Result<JobReport> {
    let error = Error::judge(why).help("look at the workers' logs, and run `grade` again");
    Ok(JobReport {
        result: AttemptResult::judge_error(plan, error)?,
        is_problem_broken: false,
        executed: 0,
        reused: 0,
    })
}

/// Whether a worker's judgement has the plan's cases and groups, so that its indices are safe to use.
fn fits(judgement: &Judgement, plan: &JudgingPlan) -> bool {
    judgement.cases.len() == plan.cases.len()
        && judgement.groups.len() == plan.scoring.groups.len()
        && judgement
            .deciding_case
            .is_none_or(|case| case < plan.cases.len())
}
