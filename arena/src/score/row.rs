//! One player's score on one kind of maze.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use labyrinth_rules::Record;

use super::{Costs, StepSummary};
use crate::{Estimate, FaultLog, MAX_GAMES, Method};

/// One player's score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// How the games were scored.
    pub method: Method,
    /// How many were played.
    pub games: u64,
    /// How many independent runs they make, where games depend on each other.
    pub runs: Option<u64>,
    /// The games in which the real hiding place was not reached.
    pub unsolved: u64,
    /// The mean cost of a game.
    pub estimate: Estimate,
    /// The least that anyone can score in the same games, where that is known. For a family of a suite it
    /// is a bound, which may be far below what can be reached.
    pub best_possible: Option<f64>,
    /// The faults and the output of an outside bot.
    pub bot_log: FaultLog,
    /// For each of those faults, the number of a game whose [replay](super::Scorer::replay) shows it.
    pub fault_games: Vec<u64>,
    /// The faults and the output of an outside server.
    pub server_log: FaultLog,
    /// For each of those faults, the number of a game whose replay shows it.
    pub server_fault_games: Vec<u64>,
    /// How long an outside bot took for a move.
    pub time_per_move: Option<Duration>,
    /// The cost of each game.
    pub costs: Costs,
    /// Where the steps went, in a replay and in the rows of a [request](super::ScoreRequest).
    pub steps: StepSummary,
    /// The games, if a request asks for them, with no name for the player.
    pub records: Vec<Record>,
    pub(super) played_runs: Vec<Range<u64>>,
}

impl Row {
    /// What is needed to play the game with this number again, if it is one of this row's.
    pub fn locate(&self, game: u64) -> Option<GameLocation> {
        let run = self.played_runs.iter().find(|run| (run.start + 1..=run.end).contains(&game))?;
        GameLocation::new(game, run.start + 1..=run.end)
    }
}

/// One game of a score. A player remembers the earlier games of his run, so a replay needs those too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameLocation {
    game: u64,
    run: RangeInclusive<u64>,
}

impl GameLocation {
    /// There is none unless `run` holds `game`, and lies within 1 to [`MAX_GAMES`].
    pub fn new(game: u64, run: RangeInclusive<u64>) -> Option<Self> {
        (run.contains(&game) && *run.start() >= 1 && *run.end() <= MAX_GAMES).then_some(Self { game, run })
    }

    /// The game's number, from 1.
    pub const fn game(&self) -> u64 {
        self.game
    }

    /// The numbers of the games that the player was started for.
    pub fn run(&self) -> RangeInclusive<u64> {
        self.run.clone()
    }
}
