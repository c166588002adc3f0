//! How much time an outside program may take.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// So little time says nothing about a program's speed. It could all be the loading of a library.
const NEGLIGIBLE: Duration = Duration::from_millis(250);

/// How long an outside program may take.
///
/// The timeouts count time on the clock, without the time in which the program waited for a free core. The budgets
/// count its processor time. So a busy machine does not make them tighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimeLimits {
    /// The timeout from its launch to its first request or answer.
    pub start: Duration,
    /// The timeout for each later request or answer.
    pub each_move: Duration,
    /// The timeout for all of its moves in one game.
    pub each_game: Duration,
    /// A budget for all that it does in one pairing, however many games that has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<Duration>,
    /// A budget that grows with the play. It begins with as much as `start`, and gains this with every move that
    /// is not refused. A Daedalus also gains it for each room of each maze.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget_per_move: Option<Duration>,
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self {
            start: Duration::from_secs(10),
            each_move: Duration::from_secs(10),
            each_game: Duration::from_secs(300),
            budget: None,
            budget_per_move: None,
        }
    }
}

impl TimeLimits {
    /// The [`budget_per_move`](Self::budget_per_move) of a ladder with default settings.
    pub const LADDER_BUDGET_PER_MOVE: Duration = Duration::from_millis(10);

    /// How many times as long as its budget a program may take on the clock. One that sleeps uses no processor time.
    pub const CLOCK_TIMES_BUDGET: u32 = 5;

    /// What `budget_per_move` allows after `moves` moves.
    pub(super) fn earned_budget(&self, moves: u64) -> Option<Duration> {
        Some(self.start.saturating_add(times(self.budget_per_move?, moves)))
    }
}

/// The time that an outside program took for its moves, without that for starting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pace {
    pub(super) moves: u64,
    pub(super) processor_time: Duration,
    /// Without the time in which it waited for a free core.
    pub(super) clock_time: Duration,
}

impl Pace {
    /// The part of a budget that this has used up.
    pub(crate) fn budget_used(&self) -> Duration {
        self.processor_time.max(self.clock_time / TimeLimits::CLOCK_TIMES_BUDGET)
    }

    /// Says how slow the program is, if a long run at this pace would pass `budget_per_move`.
    pub fn too_slow_for(&self, budget_per_move: Duration) -> Option<String> {
        if self.moves == 0 {
            return None;
        }
        let allowed = times(budget_per_move, self.moves).saturating_add(NEGLIGIBLE);
        let a_move = |time: Duration| time.div_f64(self.moves as f64);
        if self.processor_time > allowed {
            let used = a_move(self.processor_time);
            Some(format!("uses {used:.1?} of processor time a move, and the limit is {budget_per_move:?}"))
        } else if self.clock_time > allowed.saturating_mul(TimeLimits::CLOCK_TIMES_BUDGET) {
            let (used, limit) =
                (a_move(self.clock_time), budget_per_move.saturating_mul(TimeLimits::CLOCK_TIMES_BUDGET));
            Some(format!("takes {used:.1?} a move on the clock, and the limit is {limit:?}"))
        } else {
            None
        }
    }
}

impl std::ops::AddAssign for Pace {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.processor_time += other.processor_time;
        self.clock_time += other.clock_time;
    }
}

fn times(time: Duration, count: u64) -> Duration {
    Duration::try_from_secs_f64(time.as_secs_f64() * count as f64).unwrap_or(Duration::MAX)
}
