//! An outside Daedalus. Every move that the umpire allows is passed on, and every answer is checked.

use std::time::Duration;

use labyrinth_daedalus::{Answer, GameState, Outcome, Refusal};
use labyrinth_icarus::{Client, ClientError, Icarus, Map};
use labyrinth_maze::{Direction, Seed, Size, Walls};
use labyrinth_protocol::Reply;

use super::Rules;
use crate::extent::Extent;
use crate::program::{Phase, Port, Process, Stopwatch, Terms};
use crate::trial::{Course, Played};
use crate::{Fault, FaultKind, FaultLog, Program};

/// How long a server gets to end by itself, and to show why a connection broke.
const GRACE: Duration = Duration::from_millis(300);

pub(crate) enum Remote {
    /// Started by the arena, with the size and the seed that it is told.
    Program(Program, Size, Seed),
    /// Already running, and left running. The flag says whether the client is in a session, which is ended.
    Running(Client, bool),
}

struct Link {
    client: Client,
    process: Option<(Process, Port)>,
    phase: Phase,
}

struct Relayed {
    umpire: GameState,
    map: Map,
    extent: Extent,
    seen: Vec<Walls>,
}

pub(crate) struct Relay<'a> {
    remote: Remote,
    rules: Rules<'a>,
    /// The size that no maze may pass.
    bounds: Size,
    max_steps: u32,
    stopwatch: Stopwatch<'a>,
    link: Option<Link>,
    launches: u32,
    first_room: Option<Walls>,
    finished: u64,
    game: Option<Relayed>,
    void: Option<FaultKind>,
    /// Why no more games can be played.
    closed_by: Option<FaultKind>,
    conduct: FaultLog,
}

impl<'a> Relay<'a> {
    /// Starts the server and its first game, so that no bot has to wait for that.
    pub(crate) async fn open(remote: Remote, bounds: Size, max_steps: u32, rules: Rules<'a>) -> Self {
        let stopwatch = Stopwatch::new(rules.limits, rules.load);
        let mut relay = Self {
            remote,
            first_room: None,
            rules,
            bounds,
            max_steps,
            stopwatch,
            link: None,
            launches: 0,
            finished: 0,
            game: None,
            void: None,
            closed_by: None,
            conduct: FaultLog::default(),
        };
        match relay.wake_server().await {
            Ok(walls) => relay.first_room = Some(walls),
            // Left for the first game to meet again.
            Err(fault) if !fault.kind.is_fatal() => {}
            Err(fault) => relay.fail(fault).await,
        }
        relay.void = None;
        relay
    }

    pub(super) const fn is_open(&self) -> bool {
        self.closed_by.is_none()
    }

    pub(super) const fn max_steps(&self) -> u32 {
        self.max_steps
    }

    pub(super) fn state(&self) -> Option<&GameState> {
        self.game.as_ref().map(|game| &game.umpire)
    }

    pub(super) async fn awake(&mut self) {
        if self.is_open()
            && let Err(fault) = self.begin().await
        {
            self.fail(fault).await;
        }
    }

    pub(super) async fn step(&mut self, direction: Option<Direction>) -> Answer {
        let Some(game) = &mut self.game else { return Answer::Refused(Refusal::NotAwake) };
        let direction = match game.umpire.allow(direction) {
            Ok(direction) => direction,
            Err(refusal) => return Answer::Refused(refusal),
        };
        match self.pass_on(direction).await {
            Ok(answer) => answer,
            Err(fault) => {
                self.fail(fault).await;
                Answer::Refused(Refusal::GameOver)
            }
        }
    }

    pub(super) fn finish(&mut self) -> Played {
        self.finished += 1;
        let void = self.void.take().or(self.closed_by);
        let Some(Relayed { mut umpire, seen, .. }) = self.game.take() else {
            return Played { cost: self.max_steps.into(), solved: false, course: Course::Unplayed, void };
        };
        umpire.end(Outcome::Abandoned);
        Played {
            cost: umpire.cost().into(),
            solved: umpire.outcome() == Some(Outcome::Victory),
            course: Course::Relayed(umpire, seen),
            void,
        }
    }

