//! Running totals of what Icarus has seen in this game.

use labyrinth_maze::Direction;

use super::memory::KnownMaze;
use super::size::{SeenRange, include};
use crate::{Map, Offset, RoomId};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sight {
    /// The columns and the rows that are known to exist.
    pub seen_ranges: [SeenRange; 2],
    pub rooms: usize,
    /// The rooms with two doors.
    pub corridors: usize,
    pub loops: usize,
    pub doors: usize,
    /// The sums of the rooms' columns and of their rows.
    pub offset_sums: [i64; 2],
}

impl Sight {
    /// Notes the rooms that are new on the map, and returns them.
    pub fn update(&mut self, map: &Map) -> impl Iterator<Item = RoomId> + use<> {
        let new_rooms = map.rooms().rev().take(map.rooms().len() - self.rooms).rev();
        for room in new_rooms.clone() {
            let offset = map.offset(room);
            self.rooms += 1;
            self.offset_sums[0] += i64::from(offset.x);
            self.offset_sums[1] += i64::from(offset.y);
            self.doors += map.walls(room).doors().len();
            self.corridors += usize::from(map.walls(room).doors().len() == 2);
            for side in map.unexplored(room).iter() {
                let behind = offset.toward(side);
                include(&mut self.seen_ranges, behind, false);
                self.loops += usize::from(known_doors(map, behind) > 1);
            }
            include(&mut self.seen_ranges, offset, true);
        }
        new_rooms
    }

    /// The lines that are known to exist, from this game or from earlier ones in the same maze.
    pub fn ranges(&self, recalled: Option<&KnownMaze>) -> [SeenRange; 2] {
        recalled.map_or(self.seen_ranges, |maze| {
            [0, 1].map(|axis| self.seen_ranges[axis].union(maze.ranges[axis]))
        })
    }
}

/// The doors that lead from visited rooms to `offset`.
pub(super) fn known_doors(map: &Map, offset: Offset) -> usize {
    let is_door = |&side: &Direction| {
        map.room_at(offset.toward(side)).is_some_and(|room| !map.walls(room).has(side.opposite()))
    };
    Direction::ALL.into_iter().filter(is_door).count()
}
