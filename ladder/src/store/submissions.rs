//! Submissions and their sources.

use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Change, Store, storable, stored_as_word};
use crate::clock;
use crate::error::Result;
use crate::ids::{AccountId, SubmissionId};
use crate::secret::sha256;

/// How far a submission has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SubmissionState {
    Queued,
    Building,
    Checking,
    Playing,
    Ranked,
    Failed,
}

stored_as_word!(SubmissionState {
    Queued = "queued",
    Building = "building",
    Checking = "checking",
    Playing = "playing",
    Ranked = "ranked",
    Failed = "failed",
});

impl SubmissionState {
    pub fn is_final(self) -> bool {
        self >= Self::Ranked
    }
}

#[derive(Clone, Debug, FromRow)]
pub(crate) struct Submission {
    pub id: SubmissionId,
    pub account: AccountId,
    pub account_name: String,
    pub repo: Option<String>,
    pub git_ref: Option<String>,
    pub git_commit: Option<String>,
    /// The hash of its archive. A repository has none until it is fetched.
    pub source: Option<String>,
    #[sqlx(try_from = "String")]
    pub state: SubmissionState,
    /// What went wrong, and what to do.
    pub failure: Option<String>,
    pub created_at: i64,
}

pub(crate) enum Origin {
    Repository { repo: String, git_ref: Option<String> },
    Archive(Vec<u8>),
}

macro_rules! select_submissions {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT s.id, account, a.name AS account_name, repo, git_ref, git_commit, source, state, failure,
                s.created_at FROM submissions s JOIN accounts a ON a.id = account ",
            $rest
        ))
    };
}

impl Store {
    pub async fn create_submission(&self, account: AccountId, origin: Origin) -> Result<SubmissionId> {
        let mut change = self.change().await?;
        let id = SubmissionId(change.next_id("submissions").await?);
        let (repo, git_ref, source) = match origin {
            Origin::Repository { repo, git_ref } => (Some(repo), git_ref, None),
            Origin::Archive(archive) => (None, None, Some(change.add_source(archive).await?)),
        };
        let insert = "INSERT INTO submissions (id, account, repo, git_ref, source, state, created_at)
            VALUES ($1, $2, $3, $4, $5, 'queued', $6)";
        let insert = sqlx::query(insert).bind(id).bind(account).bind(repo).bind(git_ref).bind(source);
        insert.bind(clock::now()).execute(change.connection()).await?;
        change.commit().await?;
        Ok(id)
    }

