//! Tests from outside whether a Daedalus is honest: walls that agree and stay, an enclosed maze,
//! and fair placement. An audit can find bias; it can never prove that there is none.

mod evidence;
mod trace;
mod traits;

use std::fmt;
use std::time::{Duration, Instant};

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_icarus::{Client, ClientError, Flavour, Icarus};
use labyrinth_maze::{Seed, Size};
use labyrinth_protocol::SessionRequest;
use serde::{Deserialize, Serialize};

use crate::pairing::{Remote, Rules, Table};
use crate::program::Load;
use crate::{FaultKind, FaultLog, Method, Program, TimeLimits};
use trace::Traces;

/// Bounds the memory that traces take on large mazes.
const MOST_STEPS: usize = 20_000_000;

/// Who is audited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// Our own Daedalus, in process.
    Design(GameSettings),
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
    #[error("{}", Faults(.0))]
    Failed(FaultLog),
}

struct Faults<'a>(&'a FaultLog);

impl fmt::Display for Faults<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.faults.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    }
}

/// Plays ordinary games, and weighs what they show. Fewer than 1 in 100 honest servers get a finding.
#[derive(Clone, Copy, Debug)]
pub struct Auditor {
    seed: Seed,
    games: u64,
    duration: Duration,
    size: Option<Size>,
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

    /// Audits `subject`. `progress` is called after each game.
    pub async fn audit(&self, subject: &Subject, progress: impl FnMut()) -> Result<Audit, AuditError> {
        self.audit_under(subject, &Load::new(), progress).await
    }

    pub(crate) async fn audit_under(
        &self,
        subject: &Subject,
        load: &Load,
        mut progress: impl FnMut(),
    ) -> Result<Audit, AuditError> {
        let began = Instant::now();
        let mut table =
            self.table(subject, Rules { games: self.games, limits: self.limits, restarts: 0, load }).await?;
        let explorer = Icarus::new(Flavour::default(), self.seed.derive("auditor", 0));
        let mut traces = Traces::default();
        while traces.games() < self.games
            && !traces.is_repeating()
            && traces.steps() < MOST_STEPS
            && began.elapsed() < self.duration
        {
            // The same dice in every game, so that a repeated game leaves the same trace.
            let played = table.play(&mut explorer.clone()).await;
            let is_faulty = played.void.is_some_and(|kind| kind != FaultKind::OwnLimit);
            traces.add(played);
            if is_faulty {
                break;
            }
            progress();
            tokio::task::yield_now().await;
        }

        let conduct = table.close().await;
        let mut audit = Audit {
            games: traces.games(),
            distinct_games: traces.distinct().len() as u64,
            ..Audit::default()
        };
        let lies = conduct.faults.iter().filter(|fault| {
            matches!(fault.kind, FaultKind::Contradiction | FaultKind::OutOfRooms | FaultKind::OutOfBounds)
        });
        audit
            .findings
            .extend(lies.map(|fault| format!("In game {}, {}.", fault.game.unwrap_or(1), fault.detail)));
        if audit.findings.is_empty() {
            if conduct.faults.iter().any(|fault| fault.kind.is_fatal() || fault.kind == FaultKind::Garbage) {
                return Err(AuditError::Failed(conduct));
            }
            if has_one_size(subject) {
                evidence::weigh(traces.distinct(), &mut audit);
            }
        }
        Ok(audit)
    }

    async fn table<'a>(&self, subject: &Subject, rules: Rules<'a>) -> Result<Table<'a>, ClientError> {
        let (remote, agreed) = match subject {
            Subject::Design(design) => {
                return Ok(Table::local(GameSource::new(design.clone(), self.seed), Method::Games));
            }
            Subject::Program(program) => {
                let told = self.size.unwrap_or(Size::CONTEST);
                (
                    Remote::Program(program.clone(), told, self.seed),
                    self.size.or(program.mentions("{width}").then_some(told)),
                )
            }
            Subject::Url(url) => {
                let (mut server, mut request) =
                    (Client::new(url)?.with_timeout(self.limits.each_move), SessionRequest::default());
                request.name = Some("audit".to_owned());
                match server.open_session(&request).await {
                    Ok(session) => (Remote::Running(session, true), self.size),
                    Err(error @ ClientError::Absent(..)) => return Err(error),
                    Err(_) => (Remote::Running(server, false), self.size),
                }
            }
        };
        let bounds = agreed
            .unwrap_or(Size::new(GameSettings::MAX_SIDE, GameSettings::MAX_SIDE).expect("a valid size"));
        Ok(Table::relay(remote, bounds, GameSettings::default_max_steps(bounds), rules).await)
    }
}

/// From outside, a smaller maze can't be told from a treasure that is found early.
fn has_one_size(subject: &Subject) -> bool {
    let Subject::Design(design) = subject else { return true };
    design.list().is_none_or(|list| list.iter().all(|puzzle| puzzle.maze().size() == list[0].maze().size()))
}
