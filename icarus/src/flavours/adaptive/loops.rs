//! What each door costs in a fair maze with loops, judging by the unvisited rooms behind it.
//!
//! A room that Icarus passes now may need a long walk later, but a detour now delays all rooms that are left.
//! So each property of a door has a price, and he takes the cheapest door. The prices were fitted by policy
//! gradient (REINFORCE), on all-rooms walks of 15×10 mazes with a braid from 0.25 to 1.

use labyrinth_maze::Direction;

use super::grid::{offsets, plus};
use super::memory::KnownMaze;
use super::paths::Door;
use super::sight::{Sight, known_doors};
use super::size::{Extent, Rectangle, area};
use crate::{Map, Offset};

/// A door is considered if it is at most this many steps farther than the nearest.
pub(super) const SLACK: u32 = 3;
/// Unvisited rooms that hang together are a pocket if they are fewer than this.
const LARGE: usize = 14;
/// Longer ways out of a pocket count as this many steps.
const FAR: u32 = 8;
/// The most loops per room for which the prices were fitted.
const MAX_FITTED_LOOPS: f32 = 0.3;

/// At the beginning of a game, at its end, and what each 0.1 loops per room above 0.2 add.
type Price = [f32; 3];

pub(super) struct Surroundings<'a> {
    pub map: &'a Map,
    pub sight: &'a Sight,
    /// The rooms that probably exist.
    pub bounds: Rectangle,
    pub recalled: Option<&'a KnownMaze>,
    pub loops_per_room: f32,
}

