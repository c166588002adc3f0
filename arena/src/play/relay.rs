//! Games against an outside Daedalus. The arena passes on each legal move, and counts the steps itself.

use std::io;

use labyrinth_icarus::{Client, RemoteGame};
use labyrinth_maze::{Direction, Seed, Size, Walls};
use labyrinth_protocol::Reply;
use labyrinth_rules::{Answer, GameState, Outcome, Refusal};

use super::RunRules;
use super::played::PlayedGame;
use super::relayed_game::RelayedGame;
use super::restarts::Restarts;
use super::server::{LaunchedServer, Server};
use crate::fault::Failure;
use crate::program::{Clock, LaunchValues};
use crate::{FaultKind, FaultLog, Program};

/// Where an outside Daedalus is.
pub(crate) enum ServerSource {
    /// The arena starts it, and tells it this size and seed.
    Program(Box<Program>, Size, Seed),
    /// It is already running.
    Running { client: Box<Client>, in_session: bool },
}

pub(crate) struct Relay {
    source: ServerSource,
    rules: RunRules,
    /// The size that every maze must fit in.
    bounds: Size,
    max_steps: u32,
    clock: Clock,
    server: Option<Server>,
    launches: u32,
    restarts: Restarts,
    /// Whether this launch has finished a game without a fault.
    has_good_game: bool,
    /// The start of the first game, which begins before the bot does.
    first_room: Option<Walls>,
    finished_games: u64,
    game: Option<RelayedGame>,
    /// The server's fault in the current game.
    game_fault: Option<FaultKind>,
    /// The fault after which no more games can be played.
    final_fault: Option<FaultKind>,
    system_error: Option<io::Error>,
    log: FaultLog,
}

impl Relay {
    /// Starts the server and its first game, so that no bot has to wait for that.
    pub(crate) async fn open(source: ServerSource, bounds: Size, max_steps: u32, rules: RunRules) -> Self {
        let mut relay = Self {
            source,
            rules,
            bounds,
            max_steps,
            clock: Clock::new(rules.limits),
            server: None,
            launches: 0,
            restarts: Restarts::new(rules.restarts, rules.games),
            has_good_game: false,
            first_room: None,
            finished_games: 0,
            game: None,
            game_fault: None,
            final_fault: None,
            system_error: None,
            log: FaultLog::default(),
        };
        match relay.awake().await {
            Ok(walls) => relay.first_room = Some(walls),
            // The first game asks again.
            Err(Failure::Program(fault)) if !fault.kind.is_fatal() => {}
            Err(failure) => relay.fail(failure).await,
        }
        relay.game_fault = None;
        relay
    }

    pub(super) const fn is_available(&self) -> bool {
        self.final_fault.is_none() && self.system_error.is_none()
    }

    pub(super) const fn max_steps(&self) -> u32 {
        self.max_steps
    }

    pub(super) fn state(&self) -> Option<&GameState> {
        self.game.as_ref().map(|game| &game.state)
    }

    pub(super) async fn begin_game(&mut self) {
        if self.is_available()
            && let Err(failure) = self.try_begin_game().await
        {
            self.fail(failure).await;
        }
    }

    pub(super) async fn try_move(&mut self, direction: Option<Direction>) -> Answer {
        let Some(game) = &mut self.game else { return Answer::Refused(Refusal::NotAwake) };
        let direction = match game.state.allow(direction) {
            Ok(direction) => direction,
            Err(refusal) => return Answer::Refused(refusal),
        };
        let server = self.server.as_mut().expect("a game ends when its server is stopped");
        let is_overlong = game.is_overlong();
        let answer = relay_move(game, direction, server, &mut self.clock).await;
        if is_overlong && answer.is_ok() {
            self.clock.refund_move();
        }
        match answer {
            Ok(answer) => answer,
            Err(failure) => {
                self.fail(failure).await;
                Answer::Refused(Refusal::GameOver)
            }
        }
    }

    pub(super) fn finish_game(&mut self) -> PlayedGame {
        self.finished_games += 1;
        let fault = self.game_fault.take().or(self.final_fault);
        self.has_good_game |= fault.is_none();
        match self.game.take() {
            Some(game) => game.finish(fault),
            None => PlayedGame::never_began(self.max_steps, fault),
        }
    }

