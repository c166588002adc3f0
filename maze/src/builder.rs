//! The grid that the algorithms work on while they build a maze.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

use crate::observer::Observer;
use crate::{Direction, Event, Maze, Rng, Room, Size, Walls};

/// A room's index in the builder's grid, which includes a border.
pub(crate) type Cell = usize;

/// The flag of a room that the algorithm has not visited yet.
pub(crate) const UNVISITED: u8 = 0x10;
/// The flag of a room that is part of the maze.
pub(crate) const IN_MAZE: u8 = 0x20;
const DIRECTION_SHIFT: u8 = 6;
const OUTSIDE: u8 = 0;

/// For each set of sides, its members repeated to fill 12 entries. A set has 1 to 4 members, and each of
/// those counts divides 12, so a random entry gives every member the same chance.
const SIDES_OF_SET: [[Direction; 12]; 16] = {
    let mut table = [[Direction::Up; 12]; 16];
    let mut set = 1;
    while set < 16 {
        let (mut entry, mut side) = (0, 0);
        while entry < 12 {
            if set >> side & 1 == 1 {
                table[set][entry] = Direction::ALL[side];
                entry += 1;
            }
            side = (side + 1) % 4;
        }
        set += 1;
    }
    table
};

/// A maze that is being built, with its random number generator.
///
/// A room is one byte: four walls, [`UNVISITED`], [`IN_MAZE`] and a saved direction. A border of zero bytes
/// surrounds the rooms, so that reading a neighbour needs no test for the edge.
pub(crate) struct Builder<O> {
    size: Size,
    stride: usize,
    offsets: [isize; 4],
    cells: Vec<u8>,
    /// Faster than [`Rng`]. It is a separate generator, so that the walls reveal nothing about the start
    /// and the treasure, which [`Rng`] chooses afterwards.
    rng: Xoshiro256PlusPlus,
    observer: O,
}

impl<O: Observer> Builder<O> {
    /// Every room is unvisited and has all its walls.
    pub(crate) fn new(size: Size, rng: &mut Rng, observer: O) -> Self {
        let stride = size.width() as usize + 1;
        let mut cells = vec![OUTSIDE; stride * (size.height() as usize + 2)];
        for row in cells.chunks_exact_mut(stride).skip(1).take(size.height() as usize) {
            row[1..].fill(UNVISITED | Walls::ALL.bits());
        }
        let offsets = [-(stride as isize), 1, stride as isize, -1];
        Self { size, stride, offsets, cells, rng: Xoshiro256PlusPlus::seed_from_u64(rng.bits()), observer }
    }

    /// Drops the border and the flags, in place.
    pub(crate) fn finish(mut self) -> Maze {
        let width = self.size.width() as usize;
        for y in 0..self.size.height() {
            let first = self.cell(0, y);
            self.cells.copy_within(first..first + width, y as usize * width);
        }
        self.cells.truncate(self.size.area());
        self.cells.iter_mut().for_each(|cell| *cell &= Walls::ALL.bits());
        Maze::from_cells(self.size, self.cells)
    }

    pub(crate) fn width(&self) -> u32 {
        self.size.width()
    }

    pub(crate) fn height(&self) -> u32 {
        self.size.height()
    }

    pub(crate) fn area(&self) -> usize {
        self.size.area()
    }

    /// The number of cells, the border included.
    pub(crate) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn cell(&self, x: u32, y: u32) -> Cell {
        (y as usize + 1) * self.stride + x as usize + 1
    }

