//! Costs added up in groups: the method of batch means.

use labyrinth_protocol::Uncertainty;
use serde::{Deserialize, Serialize};

/// The number of games and the total cost of each group. Games that depend on each other belong in one group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Groups(Vec<(u64, f64)>);

/// Each group's share in the error of a mean. The squares add up to the variance of that mean.
///
/// Two players meet the same mazes in each group. Subtracting their deviations removes the luck that they share.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Deviations {
    /// A ladder keeps these for very many pairings, and seven digits are plenty for an interval.
    values: Box<[f32]>,
    freedom: f64,
}

impl Groups {
    /// Groups costs, given in the order of their games, by `group_of` each game.
    pub(crate) fn of(costs: &[f64], group_of: impl Fn(u64) -> u64) -> Self {
        let mut groups = Self::default();
        for (game, &cost) in (0..).zip(costs) {
            groups.add(group_of(game), cost);
        }
        groups
    }

    pub(crate) fn add(&mut self, group: u64, cost: f64) {
        self.add_games(group as usize, 1, cost);
    }

    /// At most `count` groups, in which every `count`th of these is joined.
    pub(crate) fn folded(&self, count: usize) -> Self {
        let mut folded = Self::default();
        for (group, &(games, total)) in self.0.iter().enumerate() {
            folded.add_games(group % count, games, total);
        }
        folded
    }

    pub(crate) const fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn games(&self) -> u64 {
        self.0.iter().map(|&(games, _)| games).sum()
    }

    /// There is none without a game.
    pub(crate) fn mean(&self) -> Option<f64> {
        let (games, total) = (self.games(), self.0.iter().map(|&(_, total)| total).sum::<f64>());
        (games > 0).then(|| total / games as f64)
    }

    /// For each of g groups: `(its total − its games × the mean) / all games × sqrt(g / (g − 1))`.
    pub(crate) fn deviations(&self) -> Deviations {
        let Some(mean) = self.mean() else { return Deviations::default() };
        let freedom = (self.0.iter().filter(|&&(games, _)| games > 0).count() - 1) as f64;
        let scale = ((freedom + 1.0) / freedom.max(1.0)).sqrt() / self.games() as f64;
        let values = self.0.iter().map(|&(games, total)| ((total - games as f64 * mean) * scale) as f32);
        Deviations { values: values.collect(), freedom }
    }

    fn add_games(&mut self, group: usize, games: u64, total: f64) {
        if group >= self.0.len() {
            self.0.resize(group + 1, (0, 0.0));
        }
        self.0[group].0 += games;
        self.0[group].1 += total;
    }
}

impl Deviations {
    /// Those of a sum of means whose groups may share their luck.
    pub(crate) fn sum(parts: &[&Self]) -> Self {
        let mut values = vec![0.0; parts.iter().map(|part| part.values.len()).max().unwrap_or(0)];
        for part in parts {
            for (sum, value) in values.iter_mut().zip(&part.values) {
                *sum += value;
            }
        }
        let pooled = Uncertainty::sum_of_independent(parts.iter().map(|part| part.minus(&Self::default())));
        Self { freedom: pooled.freedom.min(values.len().saturating_sub(1) as f64), values: values.into() }
    }

    pub(super) const fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn scale(&mut self, factor: f64) {
        for value in &mut self.values {
            *value *= factor as f32;
        }
    }

    /// The uncertainty of the difference of two means. If `other` is empty, that of this mean alone.
    pub(super) fn minus(&self, other: &Self) -> Uncertainty {
        let (longer, shorter) =
            if self.values.len() >= other.values.len() { (self, other) } else { (other, self) };
        let mut variance = 0.0;
        for (group, &value) in longer.values.iter().enumerate() {
            let gap = f64::from(value - shorter.values.get(group).unwrap_or(&0.0));
            variance += gap * gap;
        }
        let freedom = if shorter.is_empty() { longer.freedom } else { longer.freedom.min(shorter.freedom) };
        Uncertainty::new(variance, freedom)
    }
}

/// The group of game `game`, out of at most `groups`, such that repeats of a listed game fall together.
pub(crate) fn group_of(game: u64, listed: Option<usize>, groups: u64) -> u64 {
    // With one game in the list, only the player's own random choices vary.
    listed.filter(|&listed| listed > 1).map_or(game, |listed| game % listed as u64) % groups
}
