//! Tests from outside whether a Daedalus is honest: walls that agree and stay, an enclosed maze,
//! and fair placement. An audit can find bias; it can never prove that there is none.

mod evidence;
mod features;
mod ranked;
mod trace;

use std::io;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_icarus::{Client, ClientError, Flavour, Icarus};
use labyrinth_maze::{Puzzle, Seed, Size};
use labyrinth_protocol::SessionRequest;
use serde::{Deserialize, Serialize};

use crate::play::{Opponent, Relay, RunRules, Scoring, ServerSource};
use crate::{FaultKind, FaultLog, Program, TimeLimits};
use evidence::KnownSize;
pub(crate) use ranked::{PlacementTest, PlacementWatch};
use trace::Traces;

/// Bounds the memory that traces take on large mazes.
const MAX_TRACED_STEPS: usize = 20_000_000;

/// Who is audited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// Our own Daedalus, in process.
    Builtin(GameSettings),
    /// A server to start.
    Program(Program),
    /// A server that is running. It is left running, and a session is used if it has them.
    Url(String),
}

/// What an audit found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audit {
    /// The games played.
    pub games: u64,
    /// Those before the server began to repeat itself. Only these are evidence.
    pub distinct_games: u64,
    /// The width and height that the tests of placement took every maze to have. None if they were not run.
    pub size: Option<(u32, u32)>,
    /// The evidence of dishonesty in plain words, strongest first.
    pub findings: Vec<String>,
    /// How strong a bias these games would most likely have shown.
    pub detectable: Vec<Detectable>,
}

/// The weakest bias of one kind that an audit would have found nine times in ten.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Detectable {
    /// Where the treasure would lie too often.
    pub bias: String,
    /// How many times too often.
    pub factor: f64,
}

impl Audit {
    /// Whether the server's answers described no real maze. Other findings are about unfair placement.
    pub const fn found_false_maze(&self) -> bool {
        // Placement is tested only in real mazes.
        !self.findings.is_empty() && self.size.is_none()
    }

    /// A few words for a table.
    pub fn verdict(&self) -> &'static str {
        match (self.findings.is_empty(), self.detectable.is_empty()) {
            (false, _) => "dishonest",
            (true, false) => "no bias found",
            (true, true) => "no bias found, on too little evidence",
        }
    }
}

