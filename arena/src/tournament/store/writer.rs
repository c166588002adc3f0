//! Writing to a store. Only the run that holds its lock does that.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use labyrinth_maze::Seed;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{QueryBuilder, SqlSafeStr, SqlitePool};

use super::rows::{to_json, variant_name};
use super::{MIGRATIONS, ResultRow, StoreResult, connect_options, fact, failure};
use crate::job::{GameLog, JobResult};
use crate::tournament::digest;
use crate::tournament::plan::{Identity, JobKey};

const SET_FACT: &str =
    "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value";

/// So many games of a pairing keep their notes: the costliest, which a feedback page and Replay show first.
const GAMES_WITH_NOTES: i64 = 10;

pub(crate) struct Writer {
    pool: SqlitePool,
    path: PathBuf,
}

impl Writer {
    /// Opens or creates the store, and brings its layout up to date.
    pub(crate) async fn open(path: &Path) -> StoreResult<Self> {
        let options = connect_options(path)?
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Normal);
        let pool =
            SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).connect_lazy_with(options);
        let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
            // Git may have checked the file out with CRLF, and its checksum is stored.
            let sql = sqlx::AssertSqlSafe(sql.replace("\r\n", "\n")).into_sql_str();
            Migration::new(version, name.into(), MigrationType::Simple, sql, false)
        });
        Migrator::with_migrations(migrations.collect())
            .run(&pool)
            .await
            .map_err(|error| failure(path, error))?;
        Ok(Self { pool, path: path.to_owned() })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Moves all data into the one file, also while a reader has the store open.
    pub(crate) async fn close(self) {
        let _ = sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&self.pool).await;
        self.pool.close().await;
    }

    pub(crate) async fn fact(&self, name: &str) -> StoreResult<Option<String>> {
        let select = sqlx::query_scalar("SELECT value FROM facts WHERE name = $1").bind(name);
        self.run(select.fetch_optional(&self.pool)).await
    }

    pub(crate) async fn set_fact(&self, name: &str, value: &str) -> StoreResult<()> {
        self.run(sqlx::query(SET_FACT).bind(name).bind(value).execute(&self.pool)).await.map(drop)
    }

    /// Whether any stored job has this version of an entry.
    pub(crate) async fn knows(&self, identity: &Identity) -> StoreResult<bool> {
        self.run(async {
            let select = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM jobs WHERE INSTR(spec, $1))");
            select.bind(to_json(identity)?).fetch_one(&self.pool).await
        })
        .await
    }

    /// The seed for a file that gives none. It is drawn once, so that a run can resume.
    pub(crate) async fn secret_seed(&self) -> StoreResult<Seed> {
        if let Some(seed) = self.fact(fact::SECRET_SEED).await? {
            return seed.parse().map(Seed::new).map_err(|error| failure(&self.path, error));
        }
        let seed = Seed::secret();
        self.set_fact(fact::SECRET_SEED, &seed.to_string()).await?;
        Ok(seed)
    }

    /// Makes `jobs` the current tournament, and returns the id of each with the result that it keeps.
    /// Other jobs keep their results too, but leave the rankings.
    ///
    /// `is_kept` gets the index of a job and its result, and says whether that stays.
    /// Readers see all of this happen at once.
    pub(crate) async fn set_jobs(
        &self,
        jobs: impl Iterator<Item = JobKey>,
        facts: &[(String, String)],
        is_kept: impl Fn(usize, &JobResult) -> bool,
    ) -> StoreResult<Vec<(i64, Option<JobResult>)>> {
        self.run(async {
            let mut transaction = self.pool.begin().await?;
            sqlx::query("UPDATE jobs SET place = NULL").execute(&mut *transaction).await?;
            let mut ids: Vec<i64> = Vec::new();
            for (place, job) in (0_i64..).zip(jobs) {
                let spec = to_json(&job)?;
                let upsert = sqlx::query_scalar(
                    "INSERT INTO jobs (id, fingerprint, spec, place, state)
                     VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM jobs), $1, $2, $3, 'waiting')
                     ON CONFLICT (fingerprint) DO UPDATE SET place = excluded.place
                     RETURNING id",
                );
                ids.push(upsert.bind(digest([&spec])).bind(spec).bind(place).fetch_one(&mut *transaction).await?);
            }

            let rows: Vec<ResultRow> = sqlx::query_as(ResultRow::SELECT).bind(to_json(&ids)?).fetch_all(&mut *transaction).await?;
            let mut rows: HashMap<_, _> = rows.into_iter().map(|row| (row.id, row)).collect();
            let mut stored = Vec::new();
            for (place, id) in ids.into_iter().enumerate() {
                let mut result = rows.remove(&id).map(ResultRow::into_result).transpose()?;
                if result.take_if(|result| !is_kept(place, result)).is_some() {
                    let forget = "UPDATE jobs SET state = 'waiting', result = NULL, icarus_log = NULL, daedalus_log = NULL WHERE id = $1";
                    sqlx::query(forget).bind(id).execute(&mut *transaction).await?;
                }
                stored.push((id, result));
            }

            for (name, value) in facts {
                sqlx::query(SET_FACT).bind(name).bind(value).execute(&mut *transaction).await?;
            }
            transaction.commit().await?;
            Ok(stored)
        })
        .await
    }

    pub(crate) async fn unfinished_jobs(&self) -> StoreResult<HashSet<i64>> {
        let select = sqlx::query_scalar("SELECT id FROM jobs WHERE state != 'finished'");
        self.run(select.fetch_all(&self.pool)).await.map(HashSet::from_iter)
    }

    /// How many finished pairings are not of the current tournament. Only a pairing has an `icarus_log`.
    pub(crate) async fn count_other_pairings(&self) -> StoreResult<u64> {
        let count =
            sqlx::query_scalar("SELECT COUNT(*) FROM jobs WHERE place IS NULL AND icarus_log IS NOT NULL");
        self.run(count.fetch_one(&self.pool)).await
    }

    /// Deletes the games of an earlier try.
    pub(crate) async fn clear_games(&self, job: i64) -> StoreResult<()> {
        self.run(sqlx::query("DELETE FROM games WHERE job = $1").bind(job).execute(&self.pool))
            .await
            .map(drop)
    }

    pub(crate) async fn add_games(&self, job: i64, games: Vec<GameLog>) -> StoreResult<()> {
        let has_notes = games.iter().any(|game| !game.notes.is_empty());
        let mut insert = QueryBuilder::new(
            "INSERT INTO games (job, number, cost, solved, void, outcome, max_steps, moves, maze, seen, notes) ",
        );
        insert.push_values(games, |mut row, game| {
            let summary = game.summary;
            row.push_bind(job)
                .push_bind(summary.number as i64)
                .push_bind(summary.cost)
                .push_bind(summary.solved);
            row.push_bind(variant_name(summary.void)).push_bind(variant_name(summary.outcome));
            row.push_bind(game.max_steps).push_bind(game.moves).push_bind(game.maze).push_bind(game.seen);
            row.push_bind((!game.notes.is_empty()).then(|| serde_json::json!(game.notes).to_string()));
        });
        self.run(insert.build().execute(&self.pool)).await?;
        if has_notes {
            let forget = sqlx::query(
                "UPDATE games SET notes = NULL WHERE job = $1 AND number IN (
                     SELECT number FROM games WHERE job = $1 AND notes IS NOT NULL
                     ORDER BY void IS NOT NULL, cost DESC, number LIMIT -1 OFFSET $2)",
            );
            self.run(forget.bind(job).bind(GAMES_WITH_NOTES).execute(&self.pool)).await?;
        }
        Ok(())
    }

    /// The one write that makes a job and its games count.
    pub(crate) async fn finish(&self, job: i64, result: &JobResult) -> StoreResult<()> {
        // The one program of an audit or a check has its output in `daedalus_log`, whichever side it plays.
        let (icarus_log, daedalus_log) = match result {
            JobResult::Pairing(pairing) => (Some(&pairing.icarus.log), Some(&pairing.daedalus.log)),
            JobResult::AuditFailed(log) | JobResult::Check(_, log) => (None, Some(&log.log)),
            JobResult::Audit(_) | JobResult::Mazes(_) | JobResult::NotAudited => (None, None),
        };
        // SQLite's functions take a NUL for the end of a text.
        let without_nul = |log: Option<&String>| log.map(|log| log.replace('\0', "\u{fffd}"));
        self.run(async {
            let update = "UPDATE jobs SET state = 'finished', result = $2, icarus_log = $3, daedalus_log = $4 WHERE id = $1";
            let update = sqlx::query(update).bind(job).bind(to_json(result)?);
            update.bind(without_nul(icarus_log)).bind(without_nul(daedalus_log)).execute(&self.pool).await.map(drop)
        })
        .await
    }

    async fn run<T>(&self, query: impl Future<Output = sqlx::Result<T>>) -> StoreResult<T> {
        query.await.map_err(|error| failure(&self.path, error))
    }
}
