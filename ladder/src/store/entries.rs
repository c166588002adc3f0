//! Entries: the versions of each bot, and the built-ins.

use labyrinth_rules::Role;
use sqlx::any::AnyRow;
use sqlx::{Any, AssertSqlSafe, Executor, FromRow, Row};

use super::{Change, Store, flag, storable};
use crate::error::{LadderError, Result};
use crate::ids::{EntryId, SeasonId, SubmissionId};
use crate::life::{Decisions, Entry, Finalist};
use crate::settings::Settings;

/// How many versions of a bot are read at once.
pub(crate) const VERSIONS_PER_PAGE: usize = 50;

/// The practice games of one entry.
#[derive(Default)]
pub(crate) struct Practice {
    pub games_json: String,
    pub log: String,
}

macro_rules! select_entries {
    ($rest:literal) => {
        select_entries!("", $rest)
    };
    ($more_columns:literal, $rest:literal) => {
        concat!(
            "SELECT e.id, e.role, e.name, submission, is_replaced, s.account, source, s.created_at AS submitted_at,
                e.season,
                (SELECT COUNT(*) FROM practice WHERE entry = e.id) AS has_practice,
                CASE WHEN a.password_hash = 'deleted' AND e.season IS NULL THEN 1 ELSE COALESCE(a.is_disabled, 0) END
                    AS is_account_disabled,
                COALESCE(b.is_disabled, 0) AS is_disabled,
                COALESCE(withdrawn_through, 0) AS withdrawn_through",
            $more_columns,
            " FROM entries e LEFT JOIN submissions s ON s.id = submission LEFT JOIN accounts a ON a.id = s.account
                LEFT JOIN bots b ON b.account = s.account AND b.role = e.role ",
            $rest
        )
    };
}

impl FromRow<'_, AnyRow> for Entry {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            role: role(&row.try_get::<String, _>("role")?)?,
            name: row.try_get("name")?,
            submission: row.try_get("submission")?,
            account: row.try_get("account")?,
            source: row.try_get("source")?,
            submitted_at: row.try_get("submitted_at")?,
            season: row.try_get("season")?,
            has_practice: flag(row, "has_practice")?,
            is_replaced: flag(row, "is_replaced")?,
            decisions: Decisions {
                is_disabled: flag(row, "is_disabled")?,
                withdrawn_through: row.try_get("withdrawn_through")?,
            },
            is_account_disabled: flag(row, "is_account_disabled")?,
            is_mark: false,
        })
    }
}

impl FromRow<'_, AnyRow> for Finalist {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        let entry = Entry { is_mark: flag(row, "is_mark")?, ..Entry::from_row(row)? };
        Ok(Self { entry, is_dropped: flag(row, "is_dropped")? })
    }
}

pub(super) fn role(word: &str) -> sqlx::Result<Role> {
    word.parse().map_err(|error| sqlx::Error::Decode(Box::new(error)))
}

pub(super) async fn of_submissions(
    from: impl Executor<'_, Database = Any>,
    submissions: &[SubmissionId],
) -> Result<Vec<Entry>> {
    if submissions.is_empty() {
        return Ok(Vec::new());
    }
    let numbers: Vec<String> = submissions.iter().map(SubmissionId::to_string).collect();
    let select = format!("{} ({})", select_entries!("WHERE submission IN"), numbers.join(", "));
    Ok(sqlx::query_as(AssertSqlSafe(select)).fetch_all(from).await?)
}

/// The built-ins, and every version that was submitted up to `time`.
pub(super) async fn submitted_by(from: impl Executor<'_, Database = Any>, time: i64) -> Result<Vec<Entry>> {
    let select = sqlx::query_as(select_entries!("WHERE submission IS NULL OR s.created_at <= $1"));
    Ok(select.bind(time).fetch_all(from).await?)
}

/// An assignment's built-ins, and every version that was handed in for it.
pub(super) async fn of_assignment(
    from: impl Executor<'_, Database = Any>,
    season: SeasonId,
) -> Result<Vec<Entry>> {
    Ok(sqlx::query_as(select_entries!("WHERE e.season = $1")).bind(season).fetch_all(from).await?)
}

pub(super) async fn finalists(
    from: impl Executor<'_, Database = Any>,
    season: SeasonId,
) -> Result<Vec<Finalist>> {
    let select = select_entries!(
        ", is_dropped, is_mark",
        "JOIN finalists f ON f.entry = e.id WHERE f.season = $1 ORDER BY position"
    );
    Ok(sqlx::query_as(select).bind(season).fetch_all(from).await?)
}

impl Store {
    pub async fn entry(&self, id: EntryId) -> Result<Option<Entry>> {
        Ok(sqlx::query_as(select_entries!("WHERE e.id = $1")).bind(id).fetch_optional(&self.pool).await?)
    }

