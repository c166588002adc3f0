//! Daedalus over HTTP.
//!
//! [`Daedalus`] is the game server. [`listen`] and [`Request`] are its parts, for other servers
//! that need the same limits, the same cross-site guard or the same routes.

mod connection;
mod dispatch;
mod error;
mod guard;
mod lobby;
mod openapi;
mod request;
mod routes;
mod session;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use labyrinth_maze::Seed;
use labyrinth_protocol::Tally;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use connection::{bind, listen, listen_reporting_invalid};
pub use dispatch::{GameHost, dispatch};
pub use request::{Request, Response, WalkProgress, game_routes};
pub use session::SessionSummary;

#[allow(deprecated)]
pub use crate::deprecated::server::{Walk, listen_noting_strays};
use crate::{Game, GameSettings, RecordError, Recorder};
use lobby::Lobby;

/// How a [`Daedalus`] plays.
#[derive(Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The mazes and the step limit.
    pub design: GameSettings,
    /// The seed from which each session's own is derived.
    pub seed: Seed,
    /// Where finished games go.
    pub recorder: Option<Recorder>,
    /// Whether to go on serving after `/done`.
    pub keep_running: bool,
    /// How long a session lasts without a request.
    pub idle_timeout: Duration,
}

impl Settings {
    /// How long a session lasts without a request, unless told otherwise.
    pub const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(600);

    /// Records nothing, and stops at `/done`.
    pub const fn new(design: GameSettings, seed: Seed) -> Self {
        Self { design, seed, recorder: None, keep_running: false, idle_timeout: Self::DEFAULT_IDLE_TIMEOUT }
    }
}

/// The game server. Clones share one set of sessions.
#[derive(Clone, Debug)]
pub struct Daedalus {
    lobby: Arc<Mutex<Lobby>>,
    stop: CancellationToken,
}

impl Daedalus {
    /// A server that has played no game.
    pub fn new(settings: Settings) -> Self {
        let stop = CancellationToken::new();
        Self { lobby: Arc::new(Mutex::new(Lobby::new(settings, stop.clone()))), stop }
    }

    /// Serves until `/done` or [`stop`](Self::stop), with `pages` beside the game's routes.
    /// Games still in progress then count as abandoned.
    ///
    /// # Errors
    ///
    /// A record that can't be written stops the server.
    pub async fn serve(&self, listener: TcpListener, pages: Router) -> Result<(), RecordError> {
        let sweep_every =
            (self.lobby().idle_timeout() / 4).clamp(Duration::from_millis(10), Duration::from_secs(5));
        let sweep = async {
            loop {
                tokio::time::sleep(sweep_every).await;
                self.lobby().expire_idle_sessions();
            }
        };
        tokio::select! {
            () = listen(listener, routes::router(self.clone()).merge(pages), self.stop.clone()) => {}
            () = sweep => {}
        }
        self.lobby().close()
    }

    /// Makes [`serve`](Self::serve) return.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// The finished games of every session that is not practice.
    pub fn totals(&self) -> Tally {
        self.lobby().totals()
    }

    /// The open sessions, oldest first, without the ids that would let anyone play them.
    pub fn sessions(&self) -> Vec<SessionSummary> {
        let mut sessions: Vec<_> = self.lobby().sessions().map(session::Session::summary).collect();
        sessions.sort_by_key(|session| session.number);
        sessions
    }

    /// A session and a copy of its latest game. The game holds the whole maze: show it with care.
    pub fn session(&self, number: u64) -> Option<(SessionSummary, Option<Game>)> {
        let lobby = self.lobby();
        let session = lobby.sessions().find(|session| session.number() == number)?;
        Some((session.summary(), session.game().cloned()))
    }

    /// The session that `id` gives the right to play.
    pub fn session_with_id(&self, id: &str) -> Option<SessionSummary> {
        self.lobby().guest(id).map(session::Session::summary)
    }

    /// A copy of a session's game, if it is the latest or the one before. Show it with care.
    pub fn recent_game(&self, session: u64, game: u64) -> Option<Game> {
        self.lobby().sessions().find(|each| each.number() == session)?.recent_game(game).cloned()
    }

    fn lobby(&self) -> MutexGuard<'_, Lobby> {
        self.lobby.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
