//! One entry's mean over its pairings, and whether another's is significantly better.

use crate::Estimate;
use crate::stats::{Groups, pooled_freedom};

/// An entry's games, pooled. Deviations are kept by group, since all entries share the luck of a group's mazes.
pub(super) struct Pooled {
    mean: f64,
    deviations: Vec<f64>,
    freedom: f64,
}

impl Pooled {
    /// None without a game.
    pub(super) fn of(pairings: &[&Groups]) -> Option<Self> {
        let games = pairings.iter().map(|groups| groups.games()).sum::<u64>() as f64;
        let mut deviations = Vec::new();
        for groups in pairings {
            for (group, deviation) in groups.deviations().enumerate() {
                deviations.resize(deviations.len().max(group + 1), 0.0);
                deviations[group] += deviation / games;
            }
        }
        let parts = pairings.iter().map(|groups| {
            (groups.deviations().map(|deviation| deviation * deviation).sum(), groups.freedom())
        });
        let freedom = pooled_freedom(parts).min(deviations.len().saturating_sub(1) as f64);
        (games > 0.0).then(|| Self {
            mean: pairings.iter().map(|groups| groups.total()).sum::<f64>() / games,
            deviations,
            freedom,
        })
    }

    pub(super) fn estimate(&self) -> Estimate {
        Estimate::new(
            self.mean,
            self.deviations.iter().map(|deviation| deviation * deviation).sum(),
            self.freedom,
        )
    }

    fn minus(&self, other: &Self) -> Estimate {
        let at = |pooled: &Self, group: usize| pooled.deviations.get(group).copied().unwrap_or(0.0);
        let gaps = (0..self.deviations.len().max(other.deviations.len()))
            .map(|group| at(self, group) - at(other, group));
        Estimate::new(
            self.mean - other.mean,
            gaps.map(|gap| gap * gap).sum(),
            self.freedom.min(other.freedom),
        )
    }

    /// One more than the number of `all` that are significantly better. `sign` is 1 if fewer steps are better, or -1.
    pub(super) fn rank(&self, all: &[&Self], sign: f64) -> u64 {
        // Allowing for every pair keeps a field of equals tied 95% of the time.
        let pairs = all.len() * (all.len() - 1) / 2;
        let gaps = all.iter().map(|other| self.minus(other));
        1 + gaps.filter(|gap| gap.mean() * sign > 0.0 && gap.is_significant_among(pairs)).count() as u64
    }
}
