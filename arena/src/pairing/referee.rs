//! Holds an outside bot to the rules of a pairing.

use std::process::ExitStatus;
use std::time::Duration;

use labyrinth_daedalus::server::{Request, Response, WalkProgress};
use labyrinth_daedalus::{Answer, GameState, Refusal};
use labyrinth_maze::Direction;
use labyrinth_protocol::Tally;

use super::bot::{Bot, Event};
use super::{Rules, Table};
use crate::program::{Phase, Stopwatch};
use crate::trial::Played;
use crate::{Fault, FaultKind, FaultLog, Program};

/// How long a bot gets to end by itself after `/done`.
const FAREWELL: Duration = Duration::from_secs(2);

/// Someone who follows what a bot does.
pub(crate) trait Spectator {
    /// A request, and its answer unless the bot was stopped instead.
    fn exchange(&mut self, _request: &Request, _response: Option<&Response>) {}

    /// Something that is no request of the protocol.
    fn stray(&mut self, _stray: &str) {}

    /// The bot is gone: with this status, or killed.
    fn ended(&mut self, _status: Option<ExitStatus>) {}
}

impl Spectator for () {}

pub(crate) struct Referee<'a, 'table, S> {
    table: &'a mut Table<'table>,
    rules: Rules<'a>,
    spectator: &'a mut S,
    conduct: FaultLog,
    /// The games handed on. The one at the table, if any, is the next.
    finished: u64,
    /// The games that Daedalus failed to begin, which the bot can't know to count.
    unseen: u64,
    /// What the bot has seen of its own score, for `/done`.
    tally: Tally,
}

/// How one launch of the bot ends.
enum Ending {
    Done,
    Dismissed,
    Failed(Fault),
}

impl<'a, 'table, S: Spectator> Referee<'a, 'table, S> {
    pub(crate) fn new(table: &'a mut Table<'table>, rules: Rules<'a>, spectator: &'a mut S) -> Self {
        Self {
            table,
            rules,
            spectator,
            conduct: FaultLog::default(),
            finished: 0,
            unseen: 0,
            tally: Tally::default(),
        }
    }

    /// Gives every game to `keep`. Those that the bot does not play are forfeited.
    pub(crate) async fn run<E>(
        mut self,
        program: &Program,
        mut keep: impl AsyncFnMut(Played) -> Result<(), E>,
    ) -> Result<FaultLog, E> {
        for _ in 0..=self.rules.restarts {
            if !self.table.is_open() {
                break;
            }
            let ending = match Bot::start(program, self.rules.games - self.finished, self.table.max_steps()) {
                Ok(mut bot) => {
                    let ending = self.hear(&mut bot, &mut keep).await?;
                    let grace = if matches!(ending, Ending::Done) { FAREWELL } else { Duration::ZERO };
                    self.spectator.ended(bot.stop(grace, &mut self.conduct).await);
                    ending
                }
                Err(fault) => Ending::Failed(fault),
            };
            if let Ending::Failed(fault) = ending {
                self.note(fault);
            }
            self.hand_on(&mut keep).await?;
            if self.finished == self.rules.games || !self.conduct.started {
                break;
            }
        }
        for _ in self.finished..self.rules.games {
            keep(self.table.finish()).await?;
            tokio::task::yield_now().await;
        }
        Ok(self.conduct)
    }

