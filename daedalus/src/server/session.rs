//! One player's run of games.

use std::time::Instant;

use futures_util::FutureExt;
use labyrinth_maze::Direction;
use labyrinth_protocol::{Score, Tally};

use super::{GameHost, Request, Response, dispatch};
use crate::{Answer, Game, GameSource, GameState, Record, RecordError, Recorder, Refusal};

/// What anyone may know of a session.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SessionSummary {
    /// Its place in the order of arrival. It is no secret, and gives no right to play.
    pub number: u64,
    /// The player's name.
    pub name: String,
    /// Whether it stays out of the server's totals.
    pub practice: bool,
    /// Whether it chose the kind and both sides of its mazes, so that they tell nothing of the server's.
    pub own_mazes: bool,
    /// The number of its latest game, or 0 before the first.
    pub game: u64,
    /// Its finished games.
    pub tally: Tally,
}

/// Where the finished games of all sessions go.
#[derive(Debug)]
pub(super) struct Ledger {
    pub(super) totals: Tally,
    pub(super) recorder: Option<Recorder>,
    pub(super) failure: Option<RecordError>,
}

#[derive(Debug)]
pub(super) struct Session {
    number: u64,
    name: String,
    practice: bool,
    dealer: GameSource,
    game: Option<Game>,
    /// Kept for spectators, who would otherwise never see how a game ends.
    previous: Option<Game>,
    tally: Tally,
    pub(super) own_mazes: bool,
    pub(super) last_heard: Instant,
}

impl Session {
    pub(super) fn new(number: u64, name: String, practice: bool, dealer: GameSource) -> Self {
        Self {
            number,
            name,
            practice,
            dealer,
            game: None,
            previous: None,
            tally: Tally::default(),
            own_mazes: false,
            last_heard: Instant::now(),
        }
    }

    pub(super) fn answer(&mut self, request: Request, ledger: &mut Ledger) -> Response {
        let response = dispatch(&request, &mut Host { session: self, ledger }).now_or_never();
        let response = response.flatten().expect("a session never waits, and always has another game");
        self.settle(ledger);
        response
    }

    pub(super) fn finish(&mut self, ledger: &mut Ledger) -> Score {
        self.abandon(ledger);
        let score = self.tally.score();
        tracing::info!(session = self.number, name = ?self.name, score.games, score.solved, score.mean, "session ended");
        score
    }

    pub(super) const fn number(&self) -> u64 {
        self.number
    }

    pub(super) const fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    pub(super) fn recent_game(&self, number: u64) -> Option<&Game> {
        match self.dealer.game_number().checked_sub(number)? {
            0 => self.game.as_ref(),
            1 => self.previous.as_ref(),
            _ => None,
        }
    }

    pub(super) fn summary(&self) -> SessionSummary {
        SessionSummary {
            number: self.number,
            name: self.name.clone(),
            practice: self.practice,
            own_mazes: self.own_mazes,
            game: self.dealer.game_number(),
            tally: self.tally,
        }
    }

    fn abandon(&mut self, ledger: &mut Ledger) {
        if let Some(game) = &mut self.game {
            game.abandon();
        }
        self.settle(ledger);
    }

    /// Counts and records the latest game, once, as soon as it has ended.
    fn settle(&mut self, ledger: &mut Ledger) {
        let number = self.dealer.game_number();
        let Some(game) =
            self.game.as_ref().filter(|game| game.state().outcome().is_some() && self.tally.games() < number)
        else {
            return;
        };
        let umpire = game.state();
        tracing::debug!(session = self.number, game = number, steps = umpire.steps(), outcome = ?umpire.outcome(), "game ended");
        self.dealer.observe(game);
        self.tally += umpire.tally();
        if !self.practice {
            ledger.totals += umpire.tally();
        }
        if let Some(recorder) = &mut ledger.recorder
            && let Err(error) = recorder.append(&Record::new(&self.name, number, game))
        {
            ledger.failure.get_or_insert(error);
        }
    }
}

/// A session, together with where its finished games go.
struct Host<'a> {
    session: &'a mut Session,
    ledger: &'a mut Ledger,
}

impl GameHost for Host<'_> {
    async fn next_game(&mut self) {
        self.session.abandon(self.ledger);
        self.session.previous = self.session.game.replace(self.session.dealer.next_game());
    }

    fn state(&self) -> Option<&GameState> {
        self.session.game.as_ref().map(Game::state)
    }

    async fn step(&mut self, direction: Option<Direction>) -> Answer {
        self.session.game.as_mut().map_or(Answer::Refused(Refusal::NotAwake), |game| game.step(direction))
    }

    async fn end_run(&mut self) -> Score {
        self.session.finish(self.ledger)
    }
}
