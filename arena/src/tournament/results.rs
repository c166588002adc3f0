//! Reading a tournament's store.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::file::{digest_of, read};
use super::games::{self, GameOrder, GameSummary, StoredGame};
use super::job::JobResult;
use super::store::{Store, store_path};
use super::{Report, TournamentError};

/// What a tournament's store holds. It is safe to read while a run goes on.
#[derive(Clone, Debug)]
pub struct Results {
    store: Store,
    file: PathBuf,
}

/// The ends of what the two programs of a pairing printed. A built-in entry prints nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Logs {
    /// The bot's.
    pub icarus: String,
    /// The server's.
    pub daedalus: String,
}

impl Results {
    /// Opens the store of the tournament file at `path`, or the store at `path` itself.
    pub async fn open(path: &Path) -> Result<Self, TournamentError> {
        let store = store_path(path);
        if !store.exists() {
            std::fs::metadata(path).map_err(|error| TournamentError::File(path.to_owned(), error))?;
            return Err(TournamentError::NotRun(store));
        }
        Ok(Self { store: Store::open(&store).await?, file: path.to_owned() })
    }

    /// The leaderboards and pairings, from what is finished so far.
    pub async fn report(&self) -> Result<Report, TournamentError> {
        let listed = self.store.listed().await?;
        if listed.is_empty() {
            return Err(TournamentError::NotRun(store_path(&self.file)));
        }
        let last_run = self.store.fact("file_digest").await?;
        let outdated = self.file != store_path(&self.file)
            && read(&self.file).is_ok_and(|text| Some(digest_of(&text)) != last_run);
        Ok(Report::new(&listed, outdated))
    }

    /// A page of a pairing's games.
    pub async fn games(
        &self,
        pairing: i64,
        order: GameOrder,
        offset: u64,
        limit: u32,
    ) -> Result<Vec<GameSummary>, TournamentError> {
        games::page(&self.store, pairing, order, offset, limit).await
    }

    /// Game `number` of a finished pairing, counted from 1.
    pub async fn game(&self, pairing: i64, number: u64) -> Result<Option<StoredGame>, TournamentError> {
        let select = sqlx::query_scalar("SELECT result FROM jobs WHERE id = $1 AND state = 'finished'");
        let result: Option<String> =
            self.store.attempt(select.bind(pairing).fetch_optional(&self.store.pool)).await?;
        match result
            .map(|result| serde_json::from_str(&result))
            .transpose()
            .map_err(|error| self.store.failure(error))?
        {
            Some(JobResult::Pairing(result)) => games::one(&self.store, pairing, number, result.method).await,
            _ => Ok(None),
        }
    }

    /// The logs of a finished pairing.
    pub async fn logs(&self, pairing: i64) -> Result<Option<Logs>, TournamentError> {
        let select = sqlx::query_as(
            "SELECT icarus_log, daedalus_log FROM jobs WHERE id = $1 AND icarus_log IS NOT NULL",
        );
        let logs: Option<(String, String)> =
            self.store.attempt(select.bind(pairing).fetch_optional(&self.store.pool)).await?;
        Ok(logs.map(|(icarus, daedalus)| Logs { icarus, daedalus }))
    }

    /// Closes the store, which folds its journal back into the one file.
    pub async fn close(self) {
        self.store.pool.close().await;
    }
}
