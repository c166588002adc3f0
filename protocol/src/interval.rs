//! The one formula for the 95% interval of a mean cost.
//!
//! It is Student's interval, widened for rare games that were not seen:
//!
//! ```text
//! half-width = sqrt(t² × variance + z² × 3 × rare_shift²)
//! ```
//!
//! The 3 is the "rule of three": something that happens 3 times in n games is missed by n games
//! 1 time in 20. For several intervals at once, `t` and `z` get Bonferroni's correction.

use std::sync::OnceLock;

use statrs::distribution::{ContinuousCDF, StudentsT};

const UNSEEN_GAMES: f64 = 3.0;
/// The chance that the true mean lies above one interval.
const TAIL: f64 = 0.025;
/// The quantile has settled long before this, and the solver loses digits far beyond it.
const MAX_FREEDOM: f64 = 1e4;

/// What is known of how far a mean may lie from the truth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uncertainty {
    /// The variance of the mean.
    pub variance: f64,
    /// The degrees of freedom of that variance. With none, it is unknown.
    pub freedom: f64,
    /// How far one more extreme game could move the mean, or 0 if there can be no such game.
    pub rare_shift: f64,
}

impl Uncertainty {
    /// That of a mean that no rare game can move.
    pub const fn new(variance: f64, freedom: f64) -> Self {
        Self { variance, freedom, rare_shift: 0.0 }
    }

    /// The uncertainty of a sum of independent parts, with Welch and Satterthwaite's degrees of freedom:
    /// `(Σ variance)² / Σ (variance² / freedom)`.
    pub fn sum_of_independent(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut variance, mut squares, mut all_freedom, mut count) = (0.0, 0.0, 0.0, 0);
        for part in parts {
            if part.freedom == 0.0 {
                return Self::new(0.0, 0.0);
            }
            variance += part.variance;
            squares += part.variance * part.variance / part.freedom;
            all_freedom += part.freedom;
            count += 1;
        }
        Self::new(
            variance,
            if count > 1 && squares > 0.0 { variance * variance / squares } else { all_freedom },
        )
    }

    /// Allows for rare games that cost anything from 0 to `max_steps`, in a `mean` of `games` games.
    #[must_use]
    pub fn allowing_rare_games(self, mean: f64, games: u64, max_steps: u32) -> Self {
        Self { rare_shift: mean.max(f64::from(max_steps) - mean) / games as f64, ..self }
    }

    /// The standard error, with the allowance for rare games.
    pub fn standard_error(&self) -> f64 {
        (self.variance + UNSEEN_GAMES * self.rare_shift * self.rare_shift).sqrt()
    }

    /// The half-width at which this many `intervals` all hold at once, 95% of the time.
    /// There is none without a degree of freedom.
    pub fn half_width(&self, intervals: usize) -> Option<f64> {
        let for_spread = quantile(self.freedom, intervals)? * self.variance.sqrt();
        if self.rare_shift == 0.0 {
            return Some(for_spread);
        }
        let for_rare_games = quantile(MAX_FREEDOM, intervals)? * UNSEEN_GAMES.sqrt() * self.rare_shift;
        Some((for_spread * for_spread + for_rare_games * for_rare_games).sqrt())
    }
}

/// Student's t for one of this many `intervals`.
fn quantile(freedom: f64, intervals: usize) -> Option<f64> {
    // The solver is slow, and a large ranking asks for the same few values very often.
    static KNOWN: [OnceLock<Option<f64>>; 128] = [const { OnceLock::new() }; 128];
    let solve = || {
        let distribution = StudentsT::new(0.0, 1.0, freedom.min(MAX_FREEDOM)).ok()?;
        let exact = distribution.inverse_cdf(1.0 - TAIL / intervals.max(1) as f64);
        // Rounding hides the last bits, in which platforms' logarithms differ.
        Some((exact * 1e4).round() / 1e4)
    };
    match KNOWN.get(freedom as usize) {
        Some(known) if intervals == 1 && freedom.fract() == 0.0 => *known.get_or_init(solve),
        _ => solve(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quantile_holds_at_every_sample_size() {
        for (freedom, quantile) in
            [(1.0, 12.7062), (10.0, 2.2281), (10.5, 2.2138), (499.0, 1.9647), (1e9, 1.9602)]
        {
            assert_eq!(Uncertainty::new(1.0, freedom).half_width(1), Some(quantile));
        }
        assert_eq!(Uncertainty::new(4.0, 10.0).half_width(5), Some(2.0 * 3.1693));
        assert_eq!(Uncertainty::new(4.0, 0.0).half_width(1), None);
    }

    #[test]
    fn an_interval_allows_for_three_unseen_games_at_the_far_end() {
        for (mean, far_end) in [(20.0, 80.0), (90.0, 90.0)] {
            let for_rare_games = 3.0_f64.sqrt() * far_end / 50.0;
            let uncertainty = Uncertainty::new(4.0, 10.0).allowing_rare_games(mean, 50, 100);
            let expected = (1.9602 * for_rare_games).hypot(2.2281 * 2.0);
            assert!((uncertainty.half_width(1).unwrap() - expected).abs() < 1e-9);
            assert!((uncertainty.standard_error() - for_rare_games.hypot(2.0)).abs() < 1e-9);
        }
    }
}
