//! A worker: takes the jobs that it has the toolchains for, until it is told to stop.
//!
//! Each of its slots is a thread that judges one job at a time. One more thread sends heartbeats,
//! without which the queue gives the worker's jobs to others.

use super::address::Address;
use super::database::{Database, SqlResult};
use super::fetched_job::FetchedJob;
use super::messages::{JobRefusal, RELEASE, Requirements, WorkerProfile};
use super::problem_cache::ProblemCache;
use super::queue::{self, HEARTBEAT, LEASE, MOST_LOSSES, QueueClient, TakenJob};
use crate::base::error::{Error, ErrorKind, Result, ResultExt};
use crate::base::events::Event;
use crate::base::interrupt;
use crate::base::parallel::{self, lock};
use crate::base::units::{counted, show_time};
use crate::build::{self, SourceBundle};
use crate::context::Context;
use sqlx::PgConnection;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// An idle worker polls the queue at intervals that grow from the first of these to the second.
const SHORTEST_POLL_INTERVAL: Duration = Duration::from_millis(20);
const LONGEST_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A job that makes no progress for this long, which is more than any build takes, hangs.
const WATCHDOG_TIMEOUT: Duration = Duration::from_secs(900);
/// The watchdog also allows this many times a case's time limit, for wall time, retries and reruns.
const WATCHDOG_TIME_LIMITS: u32 = 40;

pub struct Worker<'a> {
    context: Context<'a>,
    /// How many jobs it judges at once.
    slots: usize,
    profile: Mutex<WorkerProfile>,
    client: QueueClient,
    database: Database<'a>,
    problems: ProblemCache,
    /// Only the slot that holds this lock may take a job.
    poller: Mutex<Poller>,
    /// The ids of the jobs in hand, each with the time by which it must next show progress.
    watchdogs: Mutex<HashMap<String, Instant>>,
    /// A slot has ended with an error, so the others take no more jobs.
    has_failed: AtomicBool,
    jobs_judged: AtomicU64,
}

/// What the slots remember between two looks at the queue.
#[derive(Default)]
struct Poller {
    /// The queues that had a job for us when we last looked.
    queues: Vec<String>,
    /// A reply was lost, so the queue may think that we hold a job of which we know nothing.
    may_hold_unknown_job: bool,
}

/// A job that a slot has taken.
struct SlotJob<'a> {
    job: TakenJob,
    /// A job that a worker was lost on runs alone, so that if it is the cause, no other job is
    /// blamed with it. Holding the poller's lock keeps the other slots from taking one.
    _alone: Option<MutexGuard<'a, Poller>>,
}

impl<'a> Worker<'a> {
    /// Connects and registers under `name`.
    pub fn connect(
        address: &Address,
        context: Context<'a>,
        name: String,
        slots: usize,
    ) -> Result<Self> {
        let database = Database::open(address, context.events)?;
        let profile = WorkerProfile {
            name,
            release: RELEASE.to_owned(),
            capabilities: SourceBundle::host_capabilities(&context),
        };
        let client = QueueClient::new(&profile.name);
        database.with_retry(async |connection| client.heartbeat(connection, &profile).await)?;
        Ok(Self {
            context,
            slots,
            profile: Mutex::new(profile),
            client,
            database,
            problems: ProblemCache::default(),
            poller: Mutex::default(),
            watchdogs: Mutex::default(),
            has_failed: AtomicBool::new(false),
            jobs_judged: AtomicU64::new(0),
        })
    }

    pub fn profile(&self) -> WorkerProfile {
        lock(&self.profile).clone()
    }

    /// Serves until SIGTERM has drained it or Ctrl-C stops it, and tells how many jobs it has judged.
    pub fn serve(&self) -> Result<u64> {
        // Heartbeats have a connection of their own, so that a long download cannot delay them.
        let mut heartbeat_database =
            Database::unconnected(&self.database.address, self.context.events)?;
        heartbeat_database.timeout = LEASE / 3;
        let served = std::thread::scope(|scope| {
            let (still_serving, end_of_serving) = mpsc::channel::<()>();
            scope.spawn(move || self.send_heartbeats(&heartbeat_database, &end_of_serving));
            let served = parallel::for_each(self.slots, self.slots, |(), _| {
                self.serve_slot()
                    .inspect_err(|_| self.has_failed.store(true, Relaxed))
            });
            drop(still_serving);
            served
        });
        // If this fails, the lease running out does the same a little later.
        let _ = self
            .database
            .try_once(async |connection| self.client.leave(connection).await);
        served.map(|()| self.jobs_judged.load(Relaxed))
    }

