//! All sessions of one server, and when the server may stop.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use labyrinth_maze::Seed;
use labyrinth_protocol::{SessionRequest, Tally};
use tokio_util::sync::CancellationToken;

use super::error::ApiError;
use super::session::{Ledger, Session};
use super::{Request, Response, Settings};
use crate::{GameSource, RecordError};

pub(super) const MAX_SESSIONS: usize = 10_000;
pub(super) const MAX_NAME_CHARS: usize = 100;
const MAIN_NAME: &str = "default";

#[derive(Debug)]
pub(super) struct Lobby {
    settings: Settings,
    ledger: Ledger,
    /// The session of the 2015 routes, which have no id.
    main: Session,
    guests: HashMap<String, Session>,
    /// The number of the newest session. The first main one is 0.
    newest: u64,
    main_is_done: bool,
    stop: CancellationToken,
}

impl Lobby {
    pub(super) fn new(mut settings: Settings, stop: CancellationToken) -> Self {
        let ledger = Ledger { totals: Tally::default(), recorder: settings.recorder.take(), failure: None };
        let main = Session::new(
            0,
            MAIN_NAME.to_owned(),
            false,
            GameSource::new(settings.design.clone(), settings.seed),
        );
        Self { settings, ledger, main, guests: HashMap::new(), newest: 0, main_is_done: false, stop }
    }

    /// Answers a request to the 2015 routes.
    pub(super) fn play(&mut self, request: Request) -> Result<Response, ApiError> {
        // Waiting for `/awake` lets a repeated `/done` get the same answer.
        if request == Request::Awake && std::mem::take(&mut self.main_is_done) {
            let (number, seed) = self.next_session();
            self.main = Session::new(
                number,
                MAIN_NAME.to_owned(),
                false,
                GameSource::new(self.settings.design.clone(), seed),
            );
        }
        self.main_is_done |= request == Request::Done;
        let response = self.main.answer(request, &mut self.ledger);
        self.stop_if_due().map(|()| response)
    }

    /// Answers a request to the session `id`.
    pub(super) fn play_as(&mut self, id: &str, request: Request) -> Result<Response, ApiError> {
        let session = self.guests.get_mut(id).ok_or(ApiError::UnknownSession)?;
        session.last_heard = Instant::now();
        let response = session.answer(request, &mut self.ledger);
        if let Response::Done(_) = response {
            self.guests.remove(id);
        }
        self.stop_if_due().map(|()| response)
    }

    /// Opens a session, and returns its id.
    pub(super) fn admit(&mut self, request: SessionRequest) -> Result<String, ApiError> {
        if self.guests.len() >= MAX_SESSIONS {
            return Err(ApiError::TooManySessions);
        }
        if request.name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
            return Err(ApiError::NameTooLong);
        }
        let practice = request.is_practice();
        let kind = request.maze.as_deref().map(str::parse).transpose()?;
        let design = self.settings.design.adjusted(kind, request.width, request.height, request.max_steps)?;
        let (number, secret) = self.next_session();
        let name = request.name.unwrap_or_else(|| format!("session {number}"));
        tracing::info!(session = number, ?name, practice, "session began");
        let dealer = GameSource::new(design, request.seed.map_or(secret, Seed::new));
        // Not from the seed: whoever knows that must still not be able to play another's session.
        let id = format!("{:032x}", rand::random::<u128>());
        let mut session = Session::new(number, name, practice, dealer);
        session.own_mazes = kind.is_some() && request.width.and(request.height).is_some();
        self.guests.insert(id.clone(), session);
        Ok(id)
    }

    pub(super) fn expire_idle_sessions(&mut self) {
        let (now, idle_timeout) = (Instant::now(), self.settings.idle_timeout);
        self.end_guests(|session| now.duration_since(session.last_heard) >= idle_timeout);
        // Nobody is waiting for an answer, and `close` reports a failure.
        let _ = self.stop_if_due();
    }

    pub(super) fn close(&mut self) -> Result<(), RecordError> {
        if !self.main_is_done {
            self.main.finish(&mut self.ledger);
        }
        self.end_guests(|_| true);
        self.ledger.failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn sessions(&self) -> impl Iterator<Item = &Session> {
        std::iter::once(&self.main).chain(self.guests.values())
    }

    pub(super) fn guest(&self, id: &str) -> Option<&Session> {
        self.guests.get(id)
    }

    pub(super) const fn totals(&self) -> Tally {
        self.ledger.totals
    }

    pub(super) const fn idle_timeout(&self) -> Duration {
        self.settings.idle_timeout
    }

    fn next_session(&mut self) -> (u64, Seed) {
        self.newest += 1;
        (self.newest, self.settings.seed.derive("session", self.newest))
    }

    fn end_guests(&mut self, is_over: impl Fn(&Session) -> bool) {
        let mut ended: Vec<_> =
            self.guests.extract_if(|_, session| is_over(session)).map(|(_, session)| session).collect();
        ended.sort_by_key(Session::number);
        for session in &mut ended {
            session.finish(&mut self.ledger);
        }
    }

    fn stop_if_due(&self) -> Result<(), ApiError> {
        let failed = self.ledger.failure.is_some();
        if failed || (self.main_is_done && self.guests.is_empty() && !self.settings.keep_running) {
            self.stop.cancel();
        }
        if failed { Err(ApiError::RecordFailed) } else { Ok(()) }
    }
}
