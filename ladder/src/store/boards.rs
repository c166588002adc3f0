//! Boards: the rules and the secret seed of the open ladder, or of one final.

use labyrinth_maze::Seed;

use super::{Change, Flag, Store};
use crate::error::Result;
use crate::ids::BoardId;
use crate::life::Entry;
use crate::secret;
use crate::settings::Rules;

#[derive(Clone, Copy)]
pub(crate) struct Board {
    pub rules: Rules,
    pub seed: u64,
    is_final: bool,
}

impl Board {
    /// The seed of a job between `entries`. A final gives everyone the same mazes. The open ladder
    /// deals fresh ones to each version, so that nothing can be tuned to them by submitting again.
    pub fn seed_for(&self, entries: &[&Entry]) -> u64 {
        if self.is_final {
            return self.seed;
        }
        let mut seed = Seed::new(self.seed);
        for entry in entries {
            // By submission, so that running one again plays the same games.
            seed = match entry.submission {
                Some(submission) => seed.derive("submission", submission.0.unsigned_abs()),
                None => seed.derive(&entry.name, 0),
            };
        }
        seed.value()
    }
}

impl Store {
    pub async fn board(&self, id: BoardId) -> Result<Board> {
        let select = sqlx::query_as("SELECT rules, seed, is_final FROM boards WHERE id = $1");
        let (rules, seed, is_final): (String, i64, Flag) = select.bind(id).fetch_one(&self.pool).await?;
        Ok(Board {
            rules: serde_json::from_str(&rules)?,
            seed: seed.unsigned_abs(),
            is_final: is_final.into(),
        })
    }

    /// The id of the open ladder's board for these rules. A board of earlier rules is kept, with
    /// its results, and comes back with those rules.
    pub async fn open_board(&self, rules: Rules) -> Result<BoardId> {
        let mut change = self.change().await?;
        let select = sqlx::query_as("SELECT id, rules FROM boards WHERE is_final = 0");
        let known: Vec<(BoardId, String)> = select.fetch_all(change.connection()).await?;
        for (id, known_rules) in known {
            if serde_json::from_str::<Rules>(&known_rules)? == rules {
                return Ok(id);
            }
        }
        let id = change.create_board(rules, false).await?;
        change.commit().await?;
        Ok(id)
    }
}

impl Change {
    pub(super) async fn create_board(&mut self, rules: Rules, is_final: bool) -> Result<BoardId> {
        let id = BoardId(self.next_id("boards").await?);
        let insert =
            sqlx::query("INSERT INTO boards VALUES ($1, $2, $3, $4)").bind(id).bind(i64::from(is_final));
        insert.bind(serde_json::to_string(&rules)?).bind(secret::seed()).execute(self.connection()).await?;
        Ok(id)
    }
}
