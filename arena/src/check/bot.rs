//! A few ordinary games, and then two that can't be won in time.

use std::io;
use std::process::ExitStatus;

use labyrinth_daedalus::server::{Request, Response};
use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_maze::{Algorithm, MazeSpec, Seed, Size};
use labyrinth_rules::{Answer, Refusal};

use super::{Checklist, KEEPS_PACE, Status};
use crate::play::{Observer, Opponent, PlayedGame, Referee, RunRules, Scoring};
use crate::{CommandError, FaultKind, FaultLog, Program, TimeLimits, Transport};

const STARTS: &str = "starts, and connects to its port";
const SPEAKS: &str = "sends only requests of the protocol";
const WAKES: &str = "calls /awake before it moves";
const MOVES: &str = "moves through doors";
const STOPS: &str = "stops moving at a victory";
const SURVIVES: &str = "neither crashes nor hangs";
const COUNTS: &str = "plays as many games as it is asked to";
const ENDS: &str = "ends with /done, and exits";
const LEAVES: &str = "leaves a game that is out of steps, and goes on to the next";
const STDIO_STARTS: &str = "starts, and answers its first line";
const STDIO_SPEAKS: &str = "prints only moves on standard output";
const STDIO_ENDS: &str = "exits at the end of its input";

const GAMES: u64 = 3;
const SHORT_GAMES: u64 = 2;
const SHORT_LIMIT: u32 = 5;
/// Every bot of 2015 leaves a lost game within this many requests.
const REQUESTS_TO_LEAVE: u32 = 10;

/// Checks a bot in mazes drawn from `seed`.
pub async fn check_bot(program: &Program, seed: Seed, limits: TimeLimits) -> Result<Checklist, CommandError> {
    program.check_as_icarus()?;
    try_check_bot(program, seed, limits).await.map_err(|error| CommandError::System(error.to_string()))
}

/// An error is a failure of ours.
pub(crate) async fn try_check_bot(
    program: &Program,
    seed: Seed,
    limits: TimeLimits,
) -> io::Result<Checklist> {
    let mut checker = BotChecker::new(program.transport());
    let log = checker.play(program, GameSource::new(GameSettings::default(), seed), GAMES, limits).await?;
    let has_finished =
        log.fatal_fault().is_none() && !log.faults.iter().any(|fault| fault.kind == FaultKind::ExtraGames);
    let pace = log.pace;
    checker.check_faults(log);
    if has_finished {
        checker.check_exit();
    }
    checker.list.check_pace(pace, limits);
    if !has_finished {
        return Ok(checker.list);
    }

    let log = checker.play(program, games_out_of_reach(seed), SHORT_GAMES, limits).await?;
    checker.list.pass(LEAVES);
    if let Some(fault) = log.fatal_fault() {
        checker.list.fail(LEAVES, fault);
        checker.list.log = log;
    }
    Ok(checker.list)
}

/// The rules that a bot has broken if it has a fault of this `kind`.
pub(super) const fn broken_by(kind: FaultKind) -> &'static [&'static str] {
    match kind {
        FaultKind::CannotStart | FaultKind::SlowStart => &[STARTS, STDIO_STARTS],
        FaultKind::Garbage => &[SPEAKS, STDIO_SPEAKS],
        FaultKind::ExitedEarly | FaultKind::ExtraGames => &[COUNTS],
        FaultKind::TimeBudget => &[KEEPS_PACE],
        kind if kind.is_fatal() => &[SURVIVES],
        _ => &[],
    }
}

fn games_out_of_reach(seed: Seed) -> GameSource {
    let spec = MazeSpec::new(Algorithm::default(), Size::CONTEST);
    let puzzles = (0..).map(|index| spec.puzzle(seed.derive("far", index)));
    let far = puzzles
        .filter(|puzzle| puzzle.maze().distances(puzzle.start()).to(puzzle.treasure()) > Some(SHORT_LIMIT));
    let settings = GameSettings::listed(far.take(SHORT_GAMES as usize).collect())
        .and_then(|settings| settings.with_max_steps(Some(SHORT_LIMIT)));
    GameSource::new(settings.expect("contest mazes are playable"), seed)
}

struct BotChecker {
    list: Checklist,
    is_stdio: bool,
    has_moved: bool,
    has_sent_done: bool,
    exit: Option<ExitStatus>,
    /// Moves tried since the current game was lost.
    late_requests: u32,
}

impl BotChecker {
    fn new(transport: Transport) -> Self {
        let is_stdio = match transport {
            Transport::Stdio => true,
            Transport::Http | Transport::Generator => false,
        };
        let list = Checklist::new(match is_stdio {
            true => &[STDIO_STARTS, STDIO_SPEAKS, MOVES, SURVIVES, COUNTS, STDIO_ENDS, LEAVES, KEEPS_PACE],
            false => &[STARTS, SPEAKS, WAKES, MOVES, STOPS, SURVIVES, COUNTS, ENDS, LEAVES, KEEPS_PACE],
        });
        Self { list, is_stdio, has_moved: false, has_sent_done: false, exit: None, late_requests: 0 }
    }

