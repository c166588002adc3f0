//! A few games against a server, with every kind of request that the protocol describes.

use std::io;
use std::time::Duration;

use labyrinth_daedalus::GameSettings;
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::{Direction, Seed, Size, Walls};
use labyrinth_protocol::Reply;

use super::Status::{Failed, Warning};
use super::generator::check_generator;
use super::{Checklist, KEEPS_PACE};
use crate::fault::Failure;
use crate::play::{LaunchedServer, move_path};
use crate::program::{Clock, LaunchValues};
use crate::transport::HttpAnswer;
use crate::{FaultKind, Program, TimeLimits, Transport};

const STARTS: &str = "starts, and listens on its port";
const ANSWERS: &str = "answers every request in time, with the protocol's JSON";
const WAKES: &str = "/awake shows the start room";
const MOVES: &str = "a move through a door is 200, with no error and no message";
const BLOCKS: &str = "a move into a wall is 409, with an error";
const AGREES: &str = "walls agree from both sides, and stay where they are";
const HIDES: &str = "the maze is enclosed, and its treasure can be found";
const COUNTS: &str = "victory gives the number of steps, without refused moves";
const STOPS: &str = "a move after victory is 409, with the error \"Victory\"";
const UNKNOWN_PATH: &str = "an unknown path is 404";
const UNKNOWN_DIRECTION: &str = "an unknown direction is refused";
const ENDS: &str = "/done ends the server";

const GAMES: u64 = 10;
/// Enough to see every room of a 50×50 maze.
const MAX_STEPS: u32 = 5_000;
const QUOTED_CHARS: usize = 300;

/// Why a check stops early.
enum Stop {
    /// A rule has failed, and the rest depend on it.
    RuleFailed,
    System(io::Error),
}

type Step<T = ()> = Result<T, Stop>;

struct ServerChecker {
    list: Checklist,
    server: LaunchedServer,
    clock: Clock,
    rooms: u64,
}

/// Checks a server or a generator, which is told to build mazes of 15×10 from `seed`.
pub async fn check_server(program: &Program, seed: Seed, limits: TimeLimits) -> Checklist {
    try_check_server(program, Size::CONTEST, seed, limits).await.unwrap_or_else(|error| {
        let mut list = Checklist::new(&[STARTS]);
        list.fail(STARTS, format_args!("the system failed, not the server: {error}"));
        list
    })
}

/// An error is a failure of ours.
pub(crate) async fn try_check_server(
    program: &Program,
    size: Size,
    seed: Seed,
    limits: TimeLimits,
) -> io::Result<Checklist> {
    if program.transport() == Transport::Generator {
        return check_generator(program, size, seed, limits).await;
    }
    let mut list = Checklist::new(&[
        STARTS,
        ANSWERS,
        WAKES,
        MOVES,
        BLOCKS,
        AGREES,
        HIDES,
        COUNTS,
        STOPS,
        UNKNOWN_PATH,
        UNKNOWN_DIRECTION,
        ENDS,
        KEEPS_PACE,
    ]);
    let values = LaunchValues {
        times: GAMES + 1,
        max_steps: MAX_STEPS,
        mazes: Some((size, seed.derive("server", 0))),
    };
    let mut clock = Clock::new(limits);
    let server = match LaunchedServer::launch(program, values, &mut clock).await {
        Ok(server) => server,
        Err(Failure::System(error)) => return Err(error),
        Err(Failure::Program(fault)) => {
            list.fail(STARTS, fault);
            return Ok(list);
        }
    };
    let mut checker = ServerChecker { list, server, clock, rooms: size.area() as u64 };
    let checked = checker.run(seed).await;
    checker.clock.measure();
    checker.clock.report(&mut checker.list.log);
    checker.list.check_pace(checker.list.log.pace, limits);
    checker.server.stop(&mut checker.list.log).await;
    match checked {
        Err(Stop::System(error)) => Err(error),
        Ok(()) | Err(Stop::RuleFailed) => Ok(checker.list),
    }
}

impl ServerChecker {
    async fn run(&mut self, seed: Seed) -> Step {
        let listening = self.server.wait_until_listening(&mut self.clock).await;
        listening.map_err(|failure| self.stop_at(STARTS, failure))?;
        self.list.pass(STARTS);
        self.clock.contacted();

        let mut icarus = Icarus::new(Flavour::default(), seed);
        for _ in 0..GAMES {
            self.check_game(&mut icarus).await?;
        }
        let answer = self.get("/nowhere").await?;
        self.list.expect(UNKNOWN_PATH, answer.status == 404, Warning, "expected 404");
        self.get_reply("/awake").await?;
        let answer = self.get("/move/sideways").await?;
        let is_refused = answer.status >= 400
            || serde_json::from_slice(&answer.body).is_ok_and(|reply: Reply| reply.error);
        self.list.expect(UNKNOWN_DIRECTION, is_refused, Warning, "expected an error");

        let has_ended = self.server.send_done(Duration::from_secs(3)).await;
        self.list.add_exchange("GET /done".to_owned());
        self.list.expect(ENDS, has_ended, Warning, "it was still running three seconds later");
        Ok(())
    }

