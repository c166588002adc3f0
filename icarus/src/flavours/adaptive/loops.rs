//! What each door costs in a fair maze with loops, judging by the unvisited rooms behind it.
//!
//! A room that Icarus passes now may need a long walk later, but a detour now delays all rooms that are left.
//! So each property of a door has a price in steps, which changes as the game goes on. The prices were
//! fitted by an evolution strategy, on all-rooms walks of 15×10 mazes without dead ends.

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

pub(super) struct Surroundings<'a> {
    pub map: &'a Map,
    pub sight: &'a Sight,
    /// The rooms that probably exist.
    pub bounds: Rectangle,
    pub recalled: Option<&'a KnownMaze>,
}

impl Surroundings<'_> {
    /// The cost of `door`, which is `steps` away.
    pub fn cost(&self, door: Door, steps: u32) -> f32 {
        let room = door.behind;
        let (onward, has_other_door) = (self.onward(room).count(), known_doors(self.map, room) > 1);
        let easy_to_reach = self.onward(room).filter(|&next| known_doors(self.map, next) > 0).count();
        let (visited_nearby, unvisited_farther) = self.nearby(room);
        let is_on_rim = Direction::ALL.into_iter().any(|side| !self.is_inside(room.toward(side)));
        // Each property, with its price at the beginning of a game and at the end.
        let mut prices = vec![
            (steps as f32, 1.59, 1.42),
            (f32::from(steps == 0), -1.14, -0.84),
            (f32::from(steps == 0 && Some(door.side) == self.map.heading()), 0.07, 0.37),
            (f32::from(onward == 0), -1.14, 0.38),
            (f32::from(onward == 1), -0.40, -0.36),
            (f32::from(has_other_door), 0.88, 1.72),
            (f32::from(has_other_door && onward == 1), 0.61, -0.31),
            (easy_to_reach as f32, 0.88, 0.39),
            (f32::from(self.divides_unvisited(room)), 0.53, 0.75),
            (f32::from(is_on_rim), -0.39, -0.69),
            (self.distance(room, self.centre()), -11.8, -0.6),
            (self.distance(room, self.centre_of_unvisited()), -2.6, 7.4),
            (visited_nearby, 0.072, 0.058),
            (unvisited_farther, 0.093, -0.01),
        ];
        if let Some(pocket) = self.pocket(room) {
            let doors: usize = pocket.iter().map(|&room| known_doors(self.map, room)).sum();
            prices.extend([
                (1.0, 1.45, 1.49),
                ((pocket.len() as f32).sqrt().recip(), 1.75, 1.63),
                (f32::from(doors == 1), -0.56, -0.06),
                (f32::from(self.leads_on(&pocket, door)), -0.31, -0.79),
            ]);
        }
        let done = (self.sight.rooms as f32 / area(self.bounds) as f32).min(1.0);
        prices.iter().map(|(amount, first, last)| amount * (first + done * (last - first))).sum()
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

    /// Whether `pocket` has a door besides `entrance`, with another unvisited room just outside.
    fn leads_on(&self, pocket: &[Offset], entrance: Door) -> bool {
        let mut sides = pocket.iter().flat_map(|&room| Direction::ALL.map(|side| (room, side)));
        sides.any(|(room, side)| {
            let outside = room.toward(side);
            self.map.room_at(outside).is_some_and(|exit| {
                exit != entrance.room
                    && !self.map.walls(exit).has(side.opposite())
                    && self.map.unexplored(exit).iter().any(|door| !pocket.contains(&outside.toward(door)))
            })
        })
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
