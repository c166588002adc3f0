//! From a house score to points: piecewise linear interpolation between baselines.

use std::collections::BTreeMap;

use labyrinth_daedalus::GameSettings;
use labyrinth_icarus::Flavour;
use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use super::CourseError;
use crate::ranking::Standing;

/// The name of the baseline that plays as the code of `arena new` does.
const STARTER: &str = "starter";
const STARTER_FLAVOUR: &str = "classicmostlyright";
const STARTER_MAZE: &str = "backtrack";
/// A score that is this many times worse than the lowest baseline's earns nothing.
const ZERO_FACTOR: f64 = 2.0;
const MAX_OUT_OF: f64 = 1e6;

/// The mean steps of an entry against the organiser's own opponents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HouseScore {
    /// The plain average over those opponents.
    pub mean: f64,
    /// The half-width of its 95% interval. A single game has none.
    pub ci95: Option<f64>,
}

impl HouseScore {
    /// The house score of an entry, once it has met all of the organiser's opponents.
    pub fn of(standing: &Standing) -> Option<Self> {
        Some(Self { mean: standing.house_mean?, ci95: standing.house_ci95 })
    }
}

/// The name of the suite on which [`standard_score`] was measured.
pub const STANDARD_SUITE: &str = "standard-1";

/// What a built-in Icarus scores on [`STANDARD_SUITE`], as the mean of the seeds 1 to 8.
/// It is known for the two baselines of the default [`Scale`].
pub fn standard_score(builtin: &str) -> Option<HouseScore> {
    match builtin {
        STARTER_FLAVOUR => Some(HouseScore { mean: 63.5, ci95: Some(0.2) }),
        "adaptive" => Some(HouseScore { mean: 51.2, ci95: Some(0.2) }),
        _ => None,
    }
}

/// A number of points, with how much luck could have changed it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Points {
    /// The points, from 0 to the scale's `out_of`.
    pub value: f64,
    /// The half-width of their 95% interval, if the scores have one.
    pub ci95: Option<f64>,
}

/// Says what a house score is worth. Each baseline is a built-in, or `starter`, with the percentage that it earns.
///
/// Between two baselines, points lie on a straight line. Nobody earns more than the highest baseline. Below the
/// lowest they fall on a line to 0, which an Icarus reaches at twice its steps and a Daedalus at half of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scale {
    /// Full marks. The default is 100.
    pub out_of: f64,
    /// The baselines for bots. By default `starter` earns 60% and `adaptive` 100%.
    pub icarus: BTreeMap<String, f64>,
    /// The baselines for maze builders. By default `starter` earns 60% and `hardest` 100%.
    pub daedalus: BTreeMap<String, f64>,
}

impl Default for Scale {
    fn default() -> Self {
        let up_to = |best: &str| [(STARTER.to_owned(), 60.0), (best.to_owned(), 100.0)].into();
        Self { out_of: 100.0, icarus: up_to("adaptive"), daedalus: up_to("hardest") }
    }
}

/// A point that the scale passes through.
struct Knot {
    /// More is better, for both roles.
    merit: f64,
    ci95: Option<f64>,
    points: f64,
}

impl Scale {
    /// Refuses numbers that are out of range, and baselines that are unknown or earn the same.
    pub fn check(&self) -> Result<(), CourseError> {
        if !(self.out_of > 0.0 && self.out_of <= MAX_OUT_OF) {
            return Err(CourseError::new(format!("out_of must be above 0, and at most {MAX_OUT_OF}")));
        }
        for role in Role::BOTH {
            let baselines = self.baselines(role);
            if baselines.is_empty() {
                return Err(CourseError::new(format!("the scale of an {role} needs a baseline")));
            }
            for &(name, percent) in &baselines {
                if !(0.0..=100.0).contains(&percent) {
                    return Err(CourseError::new(format!("{name:?} must earn from 0 to 100 percent")));
                }
                check_builtin(role, Self::builtin(role, name))?;
            }
            if let Some(pair) = baselines.windows(2).find(|pair| pair[0].1 == pair[1].1) {
                let (one, other) = (pair[0].0, pair[1].0);
                return Err(CourseError::new(format!("{one:?} and {other:?} earn the same: leave one out")));
            }
        }
        Ok(())
    }

    /// The names and percentages of the baselines for `role`, the lowest first.
    pub fn baselines(&self, role: Role) -> Vec<(&str, f64)> {
        let (own, _) = role.pair(&self.icarus, &self.daedalus);
        let mut baselines: Vec<_> = own.iter().map(|(name, &percent)| (name.as_str(), percent)).collect();
        baselines.sort_by(|one, other| one.1.total_cmp(&other.1));
        baselines
    }

