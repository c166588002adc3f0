//! A piece of work that any worker can play, and its result. Nothing here knows a store.
//!
//! ```
//! use labyrinth_arena::job::{IcarusSpec, Job, JobResult, Task};
//! use labyrinth_arena::play::DaedalusSpec;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let icarus = IcarusSpec::Builtin("samedirection".to_owned());
//! let daedalus = DaedalusSpec::Builtin { maze: "prim".to_owned(), braid: 0.0 };
//! let JobResult::Pairing(result) = Job::new(Task::Pairing(icarus, daedalus), 7).play().await? else { panic!() };
//! assert_eq!((result.games(), result.unsolved), (500, 0));
//! # Ok(())
//! # }
//! ```

mod game_log;
mod play;
mod result;
mod running;

use std::io;

use labyrinth_daedalus::Family;
use labyrinth_maze::Size;
use serde::{Deserialize, Serialize};

pub use game_log::{GameLog, GameSummary, StoredGame, StoredMaze};
pub(crate) use result::GROUPS;
pub use result::{CheckResult, JobResult, PairingResult};
pub use running::{JobEvent, RunningJob};

use crate::play::{DaedalusSpec, RUN_GAMES, games_of_family};
use crate::{FaultLog, Program, TimeLimits, Transport};

/// Everything that is needed to play a pairing, an audit or a check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    /// The version of this format.
    pub version: u32,
    /// Who plays what.
    pub task: Task,
    /// Decides the mazes and all other random choices. Names play no part, so equal entries score the same.
    pub seed: u64,
    /// How many games, or mazes.
    pub games: u64,
    /// The width of the mazes.
    pub width: u32,
    /// The height of the mazes.
    pub height: u32,
    /// The step limit. The default depends on the size.
    pub max_steps: Option<u32>,
    /// For outside programs.
    pub limits: TimeLimits,
    /// How often a program that is gone is started again in a run. By default that is often,
    /// unless it is hopeless.
    pub restarts: Option<u32>,
}

/// What a [`Job`] does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "jobs are few, and boxes would clutter every caller")]
pub enum Task {
    /// Plays the two against each other.
    Pairing(IcarusSpec, DaedalusSpec),
    /// Runs a generator, so that every bot can meet the same [mazes](JobResult::Mazes).
    Generate(DaedalusSpec),
    /// Tests whether a Daedalus is honest. A server is also tested in each of his pairings.
    Audit(DaedalusSpec),
    /// Tests whether a bot follows the protocol.
    CheckIcarus(Program),
    /// Tests whether a server or a generator does.
    CheckDaedalus(Program),
}

impl Task {
    /// What a Daedalus needs beside his pairings: a generator is run, and any other is audited.
    pub fn preparing(daedalus: DaedalusSpec) -> Self {
        match &daedalus {
            DaedalusSpec::Program(program) if program.transport() == Transport::Generator => {
                Self::Generate(daedalus)
            }
            _ => Self::Audit(daedalus),
        }
    }
}

/// The Icarus of a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IcarusSpec {
    /// The name of a flavour.
    Builtin(String),
    /// An outside bot.
    Program(Program),
    /// A bot that can't be started, for instance because its build failed.
    Unavailable(FaultLog),
}

/// Why a job has no result. It is never an entry's fault: those are in the result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// The machine had no port, process, file handle, disk space or sandbox for it. It can be tried again.
    #[error("the system failed: {0}")]
    System(#[from] io::Error),
    /// The job is not valid, or is of a later release.
    #[error("the job can't be played: {0}")]
    Invalid(String),
}

impl Job {
    /// The version of the jobs that this release writes.
    pub const VERSION: u32 = 1;

    /// A job with the settings of the 2015 contest. A family of a suite is played as a score plays it.
    pub fn new(task: Task, seed: u64) -> Self {
        let games = match &task {
            Task::Pairing(_, daedalus) => Self::default_games(daedalus.family()),
            _ => RUN_GAMES,
        };
        Self {
            version: Self::VERSION,
            task,
            seed,
            games,
            width: Size::CONTEST.width(),
            height: Size::CONTEST.height(),
            max_steps: None,
            limits: TimeLimits::default(),
            restarts: None,
        }
    }

    /// The games of a pairing with this family of a suite, or with any other Daedalus.
    pub fn default_games(family: Option<Family>) -> u64 {
        family.map_or(RUN_GAMES, games_of_family)
    }

    /// Whether a pairing of this many games has several runs, each with a habit of its own.
    pub(crate) const fn has_several_habits(family: Family, games: u64) -> bool {
        family.has_habit() && games > RUN_GAMES
    }

    /// Plays the job on a thread of its own. Dropping the future stops it and its programs.
    pub async fn play(&self) -> Result<JobResult, JobError> {
        let mut running = RunningJob::start(self.clone(), false)?;
        loop {
            if let JobEvent::Finished(result) = running.next().await? {
                return Ok(result);
            }
        }
    }

    /// Like [`play`](Self::play), and also gives the games as they end, with the notes of a stdio bot.
    pub fn start(&self) -> Result<RunningJob, JobError> {
        RunningJob::start(self.clone(), true)
    }
}
