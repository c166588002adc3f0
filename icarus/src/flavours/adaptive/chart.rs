//! A game so far, in the compact form that the models read.

use labyrinth_maze::Direction;

use super::outline::Span;
use super::routes::{Door, Reach, Routes};
use crate::{Map, Offset, RoomId};

/// A room, seen or imagined.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub x: i16,
    pub y: i16,
    /// Steps from the start.
    pub depth: u16,
    pub doors: u8,
    /// For an unvisited room: which of [`Chart::fringe`] it lies behind.
    pub branch: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Chart {
    /// In the order of their first visits.
    pub visited: Vec<Place>,
    /// The unvisited rooms that a known door leads to.
    pub fringe: Vec<Place>,
    /// The door of each room of the fringe.
    pub doors: Vec<Door>,
    /// What is known of the width and of the height.
    pub spans: [Span; 2],
}

impl Chart {
    /// A room of the fringe with several doors gets the one that comes first in `doors`.
    pub fn new(map: &Map, doors: &[Door]) -> Self {
        let mut from_start = Routes::default();
        from_start.search(map, RoomId::START, Reach::All);
        let place = |spot: Offset, depth: u32, doors: usize, branch: usize| Place {
            x: spot.x as i16,
            y: spot.y as i16,
            depth: depth as u16,
            doors: doors as u8,
            branch: branch as u16,
        };
        let visited: Vec<_> = map
            .rooms()
            .map(|room| place(map.offset(room), from_start.steps(room), map.walls(room).doors().len(), 0))
            .collect();
        let (mut fringe, mut distinct) = (Vec::<Place>::new(), Vec::<Door>::new());
        for &door in doors {
            let depth = from_start.steps(door.room) + 1;
            if let Some(twin) = distinct.iter().position(|other| other.behind == door.behind) {
                fringe[twin].doors += 1;
                fringe[twin].depth = fringe[twin].depth.min(depth as u16);
            } else {
                fringe.push(place(door.behind, depth, 1, fringe.len()));
                distinct.push(door);
            }
        }
        let mut spans = [Span::default(); 2];
        for (rooms, seen) in [(&visited, true), (&fringe, false)] {
            for room in rooms {
                spans[0].include(room.x.into(), seen);
                spans[1].include(room.y.into(), seen);
            }
        }
        Self { visited, fringe, doors: distinct, spans }
    }
}

/// The rooms after the start, as each looked on entering: `doors` counts its unvisited neighbours.
pub(super) fn as_entered(map: &Map, treasure: Option<Offset>) -> Vec<Place> {
    let mut rooms = Vec::<Place>::new();
    for spot in map.rooms().map(|room| map.offset(room)).chain(treasure) {
        let (mut doors, mut depth) = (4, None);
        for side in Direction::ALL {
            let Some(next) = map.room_at(spot.toward(side)) else { continue };
            let Some(earlier) = rooms.get(next.index()) else { continue };
            doors -= 1;
            if !map.walls(next).has(side.opposite()) {
                depth = Some(depth.unwrap_or(u16::MAX).min(earlier.depth + 1));
            }
        }
        rooms.push(Place { x: spot.x as i16, y: spot.y as i16, depth: depth.unwrap_or(0), doors, branch: 0 });
    }
    rooms.split_off(1)
}
