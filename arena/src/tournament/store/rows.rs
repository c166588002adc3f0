//! The rows of the store's tables.

use serde::de::DeserializeOwned;
use sqlx::FromRow;

use crate::job::{GameLog, GameSummary, JobResult};
use crate::tournament::plan::JobKey;

#[derive(FromRow)]
pub(crate) struct JobRow {
    pub(crate) id: i64,
    spec: String,
}

impl JobRow {
    pub(crate) fn key(&self) -> sqlx::Result<JobKey> {
        from_json(&self.spec)
    }
}

#[derive(FromRow)]
pub(crate) struct ResultRow {
    pub(crate) id: i64,
    result: String,
    /// The output of the program of an audit or a check.
    log: Option<String>,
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

/// A query for a list of games leaves out the last five columns.
#[derive(FromRow)]
pub(crate) struct GameRow {
    number: u64,
    cost: f64,
    solved: bool,
    steps: u64,
    outcome: Option<String>,
    void: Option<String>,
    #[sqlx(default)]
    max_steps: Option<u32>,
    #[sqlx(default)]
    moves: Option<String>,
    #[sqlx(default)]
    maze: Option<String>,
    #[sqlx(default)]
    seen: Option<String>,
    #[sqlx(default)]
    notes: Option<String>,
}

impl From<GameRow> for GameLog {
    fn from(row: GameRow) -> Self {
        let GameRow { number, cost, solved, steps, outcome, void, max_steps, moves, maze, seen, notes } = row;
        let (outcome, void) = (outcome.and_then(from_variant_name), void.and_then(from_variant_name));
        Self {
            summary: GameSummary { number, cost, solved, steps, outcome, void },
            max_steps,
            moves,
            maze,
            seen,
            notes: notes.and_then(|json| from_json(&json).ok()).unwrap_or_default(),
        }
    }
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