    pub(super) async fn close(mut self) -> io::Result<FaultLog> {
        if let Some(mut server) = self.server.take() {
            server.end_run().await;
            server.stop(&mut self.log).await;
        }
        self.clock.report(&mut self.log);
        self.system_error.map_or(Ok(self.log), Err)
    }

    async fn try_begin_game(&mut self) -> Result<(), Failure> {
        let walls = match self.first_room.take() {
            Some(walls) => walls,
            None => self.awake().await?,
        };
        Ok(self.game.insert(RelayedGame::new(walls, self.max_steps, self.bounds)).check_new_room()?)
    }

    async fn awake(&mut self) -> Result<Walls, Failure> {
        let mut server = match self.server.take() {
            Some(server) => server,
            None => self.launch().await?,
        };
        self.clock.earn(self.bounds.area() as u64);
        let walls = server.awake(&mut self.clock).await;
        self.server = Some(server);
        self.log.started |= !self.clock.is_starting();
        walls
    }

    async fn launch(&mut self) -> Result<Server, Failure> {
        self.launches += 1;
        Ok(match &self.source {
            ServerSource::Running { client, in_session } => {
                self.clock.launched(None);
                Server::Running { client: client.clone(), in_session: *in_session }
            }
            ServerSource::Program(program, size, seed) => {
                let values = LaunchValues {
                    times: self.rules.games - self.finished_games,
                    max_steps: self.max_steps,
                    // After a restart, the same seed would only repeat the games up to the same crash.
                    mazes: Some((*size, seed.derive("launch", self.launches.into()))),
                };
                Server::Launched(Box::new(LaunchedServer::launch(program, values, &mut self.clock).await?))
            }
        })
    }

    /// Ends the current game, and after a fatal fault the server too.
    async fn fail(&mut self, failure: Failure) {
        if let Some(game) = &mut self.game {
            game.state.end(Outcome::Abandoned);
        }
        let fault = match failure {
            Failure::Program(fault) => fault,
            Failure::System(error) => return self.system_error = Some(error),
        };
        let kind = fault.kind;
        self.log.add(fault, if self.log.started { self.finished_games + 1 } else { 0 });
        self.game_fault = Some(kind);
        if kind.is_fatal() {
            if let Some(server) = self.server.take() {
                server.stop(&mut self.log).await;
            }
            // An overlong game is the bot's doing, so it costs the server no restart.
            let is_free = self.game.as_ref().is_some_and(RelayedGame::is_overlong);
            let had_good_game = std::mem::take(&mut self.has_good_game);
            if !Restarts::is_possible(&self.log)
                || !(is_free || self.restarts.take(Some(kind), had_good_game))
            {
                self.final_fault = Some(kind);
            }
        }
    }
}

impl RemoteGame for Relay {
    async fn step(&mut self, direction: Direction) -> Answer {
        self.try_move(Some(direction)).await
    }
}

async fn relay_move(
    game: &mut RelayedGame,
    direction: Direction,
    server: &mut Server,
    clock: &mut Clock,
) -> Result<Answer, Failure> {
    let reply = server.step(direction, clock).await?;
    let woke_on_treasure = game.state.steps() == 0 && reply.is_already_won();
    if !reply.error || woke_on_treasure {
        return Ok(game.accept(direction, &reply)?);
    }
    let fault = if is_at_own_limit(&reply, direction, server, clock).await {
        let (steps, limit) = (game.state.steps(), game.state.max_steps());
        FaultKind::OwnLimit.because(format_args!("said {:?} after {steps} of {limit} steps", reply.message))
    } else {
        let detail =
            format!("showed a door going {direction}, then refused the move with {:?}", reply.message);
        FaultKind::Contradiction.because(detail)
    };
    Err(fault.into())
}

/// At a step limit of its own, a server says that the game is over: in its `refusal`, or at the next move.
async fn is_at_own_limit(
    refusal: &Reply,
    direction: Direction,
    server: &mut Server,
    clock: &mut Clock,
) -> bool {
    let says_game_over = |reply: &Reply| reply.error && reply.victory;
    if refusal.is_wall() || says_game_over(refusal) {
        return !refusal.is_wall();
    }
    let next = server.step(direction, clock).await;
    next.is_ok_and(|reply| says_game_over(&reply))
}
