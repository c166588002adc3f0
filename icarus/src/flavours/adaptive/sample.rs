//! Draws random samples of the unseen part of a maze, by the growing tree algorithm.
//!
//! A stack begins with the rooms behind the known doors. The top room opens a door to a random free neighbour,
//! or leaves the stack if it has none. With the chance `winding` the new room stays on top, as in a depth-first
//! search. Otherwise it changes places with a random room of the stack, as in Prim's algorithm.

use labyrinth_maze::{Direction, Rng};

use super::grid::{Grid, with_border};
use super::memory::KnownMaze;
use super::size::{Rectangle, area};
use super::snapshot::{RoomInfo, Snapshot};

/// The weight of a sample whose rectangle holds rooms that no door could lead to.
const WEIGHT_IF_NOT_FILLED: f32 = 0.02;

/// A set of sides, with the bit `1 << side as u8` for each.
type Sides = u8;
const ALL_SIDES: Sides = 0b1111;

/// One way in which the maze might go on.
pub(super) struct MazeSample<'a> {
    pub rectangle: Rectangle,
    /// The frontier, then the rooms behind it.
    pub unvisited: &'a [RoomInfo],
    /// The depth of the deepest room.
    pub deepest: u16,
    /// How far it is trusted, at most 1.
    pub weight: f32,
}

/// Calls `visit` with one sample for each of `rectangles`.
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
    // A border of cells that are never free makes bounds checks unnecessary.
    let mut unknown = Grid::covering(rectangles.iter().copied().map(with_border), true);
    for room in snapshot.visited.iter().chain(&snapshot.frontier) {
        unknown[room.offset()] = false;
    }
    let mut tree = GrowingTree {
        is_free: unknown.clone(),
        recalled: snapshot.recalled.map(|maze| recalled_sides(maze, unknown.rectangle)),
        rooms: Vec::new(),
        stack: Vec::new(),
    };
    let deepest_visited = deepest(&snapshot.visited);
    for &rectangle in rectangles {
        tree.is_free.cells.fill(false);
        for (free_row, unknown_row) in tree.is_free.rows_mut(rectangle).zip(unknown.rows_mut(rectangle)) {
            free_row.copy_from_slice(unknown_row);
        }
        tree.grow(&snapshot.frontier, winding, rng);
        let is_filled = snapshot.visited.len() + tree.rooms.len() == area(rectangle);
        visit(&MazeSample {
            rectangle,
            unvisited: &tree.rooms,
            deepest: deepest(&tree.rooms).max(deepest_visited),
            weight: if is_filled { 1.0 } else { WEIGHT_IF_NOT_FILLED },
        });
    }
}

fn deepest(rooms: &[RoomInfo]) -> u16 {
    rooms.iter().map(|room| room.depth).fold(0, u16::max)
}

/// The sides of a room that earlier games have shown.
#[derive(Clone, Copy, Default)]
struct KnownSides {
    walls: Sides,
    doors: Sides,
}

/// The known sides of each cell of a grid over `rectangle`.
fn recalled_sides(maze: &KnownMaze, rectangle: Rectangle) -> Vec<KnownSides> {
    let mut known = Grid::new(rectangle, KnownSides::default());
    for (offset, walls) in maze.rooms() {
        for side in Direction::ALL {
            for (room, side_of_room) in [(offset, side), (offset.toward(side), side.opposite())] {
                match known.get(room) {
                    Some(_) if walls.has(side) => known[room].walls |= 1 << side_of_room as u8,
                    Some(_) => known[room].doors |= 1 << side_of_room as u8,
                    None => {}
                }
            }
        }
    }
    known.cells
}

/// A room of a [`GrowingTree`] that may have a free neighbour.
#[derive(Clone, Copy)]
struct Tip {
    /// Its place in the list of rooms.
    index: usize,
    /// Its place in the grid.
    cell: usize,
}

struct GrowingTree {
    /// Whether a cell is inside the rectangle, and no door leads to it yet.
    is_free: Grid<bool>,
    recalled: Option<Vec<KnownSides>>,
    rooms: Vec<RoomInfo>,
    stack: Vec<Tip>,
}

