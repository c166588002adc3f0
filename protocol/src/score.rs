//! Adding up games.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::Uncertainty;

/// The result of a run of games, in which an unsolved game costs the step limit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Score {
    /// The games begun.
    pub games: u64,
    /// The games in which the treasure was found.
    pub solved: u64,
    /// The mean cost in steps. Null without a game.
    pub mean: Option<f64>,
    /// The half-width of the mean's 95% interval. Null without two games.
    pub ci95: Option<f64>,
}

/// Running totals of games. They are whole numbers, so the order of adding does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    games: u64,
    solved: u64,
    solved_steps: u64,
    cost: u64,
    squared_cost: u128,
    /// The highest cost of a lost game.
    max_loss: u32,
}

impl Tally {
    /// One game, won in `steps`.
    pub fn won(steps: u32) -> Self {
        Self { solved: 1, solved_steps: steps.into(), max_loss: 0, ..Self::lost(steps) }
    }

    /// One game that was unsolved or abandoned.
    pub fn lost(max_steps: u32) -> Self {
        Self {
            games: 1,
            cost: max_steps.into(),
            squared_cost: u128::from(max_steps).pow(2),
            max_loss: max_steps,
            ..Self::default()
        }
    }

    /// The number of games.
    pub const fn games(&self) -> u64 {
        self.games
    }

    /// The number of games in which the treasure was found.
    pub const fn solved(&self) -> u64 {
        self.solved
    }

    /// The mean of 2015: over solved games only, and rounded down.
    pub fn mean_when_solved(&self) -> u64 {
        self.solved_steps.checked_div(self.solved).unwrap_or(0)
    }

    /// The mean over all games, with its interval.
    pub fn score(&self) -> Score {
        let count = self.games as f64;
        let spread = u128::from(self.games) * self.squared_cost - u128::from(self.cost).pow(2);
        let mean = self.cost as f64 / count;
        let mut uncertainty = Uncertainty::new(spread as f64 / (count * count * (count - 1.0)), count - 1.0);
        if self.max_loss > 0 {
            uncertainty = uncertainty.allowing_rare_games(mean, self.games, self.max_loss);
        }
        Score {
            games: self.games,
            solved: self.solved,
            mean: (self.games > 0).then_some(mean),
            ci95: uncertainty.half_width(1),
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.solved += other.solved;
        self.solved_steps += other.solved_steps;
        self.cost += other.cost;
        self.squared_cost += other.squared_cost;
        self.max_loss = self.max_loss.max(other.max_loss);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_game_costs_the_limit_in_the_honest_mean_only() {
        let mut tally = Tally::won(10);
        tally += Tally::won(21);
        tally += Tally::lost(500);
        let score = tally.score();
        assert_eq!((score.games, score.solved, score.mean), (3, 2, Some(177.0)));
        assert!((score.ci95.unwrap() - 785.2).abs() < 0.1, "{score:?}");
        assert_eq!(tally.mean_when_solved(), 15);
    }

    #[test]
    fn a_run_of_only_losses_still_has_an_interval() {
        let mut tally = Tally::default();
        (0..20).for_each(|_| tally += Tally::lost(20));
        assert!((tally.score().ci95.unwrap() - 3.39).abs() < 0.01, "{:?}", tally.score());
    }

    #[test]
    fn too_few_games_give_no_figure() {
        assert_eq!(Tally::default().score().mean, None);
        assert_eq!(Tally::default().score().ci95, None);
        assert_eq!(Tally::won(3).score().ci95, None);
    }
}
