//! A piece of work that any worker can play, and its result. Nothing here knows a store.
//!
//! ```
//! use labyrinth_arena::job::{DaedalusSpec, IcarusSpec, Job, JobResult, Task};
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
use std::sync::Arc;

use labyrinth_daedalus::Family;
use labyrinth_maze::Size;
use serde::{Deserialize, Serialize};

pub(crate) use game_log::with_treasure_of_walk;
pub use game_log::{GameLog, GameSummary, StoredGame, StoredMaze};
pub use result::{CheckResult, JobResult, PairingResult};
pub use running::{JobEvent, RunningJob};

use crate::score::RUN_GAMES;
use crate::{FaultLog, Program, TimeLimits};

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
    /// How often a program that is gone is started again.
    pub restarts: u32,
}

/// What a [`Job`] does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "jobs are few, and boxes would clutter every caller")]
pub enum Task {
    /// Plays the two against each other.
    Pairing(IcarusSpec, DaedalusSpec),
    /// Tests whether a Daedalus is honest. A generator needs no audit, and gives its
    /// [mazes](JobResult::Mazes) instead, so that every bot can meet the same ones.
    Audit(DaedalusSpec),
    /// Tests whether a bot follows the protocol.
    CheckIcarus(Program),
    /// Tests whether a server or a generator does.
    CheckDaedalus(Program),
}

/// The Icarus of a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum IcarusSpec {
    /// The name of a flavour.
    Builtin(String),
    /// An outside bot.
    Program {
        /// How to start it.
        program: Program,
        /// Whether it learns from where treasures were.
        learns: bool,
    },
    /// A bot that can't be started, for instance because its build failed.
    Unavailable(FaultLog),
}

/// The Daedalus of a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DaedalusSpec {
    /// A built-in kind of maze.
    Builtin {
        /// Its name.
        maze: String,
        /// The share of dead ends that are opened.
        braid: f64,
    },
    /// Lines of a `.mazes` file, played as they are.
    Games(Arc<str>),
    /// Lines of a `.mazes` file with connected mazes. The arena places Icarus and the treasure.
    Mazes(Arc<str>),
    /// An outside server or generator.
    Program(Program),
    /// One that can't be started, for instance because its build failed.
    Unavailable(FaultLog),
}

impl DaedalusSpec {
    pub(crate) fn is_suite_family(&self) -> bool {
        matches!(self, Self::Builtin { maze, .. } if maze.parse::<Family>().is_ok())
    }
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

    /// A job with the settings of the 2015 contest.
    pub fn new(task: Task, seed: u64) -> Self {
        Self {
            version: Self::VERSION,
            task,
            seed,
            games: RUN_GAMES,
            width: Size::CONTEST.width(),
            height: Size::CONTEST.height(),
            max_steps: None,
            limits: TimeLimits::default(),
            restarts: 0,
        }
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

    /// Like [`play`](Self::play), and also gives the games as they end.
    pub fn start(&self) -> Result<RunningJob, JobError> {
        RunningJob::start(self.clone(), true)
    }
}
