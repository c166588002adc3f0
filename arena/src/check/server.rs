//! A few games against a server, with every kind of request that the protocol describes.

use std::time::{Duration, Instant};

use labyrinth_daedalus::GameSettings;
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::{Direction, Seed, Size, Walls};
use labyrinth_protocol::Reply;
use reqwest::header::CONTENT_TYPE;

use super::Checklist;
use super::Status::{Failed, Warning};
use crate::program::{Port, Process, Terms};
use crate::{FaultKind, Program, TimeLimits};

const STARTS: &str = "starts, and listens on its port";
const ANSWERS: &str = "answers every request in time, with the protocol's JSON";
const WAKES: &str = "/awake shows the start room";
const MOVES: &str = "a move through a door is 200, with no error and no message";
const BLOCKS: &str = "a move into a wall is 409, with an error";
const AGREES: &str = "walls agree from both sides, and stay where they are";
const HIDES: &str = "the maze is enclosed, and its treasure can be found";
const COUNTS: &str = "victory gives the number of steps, without refused moves";
const STOPS: &str = "a move after victory is 409, with the error \"Victory\"";
const LACKS: &str = "an unknown path is 404";
const DOUBTS: &str = "an unknown direction is refused";
const ENDS: &str = "/done ends the server";

const GAMES: u64 = 10;
/// Enough to see every room of a 50×50 maze.
const MAX_STEPS: u32 = 5_000;
const MAX_BODY_BYTES: usize = 64 * 1024;

struct Checker {
    list: Checklist,
    http: reqwest::Client,
    port: u16,
}

/// Checks a server, which is told to build mazes of 15×10 from `seed`.
pub async fn check_server(program: &Program, seed: Seed, limits: TimeLimits) -> Checklist {
    let mut list = Checklist::new(&[
        STARTS, ANSWERS, WAKES, MOVES, BLOCKS, AGREES, HIDES, COUNTS, STOPS, LACKS, DOUBTS, ENDS,
    ]);
    let http = reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .timeout(limits.each_move)
        .build();
    let started = Port::reserve().map_err(|error| FaultKind::CannotStart.because(error)).and_then(|port| {
        let terms = Terms {
            port: port.number(),
            times: GAMES + 1,
            max_steps: MAX_STEPS,
            mazes: Some((Size::CONTEST, seed)),
        };
        Ok((
            http.map_err(|error| FaultKind::CannotStart.because(error))?,
            Process::start(program, &terms)?,
            port,
        ))
    });
    let (http, mut process, port) = match started {
        Ok(started) => started,
        Err(fault) => {
            list.fail(STARTS, fault);
            return list;
        }
    };
    let mut checker = Checker { list, http, port: port.number() };
    checker.run(&mut process, seed, limits.start).await;
    process.stop(&mut checker.list.conduct).await;
    checker.list
}

impl Checker {
    /// Each step returns `None` when the server is past checking.
    async fn run(&mut self, process: &mut Process, seed: Seed, time_to_start: Duration) -> Option<()> {
        let began = Instant::now();
        while tokio::net::TcpStream::connect(("127.0.0.1", self.port)).await.is_err() {
            if let Some(status) = process.exit_within(Duration::from_millis(20)).await {
                self.list.fail(STARTS, format_args!("it ended before it listened ({status})"));
                return None;
            }
            self.list
                .expect(
                    STARTS,
                    began.elapsed() < time_to_start,
                    Failed,
                    format_args!("nothing listened within {time_to_start:?}"),
                )
                .then_some(())?;
        }
        self.list.pass(STARTS);

        let mut icarus = Icarus::new(Flavour::default(), seed);
        for _ in 0..GAMES {
            self.play(&mut icarus).await?;
        }
        let (status, ..) = self.get("/nowhere").await?;
        self.list.expect(LACKS, status == 404, Warning, "expected 404");
        self.ask("/awake").await?;
        let (status, _, body) = self.get("/move/sideways").await?;
        let refused = status >= 400 || serde_json::from_str(&body).is_ok_and(|reply: Reply| reply.error);
        self.list.expect(DOUBTS, refused, Warning, "expected an error");

        // The servers of 2015 drop the connection here, and exit with status 1.
        let _ = self.send("/done").await;
        self.list.exchanged("GET /done".to_owned());
        let ended = process.exit_within(Duration::from_secs(3)).await.is_some();
        self.list.expect(ENDS, ended, Warning, "it was still running three seconds later").then_some(())
    }

