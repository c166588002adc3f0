//! The routes of Replay, which are the same for a record and for a tournament.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_rules::Note;
use serde::{Deserialize, Serialize};

use super::error::{PageError, PageQuery};
use super::recording::Recording;
use super::steps::GameSteps;

const PAGE_ROWS: u32 = 50;

/// Where Replay gets its games.
pub(super) trait ReplaySource: Send + Sync + 'static {
    fn catalogue(&self) -> impl Future<Output = Result<Catalogue, PageError>> + Send;

    /// The list of games in a set, from the index `first` on, and with at most `limit` rows.
    fn rows(
        self: Arc<Self>,
        set: i64,
        order: Order,
        first: u64,
        limit: u32,
    ) -> impl Future<Output = Result<Vec<GameRow>, PageError>> + Send;

    fn game(self: Arc<Self>, query: GameQuery) -> impl Future<Output = Result<GameDetail, PageError>> + Send;
}

/// What Replay can show.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Catalogue {
    pub(super) title: String,
    pub(super) warnings: Vec<String>,
    pub(super) game_sets: Vec<GameSet>,
    /// The built-in flavours that can play the maze of any game, for comparison.
    pub(super) flavours: Vec<&'static str>,
}

/// The games of one player in a record, or of one pairing in a tournament. Addresses call its id `run`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameSet {
    pub(super) id: i64,
    pub(super) player: String,
    pub(super) daedalus: Option<String>,
    pub(super) games: u64,
    pub(super) mean: Option<f64>,
    pub(super) ci95: Option<f64>,
}

/// One line in the list of games.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameRow {
    pub(super) game: u64,
    /// Unknown if Daedalus spoilt the game.
    pub(super) cost: Option<f64>,
    pub(super) solved: bool,
}

/// All that Replay shows of one game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameDetail {
    pub(super) recording: Recording,
    pub(super) steps: GameSteps,
    pub(super) cost: Option<f64>,
    /// Whether this is a walk through all rooms, which ends in the last new room and not at a treasure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) all_rooms: bool,
    /// What went wrong, if the outcome does not say it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) fault: Option<String>,
    /// Other games in the same maze, each as the id of its set and its number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) same_maze: Vec<(i64, u64)>,
    /// What the player wrote down, each with the number of moves before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(type = "Array<{ step: number, text: string }>"))]
    pub(super) notes: Vec<Note>,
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
struct RowsQuery {
    set: i64,
    #[serde(default)]
    order: Order,
    /// Counted from 0.
    #[serde(default)]
    page: u32,
}

#[derive(Deserialize)]
struct PageOfGameQuery {
    set: i64,
    #[serde(default)]
    order: Order,
    game: u64,
}

#[derive(Deserialize)]
pub(super) struct GameQuery {
    pub(super) set: i64,
    pub(super) game: u64,
    /// Asks for this flavour's game in the same maze instead.
    pub(super) flavour: Option<String>,
}

impl Catalogue {
    pub(super) fn new(title: &str, game_sets: Vec<GameSet>) -> Self {
        Self { title: title.to_owned(), warnings: Vec::new(), game_sets, flavours: Vec::new() }
    }
}

pub(super) fn routes<S: ReplaySource>(source: S) -> Router {
    let catalogue = async |State(source): State<Arc<S>>| source.catalogue().await.map(Json);
    let game = async |State(source): State<Arc<S>>, PageQuery(query)| source.game(query).await.map(Json);
    Router::new()
        .route("/api/catalogue", get(catalogue))
        .route("/api/games", get(rows::<S>))
        .route("/api/page-of-game", get(page_of_game::<S>))
        .route("/api/game", get(game))
        .with_state(Arc::new(source))
}

async fn rows<S: ReplaySource>(
    State(source): State<Arc<S>>,
    PageQuery(RowsQuery { set, order, page }): PageQuery<RowsQuery>,
) -> Result<Json<Vec<GameRow>>, PageError> {
    source.rows(set, order, u64::from(page) * u64::from(PAGE_ROWS), PAGE_ROWS).await.map(Json)
}

/// The page of the list that has a game, counted from 0. There is none if the set has no such game.
async fn page_of_game<S: ReplaySource>(
    State(source): State<Arc<S>>,
    PageQuery(PageOfGameQuery { set, order, game }): PageQuery<PageOfGameQuery>,
) -> Result<Json<Option<usize>>, PageError> {
    let rows = source.rows(set, order, 0, u32::MAX).await?;
    Ok(Json(rows.iter().position(|row| row.game == game).map(|index| index / PAGE_ROWS as usize)))
}
