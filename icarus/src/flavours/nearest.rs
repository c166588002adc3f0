//! The shortest known route to a room with an unexplored door.

use labyrinth_maze::Direction;

use crate::{Map, RoomId};

/// A breadth-first search whose cost is the rooms that it reaches, not the size of the map.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearest {
    queue: Vec<RoomId>,
    /// For each room, the step by which the running search reached it.
    reached_by: Vec<Option<Direction>>,
}

impl Nearest {
    /// Appends the moves to `route`, and returns the room at its end.
    pub(super) fn find(&mut self, map: &Map, route: &mut Vec<Direction>) -> Option<RoomId> {
        self.reached_by.resize(map.rooms().len(), None);
        let found = self.search(map);
        let known = route.len();
        let mut room = found;
        while let Some(step) = room.and_then(|room| self.reached_by[room.index()]) {
            route.push(step);
            room = room.and_then(|room| map.beyond(room, step.opposite()));
        }
        route[known..].reverse();
        for room in self.queue.drain(..) {
            self.reached_by[room.index()] = None;
        }
        found
    }

    fn search(&mut self, map: &Map) -> Option<RoomId> {
        self.queue.push(map.here());
        let mut head = 0;
        while let Some(&room) = self.queue.get(head) {
            if !map.unexplored(room).is_empty() {
                return Some(room);
            }
            for door in map.walls(room).doors().iter() {
                let next = map.beyond(room, door)?;
                if next != map.here() && self.reached_by[next.index()].is_none() {
                    self.reached_by[next.index()] = Some(door);
                    self.queue.push(next);
                }
            }
            head += 1;
        }
        None
    }
}
