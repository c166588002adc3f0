//! A mean over the suite's games, or a paired difference of two, with its interval.
//!
//! This is a stratified sample. A family weighs as much as the games that it has in the suite, however many
//! of them were played, so a player who runs out of replies is measured on the same scale.

use std::collections::BTreeMap;

use labyrinth_protocol::Uncertainty;
use pyo3::prelude::*;

use super::family_and_games;
use crate::value_error;

/// A game's family, its cost without luck, and whether it was won.
type Scored = (String, f64, bool);

/// The games of one family.
struct Stratum {
    weight: f64,
    max_steps: u32,
    values: Vec<f64>,
}

/// The mean cost of `own`, or how much more it is than that of `other`, who has the same games in the same
/// order. The second value is the half-width of the 95% interval, unless a family has only one game.
#[pyfunction]
#[pyo3(signature = (own, other=None))]
pub(crate) fn agent_estimate(own: Vec<Scored>, other: Option<Vec<Scored>>) -> PyResult<(f64, Option<f64>)> {
    let mut strata = stratify(&own)?;
    let mut rare_shift = largest_rare_shift(&strata);
    if let Some(other) = other {
        if !own.iter().map(|game| &game.0).eq(other.iter().map(|game| &game.0)) {
            return Err(value_error("a difference needs the same games of both players"));
        }
        let others = stratify(&other)?;
        // As in the arena: between players who each always win or always lose, unseen games favour neither.
        let can_surprise = has_won_and_lost(&own) || has_won_and_lost(&other);
        rare_shift = if can_surprise { rare_shift.max(largest_rare_shift(&others)) } else { 0.0 };
        for (stratum, other) in strata.iter_mut().zip(others) {
            for (value, other_value) in stratum.values.iter_mut().zip(other.values) {
                *value -= other_value;
            }
        }
    }
    let mean = strata.iter().map(|stratum| stratum.weight * stratum.mean()).sum();
    let spread = Uncertainty::sum_of_independent(strata.iter().map(Stratum::uncertainty));
    Ok((mean, Uncertainty { rare_shift, ..spread }.half_width(1)))
}

fn stratify(games: &[Scored]) -> PyResult<Vec<Stratum>> {
    if games.is_empty() {
        return Err(value_error("a mean needs at least one game"));
    }
    let mut by_family = BTreeMap::<&str, Vec<f64>>::new();
    for (family, cost, _) in games {
        by_family.entry(family).or_default().push(*cost);
    }
    let mut strata = Vec::new();
    for (name, values) in by_family {
        let (family, planned_games) = family_and_games(name)?;
        strata.push(Stratum { weight: planned_games as f64, max_steps: family.max_steps(), values });
    }
    let total: f64 = strata.iter().map(|stratum| stratum.weight).sum();
    for stratum in &mut strata {
        stratum.weight /= total;
    }
    Ok(strata)
}

/// Unseen games are counted once, in the family where they would weigh most.
fn largest_rare_shift(strata: &[Stratum]) -> f64 {
    strata.iter().map(Stratum::rare_shift).fold(0.0, f64::max)
}

fn has_won_and_lost(games: &[Scored]) -> bool {
    games.iter().any(|game| game.2) && games.iter().any(|game| !game.2)
}

impl Stratum {
    fn mean(&self) -> f64 {
        self.values.iter().sum::<f64>() / self.values.len() as f64
    }

    /// That of its weighted mean.
    fn uncertainty(&self) -> Uncertainty {
        let (mean, count) = (self.mean(), self.values.len() as f64);
        let squares: f64 = self.values.iter().map(|value| (value - mean).powi(2)).sum();
        Uncertainty::new(self.weight.powi(2) * squares / (count - 1.0).max(1.0) / count, count - 1.0)
    }

    fn rare_shift(&self) -> f64 {
        let games = self.values.len() as u64;
        self.weight * self.uncertainty().allowing_rare_games(self.mean(), games, self.max_steps).rare_shift
    }
}
