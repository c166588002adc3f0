//! Costs added up in groups.

use serde::{Deserialize, Serialize};

use super::Estimate;

/// Costs added up in groups. Games that depend on each other belong in one group, and the interval
/// is taken across the groups.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Groups(Vec<(u64, f64)>);

impl Groups {
    /// Groups costs, given in the order of their games, by `group_of` each game.
    pub(crate) fn of(costs: impl Iterator<Item = f64>, group_of: impl Fn(u64) -> u64) -> Self {
        let mut groups = Self::default();
        (0..).zip(costs).for_each(|(game, cost)| groups.add(group_of(game), cost));
        groups
    }

    /// Groups with these totals, over which `games` games are spread in turn.
    pub(crate) fn even(games: u64, totals: impl ExactSizeIterator<Item = f64>) -> Self {
        let count = totals.len().max(1) as u64;
        let (each, extra) = (games / count, games % count);
        Self((0..).zip(totals).map(|(group, total)| (each + u64::from(group < extra), total)).collect())
    }

    pub(crate) fn totals(&self) -> impl ExactSizeIterator<Item = f64> + '_ {
        self.0.iter().map(|&(_, total)| total)
    }

    pub(crate) fn add(&mut self, group: u64, cost: f64) {
        let group = group as usize;
        if group >= self.0.len() {
            self.0.resize(group + 1, (0, 0.0));
        }
        self.0[group].0 += 1;
        self.0[group].1 += cost;
    }

    pub(crate) fn games(&self) -> u64 {
        self.0.iter().map(|&(games, _)| games).sum()
    }

    pub(crate) fn total(&self) -> f64 {
        self.0.iter().map(|&(_, total)| total).sum()
    }

    pub(crate) fn freedom(&self) -> f64 {
        self.0.iter().filter(|&&(games, _)| games > 0).count().saturating_sub(1) as f64
    }

    /// How far each group's total lies from what the mean would give it. The squares add up to
    /// the variance of the whole total.
    pub(crate) fn deviations(&self) -> impl Iterator<Item = f64> + '_ {
        let (mean, freedom) = (self.total() / self.games().max(1) as f64, self.freedom());
        let unbiased = ((freedom + 1.0) / freedom.max(1.0)).sqrt();
        self.0.iter().map(move |&(games, total)| (total - games as f64 * mean) * unbiased)
    }

    pub(crate) fn estimate(&self) -> Option<Estimate> {
        let games = self.games() as f64;
        let variance =
            self.deviations().map(|deviation| deviation * deviation).sum::<f64>() / (games * games);
        (games > 0.0).then(|| Estimate::new(self.total() / games, variance, self.freedom()))
    }
}

/// The group of game `game`, out of at most `groups`, such that repeats of a listed game fall together.
pub(crate) fn group_of(game: u64, listed: Option<usize>, groups: u64) -> u64 {
    // With one game in the list, only the player's own random choices vary.
    listed.filter(|&listed| listed > 1).map_or(game, |listed| game % listed as u64) % groups
}
