//! A game so far, in the compact form that the models read.

use labyrinth_maze::Direction;

use super::memory::KnownMaze;
use super::paths::{Door, Reach, ShortestPaths};
use super::sight::Sight;
use super::size::SeenRange;
use crate::{Map, Offset, RoomId};

/// A room, seen or sampled.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RoomInfo {
    pub x: i16,
    pub y: i16,
    /// Steps from the start.
    pub depth: u16,
    pub doors: u8,
    /// For an unvisited room: which of [`Snapshot::frontier`] it lies behind.
    pub branch: u16,
}

impl RoomInfo {
    pub fn offset(&self) -> Offset {
        Offset { x: self.x.into(), y: self.y.into() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Snapshot<'a> {
    /// In the order of their first visits.
    pub visited: Vec<RoomInfo>,
    /// The unvisited rooms that a known door leads to.
    pub frontier: Vec<RoomInfo>,
    /// The door of each room of the frontier.
    pub doors: Vec<Door>,
    /// The columns and the rows that are known to exist.
    pub seen_ranges: [SeenRange; 2],
    /// What earlier games showed of this maze.
    pub recalled: Option<&'a KnownMaze>,
}

impl<'a> Snapshot<'a> {
    /// A room of the frontier with several doors gets the one that comes first in `doors`.
    pub fn new(map: &Map, doors: &[Door], sight: &Sight, recalled: Option<&'a KnownMaze>) -> Self {
        let mut from_start = ShortestPaths::default();
        from_start.search(map, RoomId::START, Reach::All);
        let info = |offset: Offset, depth: u32, doors: usize, branch: usize| RoomInfo {
            x: offset.x as i16,
            y: offset.y as i16,
            depth: depth as u16,
            doors: doors as u8,
            branch: branch as u16,
        };
        let visited: Vec<_> = map
            .rooms()
            .map(|room| info(map.offset(room), from_start.steps(room), map.walls(room).doors().len(), 0))
            .collect();
        let (mut frontier, mut distinct) = (Vec::<RoomInfo>::new(), Vec::<Door>::new());
        for &door in doors {
            let depth = from_start.steps(door.room) + 1;
            if let Some(twin) = distinct.iter().position(|other| other.behind == door.behind) {
                frontier[twin].doors += 1;
                frontier[twin].depth = frontier[twin].depth.min(depth as u16);
            } else {
                frontier.push(info(door.behind, depth, 1, frontier.len()));
                distinct.push(door);
            }
        }
        Self { visited, frontier, doors: distinct, seen_ranges: sight.ranges(recalled), recalled }
    }
}

/// The rooms after the start, as each looked on entering: `doors` counts its unvisited neighbours.
pub(super) fn as_entered(map: &Map, treasure: Option<Offset>) -> Vec<RoomInfo> {
    let mut rooms = Vec::<RoomInfo>::new();
    for offset in map.rooms().map(|room| map.offset(room)).chain(treasure) {
        let (mut doors, mut depth) = (4, None);
        for side in Direction::ALL {
            let Some(next) = map.room_at(offset.toward(side)) else { continue };
            let Some(earlier) = rooms.get(next.index()) else { continue };
            doors -= 1;
            if !map.walls(next).has(side.opposite()) {
                depth = Some(depth.unwrap_or(u16::MAX).min(earlier.depth + 1));
            }
        }
        rooms.push(RoomInfo {
            x: offset.x as i16,
            y: offset.y as i16,
            depth: depth.unwrap_or(0),
            doors,
            branch: 0,
        });
    }
    rooms.split_off(1)
}