    /// Every room, row by row from the top.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<O> {
        let (stride, height) = (self.stride, self.height() as usize);
        (1..=height).flat_map(move |row| row * stride + 1..(row + 1) * stride)
    }

    #[inline]
    pub(crate) fn neighbour(&self, cell: Cell, side: Direction) -> Cell {
        cell.wrapping_add_signed(self.offsets[side as usize])
    }

    #[inline]
    pub(crate) fn walls(&self, cell: Cell) -> Walls {
        Walls::from_bits(self.cells[cell])
    }

    /// Whether the room has one of `flags`. No cell of the border has any.
    #[inline]
    pub(crate) fn has_flag(&self, cell: Cell, flags: u8) -> bool {
        self.cells[cell] & flags != 0
    }

    /// The set of sides, as the bits of [`Walls`], on which the neighbour has `flag`.
    #[inline]
    pub(crate) fn sides_with(&self, cell: Cell, flag: u8) -> u8 {
        let has = |next: Cell| u32::from(self.cells[next] & flag);
        let set =
            has(cell - self.stride) | has(cell + 1) << 1 | has(cell + self.stride) << 2 | has(cell - 1) << 3;
        (set >> flag.trailing_zeros()) as u8
    }

    /// Brings these rooms and their neighbours into the processor's cache.
    #[inline]
    pub(crate) fn prefetch(&self, cells: impl Iterator<Item = Cell>) {
        let column =
            |cell: Cell| self.cells[cell - self.stride] | self.cells[cell] | self.cells[cell + self.stride];
        std::hint::black_box(cells.map(column).fold(0, |all, bits| all | bits));
    }

    /// The set of sides that are not part of the outer wall.
    pub(crate) fn inner_sides(&self, cell: Cell) -> u8 {
        let room = self.room(cell);
        let inner = Direction::ALL.into_iter().filter(|&side| self.size.neighbour(room, side).is_some());
        Walls::from_iter(inner).bits()
    }

    /// Replaces the room's flags and its saved direction.
    #[inline]
    pub(crate) fn set_state(&mut self, cell: Cell, flags: u8, saved: Direction) {
        self.cells[cell] = self.walls(cell).bits() | flags | (saved as u8) << DIRECTION_SHIFT;
    }

    #[inline]
    pub(crate) fn clear_flags(&mut self, cell: Cell, flags: u8) {
        self.cells[cell] &= !flags;
    }

    #[inline]
    pub(crate) fn join(&mut self, cell: Cell) {
        self.set_state(cell, IN_MAZE, Direction::Up);
    }

    /// The direction last given to [`set_state`](Self::set_state).
    #[inline]
    pub(crate) fn saved_direction(&self, cell: Cell) -> Direction {
        Direction::ALL[usize::from(self.cells[cell] >> DIRECTION_SHIFT)]
    }

    /// Removes an inner wall, and returns the room behind it.
    #[inline]
    pub(crate) fn open(&mut self, cell: Cell, side: Direction) -> Cell {
        let next = self.neighbour(cell, side);
        self.cells[cell] &= !side.bit();
        self.cells[next] &= !side.opposite().bit();
        self.observer.wall_changed();
        self.report(cell, |room| Event::Opened(room, side));
        next
    }

    /// Opens a straight passage of `steps` steps, and returns its last room.
    pub(crate) fn open_line(&mut self, from: Cell, side: Direction, steps: u32) -> Cell {
        (0..steps).fold(from, |cell, _| self.open(cell, side))
    }

    /// Adds an inner wall.
    #[inline]
    pub(crate) fn close(&mut self, cell: Cell, side: Direction) {
        let next = self.neighbour(cell, side);
        self.cells[cell] |= side.bit();
        self.cells[next] |= side.opposite().bit();
        self.observer.wall_changed();
        self.report(cell, |room| Event::Closed(room, side));
    }

    /// Removes every inner wall.
    pub(crate) fn clear(&mut self) {
        let (width, height) = (self.width(), self.height());
        for y in 0..height {
            let (first, last) = (self.cell(0, y), self.cell(width - 1, y));
            let top = if y == 0 { Direction::Up.bit() } else { 0 };
            let bottom = if y == height - 1 { Direction::Down.bit() } else { 0 };
            self.cells[first..=last].fill(IN_MAZE | top | bottom);
            self.cells[first] |= Direction::Left.bit();
            self.cells[last] |= Direction::Right.bit();
        }
        self.observer.event(Event::Cleared);
    }

    /// Tells the observer that the room joins the frontier or the current walk.
    #[inline]
    pub(crate) fn mark(&mut self, cell: Cell) {
        self.report(cell, Event::Marked);
    }

    #[inline]
    pub(crate) fn unmark(&mut self, cell: Cell) {
        self.report(cell, Event::Unmarked);
    }

    /// 64 random bits.
    #[inline]
    pub(crate) fn bits(&mut self) -> u64 {
        self.rng.next_u64()
    }

    pub(crate) fn fill_random(&mut self, bytes: &mut [u8]) {
        self.rng.fill_bytes(bytes);
    }

    /// A random number under `bound`. The chances differ by less than one part in 2³⁶.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    #[inline]
    pub(crate) fn coin_flip(&mut self) -> bool {
        self.below(2) == 1
    }

    /// A random member of a set of sides that is not empty.
    #[inline]
    pub(crate) fn pick_side(&mut self, sides: u8) -> Direction {
        SIDES_OF_SET[usize::from(sides % 16)][self.below(12)]
    }

    pub(crate) fn random_cell(&mut self) -> Cell {
        let index = self.below(self.area());
        let room = self.size.room(index);
        self.cell(room.x, room.y)
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }

    fn room(&self, cell: Cell) -> Room {
        let (cell, stride) = (cell as u32, self.stride as u32);
        Room::new(cell % stride - 1, cell / stride - 1)
    }

    #[inline]
    fn report(&mut self, cell: Cell, event: impl FnOnce(Room) -> Event) {
        if O::WANTS_EVENTS {
            let event = event(self.room(cell));
            self.observer.event(event);
        }
    }
}

/// A random walk that uses two random bits a step.
#[derive(Default)]
pub(crate) struct RandomWalk {
    bits: u64,
    steps_left: u32,
}

impl RandomWalk {
    /// A random side of `cell` and the room there, in a maze of two rooms or more.
    #[inline(always)]
    pub(crate) fn step(&mut self, builder: &mut Builder<impl Observer>, cell: Cell) -> (Direction, Cell) {
        loop {
            if self.steps_left == 0 {
                *self = Self { bits: builder.bits(), steps_left: 32 };
            }
            let side = Direction::ALL[(self.bits % 4) as usize];
            self.bits /= 4;
            self.steps_left -= 1;
            let next = builder.neighbour(cell, side);
            if builder.cells[next] != OUTSIDE {
                return (side, next);
            }
        }
    }
}
