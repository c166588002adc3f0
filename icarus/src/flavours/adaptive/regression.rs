//! Online logistic regression for a choice of one among several.

pub(super) const FEATURES: usize = 24;
/// The curvature assumed before any observation, which keeps the first steps short.
const DAMPING: f32 = 20.0;
/// The share of the curvature that is kept after a step, so that the weights can follow a change.
const FADE: f32 = 0.997;

pub(super) type Features = [f32; FEATURES];

/// One of the options of a choice.
pub(super) struct Choice<'a> {
    pub features: &'a Features,
    /// The chance that was predicted.
    pub chance: f32,
    /// The share that it turned out to have. Over all options, both sum to 1.
    pub truth: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Regression {
    weights: Features,
    /// The gradient of the likelihood since the last step.
    gradient: Features,
    /// Its curvature over the run.
    curvature: [Features; FEATURES],
}

impl Regression {
    /// The factor by which each option's `odds` change. They keep their sum.
    pub fn factors(&self, features: &[Features], odds: &[f32]) -> Vec<f32> {
        let mut factors: Vec<_> = features.iter().map(|each| dot(each, &self.weights)).collect();
        let top = factors.iter().copied().fold(f32::MIN, f32::max);
        factors.iter_mut().for_each(|score| *score = libm::expf((*score - top).max(-20.0)));
        let scale = odds.iter().sum::<f32>() / dot(&factors, odds);
        factors.iter_mut().for_each(|factor| *factor *= scale);
        factors
    }

    pub fn observe(&mut self, options: &[Choice], weight: f32) {
        let mut mean = Features::default();
        for option in options {
            add(&mut mean, option.features, option.chance);
        }
        for option in options {
            let mut excess = *option.features;
            add(&mut excess, &mean, -1.0);
            add(&mut self.gradient, &excess, weight * option.truth);
            // A surprise adds curvature too, or a single one could throw the weights far off.
            let curvature = weight * 0.5 * (option.chance + option.truth);
            for (row, by) in self.curvature.iter_mut().zip(excess) {
                add(row, &excess, curvature * by);
            }
        }
    }

    /// Takes one step of Newton's method, solved by Gauss–Seidel, for what was observed since the last.
    pub fn step(&mut self) {
        let mut step = Features::default();
        for _ in 0..20 {
            for (at, row) in self.curvature.iter().enumerate() {
                step[at] += (self.gradient[at] - dot(row, &step) - DAMPING * step[at]) / (row[at] + DAMPING);
            }
        }
        add(&mut self.weights, &step, 1.0);
        self.gradient = Features::default();
        self.curvature.as_flattened_mut().iter_mut().for_each(|each| *each *= FADE);
    }
}

pub(super) fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Adds `times × features` to `sum`.
#[inline]
pub(super) fn add(sum: &mut [f32], features: &[f32], times: f32) {
    sum.iter_mut().zip(features).for_each(|(sum, feature)| *sum += times * feature);
}
