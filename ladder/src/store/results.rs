//! The results of ranked pairings and audits.

use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{FromRow, Row};

use super::{Store, storable, stored_as_row};
use crate::error::Result;
use crate::ids::{BoardId, EntryId, SubmissionId};

/// How many results are read at once.
const PAGE: i64 = 500;

/// What a result belongs to. There is at most one result for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ResultKey {
    pub board: BoardId,
    pub icarus: EntryId,
    pub daedalus: EntryId,
}

stored_as_row!(ResultKey { board, icarus, daedalus });

impl ResultKey {
    pub const fn audit(board: BoardId, daedalus: EntryId) -> Self {
        Self { board, icarus: daedalus, daedalus }
    }

    pub fn is_audit(self) -> bool {
        self.icarus == self.daedalus
    }
}

pub(crate) struct StoredResult {
    pub key: ResultKey,
    revision: i64,
    /// A `JobResult` as JSON.
    pub result: String,
}

impl FromRow<'_, AnyRow> for StoredResult {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let key = ResultKey::from_row(row)?;
        Ok(Self { key, revision: row.try_get("revision")?, result: row.try_get("result")? })
    }
}

/// The log of a ranked pairing in which there was a fault.
pub(crate) struct RankedLog {
    pub icarus: String,
    pub daedalus: String,
    pub log: String,
}

stored_as_row!(RankedLog { icarus, daedalus, log });

impl Store {
    /// A repeat changes nothing, and neither does the result of an entry or a season that was deleted meanwhile.
    pub async fn save_result(&self, key: ResultKey, result_json: &str, log: Option<&str>) -> Result<()> {
        let mut change = self.change().await?;
        let insert =
            "INSERT INTO results SELECT b.id, i.id, d.id, $4, $5, $6 FROM boards b, entries i, entries d
            WHERE b.id = $1 AND i.id = $2 AND d.id = $3 ON CONFLICT DO NOTHING";
        let insert = sqlx::query(insert).bind(key.board).bind(key.icarus).bind(key.daedalus);
        let insert = insert.bind(change.revision).bind(result_json).bind(log.map(storable));
        insert.execute(change.connection()).await?;
        change.commit().await
    }

    /// Gives `read` each result of a board that was stored after `revision`, in order.
    /// `revision` follows the results that were read, so a later call goes on from there.
    pub async fn read_results_after(
        &self,
        board: BoardId,
        revision: &mut i64,
        mut read: impl FnMut(&StoredResult) -> Result<()>,
    ) -> Result<()> {
        let select = "SELECT board, icarus, daedalus, revision, result FROM results
            WHERE board = $1 AND revision > $2 ORDER BY revision LIMIT $3";
        loop {
            let query = sqlx::query_as(select).bind(board).bind(*revision).bind(PAGE);
            let page: Vec<StoredResult> = query.fetch_all(&self.pool).await?;
            if page.is_empty() {
                return Ok(());
            }
            for stored in page {
                read(&stored)?;
                *revision = stored.revision;
            }
        }
    }

    pub async fn result(&self, key: ResultKey) -> Result<Option<String>> {
        let select = "SELECT result FROM results WHERE board = $1 AND icarus = $2 AND daedalus = $3";
        let select = sqlx::query_scalar(select).bind(key.board).bind(key.icarus).bind(key.daedalus);
        Ok(select.fetch_optional(&self.pool).await?)
    }

    /// The newest logs of a submission's ranked pairings.
    pub async fn ranked_logs(&self, submission: SubmissionId) -> Result<Vec<RankedLog>> {
        let select = "SELECT i.name AS icarus, d.name AS daedalus, log
            FROM results JOIN entries i ON i.id = icarus JOIN entries d ON d.id = daedalus
            WHERE log IS NOT NULL AND (icarus IN (SELECT id FROM entries WHERE submission = $1)
                OR daedalus IN (SELECT id FROM entries WHERE submission = $1))
            ORDER BY revision DESC LIMIT 20";
        Ok(sqlx::query_as(select).bind(submission).fetch_all(&self.pool).await?)
    }
}
