//! Chooses among the nearest doors when all rooms are equally likely, in a hall or a maze with hardly a loop.
//!
//! Without loops, any nearest door is as good as another. In a hall Icarus may never pass here again. So he
//! prefers the rooms that would cost most to come back for: far from the centre, and with few unvisited neighbours.

use labyrinth_maze::Direction;

use super::paths::Door;
use super::size::Rectangle;
use crate::{Map, Offset, RoomId};

/// One unvisited neighbour more counts as much as lying this many rooms nearer the centre.
const NEIGHBOUR_COST: f32 = 0.35;
/// The same for going straight past a side door, in a maze of long corridors.
const STRAIGHT_COST: f32 = 3.0;

pub(super) fn choose(map: &Map, nearest: &[Door], [columns, rows]: Rectangle) -> Option<Door> {
    let unvisited = |&offset: &Offset| {
        columns.contains(offset.x) && rows.contains(offset.y) && map.room_at(offset).is_none()
    };
    // A side door off a long corridor tends to lead round and back, so it is cheapest to take at once.
    let avoided = map.heading().filter(|_| runs_straight(map));
    let cost = |door: &Door| {
        let offset = door.behind;
        let neighbours = Direction::ALL.into_iter().map(|side| offset.toward(side)).filter(unvisited).count();
        let (x, y) = (offset.x as f32 - columns.middle(), offset.y as f32 - rows.middle());
        let straight = if Some(door.side) == avoided { STRAIGHT_COST } else { 0.0 };
        straight + NEIGHBOUR_COST * neighbours as f32 - (x * x + y * y).sqrt()
    };
    nearest.iter().copied().min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Whether most of the latest rooms were straight corridors.
pub(super) fn runs_straight(map: &Map) -> bool {
    let straight = |&room: &RoomId| matches!(map.walls(room).bits(), 0b0101 | 0b1010);
    let latest = map.rooms().rev().take(40);
    5 * latest.clone().filter(straight).count() >= 3 * latest.len().max(5)
}
