//! How far a score has come.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::totals::Totals;
use super::{Journal, StopSignal};

/// How far a score has come. Another thread may read it, and stop the score.
#[derive(Debug, Default)]
pub struct ScoreProgress {
    /// The games that are played.
    pub games: AtomicU64,
    /// The columns that are finished.
    pub columns: AtomicU64,
    /// Ends the score early.
    pub stop: StopSignal,
    /// Keeps the finished runs of outside programs, and has those of an earlier try.
    pub journal: Option<Journal>,
    /// By player, column and first game of the run.
    sums: Mutex<BTreeMap<(usize, usize, u64), SharedSum>>,
    /// What a look has played, for the next.
    finished: Mutex<BTreeMap<RunKey, Totals>>,
}

/// One player's plain average over the kinds of maze on which he has a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanSoFar {
    /// The average.
    pub mean: f64,
    /// How many kinds of maze it has.
    pub columns: usize,
}

/// What tells one run of a score from all others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct RunKey {
    pub(super) player: usize,
    pub(super) column: usize,
    /// Of the column's mazes and seed.
    pub(super) digest: String,
    /// The indexes of the first game, and of the first that is not asked for.
    pub(super) games: (u64, u64),
    pub(super) stop_at: u64,
}

/// Each run has its own, so that threads do not wait for each other.
pub(super) type SharedSum = Arc<Mutex<Sum>>;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sum {
    games: u64,
    cost: f64,
}

impl Sum {
    pub(super) fn add(&mut self, cost: f64) {
        (self.games, self.cost) = (self.games + 1, self.cost + cost);
    }
}

impl ScoreProgress {
    /// The score so far of the player with this index. There is none before his first game.
    pub fn mean_so_far(&self, player: usize) -> Option<MeanSoFar> {
        let mut columns = BTreeMap::<usize, Sum>::new();
        for (&(_, column, _), sum) in lock(&self.sums).range((player, 0, 0)..(player + 1, 0, 0)) {
            let (run, whole) = (*lock(sum), columns.entry(column).or_default());
            *whole = Sum { games: whole.games + run.games, cost: whole.cost + run.cost };
        }
        columns.retain(|_, sum| sum.games > 0);
        let total: f64 = columns.values().map(|sum| sum.cost / sum.games as f64).sum();
        (!columns.is_empty())
            .then(|| MeanSoFar { mean: total / columns.len() as f64, columns: columns.len() })
    }

    /// An empty sum for the games of a run, in place of that of an earlier try.
    pub(super) fn begin(&self, key: &RunKey) -> SharedSum {
        let sum = Arc::default();
        lock(&self.sums).insert((key.player, key.column, key.games.0), Arc::clone(&sum));
        sum
    }

    /// The run, if it need not be played again.
    pub(super) fn recall(&self, key: &RunKey) -> Option<Totals> {
        let of_look = lock(&self.finished).get(key).cloned();
        let totals = of_look.or_else(|| self.journal.as_ref()?.get(key))?;
        let sum = self.begin(key);
        totals.costs.iter().flatten().for_each(|&cost| lock(&sum).add(cost));
        Some(totals)
    }

    pub(super) fn keep_for_next_look(&self, key: RunKey, totals: &Totals) {
        lock(&self.finished).insert(key, totals.clone());
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
