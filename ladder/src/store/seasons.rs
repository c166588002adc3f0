//! Seasons and their finalists.

use sqlx::FromRow;

use super::{Store, stored_as_word};
use crate::error::Result;
use crate::ids::{BoardId, EntryId, SeasonId};
use crate::secret::{self, sha256};
use crate::settings::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SeasonState {
    Open,
    /// The deadline has passed, and the final is being played.
    Playing,
    Finished,
}

stored_as_word!(SeasonState { Open = "open", Playing = "playing", Finished = "finished" });

#[derive(Clone, FromRow)]
pub(crate) struct Season {
    pub id: SeasonId,
    pub name: String,
    pub board: BoardId,
    pub deadline: i64,
    #[sqlx(try_from = "String")]
    pub state: SeasonState,
    salt: String,
    seed: i64,
}

impl Season {
    /// Published from the start, so that everyone can check later that the seed was not changed.
    pub fn seed_hash(&self) -> String {
        sha256(format!("{}:{}", self.salt, self.seed))
    }

    /// The salt and the seed, once the final is over.
    pub fn revealed(&self) -> Option<(&str, i64)> {
        (self.state == SeasonState::Finished).then_some((&self.salt, self.seed))
    }
}

macro_rules! select_seasons {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT s.id, name, board, deadline, state, salt, seed FROM seasons s JOIN boards b ON b.id = board ",
            $rest
        ))
    };
}

impl Store {
    pub async fn create_season(&self, name: &str, deadline: i64, rules: Rules) -> Result<SeasonId> {
        let mut change = self.change().await?;
        let id = SeasonId(change.next_id("seasons").await?);
        let board = change.create_board(rules, true).await?;
        let insert = sqlx::query("INSERT INTO seasons VALUES ($1, $2, $3, $4, $5, 'open', NULL)");
        let insert = insert.bind(id).bind(name).bind(board).bind(secret::token()).bind(deadline);
        insert.execute(change.connection()).await?;
        change.commit().await?;
        Ok(id)
    }

    /// The latest deadline first.
    pub async fn seasons(&self) -> Result<Vec<Season>> {
        Ok(select_seasons!("ORDER BY deadline DESC, s.id DESC").fetch_all(&self.pool).await?)
    }

    pub async fn season(&self, id: SeasonId) -> Result<Option<Season>> {
        Ok(select_seasons!("WHERE s.id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    /// Returns false if the season is not open.
    pub async fn move_deadline(&self, id: SeasonId, deadline: i64) -> Result<bool> {
        let mut change = self.change().await?;
        let update = sqlx::query("UPDATE seasons SET deadline = $2 WHERE id = $1 AND state = 'open'");
        let updated = update.bind(id).bind(deadline).execute(change.connection()).await?;
        change.commit().await?;
        Ok(updated.rows_affected() == 1)
    }

    /// Changes nothing if the final has begun, or if the deadline has moved since `season` was read.
    pub async fn begin_final(&self, season: &Season, finalists: &[EntryId]) -> Result<()> {
        let mut change = self.change().await?;
        let update =
            "UPDATE seasons SET state = 'playing' WHERE id = $1 AND state = 'open' AND deadline = $2";
        let update = sqlx::query(update).bind(season.id).bind(season.deadline);
        if update.execute(change.connection()).await?.rows_affected() == 0 {
            return Ok(());
        }
        for (position, entry) in (0_i64..).zip(finalists) {
            let insert = sqlx::query("INSERT INTO finalists SELECT $1, id, $3 FROM entries WHERE id = $2");
            insert.bind(season.id).bind(entry).bind(position).execute(change.connection()).await?;
        }
        change.commit().await
    }

    pub async fn finish_season(&self, id: SeasonId, standings_json: &str) -> Result<()> {
        let mut change = self.change().await?;
        let update =
            "UPDATE seasons SET state = 'finished', standings = $2 WHERE id = $1 AND state = 'playing'";
        sqlx::query(update).bind(id).bind(standings_json).execute(change.connection()).await?;
        change.commit().await
    }

    /// None until the final is over.
    pub async fn final_standings(&self, id: SeasonId) -> Result<Option<String>> {
        let select = sqlx::query_scalar("SELECT standings FROM seasons WHERE id = $1");
        Ok(select.bind(id).fetch_optional(&self.pool).await?.flatten())
    }
}
