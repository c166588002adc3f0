//! An Icarus who learns, within one run, how the mazes are built and where the treasure tends to be.
//!
//! `lore` holds what he has learnt. While it shows no bias he chooses by `sweep`, and otherwise by `hunt`.

mod chart;
mod clues;
mod examples;
mod habits;
mod hunt;
mod levels;
mod logit;
mod lore;
mod outline;
mod routes;
mod signs;
mod sketch;
mod sweep;
mod texture;
mod tour;

use std::sync::Arc;

use labyrinth_maze::{Direction, Rng, Seed};

use self::lore::{Lore, MAX_ROOMS};
use self::outline::Span;
use self::routes::{Door, Reach, Routes};
use self::signs::Trail;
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
    lore: Arc<Lore>,
    routes: Routes,
    trail: Trail,
    spans: [Span; 2],
    /// Drawn during the game, since learning is given no dice.
    learning_seed: u64,
}

impl Adaptive {
    /// Takes in the room that Icarus has just discovered.
    fn note(&mut self, map: &Map) {
        let (room, spot) = (map.here(), map.offset(map.here()));
        let unexplored = map.unexplored(room);
        for (spot, visited) in unexplored.iter().map(|side| (spot.toward(side), false)).chain([(spot, true)])
        {
            self.spans[0].include(spot.x, visited);
            self.spans[1].include(spot.y, visited);
        }
    }

    fn hunt(&mut self, map: &Map, sweep: Door, rng: &mut Rng) -> Option<Door> {
        if self.lore.habits().is_even() || map.rooms().len() > MAX_ROOMS {
            return None;
        }
        self.routes.search(map, map.here(), Reach::All);
        hunt::choose(map, &self.routes, &self.lore, &mut self.trail, sweep, rng)
    }

    fn sweep(&mut self, map: &Map) -> Option<Door> {
        self.routes.search(map, map.here(), Reach::Nearest);
        match self.routes.doors() {
            &[only] => Some(only),
            nearest => sweep::choose(map, nearest, &self.lore.bounds(self.spans)),
        }
    }
}

impl Strategy for Adaptive {
    fn awake(&mut self, _: &Map) {
        (self.trail, self.spans) = Default::default();
    }

    fn choose(&mut self, map: &Map, rng: &mut Rng, way: &mut Vec<Direction>) {
        self.learning_seed = rng.bits();
        self.note(map);
        let Some(sweep) = self.sweep(map) else { return };
        let door = self.hunt(map, sweep, rng).unwrap_or(sweep);
        self.routes.lead(map, door, way);
    }

    fn learn(&mut self, map: &Map, treasure: Option<Offset>) {
        Arc::make_mut(&mut self.lore).learn(
            map,
            &std::mem::take(&mut self.trail),
            treasure,
            &mut Seed::new(self.learning_seed).rng(),
        );
    }
}
