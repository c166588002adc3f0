//! Seasons and their finalists. Each transition reads, changes and writes them within one [`Change`].

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, FromRow, Row};

use super::{Change, Outcome, Store, assignments, entries, flag, submissions};
use crate::clock;
use crate::error::Result;
use crate::ids::{CourseId, EntryId, SeasonId, StudentId, SubmissionId};
use crate::life::{Entry, Extension, Finalist, Marking, Refusal, Season};
use crate::secret;
use crate::settings::Rules;

/// What the organiser can do to a season. An assistant can give and end extensions.
#[derive(Clone, Debug)]
pub(crate) enum SeasonAction {
    Rename(String),
    MoveDeadline(i64),
    Close,
    StopWaiting,
    Cancel,
    Drop(EntryId),
    PutBack(EntryId),
    SetMarking(Marking),
    Extend(Extension),
    EndExtension(StudentId),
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
            assignment: None,
        })
    }
}

pub(super) async fn all(connection: &mut AnyConnection) -> Result<Vec<Season>> {
    let mut seasons =
        select_seasons!("ORDER BY deadline DESC, s.id DESC").fetch_all(&mut *connection).await?;
    assignments::add_to(connection, &mut seasons).await?;
    Ok(seasons)
}

async fn one(connection: &mut AnyConnection, id: SeasonId) -> Result<Option<Season>> {
    let mut season = select_seasons!("WHERE s.id = $1").bind(id).fetch_optional(&mut *connection).await?;
    assignments::add_to(connection, season.as_mut_slice()).await?;
    Ok(season)
}

impl Store {
    /// If a season with this name and deadline is there and not cancelled, it returns that one.
    pub async fn create_season(&self, name: &str, deadline: i64, rules: Rules) -> Result<SeasonId> {
        let mut change = self.change().await?;
        let id = change.create_season(name, deadline, None, rules).await?;
        change.commit().await?;
        Ok(id)
    }

    /// The latest deadline first.
    pub async fn seasons(&self) -> Result<Vec<Season>> {
        all(&mut *self.pool.acquire().await?).await
    }

    pub async fn season(&self, id: SeasonId) -> Result<Option<Season>> {
        one(&mut *self.pool.acquire().await?, id).await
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
            SeasonAction::SetMarking(marking) => season.set_marking(marking),
            SeasonAction::Extend(extension) => season.extend(extension),
            SeasonAction::EndExtension(student) => season.end_extension(student),
        };
        if outcome.is_ok() {
            // A new scale can have other baselines.
            change.choose_again(&mut season, &mut finalists).await?;
            change.save_season(&season, &finalists).await?;
            change.commit().await?;
        }
        Ok(outcome)
    }

    /// `choose` gets the candidates, and returns the finalists in order. An assignment chooses its own.
    pub async fn begin_final(&self, id: SeasonId, choose: impl FnOnce(Vec<Entry>) -> Vec<Entry>) -> Outcome {
        let mut change = self.change().await?;
        let Some(mut season) = one(change.connection(), id).await? else { return Ok(Err(Refusal::Gone)) };
        if let Err(refusal) = season.begin(&submissions::pending(change.connection()).await?, clock::now()) {
            return Ok(Err(refusal));
        }
        let mut finalists = Vec::new();
        if season.assignment.is_some() {
            change.choose_again(&mut season, &mut finalists).await?;
        } else {
            let mut candidates = entries::submitted_by(change.connection(), season.deadline).await?;
            candidates.retain(|entry| season.admits(entry));
            finalists
                .extend(choose(candidates).into_iter().map(|entry| Finalist { entry, is_dropped: false }));
        }
        change.save_season(&season, &finalists).await?;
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

    /// Deletes its seed, its results, its standings and what was handed in for it too.
    pub async fn delete_season(&self, season: &Season) -> Result<()> {
        let mut change = self.change().await?;
        change.delete_season(season).await?;
        self.commit_deletion(change).await
    }

    /// None until the final is over.
    pub async fn final_standings(&self, id: SeasonId) -> Result<Option<String>> {
        let select = sqlx::query_scalar("SELECT standings FROM seasons WHERE id = $1");
        Ok(select.bind(id).fetch_optional(&self.pool).await?.flatten())
    }
}

impl Change {
    /// `course` only tells it apart from a season with the same name and deadline.
    pub(super) async fn create_season(
        &mut self,
        name: &str,
        deadline: i64,
        course: Option<CourseId>,
        rules: Rules,
    ) -> Result<SeasonId> {
        let is_same = |season: &Season| {
            season.name == name
                && season.deadline == deadline
                && season.course() == course
                && !season.is_cancelled
        };
        if let Some(same) = all(self.connection()).await?.into_iter().find(is_same) {
            return Ok(same.id);
        }
        let id = SeasonId(self.next_id("seasons").await?);
        let board = self.create_board(rules, true).await?;
        let insert = "INSERT INTO seasons (id, name, board, salt, deadline) VALUES ($1, $2, $3, $4, $5)";
        let insert = sqlx::query(insert).bind(id).bind(name).bind(board).bind(secret::token()).bind(deadline);
        insert.execute(self.connection()).await?;
        Ok(id)
    }

    pub(super) async fn delete_season(&mut self, season: &Season) -> Result<()> {
        sqlx::query("DELETE FROM seasons WHERE id = $1").bind(season.id).execute(self.connection()).await?;
        sqlx::query("DELETE FROM boards WHERE id = $1").bind(season.board).execute(self.connection()).await?;
        Ok(())
    }

    /// Lets a new version join the final of the assignment `id`, if that has begun.
    pub(super) async fn update_finalists(&mut self, id: SeasonId) -> Result<()> {
        let Some(mut season) = one(self.connection(), id).await? else { return Ok(()) };
        let mut finalists = entries::finalists(self.connection(), id).await?;
        self.choose_again(&mut season, &mut finalists).await?;
        self.save_season(&season, &finalists).await
    }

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
        if let Some(assignment) = &season.assignment {
            self.save_assignment(season.id, assignment).await?;
        }
        sqlx::query("DELETE FROM finalists WHERE season = $1")
            .bind(season.id)
            .execute(self.connection())
            .await?;
        for (position, Finalist { entry, is_dropped }) in (0_i64..).zip(finalists) {
            let insert = "INSERT INTO finalists (season, entry, position, is_dropped, is_mark) VALUES ($1, $2, $3, $4, $5)";
            let insert = sqlx::query(insert).bind(season.id).bind(entry.id).bind(position);
            insert
                .bind(i64::from(*is_dropped))
                .bind(i64::from(entry.is_mark))
                .execute(self.connection())
                .await?;
        }
        Ok(())
    }
}