    const fn speaking_rule(&self) -> &'static str {
        if self.is_stdio { STDIO_SPEAKS } else { SPEAKS }
    }

    async fn play(
        &mut self,
        program: &Program,
        source: GameSource,
        games: u64,
        limits: TimeLimits,
    ) -> io::Result<FaultLog> {
        self.list.recent.clear();
        let mut opponent = Opponent::local(source, Scoring::Plain);
        Referee::new(&mut opponent, RunRules { games, limits, restarts: Some(0) }, self).run(program).await
    }

    fn check_faults(&mut self, log: FaultLog) {
        let (starts, speaks) = (if self.is_stdio { STDIO_STARTS } else { STARTS }, self.speaking_rule());
        let list = &mut self.list;
        if log.started {
            [starts, speaks, SURVIVES, COUNTS].into_iter().for_each(|rule| list.pass(rule));
            list.expect(MOVES, self.has_moved, Status::Failed, "it never took a step");
        }
        for fault in &log.faults {
            match fault.kind {
                _ if !log.started => list.fail(starts, fault),
                // The rule has already failed, with the exchange that shows why.
                FaultKind::Garbage => {}
                FaultKind::ExitedEarly | FaultKind::ExtraGames => list.fail(COUNTS, fault),
                kind if kind.is_fatal() => list.fail(SURVIVES, fault),
                _ => list.mark(SURVIVES, Status::Warning, fault),
            }
        }
        list.log = log;
    }

    fn check_exit(&mut self) {
        let rule = if self.is_stdio { STDIO_ENDS } else { ENDS };
        match self.exit {
            _ if !self.has_sent_done => {
                self.list.fail(rule, "it exited without /done, which leaves a real Daedalus running");
            }
            Some(status) => drop(self.list.expect(rule, status.success(), Status::Warning, status)),
            None => self.list.fail(rule, "it was still running two seconds after its last game"),
        }
    }
}

impl Observer for BotChecker {
    fn game(&mut self, _game: PlayedGame) {}

    fn exchange(&mut self, request: &Request, response: Option<&Response>) {
        let description =
            if self.is_stdio { describe_stdio(request, response) } else { describe_http(request, response) };
        let list = &mut self.list;
        description.into_iter().for_each(|description| list.add_exchange(description));
        self.has_sent_done |= *request == Request::Done;
        if *request == Request::Awake && !self.is_stdio {
            self.late_requests = 0;
            list.pass(WAKES);
        }
        self.has_moved |= matches!(
            response,
            Some(Response::Move(Answer::Room(_) | Answer::Victory(_)) | Response::Walk(_, 1..))
        );
        match response.and_then(|response| response.answer()) {
            Some(Answer::Victory(_)) if !self.is_stdio => list.pass(STOPS),
            Some(Answer::Refused(Refusal::NotAwake)) => list.fail(WAKES, "no game had begun"),
            Some(Answer::Refused(Refusal::Wall)) => {
                list.mark(MOVES, Status::Warning, "it walked into a wall: in a survey, true is a wall");
            }
            Some(Answer::Refused(Refusal::TooManyRefusals)) => {
                list.fail(MOVES, "it went on trying moves that were refused");
            }
            Some(Answer::Refused(Refusal::AlreadyWon)) => list.fail(STOPS, "the game was won"),
            Some(Answer::Refused(Refusal::OutOfSteps | Refusal::GameOver)) if !self.is_stdio => {
                self.late_requests += 1;
                if self.late_requests > REQUESTS_TO_LEAVE {
                    list.fail(LEAVES, "an answer with victory true ends the game, even with error true");
                }
            }
            _ => {}
        }
    }

    fn bad_move(&mut self, description: &str) {
        self.list.fail(self.speaking_rule(), description);
    }

    fn invalid_message(&mut self, description: &str) {
        self.list.add_exchange(format!("{description} -> refused"));
        let cure = match self.is_stdio {
            true => "an answer is one line of moves",
            false => "the routes are /awake, /move, /walk, /neighbours and /done, all by GET",
        };
        self.list.fail(self.speaking_rule(), cure);
    }

    fn bot_ended(&mut self, status: Option<ExitStatus>) {
        self.exit = status;
    }
}

fn describe_http(request: &Request, response: Option<&Response>) -> Option<String> {
    Some(match response {
        Some(response) => {
            let body = serde_json::to_string(&response.reply()).ok()?;
            format!("GET {request} -> {} {body}", response.status().as_u16())
        }
        None => format!("GET {request} -> not answered"),
    })
}

/// On standard input and output, a bot sends only moves.
fn describe_stdio(request: &Request, response: Option<&Response>) -> Option<String> {
    let moves = match request {
        Request::Move(direction) => direction.as_slice(),
        Request::Walk(moves) => moves.as_deref()?,
        _ => return None,
    };
    let line = moves.iter().map(|direction| direction.name()).collect::<Vec<_>>().join(" ");
    let message = response?.reply().message;
    (!line.is_empty())
        .then(|| format!("{line} -> {}", if message.is_empty() { "moved" } else { message.trim_end() }))
}
