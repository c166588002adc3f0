//! What the games so far say about one feature.

use std::collections::VecDeque;

use super::example::{Baseline, Bins};
use super::features::{DEPTH_PARTS, Feature};
use crate::flavours::adaptive::histogram::{BINS, Estimate, Histogram};

/// The share of its weight that a game keeps after each later game.
const FADE: f32 = 0.998;
/// The latest games are judged again whenever the odds change.
const OPEN_GAMES: usize = 64;
/// The share of the deepest room's odds that each lower bin of relative depth keeps.
const BLUR: f32 = 0.7;

/// The bins in which one game's treasure may have been, with their odds apart from this feature.
type PossibleBins = Vec<(u16, f32)>;

#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub feature: Feature,
    /// The factor on the odds of each bin. All are 1 until it is fitted.
    pub odds: Vec<f32>,
    /// Treasures against each bin's share of the whole maze. It lacks the treasures of `open_games`.
    shares: Histogram,
    /// Treasures against the chances of the rooms as they were entered. This hardly depends on the
    /// samples, so unrealistic samples can't fake a bias.
    entries: Histogram,
    open_games: VecDeque<PossibleBins>,
}

impl Tally {
    pub fn new(feature: Feature) -> Self {
        let empty = Histogram::new(feature.bins());
        Self {
            feature,
            odds: vec![1.0; feature.bins()],
            shares: empty.clone(),
            entries: empty,
            open_games: VecDeque::new(),
        }
    }

    pub fn begin_game(&mut self) {
        if self.open_games.len() == OPEN_GAMES
            && let Some(oldest) = self.open_games.pop_back()
        {
            let weight = libm::powf(FADE, (OPEN_GAMES - 1) as f32);
            add_found(&mut self.shares.found, &oldest, &self.odds, weight);
        }
        self.open_games.push_front(PossibleBins::new());
        self.shares.fade(FADE);
        self.entries.fade(FADE);
    }

    /// Adds one example of the game. `baseline` is what would be expected without this feature.
    pub fn add(&mut self, bins: &Bins, baseline: &Baseline, weight: f32) {
        for (&bin, share) in bins.of_rooms.iter().zip(&baseline.shares) {
            self.shares.expected[usize::from(bin)] += weight * share;
        }
        for (&bin, chance) in bins.on_entering.iter().zip(&baseline.entry_chances).skip(bins.first_entry) {
            self.entries.expected[usize::from(bin)] += weight * chance;
        }
        if let Some(bin) = bins.of_find {
            self.entries.found[usize::from(bin)] += weight;
        }
        let Some(game) = self.open_games.front_mut() else { return };
        let odds = weight / self.odds[usize::from(bins.of_treasure)];
        match game.iter_mut().find(|(bin, _)| *bin == bins.of_treasure) {
            Some((_, sum)) => *sum += odds,
            None => game.push((bins.of_treasure, odds)),
        }
    }

    /// The log Bayes factor that the feature explains something that the baseline doesn't.
    pub fn evidence(&self) -> f64 {
        self.estimate(&self.entries).evidence
    }

    /// The evidence for a feature in use. Icarus then avoids its bad bins, and so finds treasures early.
    pub fn evidence_in_use(&self) -> f64 {
        self.evidence() + self.entries.excess_evidence()
    }

    /// The log likelihood that the feature would gain. It counts the rooms that were never entered too.
    pub fn gain(&self) -> f64 {
        self.estimate(&self.all_shares()).evidence
    }

    /// One round of expectation-maximisation.
    pub fn fit(&mut self) {
        self.odds = self.estimate(&self.all_shares()).odds;
        if self.feature == Feature::RelativeDepth {
            blur(&mut self.odds);
        }
    }

    fn all_shares(&self) -> Histogram {
        let (mut shares, mut weight) = (self.shares.clone(), 1.0);
        for game in &self.open_games {
            add_found(&mut shares.found, game, &self.odds, weight);
            weight *= FADE;
        }
        shares
    }

    fn estimate(&self, histogram: &Histogram) -> Estimate {
        if self.feature.is_ordered() { histogram.ordered_estimate() } else { histogram.unordered_estimate() }
    }
}

/// Shares one treasure of this `weight` among the bins in which it may have been.
fn add_found(found: &mut [f32], game: &PossibleBins, odds: &[f32], weight: f32) {
    let bins = game.iter().map(|&(bin, others)| (usize::from(bin), others * odds[usize::from(bin)]));
    let total: f32 = bins.clone().map(|(_, odds)| odds).sum();
    bins.for_each(|(bin, odds)| found[bin] += weight * odds / total);
}

/// The deepest room of a sample is seldom the true one, so those nearly as deep share its odds.
fn blur(odds: &mut [f32]) {
    let mut share = odds[BINS - 1] * BLUR;
    for odds in odds[..DEPTH_PARTS].iter_mut().rev() {
        *odds = odds.max(share);
        share *= BLUR;
    }
}
