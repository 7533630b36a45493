//! The job queue, which is apalis's: it hands each job to one worker, and takes it back from a
//! silent one. Every operation is a single statement, so a stalled client holds no lock.

use super::database::{SqlResult, into_sql_error};
use super::messages::WorkerProfile;
use crate::base::digest::Digest;
use apalis_core::task::builder::TaskBuilder;
use apalis_core::task::status::Status;
use apalis_core::task::task_id::TaskId;
use apalis_core::worker::context::WorkerContext;
use apalis_postgres::{Config, queries};
use serde_json::Value;
use sqlx::PgConnection;
use std::collections::HashMap;
use std::time::Duration;
use ulid::Ulid;

/// How often a worker says that it is alive.
pub const HEARTBEAT: Duration = Duration::from_secs(2);
/// A worker that is silent for this long loses its jobs.
pub const LEASE: Duration = Duration::from_secs(15);
/// A job that has been taken back this often is not tried again.
pub const MOST_LOSSES: usize = 3;
/// All workers are of one type, so that one heartbeat covers the jobs of every queue.
const WORKER_TYPE: &str = "tribunal";

/// A job that the queue has handed to this worker.
pub struct TakenJob {
    pub id: String,
    /// The `Job`, as JSON.
    pub payload: Vec<u8>,
    /// How many workers have died or stalled on it.
    pub losses: usize,
}

/// Where a job stands, as the dispatcher sees it.
pub enum JobState {
    Waiting,
    Running,
    /// Too many workers have died on it.
    Abandoned,
    /// With the worker's `JobReport`, as JSON.
    Done(String),
}

/// A job's id: its digest, cut to the 128 bits of the ULID that apalis wants.
pub fn id_of(digest: Digest) -> String {
    Ulid::from_bytes(digest.as_bytes().first_chunk().copied().unwrap_or_default()).to_string()
}

fn task_id(id: &str) -> SqlResult<TaskId> {
    Ulid::from_string(id)
        .map(TaskId::from_ulid)
        .map_err(|cause| sqlx::Error::Decode(cause.into()))
}

/// Each job is its id and payload. Those that are there already are left alone.
pub async fn push(
    connection: &mut PgConnection,
    queue: &str,
    jobs: &[(&str, Vec<u8>)],
) -> SqlResult<()> {
    // The server's clock, since a job is held back until its time has come.
    let (now, present): (i64, Vec<String>) = sqlx::query_as(
        "SELECT extract(epoch FROM now())::bigint - 1, array(SELECT id FROM apalis.jobs WHERE id = ANY($1))",
    )
    .bind(jobs.iter().map(|(id, _)| *id).collect::<Vec<&str>>())
    .fetch_one(&mut *connection)
    .await?;
    let task = |(id, payload): &(&str, Vec<u8>)| {
        Ok(TaskBuilder::new(payload.clone())
            .task_id(task_id(id)?)
            .run_at_timestamp(now as u64)
            .build())
    };
    let tasks = jobs
        .iter()
        .filter(|(id, _)| !present.iter().any(|other| other == id))
        .map(task)
        .collect::<SqlResult<_>>()?;
    queries::push_tasks(connection, queue, tasks)
        .await
        .map_err(into_sql_error)
}

/// By its id, the state of each of these jobs that exists.
pub async fn states(
    connection: &mut PgConnection,
    ids: &[&str],
) -> SqlResult<HashMap<String, JobState>> {
    const STATES: &str =
        "SELECT id, status, attempts, last_result ->> 'Ok' FROM apalis.jobs WHERE id = ANY($1)";
    let rows: Vec<(String, String, i32, Option<String>)> = sqlx::query_as(STATES)
        .bind(ids)
        .fetch_all(connection)
        .await?;
    let mut states: HashMap<String, JobState> = HashMap::new();
    for (id, status, losses, result) in rows {
        let state = match (status.as_str(), result) {
            ("Done", Some(result)) => JobState::Done(result),
            // To apalis, a job is `Queued` once a worker has taken it.
            ("Queued", _) => JobState::Running,
            ("Pending", _) if (losses as usize) < MOST_LOSSES => JobState::Waiting,
            _ => JobState::Abandoned,
        };
        states.insert(id, state);
    }
    Ok(states)
}

