//! How unusual the walls of a room are. Only unusual walls can tell one maze from another.

use labyrinth_maze::Direction;

use crate::{Map, RoomId};

/// A context forgets half of its rooms when it has this many.
const MAX_COUNT: f32 = 2000.0;

/// How often each set of walls followed each context: the previous room's walls, and the direction of the step.
#[derive(Clone, Debug)]
pub(super) struct WallCounts(Vec<[f32; 16]>);

impl Default for WallCounts {
    fn default() -> Self {
        Self(vec![[0.5; 16]; CONTEXTS])
    }
}

pub(super) const CONTEXTS: usize = 16 * 4;

pub(super) fn context(previous_walls: u8, step: Direction) -> usize {
    usize::from(previous_walls) * 4 + step as usize
}

/// The context in which `room` was first entered. The start has none.
pub(super) fn entry_context(map: &Map, room: RoomId) -> Option<usize> {
    let back = map.way_back(room)?;
    Some(context(map.walls(map.beyond(room, back)?).bits(), back.opposite()))
}

impl WallCounts {
    pub fn learn(&mut self, map: &Map) {
        for room in map.rooms() {
            let Some(context) = entry_context(map, room) else { continue };
            let counts = &mut self.0[context];
            counts[usize::from(map.walls(room).bits())] += 1.0;
            if counts.iter().sum::<f32>() > MAX_COUNT {
                *counts = counts.map(|count| 0.25 + count / 2.0);
            }
        }
    }

    /// Minus the logarithm of the chance of `room`'s walls in a new maze, given the rooms before it.
    pub fn surprise(&self, map: &Map, room: RoomId) -> f32 {
        let Some(context) = entry_context(map, room) else { return 1.0 };
        let was_seen = |&side: &Direction| {
            map.room_at(map.offset(room).toward(side)).is_some_and(|next| next.index() < room.index())
        };
        let seen_sides =
            Direction::ALL.into_iter().filter(was_seen).fold(0, |bits, side| bits | 1 << side as usize);
        let (walls, counts) = (usize::from(map.walls(room).bits()), &self.0[context]);
        let possible: f32 =
            (0..16).filter(|other| (other ^ walls) & seen_sides == 0).map(|other| counts[other]).sum();
        libm::logf(possible / counts[walls])
    }
}