impl Surroundings<'_> {
    /// The cost of `door`, which is `steps` away.
    pub fn cost(&self, door: Door, steps: u32) -> f32 {
        let room = door.behind;
        let (onward, has_other_door) = (self.onward(room).count(), known_doors(self.map, room) > 1);
        let count_onward = |is_counted: &dyn Fn(Offset) -> bool| {
            self.onward(room).filter(|&next| is_counted(next)).count() as f32
        };
        let easy_to_reach = count_onward(&|next| known_doors(self.map, next) > 0);
        let corridors = count_onward(&|next| self.onward(next).count() + known_doors(self.map, next) <= 2);
        let (visited_nearby, unvisited_farther) = self.nearby(room);
        let outer_walls =
            Direction::ALL.into_iter().filter(|&side| !self.is_inside(room.toward(side))).count();
        let from_unvisited = self.distance(room, self.centre_of_unvisited());
        let cost = self.total_price([
            (steps as f32, [6.95, 5.99, -3.19]),
            (f32::from(steps == 0), [-5.00, -5.53, 3.00]),
            (f32::from(steps == 1), [-1.09, -1.83, 0.66]),
            (f32::from(steps == 0 && Some(door.side) == self.map.heading()), [-0.66, 0.53, 0.46]),
            (f32::from(self.map.unexplored(door.room).len() > 1), [0.71, 0.42, 0.78]),
            (f32::from(onward == 0), [-1.42, -1.17, 0.20]),
            (f32::from(onward == 1), [-1.31, -1.75, -0.10]),
            (f32::from(has_other_door), [3.25, 2.47, -1.03]),
            (f32::from(has_other_door && onward == 1), [3.29, 0.99, -1.16]),
            (f32::from(has_other_door) * from_unvisited, [16.9, -7.5, -1.4]),
            (easy_to_reach, [2.69, 0.79, -2.04]),
            (f32::from(onward == 1) * easy_to_reach, [3.82, 2.20, -0.70]),
            (corridors, [-2.07, 0.30, 0.15]),
            (f32::from(self.divides_unvisited(room)), [2.31, 2.57, -0.79]),
            (count_onward(&|next| self.divides_unvisited(next)), [0.08, 2.30, -0.70]),
            (f32::from(outer_walls > 0), [-1.19, 1.36, -0.29]),
            (f32::from(outer_walls > 1), [-1.10, 0.91, -0.52]),
            (self.distance(room, self.centre()), [-22.2, -20.5, 2.5]),
            (self.unvisited_diagonals(room) as f32, [1.10, 1.30, -0.26]),
            (visited_nearby, [0.39, 0.00, -0.18]),
            (unvisited_farther, [0.21, 0.20, 0.03]),
        ]);
        cost + self.pocket(room).map_or(0.0, |pocket| self.pocket_cost(&pocket, steps))
    }

    /// The added cost of a door that is `steps` away, and leads into the first room of `pocket`.
    fn pocket_cost(&self, pocket: &[Offset], steps: u32) -> f32 {
        let doors: usize = pocket.iter().map(|&room| known_doors(self.map, room)).sum();
        let (rooms, steps_onward) = (pocket.len() as f32, self.steps_to_other_rooms(pocket) as f32);
        let smallness = rooms.sqrt().recip();
        self.total_price([
            (1.0, [2.91, -0.04, -0.13]),
            (smallness, [2.59, 0.92, 0.07]),
            (steps as f32 * smallness, [0.64, 2.71, -0.12]),
            (steps_onward, [3.00, 0.91, -1.00]),
            (steps_onward * smallness, [3.60, 4.47, -1.30]),
            (f32::from(doors == 1), [-4.09, -2.54, 2.09]),
            (doors as f32 / rooms, [2.26, 0.96, 0.12]),
            (f32::from(doors > known_doors(self.map, pocket[0])), [3.22, 0.92, -1.54]),
        ])
    }

    /// Takes the amount of each property, with its price.
    fn total_price<const N: usize>(&self, properties: [(f32, Price); N]) -> f32 {
        let done = (self.sight.rooms as f32 / area(self.bounds) as f32).min(1.0);
        let extra_loops = (self.loops_per_room.min(MAX_FITTED_LOOPS) - 0.2) / 0.1;
        let price = |[first, last, by_loops]: Price| first + done * (last - first) + extra_loops * by_loops;
        properties.into_iter().map(|(amount, prices)| amount * price(prices)).sum()
    }

    pub fn is_unvisited(&self, room: Offset) -> bool {
        self.is_inside(room) && self.map.room_at(room).is_none()
    }

    fn is_inside(&self, room: Offset) -> bool {
        self.bounds[0].contains(room.x) && self.bounds[1].contains(room.y)
    }

    /// The unvisited rooms to which the unvisited `room` may have a door.
    fn onward(&self, room: Offset) -> impl Iterator<Item = Offset> {
        let may_be_open =
            move |&side: &Direction| self.recalled.and_then(|maze| maze.has_wall(room, side)) != Some(true);
        let neighbours = Direction::ALL.into_iter().filter(may_be_open).map(move |side| room.toward(side));
        neighbours.filter(|&next| self.is_unvisited(next))
    }

    /// The unvisited rooms that hang together with `first`, if they are few.
    fn pocket(&self, first: Offset) -> Option<Vec<Offset>> {
        let (mut rooms, mut head) = (Vec::with_capacity(LARGE + 3), 0);
        rooms.push(first);
        while head < rooms.len() && rooms.len() < LARGE {
            for next in self.onward(rooms[head]) {
                if !rooms.contains(&next) {
                    rooms.push(next);
                }
            }
            head += 1;
        }
        (rooms.len() < LARGE).then_some(rooms)
    }

    /// The fewest steps through visited rooms from any door of `pocket` to a door that leads elsewhere.
    fn steps_to_other_rooms(&self, pocket: &[Offset]) -> u32 {
        let map = self.map;
        let outside = |(room, side): (Offset, Direction)| {
            map.room_at(room.toward(side)).filter(|&exit| !map.walls(exit).has(side.opposite()))
        };
        let sides = pocket.iter().flat_map(|&room| Direction::ALL.map(|side| (room, side)));
        let (mut queue, mut head): (Vec<_>, _) =
            (sides.filter_map(outside).map(|exit| (exit, 0)).collect(), 0);
        while let Some(&(room, steps)) = queue.get(head).filter(|&&(_, steps)| steps < FAR) {
            for side in map.walls(room).doors().iter() {
                match map.beyond(room, side) {
                    None if !pocket.contains(&map.offset(room).toward(side)) => return steps,
                    Some(next) if queue.iter().all(|&(other, _)| other != next) => {
                        queue.push((next, steps + 1))
                    }
                    _ => {}
                }
            }
            head += 1;
        }
        FAR
    }

    fn unvisited_diagonals(&self, room: Offset) -> usize {
        let diagonals = [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(x, y)| plus(room, Offset { x, y }));
        diagonals.into_iter().filter(|&other| self.is_unvisited(other)).count()
    }

    /// Whether the unvisited rooms around `room` fall into several groups without it.
    fn divides_unvisited(&self, room: Offset) -> bool {
        let ends_group = |&side: &Direction| {
            let next_side = Direction::ALL[(side as usize + 1) % 4];
            let (beside, next) = (room.toward(side), room.toward(next_side));
            self.is_unvisited(beside)
                && !(self.is_unvisited(beside.toward(next_side)) && self.is_unvisited(next))
        };
        Direction::ALL.into_iter().filter(ends_group).count() > 1
    }

    /// The visited rooms that lie 2 to 4 rooms from `room`, and the unvisited that lie 3 or 4 from it.
    fn nearby(&self, room: Offset) -> (f32, f32) {
        let (mut visited, mut unvisited) = (0.0, 0.0);
        for offset in offsets([Extent { first: -3, len: 7 }; 2]) {
            let (distance, other) = (offset.x.abs() + offset.y.abs(), plus(room, offset));
            if (2..=4).contains(&distance) && self.is_inside(other) {
                let is_visited = self.map.room_at(other).is_some();
                visited += f32::from(is_visited);
                unvisited += f32::from(!is_visited && distance > 2);
            }
        }
        (visited, unvisited)
    }

    fn centre(&self) -> [f32; 2] {
        self.bounds.map(Extent::middle)
    }

    fn centre_of_unvisited(&self) -> [f32; 2] {
        let rooms = area(self.bounds) as f32;
        let left = (rooms - self.sight.rooms as f32).max(1.0);
        [0, 1].map(|axis| {
            let extent = self.bounds[axis];
            let centre = (extent.middle() * rooms - self.sight.offset_sums[axis] as f32) / left;
            centre.clamp(extent.first as f32, extent.last() as f32)
        })
    }

    /// As a share of the maze's width and height together.
    fn distance(&self, room: Offset, [x, y]: [f32; 2]) -> f32 {
        let (across, down) = (x - room.x as f32, y - room.y as f32);
        (across * across + down * down).sqrt() / (self.bounds[0].len + self.bounds[1].len) as f32
    }
}
