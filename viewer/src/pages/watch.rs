//! What spectators may know of a live server. Browsers poll, so nothing is kept or queued for them.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_daedalus::server::{Daedalus, SessionSummary};
use labyrinth_protocol::Score;
use serde::{Deserialize, Serialize};

use super::error::Asked;
use super::tape::Tape;

const MAX_LISTED: usize = 200;
const MAX_MOVES: usize = 20_000;

/// Tells a page that stays open that another server has taken the port, with other games under the same numbers.
static RUN: LazyLock<u128> = LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());

/// How much of Daedalus's mazes the pages show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visibility {
    /// Only what Icarus has seen, even after a game: the next has the same size, and a file's games repeat.
    #[default]
    Seen,
    /// The whole maze and the treasure, from the first step on.
    Whole,
}

#[derive(Serialize)]
struct Session {
    number: u64,
    name: String,
    practice: bool,
    game: u64,
    score: Score,
}

#[derive(Serialize)]
struct Lobby {
    open: usize,
    totals: Score,
    sessions: Vec<Session>,
}

#[derive(Deserialize)]
struct Wanted {
    session: u64,
    /// Without it, the latest.
    game: Option<u64>,
    /// The steps of that game that the page has.
    #[serde(default)]
    from: usize,
}

/// Without a session once it has ended, and without a tape until the game has begun.
#[derive(Default, Serialize)]
struct Glimpse {
    run: u128,
    session: Option<Session>,
    game: u64,
    from: usize,
    tape: Option<Tape>,
}

pub(super) fn routes(daedalus: Daedalus, sight: Visibility) -> Router {
    Router::new()
        .route("/api/sessions", get(lobby))
        .route("/api/watch", get(glimpse))
        .with_state((daedalus, sight))
}

async fn lobby(State((daedalus, _)): State<(Daedalus, Visibility)>) -> Json<Lobby> {
    let all = daedalus.sessions();
    let open = all.len();
    let sessions = all.into_iter().take(MAX_LISTED).map(Session::from).collect();
    Json(Lobby { open, totals: daedalus.totals().score(), sessions })
}

async fn glimpse(
    State((daedalus, sight)): State<(Daedalus, Visibility)>,
    Asked(wanted): Asked<Wanted>,
) -> Json<Glimpse> {
    let Some((session, latest)) = daedalus.session(wanted.session) else {
        return Json(Glimpse { run: *RUN, ..Glimpse::default() });
    };
    // A bot that plays faster than the page can show is followed by its finished games, one now and then.
    let number = wanted.game.map_or(session.game, |game| game.max(session.game.saturating_sub(1)));
    let from = if wanted.game == Some(number) { wanted.from } else { 0 };
    let game = if number == session.game { latest } else { daedalus.recent_game(session.number, number) };
    let tape = game.map(|game| Tape {
        maze: (sight == Visibility::Whole && from == 0).then(|| game.puzzle().into()),
        ..Tape::seen(&game, from, MAX_MOVES)
    });
    Json(Glimpse { run: *RUN, session: Some(session.into()), game: number, from, tape })
}

impl From<SessionSummary> for Session {
    fn from(SessionSummary { number, name, practice, game, tally, .. }: SessionSummary) -> Self {
        Self { number, name, practice, game, score: tally.score() }
    }
}
