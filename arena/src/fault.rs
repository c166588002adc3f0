//! What outside programs do wrong.

use std::fmt;

use serde::{Deserialize, Serialize};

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
        }
    }

    /// Whether the program is gone, or was stopped, after it.
    pub const fn is_fatal(self) -> bool {
        matches!(
            self,
            Self::CannotStart
                | Self::SlowStart
                | Self::Crashed
                | Self::ExitedEarly
                | Self::Hung
                | Self::TooSlow
        )
    }

    pub(crate) fn because(self, detail: impl ToString) -> Fault {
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

/// How one side behaved in one pairing.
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
}

impl FaultLog {
    pub(crate) fn builtin() -> Self {
        Self { started: true, ..Self::default() }
    }

    /// Whether it was tried, and made no contact.
    pub fn failed_to_start(&self) -> bool {
        !self.started && !self.faults.is_empty()
    }

    /// Notes a fault in game `game`, where 0 means before the first.
    pub(crate) fn note(&mut self, fault: Fault, game: u64) {
        match self.faults.iter_mut().find(|known| known.kind == fault.kind) {
            Some(known) => known.count += fault.count,
            None => self.faults.push(Fault { game: (game > 0).then_some(game), ..fault }),
        }
    }
}
