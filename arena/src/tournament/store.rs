//! The SQLite file beside the tournament, and its queue of jobs. The SQL also suits PostgreSQL.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use labyrinth_maze::Seed;
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{SqlSafeStr, SqlitePool};

use super::TournamentError;
use super::entry::digest;
use super::job::{Job, JobResult};

/// A released migration never changes: add another.
const MIGRATIONS: [(&str, &str); 1] = [("tournament", include_str!("../../migrations/0001_tournament.sql"))];

pub(super) type Stored<T> = Result<T, TournamentError>;

#[derive(Clone, Debug)]
pub(super) struct Store {
    pub(super) pool: SqlitePool,
    path: PathBuf,
}

/// A job of the current tournament.
pub(super) struct Listed {
    pub(super) id: i64,
    pub(super) job: Job,
    pub(super) result: Option<JobResult>,
}

/// Where the results of the tournament file at `path` are kept.
pub(super) fn store_path(path: &Path) -> PathBuf {
    path.with_extension("sqlite")
}

impl Store {
    /// Opens the store, and brings its layout up to date.
    pub(super) async fn open(path: &Path) -> Stored<Self> {
        let store = Self::connect(path);
        let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
            // Git may have checked the file out with CRLF, and its checksum is stored.
            let sql = sqlx::AssertSqlSafe(sql.replace("\r\n", "\n")).into_sql_str();
            Migration::new(version, name.into(), MigrationType::Simple, sql, false)
        });
        match Migrator::with_migrations(migrations.collect()).run(&store.pool).await {
            Ok(()) => Ok(store),
            Err(MigrateError::VersionMissing(_)) => Err(TournamentError::Newer(path.to_owned())),
            Err(error) => Err(store.failure(error)),
        }
    }

    /// Another connection, to a store that has been opened.
    pub(super) fn connect(path: &Path) -> Self {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal)
            .busy_timeout(Duration::from_secs(60));
        let pool =
            SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).connect_lazy_with(options);
        Self { pool, path: path.to_owned() }
    }

    pub(super) fn failure(&self, error: impl Display) -> TournamentError {
        TournamentError::Store(self.path.clone(), error.to_string())
    }

    /// Turns any failure of `query` into one of this store.
    pub(super) async fn attempt<T>(&self, query: impl Future<Output = Result<T, sqlx::Error>>) -> Stored<T> {
        query.await.map_err(|error| self.failure(error))
    }

    pub(super) async fn fact(&self, name: &str) -> Stored<Option<String>> {
        self.attempt(
            sqlx::query_scalar("SELECT value FROM facts WHERE name = $1")
                .bind(name)
                .fetch_optional(&self.pool),
        )
        .await
    }

    /// The seed for a file that gives none. It is drawn once, so that a run can resume.
    pub(super) async fn secret_seed(&self) -> Stored<Seed> {
        let insert = sqlx::query("INSERT INTO facts VALUES ('secret_seed', $1) ON CONFLICT DO NOTHING");
        self.attempt(insert.bind(Seed::secret().to_string()).execute(&self.pool)).await?;
        let seed = self.fact("secret_seed").await?.unwrap_or_default();
        seed.parse().map(Seed::new).map_err(|error| self.failure(error))
    }

    /// Makes `jobs` the current tournament. Other jobs keep their results, but leave the rankings.
    pub(super) async fn enlist(&self, jobs: &[Job], file_digest: &str) -> Stored<()> {
        self.attempt(async {
            let mut transaction = self.pool.begin().await?;
            sqlx::query("UPDATE jobs SET place = NULL").execute(&mut *transaction).await?;
            // The caller holds the lock, so whoever was running these is gone.
            sqlx::query("UPDATE jobs SET state = 'waiting' WHERE state = 'running'").execute(&mut *transaction).await?;
            for (place, job) in (0_i64..).zip(jobs) {
                let spec = to_json(job)?;
                let upsert = sqlx::query(
                    "INSERT INTO jobs (id, fingerprint, spec, place, state)
                     VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM jobs), $1, $2, $3, 'waiting')
                     ON CONFLICT (fingerprint) DO UPDATE SET place = excluded.place",
                );
                upsert.bind(digest([&spec])).bind(spec).bind(place).execute(&mut *transaction).await?;
            }
            let upsert = sqlx::query("INSERT INTO facts VALUES ('file_digest', $1) ON CONFLICT (name) DO UPDATE SET value = excluded.value");
            upsert.bind(file_digest).execute(&mut *transaction).await?;
            transaction.commit().await
        })
        .await
    }

    pub(super) async fn listed(&self) -> Stored<Vec<Listed>> {
        self.attempt(async {
            let select =
                sqlx::query_as("SELECT id, spec, result FROM jobs WHERE place IS NOT NULL ORDER BY place");
            let rows: Vec<(i64, String, Option<String>)> = select.fetch_all(&self.pool).await?;
            rows.into_iter()
                .map(|(id, spec, result)| {
                    Ok(Listed {
                        id,
                        job: from_json(&spec)?,
                        result: result.as_deref().map(from_json).transpose()?,
                    })
                })
                .collect()
        })
        .await
    }

    /// How many finished pairings were played under other settings.
    pub(super) async fn set_aside(&self) -> Stored<u64> {
        let count =
            sqlx::query_scalar("SELECT COUNT(*) FROM jobs WHERE place IS NULL AND icarus_log IS NOT NULL");
        self.attempt(count.fetch_one(&self.pool)).await
    }

    pub(super) async fn requeue(&self, id: i64) -> Stored<()> {
        let update = sqlx::query(
            "UPDATE jobs SET state = 'waiting', result = NULL, icarus_log = NULL, daedalus_log = NULL WHERE id = $1",
        );
        self.attempt(update.bind(id).execute(&self.pool)).await.map(drop)
    }

    /// Takes the next waiting job, and clears away what an interrupted try left of it.
    pub(super) async fn claim(&self) -> Stored<Option<(i64, Job)>> {
        self.attempt(async {
            let claim = sqlx::query_as(
                "UPDATE jobs SET state = 'running'
                 WHERE state = 'waiting'
                   AND id = (SELECT id FROM jobs WHERE state = 'waiting' AND place IS NOT NULL ORDER BY place LIMIT 1)
                 RETURNING id, spec",
            );
            let claimed: Vec<(i64, String)> = claim.fetch_all(&self.pool).await?;
            let Some((id, spec)) = claimed.first() else { return Ok(None) };
            sqlx::query("DELETE FROM games WHERE job = $1").bind(id).execute(&self.pool).await?;
            Ok(Some((*id, from_json(spec)?)))
        })
        .await
    }

    /// The one write that makes a job's games count.
    pub(super) async fn finish(&self, id: i64, result: &JobResult) -> Stored<()> {
        let (icarus_log, daedalus_log) = match result {
            JobResult::Pairing(pairing) => (Some(&pairing.icarus.log), Some(&pairing.daedalus.log)),
            JobResult::AuditFailed(conduct) => (None, Some(&conduct.log)),
            JobResult::Audit(_) => (None, None),
        };
        // PostgreSQL's text can't hold a NUL.
        let as_text = |log: Option<&String>| log.map(|log| log.replace('\0', "\u{fffd}"));
        self.attempt(async {
            let update = sqlx::query("UPDATE jobs SET state = 'finished', result = $2, icarus_log = $3, daedalus_log = $4 WHERE id = $1");
            update.bind(id).bind(to_json(result)?).bind(as_text(icarus_log)).bind(as_text(daedalus_log)).execute(&self.pool).await.map(drop)
        })
        .await
    }
}

fn to_json(value: &impl serde::Serialize) -> Result<String, sqlx::Error> {
    serde_json::to_string(value).map_err(|error| sqlx::Error::Encode(error.into()))
}

fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, sqlx::Error> {
    serde_json::from_str(text).map_err(sqlx::Error::decode)
}
