//! Submissions and their sources. Their transitions are in `careers.rs`.

use sqlx::any::AnyRow;
use sqlx::{Any, Executor, FromRow, Row};

use super::{Change, Store, entries, flag, storable, stored_as_word};
use crate::error::Result;
use crate::ids::{AccountId, SeasonId, SubmissionId};
use crate::life::{Stage, Submission};
use crate::secret::sha256;

stored_as_word!(Stage {
    Queued = "queued",
    Building = "building",
    Checking = "checking",
    Accepted = "accepted",
    Failed = "failed",
    Superseded = "superseded",
});

macro_rules! select_submissions {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT s.id, account, a.name AS account_name, is_disabled, s.created_at, repo, git_ref, git_commit,
                source, only_role, copy_of, season, stage, failure, superseded_by, failed_successors
            FROM submissions s JOIN accounts a ON a.id = account ",
            $rest
        ))
    };
}

impl FromRow<'_, AnyRow> for Submission {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let (stage, only_role): (String, Option<String>) = (row.try_get("stage")?, row.try_get("only_role")?);
        Ok(Self {
            id: row.try_get("id")?,
            account: row.try_get("account")?,
            account_name: row.try_get("account_name")?,
            is_account_disabled: flag(row, "is_disabled")?,
            created_at: row.try_get("created_at")?,
            repo: row.try_get("repo")?,
            git_ref: row.try_get("git_ref")?,
            git_commit: row.try_get("git_commit")?,
            source: row.try_get("source")?,
            only_role: only_role.as_deref().map(entries::role).transpose()?,
            copy_of: row.try_get("copy_of")?,
            season: row.try_get("season")?,
            stage: Stage::try_from(stage).map_err(|error| sqlx::Error::Decode(Box::new(error)))?,
            failure: row.try_get("failure")?,
            superseded_by: row.try_get("superseded_by")?,
            failed_successors: row.try_get("failed_successors")?,
        })
    }
}

/// Those that a [`crate::life::Career`] holds.
pub(super) async fn of_career(
    from: impl Executor<'_, Database = Any>,
    account: AccountId,
    about: Option<SubmissionId>,
) -> Result<Vec<Submission>> {
    let select = select_submissions!(
        "WHERE account = $1 AND (stage IN ('queued', 'building', 'checking') OR s.id = $2 OR superseded_by = $2
            OR s.id = (SELECT MAX(id) FROM submissions WHERE account = $1)) ORDER BY s.id"
    );
    Ok(select.bind(account).bind(about.unwrap_or_default()).fetch_all(from).await?)
}

pub(super) async fn pending(from: impl Executor<'_, Database = Any>) -> Result<Vec<Submission>> {
    let select = select_submissions!(
        "WHERE stage IN ('queued', 'building', 'checking') AND is_disabled = 0 ORDER BY s.id"
    );
    Ok(select.fetch_all(from).await?)
}

