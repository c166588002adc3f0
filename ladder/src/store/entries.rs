//! Entries: the versions of each bot, and the built-ins.

use labyrinth_rules::Role;
use sqlx::FromRow;

use super::{Change, Flag, Store, storable, stored_as_word};
use crate::error::{LadderError, Result};
use crate::ids::{AccountId, EntryId, SeasonId, SubmissionId};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Active,
    /// A newer version has taken its place.
    Replaced,
    /// By its owner.
    Withdrawn,
    /// By the organiser.
    Disabled,
}

stored_as_word!(Status { Active = "active", Replaced = "replaced", Withdrawn = "withdrawn", Disabled = "disabled" });

#[derive(Clone, Debug, FromRow)]
pub(crate) struct Entry {
    pub id: EntryId,
    #[sqlx(try_from = "String")]
    pub role: Role,
    pub name: String,
    #[sqlx(try_from = "String")]
    pub status: Status,
    /// None for a built-in, like the next three.
    pub submission: Option<SubmissionId>,
    pub account: Option<AccountId>,
    pub source: Option<String>,
    pub submitted_at: Option<i64>,
    #[sqlx(try_from = "Flag")]
    pub has_practice: bool,
}

impl Entry {
    pub const fn is_builtin(&self) -> bool {
        self.submission.is_none()
    }

    /// Orders the versions of one bot. A rerun of an old submission stays old.
    pub const fn version(&self) -> (Option<SubmissionId>, EntryId) {
        (self.submission, self.id)
    }
}

macro_rules! select_entries {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT e.id, role, e.name, status, submission, account, source, s.created_at AS submitted_at,
                (SELECT COUNT(*) FROM practice WHERE entry = e.id) AS has_practice
            FROM entries e LEFT JOIN submissions s ON s.id = submission LEFT JOIN accounts a ON a.id = account ",
            $rest
        ))
    };
}

impl Store {
    pub async fn entry(&self, id: EntryId) -> Result<Option<Entry>> {
        Ok(select_entries!("WHERE e.id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    pub async fn active_entries(&self) -> Result<Vec<Entry>> {
        let select = select_entries!("WHERE status = 'active' AND COALESCE(is_disabled, 0) = 0");
        Ok(select.fetch_all(&self.pool).await?)
    }

    pub async fn builtin_entries(&self) -> Result<Vec<Entry>> {
        Ok(select_entries!("WHERE submission IS NULL").fetch_all(&self.pool).await?)
    }

    /// The versions of one bot, the newest first.
    pub async fn versions(&self, role: Role, name: &str) -> Result<Vec<Entry>> {
        let select = select_entries!(
            "WHERE e.name = $1 AND role = $2 AND COALESCE(is_disabled, 0) = 0 ORDER BY submission DESC, e.id DESC"
        );
        Ok(select.bind(storable(name)).bind(role.word()).fetch_all(&self.pool).await?)
    }

    pub async fn entries_of_submission(&self, submission: SubmissionId) -> Result<Vec<Entry>> {
        let select = select_entries!("WHERE submission = $1 ORDER BY e.id");
        Ok(select.bind(submission).fetch_all(&self.pool).await?)
    }

    /// Every version that was submitted up to `time`, by accounts that are not disabled.
    pub async fn entries_submitted_by(&self, time: i64) -> Result<Vec<Entry>> {
        let select = select_entries!("WHERE s.created_at <= $1 AND is_disabled = 0");
        Ok(select.bind(time).fetch_all(&self.pool).await?)
    }

    pub async fn finalists(&self, season: SeasonId) -> Result<Vec<Entry>> {
        let select =
            select_entries!("JOIN finalists f ON f.entry = e.id WHERE season = $1 ORDER BY position");
        Ok(select.bind(season).fetch_all(&self.pool).await?)
    }

    /// Makes an entry for each built-in of the settings that has none.
    pub async fn add_builtins(&self, settings: &Settings) -> Result<()> {
        let mut change = self.change().await?;
        for role in Role::BOTH {
            for name in settings.builtins(role) {
                let select =
                    sqlx::query_scalar("SELECT submission FROM entries WHERE role = $1 AND name = $2");
                let select = select.bind(role.word()).bind(name);
                let found: Option<Option<SubmissionId>> = select.fetch_optional(change.connection()).await?;
                match found {
                    None => change.create_entry(role, name, None).await?,
                    Some(None) => {}
                    Some(Some(_)) => {
                        let cause =
                            format!("an account is named {name}, so leave that built-in out of the settings");
                        return Err(LadderError::new(cause));
                    }
                }
            }
        }
        change.commit().await
    }

    /// Changes the status of those versions of an account's bot that have the status `from`.
    pub async fn set_bot_status(&self, role: Role, name: &str, from: &[Status], to: Status) -> Result<()> {
        let mut change = self.change().await?;
        for from in from {
            let update = "UPDATE entries SET status = $4
                WHERE role = $1 AND name = $2 AND status = $3 AND submission IS NOT NULL";
            let update = sqlx::query(update).bind(role.word()).bind(storable(name));
            update.bind(from.word()).bind(to.word()).execute(change.connection()).await?;
        }
        change.commit().await
    }

    /// Marks a version as replaced, and deletes its results on the open ladder.
    pub async fn replace_entry(&self, id: EntryId) -> Result<()> {
        let mut change = self.change().await?;
        for statement in [
            "UPDATE entries SET status = 'replaced' WHERE id = $1 AND status = 'active'",
            "DELETE FROM results WHERE (icarus = $1 OR daedalus = $1)
                AND board IN (SELECT id FROM boards WHERE is_final = 0)",
        ] {
            sqlx::query(statement).bind(id).execute(change.connection()).await?;
        }
        change.commit().await
    }

    /// Keeps the first practice of an entry that still exists.
    pub async fn save_practice(&self, entry: EntryId, games_json: &str, log: &str) -> Result<()> {
        let mut change = self.change().await?;
        let insert =
            "INSERT INTO practice SELECT id, $2, $3 FROM entries WHERE id = $1 ON CONFLICT DO NOTHING";
        sqlx::query(insert)
            .bind(entry)
            .bind(storable(log))
            .bind(games_json)
            .execute(change.connection())
            .await?;
        change.commit().await
    }

    pub async fn practice_games(&self, entry: EntryId) -> Result<Option<String>> {
        let select = sqlx::query_scalar("SELECT games FROM practice WHERE entry = $1");
        Ok(select.bind(entry).fetch_optional(&self.pool).await?)
    }
}

impl Change {
    pub(super) async fn create_entry(
        &mut self,
        role: Role,
        name: &str,
        submission: Option<SubmissionId>,
    ) -> Result<()> {
        let id = self.next_id("entries").await?;
        let insert = sqlx::query("INSERT INTO entries VALUES ($1, $2, $3, $4, 'active')");
        insert.bind(id).bind(role.word()).bind(name).bind(submission).execute(self.connection()).await?;
        Ok(())
    }
}
