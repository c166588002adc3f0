//! Imagines the unseen part of a maze.

use labyrinth_maze::Rng;

use super::chart::{Chart, Place};
use super::outline::{Frame, area};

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

/// How the run's mazes look.
#[derive(Clone, Debug, Default)]
pub(super) struct Texture {
    rooms: f32,
    corridors: f32,
    loops: f32,
}

impl Texture {
    pub fn learn(&mut self, chart: &Chart) {
        let game = Self::of(chart);
        self.rooms = 0.95 * self.rooms + game.rooms;
        self.corridors = 0.95 * self.corridors + game.corridors;
        self.loops = 0.95 * self.loops + game.loops;
    }

    fn of(chart: &Chart) -> Self {
        let all = || chart.visited.iter().chain(&chart.fringe);
        let doors = all().map(|room| usize::from(room.doors)).sum::<usize>() / 2;
        Self {
            rooms: chart.visited.len() as f32,
            corridors: chart.visited.iter().filter(|room| room.doors == 2).count() as f32,
            loops: (doors + 1).saturating_sub(all().count()) as f32,
        }
    }

    /// The chance that a sketch grows on from its newest room: 0 looks like Prim's mazes, 1 depth-first.
    fn winding(&self, chart: &Chart) -> f32 {
        let game = Self::of(chart);
        // Earlier games count as a few rooms of this one, since a run may mix kinds of maze.
        let past = 40.0 / self.rooms.max(40.0);
        let rooms = game.rooms + past * self.rooms;
        let corridors = (game.corridors + past * self.corridors) / rooms;
        let loops = (game.loops + past * self.loops) / rooms;
        // Loops are short cuts, and a bushy sketch has their short distances.
        ((corridors - 0.3) / 0.45).clamp(0.0, 1.0).sqrt() / (1.0 + 5.0 * loops)
    }
}

/// Shows `look` one sketch for each of `frames`.
pub(super) fn imagine(
    chart: &Chart,
    texture: &Texture,
    frames: &[Frame],
    rng: &mut Rng,
    mut look: impl FnMut(&Sketch),
) {
    let winding = (texture.winding(chart) * 65536.0) as u64;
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
