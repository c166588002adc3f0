//! The part of Icarus that decides.

use dyn_clone::DynClone;
use labyrinth_maze::{Direction, Rng};

use crate::{Map, Offset};

/// How to search a maze. [`Icarus`](crate::Icarus) keeps the map, and asks it where to go.
pub trait Strategy: Send {
    /// A game begins: `map` holds the start room alone.
    fn awake(&mut self, map: &Map) {
        let _ = map;
    }

    /// Fills the empty `route` with moves through visited rooms, then one step into an unvisited room.
    /// Leaves it empty when no such room is left.
    ///
    /// Between two calls in one game, the map gains exactly that room.
    fn choose(&mut self, map: &Map, rng: &mut Rng, route: &mut Vec<Direction>);

    /// A game is over. The treasure's room, if it was found, is not on the map: its walls are never seen.
    fn learn(&mut self, map: &Map, treasure: Option<Offset>) {
        let _ = (map, treasure);
    }
}

/// A strategy that can be cloned behind a box.
pub(crate) trait CloneStrategy: Strategy + DynClone {}

impl<S: Strategy + Clone> CloneStrategy for S {}

dyn_clone::clone_trait_object!(CloneStrategy);
