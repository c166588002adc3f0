//! Means, their intervals, and differences between them.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// Sums of equal costs can differ by this much through rounding alone.
const ROUNDING: f64 = 1e-9;

/// A mean number of steps, or a difference of two, with how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    mean: f64,
    variance: f64,
    /// Degrees of freedom. With none, the variance is unknown.
    freedom: f64,
}

impl Estimate {
    pub(crate) const fn new(mean: f64, variance: f64, freedom: f64) -> Self {
        Self { mean, variance, freedom }
    }

    /// The mean.
    pub const fn mean(&self) -> f64 {
        self.mean
    }

    /// The half-width of the 95% interval. A single sample has none.
    pub fn ci95(&self) -> Option<f64> {
        labyrinth_protocol::ci95(self.variance, self.freedom)
    }

    /// The half-width at which this interval and `comparisons - 1` others all hold at once,
    /// 95% of the time. Among many plain intervals, some would show a difference by luck.
    pub fn ci95_among(&self, comparisons: usize) -> Option<f64> {
        let tail = 0.025 / comparisons.max(1) as f64;
        let quantile = StudentsT::new(0.0, 1.0, self.freedom.min(1e4)).ok()?.inverse_cdf(1.0 - tail);
        Some((quantile * 1e4).round() / 1e4 * self.variance.sqrt())
    }

    /// Whether 0 lies outside [`ci95_among`](Self::ci95_among).
    pub fn is_significant_among(&self, comparisons: usize) -> bool {
        self.ci95_among(comparisons).is_some_and(|half| self.mean.abs() > half + ROUNDING)
    }

    /// The plain average of independent estimates. There is none of none.
    pub fn average(parts: &[Self]) -> Option<Self> {
        let count = parts.len() as f64;
        let variance: f64 = parts.iter().map(|part| part.variance).sum();
        let mean = parts.iter().map(|part| part.mean).sum::<f64>() / count;
        let freedom = if parts.iter().any(|part| part.freedom == 0.0) {
            0.0
        } else {
            pooled_freedom(parts.iter().map(|part| (part.variance, part.freedom)))
        };
        (!parts.is_empty()).then_some(Self { mean, variance: variance / (count * count), freedom })
    }

    /// Whichever of two views of one mean is less sure. A view without an interval is passed over.
    pub(crate) fn or_wider(self, other: Self) -> Self {
        if other.ci95() > self.ci95() { other } else { self }
    }
}

/// Welch and Satterthwaite's degrees of freedom for a sum of (variance, freedom) parts.
pub(crate) fn pooled_freedom(parts: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let known = parts.filter(|&(_, freedom)| freedom > 0.0);
    let total: f64 = known.clone().map(|(variance, _)| variance).sum();
    let spread: f64 = known.clone().map(|(variance, freedom)| variance * variance / freedom).sum();
    if spread > 0.0 { total * total / spread } else { known.map(|(_, freedom)| freedom).sum() }
}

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
    // With one game in the list, the player's own dice are all that varies.
    listed.filter(|&listed| listed > 1).map_or(game, |listed| game % listed as u64) % groups
}
