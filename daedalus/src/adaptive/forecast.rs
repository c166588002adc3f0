//! What an opponent scores on one kind of maze, with the luck of the hiding place taken out.
//!
//! The treasure only ends a search early, at a room that the player can't foresee. So every game shows
//! how many steps his 1st, 2nd, … new room takes, and how often he loses the game there. The mean cost
//! over all hiding places follows from those rates, as in survival analysis.

use labyrinth_maze::Size;

use super::observation::Observation;

/// The search is cut into this many stages, each with rates of its own.
const STAGES: usize = 16;
/// The relative standard error of the steps per room, after one whole maze is explored.
const STEPS_UNCERTAINTY: f64 = 0.07;
/// The standard error of the number of lost games.
const LOSS_UNCERTAINTY: f64 = 0.8;
/// The cost assumed for an untried maze, as a share of the step limit. If another maze costs more
/// already, a trial has little to gain.
const UNTRIED_COST: f64 = 0.9;

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    rooms: f32,
    steps: f32,
    losses: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Forecast {
    /// Empty until the first game, since most kinds are never played.
    stages: Vec<Counts>,
    mazes_explored: f64,
    games: f64,
}

impl Forecast {
    pub(super) fn add(&mut self, observation: &Observation, size: Size) {
        self.stages.resize(STAGES, Counts::default());
        let places = size.area() - 1;
        for (rank, &steps) in observation.steps_per_room.iter().enumerate() {
            let stage = &mut self.stages[rank * STAGES / places];
            stage.rooms += 1.0;
            stage.steps += steps as f32;
        }
        if observation.lost {
            self.stages[observation.steps_per_room.len() * STAGES / places].losses += 1.0;
        }
        self.games += 1.0;
        self.mazes_explored += observation.steps_per_room.len() as f64 / places as f64;
    }

    pub(super) const fn mazes_explored(&self) -> f64 {
        self.mazes_explored
    }

    /// The mean cost of a game, plus `optimism` standard errors.
    pub(super) fn optimistic_cost(&self, size: Size, max_steps: u32, has_lost: bool, optimism: f64) -> f64 {
        let (places, limit) = (size.area() - 1, f64::from(max_steps));
        if self.mazes_explored == 0.0 {
            return UNTRIED_COST * limit;
        }
        let total =
            |count: fn(&Counts) -> f32| self.stages.iter().map(|stage| f64::from(count(stage))).sum::<f64>();
        let (rooms, steps, losses) =
            (total(|each| each.rooms), total(|each| each.steps), total(|each| each.losses));
        let slower = 1.0 + optimism * STEPS_UNCERTAINTY / self.mazes_explored.sqrt();
        let unseen_loss_rate =
            if has_lost { optimism * (losses + 1.0).sqrt() / (rooms + losses) } else { 0.0 };

        let (mut still_playing, mut walked, mut cost) = (1.0, 0.0, 0.0);
        for rank in 0..places {
            let stage = self.stages[rank * STAGES / places];
            // Each stage gets one extra room at the overall rates, in case no game has reached it.
            let seen = f64::from(stage.rooms) + 1.0;
            let lost =
                (f64::from(stage.losses) + losses / (rooms + losses)) / (seen + f64::from(stage.losses));
            still_playing *= (1.0 - lost - unseen_loss_rate).max(0.0);
            walked += slower * (f64::from(stage.steps) + steps / rooms) / seen;
            cost += still_playing * walked.min(limit) + (1.0 - still_playing) * limit;
        }
        // Losses are also uncertain per game: a few long games can hide that most are lost early.
        let unseen_lost_games =
            if has_lost { (LOSS_UNCERTAINTY * optimism / self.games).min(1.0) } else { 0.0 };
        (1.0 - unseen_lost_games) * cost / places as f64 + unseen_lost_games * limit
    }
}
