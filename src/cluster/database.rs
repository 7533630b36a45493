//! A connection for threads to use, which comes back after an outage.

use super::address::Address;
use super::migrations::{LATEST_VERSION, migrate};
use crate::base::error::{Error, Result, ResultExt};
use crate::base::events::{Event, Listener};
use crate::base::interrupt;
use crate::base::parallel::lock;
use sqlx::{Connection, PgConnection};
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;

/// No statement moves more than some MiB, so a longer silence is a dead connection.
const STATEMENT_TIMEOUT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(200);

/// After Ctrl-C we wait only briefly, which still lets a worker hand its jobs back.
const TIMEOUT_AFTER_INTERRUPT: Duration = Duration::from_secs(1);

pub type SqlResult<T> = std::result::Result<T, sqlx::Error>;

pub struct Database<'a> {
    pub address: Address,
    pub events: Listener<'a>,
    /// How long one piece of work may take before the connection counts as dead.
    pub timeout: Duration,
    /// The user has been warned that the database does not answer.
    is_in_outage: AtomicBool,
    /// Declared before `runtime`, which it needs in order to close, so that it is dropped first.
    connection: Mutex<Option<PgConnection>>,
    runtime: Runtime,
}

impl<'a> Database<'a> {
    /// Connects, and creates or migrates the tables. This first time, a failure is an error.
    pub fn open(address: &Address, events: Listener<'a>) -> Result<Self> {
        let database = Self::unconnected(address, events)?;
        for warning in &address.warnings {
            events(Event::Warning(warning));
        }
        address
            .tls
            .with_trusted_roots(|| database.check_encoding())?;
        let version = database
            .try_once(migrate)
            .map_err(|cause| database.failure(&cause))?;
        if version > LATEST_VERSION {
            return Err(Error::judge(format!(
                "the tables at {address} have version {version}, and this release knows version {LATEST_VERSION}"
            ))
            .help("upgrade tribunal on this machine"));
        }
        Ok(database)
    }

    /// Refuses a database that would reject a result for a character that a program has printed.
    fn check_encoding(&self) -> Result<()> {
        let encoding: String = self
            .try_once(async |connection| {
                sqlx::query_scalar("SHOW server_encoding")
                    .fetch_one(connection)
                    .await
            })
            .map_err(|cause| self.failure(&cause))?;
        // Under SQL_ASCII, the server stores bytes as they come.
        if encoding == "UTF8" || encoding == "SQL_ASCII" {
            return Ok(());
        }
        let cause = format!(
            "the database at {} has the encoding {encoding}, which cannot hold every text",
            self.address
        );
        Err(Error::judge(cause)
            .help("make one with `createdb --encoding UTF8 --template template0`"))
    }

    /// Connects only when it is first used, and leaves the tables alone.
    pub fn unconnected(address: &Address, events: Listener<'a>) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .trying("start the network")?;
        Ok(Self {
            address: address.clone(),
            events,
            timeout: STATEMENT_TIMEOUT,
            is_in_outage: AtomicBool::new(false),
            connection: Mutex::default(),
            runtime,
        })
    }

    /// Tries once. The work may have been done even if this fails.
    pub fn try_once<T>(
        &self,
        work: impl AsyncFnOnce(&mut PgConnection) -> SqlResult<T>,
    ) -> SqlResult<T> {
        let mut kept = lock(&self.connection);
        self.runtime.block_on(async {
            let mut connection = match kept.take() {
                Some(open) => open,
                None => {
                    with_timeout(
                        self.timeout.min(CONNECT_TIMEOUT),
                        PgConnection::connect_with(&self.address.options),
                    )
                    .await?
                }
            };
            let done = with_timeout(self.timeout, work(&mut connection)).await?;
            *kept = Some(connection);
            if self.is_in_outage.swap(false, Relaxed) {
                (self.events)(Event::Log("the database answers again"));
            }
            Ok(done)
        })
    }

    /// Tries until the database is back, so the work must be safe to repeat.
    pub fn with_retry<T>(
        &self,
        work: impl AsyncFn(&mut PgConnection) -> SqlResult<T>,
    ) -> Result<T> {
        loop {
            match self.try_once(&work) {
                Ok(done) => return Ok(done),
                Err(cause) => self.backoff(&cause)?,
            }
        }
    }

    /// After `cause`, pauses if the trouble may pass, and fails if it will not.
    pub fn backoff(&self, cause: &sqlx::Error) -> Result<()> {
        interrupt::check()?;
        let code = cause
            .as_database_error()
            .and_then(|error| error.code())
            .unwrap_or_default();
        // SQLSTATE class 40 or a unique violation: two clients deadlocked, or queued the same job.
        if code.starts_with("40") || code == "23505" {
            return Ok(());
        }
        // The server is unreachable, stopping, starting or full, or has become a standby.
        let is_outage = matches!(
            cause,
            sqlx::Error::Io(_) | sqlx::Error::Protocol(_) | sqlx::Error::Tls(_)
        ) || ["08", "57", "53300", "25006"]
            .iter()
            .any(|class| code.starts_with(class));
        if !is_outage {
            return Err(self.failure(cause));
        }
        (self.events)(Event::Warning(&format!(
            "the database at {} does not answer ({cause}); trying again",
            self.address
        )));
        self.is_in_outage.store(true, Relaxed);
        std::thread::sleep(RETRY_INTERVAL);
        Ok(())
    }

    fn failure(&self, cause: &sqlx::Error) -> Error {
        let reason = cause
            .as_database_error()
            .map_or_else(|| cause.to_string(), |error| error.message().to_owned());
        let error = Error::judge(format!(
            "cannot use the database at {}: {reason}",
            self.address
        ));
        interrupt::check().err().unwrap_or(
            error.help("check the URL, that the server runs, and that the user owns the database"),
        )
    }
}

/// Awaits `work` for up to `timeout`, looking out for Ctrl-C meanwhile.
async fn with_timeout<T>(
    mut timeout: Duration,
    work: impl Future<Output = SqlResult<T>>,
) -> SqlResult<T> {
    let began = Instant::now();
    let mut work = std::pin::pin!(work);
    loop {
        match tokio::time::timeout(INTERRUPT_CHECK_INTERVAL, &mut work).await {
            Ok(done) => return done,
            Err(_) if interrupt::check().is_err() => timeout = TIMEOUT_AFTER_INTERRUPT,
            Err(_) => {}
        }
        if began.elapsed() >= timeout {
            return Err(io::Error::from(io::ErrorKind::TimedOut).into());
        }
    }
}

/// The database's own error behind one of the queue library's, so that `backoff` can classify it.
pub fn into_sql_error(error: apalis_postgres::Error) -> sqlx::Error {
    match error {
        apalis_postgres::Error::Database(cause) => cause,
        other => sqlx::Error::Decode(other.into()),
    }
}
