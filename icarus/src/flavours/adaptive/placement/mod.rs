//! Where this Daedalus tends to hide the treasure.

use super::features::{DEPTH_PARTS, RoomFeature};
use super::histogram::BINS;
use super::sample::MazeSample;
use super::training::TrainingSet;

/// The log Bayes factors that a feature needs to be the first in use, to join others, and to stay in use.
/// A false bias costs steps in a fair game, so the first threshold is high.
const EVIDENCE_OF_BIAS: f64 = 5.0;
const EVIDENCE_TO_JOIN: f64 = 3.0;
const EVIDENCE_TO_STAY: f64 = 2.0;
/// The share of the deepest room's odds that each lower bin of relative depth keeps.
const BLUR: f32 = 0.7;

/// A room's odds are a product, with one factor for each feature that has proved to matter.
#[derive(Clone, Debug, Default)]
pub(super) struct PlacementModel {
    factors: [Option<[f32; BINS]>; RoomFeature::ALL.len()],
}

impl PlacementModel {
    pub fn is_uniform(&self) -> bool {
        self.factors.iter().all(Option::is_none)
    }

    /// Fills `odds` with those of the sample's unvisited rooms.
    pub fn fill_odds(&self, sample: &MazeSample, odds: &mut Vec<f32>) {
        odds.clear();
        odds.resize(sample.unvisited.len(), 1.0);
        for (feature, &factor) in self.factors_in_use() {
            let factor = if feature == RoomFeature::RelativeDepth { blurred(factor) } else { factor };
            feature.for_each_bin(sample.unvisited, sample.rectangle, sample.deepest, |room, bin| {
                odds[room] *= factor[bin]
            });
        }
    }

    /// Adds features one by one, each if it explains something that the earlier ones don't.
    /// Then fits each again, and drops it if the later ones have made it unnecessary.
    pub fn fit(&mut self, mut examples: TrainingSet) {
        let previous = std::mem::take(self);
        for feature in RoomFeature::ALL {
            let old = previous.factors[feature as usize];
            let threshold = match old {
                Some(_) => EVIDENCE_TO_STAY,
                None if previous.is_uniform() && self.is_uniform() => EVIDENCE_OF_BIAS,
                None => EVIDENCE_TO_JOIN,
            };
            // Relative depth depends on a sampled greatest depth, so plain depth must show the bias too.
            if examples.evidence(feature) > threshold
                && (feature != RoomFeature::RelativeDepth
                    || examples.evidence(RoomFeature::Depth) > threshold)
            {
                self.fit_factor(&mut examples, feature, old.unwrap_or([1.0; BINS]));
            }
        }
        for feature in RoomFeature::ALL {
            let Some(old) = self.factors[feature as usize].take() else { continue };
            examples.scale(feature, old.map(f32::recip));
            if examples.evidence(feature) > EVIDENCE_TO_STAY {
                self.fit_factor(&mut examples, feature, old);
            }
        }
    }

    /// `guess` decides how much each sample counts.
    fn fit_factor(&mut self, examples: &mut TrainingSet, feature: RoomFeature, guess: [f32; BINS]) {
        let factor = examples.histogram(feature, &guess).smoothed().odds;
        examples.scale(feature, factor);
        self.factors[feature as usize] = Some(factor);
    }

    fn factors_in_use(&self) -> impl Iterator<Item = (RoomFeature, &[f32; BINS])> {
        RoomFeature::ALL
            .into_iter()
            .zip(&self.factors)
            .filter_map(|(feature, factor)| Some((feature, factor.as_ref()?)))
    }
}

/// The deepest room of a sample is seldom the true one, so those nearly as deep share its odds.
fn blurred(mut factor: [f32; BINS]) -> [f32; BINS] {
    let mut share = factor[BINS - 1] * BLUR;
    for odds in factor[..DEPTH_PARTS].iter_mut().rev() {
        *odds = odds.max(share);
        share *= BLUR;
    }
    factor
}
