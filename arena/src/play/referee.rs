//! Runs an outside bot through the games of a pairing, and names what it does wrong.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use labyrinth_daedalus::server::{GameHost, Request, Response, dispatch};
use labyrinth_maze::Direction;
use labyrinth_protocol::{Score, Tally};
use labyrinth_rules::{Answer, GameState};
use labyrinth_sandbox::Channel;

use super::notebook::{NoteKeeping, Notebook};
use super::restarts::Restarts;
use super::{Opponent, PlayedGame, RunRules};
use crate::fault::Failure;
use crate::program::{Clock, Ending, LaunchValues, RunningProgram};
use crate::transport::{BotMessage, BotTransport, HttpBot, StdioBot};
use crate::{Fault, FaultKind, FaultLog, Program, Transport};

/// How long a bot gets to exit by itself after its last game.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);
/// How long a message of a bot that has exited may still take to arrive.
const LAST_MESSAGE_DELAY: Duration = Duration::from_millis(20);

/// Receives what happens in a pairing. A closure receives only the games.
pub(crate) trait Observer {
    /// Each game of the pairing, in order, also those that the bot did not play.
    fn game(&mut self, game: PlayedGame);

    /// A request, and its response unless the bot was stopped instead.
    fn exchange(&mut self, _request: &Request, _response: Option<&Response>) {}

    /// The latest request was a move that named no direction.
    fn bad_move(&mut self, _description: &str) {}

    /// Something that is no request of the protocol.
    fn invalid_message(&mut self, _description: &str) {}

    /// The bot is gone: it exited with this status, or was killed.
    fn bot_ended(&mut self, _status: Option<ExitStatus>) {}
}

impl<F: FnMut(PlayedGame)> Observer for F {
    fn game(&mut self, game: PlayedGame) {
        self(game);
    }
}

pub(crate) struct Referee<'a, O> {
    opponent: &'a mut Opponent,
    observer: &'a mut O,
    rules: RunRules,
    /// How many games the bot is asked for. It is stopped after `rules.games`.
    announced_games: u64,
    clock: Clock,
    log: FaultLog,
    notebook: Notebook,
    /// The games given to the observer. The current game, if any, is the next.
    finished_games: u64,
    /// Whether Daedalus failed to begin a game. The bot never saw that game, so one more `/awake` is no fault.
    has_skipped_games: bool,
    /// The score that the bot has seen, for `/done`.
    tally: Tally,
}

/// How one launch of the bot ends.
enum LaunchEnd {
    /// It ended its run, and may exit by itself.
    Done,
    /// We have no more use for it.
    Stopped,
    Failed(Failure),
}

impl<'a, O: Observer> Referee<'a, O> {
    pub(crate) fn new(opponent: &'a mut Opponent, rules: RunRules, observer: &'a mut O) -> Self {
        Self {
            opponent,
            observer,
            rules,
            announced_games: rules.games,
            clock: Clock::new(rules.limits),
            log: FaultLog::default(),
            notebook: Notebook::new(NoteKeeping::Off),
            finished_games: 0,
            has_skipped_games: false,
            tally: Tally::default(),
        }
    }

    /// Asks the bot for more games than it will get, so that a replay looks like the run that it repeats.
    pub(crate) const fn announcing(mut self, games: u64) -> Self {
        self.announced_games = games;
        self
    }

    pub(crate) fn keeping_notes(mut self, keeping: NoteKeeping) -> Self {
        self.notebook = Notebook::new(keeping);
        self
    }

    /// Plays all games. The bot loses those that it does not play. An error is a failure of ours.
    pub(crate) async fn run(mut self, program: &Program) -> io::Result<FaultLog> {
        let mut restarts = Restarts::new(self.rules.restarts, self.announced_games);
        while self.opponent.is_available() && self.finished_games < self.rules.games {
            let won_before = self.tally.solved();
            let launched = match program.transport() {
                Transport::Stdio => self.launch::<StdioBot>(program).await,
                Transport::Http => self.launch::<HttpBot>(program).await,
                Transport::Generator => unreachable!("a bot's transport is checked before it plays"),
            };
            let fault = match launched {
                Ok(()) => None,
                Err(Failure::Program(fault)) => Some(fault),
                Err(Failure::System(error)) => return Err(error),
            };
            let kind = fault.as_ref().map(|fault| fault.kind);
            if let Some(fault) = fault {
                self.add_fault(fault);
            }
            self.finish_game();
            if !Restarts::is_possible(&self.log) || !restarts.take(kind, self.tally.solved() > won_before) {
                break;
            }
        }
        for _ in self.finished_games..self.rules.games {
            self.observer.game(self.opponent.finish_game());
            tokio::task::yield_now().await;
        }
        self.clock.report(&mut self.log);
        if let Some(marked_log) = self.notebook.into_marked_log() {
            self.log.log = marked_log;
        }
        Ok(self.log)
    }