impl GrowingTree {
    fn grow(&mut self, frontier: &[RoomInfo], winding: f32, rng: &mut Rng) {
        self.rooms.clear();
        self.rooms.extend(frontier);
        for (index, room) in frontier.iter().enumerate() {
            self.stack.push(Tip { index, cell: self.is_free.cell(room.offset()) });
        }
        self.follow_recalled_doors(0);
        rng.shuffle(&mut self.stack);

        let winding_of_65536 = (winding * 65536.0) as u64;
        while let Some(&tip) = self.stack.last() {
            let mut sides = self.free_sides(tip.cell);
            if let Some(recalled) = &self.recalled {
                sides &= !recalled[tip.cell].walls;
            }
            if sides == 0 {
                self.stack.pop();
                continue;
            }
            // For speed, one draw makes three choices. `(n bits × count) >> n` is a number below `count`.
            let bits = rng.bits();
            let (side_bits, winding_bits, place_bits) = (bits & 0xffff, (bits >> 16) & 0xffff, bits >> 32);
            let new = self.stack.len();
            self.open(tip, SIDE_TABLE[usize::from(sides)][((side_bits * 12) >> 16) as usize]);
            if self.recalled.is_some() {
                self.follow_recalled_doors(new);
            }
            let random_place = ((place_bits * (new as u64 + 1)) >> 32) as usize;
            self.stack.swap(new, if winding_bits < winding_of_65536 { new } else { random_place });
        }
    }

    /// Breadth-first search: adds all that certainly lies behind the rooms of the stack from `first` on.
    fn follow_recalled_doors(&mut self, first: usize) {
        let mut head = first;
        while let Some(recalled) = &self.recalled
            && let Some(&tip) = self.stack.get(head)
        {
            let known = recalled[tip.cell];
            let new_doors = known.doors & self.free_sides(tip.cell);
            for side in Direction::ALL {
                if new_doors & (1 << side as u8) != 0 {
                    self.open(tip, side);
                }
            }
            if known.doors | known.walls == ALL_SIDES {
                self.rooms[tip.index].doors = known.doors.count_ones() as u8;
            }
            head += 1;
        }
    }

    #[inline]
    fn free_sides(&self, cell: usize) -> Sides {
        let (is_free, width) = (&self.is_free.cells, self.is_free.rectangle[0].len as usize);
        Sides::from(is_free[cell - width]) << Direction::Up as u8
            | Sides::from(is_free[cell + 1]) << Direction::Right as u8
            | Sides::from(is_free[cell + width]) << Direction::Down as u8
            | Sides::from(is_free[cell - 1]) << Direction::Left as u8
    }

    /// Opens a door on `side` of `tip`, and puts the room behind it on the stack.
    #[inline(always)]
    fn open(&mut self, tip: Tip, side: Direction) {
        let cell = tip.cell.wrapping_add_signed(self.is_free.strides()[side as usize]);
        self.is_free.cells[cell] = false;
        self.rooms[tip.index].doors += 1;
        let (from, (across, down)) = (self.rooms[tip.index], side.offset());
        let (x, y) = (from.x + across as i16, from.y + down as i16);
        self.stack.push(Tip { index: self.rooms.len(), cell });
        self.rooms.push(RoomInfo { x, y, depth: from.depth + 1, doors: 1, branch: from.branch });
    }
}

/// For each set of [`Sides`], its members repeated. 12 is a multiple of every set's size, so a random column
/// picks each member equally often.
const SIDE_TABLE: [[Direction; 12]; 16] = {
    let mut table = [[Direction::Up; 12]; 16];
    let mut set = 1;
    while set < 16 {
        let (mut filled, mut side) = (0, 0);
        while filled < 12 {
            if set & (1 << side) != 0 {
                table[set][filled] = Direction::ALL[side];
                filled += 1;
            }
            side = (side + 1) % 4;
        }
        set += 1;
    }
    table
};
