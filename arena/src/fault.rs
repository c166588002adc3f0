//! What outside programs do wrong.

use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::Pace;

/// The label of a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// The command could not be run.
    CannotStart,
    /// It made no contact within the time for starting.
    SlowStart,
    /// It failed, was killed, or dropped its connection.
    Crashed,
    /// It ended before its games were played.
    ExitedEarly,
    /// One move took longer than allowed.
    Hung,
    /// One game took longer than allowed.
    TooSlow,
    /// It printed far more than a log of its moves. This costs nothing.
    Flooded,
    /// It closed its output and played on. This costs nothing.
    ClosedOutput,
    /// It sent something outside the protocol.
    Garbage,
    /// A bot began more games than it was asked for. They are not played.
    ExtraGames,
    /// A server's walls disagree or move.
    Contradiction,
    /// A server's maze has no treasure that can be reached.
    OutOfRooms,
    /// A server's maze is larger than agreed, or not enclosed.
    OutOfBounds,
    /// A server ended a game at a lower step limit of its own.
    OwnLimit,
    /// A generator printed something that is no connected maze of the agreed size.
    BadMaze,
    /// A bot played real games differently from all-rooms walks. Only stored results have it.
    WalkMismatch,
    /// It used up its budget of time.
    TimeBudget,
    /// It passed the sandbox's limit on memory.
    MemoryLimit,
    /// It passed the sandbox's limit on processes and threads.
    ProcessLimit,
    /// It passed the sandbox's limit on disk space.
    DiskLimit,
    /// It passed the sandbox's limit on CPU time.
    CpuTimeLimit,
    /// It passed the sandbox's limit on output.
    OutputLimit,
    /// Nothing was handed in, or it is empty.
    Missing,
    /// Its archive, folder or file could not be read.
    Unreadable,
    /// Its repository could not be fetched.
    CloneFailed,
    /// Its `labyrinth.toml` is missing or wrong.
    BadManifest,
    /// Its build failed.
    BuildFailed,
    /// Its build passed the time limit.
    BuildTimeLimit,
}

impl FaultKind {
    /// A few words for a table.
    pub const fn label(self) -> &'static str {
        match self {
            Self::CannotStart => "can't start",
            Self::SlowStart => "slow start",
            Self::Crashed => "crashed",
            Self::ExitedEarly => "exited early",
            Self::Hung => "hung",
            Self::TooSlow => "too slow",
            Self::Flooded => "flooded its output",
            Self::ClosedOutput => "closed its output",
            Self::Garbage => "sent garbage",
            Self::ExtraGames => "played extra games",
            Self::Contradiction => "contradicted itself",
            Self::OutOfRooms => "ran out of rooms",
            Self::OutOfBounds => "out of bounds",
            Self::OwnLimit => "ended a game early",
            Self::BadMaze => "printed a bad maze",
            Self::WalkMismatch => "plays walks differently",
            Self::TimeBudget => "over its time budget",
            Self::MemoryLimit => "over the memory limit",
            Self::ProcessLimit => "over the process limit",
            Self::DiskLimit => "over the disk limit",
            Self::CpuTimeLimit => "over the CPU time limit",
            Self::OutputLimit => "over the output limit",
            Self::Missing => "missing",
            Self::Unreadable => "can't be opened",
            Self::CloneFailed => "clone failed",
            Self::BadManifest => "bad labyrinth.toml",
            Self::BuildFailed => "build failed",
            Self::BuildTimeLimit => "over the build time limit",
        }
    }

    /// Whether the program is gone, or was stopped, after it.
    pub const fn is_fatal(self) -> bool {
        !self.is_false_maze()
            && !matches!(
                self,
                Self::Flooded
                    | Self::ClosedOutput
                    | Self::Garbage
                    | Self::ExtraGames
                    | Self::OwnLimit
                    | Self::WalkMismatch
            )
    }

    /// Whether it proves that a server's answers describe no real maze.
    pub(crate) const fn is_false_maze(self) -> bool {
        matches!(self, Self::Contradiction | Self::OutOfRooms | Self::OutOfBounds)
    }

    /// A fault of this kind that happened once.
    pub fn because(self, detail: impl ToString) -> Fault {
        Fault { kind: self, detail: detail.to_string(), game: None, count: 1 }
    }
}

