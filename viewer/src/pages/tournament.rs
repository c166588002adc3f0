//! Serves a tournament's results to the Leaderboard and Replay, also while a run goes on.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_arena::ranking::{PairingId, PairingReport, Report};
use labyrinth_arena::tournament::{GameOrder, Logs, Results, TournamentError};
use serde::{Deserialize, Serialize};

use super::error::{PageError, PageQuery};
use super::pairing_game;
use super::replay::{self, Catalogue, GameDetail, GameQuery, GameRow, GameSet, Order, ReplaySource};
use super::standings::Standings;

#[derive(Clone)]
pub(super) struct TournamentSource {
    pub(super) title: String,
    pub(super) results: Results,
}

#[derive(Deserialize)]
struct LogsQuery {
    pairing: PairingId,
}

/// The last part of what each program of a pairing printed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct PairingLogs {
    icarus: String,
    daedalus: String,
}

pub(super) fn routes(source: TournamentSource) -> Router {
    Router::new()
        .route("/api/standings", get(standings))
        .route("/api/logs", get(logs))
        .with_state(source.clone())
        .merge(replay::routes(source))
}

async fn standings(State(source): State<TournamentSource>) -> Result<Json<Standings>, PageError> {
    // This is asked first, or a run that ends meanwhile would look as if it was stopped.
    let running = source.results.is_running();
    let mut standings = match source.report().await? {
        Some(report) => Standings::new(&source.title, &report),
        None => Standings::empty(&source.title),
    };
    standings.running = running;
    Ok(Json(standings))
}

async fn logs(
    State(source): State<TournamentSource>,
    PageQuery(LogsQuery { pairing }): PageQuery<LogsQuery>,
) -> Result<Json<PairingLogs>, PageError> {
    match source.results.logs(pairing).await? {
        Some(logs) => Ok(Json(logs.into())),
        None => Err(PageError::not_found(format!("No finished pairing has the number {pairing}"))),
    }
}

impl TournamentSource {
    /// `None` if the store has been deleted.
    async fn report(&self) -> Result<Option<Report>, PageError> {
        match self.results.report().await {
            Err(TournamentError::NotRun(_)) => Ok(None),
            report => Ok(Some(report?)),
        }
    }
}

impl ReplaySource for TournamentSource {
    async fn catalogue(&self) -> Result<Catalogue, PageError> {
        Ok(match self.report().await? {
            Some(report) => catalogue(&self.title, &report),
            None => Catalogue::new(&self.title, Vec::new()),
        })
    }

    async fn rows(
        self: Arc<Self>,
        set: i64,
        order: Order,
        first: u64,
        limit: u32,
    ) -> Result<Vec<GameRow>, PageError> {
        let order = match order {
            Order::Worst => GameOrder::Costliest,
            Order::Best => GameOrder::Cheapest,
            Order::Number => GameOrder::Number,
        };
        let games = self.results.games(PairingId(set), order, first, limit).await?;
        Ok(games.iter().map(GameRow::from).collect())
    }

    async fn game(self: Arc<Self>, query: GameQuery) -> Result<GameDetail, PageError> {
        let report = self.results.report().await?;
        let not_found = || PageError::not_found(format!("Pairing {} has no game {}", query.set, query.game));
        let pairing =
            report.pairings.iter().find(|pairing| pairing.id.0 == query.set).ok_or_else(not_found)?;
        let games = pairing_game::with_number(&self.results, &report, &pairing.daedalus, query.game).await?;
        let game = games.iter().find(|game| game.pairing == query.set).ok_or_else(not_found)?;
        Ok(game.detail_with_notes(&games))
    }
}

pub(super) fn catalogue(title: &str, report: &Report) -> Catalogue {
    let game_set = |pairing: &PairingReport| GameSet {
        id: pairing.id.0,
        player: pairing.icarus.clone(),
        daedalus: Some(pairing.daedalus.clone()),
        games: replayable_games(pairing),
        mean: pairing.mean,
        ci95: pairing.ci95,
    };
    Catalogue::new(title, report.pairings.iter().map(game_set).filter(|set| set.games > 0).collect())
}

/// If Daedalus never started, all games are void, and there is nothing to show.
pub(super) const fn replayable_games(pairing: &PairingReport) -> u64 {
    if pairing.not_played.is_some() { 0 } else { pairing.games + pairing.void }
}

impl From<Logs> for PairingLogs {
    fn from(logs: Logs) -> Self {
        Self { icarus: logs.icarus, daedalus: logs.daedalus }
    }
}

impl From<TournamentError> for PageError {
    fn from(error: TournamentError) -> Self {
        Self::internal(error)
    }
}
