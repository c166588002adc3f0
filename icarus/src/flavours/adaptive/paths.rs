//! Shortest known paths from one room.

use labyrinth_maze::Direction;

use crate::{Map, Offset, RoomId};

/// A door from a visited room into an unvisited one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Door {
    pub room: RoomId,
    pub side: Direction,
    /// The unvisited room.
    pub behind: Offset,
}

/// The door with the lowest cost. Of equal ones, it is the first.
pub(super) fn cheapest(costs: impl Iterator<Item = (Door, f32)>) -> Option<Door> {
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(door, _)| door)
}

/// Which doors a search finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The nearest, and those up to this many steps farther.
    Nearest(u32),
    All,
}

/// A breadth-first search whose cost is the rooms that it reaches, not the size of the map.
#[derive(Clone, Debug, Default)]
pub(super) struct ShortestPaths {
    queue: Vec<RoomId>,
    /// For each room reached: its distance, and the door that leads back toward the origin.
    reached: Vec<Option<(u32, Direction)>>,
    doors: Vec<Door>,
}

impl ShortestPaths {
    pub fn search(&mut self, map: &Map, origin: RoomId, reach: Reach) {
        for room in self.queue.drain(..) {
            self.reached[room.index()] = None;
        }
        self.reached.resize(map.rooms().len(), None);
        self.doors.clear();
        self.queue.push(origin);
        self.reached[origin.index()] = Some((0, Direction::Up));
        let (mut head, mut limit) = (0, u32::MAX);
        while let Some(&room) = self.queue.get(head).filter(|&&room| self.steps(room) <= limit) {
            let steps = self.steps(room);
            for side in map.walls(room).doors().iter() {
                match map.beyond(room, side) {
                    None => {
                        self.doors.push(Door { room, side, behind: map.offset(room).toward(side) });
                        if let Reach::Nearest(slack) = reach {
                            limit = limit.min(steps + slack);
                        }
                    }
                    Some(next) if self.reached[next.index()].is_none() => {
                        self.reached[next.index()] = Some((steps + 1, side.opposite()));
                        self.queue.push(next);
                    }
                    Some(_) => {}
                }
            }
            head += 1;
        }
    }

    /// The doors found, nearest first.
    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// The distance from the origin to `room`.
    pub fn steps(&self, room: RoomId) -> u32 {
        self.reached[room.index()].map_or(u32::MAX, |(steps, _)| steps)
    }

    /// Fills the empty `route` with the moves from the origin through `door`.
    pub fn route_through(&self, map: &Map, door: Door, route: &mut Vec<Direction>) {
        route.push(door.side);
        route.extend(self.path_to_origin(map, door.room).map(|(_, back)| back.opposite()));
        route.reverse();
    }

    /// The distance between each two of `rooms`, row by row, along the paths from the origin.
    pub fn between(&self, map: &Map, rooms: &[RoomId]) -> Vec<f32> {
        let count = rooms.len();
        let mut first_user = vec![None; self.reached.len()];
        // How many steps the paths to two rooms have in common.
        let mut shared = vec![0; count * count];
        for (this, &end) in rooms.iter().enumerate() {
            shared[this * count + this] = self.steps(end);
            let fork = self.path_to_origin(map, end).find_map(|(room, _)| {
                let user = *first_user[room.index()].get_or_insert(this);
                (user != this).then(|| (user, self.steps(room)))
            });
            let Some((user, steps)) = fork else { continue };
            for other in 0..this {
                shared[this * count + other] = steps.min(shared[user * count + other]);
                shared[other * count + this] = shared[this * count + other];
            }
        }
        let pairs = rooms.iter().flat_map(|&from| rooms.iter().map(move |&to| (from, to)));
        pairs.zip(shared).map(|((a, b), both)| (self.steps(a) + self.steps(b) - 2 * both) as f32).collect()
    }

    /// The rooms from `end` up to the origin, which is left out, each with the door to the next.
    fn path_to_origin(&self, map: &Map, end: RoomId) -> impl Iterator<Item = (RoomId, Direction)> {
        let mut room = end;
        std::iter::from_fn(move || {
            let (_, back) = self.reached[room.index()].filter(|&(steps, _)| steps > 0)?;
            let next = map.beyond(room, back)?;
            Some((std::mem::replace(&mut room, next), back))
        })
    }
}
