//! What Play needs beside the protocol: the kinds of maze, and the look back at a finished game.

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_daedalus::MazeKind;
use labyrinth_daedalus::server::Daedalus;
use labyrinth_icarus::Flavour;
use serde::{Deserialize, Serialize};

use super::error::{Asked, PageError};
use super::tape::Tape;
use super::{Visibility, flavours, work};

#[derive(Serialize)]
struct Kind {
    name: &'static str,
    summary: &'static str,
}

#[derive(Deserialize)]
struct Wanted {
    /// The session's secret, so only its player can ask.
    id: String,
    game: u64,
}

#[derive(Serialize)]
struct Played {
    name: &'static str,
    tape: Tape,
}

/// Empty where Daedalus keeps the maze secret.
#[derive(Default, Serialize)]
struct Debrief {
    tape: Option<Tape>,
    flavours: Vec<Played>,
}

pub(super) fn routes(daedalus: Daedalus, sight: Visibility) -> Router {
    Router::new()
        .route("/api/kinds", get(kinds))
        .route("/api/debrief", get(debrief))
        .with_state((daedalus, sight))
}

async fn kinds() -> Json<Vec<Kind>> {
    Json(MazeKind::all().map(|kind| Kind { name: kind.name(), summary: kind.summary() }).collect())
}

async fn debrief(
    State((daedalus, sight)): State<(Daedalus, Visibility)>,
    Asked(wanted): Asked<Wanted>,
) -> Result<Json<Debrief>, PageError> {
    // Inside the job, so that a request that waits for its turn holds no copy of a game.
    work::aside(move || {
        let session = daedalus
            .session_with_id(&wanted.id)
            .ok_or_else(|| PageError::missing("No such session: it has ended or expired"))?;
        let game = daedalus
            .recent_game(session.number, wanted.game)
            .filter(|game| game.state().outcome().is_some())
            .ok_or_else(|| PageError::missing("Only a game that has just ended can be shown"))?;
        if sight != Visibility::Whole && !session.own_mazes {
            return Ok(Json(Debrief::default()));
        }
        let played = |flavour: Flavour| Played {
            name: flavour.name(),
            tape: Tape::whole(&flavours::play(flavour, &game)),
        };
        Ok(Json(Debrief { tape: Some(Tape::whole(&game)), flavours: Flavour::all().map(played).collect() }))
    })
    .await
}
