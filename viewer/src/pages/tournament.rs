//! A tournament's store as the pages read it, also while a run goes on.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_arena::Method;
use labyrinth_arena::tournament::{
    GameOrder, GameSummary, Logs, PairingReport, Report, Results, StoredGame, StoredMaze, TournamentError,
};
use labyrinth_maze::Direction;
use serde::Deserialize;

use super::error::{Asked, PageError};
use super::library::{self, Catalogue, Library, Order, PAGE_ROWS, Row, Run, Shown, WantedGame, WantedRows};
use super::standings::Standings;
use super::tape::{Tape, digits};

#[derive(Clone)]
pub(super) struct Contest {
    pub(super) title: String,
    pub(super) results: Results,
}

#[derive(Deserialize)]
struct WantedLogs {
    run: i64,
}

/// The games of one number that the bots played against one Daedalus.
pub(super) struct Round<'a>(Vec<(&'a PairingReport, StoredGame)>);

pub(super) fn routes(contest: Contest) -> Router {
    Router::new()
        .route("/api/standings", get(standings))
        .route("/api/logs", get(logs))
        .with_state(contest.clone())
        .merge(library::routes(contest))
}

async fn standings(State(contest): State<Contest>) -> Result<Json<Standings>, PageError> {
    Ok(Json(Standings::new(&contest.title, &contest.results.report().await?)))
}

async fn logs(
    State(contest): State<Contest>,
    Asked(wanted): Asked<WantedLogs>,
) -> Result<Json<Logs>, PageError> {
    let logs = contest.results.logs(wanted.run).await?;
    logs.map(Json)
        .ok_or_else(|| PageError::missing(format!("No finished pairing has the number {}", wanted.run)))
}

impl Library for Contest {
    async fn catalogue(&self) -> Result<Catalogue, PageError> {
        Ok(catalogue(&self.title, &self.results.report().await?))
    }

    async fn rows(self: Arc<Self>, wanted: WantedRows) -> Result<Vec<Row>, PageError> {
        let order = match wanted.order {
            Order::Worst => GameOrder::Costliest,
            Order::Best => GameOrder::Cheapest,
            Order::Number => GameOrder::Number,
        };
        let offset = u64::from(wanted.page) * PAGE_ROWS as u64;
        let games = self.results.games(wanted.run, order, offset, PAGE_ROWS as u32).await?;
        Ok(games.iter().map(Row::from).collect())
    }

    async fn game(self: Arc<Self>, wanted: WantedGame) -> Result<Shown, PageError> {
        let report = self.results.report().await?;
        let missing = || PageError::missing(format!("Pairing {} has no game {}", wanted.run, wanted.game));
        let pairing = report.pairings.iter().find(|pairing| pairing.id == wanted.run).ok_or_else(missing)?;
        let round = Round::read(&self.results, &report, &pairing.daedalus, wanted.game).await?;
        round.shown(wanted.run).ok_or_else(missing)
    }
}

pub(super) fn catalogue(title: &str, report: &Report) -> Catalogue {
    let run = |pairing: &PairingReport| Run {
        id: pairing.id,
        player: pairing.icarus.clone(),
        daedalus: Some(pairing.daedalus.clone()),
        games: pairing.games + pairing.void,
        mean: pairing.mean,
        ci95: pairing.ci95,
    };
    let runs = report.pairings.iter().map(run).filter(|run| run.games > 0).collect();
    Catalogue { title: title.to_owned(), warnings: Vec::new(), runs, flavours: Vec::new() }
}

impl<'a> Round<'a> {
    pub(super) async fn read(
        results: &Results,
        report: &'a Report,
        daedalus: &str,
        number: u64,
    ) -> Result<Self, TournamentError> {
        let mut games = Vec::new();
        for pairing in report.pairings.iter().filter(|pairing| pairing.daedalus == daedalus) {
            games.extend(results.game(pairing.id, number).await?.map(|game| (pairing, game)));
        }
        Ok(Self(games))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn row(&self, run: i64) -> Option<Row> {
        self.0.iter().find(|(pairing, _)| pairing.id == run).map(|(_, game)| Row::from(&game.summary))
    }

    pub(super) fn shown(&self, run: i64) -> Option<Shown> {
        let (pairing, game) = self.0.iter().find(|(pairing, _)| pairing.id == run)?;
        let (summary, all_rooms) = (&game.summary, is_walk(pairing));
        let (maze, seen) = match &game.ground {
            StoredMaze::Maze(puzzle) => (Some(puzzle.into()), None),
            StoredMaze::Seen(walls) => (None, Some(digits(walls.iter().copied()))),
            _ => (None, None),
        };
        let fault = match (summary.void, summary.outcome) {
            (Some(kind), _) => {
                Some(format!("Daedalus spoilt this game ({}), so it stays out of the mean.", kind.label()))
            }
            (None, None) => Some("This game never began: the pairing's log tells why.".to_owned()),
            _ => None,
        };
        // An adaptive Daedalus deals each bot other mazes, and an outside one may.
        let is_twin = |(other, played): &&(&PairingReport, StoredGame)| match (&game.ground, &played.ground) {
            (StoredMaze::Maze(one), StoredMaze::Maze(twin)) if all_rooms || is_walk(other) => {
                (one.maze(), one.start()) == (twin.maze(), twin.start())
            }
            (StoredMaze::Maze(one), StoredMaze::Maze(twin)) => one == twin,
            _ => false,
        };
        let others = self.0.iter().filter(|(other, _)| other.id != run);
        let twins = others.filter(is_twin).map(|(other, _)| (other.id, summary.number)).collect();
        let (moves, max_steps) = (Direction::to_letters(&game.moves), game.max_steps.unwrap_or(0));
        let tape = Tape { moves, seen, maze, max_steps, outcome: summary.outcome };
        Some(Shown { tape, cost: Row::from(summary).cost, all_rooms, fault, twins })
    }
}

fn is_walk(pairing: &PairingReport) -> bool {
    pairing.method != Some(Method::Games)
}

impl From<&GameSummary> for Row {
    fn from(game: &GameSummary) -> Self {
        Self { game: game.number, cost: game.void.is_none().then_some(game.cost), solved: game.solved }
    }
}

impl From<TournamentError> for PageError {
    fn from(error: TournamentError) -> Self {
        Self::failed(error)
    }
}
