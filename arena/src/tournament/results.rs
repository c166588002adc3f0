//! Reading a tournament's store.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::future::BoxFuture;
use labyrinth_rules::Role;
use serde::Serialize;
use sqlx::{QueryBuilder, Row};
use tokio::sync::Mutex;

use super::snapshot::Snapshot;
use super::store::{Reader, fact, game_log, game_summary, is_locked, store_path};
use super::toml_text::TomlText;
use super::{TournamentError, Version};
use crate::Method;
use crate::course::GradeBook;
use crate::job::{GameSummary, StoredGame};
use crate::ranking::{PairingId, Report};

/// What a tournament's store holds. It never writes, and is safe to use while a run goes on.
#[derive(Clone, Debug)]
pub struct Results {
    store: Arc<Reader>,
    file: PathBuf,
    snapshot: Arc<Mutex<Snapshot>>,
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

/// The order of a page of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameOrder {
    /// As they were played.
    Number,
    /// Those that cost most first, and void ones last.
    Costliest,
    /// Those that cost least first, and void ones last.
    Cheapest,
}

impl Results {
    /// Opens the store of the tournament file at `path`, or the store at `path` itself.
    pub async fn open(path: &Path) -> Result<Self, TournamentError> {
        let store = Reader::new(&store_path(path));
        if !store.path().exists() {
            std::fs::metadata(path).map_err(|error| TournamentError::File(path.to_owned(), error))?;
        }
        store.check().await?;
        Ok(Self { store: Arc::new(store), file: path.to_owned(), snapshot: Arc::default() })
    }

    /// The leaderboards and pairings, from what is finished so far.
    pub fn report(&self) -> BoxFuture<'_, Result<Report, TournamentError>> {
        Box::pin(async move {
            let mut snapshot = self.snapshot.lock().await;
            let changes = self.store.read(|pool| snapshot.read_changes(pool)).await?;
            snapshot.apply(changes);
            let report =
                snapshot.report().ok_or_else(|| TournamentError::NotRun(self.store.path().to_owned()))?;
            let outdated = self.file != self.store.path()
                && TomlText::read(&self.file)
                    .is_ok_and(|text| Some(text.digest().as_str()) != snapshot.fact(fact::FILE_DIGEST));
            Ok(Report { outdated, ..report })
        })
    }

    /// The grades of all entries that have an author, in the order of the file. They are private.
    pub async fn grades(&self) -> Result<GradeBook, TournamentError> {
        let report = self.report().await?;
        Ok(self.snapshot.lock().await.grades(&report))
    }

    /// Each version that a run has taken of a hand-in, with the role and the name of its entry.
    pub async fn versions(&self) -> Result<Vec<(Role, String, Version)>, TournamentError> {
        self.report().await?;
        Ok(self.snapshot.lock().await.versions())
    }

    /// Whether a run is using the store now.
    pub fn is_running(&self) -> bool {
        is_locked(self.store.path())
    }

    /// A page of a pairing's games.
    pub async fn games(
        &self,
        pairing: PairingId,
        order: GameOrder,
        offset: u64,
        limit: u32,
    ) -> Result<Vec<GameSummary>, TournamentError> {
        let order = match order {
            GameOrder::Number => " ORDER BY number",
            GameOrder::Costliest => " ORDER BY void IS NOT NULL, cost DESC, number",
            GameOrder::Cheapest => " ORDER BY void IS NOT NULL, cost, number",
        };
        let select = |pool| async move {
            let mut select = QueryBuilder::new(
                "SELECT number, cost, solved, COALESCE(LENGTH(moves), 0) AS steps, outcome, void FROM games WHERE job = ",
            );
            select.push_bind(pairing.0).push(order).push(" LIMIT ").push_bind(limit);
            select.push(" OFFSET ").push_bind(i64::try_from(offset).unwrap_or(i64::MAX));
            select.build().fetch_all(&pool).await?.iter().map(game_summary).collect()
        };
        self.store.read(select).await
    }

    /// Game `number` of a finished pairing, counted from 1.
    pub async fn game(&self, pairing: PairingId, number: u64) -> Result<Option<StoredGame>, TournamentError> {
        let select = |pool| async move {
            let select = sqlx::query(
                "SELECT games.*, COALESCE(LENGTH(moves), 0) AS steps, result ->> '$.pairing.method' != 'games' AS is_walk
                 FROM games JOIN jobs ON jobs.id = job WHERE job = $1 AND number = $2 AND state = 'finished'",
            );
            let select = select.bind(pairing.0).bind(i64::try_from(number).unwrap_or(0));
            let Some(row) = select.fetch_optional(&pool).await? else { return Ok(None) };
            Ok(Some((game_log(&row)?, row.try_get("is_walk")?)))
        };
        let Some((log, is_walk)) = self.store.read(select).await? else { return Ok(None) };
        let game = log.parse(if is_walk { Method::Walk } else { Method::Games });
        let damaged =
            || TournamentError::Store(self.store.path().to_owned(), format!("game {number} is damaged"));
        game.ok_or_else(damaged).map(Some)
    }

    /// The logs of a finished pairing.
    pub async fn logs(&self, pairing: PairingId) -> Result<Option<Logs>, TournamentError> {
        let select = |pool| async move {
            let select = "SELECT icarus_log, daedalus_log FROM jobs WHERE id = $1 AND icarus_log IS NOT NULL";
            sqlx::query_as(select).bind(pairing.0).fetch_optional(&pool).await
        };
        Ok(self.store.read(select).await?.map(|(icarus, daedalus)| Logs { icarus, daedalus }))
    }

    /// Closes the store.
    pub async fn close(self) {
        self.store.close().await;
    }
}
