//! A few ordinary games, and then two that can't be won in time.

use std::convert::Infallible;
use std::process::ExitStatus;

use labyrinth_daedalus::server::{Request, Response};
use labyrinth_daedalus::{Answer, GameSettings, GameSource, Refusal};
use labyrinth_maze::{Algorithm, MazeSpec, Seed, Size};

use super::{Checklist, Status};
use crate::pairing::{Referee, Rules, Spectator, Table};
use crate::program::Load;
use crate::{CommandError, FaultKind, FaultLog, Method, Program, TimeLimits};

const STARTS: &str = "starts, and connects to its port";
const SPEAKS: &str = "sends only requests of the protocol";
const WAKES: &str = "calls /awake before it moves";
const MOVES: &str = "moves through doors";
const STOPS: &str = "stops moving at a victory";
const SURVIVES: &str = "neither crashes nor hangs";
const COUNTS: &str = "plays as many games as it is asked to";
const ENDS: &str = "ends with /done, and exits";
const LEAVES: &str = "leaves a game that is out of steps, and goes on to the next";

const GAMES: u64 = 3;
const SHORT_GAMES: u64 = 2;
const SHORT_LIMIT: u32 = 5;
/// Every bot of 2015 leaves a lost game within this many requests.
const REQUESTS_TO_LEAVE: u32 = 10;

/// Checks a bot in mazes drawn from `seed`.
pub async fn check_bot(program: &Program, seed: Seed, limits: TimeLimits) -> Result<Checklist, CommandError> {
    program.check_as_bot()?;
    let list = Checklist::new(&[STARTS, SPEAKS, WAKES, MOVES, STOPS, SURVIVES, COUNTS, ENDS, LEAVES]);
    let mut watcher = Watcher { list, moved: false, said_done: false, exit: None, late_requests: 0 };

    let conduct = watcher.watch(program, GameSource::new(GameSettings::default(), seed), GAMES, limits).await;
    let list = &mut watcher.list;
    if conduct.started {
        [STARTS, SPEAKS, SURVIVES, COUNTS].into_iter().for_each(|rule| list.pass(rule));
        list.expect(MOVES, watcher.moved, Status::Failed, "it never took a step");
    }
    for fault in &conduct.faults {
        match fault.kind {
            _ if !conduct.started => list.fail(STARTS, fault),
            FaultKind::Garbage => {}
            FaultKind::ExitedEarly | FaultKind::ExtraGames => list.fail(COUNTS, fault),
            kind if kind.is_fatal() => list.fail(SURVIVES, fault),
            _ => list.mark(SURVIVES, Status::Warning, fault),
        }
    }
    let finished =
        !conduct.faults.iter().any(|fault| fault.kind.is_fatal() || fault.kind == FaultKind::ExtraGames);
    list.conduct = conduct;
    if !finished {
        return Ok(watcher.list);
    }
    match watcher.exit {
        _ if !watcher.said_done => {
            list.fail(ENDS, "it exited without /done, which leaves a real Daedalus running")
        }
        Some(status) => drop(list.expect(ENDS, status.success(), Status::Warning, status)),
        None => list.fail(ENDS, "it was still running two seconds after /done"),
    }

    let conduct = watcher.watch(program, out_of_reach(seed), SHORT_GAMES, limits).await;
    watcher.list.pass(LEAVES);
    if let Some(fault) = conduct.faults.iter().find(|fault| fault.kind.is_fatal()) {
        watcher.list.fail(LEAVES, fault);
        watcher.list.conduct = conduct;
    }
    Ok(watcher.list)
}

fn out_of_reach(seed: Seed) -> GameSource {
    let puzzles = (0..)
        .map(|index| MazeSpec::new(Algorithm::default(), Size::CONTEST).puzzle(seed.derive("far", index)));
    let far = puzzles
        .filter(|puzzle| puzzle.maze().distances(puzzle.start()).to(puzzle.treasure()) > Some(SHORT_LIMIT));
    let design = GameSettings::listed(far.take(SHORT_GAMES as usize).collect())
        .and_then(|design| design.with_max_steps(Some(SHORT_LIMIT)));
    GameSource::new(design.expect("contest mazes are playable"), seed)
}

struct Watcher {
    list: Checklist,
    moved: bool,
    said_done: bool,
    exit: Option<ExitStatus>,
    /// Moves tried since the current game was lost.
    late_requests: u32,
}

impl Watcher {
    async fn watch(
        &mut self,
        program: &Program,
        dealer: GameSource,
        games: u64,
        limits: TimeLimits,
    ) -> FaultLog {
        let (mut table, load) = (Table::local(dealer, Method::Games), Load::new());
        self.list.recent.clear();
        let referee = Referee::new(&mut table, Rules { games, limits, restarts: 0, load: &load }, self);
        let Ok(conduct) = referee.run(program, async |_| Ok::<_, Infallible>(())).await;
        conduct
    }
}

impl Spectator for Watcher {
    fn exchange(&mut self, request: &Request, response: Option<&Response>) {
        let answer = response.map(|response| {
            format!(
                "{} {}",
                response.status().as_u16(),
                serde_json::to_string(&response.reply()).unwrap_or_default()
            )
        });
        let list = &mut self.list;
        list.exchanged(format!("GET {request} -> {}", answer.as_deref().unwrap_or("not answered")));
        self.said_done |= *request == Request::Done;
        if *request == Request::Awake {
            self.late_requests = 0;
            list.pass(WAKES);
        }
        self.moved |= matches!(
            response,
            Some(Response::Move(Answer::Room(_) | Answer::Victory(_)) | Response::Walk(_, 1..))
        );
        match response.and_then(|response| response.answer()) {
            Some(Answer::Victory(_)) => list.pass(STOPS),
            Some(Answer::Refused(Refusal::NotAwake)) => list.fail(WAKES, "no game had begun"),
            Some(Answer::Refused(Refusal::UnknownDirection)) => {
                list.fail(SPEAKS, "the directions are up, right, down and left")
            }
            Some(Answer::Refused(Refusal::Wall)) => {
                list.mark(MOVES, Status::Warning, "it walked into a wall: in a survey, true is a wall")
            }
            Some(Answer::Refused(Refusal::TooManyRefusals)) => {
                list.fail(MOVES, "it went on trying moves that were refused")
            }
            Some(Answer::Refused(Refusal::AlreadyWon)) => list.fail(STOPS, "the game was won"),
            Some(Answer::Refused(Refusal::OutOfSteps | Refusal::GameOver)) => {
                self.late_requests += 1;
                if self.late_requests > REQUESTS_TO_LEAVE {
                    list.fail(LEAVES, "an answer with victory true ends the game, even with error true");
                }
            }
            _ => {}
        }
    }

    fn stray(&mut self, stray: &str) {
        self.list.exchanged(format!("{stray} -> refused"));
        self.list.fail(SPEAKS, "the routes are /awake, /move, /walk, /neighbours and /done, all by GET");
    }

    fn ended(&mut self, status: Option<ExitStatus>) {
        self.exit = status;
    }
}