impl Store {
    pub async fn submission(&self, id: SubmissionId) -> Result<Option<Submission>> {
        Ok(select_submissions!("WHERE s.id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    /// The newest first.
    pub async fn submissions_of(&self, account: AccountId) -> Result<Vec<Submission>> {
        let select = select_submissions!("WHERE account = $1 ORDER BY s.id DESC LIMIT 100");
        Ok(select.bind(account).fetch_all(&self.pool).await?)
    }

    /// All that was handed in for an assignment, the newest first.
    pub async fn hand_ins(&self, season: SeasonId) -> Result<Vec<Submission>> {
        Ok(select_submissions!("WHERE season = $1 ORDER BY s.id DESC")
            .bind(season)
            .fetch_all(&self.pool)
            .await?)
    }

    pub async fn newest_submissions(&self) -> Result<Vec<Submission>> {
        Ok(select_submissions!("ORDER BY s.id DESC LIMIT 50").fetch_all(&self.pool).await?)
    }

    /// Those that workers have to build and check, the oldest first.
    pub async fn pending_submissions(&self) -> Result<Vec<Submission>> {
        pending(&self.pool).await
    }

    /// The log of its build and its checks, and then those of its newest practice games.
    pub async fn submission_log(&self, id: SubmissionId) -> Result<String> {
        let select = "SELECT 0 AS part, log FROM submissions WHERE id = $1
            UNION ALL SELECT entry, log FROM practice
                WHERE entry IN (SELECT MAX(id) FROM entries WHERE submission = $1 GROUP BY role)
            ORDER BY part";
        let parts: Vec<(i64, String)> = sqlx::query_as(select).bind(id).fetch_all(&self.pool).await?;
        Ok(parts.into_iter().map(|(_, log)| log).collect())
    }

    pub async fn source(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        let select = sqlx::query_scalar("SELECT archive FROM sources WHERE hash = $1");
        Ok(select.bind(hash).fetch_optional(&self.pool).await?)
    }

    /// The hashes of the sources that may still be played without an action of their owner: those that
    /// are pending or may get their turn back, those on the ladder or only disabled, and those that a
    /// season has chosen or would choose now.
    pub async fn sources_in_use(&self) -> Result<Vec<String>> {
        let select = "WITH pending AS (SELECT id FROM submissions WHERE stage IN ('queued', 'building', 'checking')),
            versions AS (
                SELECT e.id, e.role, s.account, submission, is_replaced, created_at
                FROM entries e JOIN submissions s ON s.id = submission
                    LEFT JOIN bots b ON b.account = s.account AND b.role = e.role
                WHERE submission > COALESCE(withdrawn_through, 0) AND e.season IS NULL),
            unfinished AS (
                SELECT * FROM seasons WHERE is_cancelled = 0
                    AND (standings IS NULL OR id IN (SELECT season FROM assignments WHERE is_outdated = 1)))
            SELECT source FROM submissions WHERE source IS NOT NULL AND id IN (
                SELECT id FROM pending
                UNION SELECT id FROM submissions WHERE superseded_by IN (
                    SELECT id FROM pending
                    UNION SELECT id FROM submissions WHERE superseded_by IN (SELECT id FROM pending))
                UNION SELECT submission FROM versions WHERE is_replaced = 0 OR id IN (
                    SELECT entry FROM finalists WHERE season IN (SELECT id FROM unfinished))
                UNION SELECT submission FROM entries WHERE is_replaced = 0 AND season IN (SELECT id FROM unfinished)
                UNION SELECT MAX(submission) FROM versions, unfinished
                    WHERE has_begun = 0 AND created_at <= deadline AND submission <= COALESCE(closed_after, submission)
                        AND unfinished.id NOT IN (SELECT season FROM assignments)
                    GROUP BY unfinished.id, account, role)";
        Ok(sqlx::query_scalar(select).fetch_all(&self.pool).await?)
    }

    /// Stores what was fetched, unless an earlier attempt has done so.
    pub async fn pin_source(&self, id: SubmissionId, commit: Option<&str>, archive: Vec<u8>) -> Result<()> {
        let mut change = self.change().await?;
        let hash = change.add_source(archive).await?;
        let update = "UPDATE submissions SET source = $2, git_commit = $3 WHERE id = $1 AND source IS NULL";
        let updated =
            sqlx::query(update).bind(id).bind(hash).bind(commit).execute(change.connection()).await?;
        if updated.rows_affected() == 1 { change.commit().await } else { Ok(()) }
    }

    /// Gives a submission other code in place of `old`, unless an earlier attempt has done so.
    pub async fn replace_source(&self, id: SubmissionId, old: &str, archive: Vec<u8>) -> Result<()> {
        let mut change = self.change().await?;
        let hash = change.add_source(archive).await?;
        let update = sqlx::query("UPDATE submissions SET source = $3 WHERE id = $1 AND source = $2");
        if update.bind(id).bind(old).bind(hash).execute(change.connection()).await?.rows_affected() == 0 {
            return Ok(());
        }
        let delete = "DELETE FROM sources WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM submissions WHERE source = $1)";
        sqlx::query(delete).bind(old).execute(change.connection()).await?;
        change.commit().await
    }
}

impl Change {
    pub(super) async fn add_source(&mut self, archive: Vec<u8>) -> Result<String> {
        let hash = sha256(&archive);
        let insert = sqlx::query("INSERT INTO sources VALUES ($1, $2) ON CONFLICT DO NOTHING");
        insert.bind(&hash).bind(archive).execute(self.connection()).await?;
        Ok(hash)
    }

    /// Adds a submission, or stores what a transition has changed in it.
    pub(super) async fn save_submission(&mut self, submission: &Submission) -> Result<()> {
        let upsert = "INSERT INTO submissions (id, stage, failure, superseded_by, failed_successors,
                account, created_at, repo, git_ref, git_commit, source, only_role, copy_of, season)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
            ON CONFLICT (id) DO UPDATE SET stage = $2, failure = $3, superseded_by = $4, failed_successors = $5";
        sqlx::query(upsert)
            .bind(submission.id)
            .bind(submission.stage.word())
            .bind(&submission.failure)
            .bind(submission.superseded_by)
            .bind(submission.failed_successors)
            .bind(submission.account)
            .bind(submission.created_at)
            .bind(&submission.repo)
            .bind(&submission.git_ref)
            .bind(&submission.git_commit)
            .bind(&submission.source)
            .bind(submission.only_role.map(|role| role.word()))
            .bind(submission.copy_of)
            .bind(submission.season)
            .execute(self.connection())
            .await?;
        Ok(())
    }

    pub(super) async fn save_log(&mut self, id: SubmissionId, log: &str) -> Result<()> {
        let update = sqlx::query("UPDATE submissions SET log = $2 WHERE id = $1");
        update.bind(id).bind(storable(log)).execute(self.connection()).await?;
        Ok(())
    }
}
