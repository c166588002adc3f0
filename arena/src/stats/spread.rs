//! How far one mean may be off, also where games depend on the earlier games of their run.
//!
//! Whole runs are independent, but few. Stretches of a run are many, but miss the luck of the run: what a
//! learner happened to learn, or which habit was drawn. The interval is never narrower than either allows.

use labyrinth_protocol::Uncertainty;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::{Deviations, Groups};

/// With fewer runs, their spread alone gives an interval that is far too narrow or too wide by chance.
const ENOUGH_RUNS: f64 = 4.0;
/// Each run is cut into this many stretches of consecutive games.
const STRETCHES_PER_RUN: u64 = 10;
/// How sure it must be that a few runs differ by more than their stretches explain.
const CERTAINTY: f64 = 0.999;
/// The share of a game's variance that is taken to come from the habit, where too few habits were met to
/// measure it. This is the intraclass correlation ρ in Kish's design effect, `1 + (games of a run − 1) × ρ`.
const HABIT_CORRELATION: f64 = 0.05;

/// The deviations of one mean, in each grouping of its games.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spread {
    /// In groups that are independent if the games are.
    pub(crate) games: Deviations,
    pub(crate) runs: Runs,
}

/// What the runs of a mean show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Runs {
    pub(crate) whole: Deviations,
    /// Empty if the order of the games is not known.
    pub(crate) stretches: Deviations,
    /// The games in one run.
    pub(crate) length: u64,
    /// Whether games depend on their run. If those of neither player do, a comparison ignores the runs.
    pub(crate) matter: bool,
    /// Whether each run has a habit of its own.
    pub(crate) have_habits: bool,
    /// Whether the runs go over the same listed games. They then agree more than runs over new games would.
    pub(crate) repeat_games: bool,
}

impl Runs {
    /// Of `costs`, which are consecutive runs of `length` games.
    pub(crate) fn of(costs: &[f64], length: u64) -> Self {
        let length = length.min(costs.len() as u64);
        let stretch = (length / STRETCHES_PER_RUN).max(1);
        Self {
            whole: Groups::of(costs, |game| game / length).deviations(),
            stretches: Groups::of(costs, |game| game / stretch).deviations(),
            length,
            ..Self::default()
        }
    }
}

impl Spread {
    /// That of a sum of means whose games and runs may share their luck.
    pub(crate) fn sum(parts: &[(&Deviations, &Runs)]) -> Self {
        let games: Vec<_> = parts.iter().map(|&(games, _)| games).collect();
        let whole: Vec<_> = parts.iter().map(|(_, runs)| &runs.whole).collect();
        let first = parts.first().map(|&(_, runs)| runs.clone()).unwrap_or_default();
        Self { games: Deviations::sum(&games), runs: Runs { whole: Deviations::sum(&whole), ..first } }
    }

    pub(super) fn scale(&mut self, factor: f64) {
        for deviations in [&mut self.games, &mut self.runs.whole, &mut self.runs.stretches] {
            deviations.scale(factor);
        }
    }

    /// The uncertainty of the difference of two means. If `other` is the default, that of this mean alone.
    pub(super) fn minus(&self, other: &Self) -> Uncertainty {
        let games = self.games.minus(&other.games);
        let (own, others) = (&self.runs, &other.runs);
        if !own.matter && !others.matter {
            return games;
        }
        let runs = own.whole.minus(&others.whole);
        let has_stretches = !own.stretches.is_empty() || !others.stretches.is_empty();
        let stretches = if has_stretches { own.stretches.minus(&others.stretches) } else { games };

        let mut across_runs = if runs.freedom + 1.0 >= ENOUGH_RUNS {
            wider(runs, stretches)
        } else if runs_differ(runs, stretches) {
            runs
        } else {
            Uncertainty::new(stretches.variance.max(runs.variance), stretches.freedom)
        };
        if runs.freedom + 1.0 < ENOUGH_RUNS && (own.have_habits || others.have_habits) {
            let design_effect = 1.0 + (own.length.max(others.length) - 1) as f64 * HABIT_CORRELATION;
            across_runs = wider(across_runs, Uncertainty::new(games.variance * design_effect, games.freedom));
        }
        if own.repeat_games { wider(across_runs, games) } else { across_runs }
    }
}

fn wider(a: Uncertainty, b: Uncertainty) -> Uncertainty {
    if b.half_width(1) > a.half_width(1) { b } else { a }
}

/// The F-test of a one-way analysis of variance.
fn runs_differ(runs: Uncertainty, stretches: Uncertainty) -> bool {
    let Ok(distribution) = FisherSnedecor::new(runs.freedom, stretches.freedom) else { return false };
    let ratio = runs.variance / stretches.variance;
    ratio == f64::INFINITY || (ratio.is_finite() && distribution.cdf(ratio) > CERTAINTY)
}
