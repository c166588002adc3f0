//! Chooses a door when all rooms are equally likely.
//!
//! Without loops, any nearest door is as good as another. With loops Icarus may never pass here again.
//! So among the nearest rooms he prefers those that would cost most to come back for: far from the centre,
//! and with few unvisited neighbours.

use std::ops::RangeInclusive;

use labyrinth_maze::Direction;

use super::paths::Door;
use crate::{Map, Offset, RoomId};

/// The columns and the rows that probably exist.
pub(super) type Bounds = [RangeInclusive<i32>; 2];

/// One unvisited neighbour more counts as much as lying this many rooms nearer the centre.
const NEIGHBOUR_COST: f32 = 0.35;
/// The same for going straight past a side door, in a maze of long corridors.
const STRAIGHT_COST: f32 = 3.0;

pub(super) fn choose(map: &Map, nearest: &[Door], [columns, rows]: &Bounds) -> Option<Door> {
    let unvisited = |&offset: &Offset| {
        columns.contains(&offset.x) && rows.contains(&offset.y) && map.room_at(offset).is_none()
    };
    let off_centre =
        |at: i32, lines: &RangeInclusive<i32>| at as f32 - (lines.start() + lines.end()) as f32 / 2.0;
    // A side door off a long corridor tends to lead round and back, so it is cheapest to take at once.
    let avoided = map.heading().filter(|_| runs_straight(map));
    let cost = |door: &Door| {
        let offset = door.behind;
        let neighbours = Direction::ALL.into_iter().map(|side| offset.toward(side)).filter(unvisited).count();
        let (x, y) = (off_centre(offset.x, columns), off_centre(offset.y, rows));
        let straight = if Some(door.side) == avoided { STRAIGHT_COST } else { 0.0 };
        straight + NEIGHBOUR_COST * neighbours as f32 - (x * x + y * y).sqrt()
    };
    nearest.iter().copied().min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Whether most of the latest rooms were straight corridors.
fn runs_straight(map: &Map) -> bool {
    let straight = |&room: &RoomId| matches!(map.walls(room).bits(), 0b0101 | 0b1010);
    let latest = map.rooms().rev().take(40);
    5 * latest.clone().filter(straight).count() >= 3 * latest.len().max(5)
}