/// Deletes jobs that are over, so that they can be queued afresh.
pub async fn forget(connection: &mut PgConnection, ids: &[&str]) -> SqlResult<()> {
    const FORGET: &str = "DELETE FROM apalis.jobs WHERE id = ANY($1) AND status <> 'Queued' AND (status <> 'Pending' OR attempts >= $2)";
    sqlx::query(FORGET)
        .bind(ids)
        .bind(MOST_LOSSES as i32)
        .execute(connection)
        .await
        .map(drop)
}

/// Takes back the jobs of silent workers, unless the server has only just started, so that no
/// heartbeat could have reached it yet.
pub async fn reclaim(connection: &mut PgConnection) -> SqlResult<()> {
    let has_settled =
        sqlx::query_scalar("SELECT now() - pg_postmaster_start_time() > $1").bind(HEARTBEAT * 3);
    if has_settled.fetch_one(&mut *connection).await? {
        queries::reenqueue_orphaned(connection, WORKER_TYPE, LEASE.as_secs())
            .await
            .map_err(into_sql_error)?;
    }
    Ok(())
}

/// The workers that have sent a heartbeat within the lease.
pub async fn living_workers(connection: &mut PgConnection) -> SqlResult<Vec<WorkerProfile>> {
    const LIVING: &str = "SELECT profile FROM tribunal.workers JOIN apalis.workers USING (id) WHERE last_seen > now() - $1";
    let profiles: Vec<String> = sqlx::query_scalar(LIVING)
        .bind(LEASE)
        .fetch_all(connection)
        .await?;
    Ok(profiles
        .iter()
        .filter_map(|profile| serde_json::from_str(profile).ok())
        .collect())
}

/// The queues that have a job waiting. It steps through the index from one name to the next.
pub async fn busy_queues(connection: &mut PgConnection) -> SqlResult<Vec<String>> {
    const BUSY: &str = "
        WITH RECURSIVE queues (name) AS (
            SELECT ''::text UNION ALL
            SELECT (SELECT min(job_type) FROM apalis.jobs WHERE status = 'Pending' AND job_type > name)
            FROM queues WHERE name IS NOT NULL)
        SELECT name FROM queues WHERE name LIKE 'tribunal %'";
    sqlx::query_scalar(BUSY).fetch_all(connection).await
}

/// One worker's identity in the queue, through which it takes, finishes and hands back jobs.
pub struct QueueClient(WorkerContext);

impl QueueClient {
    /// Two workers may share a `name`, so a random part is added to it.
    pub fn new(name: &str) -> Self {
        Self(WorkerContext::new(&format!("{name} {}", Ulid::generate())))
    }

    /// Says that the worker is alive, and registers it if the queue does not know it.
    pub async fn heartbeat(
        &self,
        connection: &mut PgConnection,
        profile: &WorkerProfile,
    ) -> SqlResult<()> {
        match queries::keep_alive(connection, WORKER_TYPE, &self.0).await {
            Err(apalis_postgres::Error::WorkerOutOfSync) => {}
            known => return known.map_err(into_sql_error),
        }
        let mut transaction = sqlx::Connection::begin(connection).await?;
        queries::register_worker(
            &mut *transaction,
            WORKER_TYPE,
            &self.0,
            &Default::default(),
            WORKER_TYPE,
        )
        .await
        .map_err(into_sql_error)?;
        queries::keep_alive(&mut *transaction, WORKER_TYPE, &self.0)
            .await
            .map_err(into_sql_error)?;
        self.publish_profile(&mut transaction, profile).await?;
        transaction.commit().await
    }