    pub async fn submission(&self, id: SubmissionId) -> Result<Option<Submission>> {
        Ok(select_submissions!("WHERE s.id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    /// The newest first.
    pub async fn submissions_of(&self, account: AccountId) -> Result<Vec<Submission>> {
        let select = select_submissions!("WHERE account = $1 ORDER BY s.id DESC LIMIT 100");
        Ok(select.bind(account).fetch_all(&self.pool).await?)
    }

    pub async fn newest_submissions(&self) -> Result<Vec<Submission>> {
        Ok(select_submissions!("ORDER BY s.id DESC LIMIT 50").fetch_all(&self.pool).await?)
    }

    /// Those that are neither ranked nor failed, the oldest first.
    pub async fn unfinished_submissions(&self) -> Result<Vec<Submission>> {
        let select = select_submissions!(
            "WHERE state IN ('queued', 'building', 'checking', 'playing') AND is_disabled = 0 ORDER BY s.id"
        );
        Ok(select.fetch_all(&self.pool).await?)
    }

    /// The log of its build and its checks, and then those of its practice games.
    pub async fn submission_log(&self, id: SubmissionId) -> Result<String> {
        let select = "SELECT 0 AS part, log FROM submissions WHERE id = $1
            UNION ALL SELECT entry, log FROM practice JOIN entries ON id = entry WHERE submission = $1 ORDER BY part";
        let parts: Vec<(i64, String)> = sqlx::query_as(select).bind(id).fetch_all(&self.pool).await?;
        Ok(parts.into_iter().map(|(_, log)| log).collect())
    }

    pub async fn source(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        let select = sqlx::query_scalar("SELECT archive FROM sources WHERE hash = $1");
        Ok(select.bind(hash).fetch_optional(&self.pool).await?)
    }

    /// The hashes of the sources that may still be played.
    pub async fn sources_in_use(&self) -> Result<Vec<String>> {
        let select = "SELECT source FROM submissions WHERE source IS NOT NULL AND (
            state NOT IN ('ranked', 'failed') OR id IN (
                SELECT submission FROM entries WHERE status = 'active' OR id IN (
                    SELECT entry FROM finalists JOIN seasons ON seasons.id = season WHERE seasons.state = 'playing')))";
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

    pub async fn note_progress(&self, id: SubmissionId, state: SubmissionState, log: &str) -> Result<()> {
        let mut change = self.change().await?;
        change.advance(id, state, log, None).await?;
        change.commit().await
    }

    pub async fn fail_submission(&self, id: SubmissionId, failure: &str, log: &str) -> Result<()> {
        let mut change = self.change().await?;
        change.advance(id, SubmissionState::Failed, log, Some(failure)).await?;
        change.commit().await
    }

    /// Makes an entry for each of its `roles`.
    pub async fn accept_submission(&self, submission: &Submission, roles: &[Role], log: &str) -> Result<()> {
        let mut change = self.change().await?;
        if change.advance(submission.id, SubmissionState::Playing, log, None).await? {
            for &role in roles {
                change.create_entry(role, &submission.account_name, Some(submission.id)).await?;
            }
        }
        change.commit().await
    }

    /// Ends a submission that is playing. It fails if all its entries were taken off the ladder meanwhile.
    pub async fn finish_submission(&self, id: SubmissionId) -> Result<()> {
        let mut change = self.change().await?;
        let ranked = "UPDATE submissions SET state = 'ranked' WHERE id = $1 AND state = 'playing'
            AND id IN (SELECT submission FROM entries WHERE submission = $1 AND status IN ('active', 'replaced'))";
        let failed = "UPDATE submissions SET state = 'failed',
            failure = 'It was withdrawn or disabled before it was ranked. Submit it again to enter.'
            WHERE id = $1 AND state = 'playing'";
        for update in [ranked, failed] {
            sqlx::query(update).bind(id).execute(change.connection()).await?;
        }
        change.commit().await
    }

    /// Builds, checks and plays the same code again.
    pub async fn rerun_submission(&self, id: SubmissionId) -> Result<()> {
        let mut change = self.change().await?;
        let update = "UPDATE submissions SET state = 'queued', failure = NULL, log = ''
            WHERE id = $1 AND state IN ('playing', 'ranked', 'failed')";
        sqlx::query(update).bind(id).execute(change.connection()).await?;
        change.commit().await
    }
}

impl Change {
    async fn add_source(&mut self, archive: Vec<u8>) -> Result<String> {
        let hash = sha256(&archive);
        let insert = sqlx::query("INSERT INTO sources VALUES ($1, $2) ON CONFLICT DO NOTHING");
        insert.bind(&hash).bind(archive).execute(self.connection()).await?;
        Ok(hash)
    }

    /// Changes nothing, and returns false, if another attempt has already accepted or failed the submission.
    async fn advance(
        &mut self,
        id: SubmissionId,
        state: SubmissionState,
        log: &str,
        failure: Option<&str>,
    ) -> Result<bool> {
        let update = "UPDATE submissions SET state = $2, log = $3, failure = $4
            WHERE id = $1 AND state IN ('queued', 'building', 'checking')";
        let update = sqlx::query(update).bind(id).bind(state.word()).bind(storable(log));
        Ok(update.bind(failure.map(storable)).execute(self.connection()).await?.rows_affected() == 1)
    }
}