    async fn launch<T: BotTransport>(&mut self, program: &Program) -> Result<(), Failure> {
        let times = self.announced_games - self.finished_games;
        let values = LaunchValues { times, max_steps: self.opponent.max_steps(), mazes: None };
        let mut bot = RunningProgram::start(program, T::CHANNEL, values, &mut self.clock).await?;
        let mut transport = T::connect(bot.process(), times);
        let end = self.serve(&mut bot, &mut transport).await;
        self.clock.measure();
        let mut time_to_exit = Duration::ZERO;
        if matches!(end, LaunchEnd::Done) {
            transport.close().await;
            time_to_exit = TIME_TO_EXIT;
        }
        self.observer.bot_ended(bot.wait_for(time_to_exit).await.map(|ending| ending.status));
        if self.takes_notes::<T>() {
            let step = self.opponent.state().map(GameState::steps);
            self.notebook.add_last_words(step, bot.process().take_new_output());
        }
        bot.stop(&mut self.log).await;
        match end {
            LaunchEnd::Failed(failure) => Err(failure),
            LaunchEnd::Done | LaunchEnd::Stopped => Ok(()),
        }
    }

    /// Answers the requests of one launch.
    async fn serve<T: BotTransport>(&mut self, bot: &mut RunningProgram, transport: &mut T) -> LaunchEnd {
        let games_before = self.finished_games;
        loop {
            let message = match self.clock.time(next_message(bot, transport)).await {
                Ok(Ok(message)) => message,
                Ok(Err(_)) if self.has_played_all() => return LaunchEnd::Done,
                Ok(Err(ending)) => {
                    return LaunchEnd::Failed(self.early_exit(ending, games_before, transport).into());
                }
                Err(Failure::Program(fault)) => {
                    return LaunchEnd::Failed(with_likely_cause(fault, transport).await.into());
                }
                Err(failure) => return LaunchEnd::Failed(failure),
            };
            if !matches!(message, BotMessage::Automatic(_)) {
                bot.count_message();
                self.clock.contacted();
                self.log.started = true;
                if self.takes_notes::<T>()
                    && let Some(state) = self.opponent.state()
                {
                    self.notebook.add(state.steps(), bot.process().take_new_output());
                }
            }
            match message {
                BotMessage::Request(request) | BotMessage::Automatic(request) => {
                    if let Some(end) = self.answer(&request, transport).await {
                        return end;
                    }
                }
                BotMessage::Invalid(description) => {
                    self.observer.invalid_message(&description);
                    self.add_fault(FaultKind::Garbage.because(description));
                }
            }
        }
    }

    /// Answers one request, and says whether the launch ends with it.
    async fn answer(&mut self, request: &Request, transport: &mut impl BotTransport) -> Option<LaunchEnd> {
        match request {
            Request::Awake => self.clock.next_game(),
            // Looking, or moving after the game is over, gains no time.
            Request::Neighbours => {}
            _ if self.is_playing() => self.clock.next_move(),
            _ => {}
        }
        let response = dispatch(request, self).await;
        self.observer.exchange(request, response.as_ref());
        if matches!(request, Request::Move(None) | Request::Walk(None)) {
            let description = transport.describe_bad_move();
            self.observer.bad_move(&description);
            self.add_fault(FaultKind::Garbage.because(description));
        }
        let Some(response) = response else { return Some(LaunchEnd::Stopped) };
        transport.respond(response, self.opponent.state());
        // What a bot does once its Daedalus is gone is not its fault.
        if !self.opponent.is_available() {
            return Some(LaunchEnd::Stopped);
        }
        if *request != Request::Done {
            return None;
        }
        if self.finished_games < self.announced_games {
            let detail =
                format!("sent /done after {} of {} games", self.finished_games, self.announced_games);
            self.add_fault(FaultKind::ExitedEarly.because(detail));
        }
        Some(LaunchEnd::Done)
    }

