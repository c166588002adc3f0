//! Stopping once the verdict against a baseline is clear: the Haybittle–Peto rule.
//!
//! Each look at the first games is one more chance to see a difference by luck. So a look asks for 99.9%
//! certainty, and the two looks together add at most 0.2% to the 5% of the last comparison.

use crate::play::RUN_GAMES;

/// A look is as strict as if there were this many times as many comparisons: 5% / 50 = 0.1%.
pub(super) const STRICTNESS: usize = 50;

/// A point at which a score may stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// After the first games of each kind of maze. A run can't be paused, so it begins anew if play goes on.
    FirstGames,
    /// After the first run on each.
    FirstRun,
}

impl Look {
    pub(super) const ALL: [Self; 2] = [Self::FirstGames, Self::FirstRun];

    pub(super) const fn games(self) -> u64 {
        match self {
            Self::FirstGames => 100,
            Self::FirstRun => RUN_GAMES,
        }
    }
}
