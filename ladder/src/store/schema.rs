//! The tables, and their migrations.

use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{Connection, Executor, SqlSafeStr, SqliteConnection};

use super::{Database, Store};
use crate::error::{Context, LadderError, Result};

/// Each with its version. A released migration never changes.
const MIGRATIONS: &[(i64, &str)] = &[
    (1, include_str!("../../migrations/0001_ladder.sql")),
    (2, include_str!("../../migrations/0002_decisions.sql")),
    (3, include_str!("../../migrations/0003_hosting.sql")),
    (4, include_str!("../../migrations/0004_scores.sql")),
    (5, include_str!("../../migrations/0005_runs.sql")),
    (6, include_str!("../../migrations/0006_courses.sql")),
    (7, include_str!("../../migrations/0007_queue.sql")),
];
pub(crate) const LATEST_VERSION: i64 = MIGRATIONS[MIGRATIONS.len() - 1].0;

fn migrator(version: i64) -> Migrator {
    let mut migrations = Vec::new();
    for &(number, sql) in MIGRATIONS.iter().filter(|(number, _)| *number <= version) {
        migrations.push(Migration::new(
            number,
            "ladder".into(),
            MigrationType::Simple,
            sql.into_sql_str(),
            false,
        ));
    }
    let mut migrator = Migrator::with_migrations(migrations);
    // The released databases have it under this name.
    migrator.dangerous_set_table_name("ladder_migrations");
    migrator
}

impl Store {
    /// Creates the tables, or brings them up to `version`.
    pub async fn migrate(&self, version: i64) -> Result<()> {
        if matches!(*self.database, Database::Sqlite(_)) {
            self.pool.execute("PRAGMA journal_mode = WAL").await?;
        }
        migrator(version)
            .run(&self.pool)
            .await
            .context(format!("can't set up the tables in {}", self.database))
    }

    /// The version of the tables.
    pub async fn version(&self) -> Result<i64> {
        let select = sqlx::query_scalar("SELECT MAX(version) FROM ladder_migrations");
        let version =
            select.fetch_one(&self.pool).await.context(format!("{} holds no ladder", self.database))?;
        if version > LATEST_VERSION {
            return Err(LadderError::new(format!("a later release wrote {}: use that one", self.database)));
        }
        Ok(version)
    }

    /// For a command that does not migrate, since an earlier release may still be running the site.
    pub async fn check_version(&self) -> Result<()> {
        let advice = "start `arena serve` of this release on it first";
        let version = self.version().await.context(format!("can't use the ladder ({advice})"))?;
        if version < LATEST_VERSION {
            return Err(LadderError::new(format!("{} is of an earlier release: {advice}", self.database)));
        }
        Ok(())
    }
}

/// The ladder's tables in `version`. Each follows those that it refers to.
pub(crate) async fn tables(version: i64) -> Result<Vec<String>> {
    let mut model = SqliteConnection::connect("sqlite::memory:").await?;
    migrator(version).run(&mut model).await.map_err(LadderError::database)?;
    let select = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'ladder_migrations'";
    let mut waiting: Vec<String> = sqlx::query_scalar(select).fetch_all(&mut model).await?;
    let select =
        r#"SELECT name, "table" FROM sqlite_schema, pragma_foreign_key_list(name) WHERE name != "table""#;
    let references: Vec<(String, String)> = sqlx::query_as(select).fetch_all(&mut model).await?;

    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_ready =
            |table: &String| references.iter().all(|(from, to)| from != table || ordered.contains(to));
        let next = waiting.iter().position(is_ready).expect("no tables refer to each other in a circle");
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}
