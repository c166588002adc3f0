//! An Icarus who learns, within one run, how the mazes are built and where the treasure tends to be.

mod chart;
mod clues;
mod fairness;
mod habits;
mod hunt;
mod levels;
mod lore;
mod outline;
mod routes;
mod sketch;
mod tour;

use std::sync::Arc;

use labyrinth_maze::{Direction, Rng, Seed};

use self::lore::{Lore, MAX_ROOMS};
use self::routes::Routes;
use super::Flavour;
use crate::{Map, Spot, Strategy};

pub(super) const ADAPTIVE: Flavour = Flavour {
    name: "adaptive",
    summary: "Learns from game to game where the treasure tends to be, and looks there first",
    learns: true,
    strategy: || Box::new(Adaptive::default()),
};

#[derive(Clone, Default)]
struct Adaptive {
    /// Shared with clones until one of them learns.
    lore: Arc<Lore>,
    routes: Routes,
    /// Drawn during the game, since learning is given no dice.
    learning_seed: u64,
}

impl Strategy for Adaptive {
    fn choose(&mut self, map: &Map, rng: &mut Rng, way: &mut Vec<Direction>) {
        self.learning_seed = rng.bits();
        let hunting = !self.lore.habits().is_even() && map.rooms().len() <= MAX_ROOMS;
        self.routes.search(map, map.here(), if hunting { u32::MAX } else { 0 });
        let doors = self.routes.doors();
        let likeliest =
            (hunting && doors.len() > 1).then(|| hunt::choose(map, &self.routes, &self.lore, rng));
        let nearest = || doors.first().copied();
        if let Some(door) = likeliest.flatten().or_else(nearest) {
            self.routes.lead(map, door, way);
        }
    }

    fn learn(&mut self, map: &Map, treasure: Option<Spot>) {
        Arc::make_mut(&mut self.lore).learn(map, treasure, &mut Seed::new(self.learning_seed).rng());
    }
}