    async fn play(&mut self, icarus: &mut Icarus) -> Option<()> {
        let (status, start) = self.ask("/awake").await?;
        self.list
            .expect(
                WAKES,
                status == 200 && !start.error && !start.victory,
                Failed,
                "expected 200, with victory and error false",
            )
            .then_some(())?;
        let (mut walls, mut steps, mut bumps) = (Walls::from(start.survey), 0, 0);
        icarus.awake(walls);
        loop {
            let way = icarus.plan().inspect_err(|error| self.list.fail(HIDES, error)).ok()?.to_vec();
            for (walked, &direction) in (1..).zip(&way) {
                // Not before the first step, which shows whether he woke on the treasure.
                if let Some(wall) =
                    Direction::ALL.into_iter().find(|&side| walls.has(side) && steps > 0 && bumps < 2)
                {
                    bumps += 1;
                    self.bump(wall).await?;
                }
                let (status, reply) = self.ask(&format!("/move/{direction}")).await?;
                let is_at_own_limit = steps >= GameSettings::default_max_steps(Size::CONTEST)
                    && reply.error
                    && !reply.is_wall();
                if (steps == 0 && reply.is_already_won()) || is_at_own_limit {
                    return Some(());
                }
                steps += 1;
                self.list
                    .expect(
                        MOVES,
                        status == 200 && !reply.error,
                        Failed,
                        "the last survey showed a door on that side",
                    )
                    .then_some(())?;
                if reply.victory {
                    self.list.expect(
                        AGREES,
                        walked == way.len(),
                        Failed,
                        "the treasure appeared in a room that had been empty",
                    );
                    return self.check_victory(&reply, steps, direction.opposite()).await;
                }
                self.list.expect(MOVES, reply.message.is_empty(), Failed, "some bots give up at any message");
                walls = reply.survey.into();
                icarus.check(walked, walls).inspect_err(|error| self.list.fail(AGREES, error)).ok()?;
            }
            icarus.arrive(walls).inspect_err(|error| self.list.fail(AGREES, error)).ok()?;
            self.list.pass(AGREES);
            if steps >= MAX_STEPS {
                self.list.fail(HIDES, format_args!("the maze had no end after {steps} steps"));
                return None;
            }
        }
    }

    async fn bump(&mut self, wall: Direction) -> Option<()> {
        let (status, reply) = self.ask(&format!("/move/{wall}")).await?;
        self.list
            .expect(
                BLOCKS,
                reply.error && !reply.victory,
                Failed,
                "the last survey showed a wall on that side",
            )
            .then_some(())?;
        self.list.expect(BLOCKS, status == 409, Failed, "expected 409");
        self.list.expect(
            BLOCKS,
            reply.is_wall(),
            Warning,
            format_args!("expected the message {:?}", Reply::wall().message),
        );
        Some(())
    }

    async fn check_victory(&mut self, victory: &Reply, steps: u32, back: Direction) -> Option<()> {
        self.list.pass(HIDES);
        let told = victory.message.split_whitespace().find_map(|word| word.parse::<u32>().ok());
        let expected = format!("expected the message {:?}", Reply::victory(steps).message);
        self.list.expect(
            COUNTS,
            told == Some(steps),
            if told.is_some() { Failed } else { Warning },
            expected,
        );
        let (status, reply) = self.ask(&format!("/move/{back}")).await?;
        self.list.expect(STOPS, status == 409 && reply.error, Failed, "the game was over");
        self.list.expect(STOPS, reply.is_already_won(), Warning, "expected the message \"Victory\"");
        Some(())
    }

    async fn ask(&mut self, path: &str) -> Option<(u16, Reply)> {
        let (status, is_json, body) = self.get(path).await?;
        let reply = serde_json::from_str(&body).inspect_err(|error| self.list.fail(ANSWERS, error)).ok()?;
        self.list.expect(ANSWERS, is_json, Warning, "expected Content-Type: application/json");
        Some((status, reply))
    }

    /// The status, whether the type is JSON, and the body.
    async fn get(&mut self, path: &str) -> Option<(u16, bool, String)> {
        let answer = self.send(path).await;
        self.list.exchanged(match &answer {
            Ok((status, _, body)) => {
                format!("GET {path} -> {status} {}", body.trim_end().chars().take(300).collect::<String>())
            }
            Err(_) => format!("GET {path} -> no answer"),
        });
        let cause = |error: &reqwest::Error| {
            if error.is_timeout() { "it took too long" } else { "the connection broke" }
        };
        answer.inspect_err(|error| self.list.fail(ANSWERS, cause(error))).ok()
    }

    async fn send(&self, path: &str) -> reqwest::Result<(u16, bool, String)> {
        let mut response = self.http.get(format!("http://127.0.0.1:{}{path}", self.port)).send().await?;
        let is_json = response
            .headers()
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
        let mut body = Vec::new();
        while body.len() <= MAX_BODY_BYTES
            && let Some(chunk) = response.chunk().await?
        {
            body.extend_from_slice(&chunk);
        }
        Ok((response.status().as_u16(), is_json, String::from_utf8_lossy(&body).into_owned()))
    }
}