    /// Plays like any Icarus, but walks into two walls, and checks every field of every answer.
    async fn check_game(&mut self, icarus: &mut Icarus) -> Step {
        self.clock.next_game();
        self.clock.earn(self.rooms);
        let (status, start) = self.get_reply("/awake").await?;
        let is_room = status == 200 && !start.error && !start.victory;
        self.require(WAKES, is_room, "expected 200, with victory and error false")?;
        let (mut walls, mut steps, mut bumps) = (Walls::from(start.survey), 0, 0);
        icarus.awake(walls);
        while steps < MAX_STEPS {
            let route = icarus.plan().map_err(|error| self.fail(HIDES, error))?.to_vec();
            for (walked, &direction) in (1..).zip(&route) {
                // Not before the first step, which shows whether Icarus woke on the treasure.
                if steps > 0
                    && bumps < 2
                    && let Some(wall) = Direction::ALL.into_iter().find(|&side| walls.has(side))
                {
                    bumps += 1;
                    self.check_wall(wall).await?;
                }
                let (status, reply) = self.get_reply(move_path(direction)).await?;
                let is_at_own_limit = steps >= GameSettings::default_max_steps(Size::CONTEST)
                    && reply.error
                    && !reply.is_wall();
                if (steps == 0 && reply.is_already_won()) || is_at_own_limit {
                    return Ok(());
                }
                steps += 1;
                self.require(
                    MOVES,
                    status == 200 && !reply.error,
                    "the last survey showed a door on that side",
                )?;
                if reply.victory {
                    let is_new_room = walked == route.len();
                    self.list.expect(
                        AGREES,
                        is_new_room,
                        Failed,
                        "the treasure appeared in a room that had been empty",
                    );
                    return self.check_victory(&reply, steps, direction.opposite()).await;
                }
                self.list.expect(MOVES, reply.message.is_empty(), Failed, "some bots give up at any message");
                walls = reply.survey.into();
                icarus.check(walked, walls).map_err(|error| self.fail(AGREES, error))?;
            }
            icarus.arrive(walls).map_err(|error| self.fail(AGREES, error))?;
            self.list.pass(AGREES);
        }
        Err(self.fail(HIDES, format_args!("the maze had no end after {steps} steps")))
    }

    async fn check_wall(&mut self, wall: Direction) -> Step {
        let (status, reply) = self.get_reply(move_path(wall)).await?;
        self.require(BLOCKS, reply.error && !reply.victory, "the last survey showed a wall on that side")?;
        self.list.expect(BLOCKS, status == 409, Failed, "expected 409");
        let expected = format!("expected the message {:?}", Reply::wall().message);
        self.list.expect(BLOCKS, reply.is_wall(), Warning, expected);
        Ok(())
    }

    async fn check_victory(&mut self, victory: &Reply, steps: u32, back: Direction) -> Step {
        self.list.pass(HIDES);
        let claimed_steps = victory.message.split_whitespace().find_map(|word| word.parse::<u32>().ok());
        let expected = format!("expected the message {:?}", Reply::victory(steps).message);
        let severity = if claimed_steps.is_some() { Failed } else { Warning };
        self.list.expect(COUNTS, claimed_steps == Some(steps), severity, expected);
        let (status, reply) = self.get_reply(move_path(back)).await?;
        self.list.expect(STOPS, status == 409 && reply.error, Failed, "the game was over");
        self.list.expect(STOPS, reply.is_already_won(), Warning, "expected the message \"Victory\"");
        Ok(())
    }

    async fn get_reply(&mut self, path: &'static str) -> Step<(u16, Reply)> {
        let answer = self.get(path).await?;
        let reply = serde_json::from_slice(&answer.body).map_err(|error| self.fail(ANSWERS, error))?;
        self.list.expect(ANSWERS, answer.is_json, Warning, "expected Content-Type: application/json");
        Ok((answer.status, reply))
    }

    async fn get(&mut self, path: &'static str) -> Step<HttpAnswer> {
        self.clock.next_move();
        self.clock.earn(1);
        let answer = self.server.get(path, &mut self.clock).await;
        self.list.add_exchange(match &answer {
            Ok(HttpAnswer { status, body, .. }) => {
                let body: String =
                    String::from_utf8_lossy(body).trim_end().chars().take(QUOTED_CHARS).collect();
                format!("GET {path} -> {status} {body}")
            }
            Err(_) => format!("GET {path} -> no answer"),
        });
        answer.map_err(|failure| self.stop_at(ANSWERS, failure))
    }

    fn require(&mut self, rule: &str, is_kept: bool, cause: &str) -> Step {
        if self.list.expect(rule, is_kept, Failed, cause) { Ok(()) } else { Err(Stop::RuleFailed) }
    }

    fn fail(&mut self, rule: &str, cause: impl ToString) -> Stop {
        self.list.fail(rule, cause);
        Stop::RuleFailed
    }

    fn stop_at(&mut self, rule: &str, failure: Failure) -> Stop {
        match failure {
            Failure::Program(fault) if fault.kind == FaultKind::Hung => {
                self.fail(rule, format_args!("it took too long: it {}", fault.detail))
            }
            Failure::Program(fault) => self.fail(rule, fault),
            Failure::System(error) => Stop::System(error),
        }
    }
}

/// The rules that a server has broken if it has a fault of this `kind`.
pub(super) const fn broken_by(kind: FaultKind) -> &'static [&'static str] {
    match kind {
        FaultKind::CannotStart | FaultKind::SlowStart => &[STARTS],
        FaultKind::Contradiction => &[AGREES],
        FaultKind::OutOfRooms | FaultKind::OutOfBounds => &[HIDES],
        FaultKind::TimeBudget => &[super::KEEPS_PACE],
        FaultKind::Garbage => &[ANSWERS],
        kind if kind.is_fatal() => &[ANSWERS],
        _ => &[],
    }
}
