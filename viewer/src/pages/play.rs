//! The routes that Play needs besides the protocol: the kinds of maze, the game so far, and its results.

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_daedalus::MazeKind;
use labyrinth_daedalus::server::{Daedalus, SessionSummary};
use labyrinth_icarus::Flavour;
use labyrinth_rules::Game;
use serde::{Deserialize, Serialize};

use super::error::{PageError, PageQuery};
use super::recording::Recording;
use super::{Visibility, blocking, flavours};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct MazeKindInfo {
    name: &'static str,
    summary: &'static str,
}

#[derive(Deserialize)]
struct GameQuery {
    /// The session's secret id, so that only its player can ask.
    id: String,
    game: u64,
    /// How many steps the page already has.
    #[serde(default)]
    from: usize,
}

/// A finished game, and each flavour's game in the same maze. Empty if Daedalus keeps the maze secret.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameComparison {
    recording: Option<Recording>,
    flavours: Vec<FlavourGame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FlavourGame {
    name: &'static str,
    recording: Recording,
}

pub(super) fn routes(daedalus: Daedalus, visibility: Visibility) -> Router {
    Router::new()
        .route("/api/kinds", get(maze_kinds))
        .route("/api/progress", get(progress))
        .route("/api/debrief", get(comparison))
        .with_state((daedalus, visibility))
}

async fn maze_kinds() -> Json<Vec<MazeKindInfo>> {
    Json(MazeKind::all().map(|kind| MazeKindInfo { name: kind.name(), summary: kind.summary() }).collect())
}

/// The steps that the server has counted. They are right also after an answer to a move was lost.
async fn progress(
    State((daedalus, _)): State<(Daedalus, Visibility)>,
    PageQuery(query): PageQuery<GameQuery>,
) -> Result<Json<Recording>, PageError> {
    let (_, game) = find_game(&daedalus, &query)?;
    Ok(Json(Recording::as_seen(&game, query.from, usize::MAX)))
}

fn find_game(daedalus: &Daedalus, query: &GameQuery) -> Result<(SessionSummary, Game), PageError> {
    let session = daedalus
        .session_with_id(&query.id)
        .ok_or_else(|| PageError::not_found("No such session: it has ended or expired"))?;
    let game = daedalus
        .recent_game(session.number, query.game)
        .ok_or_else(|| PageError::not_found("Only the last two games of a session are kept"))?;
    Ok((session, game))
}

async fn comparison(
    State((daedalus, visibility)): State<(Daedalus, Visibility)>,
    PageQuery(query): PageQuery<GameQuery>,
) -> Result<Json<GameComparison>, PageError> {
    // The game is looked up inside the job, so that a waiting request holds no copy of it.
    blocking::run(move || {
        let (session, game) = find_game(&daedalus, &query)?;
        if game.state().outcome().is_none() {
            return Err(PageError::not_found("Only a game that has ended can be shown"));
        }
        if visibility != Visibility::Whole && !session.own_mazes {
            return Ok(Json(GameComparison::default()));
        }
        let play = |flavour: Flavour| FlavourGame {
            name: flavour.name(),
            recording: Recording::with_maze(&flavours::play(flavour, &game)),
        };
        let flavours = Flavour::all().map(play).collect();
        Ok(Json(GameComparison { recording: Some(Recording::with_maze(&game)), flavours }))
    })
    .await
}
