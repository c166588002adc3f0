//! Turns noisy counts in a row of bins into odds, without mistaking luck for a bias.
//!
//! The odds are assumed to be constant within segments of the row. The result averages over all ways to cut
//! the row into segments, each weighted by how well it explains the counts (a Bayesian change-point model).

/// The bins of every histogram.
pub(super) const BINS: usize = 32;
/// The shape and rate of the gamma prior on a segment's odds. Under 1, since odds near zero are common.
const SHAPE: f64 = 0.7;

/// For each bin, how many treasures were found and how many were expected without a bias.
#[derive(Clone, Debug, Default)]
pub(super) struct Histogram {
    pub found: [f32; BINS],
    pub expected: [f32; BINS],
}

pub(super) struct SmoothedOdds {
    pub odds: [f32; BINS],
    /// The logarithm of how much likelier the counts are with some cut than with none.
    pub evidence: f64,
}

impl Histogram {
    pub fn fade(&mut self, keep: f32) {
        self.found.iter_mut().chain(&mut self.expected).for_each(|count| *count *= keep);
    }

    pub fn add(&mut self, other: &Self, times: f32) {
        for bin in 0..BINS {
            self.found[bin] += times * other.found[bin];
            self.expected[bin] += times * other.expected[bin];
        }
    }

    pub fn smoothed(&self) -> SmoothedOdds {
        let used: Vec<_> = (0..BINS).filter(|&bin| self.expected[bin] > 1e-6).collect();
        let count = used.len();
        if count < 2 {
            return SmoothedOdds { odds: [1.0; BINS], evidence: 0.0 };
        }
        // About one cut is expected.
        let cut_odds = 1.0 / count as f64;
        let per_segment = libm::log(cut_odds) + SHAPE * libm::log(SHAPE) - libm::lgamma(SHAPE);
        // The log weight and the mean odds of the segment `from..to`, at `[from][to]`.
        let mut segment = vec![[(0.0, 0.0); BINS + 1]; count];
        for (from, row) in segment.iter_mut().enumerate() {
            let (mut found, mut expected) = (SHAPE, SHAPE);
            for (last, &bin) in used.iter().enumerate().skip(from) {
                found += f64::from(self.found[bin]);
                expected += f64::from(self.expected[bin]);
                let weight = per_segment + libm::lgamma(found) - found * libm::log(expected);
                row[last + 1] = (weight, found / expected);
            }
        }
        let (mut before, mut after) = ([0.0; BINS + 1], [0.0; BINS + 1]);
        for to in 1..=count {
            before[to] = log_sum((0..to).map(|from| before[from] + segment[from][to].0));
        }
        for from in (0..count).rev() {
            after[from] = log_sum((from + 1..=count).map(|to| segment[from][to].0 + after[to]));
        }

        let mut means = [0.0; BINS];
        for from in 0..count {
            let mut covering = 0.0;
            for to in (from + 1..=count).rev() {
                let (weight, odds) = segment[from][to];
                covering += odds * libm::exp(before[from] + weight + after[to] - after[0]);
                means[to - 1] += covering;
            }
        }
        let with_cuts = log_sum((1..count).map(|to| segment[0][to].0 + after[to]));
        let prior_of_cuts = libm::log(libm::pow(1.0 + cut_odds, (count - 1) as f64) - 1.0);
        SmoothedOdds {
            // An unused bin takes the odds of the next used one.
            odds: std::array::from_fn(|bin| {
                means[used.partition_point(|&at| at < bin).min(count - 1)] as f32
            }),
            evidence: with_cuts - segment[0][count].0 - prior_of_cuts,
        }
    }
}

fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    top + libm::log(logs.map(|log| libm::exp(log - top)).sum())
}
