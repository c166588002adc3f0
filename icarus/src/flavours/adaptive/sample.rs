//! Draws random samples of the unseen part of a maze.

use labyrinth_maze::{Direction, Rng};

use super::grid::{Grid, with_border};
use super::memory::KnownMaze;
use super::size::{Rectangle, area};
use super::snapshot::{RoomInfo, Snapshot};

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

/// Calls `visit` with one sample for each of `rectangles`. See [`WallStats::winding`] for `winding`.
///
/// [`WallStats::winding`]: super::wall_stats::WallStats::winding
pub(super) fn sample_mazes(
    snapshot: &Snapshot,
    winding: f32,
    rectangles: &[Rectangle],
    rng: &mut Rng,
    mut visit: impl FnMut(&MazeSample),
) {
    if rectangles.is_empty() {
        return;
    }
    let deepest_seen = snapshot.visited.iter().map(|room| room.depth).max().unwrap_or(0);
    // A border of occupied cells makes bounds checks unnecessary.
    let mut unvisited = Grid::covering(rectangles.iter().copied().map(with_border), 1);
    snapshot.visited.iter().chain(&snapshot.frontier).for_each(|room| unvisited[room.offset()] = 0);
    let mut tree = Tree {
        free: unvisited.clone(),
        recalled: snapshot.recalled.map(|maze| recalled_sides(maze, unvisited.rectangle)),
        rooms: Vec::new(),
        growing: Vec::new(),
    };
    for &rectangle in rectangles {
        tree.free.cells.fill(0);
        tree.free
            .rows_mut(rectangle)
            .zip(unvisited.rows_mut(rectangle))
            .for_each(|(to, from)| to.copy_from_slice(from));
        tree.grow(&snapshot.frontier, winding, rng);
        let deepest = tree.rooms.iter().map(|room| room.depth).fold(deepest_seen, u16::max);
        let weight = if snapshot.visited.len() + tree.rooms.len() == area(rectangle) { 1.0 } else { 0.02 };
        visit(&MazeSample { rectangle, unvisited: &tree.rooms, deepest, weight });
    }
}

/// The sides of a room that earlier games have shown, as bits.
#[derive(Clone, Copy, Default)]
struct KnownSides {
    walls: u8,
    doors: u8,
}

fn recalled_sides(maze: &KnownMaze, rectangle: Rectangle) -> Vec<KnownSides> {
    let mut sides = Grid::new(rectangle, KnownSides::default());
    for (offset, walls) in maze.rooms() {
        for side in Direction::ALL {
            for (room, side_of_room) in [(offset, side), (offset.toward(side), side.opposite())] {
                if sides.get(room).is_some() {
                    let known = if walls.has(side) { &mut sides[room].walls } else { &mut sides[room].doors };
                    *known |= 1 << side_of_room as u8;
                }
            }
        }
    }
    sides.cells
}

/// Branches that grow from the frontier until they fill the rectangle.
struct Tree {
    /// 1 for a cell that no branch has reached.
    free: Grid<u8>,
    recalled: Option<Vec<KnownSides>>,
    rooms: Vec<RoomInfo>,
    /// The rooms that may have a free neighbour, each as an index and a cell.
    growing: Vec<(usize, usize)>,
}

impl Tree {
    fn grow(&mut self, frontier: &[RoomInfo], winding: f32, rng: &mut Rng) {
        let winding = (winding * 65536.0) as u64;
        self.rooms.clear();
        self.rooms.extend(frontier);
        self.growing.extend(frontier.iter().map(|room| self.free.cell(room.offset())).enumerate());
        self.follow_recalled_doors(0);
        rng.shuffle(&mut self.growing);
        while let Some(top) = self.growing.len().checked_sub(1) {
            let (index, cell) = self.growing[top];
            let open = self.free_sides(cell) & !self.recalled.as_ref().map_or(0, |sides| sides[cell].walls);
            if open == 0 {
                self.growing.pop();
                continue;
            }
            let random = rng.bits();
            self.add(
                index,
                cell,
                SIDE_TABLE[usize::from(open)][(((random & 0xffff) * 12) >> 16) as usize].into(),
            );
            if self.recalled.is_some() {
                self.follow_recalled_doors(top + 1);
            }
            let anywhere = (((random >> 32) * (top as u64 + 2)) >> 32) as usize;
            self.growing.swap(top + 1, if random >> 16 & 0xffff < winding { top + 1 } else { anywhere });
        }
    }

    /// Adds all that certainly lies behind the growing rooms from `first` on, the nearest first.
    fn follow_recalled_doors(&mut self, first: usize) {
        let mut next = first;
        while let Some(sides) = &self.recalled
            && let Some(&(index, cell)) = self.growing.get(next)
        {
            let known = sides[cell];
            let doors = known.doors & self.free_sides(cell);
            (0..4).filter(|side| doors >> side & 1 == 1).for_each(|side| self.add(index, cell, side));
            if known.doors | known.walls == 0b1111 {
                self.rooms[index].doors = known.doors.count_ones() as u8;
            }
            next += 1;
        }
    }

    #[inline]
    fn free_sides(&self, cell: usize) -> u8 {
        let (free, width) = (&self.free.cells, self.free.rectangle[0].len as usize);
        free[cell - width] | free[cell + 1] << 1 | free[cell + width] << 2 | free[cell - 1] << 3
    }

    /// Adds the room on `side` of the room that has this `index` and `cell`.
    #[inline(always)]
    fn add(&mut self, index: usize, cell: usize, side: usize) {
        let next = cell.wrapping_add_signed(self.free.strides()[side]);
        self.free.cells[next] = 0;
        self.rooms[index].doors += 1;
        let from = self.rooms[index];
        self.growing.push((self.rooms.len(), next));
        self.rooms.push(RoomInfo {
            x: from.x + [0, 1, 0, -1][side],
            y: from.y + [-1, 0, 1, 0][side],
            depth: from.depth + 1,
            doors: 1,
            branch: from.branch,
        });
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
