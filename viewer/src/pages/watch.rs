//! The routes of Watch. Browsers poll them, so the server keeps and queues nothing for a spectator.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_daedalus::server::{Daedalus, SessionSummary};
use labyrinth_protocol::Tally;
use serde::{Deserialize, Serialize};

use super::error::PageQuery;
use super::recording::Recording;

const MAX_LISTED_SESSIONS: usize = 200;
const MAX_MOVES_PER_UPDATE: usize = 20_000;

/// A time, so that each run of a server has another id.
static SERVER_ID: LazyLock<u128> = LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());

/// How much of Daedalus's mazes the pages show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visibility {
    /// Only what Icarus has seen. This holds after a game too: the next maze has the same size, and the
    /// games of a maze file repeat.
    #[default]
    Seen,
    /// The whole maze and the treasure, from the first step on.
    Whole,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Score {
    games: u64,
    solved: u64,
    mean: Option<f64>,
    ci95: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Session {
    number: u64,
    name: String,
    practice: bool,
    /// Whether its player has finished.
    done: bool,
    /// The number of its latest game, or 0 before the first.
    game: u64,
    /// The time since its latest request.
    silent_seconds: u64,
    score: Score,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct SessionList {
    /// How many sessions are open. The list may be shorter.
    open: usize,
    totals: Score,
    sessions: Vec<Session>,
}

#[derive(Deserialize)]
struct UpdateQuery {
    session: u64,
    /// Without it, the latest game is sent.
    game: Option<u64>,
    /// How many steps of that game the page already has.
    #[serde(default)]
    from: usize,
}

/// The steps of a game that the page does not have yet.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameUpdate {
    /// Changes when another server takes the port. Its games have the same numbers, but are other games.
    server_id: u128,
    /// Absent once the session has ended.
    session: Option<Session>,
    game: u64,
    /// How many steps of the game come before the recording.
    from: usize,
    /// Absent until the game has begun.
    recording: Option<Recording>,
}

pub(super) fn routes(daedalus: Daedalus, visibility: Visibility) -> Router {
    Router::new()
        .route("/api/sessions", get(session_list))
        .route("/api/watch", get(game_update))
        .with_state((daedalus, visibility))
}

async fn session_list(State((daedalus, _)): State<(Daedalus, Visibility)>) -> Json<SessionList> {
    let all = daedalus.sessions();
    let open = all.len();
    let sessions = all.into_iter().take(MAX_LISTED_SESSIONS).map(Session::from).collect();
    Json(SessionList { open, totals: daedalus.totals().into(), sessions })
}

async fn game_update(
    State((daedalus, visibility)): State<(Daedalus, Visibility)>,
    PageQuery(query): PageQuery<UpdateQuery>,
) -> Json<GameUpdate> {
    let Some((session, latest)) = daedalus.session(query.session) else {
        return Json(GameUpdate { server_id: *SERVER_ID, ..GameUpdate::default() });
    };
    // If the bot plays faster than the page can show, the page skips ahead to the last finished game.
    let number = query.game.map_or(session.game, |game| game.max(session.game.saturating_sub(1)));
    let from = if query.game == Some(number) { query.from } else { 0 };
    let game = if number == session.game { latest } else { daedalus.recent_game(session.number, number) };
    let recording = game.map(|game| Recording {
        maze: (visibility == Visibility::Whole && from == 0).then(|| game.puzzle().into()),
        ..Recording::as_seen(&game, from, MAX_MOVES_PER_UPDATE)
    });
    Json(GameUpdate { server_id: *SERVER_ID, session: Some(session.into()), game: number, from, recording })
}

impl From<SessionSummary> for Session {
    fn from(summary: SessionSummary) -> Self {
        let SessionSummary { number, name, practice, done, game, player_tally, last_request, .. } = summary;
        let silent_seconds = last_request.elapsed().as_secs();
        Self { number, name, practice, done, game, silent_seconds, score: player_tally.into() }
    }
}

impl From<Tally> for Score {
    fn from(tally: Tally) -> Self {
        let score = tally.score();
        Self { games: score.games, solved: score.solved, mean: score.mean, ci95: score.ci95 }
    }
}
