//! Daedalus over HTTP.
//!
//! [`Daedalus`] is the game server. [`listen`] and [`Request`] are its parts, for other servers
//! that need the same limits, the same cross-site guard or the same routes.

mod connection;
mod dispatch;
mod error;
mod finished;
mod guard;
mod limits;
mod openapi;
mod player;
mod request;
mod routes;
mod session;
mod sessions;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Router;
use futures_util::future::BoxFuture;
use labyrinth_maze::Seed;
use labyrinth_protocol::Tally;
use labyrinth_rules::{Game, RecordError, Recorder};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use connection::{bind, listen, listen_reporting_invalid};
pub use dispatch::{GameHost, dispatch};
pub use request::{Request, Response, WalkProgress, game_routes};
pub use session::SessionSummary;

use crate::GameSettings;
use sessions::Sessions;

/// How a [`Daedalus`] plays.
#[derive(Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The mazes and the step limit.
    pub games: GameSettings,
    /// Each session's seed is derived from this one.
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
    pub const fn new(games: GameSettings, seed: Seed) -> Self {
        Self { games, seed, recorder: None, keep_running: false, idle_timeout: Self::DEFAULT_IDLE_TIMEOUT }
    }
}

/// The game server. Clones share one set of sessions.
#[derive(Clone, Debug)]
pub struct Daedalus {
    sessions: Arc<Mutex<Sessions>>,
    stop: CancellationToken,
}

impl Daedalus {
    /// A server that has played no game.
    pub fn new(settings: Settings) -> Self {
        let stop = CancellationToken::new();
        Self { sessions: Arc::new(Mutex::new(Sessions::new(settings, stop.clone()))), stop }
    }

    /// Serves until `/done` or [`stop`](Self::stop), with `pages` beside the game's routes.
    /// Games still in progress then count as abandoned.
    ///
    /// # Errors
    ///
    /// A record that can't be written stops the server.
    pub fn serve(&self, listener: TcpListener, pages: Router) -> BoxFuture<'_, Result<(), RecordError>> {
        Box::pin(async move {
            let check_every =
                (self.lock().idle_timeout() / 4).clamp(Duration::from_millis(10), Duration::from_secs(5));
            let expire_sessions = async {
                loop {
                    tokio::time::sleep(check_every).await;
                    self.lock().expire_idle_sessions();
                }
            };
            tokio::select! {
                () = listen(listener, routes::router(self.clone()).merge(pages), self.stop.clone()) => {}
                () = expire_sessions => {}
            }
            self.lock().close()
        })
    }

    /// Makes [`serve`](Self::serve) return.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// The finished games of every session that is not practice.
    pub fn totals(&self) -> Tally {
        self.lock().totals()
    }

    /// The open sessions, oldest first, without the ids that would let anyone play them.
    pub fn sessions(&self) -> Vec<SessionSummary> {
        let mut sessions: Vec<_> = self.lock().iter().map(session::Session::summary).collect();
        sessions.sort_by_key(|session| session.number);
        sessions
    }

    /// A session and a copy of its latest game. The game holds the whole maze, so keep it from players.
    pub fn session(&self, number: u64) -> Option<(SessionSummary, Option<Game>)> {
        let sessions = self.lock();
        let session = sessions.iter().find(|session| session.number() == number)?;
        Some((session.summary(), session.game().cloned()))
    }

    /// The session with this secret id.
    pub fn session_with_id(&self, id: &str) -> Option<SessionSummary> {
        self.lock().with_id(id).map(session::Session::summary)
    }

    /// A copy of a session's game, if it is the latest or the one before. Keep it from players.
    pub fn recent_game(&self, session: u64, game: u64) -> Option<Game> {
        self.lock().iter().find(|each| each.number() == session)?.recent_game(game).cloned()
    }

    fn lock(&self) -> MutexGuard<'_, Sessions> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
