//! What an opponent scores on one kind of maze, with the luck of the hiding place taken out.
//!
//! The treasure only cuts a search short, at a room that the player can't foresee. So every game
//! shows how long his 1st, 2nd, … new room takes and how often he gets no further, and the mean
//! over all hiding places follows from those rates, as in a life table.

use labyrinth_maze::Size;

use super::trail::Trail;

/// The search is cut into this many stages, each with rates of its own.
const STAGES: usize = 16;
/// The doubt about the pace after one maze's worth of rooms, as a share of it.
const PACE_DOUBT: f64 = 0.07;
/// The doubt about how many games are lost outright, in games.
const LOSS_DOUBT: f64 = 0.8;
/// The hope for an untried maze, as a share of the step limit. Above it, a trial has little to gain.
const UNTRIED_HOPE: f64 = 0.9;

#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    rooms: f32,
    steps: f32,
    traps: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Forecast {
    /// Empty until the first game, since most kinds are never played.
    stages: Vec<Counts>,
    mazes_explored: f64,
    games: f64,
}

impl Forecast {
    pub(super) fn add(&mut self, trail: &Trail, size: Size) {
        self.stages.resize(STAGES, Counts::default());
        let places = size.area() - 1;
        for (rank, &steps) in trail.paces.iter().enumerate() {
            let stage = &mut self.stages[rank * STAGES / places];
            stage.rooms += 1.0;
            stage.steps += steps as f32;
        }
        if trail.trapped {
            self.stages[trail.paces.len() * STAGES / places].traps += 1.0;
        }
        self.games += 1.0;
        self.mazes_explored += trail.paces.len() as f64 / places as f64;
    }

    pub(super) const fn mazes_explored(&self) -> f64 {
        self.mazes_explored
    }

    /// The mean cost of a game, erring upward by `optimism` standard errors.
    pub(super) fn hopeful_cost(&self, size: Size, max_steps: u32, gets_trapped: bool, optimism: f64) -> f64 {
        let (places, limit) = (size.area() - 1, f64::from(max_steps));
        if self.mazes_explored == 0.0 {
            return UNTRIED_HOPE * limit;
        }
        let total =
            |count: fn(&Counts) -> f32| self.stages.iter().map(|stage| f64::from(count(stage))).sum::<f64>();
        let (rooms, steps, traps) =
            (total(|each| each.rooms), total(|each| each.steps), total(|each| each.traps));
        let slower = 1.0 + optimism * PACE_DOUBT / self.mazes_explored.sqrt();
        let unseen_traps = if gets_trapped { optimism * (traps + 1.0).sqrt() / (rooms + traps) } else { 0.0 };

        let (mut going, mut walked, mut cost) = (1.0, 0.0, 0.0);
        for rank in 0..places {
            let stage = self.stages[rank * STAGES / places];
            // One room at the overall rates stands in for a stage that no game has reached.
            let seen = f64::from(stage.rooms) + 1.0;
            let trapped =
                (f64::from(stage.traps) + traps / (rooms + traps)) / (seen + f64::from(stage.traps));
            going *= (1.0 - trapped - unseen_traps).max(0.0);
            walked += slower * (f64::from(stage.steps) + steps / rooms) / seen;
            cost += going * walked.min(limit) + (1.0 - going) * limit;
        }
        // Traps come by the game, not by the room: a few long games can hide that most end at once.
        let unseen_losses = if gets_trapped { (LOSS_DOUBT * optimism / self.games).min(1.0) } else { 0.0 };
        (1.0 - unseen_losses) * cost / places as f64 + unseen_losses * limit
    }
}
