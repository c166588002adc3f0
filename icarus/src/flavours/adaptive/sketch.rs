//! Imagines the unseen part of a maze.

use labyrinth_maze::Rng;

use super::chart::{Chart, Place};
use super::outline::{Frame, area};
use super::texture::Texture;

/// One way in which the maze might go on.
pub(super) struct Sketch<'a> {
    pub frame: Frame,
    /// The fringe, then the rooms behind it.
    pub unvisited: &'a [Place],
    /// The depth of the deepest room.
    pub deepest: u16,
    /// Low if the frame holds rooms that no door could lead to.
    pub credit: f32,
}

/// Shows `look` one sketch for each of `frames`.
pub(super) fn imagine(
    chart: &Chart,
    texture: &Texture,
    frames: &[Frame],
    rng: &mut Rng,
    mut look: impl FnMut(&Sketch),
) {
    let winding = (texture.blend(chart).winding() * 65536.0) as u64;
    let deepest_seen = chart.visited.iter().map(|room| room.depth).max().unwrap_or(0);
    let (mut free, mut rooms, mut growing) = (Vec::<u8>::new(), Vec::new(), Vec::new());
    for &frame in frames {
        // A border of taken cells spares all checks of the frame.
        let stride = frame[0].len as usize + 2;
        let cell = |room: &Place| {
            (i32::from(room.y) - frame[1].first + 1) as usize * stride
                + (i32::from(room.x) - frame[0].first + 1) as usize
        };
        free.clear();
        free.resize(stride * (frame[1].len as usize + 2), 0);
        for row in free.chunks_exact_mut(stride).skip(1).take(frame[1].len as usize) {
            row[1..stride - 1].fill(1);
        }
        for room in chart.visited.iter().chain(&chart.fringe) {
            free[cell(room)] = 0;
        }
        rooms.clone_from(&chart.fringe);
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
            let dice = rng.bits();
            let side = usize::from(PICK[usize::from(open)][(((dice & 0xffff) * 12) >> 16) as usize]);
            free[around[side]] = 0;
            rooms[index].doors += 1;
            let from: Place = rooms[index];
            growing.push((rooms.len(), around[side]));
            rooms.push(Place {
                x: from.x + [0, 1, 0, -1][side],
                y: from.y + [-1, 0, 1, 0][side],
                depth: from.depth + 1,
                doors: 1,
                branch: from.branch,
            });
            let anywhere = (((dice >> 32) * (top as u64 + 2)) >> 32) as usize;
            growing.swap(top + 1, if dice >> 16 & 0xffff < winding { top + 1 } else { anywhere });
        }

        let deepest = rooms.iter().map(|room| room.depth).fold(deepest_seen, u16::max);
        let credit = if chart.visited.len() + rooms.len() == area(frame) { 1.0 } else { 0.02 };
        look(&Sketch { frame, unvisited: &rooms, deepest, credit });
    }
}

/// For each set of sides, as four bits, its members over and over: 12 is a multiple of every count.
const PICK: [[u8; 12]; 16] = {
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
