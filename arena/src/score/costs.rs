//! What each game cost one player, and the intervals that follow from it.

use serde::{Deserialize, Serialize};

use super::RUN_GAMES;
use crate::Estimate;
use crate::stats::{Groups, estimate_across_runs, group_of};

/// More groups than this would not narrow an interval.
const GROUPS: u64 = 10_000;

/// The cost of each game of one player. That is all that a comparison needs, so it can be kept in
/// place of the player. Saved scores hold its JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Costs {
    /// In the order of the games. A score that was stopped has gaps.
    pub(super) games: Vec<Option<f64>>,
    pub(super) unsolved: u64,
    /// Whether games depend on the earlier ones of their run.
    pub(super) has_runs: bool,
    /// The length of the list that the games come from, if any.
    pub(super) listed: Option<usize>,
    /// The cost of a lost game, unless the player is known to win every game.
    pub(super) loss_cost: Option<u32>,
}

impl Costs {
    /// How many games were played.
    pub fn games(&self) -> u64 {
        self.games.iter().flatten().count() as u64
    }

    /// The games in which the real hiding place was not reached.
    pub const fn unsolved(&self) -> u64 {
        self.unsolved
    }

    /// The mean cost, if a game was played.
    pub fn estimate(&self) -> Option<Estimate> {
        self.estimate_of(&self.games.iter().flatten().copied().collect::<Vec<_>>())
    }

    /// Whether most of the interval is its allowance for lost games that were not seen, which more games shrink fast.
    pub fn is_mostly_allowance_for_losses(&self) -> bool {
        let plain = Self { loss_cost: None, ..self.clone() };
        let ci95 = |costs: &Self| costs.estimate()?.ci95();
        ci95(self).zip(ci95(&plain)).is_some_and(|(whole, plain)| whole > 2.0 * plain)
    }

    /// How many more steps this player takes than `other`, over the games that both played, if any.
    /// Both must come from the same mazes and seed.
    pub fn difference(&self, other: &Self) -> Option<Estimate> {
        let both = self.games.iter().zip(&other.games).filter_map(|(&own, &other)| own.zip(other));
        let (own_costs, other_costs): (Vec<_>, Vec<_>) = both.unzip();
        let (own, others) = (self.estimate_of(&own_costs)?, other.estimate_of(&other_costs)?);
        let gaps = own_costs.iter().zip(&other_costs).map(|(own, other)| own - other);
        let difference =
            self.spread_of(gaps, self.has_runs || other.has_runs)?.capped_by_intervals_of(own, others);
        let wins_and_loses = |costs: &Self| (1..costs.games()).contains(&costs.unsolved);
        Some(if wins_and_loses(self) || wins_and_loses(other) {
            difference.allowing_rare_games_of(own, others)
        } else {
            difference
        })
    }

    fn estimate_of(&self, costs: &[f64]) -> Option<Estimate> {
        let estimate = self.spread_of(costs.iter().copied(), self.has_runs)?;
        Some(self.loss_cost.map_or(estimate, |cost| estimate.allowing_rare_games(cost, costs.len() as u64)))
    }

    /// The mean of `costs`, with the interval that their own spread gives.
    fn spread_of(
        &self,
        costs: impl ExactSizeIterator<Item = f64> + Clone,
        has_runs: bool,
    ) -> Option<Estimate> {
        let games = costs.len();
        let across_games =
            Groups::of(costs.clone(), |game| group_of(game, self.listed, GROUPS)).estimate()?;
        Some(match has_runs.then(|| estimate_across_runs(costs, RUN_GAMES)).flatten() {
            // Runs over the same listed games agree more than runs over new games would.
            Some(across_runs) if self.listed.is_some_and(|listed| games > listed) => {
                across_runs.or_wider(across_games)
            }
            Some(across_runs) => across_runs,
            None => across_games,
        })
    }
}
