//! Bounds what submissions take in the database: their code, their logs and their practice games.
//!
//! Nothing is removed until a limit is reached. Then the oldest submissions that nothing needs go first.

use std::io::{self, ErrorKind};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Store, stored_as_row};
use crate::error::{LadderError, Result};
use crate::ids::{AccountId, SubmissionId};
use crate::settings::{self, Limits};

const PRUNED_LOG: &str = "The log was removed to save space.\n";
/// Less than this is not worth a write. What was pruned before is less.
const MIN_PRUNED_BYTES: i64 = 100;

struct Stored {
    id: SubmissionId,
    source: Option<String>,
    code_bytes: i64,
    other_bytes: i64,
    /// It played in a final, which must stay possible to export.
    is_finalist: bool,
    /// It is the last of its account, or the last that was accepted in a role, on the ladder or for an assignment.
    is_latest: bool,
}

stored_as_row!(Stored { id, source, code_bytes, other_bytes } flags { is_finalist, is_latest });

impl Store {
    /// Makes room for a submission of `bytes`. Returns false, and removes nothing, if the account has too
    /// much that is still needed. If all accounts together have, that is an error like a full disk.
    pub async fn make_room(&self, account: AccountId, bytes: u64, limits: &Limits) -> Result<bool> {
        // While this change is open, nothing can come back into use.
        let mut change = self.change().await?;
        let mut own = change.stored(Some(account)).await?;
        // Or a few seasons would fill an account for good.
        own.retain(|stored| !stored.is_finalist);
        let own_excess = size_of_all(&own) + bytes as i64 - limits.account_bytes() as i64;
        if own_excess > 0 && !change.prune(&own, self.sources_in_use().await?, own_excess).await? {
            return Ok(false);
        }
        let excess =
            change.total_bytes().await? + bytes as i64 - settings::bytes(limits.all_accounts_mb) as i64;
        if excess > 0 {
            let all = change.stored(None).await?;
            if !change.prune(&all, self.sources_in_use().await?, excess).await? {
                let full = io::Error::from(ErrorKind::QuotaExceeded);
                return Err(LadderError::caused_by("raise `all_accounts_mb` in ladder.toml", full));
            }
        }
        if own_excess > 0 || excess > 0 {
            change.commit().await?;
        }
        Ok(true)
    }
}

/// Code that was submitted twice is stored once.
fn size_of_all(stored: &[Stored]) -> i64 {
    let code: FxHashMap<_, _> = stored.iter().map(|one| (&one.source, one.code_bytes)).collect();
    code.values().sum::<i64>() + stored.iter().map(|one| one.other_bytes).sum::<i64>()
}

impl Change {
    async fn total_bytes(&mut self) -> Result<i64> {
        let select = "SELECT CAST((SELECT COALESCE(SUM(octet_length(archive)), 0) FROM sources)
            + (SELECT COALESCE(SUM(octet_length(log)), 0) FROM submissions)
            + (SELECT COALESCE(SUM(octet_length(log) + octet_length(games)), 0) FROM practice) AS BIGINT)";
        Ok(sqlx::query_scalar(select).fetch_one(self.connection()).await?)
    }

    /// The submissions of one account or of all, the oldest first.
    async fn stored(&mut self, account: Option<AccountId>) -> Result<Vec<Stored>> {
        let select = "WITH chosen AS (SELECT id, account, season FROM submissions WHERE account BETWEEN $1 AND $2),
            latest AS (
                SELECT MAX(id) AS id FROM chosen GROUP BY account, season
                UNION SELECT MAX(c.id) FROM chosen c JOIN entries e ON e.submission = c.id
                    GROUP BY c.account, c.season, e.role)
            SELECT s.id, s.source,
                CAST(COALESCE((SELECT octet_length(archive) FROM sources WHERE hash = s.source), 0) AS BIGINT) AS code_bytes,
                CAST(octet_length(s.log) + (SELECT COALESCE(SUM(octet_length(p.log) + octet_length(p.games)), 0)
                    FROM practice p JOIN entries e ON e.id = p.entry WHERE e.submission = s.id) AS BIGINT) AS other_bytes,
                (SELECT COUNT(*) FROM finalists f JOIN entries e ON e.id = f.entry WHERE e.submission = s.id) AS is_finalist,
                CAST(CASE WHEN s.id IN (SELECT id FROM latest) THEN 1 ELSE 0 END AS BIGINT) AS is_latest
            FROM submissions s WHERE s.account BETWEEN $1 AND $2 ORDER BY s.id";
        let (first, last) = account.map_or((AccountId(0), AccountId(i64::MAX)), |id| (id, id));
        Ok(sqlx::query_as(select).bind(first).bind(last).fetch_all(self.connection()).await?)
    }

    /// Returns whether `excess` bytes could be freed.
    async fn prune(&mut self, stored: &[Stored], in_use: Vec<String>, mut excess: i64) -> Result<bool> {
        let in_use: FxHashSet<String> = in_use.into_iter().collect();
        let last_with_source: FxHashMap<_, _> = stored.iter().map(|one| (&one.source, one.id)).collect();
        let is_kept = |one: &Stored| one.is_finalist || one.is_latest;
        let kept_sources: FxHashSet<_> =
            stored.iter().filter(|one| is_kept(one)).map(|one| &one.source).collect();
        for one in stored.iter().filter(|one| !is_kept(one)) {
            if excess <= 0 {
                break;
            }
            if one.other_bytes > MIN_PRUNED_BYTES {
                self.remove_logs_and_games(one.id).await?;
                excess -= one.other_bytes - PRUNED_LOG.len() as i64;
            }
            if let Some(hash) = &one.source
                && !in_use.contains(hash)
                && !kept_sources.contains(&one.source)
            {
                self.remove_code(one.id, hash).await?;
                if last_with_source[&one.source] == one.id {
                    excess -= one.code_bytes;
                }
            }
        }
        Ok(excess <= 0)
    }

    async fn remove_logs_and_games(&mut self, id: SubmissionId) -> Result<()> {
        let log = sqlx::query("UPDATE submissions SET log = $2 WHERE id = $1");
        log.bind(id).bind(PRUNED_LOG).execute(self.connection()).await?;
        let games = "UPDATE practice SET log = '', games = '[]'
            WHERE entry IN (SELECT id FROM entries WHERE submission = $1)";
        sqlx::query(games).bind(id).execute(self.connection()).await?;
        Ok(())
    }

    async fn remove_code(&mut self, id: SubmissionId, hash: &str) -> Result<()> {
        sqlx::query("UPDATE submissions SET source = NULL WHERE id = $1")
            .bind(id)
            .execute(self.connection())
            .await?;
        let delete = "DELETE FROM sources WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM submissions WHERE source = $1)";
        sqlx::query(delete).bind(hash).execute(self.connection()).await?;
        Ok(())
    }
}