/// One kind of fault in one pairing. The detail can hold the program's own text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// Its label.
    pub kind: FaultKind,
    /// What happened the first time.
    pub detail: String,
    /// The game in which it first happened, from 1.
    pub game: Option<u64>,
    /// How often it happened.
    pub count: u64,
}

/// How a detail ends if the program was silent because its answer was stuck or missing.
pub(crate) const FLUSH_ADVICE: &str = "end each answer with a newline, and flush standard output";

impl Fault {
    /// Whether it is a timeout of a program that was still at work, so that more time may cure it.
    pub fn may_be_only_slow(&self) -> bool {
        matches!(self.kind, FaultKind::SlowStart | FaultKind::Hung | FaultKind::TooSlow)
            && !self.detail.ends_with(FLUSH_ADVICE)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.label())?;
        match (self.count, self.game) {
            (1, None) => {}
            (1, Some(game)) => write!(f, " in game {game}")?,
            (count, None) => write!(f, " {count} times")?,
            (count, Some(game)) => write!(f, " {count} times, first in game {game}")?,
        }
        write!(f, ": {}", self.detail)
    }
}

/// The faults and the output of one side in one pairing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FaultLog {
    /// Whether it ever made contact.
    pub started: bool,
    /// Its faults, in the order in which each kind first happened.
    pub faults: Vec<Fault>,
    /// The end of what it printed.
    #[serde(skip)]
    pub log: String,
    /// How long the arena waited for it after its first contact. A built-in entry has none.
    #[serde(default)]
    pub play_time: Duration,
    /// The time that counted toward its budgets. It is not stored.
    #[serde(skip)]
    pub pace: Pace,
}

impl FaultLog {
    pub(crate) fn builtin() -> Self {
        Self { started: true, ..Self::default() }
    }

    /// The log of a program that never made contact because of `fault`.
    pub fn not_started(fault: Fault, log: String) -> Self {
        Self { faults: vec![fault], log, ..Self::default() }
    }

    /// The first fault after which the program was gone.
    pub fn fatal_fault(&self) -> Option<&Fault> {
        self.faults.iter().find(|fault| fault.kind.is_fatal())
    }

    /// Whether it was tried, and made no contact.
    pub fn failed_to_start(&self) -> bool {
        !self.started && !self.faults.is_empty()
    }

    /// Adds the log of a later run, which counts its games from after the first `games_before`.
    pub(crate) fn append(&mut self, later: Self, games_before: u64) {
        // The output that explains the first fault is the one worth keeping, or else the first fatal one.
        if self.faults.is_empty() || (self.fatal_fault().is_none() && later.fatal_fault().is_some()) {
            self.log = later.log;
        }
        self.started |= later.started;
        self.play_time += later.play_time;
        self.pace += later.pace;
        for fault in later.faults {
            let game = fault.game.map_or(0, |game| games_before + game);
            self.add(fault, game);
        }
    }

    /// Adds a fault in game `game`, where 0 means before the first.
    pub(crate) fn add(&mut self, fault: Fault, game: u64) {
        match self.faults.iter_mut().find(|known| known.kind == fault.kind) {
            Some(known) => known.count += fault.count,
            None => self.faults.push(Fault { game: (game > 0).then_some(game), ..fault }),
        }
    }
}

/// Why something that involves an outside program did not work, by who is to blame.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The program's own fault. It goes into its result.
    Program(Fault),
    /// A failure of ours, such as no free port. There is no result, and the work can be tried again.
    System(io::Error),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Program(fault)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}
