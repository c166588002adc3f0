//! Which players of a score differ.

use serde::Serialize;

use super::Costs;
use super::look::STRICTNESS;
use crate::stats::ROUNDING;

/// How many more steps one player takes than another. The interval allows for every pair of players.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Gap {
    /// The mean over the games that both played.
    pub mean: f64,
    /// The half-width of its 95% interval.
    pub ci95: Option<f64>,
    /// Whether the interval leaves out 0.
    pub significant: bool,
}

/// How one player compares with the baseline, or else with the best.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    /// There is nobody to compare him with.
    Alone,
    /// He is the baseline.
    Baseline,
    /// There is no baseline. He has the lowest mean, and is significantly better than somebody.
    Best,
    /// Any other case.
    Gap(Gap),
}

/// The gaps between all players.
pub(super) struct Comparison {
    /// For each pair, with the later player second. The others follow by symmetry.
    gaps: Vec<Vec<Option<Gap>>>,
    /// The baseline, or else the best.
    reference: usize,
    has_baseline: bool,
}

impl Comparison {
    /// `costs` has each player's costs on each kind of maze, if he has played on them all.
    pub(super) fn new(costs: &[Option<Vec<&Costs>>], baseline: Option<usize>, is_look: bool) -> Self {
        let count = costs.len();
        let pairs = count * (count - 1) / 2 * if is_look { STRICTNESS } else { 1 };
        let compare = if is_look { Costs::early_difference } else { Costs::difference };
        let mut gaps = vec![vec![None; count]; count];
        for first in 0..count {
            for second in first..count {
                let (Some(own), Some(others)) = (&costs[first], &costs[second]) else { continue };
                gaps[first][second] = compare(own, others).map(|difference| Gap {
                    mean: difference.mean(),
                    ci95: difference.ci95_among(pairs),
                    significant: difference.is_significant_among(pairs),
                });
            }
        }
        let mut comparison = Self { gaps, reference: 0, has_baseline: baseline.is_some() };
        comparison.reference = baseline.unwrap_or_else(|| comparison.best());
        comparison
    }

    pub(super) fn gap(&self, player: usize, other: usize) -> Option<Gap> {
        if player <= other {
            self.gaps[player][other]
        } else {
            self.gaps[other][player].map(|gap| Gap { mean: 0.0 - gap.mean, ..gap })
        }
    }

    /// Each pair of players that has games in common.
    pub(super) fn pairs(&self) -> Vec<(usize, usize, Gap)> {
        let mut pairs = Vec::new();
        for first in 0..self.gaps.len() {
            for second in first + 1..self.gaps.len() {
                pairs.extend(self.gap(first, second).map(|gap| (first, second, gap)));
            }
        }
        pairs
    }

    pub(super) fn verdict(&self, player: usize) -> Verdict {
        let to_reference: Vec<_> =
            (0..self.gaps.len()).filter_map(|other| self.gap(other, self.reference)).collect();
        let is_reference = player == self.reference;
        match self.gap(player, self.reference) {
            Some(_) if to_reference.len() == 1 => Verdict::Alone,
            Some(_) if is_reference && self.has_baseline => Verdict::Baseline,
            Some(_) if is_reference && to_reference.iter().any(|gap| gap.significant) => Verdict::Best,
            Some(gap) => Verdict::Gap(gap),
            None => Verdict::Alone,
        }
    }

    /// Among equals, the first.
    fn best(&self) -> usize {
        let mut played = (0..self.gaps.len()).filter(|&player| self.gap(player, player).is_some());
        let mut best = played.next().unwrap_or(0);
        for player in played {
            if self.gap(player, best).is_some_and(|gap| gap.mean < -ROUNDING) {
                best = player;
            }
        }
        best
    }
}