    /// Those that are on the open ladder.
    pub async fn active_entries(&self) -> Result<Vec<Entry>> {
        let select = sqlx::query_as(select_entries!("WHERE is_replaced = 0 AND e.season IS NULL"));
        let mut entries: Vec<Entry> = select.fetch_all(&self.pool).await?;
        entries.retain(Entry::is_on_ladder);
        Ok(entries)
    }

    pub async fn builtin_entries(&self) -> Result<Vec<Entry>> {
        Ok(sqlx::query_as(select_entries!("WHERE submission IS NULL AND e.season IS NULL"))
            .fetch_all(&self.pool)
            .await?)
    }

    /// Up to `count` versions of one bot, the newest first, after the `skipped` newest.
    pub async fn versions(&self, role: Role, name: &str, skipped: usize, count: usize) -> Result<Vec<Entry>> {
        let select = select_entries!(
            "WHERE e.id IN (SELECT id FROM entries WHERE name = $1 AND role = $2 AND season IS NULL
                ORDER BY submission DESC, id DESC LIMIT $3 OFFSET $4)
            ORDER BY submission DESC, e.id DESC"
        );
        let select = sqlx::query_as(select).bind(storable(name)).bind(role.word());
        Ok(select.bind(count as i64).bind(skipped as i64).fetch_all(&self.pool).await?)
    }

    pub async fn entries_of_submissions(&self, submissions: &[SubmissionId]) -> Result<Vec<Entry>> {
        of_submissions(&self.pool, submissions).await
    }

    pub async fn entries_of_assignment(&self, season: SeasonId) -> Result<Vec<Entry>> {
        of_assignment(&self.pool, season).await
    }

    /// Makes an entry for each built-in of the settings that has none.
    pub async fn add_builtins(&self, settings: &Settings) -> Result<()> {
        let mut change = self.change().await?;
        for role in Role::BOTH {
            for name in settings.builtins(role) {
                let select = sqlx::query_scalar(
                    "SELECT submission FROM entries WHERE role = $1 AND name = $2 AND season IS NULL",
                );
                let select = select.bind(role.word()).bind(name);
                let found: Option<Option<SubmissionId>> = select.fetch_optional(change.connection()).await?;
                match found {
                    None => _ = change.create_entry(role, name, None, None).await?,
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

    /// Marks a version as replaced, and deletes its results on the open ladder.
    pub async fn replace_entry(&self, id: EntryId) -> Result<()> {
        let mut change = self.change().await?;
        for statement in [
            "UPDATE entries SET is_replaced = 1 WHERE id = $1",
            "DELETE FROM results WHERE (icarus = $1 OR daedalus = $1)
                AND board IN (SELECT id FROM boards WHERE is_final = 0)",
        ] {
            sqlx::query(statement).bind(id).execute(change.connection()).await?;
        }
        change.commit().await
    }

    /// Keeps the first practice of an entry that still exists.
    pub async fn save_practice(&self, entry: EntryId, practice: &Practice) -> Result<()> {
        let mut change = self.change().await?;
        change.save_practice(entry, practice).await?;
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
        season: Option<SeasonId>,
    ) -> Result<EntryId> {
        let id = EntryId(self.next_id("entries").await?);
        let insert = sqlx::query(
            "INSERT INTO entries (id, role, name, submission, season) VALUES ($1, $2, $3, $4, $5)",
        );
        insert
            .bind(id)
            .bind(role.word())
            .bind(name)
            .bind(submission)
            .bind(season)
            .execute(self.connection())
            .await?;
        Ok(id)
    }

    /// Marks all but the newest version in each role as replaced, of those that `name` has handed in.
    pub(super) async fn replace_hand_ins(&mut self, season: SeasonId, name: &str) -> Result<()> {
        let update = "UPDATE entries SET is_replaced = 1 WHERE season = $1 AND name = $2 AND EXISTS (
            SELECT 1 FROM entries newer WHERE newer.season = $1 AND newer.name = $2 AND newer.role = entries.role
                AND (newer.submission, newer.id) > (entries.submission, entries.id))";
        sqlx::query(update).bind(season).bind(name).execute(self.connection()).await?;
        Ok(())
    }

    pub(super) async fn save_practice(&mut self, entry: EntryId, practice: &Practice) -> Result<()> {
        let insert =
            "INSERT INTO practice SELECT id, $2, $3 FROM entries WHERE id = $1 ON CONFLICT DO NOTHING";
        let insert = sqlx::query(insert).bind(entry).bind(storable(&practice.log));
        insert.bind(&practice.games_json).execute(self.connection()).await?;
        Ok(())
    }
}