    /// Returns once the sender of `end_of_serving` is dropped.
    fn send_heartbeats(&self, database: &Database<'_>, end_of_serving: &Receiver<()>) {
        while end_of_serving.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
            if interrupt::is_draining() {
                self.context
                    .note("finishing the jobs in hand; another SIGTERM hands them back");
            }
            // A worker that hangs falls silent, so that its jobs go to another.
            if !self.has_hung_job() {
                let _ = database.try_once(async |connection| {
                    self.client.heartbeat(connection, &self.profile()).await
                });
            }
        }
    }

    fn serve_slot(&self) -> Result<()> {
        while let Some(SlotJob { job, _alone }) = self.next_job()? {
            if job.losses >= MOST_LOSSES {
                self.database.with_retry(async |connection| {
                    self.client.finish(connection, &job, None).await
                })?;
            } else if let Err(error) = self.judge(&job) {
                // Without a loss against it, a job that ends every worker would go round for ever.
                if !error.is_interrupted() {
                    let _ = self
                        .database
                        .try_once(async |connection| self.client.give_up(connection, &job).await);
                }
                return Err(error);
            }
            lock(&self.watchdogs).remove(&job.id);
        }
        Ok(())
    }

    /// Fetches and judges a job, and reports its result or hands it back.
    fn judge(&self, job: &TakenJob) -> Result<()> {
        let began = Instant::now();
        let database = &self.database;
        let fetched =
            match FetchedJob::fetch(&job.payload, &self.problems, database, self.context.cache) {
                Ok(Some(fetched)) => fetched,
                Ok(None) => {
                    return database
                        .with_retry(async |connection| self.client.discard(connection, job).await);
                }
                Err(error) if error.kind == ErrorKind::Unsupported => {
                    return self.refuse(job, &error);
                }
                Err(error) => return Err(error),
            };
        let problem_id = &fetched.problem.id;
        let rules = &fetched.problem.plan.rules;
        self.log(job, &format!("{problem_id}: judging"));
        let events = |event: Event<'_>| {
            self.reset_watchdog(job, rules.time_limit * rules.max_passes);
            if let Event::Warning(_) = event {
                (self.context.events)(event);
            }
        };
        let context = Context {
            events: &events,
            ..self.context
        };
        let judge = || fetched.judge(context, &self.profile().name, self.slots > 1);
        let mut report = judge()?;
        // The SIGTERM that drains us may have gone to the submission too, and made it fail.
        if interrupt::is_draining() && report.result.judgement.deciding_case.is_some() {
            report = judge()?;
        }
        let judgement = &report.result.judgement;
        if judgement.has_judge_error()
            && self.drop_broken_languages(&fetched.required_capabilities)?
        {
            return database
                .with_retry(async |connection| self.client.release(connection, job).await);
        }

        let json = serde_json::to_string(&report).trying("encode a result")?;
        let was_in_time = database.with_retry(async |connection| {
            self.client.finish(connection, job, Some(&json)).await
        })?;
        let runs = counted(report.executed as usize, "run");
        let mut summary = format!(
            "{problem_id}: {}, {runs} in {}",
            judgement.verdict,
            show_time(began.elapsed())
        );
        if was_in_time {
            self.jobs_judged.fetch_add(1, Relaxed);
        } else {
            summary += "; too late, as the job was taken back";
        }
        self.log(job, &summary);
        Ok(())
    }

    /// Ends a job that cannot be decoded. Handing it back would only pass it to the next worker.
    fn refuse(&self, job: &TakenJob, error: &Error) -> Result<()> {
        let reason = error.to_string();
        self.log(job, &reason);
        let json = serde_json::to_string(&JobRefusal { reason }).trying("encode a result")?;
        self.database.with_retry(async |connection| {
            self.client.finish(connection, job, Some(&json)).await
        })?;
        Ok(())
    }

    /// Stops offering those of the required languages that cannot build even an empty program,
    /// and tells whether there were any.
    fn drop_broken_languages(&self, required_capabilities: &[String]) -> Result<bool> {
        let mut is_any_broken = false;
        for language in required_capabilities
            .iter()
            .flat_map(|id| self.context.config.languages.named(id))
        {
            let Err(error) = build::build_smoke_test(&self.context, language) else {
                continue;
            };
            interrupt::check()?;
            self.context
                .warn(&format!("no more {} jobs are taken: {error}", language.id));
            lock(&self.profile).capabilities.remove(&language.id);
            self.database.with_retry(async |connection| {
                self.client
                    .publish_profile(connection, &self.profile())
                    .await
            })?;
            is_any_broken = true;
        }
        Ok(is_any_broken)
    }

    /// Polls until there is a job for this slot. `None` once it is time to stop.
    fn next_job(&self) -> Result<Option<SlotJob<'_>>> {
        let mut poller = lock(&self.poller);
        let mut interval = SHORTEST_POLL_INTERVAL;
        let mut next_reclaim = Instant::now() + HEARTBEAT;
        while !interrupt::is_draining() && !self.has_failed.load(Relaxed) {
            interrupt::check()?;
            if self.has_hung_job() {
                self.context
                    .warn("a job hangs, so no more are taken; restart this worker");
                break;
            }
            let taken = self.database.try_once(async |connection| {
                if poller.may_hold_unknown_job {
                    self.release_unknown_jobs(connection).await?;
                }
                if Instant::now() > next_reclaim {
                    next_reclaim = Instant::now() + HEARTBEAT;
                    queue::reclaim(connection).await?;
                }
                self.take_job(connection, &mut poller.queues).await
            });
            poller.may_hold_unknown_job = taken.is_err();
            match taken {
                Ok(Some(job)) => return Ok(self.assign(job, poller)),
                Ok(None) => std::thread::sleep(interval),
                // During a long pause our own row was pruned. The next heartbeat restores it.
                Err(cause)
                    if cause
                        .as_database_error()
                        .is_some_and(|error| error.is_foreign_key_violation()) => {}
                Err(cause) => self.database.backoff(&cause)?,
            }
            interval = interval.mul_f64(1.2).min(LONGEST_POLL_INTERVAL);
        }
        Ok(None)
    }

    /// Hands back whatever the queue thinks that we hold and we do not.
    async fn release_unknown_jobs(&self, connection: &mut PgConnection) -> SqlResult<()> {
        let in_hand: Vec<String> = lock(&self.watchdogs).keys().cloned().collect();
        self.client.heartbeat(connection, &self.profile()).await?;
        self.client.release_all_but(connection, &in_hand).await
    }

    /// Takes a job from the last of `queues` that has one, dropping those that are empty. With no
    /// queues left it asks which have jobs waiting.
    async fn take_job(
        &self,
        connection: &mut PgConnection,
        queues: &mut Vec<String>,
    ) -> SqlResult<Option<TakenJob>> {
        if queues.is_empty() {
            *queues = queue::busy_queues(connection).await?;
        }
        queues.retain(|name| self.can_serve(name));
        while let Some(name) = queues.last() {
            if let Some(job) = self.client.take(connection, name).await? {
                return Ok(Some(job));
            }
            queues.pop();
        }
        Ok(None)
    }

    /// Starts the job's watchdog, after waiting for the other slots if it must run alone. `None` if
    /// the worker has to stop meanwhile.
    fn assign<'s>(&self, job: TakenJob, poller: MutexGuard<'s, Poller>) -> Option<SlotJob<'s>> {
        let runs_alone = job.losses > 0;
        while runs_alone && !lock(&self.watchdogs).is_empty() {
            if self.has_failed.load(Relaxed) || self.has_hung_job() {
                return None;
            }
            std::thread::sleep(SHORTEST_POLL_INTERVAL);
        }
        self.reset_watchdog(&job, Duration::ZERO);
        Some(SlotJob {
            job,
            _alone: runs_alone.then_some(poller),
        })
    }

    /// Whether we meet the requirements that the name of a queue states.
    fn can_serve(&self, queue_name: &str) -> bool {
        let Some(requirements) = Requirements::of_queue(queue_name) else {
            return false;
        };
        if requirements.release != RELEASE {
            let theirs = &requirements.release;
            self.context.warn(&format!(
                "jobs from release {theirs} are refused, as this worker is {RELEASE}"
            ));
        }
        requirements.are_met_by(&lock(&self.profile))
    }

    /// Notes that `job` has made progress. `case_time_limit` is that of all passes of one case.
    fn reset_watchdog(&self, job: &TakenJob, case_time_limit: Duration) {
        let deadline = Instant::now() + WATCHDOG_TIMEOUT + case_time_limit * WATCHDOG_TIME_LIMITS;
        lock(&self.watchdogs).insert(job.id.clone(), deadline);
    }

    fn has_hung_job(&self) -> bool {
        lock(&self.watchdogs)
            .values()
            .any(|deadline| *deadline < Instant::now())
    }

    fn log(&self, job: &TakenJob, text: &str) {
        (self.context.events)(Event::Log(&format!("{} {text}", job.id)));
    }
}
