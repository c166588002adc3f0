//! The rows of the store's tables.
//!
//! sqlx's `derive` would build sqlx and SQLite a second time, so they are read by hand.

use serde::de::DeserializeOwned;
use sqlx::sqlite::SqliteRow;
use sqlx::{FromRow, Row};

use crate::job::{GameLog, GameSummary, JobResult};
use crate::tournament::plan::JobKey;

pub(crate) struct JobRow {
    pub(crate) id: i64,
    spec: String,
}

impl FromRow<'_, SqliteRow> for JobRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self { id: row.try_get("id")?, spec: row.try_get("spec")? })
    }
}

impl JobRow {
    pub(crate) fn key(&self) -> sqlx::Result<JobKey> {
        from_json(&self.spec)
    }
}

pub(crate) struct ResultRow {
    pub(crate) id: i64,
    result: String,
    /// The output of the program of an audit or a check.
    log: Option<String>,
}

impl FromRow<'_, SqliteRow> for ResultRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self { id: row.try_get("id")?, result: row.try_get("result")?, log: row.try_get("log")? })
    }
}

impl ResultRow {
    /// Selects the finished jobs among those whose ids are in the JSON array `$1`.
    pub(crate) const SELECT: &str = "
        SELECT id, result, CASE WHEN icarus_log IS NULL THEN daedalus_log END AS log FROM jobs
        WHERE id IN (SELECT value FROM json_each($1)) AND result IS NOT NULL";

    pub(crate) fn into_result(self) -> sqlx::Result<JobResult> {
        let mut result = from_json(&self.result)?;
        if let JobResult::AuditFailed(log) | JobResult::Check(_, log) = &mut result {
            log.log = self.log.unwrap_or_default();
        }
        Ok(result)
    }
}

/// What a list of games shows of a row of `games`.
pub(crate) fn game_summary(row: &SqliteRow) -> sqlx::Result<GameSummary> {
    Ok(GameSummary {
        number: row.try_get("number")?,
        cost: row.try_get("cost")?,
        solved: row.try_get("solved")?,
        steps: row.try_get("steps")?,
        outcome: row.try_get::<Option<_>, _>("outcome")?.and_then(from_variant_name),
        void: row.try_get::<Option<_>, _>("void")?.and_then(from_variant_name),
    })
}

/// A whole row of `games`. A store of the first release has no column for the notes.
pub(crate) fn game_log(row: &SqliteRow) -> sqlx::Result<GameLog> {
    let notes: Option<&str> = row.try_get("notes").unwrap_or_default();
    Ok(GameLog {
        summary: game_summary(row)?,
        max_steps: row.try_get("max_steps")?,
        moves: row.try_get("moves")?,
        maze: row.try_get("maze")?,
        seen: row.try_get("seen")?,
        notes: notes.and_then(|json| from_json(json).ok()).unwrap_or_default(),
    })
}

pub(super) fn to_json(value: &impl serde::Serialize) -> sqlx::Result<String> {
    serde_json::to_string(value).map_err(|error| sqlx::Error::Encode(error.into()))
}

fn from_json<T: DeserializeOwned>(text: &str) -> sqlx::Result<T> {
    serde_json::from_str(text).map_err(sqlx::Error::decode)
}

pub(super) fn variant_name(variant: impl serde::Serialize) -> Option<String> {
    serde_json::to_value(variant).ok()?.as_str().map(str::to_owned)
}

fn from_variant_name<T: DeserializeOwned>(name: String) -> Option<T> {
    serde_json::from_value(name.into()).ok()
}