    /// The flavour or maze that the baseline `name` stands for.
    pub fn builtin(role: Role, name: &str) -> &str {
        if name == STARTER { role.pair(STARTER_FLAVOUR, STARTER_MAZE).0 } else { name }
    }

    /// The flavours or mazes whose house scores [`points`](Self::points) needs for `role`.
    pub fn builtins(&self, role: Role) -> Vec<&str> {
        self.baselines(role).into_iter().map(|(name, _)| Self::builtin(role, name)).collect()
    }

    /// What the house score `own` earns. `of_builtin` gives the house score of each of the [`builtins`](Self::builtins).
    ///
    /// The interval treats the luck of the entry and of the baselines as independent. On the same mazes some of
    /// it cancels, so the interval errs on the wide side. It is an error if a baseline has no score, or if one
    /// that earns more did not score better.
    pub fn points(
        &self,
        role: Role,
        own: HouseScore,
        of_builtin: impl Fn(&str) -> Option<HouseScore>,
    ) -> Result<Points, CourseError> {
        let knots = self.knots(role, of_builtin)?;
        let merit = merit(role, own.mean);
        let points_at = |merit| interpolate(&knots, merit, |knot| knot.points);
        let value = points_at(merit);
        let mut ci95 = None;
        if let Some(own) = own.ci95.filter(|_| knots.iter().all(|knot| knot.ci95.is_some())) {
            let steps = own.hypot(interpolate(&knots, merit, |knot| knot.ci95.unwrap_or_default()));
            ci95 = Some((points_at(merit + steps) - value).max(value - points_at(merit - steps)));
        }
        Ok(Points { value, ci95 })
    }

    /// Such as "starter earns 60% with 63.50 steps, and adaptive earns 100% with 51.20 steps".
    pub fn describe(&self, role: Role, of_builtin: impl Fn(&str) -> Option<HouseScore>) -> String {
        let mut parts = Vec::new();
        for (name, percent) in self.baselines(role) {
            if let Some(score) = of_builtin(Self::builtin(role, name)) {
                parts.push(format!("{name} earns {percent}% with {:.2} steps", score.mean));
            }
        }
        parts.join(", and ")
    }

    /// The point of no marks, and then the baselines from the lowest up.
    fn knots(
        &self,
        role: Role,
        of_builtin: impl Fn(&str) -> Option<HouseScore>,
    ) -> Result<Vec<Knot>, CourseError> {
        let (mut knots, mut lower) = (Vec::new(), None);
        for (name, percent) in self.baselines(role) {
            let score = of_builtin(Self::builtin(role, name))
                .ok_or_else(|| CourseError::new(format!("the baseline {name:?} has no house score")))?;
            match lower.replace((name, score.mean)) {
                None => {
                    let steps = score.mean * role.pair(ZERO_FACTOR, 1.0 / ZERO_FACTOR).0;
                    knots.push(Knot { merit: merit(role, steps), ci95: score.ci95, points: 0.0 });
                }
                Some((lower, steps)) if merit(role, score.mean) <= merit(role, steps) => {
                    return Err(CourseError::new(format!(
                        "the baseline {name:?} ({:.2} steps) is no better than {lower:?} ({steps:.2}) here: \
                         choose other baselines, other mazes or more games",
                        score.mean
                    )));
                }
                Some(_) => {}
            }
            let points = percent * self.out_of / 100.0;
            knots.push(Knot { merit: merit(role, score.mean), ci95: score.ci95, points });
        }
        Ok(knots)
    }
}

fn check_builtin(role: Role, name: &str) -> Result<(), CourseError> {
    match role {
        Role::Icarus => name.parse::<Flavour>().map(drop).map_err(CourseError::new),
        Role::Daedalus => GameSettings::new(name.parse().map_err(CourseError::new)?, 15, 10)
            .map(drop)
            .map_err(CourseError::new),
    }
}

fn merit(role: Role, steps: f64) -> f64 {
    role.pair(-steps, steps).0
}

/// The `value` of the knots at `merit`. Beyond the first and the last knot it stays level.
fn interpolate(knots: &[Knot], merit: f64, value: impl Fn(&Knot) -> f64) -> f64 {
    for (lower, upper) in knots.iter().zip(knots.iter().skip(1)) {
        if merit < upper.merit {
            let share = ((merit - lower.merit) / (upper.merit - lower.merit)).max(0.0);
            return value(lower) + share * (value(upper) - value(lower));
        }
    }
    knots.last().map_or(0.0, value)
}
