//! An Icarus who learns, within one run, how the mazes are built and where the treasure tends to be.
//!
//! `model` holds what he has learnt: the `size` of the mazes, the `placement` of the treasure, and a `memory` of
//! whole mazes. How he chooses his next door depends on what it shows:
//!
//! | | Hardly a loop | Loops |
//! | --- | --- | --- |
//! | Fair placement | `uniform` | `loops`, `prices` and `lookahead`; `uniform` in a hall |
//! | A habit | `biased`, by `flow` or by `searches` | `attraction` |
//!
//! "Odds" are relative chances: only their ratios matter.

mod attraction;
mod biased;
mod current_game;
mod flow;
mod forecast;
mod grid;
mod histogram;
mod lookahead;
mod loops;
mod memory;
mod model;
mod path_model;
mod paths;
mod placement;
mod prices;
mod region;
mod regression;
mod sample;
mod search_order;
mod searches;
mod sight;
mod size;
mod snapshot;
mod training;
mod treasure_map;
mod uniform;
mod wall_stats;

use std::sync::Arc;

use labyrinth_maze::{Direction, Rng, Seed};

use self::biased::Planner;
use self::current_game::CurrentGame;
use self::flow::Flow;
use self::forecast::Forecast;
use self::loops::Surroundings;
use self::model::Model;
use self::paths::{Door, Reach, ShortestPaths, cheapest};
pub use self::prices::Prices;
use self::size::{MAX_ROOMS, area};
use self::snapshot::Snapshot;
use super::Flavour;
use crate::{Map, Offset, Strategy};

pub(super) const ADAPTIVE: Flavour = Flavour {
    name: "adaptive",
    summary: "Learns over the games where the treasure tends to be, and looks there first",
    learns: true,
    strategy: || Box::new(Adaptive::default()),
};

/// From this many loops per room on, he plans for loops in a fair game, and when there is a habit.
const LOOPS_IF_FAIR: f32 = 0.03;
const LOOPS_IF_BIASED: f32 = 0.05;
/// The same for looking ahead.
const LOOPS_TO_LOOK_AHEAD: f32 = 0.06;
/// A maze with more doors per room is a hall.
const HALL_DOORS: f32 = 2.9;
/// Below this [spread](Forecast::spread), samples are too noisy.
const MIN_SAMPLED_SPREAD: f32 = 0.15;
/// The search order treats every branch as a dead end. So the door of a fair game is favoured by this many
/// steps for each loop per room.
const HEAD_START_PER_LOOP: f32 = 60.0;
/// The most doors whose attraction is worked out.
const MAX_ATTRACTED_DOORS: usize = 16;

#[derive(Clone, Default)]
struct Adaptive {
    /// Shared with clones until one of them learns.
    model: Arc<Model>,
    prices: Prices,
    paths: ShortestPaths,
    game: CurrentGame,
    flow: Flow,
    /// Drawn during the game, since `learn` gets no random generator.
    learning_seed: u64,
}

impl Prices {
    /// The strategy of the adaptive flavour, with these prices in place of its own.
    pub fn strategy(self) -> impl Strategy + Clone {
        Adaptive { prices: self, ..Adaptive::default() }
    }
}

impl Adaptive {
    /// The door that he would take if placement were fair.
    fn choose_uniform(&mut self, map: &Map, rng: &mut Rng) -> Option<Door> {
        let walls = self.model.wall_stats.blend(&self.game.sight);
        let is_braided =
            walls.loops > LOOPS_IF_FAIR && walls.doors < HALL_DOORS && !uniform::runs_straight(map);
        // Until this maze has shown a loop it may have none, and then only a nearest door is right.
        let may_go_farther = is_braided && self.game.sight.loops > 0;
        self.paths.search(map, map.here(), Reach::Nearest(if may_go_farther { loops::SLACK } else { 0 }));
        if let (&[only], false) = (self.paths.doors(), may_go_farther) {
            return Some(only);
        }
        let bounds = self.game.bounds(&self.model.axes);
        if !is_braided {
            return uniform::choose(map, self.paths.doors(), bounds);
        }
        let (sight, recalled) = (&self.game.sight, self.game.recognition.recalled());
        let surroundings = Surroundings { map, sight, bounds, recalled, loops_per_room: walls.loops };
        let prices = self.prices.at(surroundings.stage());
        let cost = |&door: &Door| {
            (door, prices::cost(&surroundings.features(door, self.paths.steps(door.room)), &prices))
        };
        let door = cheapest(self.paths.doors().iter().map(cost))?;
        let looks_ahead = may_go_farther
            && walls.loops > LOOPS_TO_LOOK_AHEAD
            && area(bounds) <= lookahead::MAX_ROOMS
            && self.model.placement.is_uniform();
        if !looks_ahead {
            return Some(door);
        }
        self.paths.search(map, map.here(), Reach::All);
        Some(lookahead::choose(&surroundings, &self.paths, door, rng))
    }

    /// The door that the habit suggests, if he knows of one and the maze is not too large.
    fn choose_biased(&mut self, map: &Map, uniform_door: Door, rng: &mut Rng) -> Option<Door> {
        if self.model.placement.is_uniform() || map.rooms().len() > MAX_ROOMS {
            return None;
        }
        self.paths.search(map, map.here(), Reach::All);
        let CurrentGame { sight, recognition, chances, history, .. } = &mut self.game;
        let snapshot = Snapshot::new(map, self.paths.doors(), sight, recognition.recalled());
        if snapshot.doors.len() < 2 {
            return None;
        }
        let walls = self.model.wall_stats.blend(sight);
        let forecast = Forecast::new(&self.model, &snapshot, walls.winding(), chances, rng)?;
        if walls.loops >= LOOPS_IF_BIASED {
            let doors = &snapshot.doors[..snapshot.doors.len().min(MAX_ATTRACTED_DOORS)];
            let attractions = attraction::of_doors(&forecast, doors, rng);
            return cheapest(doors.iter().zip(attractions).map(|(&door, attraction)| {
                // The more even the odds, the more it matters to leave no rooms behind.
                let head_start = if door.behind == uniform_door.behind { forecast.spread } else { 0.0 };
                (door, self.paths.steps(door.room) as f32 - head_start - attraction)
            }));
        }
        let head_start = HEAD_START_PER_LOOP * walls.loops * forecast.spread;
        let planner = Planner { map, paths: &self.paths, forecast: &forecast, uniform_door, head_start };
        if forecast.spread < MIN_SAMPLED_SPREAD && !forecast.needs_samples() && snapshot.recalled.is_none() {
            planner.choose_by_flow(&mut self.flow)
        } else {
            planner.choose_by_samples(&self.model.path_model, history, rng)
        }
    }
}

impl Strategy for Adaptive {
    fn awake(&mut self, _: &Map) {
        self.game = CurrentGame::default();
        self.flow = Flow::default();
    }

    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
        self.learning_seed = rng.bits();
        self.game.update(&self.model.memory, map);
        let Some(uniform_door) = self.choose_uniform(map, rng) else { return };
        let door = self.choose_biased(map, uniform_door, rng).unwrap_or(uniform_door);
        self.paths.route_through(map, door, route);
    }

    fn learn(&mut self, map: &Map, treasure: Option<Offset>) {
        let mut game = std::mem::take(&mut self.game);
        game.update(&self.model.memory, map);
        let rng = &mut Seed::new(self.learning_seed).rng();
        Arc::make_mut(&mut self.model).learn(map, &mut game, treasure, rng);
    }
}
