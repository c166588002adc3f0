//! Measures the features of a door in a fair maze with loops, from the unvisited rooms behind it.
//!
//! A room that Icarus passes now may need a long walk later, but a detour now delays all rooms that are left.
//! So each feature of a door has a price, and he takes the cheapest door. `prices` defines the features.

use labyrinth_maze::Direction;

use super::grid::{offsets, plus};
use super::memory::KnownMaze;
use super::paths::Door;
use super::prices::Feature::{self, *};
use super::prices::{FEATURES, PerFeature, Stage};
use super::sight::{Sight, known_doors};
use super::size::{Extent, Rectangle, area};
use crate::{Map, Offset};

/// A door is considered if it is at most this many steps farther than the nearest.
pub(super) const SLACK: u32 = 3;
const MAX_POCKET_ROOMS: usize = 13;
/// Longer ways out of a pocket count as this many steps.
const MAX_STEPS_ONWARD: u32 = 8;

/// What Icarus knows and assumes of the maze at one choice.
pub(super) struct Surroundings<'a> {
    pub map: &'a Map,
    pub sight: &'a Sight,
    /// The rooms that probably exist.
    pub bounds: Rectangle,
    pub recalled: Option<&'a KnownMaze>,
    pub loops_per_room: f32,
}

impl Surroundings<'_> {
    pub fn stage(&self) -> Stage {
        Stage::new(self.sight.rooms as f32 / area(self.bounds) as f32, self.loops_per_room)
    }

    /// The amount of each feature for `door`, which is `steps` away.
    pub fn features(&self, door: Door, steps: u32) -> PerFeature {
        let (map, room) = (self.map, door.behind);
        let mut amounts = [0.0; FEATURES];
        let mut add = |feature: Feature, amount: f32| amounts[feature as usize] += amount;

        add(StepsToDoor, steps as f32);
        add(IsHere, f32::from(steps == 0));
        add(IsOneStepAway, f32::from(steps == 1));
        add(IsStraightOn, f32::from(steps == 0 && Some(door.side) == map.heading()));
        add(LeavesDoorBehind, f32::from(map.unexplored(door.room).len() > 1));

        let onward_rooms = self.onward(room).count();
        add(HasNoOnwardRoom, f32::from(onward_rooms == 0));
        add(HasOneOnwardRoom, f32::from(onward_rooms == 1));
        if known_doors(map, room) > 1 {
            add(HasOtherDoor, 1.0);
            add(HasOtherDoorAndOneOnwardRoom, f32::from(onward_rooms == 1));
            add(OtherDoorTimesDistance, self.distance(room, self.centre_of_unvisited()));
        }
        for next in self.onward(room) {
            let doors = known_doors(map, next);
            add(OnwardRoomsWithKnownDoor, f32::from(doors > 0));
            add(OnlyOnwardRoomHasKnownDoor, f32::from(doors > 0 && onward_rooms == 1));
            add(OnwardCorridors, f32::from(doors + self.onward(next).count() <= 2));
            add(OnwardRoomsThatDivide, f32::from(self.divides_unvisited(next)));
        }
        add(DividesUnvisited, f32::from(self.divides_unvisited(room)));

        let outer_walls = self.bounds[0].ends_at(room.x) + self.bounds[1].ends_at(room.y);
        add(IsAtEdge, f32::from(outer_walls > 0));
        add(IsInCorner, f32::from(outer_walls > 1));
        add(DistanceFromCentre, self.distance(room, self.bounds.map(Extent::middle)));

        for shift in offsets([Extent { first: -3, len: 7 }; 2]) {
            let (other, manhattan_distance) = (plus(room, shift), shift.x.abs() + shift.y.abs());
            if !(2..=4).contains(&manhattan_distance) || !self.is_inside(other) {
                continue;
            }
            if map.room_at(other).is_some() {
                add(VisitedNearby, 1.0);
            } else if manhattan_distance > 2 {
                add(UnvisitedFarther, 1.0);
            } else if shift.x != 0 && shift.y != 0 {
                add(UnvisitedDiagonals, 1.0);
            }
        }

        if let Some(pocket) = self.pocket(room) {
            let doors: usize = pocket.iter().map(|&room| known_doors(map, room)).sum();
            let smallness = (pocket.len() as f32).sqrt().recip();
            let steps_onward = self.steps_onward(&pocket) as f32;
            add(IsPocket, 1.0);
            add(Smallness, smallness);
            add(StepsTimesSmallness, steps as f32 * smallness);
            add(StepsOnward, steps_onward);
            add(StepsOnwardTimesSmallness, steps_onward * smallness);
            add(PocketHasOneDoor, f32::from(doors == 1));
            add(PocketDoorsPerRoom, doors as f32 / pocket.len() as f32);
            add(PocketHasOtherEntrance, f32::from(doors > known_doors(map, room)));
        }
        amounts
    }

    pub fn is_unvisited(&self, room: Offset) -> bool {
        self.is_inside(room) && self.map.room_at(room).is_none()
    }

    fn is_inside(&self, room: Offset) -> bool {
        self.bounds[0].contains(room.x) && self.bounds[1].contains(room.y)
    }

    /// The unvisited rooms to which the unvisited `room` may have a door.
    fn onward(&self, room: Offset) -> impl Iterator<Item = Offset> {
        Direction::ALL.into_iter().filter_map(move |side| {
            let is_wall = self.recalled.is_some_and(|maze| maze.has_wall(room, side) == Some(true));
            (!is_wall && self.is_unvisited(room.toward(side))).then_some(room.toward(side))
        })
    }

    /// Flood fill: the unvisited rooms that hang together with `first`, if they are few.
    fn pocket(&self, first: Offset) -> Option<Vec<Offset>> {
        let mut rooms = Vec::with_capacity(MAX_POCKET_ROOMS);
        rooms.push(first);
        let mut head = 0;
        while let Some(&room) = rooms.get(head) {
            for next in self.onward(room) {
                if rooms.contains(&next) {
                    continue;
                }
                if rooms.len() == MAX_POCKET_ROOMS {
                    return None;
                }
                rooms.push(next);
            }
            head += 1;
        }
        Some(rooms)
    }

    /// Breadth-first search through visited rooms, from all doors of `pocket` to a door that leads elsewhere.
    fn steps_onward(&self, pocket: &[Offset]) -> u32 {
        let map = self.map;
        let mut queue = Vec::new();
        for room in pocket {
            for side in Direction::ALL {
                match map.room_at(room.toward(side)) {
                    Some(exit) if !map.walls(exit).has(side.opposite()) => queue.push((exit, 0)),
                    _ => {}
                }
            }
        }
        let mut head = 0;
        while let Some(&(room, steps)) = queue.get(head)
            && steps < MAX_STEPS_ONWARD
        {
            for side in map.walls(room).doors().iter() {
                match map.beyond(room, side) {
                    None if !pocket.contains(&map.offset(room).toward(side)) => return steps,
                    Some(next) if queue.iter().all(|&(seen, _)| seen != next) => {
                        queue.push((next, steps + 1))
                    }
                    _ => {}
                }
            }
            head += 1;
        }
        MAX_STEPS_ONWARD
    }

    /// Goes clockwise round `room`, and counts where a group of unvisited neighbours ends.
    fn divides_unvisited(&self, room: Offset) -> bool {
        let mut groups = 0;
        for side in Direction::ALL {
            let next_side = Direction::ALL[(side as usize + 1) % 4];
            let (neighbour, next_neighbour) = (room.toward(side), room.toward(next_side));
            let corner = neighbour.toward(next_side);
            if self.is_unvisited(neighbour)
                && !(self.is_unvisited(corner) && self.is_unvisited(next_neighbour))
            {
                groups += 1;
            }
        }
        groups > 1
    }

    /// The centroid: `(sum of all positions − sum of visited positions) / unvisited rooms`.
    fn centre_of_unvisited(&self) -> [f32; 2] {
        let rooms = area(self.bounds) as f32;
        let unvisited = (rooms - self.sight.rooms as f32).max(1.0);
        [0, 1].map(|axis| {
            let extent = self.bounds[axis];
            let centre = (extent.middle() * rooms - self.sight.offset_sums[axis] as f32) / unvisited;
            centre.clamp(extent.first as f32, extent.last() as f32)
        })
    }

    /// The Euclidean distance, divided by the maze's width plus its height.
    fn distance(&self, room: Offset, [x, y]: [f32; 2]) -> f32 {
        let (across, down) = (x - room.x as f32, y - room.y as f32);
        (across * across + down * down).sqrt() / (self.bounds[0].len + self.bounds[1].len) as f32
    }
}