    pub(super) async fn play(&mut self, icarus: &mut Icarus) -> Played {
        self.awake().await;
        if let Some(umpire) = self.state() {
            icarus.awake(umpire.walls());
            loop {
                let mut answer = Answer::Refused(Refusal::GameOver);
                for &direction in icarus.plan().unwrap_or_default() {
                    answer = self.step(Some(direction)).await;
                }
                match answer {
                    Answer::Room(walls) if icarus.arrive(walls).is_ok() => continue,
                    Answer::Victory(_) => icarus.won(),
                    _ => icarus.lost(),
                }
                break;
            }
        }
        self.finish()
    }

    pub(super) async fn close(mut self) -> FaultLog {
        if let Some(link) = &mut self.link
            && !matches!(self.remote, Remote::Running(_, false))
        {
            let _ = tokio::time::timeout(GRACE, link.client.done()).await;
            if let Some((process, _)) = &mut link.process {
                process.exit_within(GRACE).await;
            }
        }
        self.unlink().await;
        self.conduct
    }

    async fn wake_server(&mut self) -> Result<Walls, Fault> {
        if self.link.is_none() {
            self.link = Some(self.launch()?);
        }
        self.stopwatch.next_game();
        Ok(self.ask(Client::awake).await?.0)
    }

    async fn begin(&mut self) -> Result<(), Fault> {
        let walls = match self.first_room.take() {
            Some(walls) => walls,
            None => self.wake_server().await?,
        };
        let game = Relayed {
            umpire: GameState::new(walls, self.max_steps),
            map: Map::new(walls),
            extent: Extent::default(),
            seen: vec![walls],
        };
        self.game.insert(game).check_new_room(self.bounds)
    }

    fn launch(&mut self) -> Result<Link, Fault> {
        self.launches += 1;
        let (client, process) = match &self.remote {
            Remote::Running(client, _) => (client.clone(), None),
            Remote::Program(program, size, seed) => {
                let port = Port::reserve().map_err(|error| FaultKind::CannotStart.because(error))?;
                // After a restart, the same seed would only repeat the games up to the same crash.
                let mazes = Some((*size, seed.derive("launch", self.launches.into())));
                let terms = Terms {
                    port: port.number(),
                    times: self.rules.games - self.finished,
                    max_steps: self.max_steps,
                    mazes,
                };
                let process = Process::start(program, &terms)?;
                let client = Client::new(&format!("http://127.0.0.1:{}", terms.port))
                    .map_err(|error| FaultKind::CannotStart.because(error))?;
                (client.with_connect_timeout(Duration::MAX), Some((process, port)))
            }
        };
        // The stopwatch keeps the time.
        Ok(Link { client: client.with_timeout(Duration::MAX), process, phase: Phase::Starting })
    }

    async fn pass_on(&mut self, direction: Direction) -> Result<Answer, Fault> {
        let reply = self.ask(async |client| client.step(direction).await).await?;
        let is_first_move = self.state().is_some_and(|umpire| umpire.steps() == 0);
        if reply.error && !(is_first_move && reply.is_already_won()) {
            return Err(self.false_refusal(direction, reply).await);
        }
        self.game.as_mut().map_or(Ok(Answer::Refused(Refusal::NotAwake)), |game| {
            game.accept(direction, &reply, self.bounds)
        })
    }

    async fn false_refusal(&mut self, direction: Direction, refusal: Reply) -> Fault {
        let lets_go = |reply: &Reply| reply.error && reply.victory;
        if !refusal.is_wall()
            && (lets_go(&refusal)
                || self
                    .ask(async |client| client.step(direction).await)
                    .await
                    .is_ok_and(|next| lets_go(&next)))
        {
            return FaultKind::OwnLimit
                .because(format_args!("said {:?} before step {}", refusal.message, self.max_steps));
        }
        FaultKind::Contradiction.because(format_args!(
            "showed a door going {direction}, then refused the move with {:?}",
            refusal.message
        ))
    }

