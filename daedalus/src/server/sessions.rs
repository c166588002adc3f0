//! All sessions of one server, and when the server may stop.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use labyrinth_maze::Seed;
use labyrinth_protocol::{SessionRequest, Tally};
use labyrinth_rules::RecordError;
use tokio_util::sync::CancellationToken;

use super::error::ApiError;
use super::finished::FinishedGames;
use super::player::{Player, UNNAMED, check_name};
use super::session::Session;
use super::{Request, Response, Settings};
use crate::GameSource;

pub(super) const MAX_SESSIONS: usize = 10_000;

#[derive(Debug)]
pub(super) struct Sessions {
    settings: Settings,
    finished: FinishedGames,
    /// The session of the main routes, which have no id.
    main: Session,
    /// Who began the latest game in it.
    main_player: Option<Player>,
    /// The sessions opened with `POST /sessions`.
    by_id: HashMap<String, Session>,
    /// The number of the newest session. The first main one is 0.
    latest_number: u64,
    stop: CancellationToken,
}

impl Sessions {
    pub(super) fn new(mut settings: Settings, stop: CancellationToken) -> Self {
        let finished = FinishedGames::new(settings.recorder.take());
        let main = main_session(&settings, 0, settings.seed);
        Self { settings, finished, main, main_player: None, by_id: HashMap::new(), latest_number: 0, stop }
    }

    /// Answers a request to the main routes.
    pub(super) fn play(&mut self, request: Request, headers: &HeaderMap) -> Result<Response, ApiError> {
        if request == Request::Awake {
            self.prepare_main_session(Player::from_headers(headers)?);
        }
        let response = self.main.answer(request, &mut self.finished);
        self.stop_if_finished().map(|()| response)
    }

    /// Answers a request to the session `id`.
    pub(super) fn play_in(&mut self, id: &str, request: Request) -> Result<Response, ApiError> {
        let session = self.by_id.get_mut(id).ok_or(ApiError::UnknownSession)?;
        session.last_request = Instant::now();
        let response = session.answer(request, &mut self.finished);
        if let Response::Done(_) = response {
            self.by_id.remove(id);
        }
        self.stop_if_finished().map(|()| response)
    }

    /// Opens a session, and returns its id.
    pub(super) fn open(&mut self, request: SessionRequest) -> Result<String, ApiError> {
        if self.by_id.len() >= MAX_SESSIONS {
            return Err(ApiError::TooManySessions);
        }
        request.name.as_deref().map(check_name).transpose()?;
        let practice = request.is_practice();
        let kind = request.maze.as_deref().map(str::parse).transpose()?;
        let settings =
            self.settings.games.adjusted(kind, request.width, request.height, request.max_steps)?;
        let (number, seed) = self.next_session();
        let name = request.name.unwrap_or_else(|| self.finished.unused_name(&format!("session {number}")));
        tracing::info!(session = number, ?name, practice, "session began");
        let games = GameSource::new(settings, request.seed.map_or(seed, Seed::new));
        // The id is not derived from the seed, so knowing the seed does not unlock a session.
        let id = format!("{:032x}", rand::random::<u128>());
        let mut session = Session::new(number, name, practice, games);
        session.own_mazes = kind.is_some() && request.width.and(request.height).is_some();
        self.by_id.insert(id.clone(), session);
        Ok(id)
    }

    pub(super) fn expire_idle_sessions(&mut self) {
        let (now, idle_timeout) = (Instant::now(), self.settings.idle_timeout);
        self.end_sessions(|session| now.duration_since(session.last_request) >= idle_timeout);
        // Nobody is waiting for an answer, and `close` reports a failure.
        let _ = self.stop_if_finished();
    }

    pub(super) fn close(&mut self) -> Result<(), RecordError> {
        if !self.main.is_done() {
            self.main.finish(&mut self.finished);
        }
        self.end_sessions(|_| true);
        self.finished.failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Session> {
        std::iter::once(&self.main).chain(self.by_id.values())
    }

    pub(super) fn with_id(&self, id: &str) -> Option<&Session> {
        self.by_id.get(id)
    }

    pub(super) const fn totals(&self) -> Tally {
        self.finished.totals
    }

    pub(super) const fn idle_timeout(&self) -> Duration {
        self.settings.idle_timeout
    }

    /// A new run begins at the first `/awake` after `/done`. Until then, a repeated `/done` gets the same answer.
    fn prepare_main_session(&mut self, player: Player) {
        if self.main.is_done() {
            let (number, seed) = self.next_session();
            self.main = main_session(&self.settings, number, seed);
            self.main_player = None;
        }
        if self.main_player.as_ref() != Some(&player) {
            self.main.change_player(&player, &mut self.finished);
            self.main_player = Some(player);
        }
    }

    fn next_session(&mut self) -> (u64, Seed) {
        self.latest_number += 1;
        (self.latest_number, self.settings.seed.derive("session", self.latest_number))
    }

    fn end_sessions(&mut self, is_over: impl Fn(&Session) -> bool) {
        let mut ended: Vec<_> =
            self.by_id.extract_if(|_, session| is_over(session)).map(|(_, session)| session).collect();
        ended.sort_by_key(Session::number);
        for session in &mut ended {
            session.finish(&mut self.finished);
        }
    }

    fn stop_if_finished(&self) -> Result<(), ApiError> {
        let failed = self.finished.failure.is_some();
        if failed || (self.main.is_done() && self.by_id.is_empty() && !self.settings.keep_running) {
            self.stop.cancel();
        }
        if failed { Err(ApiError::RecordFailed) } else { Ok(()) }
    }
}

fn main_session(settings: &Settings, number: u64, seed: Seed) -> Session {
    Session::new(number, UNNAMED.to_owned(), false, GameSource::new(settings.games.clone(), seed))
}
