//! Creates our tables, and brings those of an earlier release up to date.

use apalis_postgres::PostgresStorage;
use sqlx::{Connection, PgConnection};

/// Each step brings the tables from the version of its index to the next.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE tribunal.chunks (
        digest bytea PRIMARY KEY, bytes bytea NOT NULL, used_at timestamptz NOT NULL DEFAULT now());
    CREATE TABLE tribunal.workers (
        id text PRIMARY KEY REFERENCES apalis.workers ON DELETE CASCADE, profile text NOT NULL);"];
/// Any fixed number will do; it keeps two first uses from migrating at once.
const MIGRATION_LOCK: i64 = 0x7472_6962;

/// The version of the tables that this release reads and writes.
pub const LATEST_VERSION: usize = MIGRATIONS.len();

/// Returns the version that the tables have afterwards. A failure closes the connection, and so
/// frees the lock.
pub async fn migrate(connection: &mut PgConnection) -> sqlx::Result<usize> {
    const CREATE_VERSION_TABLE: &str = "CREATE SCHEMA IF NOT EXISTS tribunal; CREATE TABLE tribunal.version (version int NOT NULL)";
    sqlx::query("SELECT pg_advisory_lock($1)")
        .bind(MIGRATION_LOCK)
        .execute(&mut *connection)
        .await?;
    let found = version(connection).await?;
    if found <= MIGRATIONS.len() {
        PostgresStorage::migrations().run(&mut *connection).await?;
    }
    for (index, step) in MIGRATIONS.iter().enumerate().skip(found) {
        let mut transaction = connection.begin().await?;
        if index == 0 {
            sqlx::raw_sql(CREATE_VERSION_TABLE)
                .execute(&mut *transaction)
                .await?;
        }
        sqlx::raw_sql(*step).execute(&mut *transaction).await?;
        sqlx::query("INSERT INTO tribunal.version VALUES ($1)")
            .bind(index as i32 + 1)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
    }
    sqlx::query("SELECT pg_advisory_unlock($1)")
        .bind(MIGRATION_LOCK)
        .execute(connection)
        .await?;
    Ok(found.max(MIGRATIONS.len()))
}

/// 0 for a database that has none of our tables yet.
async fn version(connection: &mut PgConnection) -> sqlx::Result<usize> {
    let exists: bool = sqlx::query_scalar("SELECT to_regclass('tribunal.version') IS NOT NULL")
        .fetch_one(&mut *connection)
        .await?;
    if !exists {
        return Ok(0);
    }
    let newest: Option<i32> = sqlx::query_scalar("SELECT max(version) FROM tribunal.version")
        .fetch_one(connection)
        .await?;
    Ok(newest.unwrap_or(0) as usize)
}
