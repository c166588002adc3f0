//! The part of Icarus that decides.

use labyrinth_maze::{Direction, Rng};

use crate::{Map, Spot};

/// A way to search a maze. [`Icarus`](crate::Icarus) keeps the map, and asks it where to go.
pub trait Strategy: Send {
    /// A game begins: `map` holds the start room alone.
    fn awake(&mut self, map: &Map) {
        let _ = map;
    }

    /// Fills the empty `way` with moves over known ground, then one step into an unvisited room.
    /// Leaves it empty when no such room is left.
    ///
    /// Between two calls in one game, the map gains exactly that room.
    fn choose(&mut self, map: &Map, rng: &mut Rng, way: &mut Vec<Direction>);

    /// A game is over. The treasure's room, if it was found, is not on the map: its walls are never seen.
    fn learn(&mut self, map: &Map, treasure: Option<Spot>) {
        let _ = (map, treasure);
    }
}

/// A strategy that can be cloned behind a box.
pub(crate) trait CloneStrategy: Strategy {
    fn clone_box(&self) -> Box<dyn CloneStrategy>;
}

impl<S: Strategy + Clone + 'static> CloneStrategy for S {
    fn clone_box(&self) -> Box<dyn CloneStrategy> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn CloneStrategy> {
    fn clone(&self) -> Self {
        (**self).clone_box()
    }
}
