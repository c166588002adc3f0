//! The interval of games that depend on the earlier games of their run, as a learner's do.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::{Estimate, Groups};

/// With fewer runs, their spread alone gives an interval that is far too narrow or too wide by chance.
const ENOUGH_RUNS: u64 = 4;
/// Each run is cut into this many stretches of consecutive games.
const STRETCHES_PER_RUN: u64 = 10;
/// How sure it must be that a few runs differ by more than their stretches explain.
const CERTAINTY: f64 = 0.999;

/// The mean of `costs`, which are consecutive runs of `run_games` games.
///
/// Whole runs are independent, but few. Stretches are many, but miss the luck of what a run happened to
/// learn. The interval is never narrower than either view of the spread allows.
pub(crate) fn estimate_across_runs(
    costs: impl ExactSizeIterator<Item = f64> + Clone,
    run_games: u64,
) -> Option<Estimate> {
    let games = costs.len() as u64;
    let stretch_games = (games.min(run_games) / STRETCHES_PER_RUN).max(1);
    let stretches = Groups::of(costs.clone(), |game| game / stretch_games).estimate()?;
    let runs = Groups::of(costs, |game| game / run_games).estimate()?;
    if games.div_ceil(run_games) >= ENOUGH_RUNS {
        return Some(runs.or_wider(stretches));
    }
    if runs_differ(runs, stretches) {
        return Some(runs);
    }
    let variance = stretches.variance().max(runs.variance());
    Some(Estimate::new(stretches.mean(), variance, stretches.freedom()))
}

fn runs_differ(runs: Estimate, stretches: Estimate) -> bool {
    let test = FisherSnedecor::new(runs.freedom(), stretches.freedom());
    let ratio = runs.variance() / stretches.variance();
    test.is_ok_and(|test| ratio == f64::INFINITY || (ratio > 1.0 && test.cdf(ratio) > CERTAINTY))
}
