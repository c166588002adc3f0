//! Draws random samples of the unseen part of a maze.

use labyrinth_maze::Rng;

use super::size::{Rectangle, area};
use super::snapshot::{RoomInfo, Snapshot};
use super::wall_stats::WallStats;

/// One way in which the maze might go on.
pub(super) struct MazeSample<'a> {
    pub rectangle: Rectangle,
    /// The frontier, then the rooms behind it.
    pub unvisited: &'a [RoomInfo],
    /// The depth of the deepest room.
    pub deepest: u16,
    /// Low if the rectangle holds rooms that no door could lead to.
    pub weight: f32,
}

/// Calls `visit` with one sample for each of `rectangles`.
pub(super) fn sample_mazes(
    snapshot: &Snapshot,
    wall_stats: &WallStats,
    rectangles: &[Rectangle],
    rng: &mut Rng,
    mut visit: impl FnMut(&MazeSample),
) {
    let winding = (wall_stats.blend(snapshot).winding() * 65536.0) as u64;
    let deepest_seen = snapshot.visited.iter().map(|room| room.depth).max().unwrap_or(0);
    let (mut free, mut rooms, mut growing) = (Vec::<u8>::new(), Vec::new(), Vec::new());
    for &rectangle in rectangles {
        // A border of occupied cells makes bounds checks unnecessary.
        let stride = rectangle[0].len as usize + 2;
        let cell = |room: &RoomInfo| {
            (i32::from(room.y) - rectangle[1].first + 1) as usize * stride
                + (i32::from(room.x) - rectangle[0].first + 1) as usize
        };
        free.clear();
        free.resize(stride * (rectangle[1].len as usize + 2), 0);
        for row in free.chunks_exact_mut(stride).skip(1).take(rectangle[1].len as usize) {
            row[1..stride - 1].fill(1);
        }
        for room in snapshot.visited.iter().chain(&snapshot.frontier) {
            free[cell(room)] = 0;
        }
        rooms.clone_from(&snapshot.frontier);
        growing.extend(rooms.iter().map(cell).enumerate());
        rng.shuffle(&mut growing);

        while let Some(top) = growing.len().checked_sub(1) {
            let (index, at) = growing[top];
            let around = [at - stride, at + 1, at + stride, at - 1];
            let open = free[around[0]] | free[around[1]] << 1 | free[around[2]] << 2 | free[around[3]] << 3;
            if open == 0 {
                growing.pop();
                continue;
            }
            let random = rng.bits();
            let side = usize::from(SIDE_TABLE[usize::from(open)][(((random & 0xffff) * 12) >> 16) as usize]);
            free[around[side]] = 0;
            rooms[index].doors += 1;
            let from: RoomInfo = rooms[index];
            growing.push((rooms.len(), around[side]));
            rooms.push(RoomInfo {
                x: from.x + [0, 1, 0, -1][side],
                y: from.y + [-1, 0, 1, 0][side],
                depth: from.depth + 1,
                doors: 1,
                branch: from.branch,
            });
            let anywhere = (((random >> 32) * (top as u64 + 2)) >> 32) as usize;
            growing.swap(top + 1, if random >> 16 & 0xffff < winding { top + 1 } else { anywhere });
        }

        let deepest = rooms.iter().map(|room| room.depth).fold(deepest_seen, u16::max);
        let weight = if snapshot.visited.len() + rooms.len() == area(rectangle) { 1.0 } else { 0.02 };
        visit(&MazeSample { rectangle, unvisited: &rooms, deepest, weight });
    }
}

/// For each set of sides, as four bits, its members repeated. 12 is a multiple of every set's size,
/// so a random column picks each member equally often.
const SIDE_TABLE: [[u8; 12]; 16] = {
    let mut table = [[0; 12]; 16];
    let mut set = 1;
    while set < 16 {
        let (mut filled, mut side) = (0, 0);
        while filled < 12 {
            if set >> side & 1 == 1 {
                table[set][filled] = side;
                filled += 1;
            }
            side = (side + 1) % 4;
        }
        set += 1;
    }
    table
};