    async fn ask<T>(
        &mut self,
        request: impl AsyncFnOnce(&mut Client) -> Result<T, ClientError>,
    ) -> Result<T, Fault> {
        let Some(Link { client, process, phase }) = &mut self.link else {
            return Err(FaultKind::Crashed.because("it is gone"));
        };
        let mut process = process.as_mut().map(|(process, _)| process);
        let exit = async {
            match &mut process {
                // Later, the broken connection tells of it.
                Some(process) if *phase == Phase::Starting => process.exit().await,
                _ => std::future::pending().await,
            }
        };
        let answered = async {
            tokio::select! {
                biased;
                answer = request(client) => Ok(answer),
                status = exit => Err(FaultKind::Crashed.because(format_args!("ended before it answered ({status})"))),
            }
        };
        self.stopwatch.next_move();
        let answer = self.stopwatch.time(*phase, answered).await??;
        if !matches!(answer, Err(ClientError::Absent(..))) {
            (*phase, self.conduct.started) = (Phase::Playing, true);
        }
        match (answer, process) {
            (Ok(answer), process) => {
                process.map(Process::heard);
                Ok(answer)
            }
            (Err(error @ ClientError::Absent(..)), _) => Err(FaultKind::CannotStart.because(error)),
            (Err(ClientError::Lost(_, cause)), Some(process)) => {
                Err(match process.exit_within(GRACE).await {
                    Some(status) if status.success() => FaultKind::ExitedEarly.because(status),
                    Some(status) => FaultKind::Crashed.because(status),
                    None if cause.contains("invalid HTTP") => FaultKind::Garbage.because(cause),
                    None => FaultKind::Crashed.because(format_args!("dropped the connection ({cause})")),
                })
            }
            (Err(error @ ClientError::Lost(..)), None) => Err(FaultKind::Crashed.because(error)),
            (Err(error), _) => Err(FaultKind::Garbage.because(error)),
        }
    }

    async fn fail(&mut self, fault: Fault) {
        let kind = fault.kind;
        self.conduct.note(fault, if self.conduct.started { self.finished + 1 } else { 0 });
        self.void = Some(kind);
        if let Some(game) = &mut self.game {
            game.umpire.end(Outcome::Abandoned);
        }
        if kind.is_fatal() {
            self.unlink().await;
            if !self.conduct.started || self.launches > self.rules.restarts {
                self.closed_by = Some(kind);
            }
        }
    }

    async fn unlink(&mut self) {
        if let Some((process, _port)) = self.link.take().and_then(|link| link.process) {
            process.stop(&mut self.conduct).await;
        }
    }
}

impl Relayed {
    fn accept(&mut self, direction: Direction, reply: &Reply, bounds: Size) -> Result<Answer, Fault> {
        if reply.is_already_won() {
            self.umpire.end(Outcome::Victory);
            return Ok(Answer::Refused(Refusal::AlreadyWon));
        }
        let is_new = self.map.unexplored(self.map.here()).contains(direction);
        if reply.victory && !is_new {
            let spot = self.map.offset(self.map.here()).toward(direction);
            return Err(FaultKind::Contradiction.because(format_args!(
                "the treasure appeared at {spot} from the start, which had been empty"
            )));
        }
        if reply.victory {
            return Ok(self.umpire.count(direction, None));
        }
        let walls = reply.survey.into();
        self.map.step(direction, walls).map_err(|error| FaultKind::Contradiction.because(error))?;
        self.seen.push(walls);
        let answer = self.umpire.count(direction, Some(walls));
        if is_new {
            self.check_new_room(bounds)?;
        }
        Ok(answer)
    }

    fn check_new_room(&mut self, bounds: Size) -> Result<(), Fault> {
        let (map, here) = (&self.map, self.map.here());
        self.extent.include_doors(map.offset(here), map.walls(here));
        let (width, height) = self.extent.sides();
        if width > bounds.width() || height > bounds.height() {
            return Err(FaultKind::OutOfBounds.because(format_args!(
                "its rooms and doors span {width}x{height}, which no enclosed maze of {bounds} allows"
            )));
        }
        if map.rooms().rev().all(|room| map.unexplored(room).is_empty()) {
            return Err(FaultKind::OutOfRooms
                .because(format_args!("all {} rooms that can be reached were empty", map.rooms().len())));
        }
        Ok(())
    }
}
