//! An Icarus who learns, within one run, how the mazes are built and where the treasure tends to be.
//!
//! `model` holds what he has learnt. While it shows no bias, `uniform` chooses his next door, and
//! otherwise `biased` does. To judge the unseen part of a maze, he draws random samples of it (`sample`).
//!
//! "Odds" are relative chances: only their ratios matter.

mod biased;
mod features;
mod histogram;
mod model;
mod path_model;
mod paths;
mod placement;
mod regression;
mod sample;
mod search_order;
mod size;
mod snapshot;
mod training;
mod uniform;
mod wall_stats;

use std::sync::Arc;

use labyrinth_maze::{Direction, Rng, Seed};

use self::model::{MAX_ROOMS, Model};
use self::path_model::PathHistory;
use self::paths::{Door, Reach, ShortestPaths};
use self::size::SeenRange;
use super::Flavour;
use crate::{Map, Offset, Strategy};

pub(super) const ADAPTIVE: Flavour = Flavour {
    name: "adaptive",
    summary: "Learns over the games where the treasure tends to be, and looks there first",
    learns: true,
    strategy: || Box::new(Adaptive::default()),
};

#[derive(Clone, Default)]
struct Adaptive {
    /// Shared with clones until one of them learns.
    model: Arc<Model>,
    paths: ShortestPaths,
    history: PathHistory,
    seen_ranges: [SeenRange; 2],
    /// Drawn during the game, since `learn` gets no random generator.
    learning_seed: u64,
}

impl Adaptive {
    /// Notes the room that Icarus has just discovered.
    fn add_room(&mut self, map: &Map) {
        let (room, offset) = (map.here(), map.offset(map.here()));
        let unexplored = map.unexplored(room);
        for (offset, visited) in
            unexplored.iter().map(|side| (offset.toward(side), false)).chain([(offset, true)])
        {
            self.seen_ranges[0].include(offset.x, visited);
            self.seen_ranges[1].include(offset.y, visited);
        }
    }

    fn choose_biased(&mut self, map: &Map, uniform_door: Door, rng: &mut Rng) -> Option<Door> {
        if self.model.placement().is_uniform() || map.rooms().len() > MAX_ROOMS {
            return None;
        }
        self.paths.search(map, map.here(), Reach::All);
        biased::choose(map, &self.paths, &self.model, &mut self.history, uniform_door, rng)
    }

    fn choose_uniform(&mut self, map: &Map) -> Option<Door> {
        self.paths.search(map, map.here(), Reach::Nearest);
        match self.paths.doors() {
            &[only] => Some(only),
            nearest => uniform::choose(map, nearest, &self.model.bounds(self.seen_ranges)),
        }
    }
}

impl Strategy for Adaptive {
    fn awake(&mut self, _: &Map) {
        (self.history, self.seen_ranges) = Default::default();
    }

    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>) {
        self.learning_seed = rng.bits();
        self.add_room(map);
        let Some(uniform_door) = self.choose_uniform(map) else { return };
        let door = self.choose_biased(map, uniform_door, rng).unwrap_or(uniform_door);
        self.paths.route_through(map, door, route);
    }

    fn learn(&mut self, map: &Map, treasure: Option<Offset>) {
        Arc::make_mut(&mut self.model).learn(
            map,
            &std::mem::take(&mut self.history),
            treasure,
            &mut Seed::new(self.learning_seed).rng(),
        );
    }
}
