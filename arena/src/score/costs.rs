//! What each game cost one player.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Estimate;
use crate::play::RUN_GAMES;
use crate::stats::{Groups, Losses, Runs, Sample, Spread, group_of};

/// More groups than this would not narrow an interval.
const GROUPS: u64 = 10_000;

/// The cost of each game of one player on one kind of maze. That is all that a comparison needs, so it can
/// be kept in place of the player. Saved scores hold its JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Costs {
    /// In the order of the games, without their luck. A score that was stopped has gaps.
    pub(super) games: Vec<Option<f64>>,
    pub(super) unsolved: u64,
    /// Whether games depend on the earlier ones of their run.
    pub(super) has_runs: bool,
    /// Whether each run has a habit of its own.
    #[serde(default)]
    pub(super) has_habit: bool,
    /// The length of the list that the games come from, if any.
    pub(super) listed: Option<usize>,
    /// The cost of a lost game, unless the player is known to win every game.
    pub(super) loss_cost: Option<u32>,
}

/// The games of one player on one kind of maze that go into a sample.
struct Selection<'a> {
    of: &'a Costs,
    costs: Vec<f64>,
    /// Whether the runs matter to him, or to the player whom he is compared with.
    needs_runs: bool,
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

    /// The plain average of one player's means on several kinds of maze, if he has played on each.
    pub fn average(kinds: &[&Self]) -> Option<Estimate> {
        let mut selections = Vec::new();
        for &of in kinds {
            let costs = of.games.iter().flatten().copied().collect();
            selections.push(Selection { of, costs, needs_runs: of.has_runs });
        }
        Some(sample(&selections)?.estimate())
    }

    /// How many more steps one player takes than another, over the games that both played.
    /// Each has one `Costs` for each kind of maze, from the same mazes and seed.
    pub fn difference(own: &[&Self], others: &[&Self]) -> Option<Estimate> {
        Self::paired(own, others).map(|(own, others)| own.minus(&others))
    }

    /// The same, for deciding whether to stop.
    pub(super) fn early_difference(own: &[&Self], others: &[&Self]) -> Option<Estimate> {
        Self::paired(own, others).map(|(own, others)| own.minus_early(&others))
    }

    fn paired(own: &[&Self], others: &[&Self]) -> Option<(Sample, Sample)> {
        let (mut own_selections, mut other_selections) = (Vec::new(), Vec::new());
        for (&own, &other) in own.iter().zip(others) {
            let both = own.games.iter().zip(&other.games).filter_map(|(&own, &other)| own.zip(other));
            let (own_costs, other_costs) = both.unzip();
            let needs_runs = own.has_runs || other.has_runs;
            own_selections.push(Selection { of: own, costs: own_costs, needs_runs });
            other_selections.push(Selection { of: other, costs: other_costs, needs_runs });
        }
        sample(&own_selections).zip(sample(&other_selections))
    }
}

fn sample(selections: &[Selection<'_>]) -> Option<Sample> {
    let (mut means, mut parts) = (Vec::new(), BTreeMap::new());
    for (kind, Selection { of, costs, needs_runs }) in selections.iter().enumerate() {
        let groups = Groups::of(costs, |game| group_of(game, of.listed, GROUPS));
        let (mean, games) = (groups.mean()?, costs.len() as u64);
        let unsolved = (of.unsolved * games).div_ceil(of.games());
        means.push((mean, Losses { games, unsolved, cost: of.loss_cost }));
        let runs = Runs {
            matter: of.has_runs,
            have_habits: of.has_habit,
            repeat_games: of.listed.is_some_and(|listed| costs.len() > listed),
            ..if *needs_runs { Runs::of(costs, RUN_GAMES) } else { Runs::default() }
        };
        parts.insert(kind, Spread { games: groups.deviations(), runs });
    }
    Sample::average(&means, parts)
}
