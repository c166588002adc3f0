//! Seasons and their finalists. Each transition reads, changes and writes them within one [`Change`].

use sqlx::any::AnyRow;
use sqlx::{Any, Executor, FromRow, Row};

use super::{Change, Outcome, Store, entries, flag, submissions};
use crate::clock;
use crate::error::Result;
use crate::ids::{EntryId, SeasonId, SubmissionId};
use crate::life::{Entry, Finalist, Refusal, Season};
use crate::secret;
use crate::settings::Rules;

/// What the organiser can do to a season.
#[derive(Clone, Debug)]
pub(crate) enum SeasonAction {
    Rename(String),
    MoveDeadline(i64),
    Close,
    StopWaiting,
    Cancel,
    Drop(EntryId),
    PutBack(EntryId),
}

macro_rules! select_seasons {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT s.id, name, board, deadline, closed_after, has_stopped_waiting, has_begun, is_cancelled, salt, seed,
                CAST(CASE WHEN standings IS NULL THEN 0 ELSE 1 END AS BIGINT) AS has_standings
            FROM seasons s JOIN boards b ON b.id = board ",
            $rest
        ))
    };
}

impl FromRow<'_, AnyRow> for Season {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            name: row.try_get("name")?,
            board: row.try_get("board")?,
            deadline: row.try_get("deadline")?,
            closed_after: row.try_get("closed_after")?,
            has_stopped_waiting: flag(row, "has_stopped_waiting")?,
            has_begun: flag(row, "has_begun")?,
            has_standings: flag(row, "has_standings")?,
            is_cancelled: flag(row, "is_cancelled")?,
            salt: row.try_get("salt")?,
            seed: row.try_get("seed")?,
        })
    }
}

pub(super) async fn all(from: impl Executor<'_, Database = Any>) -> Result<Vec<Season>> {
    Ok(select_seasons!("ORDER BY deadline DESC, s.id DESC").fetch_all(from).await?)
}

async fn one(from: impl Executor<'_, Database = Any>, id: SeasonId) -> Result<Option<Season>> {
    Ok(select_seasons!("WHERE s.id = $1").bind(id).fetch_optional(from).await?)
}

impl Store {
    /// If a season with this name and deadline is there and not cancelled, it returns that one.
    pub async fn create_season(&self, name: &str, deadline: i64, rules: Rules) -> Result<SeasonId> {
        let mut change = self.change().await?;
        let is_same =
            |season: &Season| season.name == name && season.deadline == deadline && !season.is_cancelled;
        if let Some(same) = all(change.connection()).await?.into_iter().find(is_same) {
            return Ok(same.id);
        }
        let id = SeasonId(change.next_id("seasons").await?);
        let board = change.create_board(rules, true).await?;
        let insert = "INSERT INTO seasons (id, name, board, salt, deadline) VALUES ($1, $2, $3, $4, $5)";
        let insert = sqlx::query(insert).bind(id).bind(name).bind(board).bind(secret::token()).bind(deadline);
        insert.execute(change.connection()).await?;
        change.commit().await?;
        Ok(id)
    }

    /// The latest deadline first.
    pub async fn seasons(&self) -> Result<Vec<Season>> {
        all(&self.pool).await
    }

    pub async fn season(&self, id: SeasonId) -> Result<Option<Season>> {
        one(&self.pool, id).await
    }

    /// All that were chosen, in order.
    pub async fn finalists(&self, season: SeasonId) -> Result<Vec<Finalist>> {
        entries::finalists(&self.pool, season).await
    }

    /// The finalists that play the final, or have played it, in order.
    pub async fn players(&self, season: &Season) -> Result<Vec<Entry>> {
        let finalists = self.finalists(season.id).await?.into_iter();
        Ok(finalists
            .filter(|finalist| season.is_played_by(finalist))
            .map(|finalist| finalist.entry)
            .collect())
    }