    /// Ends the current game, if there is one.
    fn finish_game(&mut self) {
        let Some(state) = self.opponent.state() else { return };
        self.tally += state.tally();
        let notes = self.notebook.finish_game(self.finished_games);
        self.finished_games += 1;
        self.observer.game(PlayedGame { notes, ..self.opponent.finish_game() });
    }

    /// Other bots print to a terminal, which passes their output on too late to tell its step.
    fn takes_notes<T: BotTransport>(&self) -> bool {
        T::CHANNEL == Channel::Stdio && self.notebook.is_open()
    }

    fn is_playing(&self) -> bool {
        self.opponent.state().is_some_and(|state| state.outcome().is_none())
    }

    fn begun_games(&self) -> u64 {
        self.finished_games + u64::from(self.opponent.state().is_some())
    }

    fn has_played_all(&self) -> bool {
        self.begun_games() == self.announced_games && !self.is_playing()
    }

    fn early_exit<T: BotTransport>(&mut self, ending: Ending, games_before: u64, transport: &T) -> Fault {
        // A bot that crashes while it chooses its first move has started.
        self.log.started |= transport.was_listening();
        // One bot of 2015 exits with status 1 at its first victory. That is a habit, not a crash.
        let exited_after_one_game =
            self.begun_games() == games_before + 1 && !self.is_playing() && ending.status.code().is_some();
        let mut fault = ending.into_fault();
        if exited_after_one_game && fault.kind == FaultKind::Crashed {
            fault.kind = FaultKind::ExitedEarly;
        }
        fault.detail += &format!(", having begun {} of {} games", self.begun_games(), self.announced_games);
        if let Some(cause) = T::UNHEARD_CAUSE.filter(|_| !self.log.started) {
            fault.detail += &format!("; {cause}");
        }
        fault
    }

    fn add_fault(&mut self, fault: Fault) {
        let game = if self.log.started { self.begun_games() } else { 0 };
        self.log.add(fault, game);
    }
}

impl<O: Observer> GameHost for Referee<'_, O> {
    /// Begins the next game that Daedalus manages to begin.
    async fn next_game(&mut self) {
        self.finish_game();
        if self.finished_games == self.announced_games && !self.has_skipped_games {
            let detail = format!("began another after its {}", self.rules.games);
            self.log.add(FaultKind::ExtraGames.because(detail), 0);
        }
        while self.finished_games < self.rules.games {
            self.opponent.begin_game().await;
            if self.opponent.state().is_some() {
                return;
            }
            self.finished_games += 1;
            self.has_skipped_games = true;
            self.observer.game(self.opponent.finish_game());
        }
    }

    fn state(&self) -> Option<&GameState> {
        self.opponent.state()
    }

    async fn step(&mut self, direction: Option<Direction>) -> Answer {
        let answer = self.opponent.step(direction).await;
        self.clock.earn(u64::from(!matches!(answer, Answer::Refused(_))));
        answer
    }

    async fn end_run(&mut self) -> Score {
        self.finish_game();
        self.tally.score()
    }
}

/// The bot's next message, or how it ended.
async fn next_message(
    bot: &mut RunningProgram,
    transport: &mut impl BotTransport,
) -> Result<BotMessage, Ending> {
    let ending = tokio::select! {
        biased;
        message = transport.receive() => return Ok(message),
        ending = bot.wait() => ending,
    };
    tokio::time::timeout(LAST_MESSAGE_DELAY, transport.receive()).await.map_err(|_| ending)
}

async fn with_likely_cause(mut fault: Fault, transport: &mut impl BotTransport) -> Fault {
    if matches!(fault.kind, FaultKind::SlowStart | FaultKind::Hung)
        && let Some(cause) = transport.explain_silence().await
    {
        fault.detail += &format!("; {cause}");
    }
    fault
}
