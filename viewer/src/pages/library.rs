//! What Replay asks of a record or a tournament: runs of games, a page of one run, and one game.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use super::error::{Asked, PageError};
use super::tape::Tape;

pub(super) const PAGE_ROWS: usize = 50;

pub(super) trait Library: Send + Sync + 'static {
    fn catalogue(&self) -> impl Future<Output = Result<Catalogue, PageError>> + Send;

    fn rows(self: Arc<Self>, wanted: WantedRows) -> impl Future<Output = Result<Vec<Row>, PageError>> + Send;

    fn game(self: Arc<Self>, wanted: WantedGame) -> impl Future<Output = Result<Shown, PageError>> + Send;
}

#[derive(Serialize)]
pub(super) struct Catalogue {
    pub(super) title: String,
    pub(super) warnings: Vec<String>,
    pub(super) runs: Vec<Run>,
    /// The built-in flavours that can be asked to play any of the games.
    pub(super) flavours: Vec<&'static str>,
}

/// One player's games in a record, or one pairing's in a tournament.
#[derive(Serialize)]
pub(super) struct Run {
    pub(super) id: i64,
    pub(super) player: String,
    pub(super) daedalus: Option<String>,
    pub(super) games: u64,
    pub(super) mean: Option<f64>,
    pub(super) ci95: Option<f64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Order {
    #[default]
    Worst,
    Best,
    Number,
}

#[derive(Deserialize)]
pub(super) struct WantedRows {
    pub(super) run: i64,
    #[serde(default)]
    pub(super) order: Order,
    /// From 0.
    #[serde(default)]
    pub(super) page: u32,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub(super) game: u64,
    pub(super) cost: Option<f64>,
    pub(super) solved: bool,
}

#[derive(Deserialize)]
pub(super) struct WantedGame {
    pub(super) run: i64,
    pub(super) game: u64,
    /// Who plays the maze instead.
    pub(super) flavour: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Shown {
    pub(super) tape: Tape,
    pub(super) cost: Option<f64>,
    /// Whether this is an all-rooms walk, which ends in the last new room instead of at a treasure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) all_rooms: bool,
    /// What went wrong, other than the outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fault: Option<String>,
    /// Other games in the same maze, as run and game.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) twins: Vec<(i64, u64)>,
}

pub(super) fn routes<L: Library>(library: L) -> Router {
    Router::new()
        .route("/api/runs", get(async |State(library): State<Arc<L>>| library.catalogue().await.map(Json)))
        .route(
            "/api/games",
            get(async |State(library): State<Arc<L>>, Asked(wanted)| library.rows(wanted).await.map(Json)),
        )
        .route(
            "/api/game",
            get(async |State(library): State<Arc<L>>, Asked(wanted)| library.game(wanted).await.map(Json)),
        )
        .with_state(Arc::new(library))
}
