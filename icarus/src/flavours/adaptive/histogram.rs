//! Turns noisy counts in bins into odds, without mistaking luck for a bias.

/// The bins of a histogram whose bins are in order.
pub(super) const BINS: usize = 32;
/// The shape and rate of the gamma prior on a segment's odds. Under 1, since odds near zero are common.
const SHAPE: f64 = 0.7;
/// The same for bins without order: from "one bin in a hundred gets all" to "all are much alike".
const SHAPES: [f32; 5] = [0.01, 0.05, 0.25, 1.0, 5.0];

/// For each bin, how many treasures were found and how many were expected without a bias.
#[derive(Clone, Debug)]
pub(super) struct Histogram {
    pub found: Vec<f32>,
    pub expected: Vec<f32>,
}

pub(super) struct Estimate {
    pub odds: Vec<f32>,
    /// The logarithm of how much likelier the counts are if the bins differ than if they don't.
    pub evidence: f64,
}

impl Histogram {
    pub fn new(bins: usize) -> Self {
        Self { found: vec![0.0; bins], expected: vec![0.0; bins] }
    }

    pub fn fade(&mut self, keep: f32) {
        for counts in [&mut self.found, &mut self.expected] {
            // Tiny numbers are slow to multiply.
            counts.iter_mut().for_each(|count| *count = if *count > 1e-12 { *count * keep } else { 0.0 });
        }
    }

    /// The evidence that the treasures in all bins together are more than expected.
    pub fn excess_evidence(&self) -> f64 {
        let (found, expected) = self.totals();
        if found <= expected {
            0.0
        } else {
            f64::from(found * libm::logf(found / expected) - found + expected)
        }
    }

    /// The estimate for bins that have nothing to do with their neighbours.
    pub fn unordered_estimate(&self) -> Estimate {
        let (all_found, all_expected) = self.totals();
        let scale = all_found / all_expected;
        let counts =
            || self.found.iter().zip(&self.expected).map(|(&found, expected)| (found, scale * expected));
        let evidence = |shape: f32| {
            let log_gamma = libm::lgammaf(shape);
            let of_bin = |(found, expected): (f32, f32)| {
                let of_found = match found > 0.0 {
                    true => libm::lgammaf(shape + found) - log_gamma - found * libm::logf(shape + expected),
                    false => 0.0,
                };
                of_found - shape * libm::log1pf(expected / shape) + expected
            };
            counts().filter(|&(_, expected)| expected > 0.0).map(of_bin).sum::<f32>()
        };
        let best =
            SHAPES.map(|shape| (shape, evidence(shape))).into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let (shape, evidence) = best.expect("there are shapes");
        Estimate {
            odds: counts().map(|(found, expected)| (found + shape) / (expected + shape)).collect(),
            evidence: f64::from(evidence - libm::logf(SHAPES.len() as f32)),
        }
    }

    /// The estimate for [`BINS`] bins in a row, whose odds are constant within segments.
    ///
    /// It averages over all ways to cut the row into segments, each weighted by how well it explains the
    /// counts (a Bayesian change-point model).
    pub fn ordered_estimate(&self) -> Estimate {
        let used: Vec<_> = (0..BINS).filter(|&bin| self.expected[bin] > 1e-6).collect();
        let count = used.len();
        if count < 2 {
            return Estimate { odds: vec![1.0; BINS], evidence: 0.0 };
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
        Estimate {
            // An unused bin takes the odds of the next used one.
            odds: (0..BINS)
                .map(|bin| means[used.partition_point(|&at| at < bin).min(count - 1)] as f32)
                .collect(),
            evidence: with_cuts - segment[0][count].0 - prior_of_cuts,
        }
    }

    fn totals(&self) -> (f32, f32) {
        (self.found.iter().sum(), self.expected.iter().sum::<f32>().max(1e-6))
    }
}

fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let top = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    top + libm::log(logs.map(|log| libm::exp(log - top)).sum())
}