    /// Tells dispatchers what the worker can do.
    pub async fn publish_profile(
        &self,
        connection: &mut PgConnection,
        profile: &WorkerProfile,
    ) -> SqlResult<()> {
        const DESCRIBE: &str = "INSERT INTO tribunal.workers VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET profile = $2";
        let profile =
            serde_json::to_string(profile).map_err(|cause| sqlx::Error::Encode(cause.into()))?;
        sqlx::query(DESCRIBE)
            .bind(self.0.name())
            .bind(profile)
            .execute(connection)
            .await
            .map(drop)
    }

    /// Takes one waiting job from the named queue, if it has any.
    pub async fn take(
        &self,
        connection: &mut PgConnection,
        queue: &str,
    ) -> SqlResult<Option<TakenJob>> {
        let config = Config::default().queue(queue).batch_size(1);
        let task = queries::fetch_next(connection, &config, &self.0)
            .await
            .map_err(into_sql_error)?
            .pop();
        Ok(task.and_then(|task| {
            Some(TakenJob {
                id: task.task_id()?.to_string(),
                losses: task.attempt(),
                payload: task.args,
            })
        }))
    }

    /// Ends a job with its `result`, or abandons it without one. `false` if the job was taken back
    /// meanwhile, in which case nothing changes.
    pub async fn finish(
        &self,
        connection: &mut PgConnection,
        job: &TakenJob,
        result: Option<&str>,
    ) -> SqlResult<bool> {
        let report = queries::ResultPayload {
            task_id: task_id(&job.id)?,
            attempt: job.losses,
            status: if result.is_some() {
                Status::Done
            } else {
                Status::Killed
            },
            // As one string, since `jsonb` cannot hold the NULs that a program may print.
            result: result
                .map(Value::from)
                .ok_or_else(|| "too many workers were lost on it".to_owned()),
        };
        Ok(
            queries::handle_results(connection, &[&report], self.0.name())
                .await
                .map_err(into_sql_error)?
                > 0,
        )
    }

    /// Deletes a job whose files are gone, so that whoever waits for it sends both again.
    pub async fn discard(&self, connection: &mut PgConnection, job: &TakenJob) -> SqlResult<()> {
        let delete = sqlx::query("DELETE FROM apalis.jobs WHERE id = $1 AND lock_by = $2");
        delete
            .bind(&job.id)
            .bind(self.0.name())
            .execute(connection)
            .await
            .map(drop)
    }

    /// Hands a job back, and counts a lost worker against it.
    pub async fn give_up(&self, connection: &mut PgConnection, job: &TakenJob) -> SqlResult<()> {
        let ids = std::slice::from_ref(&job.id);
        queries::reenqueue_abandoned(connection, WORKER_TYPE, self.0.name(), ids)
            .await
            .map(drop)
            .map_err(into_sql_error)
    }

    /// Hands a job back without counting a loss.
    pub async fn release(&self, connection: &mut PgConnection, job: &TakenJob) -> SqlResult<()> {
        let release = "UPDATE apalis.jobs SET status = 'Pending', lock_by = NULL WHERE id = $1 AND lock_by = $2";
        sqlx::query(release)
            .bind(&job.id)
            .bind(self.0.name())
            .execute(connection)
            .await
            .map(drop)
    }

    /// Hands back every job that it holds but those in `kept`, without counting a loss.
    pub async fn release_all_but(
        &self,
        connection: &mut PgConnection,
        kept: &[String],
    ) -> SqlResult<()> {
        const RELEASE: &str = "
            UPDATE apalis.jobs SET status = 'Pending', lock_by = NULL, lock_at = NULL
            WHERE lock_by = $1 AND status = 'Queued' AND id <> ALL($2)";
        sqlx::query(RELEASE)
            .bind(self.0.name())
            .bind(kept)
            .execute(connection)
            .await
            .map(drop)
    }

    /// Hands back all jobs, and withdraws the worker's profile.
    pub async fn leave(&self, connection: &mut PgConnection) -> SqlResult<()> {
        self.release_all_but(connection, &[]).await?;
        sqlx::query("DELETE FROM tribunal.workers WHERE id = $1")
            .bind(self.0.name())
            .execute(connection)
            .await
            .map(drop)
    }
}
