//! A mean with its interval.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// Sums of equal costs can differ by this much through rounding alone.
const ROUNDING: f64 = 1e-9;
/// Something that happens in 1 game of n is missed by n games about 1 time in 3, and something that is
/// three times as common 1 time in 20. So an interval allows for this many extreme games that were not seen.
const UNSEEN_GAMES: f64 = 3.0;
/// The quantile has settled long before this, and the solver loses digits far beyond it.
const MAX_FREEDOM: f64 = 1e4;

/// A mean number of steps, or a difference of two, with how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    mean: f64,
    variance: f64,
    /// Degrees of freedom. With none, the variance is unknown.
    freedom: f64,
    /// How far one more extreme game could move the mean.
    rare_shift: f64,
    /// A half-width that holds however many comparisons are made.
    max_half_width: f64,
}

impl Estimate {
    pub(crate) const fn new(mean: f64, variance: f64, freedom: f64) -> Self {
        Self { mean, variance, freedom, rare_shift: 0.0, max_half_width: f64::INFINITY }
    }

    /// Allows for rare games that cost anything from 0 to `max_steps`, in a mean of `games` games.
    pub(crate) fn allowing_rare_games(self, max_steps: u32, games: u64) -> Self {
        Self { rare_shift: self.mean.max(f64::from(max_steps) - self.mean) / games as f64, ..self }
    }

    /// For the difference of `a` and `b`: allows for the same rare games as they do. That is needed only
    /// if one of them both won and lost games. Between equal players, unseen games favour neither.
    pub(crate) fn allowing_rare_games_of(self, a: Self, b: Self) -> Self {
        Self { rare_shift: a.rare_shift.max(b.rare_shift), ..self }
    }

    /// For the difference of `a` and `b`: if their own intervals do not overlap, it is significant.
    pub(crate) fn capped_by_intervals_of(self, a: Self, b: Self) -> Self {
        Self { max_half_width: a.ci95().zip(b.ci95()).map_or(f64::INFINITY, |(a, b)| a + b), ..self }
    }

    /// The mean.
    pub const fn mean(&self) -> f64 {
        self.mean
    }

    /// The half-width of the 95% interval. A single sample has none.
    pub fn ci95(&self) -> Option<f64> {
        self.ci95_among(1)
    }

    /// The half-width at which this interval and `comparisons - 1` others all hold at once,
    /// 95% of the time. Among many plain intervals, some would show a difference by luck.
    pub fn ci95_among(&self, comparisons: usize) -> Option<f64> {
        let tail = 0.025 / comparisons.max(1) as f64;
        let mut half_width = quantile(self.freedom, tail)? * self.variance.sqrt();
        if self.rare_shift > 0.0 {
            let for_rare_games = quantile(MAX_FREEDOM, tail)? * UNSEEN_GAMES.sqrt() * self.rare_shift;
            half_width = (half_width * half_width + for_rare_games * for_rare_games).sqrt();
        }
        Some(half_width.min(self.max_half_width))
    }

    /// Whether 0 lies outside [`ci95_among`](Self::ci95_among).
    pub fn is_significant_among(&self, comparisons: usize) -> bool {
        // The quantile is slow to compute, and a ranking has many comparisons. Most are far from the edge.
        let standard_error = (self.variance + UNSEEN_GAMES * self.rare_shift * self.rare_shift).sqrt();
        if self.mean.abs() < (1.95 * standard_error).min(self.max_half_width) {
            return false;
        }
        if self.mean.abs() > 10.0 * standard_error + ROUNDING && self.freedom >= 30.0 && comparisons < 1 << 30
        {
            return true;
        }
        self.ci95_among(comparisons).is_some_and(|half_width| self.mean.abs() > half_width + ROUNDING)
    }

    /// The plain average of independent estimates, or `None` if there is none.
    pub fn average(parts: &[Self]) -> Option<Self> {
        let count = parts.len() as f64;
        let sum = |field: fn(&Self) -> f64| parts.iter().map(field).sum::<f64>();
        let has_unknown_variance = parts.iter().any(|part| part.freedom == 0.0);
        let freedom = pooled_freedom(parts.iter().map(|part| (part.variance, part.freedom)));
        Some(Self {
            mean: sum(|part| part.mean) / count,
            variance: sum(|part| part.variance) / (count * count),
            freedom: if has_unknown_variance { 0.0 } else { freedom },
            // The unseen games are counted once, in the part where they would weigh most.
            rare_shift: parts.iter().map(|part| part.rare_shift).reduce(f64::max)? / count,
            max_half_width: sum(|part| part.max_half_width) / count,
        })
    }

    pub(super) const fn variance(&self) -> f64 {
        self.variance
    }

    pub(super) const fn freedom(&self) -> f64 {
        self.freedom
    }

    /// Of two estimates of one mean, the one with the wider interval.
    pub(crate) fn or_wider(self, other: Self) -> Self {
        if other.ci95() > self.ci95() { other } else { self }
    }
}

/// The value that Student's t passes with the chance `tail`.
fn quantile(freedom: f64, tail: f64) -> Option<f64> {
    let exact = StudentsT::new(0.0, 1.0, freedom.min(MAX_FREEDOM)).ok()?.inverse_cdf(1.0 - tail);
    // Rounding hides the last bits, in which platforms' logarithms differ.
    Some((exact * 1e4).round() / 1e4)
}

/// Welch and Satterthwaite's degrees of freedom for a sum of (variance, freedom) parts.
pub(crate) fn pooled_freedom(parts: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let known = parts.filter(|&(_, freedom)| freedom > 0.0);
    let total: f64 = known.clone().map(|(variance, _)| variance).sum();
    let spread: f64 = known.clone().map(|(variance, freedom)| variance * variance / freedom).sum();
    if spread > 0.0 { total * total / spread } else { known.map(|(_, freedom)| freedom).sum() }
}
