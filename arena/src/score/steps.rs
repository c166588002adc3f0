//! Where the steps of many games went.

use labyrinth_rules::StepBreakdown;
use serde::{Deserialize, Serialize};

/// The steps of several games by what they were used for, and the worst of those games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepSummary {
    games: u64,
    sum: StepBreakdown,
    /// The steps of `sum` that the hiding places are to blame for.
    luck: f64,
    worst: Option<(u64, StepBreakdown)>,
}

impl StepSummary {
    /// Adds the game with this number.
    pub fn add(&mut self, number: u64, steps: StepBreakdown) {
        self.append(&Self { games: 1, sum: steps, luck: 0.0, worst: Some((number, steps)) });
    }

    /// How many games were added.
    pub const fn games(&self) -> u64 {
        self.games
    }

    pub(super) fn add_luck(&mut self, steps: f64) {
        self.luck += steps;
    }

    /// The mean of a game, if there is one. Luck is taken out of each kind of step in proportion.
    pub fn mean(&self) -> Option<StepBreakdown> {
        let share = if self.luck == 0.0 { 1.0 } else { 1.0 - self.luck / self.sum.total() };
        let mut sum = self.sum.scaled(share);
        sum.bumps = self.sum.bumps;
        (self.games > 0).then(|| sum.scaled(1.0 / self.games as f64))
    }

    /// The number and the steps of the game that lost most to detours or to not being won.
    /// Among equals it is the costliest.
    pub const fn worst(&self) -> Option<(u64, StepBreakdown)> {
        self.worst
    }

    /// Whether its worst game is worse than that of `other`.
    pub fn has_worse_game_than(&self, other: &Self) -> bool {
        // A game without a move, as after a crash, has nothing to show.
        let badness = |(_, steps): (u64, StepBreakdown)| {
            (steps.total() > steps.lost_games, steps.detours + steps.lost_games, steps.total())
        };
        self.worst.map(badness) > other.worst.map(badness)
    }

    pub(super) fn append(&mut self, later: &Self) {
        self.games += later.games;
        self.sum += later.sum;
        self.luck += later.luck;
        if later.has_worse_game_than(self) {
            self.worst = later.worst;
        }
    }
}