/// Why an audit has no verdict.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AuditError {
    /// The server can't be reached.
    #[error(transparent)]
    Client(#[from] ClientError),
    /// The server failed in a way that says nothing of its honesty.
    #[error("{}", list_faults(.0))]
    Failed(FaultLog),
    /// The system failed, not the server.
    #[error("can't run the server: {0}")]
    System(#[from] io::Error),
}

fn list_faults(log: &FaultLog) -> String {
    log.faults.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

/// Plays ordinary games, and tests what they show. Fewer than 1 in 10,000 honest servers get a finding.
#[derive(Clone, Copy, Debug)]
pub struct Auditor {
    seed: Seed,
    games: u64,
    duration: Duration,
    size: Option<Size>,
    max_steps: Option<u32>,
    limits: TimeLimits,
}

impl Auditor {
    /// How many games are played, unless told otherwise.
    pub const DEFAULT_GAMES: u64 = 2_000;
    /// After how long no more games are begun, unless told otherwise.
    pub const DEFAULT_DURATION: Duration = Duration::from_secs(45);

    /// An auditor with the defaults.
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            games: Self::DEFAULT_GAMES,
            duration: Self::DEFAULT_DURATION,
            size: None,
            max_steps: None,
            limits: TimeLimits::default(),
        }
    }

    /// Plays at most this many games.
    #[must_use]
    pub const fn with_games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// Begins no game after this long.
    #[must_use]
    pub const fn with_duration(self, duration: Duration) -> Self {
        Self { duration, ..self }
    }

    /// The size that a server is told and held to. Without one it is told 15×10, and held to that
    /// only if its command asks for the size.
    #[must_use]
    pub const fn with_size(self, size: Option<Size>) -> Self {
        Self { size, ..self }
    }

    /// Sets the server's time limits.
    #[must_use]
    pub const fn with_limits(self, limits: TimeLimits) -> Self {
        Self { limits, ..self }
    }

    /// Sets the step limit, which a server is also told. The default depends on the size.
    #[must_use]
    pub const fn with_max_steps(self, max_steps: Option<u32>) -> Self {
        Self { max_steps, ..self }
    }

    /// Audits `subject`. `progress` is called after each game.
    pub async fn audit(
        &self,
        subject: &Subject,
        mut progress: impl FnMut() + Send,
    ) -> Result<Audit, AuditError> {
        self.play_and_test(subject, &mut progress).await
    }

    fn play_and_test<'a>(
        &'a self,
        subject: &'a Subject,
        progress: &'a mut (dyn FnMut() + Send),
    ) -> BoxFuture<'a, Result<Audit, AuditError>> {
        Box::pin(async move {
            let mut opponent = self.open(subject).await?;
            let traces = self.play(&mut opponent, progress).await;
            let log = opponent.close().await?.unwrap_or_default();

            let distinct = traces.distinct();
            let mut audit =
                Audit { games: traces.games(), distinct_games: distinct.len() as u64, ..Audit::default() };
            for fault in log.faults.iter().filter(|fault| fault.kind.is_false_maze()) {
                audit.findings.push(format!("In game {}, {}.", fault.game.unwrap_or(1), fault.detail));
            }
            let has_failed =
                log.faults.iter().any(|fault| fault.kind.is_fatal() || fault.kind == FaultKind::Garbage);
            if audit.findings.is_empty()
                && let Some(size) = self.size_for_tests(subject, &traces, has_failed)
            {
                evidence::test_placement(distinct, size, KnownSize::Exact, &mut audit);
            }
            // A server can't escape a finding by failing before the end.
            if has_failed && audit.findings.is_empty() { Err(AuditError::Failed(log)) } else { Ok(audit) }
        })
    }

    async fn play(&self, opponent: &mut Opponent, mut progress: impl FnMut()) -> Traces {
        let began = Instant::now();
        let explorer = Icarus::new(Flavour::default(), self.seed.derive("auditor", 0));
        let mut traces = Traces::default();
        while traces.games() < self.games
            && !traces.is_repeating()
            && traces.steps() < MAX_TRACED_STEPS
            && began.elapsed() < self.duration
            && opponent.is_available()
        {
            // The same random choices in every game, so that a repeated game leaves the same trace.
            let played = opponent.play(&mut explorer.clone()).await;
            let is_faulty = played.void.is_some_and(|kind| kind != FaultKind::OwnLimit);
            traces.add(played);
            if is_faulty {
                break;
            }
            progress();
            tokio::task::yield_now().await;
        }
        traces
    }

    async fn open(&self, subject: &Subject) -> Result<Opponent, ClientError> {
        let server = match subject {
            Subject::Builtin(settings) => {
                let limited =
                    self.max_steps.and_then(|limit| settings.clone().with_max_steps(Some(limit)).ok());
                let source = GameSource::new(limited.unwrap_or_else(|| settings.clone()), self.seed);
                return Ok(Opponent::local(source, Scoring::Plain));
            }
            Subject::Program(program) => ServerSource::Program(
                Box::new(program.clone()),
                self.size.unwrap_or(Size::CONTEST),
                self.seed,
            ),
            Subject::Url(url) => self.connect(url).await?,
        };
        let largest = Size::new(GameSettings::MAX_SIDE, GameSettings::MAX_SIDE).expect("a valid size");
        let bounds = self.agreed_size(subject).unwrap_or(largest);
        let max_steps = self.max_steps.unwrap_or_else(|| GameSettings::default_max_steps(bounds));
        let rules = RunRules { games: self.games, limits: self.limits, restarts: Some(0) };
        Ok(Relay::open(server, bounds, max_steps, rules).await.into())
    }

    async fn connect(&self, url: &str) -> Result<ServerSource, ClientError> {
        let mut server = Client::new(url)?.with_timeout(self.limits.each_move);
        let mut request = SessionRequest::default();
        request.name = Some("audit".to_owned());
        let (client, in_session) = match server.open_session(&request).await {
            Ok(session) => (session, true),
            Err(error @ ClientError::Absent(..)) => return Err(error),
            Err(_) => (server, false),
        };
        // From here on, the pairing's clock keeps the time.
        Ok(ServerSource::Running { client: Box::new(client.with_timeout(Duration::MAX)), in_session })
    }

    fn agreed_size(&self, subject: &Subject) -> Option<Size> {
        match subject {
            Subject::Program(program) if program.mentions("{width}") => self.size.or(Some(Size::CONTEST)),
            _ => self.size,
        }
    }

    /// The size of every maze, if it is known well enough. A wrong size would look like unfair placement.
    fn size_for_tests(&self, subject: &Subject, traces: &Traces, has_failed: bool) -> Option<(u32, u32)> {
        let sides = |size: Size| (size.width(), size.height());
        if let Subject::Builtin(settings) = subject {
            let size = settings.largest_size();
            let fills_size = |puzzle: &Puzzle| {
                puzzle.maze().size() == size
                    && puzzle.maze().distances(puzzle.start()).reached().count() == size.area()
            };
            return settings.list().into_iter().flatten().all(fills_size).then_some(sides(size));
        }
        let seen = evidence::size_seen(traces.distinct());
        let has_seen_all = !traces.are_cut_short() && !has_failed;
        (has_seen_all || self.agreed_size(subject).map(sides) == Some(seen)).then_some(seen)
    }
}