    pub async fn change_season(&self, id: SeasonId, action: SeasonAction) -> Outcome {
        let mut change = self.change().await?;
        let Some(mut season) = one(change.connection(), id).await? else { return Ok(Err(Refusal::Gone)) };
        let mut finalists = entries::finalists(change.connection(), id).await?;
        let now = clock::now();
        let outcome = match action {
            SeasonAction::Rename(name) => {
                season.name = name;
                Ok(())
            }
            SeasonAction::MoveDeadline(deadline) => season.move_deadline(deadline, now),
            SeasonAction::Close => {
                let select = sqlx::query_scalar("SELECT MAX(id) FROM submissions");
                let newest: Option<SubmissionId> = select.fetch_one(change.connection()).await?;
                season.close(newest.unwrap_or_default(), now)
            }
            SeasonAction::StopWaiting => season.stop_waiting(now),
            SeasonAction::Cancel => season.cancel(),
            SeasonAction::Drop(entry) => season.set_dropped(&mut finalists, entry, true, now),
            SeasonAction::PutBack(entry) => season.set_dropped(&mut finalists, entry, false, now),
        };
        if outcome.is_ok() {
            change.save_season(&season, &finalists).await?;
            change.commit().await?;
        }
        Ok(outcome)
    }

    /// `choose` gets the candidates, and returns the finalists in order.
    pub async fn begin_final(&self, id: SeasonId, choose: impl FnOnce(Vec<Entry>) -> Vec<Entry>) -> Outcome {
        let mut change = self.change().await?;
        let Some(mut season) = one(change.connection(), id).await? else { return Ok(Err(Refusal::Gone)) };
        if let Err(refusal) = season.begin(&submissions::pending(change.connection()).await?, clock::now()) {
            return Ok(Err(refusal));
        }
        let mut candidates = entries::submitted_by(change.connection(), season.deadline).await?;
        candidates.retain(|entry| season.admits(entry));
        change.save_season(&season, &[]).await?;
        for (position, entry) in (0_i64..).zip(choose(candidates)) {
            let insert = sqlx::query(
                "INSERT INTO finalists (season, entry, position, is_mark) VALUES ($1, $2, $3, $4)",
            );
            let insert = insert.bind(id).bind(entry.id).bind(position).bind(i64::from(entry.is_mark));
            insert.execute(change.connection()).await?;
        }
        change.commit().await.map(Ok)
    }

    /// Stores the standings of the entries `ranked`, if those are still its players.
    pub async fn finish_season(&self, id: SeasonId, ranked: &[EntryId], standings_json: &str) -> Outcome {
        let mut change = self.change().await?;
        let Some(mut season) = one(change.connection(), id).await? else { return Ok(Err(Refusal::Gone)) };
        let mut finalists = entries::finalists(change.connection(), id).await?;
        if let Err(refusal) = season.finish(&mut finalists, ranked, clock::now()) {
            return Ok(Err(refusal));
        }
        change.save_season(&season, &finalists).await?;
        let update = sqlx::query("UPDATE seasons SET standings = $2 WHERE id = $1");
        update.bind(id).bind(standings_json).execute(change.connection()).await?;
        change.commit().await.map(Ok)
    }

    /// Deletes its seed, its results and its standings too.
    pub async fn delete_season(&self, season: &Season) -> Result<()> {
        let mut change = self.change().await?;
        sqlx::query("DELETE FROM seasons WHERE id = $1").bind(season.id).execute(change.connection()).await?;
        sqlx::query("DELETE FROM boards WHERE id = $1")
            .bind(season.board)
            .execute(change.connection())
            .await?;
        change.commit().await
    }

    /// None until the final is over.
    pub async fn final_standings(&self, id: SeasonId) -> Result<Option<String>> {
        let select = sqlx::query_scalar("SELECT standings FROM seasons WHERE id = $1");
        Ok(select.bind(id).fetch_optional(&self.pool).await?.flatten())
    }
}

impl Change {
    async fn save_season(&mut self, season: &Season, finalists: &[Finalist]) -> Result<()> {
        let update = "UPDATE seasons SET name = $2, deadline = $3, closed_after = $4,
            has_stopped_waiting = $5, has_begun = $6, is_cancelled = $7 WHERE id = $1";
        sqlx::query(update)
            .bind(season.id)
            .bind(&season.name)
            .bind(season.deadline)
            .bind(season.closed_after)
            .bind(i64::from(season.has_stopped_waiting))
            .bind(i64::from(season.has_begun))
            .bind(i64::from(season.is_cancelled))
            .execute(self.connection())
            .await?;
        let put_back =
            sqlx::query("UPDATE finalists SET is_dropped = 0 WHERE season = $1 AND is_dropped = 1");
        put_back.bind(season.id).execute(self.connection()).await?;
        for finalist in finalists.iter().filter(|finalist| finalist.is_dropped) {
            let drop = sqlx::query("UPDATE finalists SET is_dropped = 1 WHERE season = $1 AND entry = $2");
            drop.bind(season.id).bind(finalist.entry.id).execute(self.connection()).await?;
        }
        Ok(())
    }
}
