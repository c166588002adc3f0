//! One player's run of games.

use std::time::Instant;

use futures_util::FutureExt;
use labyrinth_maze::Direction;
use labyrinth_protocol::{Score, Tally};
use labyrinth_rules::{Answer, Game, GameState, Refusal};

use super::finished::FinishedGames;
use super::player::Player;
use super::{GameHost, Request, Response, dispatch};
use crate::GameSource;

/// What anyone may know of a session.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SessionSummary {
    /// Its place in the order of arrival. It is public: playing needs the secret id.
    pub number: u64,
    /// The player's name.
    pub name: String,
    /// Whether it stays out of the server's totals.
    pub practice: bool,
    /// Whether it chose the kind, width and height of its mazes. They then reveal none of the server's settings.
    pub own_mazes: bool,
    /// The number of its latest game, or 0 before the first.
    pub game: u64,
    /// Its finished games.
    pub tally: Tally,
    /// Those of the player that `name` names. On the main routes, another player can take over a run.
    pub player_tally: Tally,
    /// Whether its player has called `/done`. Only the session of the main routes stays listed after that.
    pub done: bool,
    /// When its player was last heard from.
    pub last_request: Instant,
}

#[derive(Debug)]
pub(super) struct Session {
    number: u64,
    name: String,
    practice: bool,
    games: GameSource,
    game: Option<Game>,
    /// Kept for spectators, who would otherwise never see how a game ends.
    previous: Option<Game>,
    tally: Tally,
    player_tally: Tally,
    done: bool,
    pub(super) own_mazes: bool,
    pub(super) last_request: Instant,
}

impl Session {
    pub(super) fn new(number: u64, name: String, practice: bool, games: GameSource) -> Self {
        Self {
            number,
            name,
            practice,
            games,
            game: None,
            previous: None,
            tally: Tally::default(),
            player_tally: Tally::default(),
            done: false,
            own_mazes: false,
            last_request: Instant::now(),
        }
    }

    pub(super) fn answer(&mut self, request: Request, finished: &mut FinishedGames) -> Response {
        let response = dispatch(&request, &mut Host { session: self, finished }).now_or_never();
        let response = response.flatten().expect("a session never waits, and always has another game");
        self.count_ended_game(finished);
        response
    }

    pub(super) fn finish(&mut self, finished: &mut FinishedGames) -> Score {
        self.abandon(finished);
        self.done = true;
        let score = self.tally.score();
        tracing::info!(session = self.number, name = ?self.name, score.games, score.solved, score.mean, "session ended");
        score
    }

    /// Gives the later games to another player. A game in progress counts as the earlier player's.
    pub(super) fn change_player(&mut self, player: &Player, finished: &mut FinishedGames) {
        self.abandon(finished);
        self.player_tally = Tally::default();
        self.name = match player {
            Player::Named(name) => name.clone(),
            Player::Guessed(name) => finished.unused_name(name),
        };
    }

    pub(super) const fn number(&self) -> u64 {
        self.number
    }

    pub(super) const fn is_done(&self) -> bool {
        self.done
    }

    pub(super) const fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    pub(super) fn recent_game(&self, number: u64) -> Option<&Game> {
        match self.games.game_number().checked_sub(number)? {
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
            game: self.games.game_number(),
            tally: self.tally,
            player_tally: self.player_tally,
            done: self.done,
            last_request: self.last_request,
        }
    }

    fn abandon(&mut self, finished: &mut FinishedGames) {
        if let Some(game) = &mut self.game {
            game.abandon();
        }
        self.count_ended_game(finished);
    }

    /// Counts and records the latest game, once, as soon as it has ended.
    fn count_ended_game(&mut self, finished: &mut FinishedGames) {
        let number = self.games.game_number();
        let Some(game) =
            self.game.as_ref().filter(|game| game.state().outcome().is_some() && self.tally.games() < number)
        else {
            return;
        };
        let state = game.state();
        tracing::debug!(session = self.number, game = number, steps = state.steps(), outcome = ?state.outcome(), "game ended");
        self.games.observe(game);
        self.tally += state.tally();
        self.player_tally += state.tally();
        if !self.practice {
            finished.totals += state.tally();
        }
        finished.record(&self.name, number, game);
    }
}

/// A session, together with where its finished games go.
struct Host<'a> {
    session: &'a mut Session,
    finished: &'a mut FinishedGames,
}

impl GameHost for Host<'_> {
    async fn next_game(&mut self) {
        self.session.abandon(self.finished);
        self.session.previous = self.session.game.replace(self.session.games.next_game());
    }

    fn state(&self) -> Option<&GameState> {
        self.session.game.as_ref().map(Game::state)
    }

    async fn step(&mut self, direction: Option<Direction>) -> Answer {
        self.session.game.as_mut().map_or(Answer::Refused(Refusal::NotAwake), |game| game.step(direction))
    }

    async fn end_run(&mut self) -> Score {
        self.session.finish(self.finished)
    }
}
