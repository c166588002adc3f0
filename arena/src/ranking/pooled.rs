//! One entry's mean over its pairings, and how many others are significantly better.

use labyrinth_rules::Role;

use super::teams::Adjustment;
use crate::Estimate;
use crate::job::PairingResult;
use crate::stats::{Groups, pooled_freedom};

/// All games of one entry. Deviations are kept by group, since all entries share the luck of a group's mazes.
pub(super) struct Pooled {
    estimate: Estimate,
    deviations: Vec<f64>,
    freedom: f64,
    wins_and_loses: bool,
}

impl Pooled {
    /// None without a game.
    pub(super) fn of(side: Role, results: &[&PairingResult], adjustment: &Adjustment) -> Option<Self> {
        let costs: Vec<&Groups> = results.iter().map(|result| result.costs(side)).collect();
        let games: u64 = costs.iter().map(|groups| groups.games()).sum();
        if games == 0 {
            return None;
        }
        // A capped pairing counts the same whatever its luck. Otherwise wild games there could buy a tie.
        let places =
            costs.iter().enumerate().filter(|(place, _)| adjustment.capped.binary_search(place).is_err());
        let varying: Vec<&Groups> = places.map(|(_, &groups)| groups).collect();
        let mut deviations = Vec::new();
        for groups in &varying {
            for (group, deviation) in groups.deviations().enumerate() {
                deviations.resize(deviations.len().max(group + 1), 0.0);
                deviations[group] += deviation / games as f64;
            }
        }
        let parts = varying.iter().map(|groups| (sum_of_squares(groups.deviations()), groups.freedom()));
        let freedom = pooled_freedom(parts).min((deviations.len() - 1) as f64);
        let mean = costs.iter().map(|groups| groups.total()).sum::<f64>() / games as f64 + adjustment.shift;
        let mut estimate = Estimate::new(mean, sum_of_squares(deviations.iter().copied()), freedom);
        if let Some(loss_cost) = results.iter().filter_map(|result| result.loss_cost).max() {
            estimate = estimate.allowing_rare_games(loss_cost, games);
        }
        let unsolved: u64 = results.iter().map(|result| result.unsolved).sum();
        let wins_and_loses = (1..games).contains(&unsolved);
        Some(Self { estimate, deviations, freedom, wins_and_loses })
    }

    pub(super) const fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// One more than the number of `all` that are significantly better.
    pub(super) fn rank(&self, side: Role, all: &[&Self]) -> u64 {
        // Allowing for every pair keeps a field of equals tied 95% of the time.
        let pairs = all.len() * (all.len() - 1) / 2;
        let own_score = super::pooled::merit(side, self.estimate.mean());
        let better = all.iter().filter(|other| super::pooled::merit(side, other.estimate.mean()) > own_score);
        1 + better.filter(|other| self.minus(other).is_significant_among(pairs)).count() as u64
    }

    fn minus(&self, other: &Self) -> Estimate {
        let deviation = |pooled: &Self, group: usize| pooled.deviations.get(group).copied().unwrap_or(0.0);
        let groups = 0..self.deviations.len().max(other.deviations.len());
        let variance = sum_of_squares(groups.map(|group| deviation(self, group) - deviation(other, group)));
        let difference = Estimate::new(
            self.estimate.mean() - other.estimate.mean(),
            variance,
            self.freedom.min(other.freedom),
        );
        if self.wins_and_loses || other.wins_and_loses {
            difference.allowing_rare_games_of(self.estimate, other.estimate)
        } else {
            difference
        }
    }
}

/// Turns a mean into a number of which more is better.
pub(super) const fn merit(side: Role, mean: f64) -> f64 {
    match side {
        Role::Icarus => -mean,
        Role::Daedalus => mean,
    }
}

fn sum_of_squares(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|value| value * value).sum()
}
