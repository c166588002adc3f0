//! A mean with its interval.

use labyrinth_protocol::Uncertainty;

/// Sums of equal costs can differ by this much through rounding alone.
pub(crate) const ROUNDING: f64 = 1e-9;

/// A mean number of steps, or a difference of two, with how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub(super) mean: f64,
    pub(super) uncertainty: Uncertainty,
    /// A half-width that holds however many comparisons are made.
    pub(super) max_half_width: f64,
}

impl Estimate {
    pub(super) const fn new(mean: f64, uncertainty: Uncertainty) -> Self {
        Self { mean, uncertainty, max_half_width: f64::INFINITY }
    }

    /// The mean.
    pub const fn mean(&self) -> f64 {
        self.mean
    }

    /// The half-width of the 95% interval. A single game has none.
    pub fn ci95(&self) -> Option<f64> {
        self.ci95_among(1)
    }

    /// The half-width at which this interval and `comparisons - 1` others all hold at once,
    /// 95% of the time. Among many plain intervals, some would show a difference by luck.
    pub fn ci95_among(&self, comparisons: usize) -> Option<f64> {
        Some(self.uncertainty.half_width(comparisons)?.min(self.max_half_width))
    }

    /// Whether 0 lies outside [`ci95_among`](Self::ci95_among).
    pub fn is_significant_among(&self, comparisons: usize) -> bool {
        // The quantile is slow to compute, and a ranking has many comparisons. Most are far from the edge.
        let (distance, standard_error) = (self.mean.abs() - ROUNDING, self.uncertainty.standard_error());
        if distance < (1.95 * standard_error).min(self.max_half_width) {
            return false;
        }
        distance > self.max_half_width
            || self.ci95_among(comparisons).is_some_and(|half_width| distance > half_width)
    }

    /// Whether most of the interval is its allowance for lost games that were not seen, which more games shrink fast.
    pub fn is_mostly_allowance_for_losses(&self) -> bool {
        let plain = Uncertainty { rare_shift: 0.0, ..self.uncertainty };
        self.ci95().zip(plain.half_width(1)).is_some_and(|(whole, plain)| whole > 2.0 * plain)
    }
}
