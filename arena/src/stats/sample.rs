//! One player's mean, in the form in which it can be compared with another's on the same mazes.

use std::collections::BTreeMap;

use labyrinth_protocol::Uncertainty;

use super::{Estimate, Spread};

/// What is known of a player's lost games on one kind of maze.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Losses {
    pub(crate) games: u64,
    pub(crate) unsolved: u64,
    /// The cost of a lost game, unless the player is known to win every game.
    pub(crate) cost: Option<u32>,
}

/// A weighted sum of means.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    mean: f64,
    /// Independent parts. Those of two players with the same key were played on the same mazes.
    parts: BTreeMap<usize, Spread>,
    rare_shift: f64,
    has_won: bool,
    has_lost: bool,
    /// Kept, since each comparison needs it.
    ci95: Option<f64>,
}

impl Sample {
    /// The plain average of `means`, each with its losses. `parts` describe the sum of those means.
    /// There is none without a mean.
    pub(crate) fn average(means: &[(f64, Losses)], mut parts: BTreeMap<usize, Spread>) -> Option<Self> {
        if means.is_empty() {
            return None;
        }
        let count = means.len() as f64;
        parts.values_mut().for_each(|part| part.scale(1.0 / count));
        let mut sample =
            Self { mean: means.iter().map(|(mean, _)| mean).sum::<f64>() / count, parts, ..Self::default() };
        for &(mean, losses) in means {
            sample.has_won |= losses.unsolved < losses.games;
            sample.has_lost |= losses.unsolved > 0;
            if let Some(cost) = losses.cost {
                // The unseen games are counted once, in the mean where they would weigh most.
                let allowance = Uncertainty::new(0.0, 0.0).allowing_rare_games(mean, losses.games, cost);
                sample.rare_shift = sample.rare_shift.max(allowance.rare_shift / count);
            }
        }
        sample.ci95 = sample.estimate().ci95();
        Some(sample)
    }

    /// The same spread around another mean.
    pub(crate) fn with_mean(self, mean: f64) -> Self {
        Self { mean, ..self }
    }

    pub(crate) const fn mean(&self) -> f64 {
        self.mean
    }

    pub(crate) const fn ci95(&self) -> Option<f64> {
        self.ci95
    }

    pub(crate) fn estimate(&self) -> Estimate {
        Estimate::new(
            self.mean,
            Uncertainty { rare_shift: self.rare_shift, ..self.spread_minus(&Self::default()) },
        )
    }

    /// The paired comparison: how many more steps this player takes than `other`.
    pub(crate) fn minus(&self, other: &Self) -> Estimate {
        let mut difference = Estimate::new(self.mean - other.mean, self.spread_minus(other));
        // Between players who each always win or always lose, unseen games favour neither.
        if (self.has_won && self.has_lost) || (other.has_won && other.has_lost) {
            difference.uncertainty.rare_shift = self.rare_shift.max(other.rare_shift);
        }
        // Players whose own intervals do not overlap are always called different.
        if let (Some(own), Some(others)) = (self.ci95, other.ci95) {
            difference.max_half_width = own + others;
        }
        difference
    }

    /// The same comparison after the first games of many. Their own intervals decide nothing, and the player who
    /// leads may lose games later.
    pub(crate) fn minus_early(&self, other: &Self) -> Estimate {
        let Estimate { mean, mut uncertainty, .. } = self.minus(other);
        let leader = if mean < 0.0 { self } else { other };
        uncertainty.rare_shift = uncertainty.rare_shift.max(leader.rare_shift);
        Estimate::new(mean, uncertainty)
    }

    fn spread_minus(&self, other: &Self) -> Uncertainty {
        let none = Spread::default();
        let own = self.parts.iter().map(|(key, part)| part.minus(other.parts.get(key).unwrap_or(&none)));
        let only_others = other.parts.iter().filter(|(key, _)| !self.parts.contains_key(key));
        Uncertainty::sum_of_independent(own.chain(only_others.map(|(_, part)| part.minus(&none))))
    }
}