    async fn hear<E>(
        &mut self,
        bot: &mut Bot,
        keep: &mut impl AsyncFnMut(Played) -> Result<(), E>,
    ) -> Result<Ending, E> {
        let (mut stopwatch, mut phase) =
            (Stopwatch::new(self.rules.limits, self.rules.load), Phase::Starting);
        let launched_at = self.finished;
        loop {
            let (request, reply) = match stopwatch.time(phase, bot.next()).await {
                Ok(Event::Asked(request, reply)) => (request, reply),
                Ok(Event::Stray(stray)) => {
                    (phase, self.conduct.started) = (Phase::Playing, true);
                    self.spectator.stray(&stray);
                    self.note(FaultKind::Garbage.because(stray));
                    continue;
                }
                Ok(Event::Exited(_)) if self.has_played_all() => return Ok(Ending::Done),
                Ok(Event::Exited(status)) => return Ok(Ending::Failed(self.early_exit(status, launched_at))),
                Err(fault) => return Ok(Ending::Failed(fault)),
            };
            (phase, self.conduct.started) = (Phase::Playing, true);
            // Asking again and again after the game is over buys no time.
            if request != Request::Neighbours && self.is_playing() {
                stopwatch.next_move();
            }
            let response = match &request {
                Request::Awake => {
                    stopwatch.next_game();
                    self.awake(keep).await?
                }
                Request::Move(direction) => Some(Response::Move(self.step(*direction).await)),
                Request::Walk(None) => Some(Response::Walk(self.step(None).await, 0)),
                Request::Walk(Some(moves)) => Some(self.walk(moves).await),
                Request::Neighbours => Some(Response::Neighbours(
                    self.table.state().map_or(Answer::Refused(Refusal::NotAwake), GameState::look),
                )),
                Request::Done => {
                    self.hand_on(keep).await?;
                    Some(Response::Done(self.tally.score()))
                }
                _ => None,
            };
            self.spectator.exchange(&request, response.as_ref());
            let Some(response) = response else { return Ok(Ending::Dismissed) };
            let _ = reply.send(response);
            // What a bot does once its Daedalus is gone is not held against it.
            if !self.table.is_open() {
                return Ok(Ending::Dismissed);
            }
            if request == Request::Done {
                if self.finished < self.rules.games {
                    self.note(FaultKind::ExitedEarly.because(format_args!(
                        "sent /done after {} of {} games",
                        self.finished, self.rules.games
                    )));
                }
                return Ok(Ending::Done);
            }
        }
    }

    /// Begins the next game that Daedalus manages to begin, if one is left.
    async fn awake<E>(
        &mut self,
        keep: &mut impl AsyncFnMut(Played) -> Result<(), E>,
    ) -> Result<Option<Response>, E> {
        self.hand_on(keep).await?;
        if self.finished == self.rules.games && self.unseen == 0 {
            let detail = format!("began another after its {}", self.rules.games);
            self.conduct.note(FaultKind::ExtraGames.because(detail), 0);
        }
        while self.finished < self.rules.games {
            self.table.awake().await;
            if let Some(umpire) = self.table.state() {
                return Ok(Some(Response::Awake(umpire.walls(), umpire.max_steps())));
            }
            self.finished += 1;
            self.unseen += 1;
            keep(self.table.finish()).await?;
        }
        Ok(None)
    }

    async fn step(&mut self, direction: Option<Direction>) -> Answer {
        if direction.is_none() {
            self.note(FaultKind::Garbage.because("a move that is not up, right, down or left"));
        }
        self.table.step(direction).await
    }

    async fn walk(&mut self, moves: &[Direction]) -> Response {
        let mut walk = WalkProgress::default();
        for &direction in moves {
            if !walk.continues_after(self.table.step(Some(direction)).await) {
                break;
            }
        }
        walk.into()
    }

    /// Ends the game at the table, if there is one.
    async fn hand_on<E>(&mut self, keep: &mut impl AsyncFnMut(Played) -> Result<(), E>) -> Result<(), E> {
        let Some(umpire) = self.table.state() else { return Ok(()) };
        self.tally += umpire.tally();
        self.finished += 1;
        keep(self.table.finish()).await
    }

    fn is_playing(&self) -> bool {
        self.table.state().is_some_and(|umpire| umpire.outcome().is_none())
    }

    fn begun(&self) -> u64 {
        self.finished + u64::from(self.table.state().is_some())
    }

    fn has_played_all(&self) -> bool {
        self.begun() == self.rules.games && !self.is_playing()
    }

    fn early_exit(&self, status: ExitStatus, launched_at: u64) -> Fault {
        // One bot of 2015 exits with status 1 at its first victory, and means no harm.
        let after_one_game = self.begun() == launched_at + 1 && !self.is_playing() && status.code().is_some();
        let kind =
            if status.success() || after_one_game { FaultKind::ExitedEarly } else { FaultKind::Crashed };
        kind.because(format_args!("{status}, having begun {} of {} games", self.begun(), self.rules.games))
    }

    fn note(&mut self, fault: Fault) {
        self.conduct.note(fault, self.begun());
    }
}
