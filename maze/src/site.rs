//! The building site on which every construction works.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

pub(crate) use crate::watcher::Watcher;
use crate::{Direction, Event, Maze, Rng, Room, Size, Walls};

/// A room's place in the padded grid.
pub(crate) type Cell = usize;

/// The flag of a room that the construction has not come to.
pub(crate) const FRESH: u8 = 0x10;
/// The flag of a room that is part of the maze.
pub(crate) const JOINED: u8 = 0x20;
const NOTE_SHIFT: u8 = 6;
const OUTSIDE: u8 = 0;

/// For each set of sides, its members repeated to fill 12 places, which 1, 2, 3 and 4 all divide.
const MEMBERS: [[Direction; 12]; 16] = {
    let mut table = [[Direction::Up; 12]; 16];
    let mut set = 1;
    while set < 16 {
        let (mut place, mut side) = (0, 0);
        while place < 12 {
            if set >> side & 1 == 1 {
                table[set][place] = Direction::ALL[side];
                place += 1;
            }
            side = (side + 1) % 4;
        }
        set += 1;
    }
    table
};

/// A maze under construction, with the source of its random choices.
///
/// A room is one byte: four walls, [`FRESH`], [`JOINED`] and a noted direction. A border of zero bytes
/// surrounds the rooms, so that looking next door needs no test for the edge.
pub(crate) struct Site<W> {
    size: Size,
    stride: usize,
    offsets: [isize; 4],
    cells: Vec<u8>,
    /// Faster than [`Rng`], and keyed from it, so that the walls tell nothing of what it draws next.
    dice: Xoshiro256PlusPlus,
    watcher: W,
}

impl<W: Watcher> Site<W> {
    /// Every room is fresh and has all its walls.
    pub(crate) fn new(size: Size, rng: &mut Rng, watcher: W) -> Self {
        let stride = size.width() as usize + 1;
        let mut cells = vec![OUTSIDE; stride * (size.height() as usize + 2)];
        for row in cells.chunks_exact_mut(stride).skip(1).take(size.height() as usize) {
            row[1..].fill(FRESH | Walls::ALL.bits());
        }
        let offsets = [-(stride as isize), 1, stride as isize, -1];
        Self { size, stride, offsets, cells, dice: Xoshiro256PlusPlus::seed_from_u64(rng.bits()), watcher }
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

    /// One more than the highest cell.
    pub(crate) fn span(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn cell(&self, x: u32, y: u32) -> Cell {
        (y as usize + 1) * self.stride + x as usize + 1
    }

    /// Every room, row by row from the top.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<W> {
        let (stride, height) = (self.stride, self.height() as usize);
        (1..=height).flat_map(move |row| row * stride + 1..(row + 1) * stride)
    }

    #[inline]
    pub(crate) fn next(&self, cell: Cell, side: Direction) -> Cell {
        cell.wrapping_add_signed(self.offsets[side as usize])
    }

    #[inline]
    pub(crate) fn walls(&self, cell: Cell) -> Walls {
        Walls::from_bits(self.cells[cell])
    }

    /// Whether the room has one of `flags`. No cell of the border has any.
    #[inline]
    pub(crate) fn is(&self, cell: Cell, flags: u8) -> bool {
        self.cells[cell] & flags != 0
    }

    /// The set of sides, as the bits of [`Walls`], on which the room next door has `flag`.
    #[inline]
    pub(crate) fn sides(&self, cell: Cell, flag: u8) -> u8 {
        let has = |next: Cell| u32::from(self.cells[next] & flag);
        let set =
            has(cell - self.stride) | has(cell + 1) << 1 | has(cell + self.stride) << 2 | has(cell - 1) << 3;
        (set >> flag.trailing_zeros()) as u8
    }

    /// Brings these rooms and their neighbours into the processor's cache.
    #[inline]
    pub(crate) fn warm(&self, cells: impl Iterator<Item = Cell>) {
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

    /// Replaces the room's flags and its note.
    #[inline]
    pub(crate) fn set(&mut self, cell: Cell, flags: u8, note: Direction) {
        self.cells[cell] = self.walls(cell).bits() | flags | (note as u8) << NOTE_SHIFT;
    }

    #[inline]
    pub(crate) fn unflag(&mut self, cell: Cell, flags: u8) {
        self.cells[cell] &= !flags;
    }

    #[inline]
    pub(crate) fn join(&mut self, cell: Cell) {
        self.set(cell, JOINED, Direction::Up);
    }

    /// The direction last given to [`set`](Self::set).
    #[inline]
    pub(crate) fn note(&self, cell: Cell) -> Direction {
        Direction::ALL[usize::from(self.cells[cell] >> NOTE_SHIFT)]
    }

    /// Takes away an inner wall that stands, and returns the room behind it.
    #[inline]
    pub(crate) fn open(&mut self, cell: Cell, side: Direction) -> Cell {
        let next = self.next(cell, side);
        self.cells[cell] &= !side.bit();
        self.cells[next] &= !side.opposite().bit();
        self.watcher.tally();
        self.report(cell, |room| Event::Opened(room, side));
        next
    }

    /// Opens a straight passage of `steps` steps, and returns its last room.
    pub(crate) fn tunnel(&mut self, from: Cell, side: Direction, steps: u32) -> Cell {
        (0..steps).fold(from, |cell, _| self.open(cell, side))
    }

    /// Raises an inner wall.
    #[inline]
    pub(crate) fn close(&mut self, cell: Cell, side: Direction) {
        let next = self.next(cell, side);
        self.cells[cell] |= side.bit();
        self.cells[next] |= side.opposite().bit();
        self.watcher.tally();
        self.report(cell, |room| Event::Closed(room, side));
    }

    /// Takes away every inner wall.
    pub(crate) fn clear(&mut self) {
        let (width, height) = (self.width(), self.height());
        for y in 0..height {
            let (first, last) = (self.cell(0, y), self.cell(width - 1, y));
            let top = if y == 0 { Direction::Up.bit() } else { 0 };
            let bottom = if y == height - 1 { Direction::Down.bit() } else { 0 };
            self.cells[first..=last].fill(JOINED | top | bottom);
            self.cells[first] |= Direction::Left.bit();
            self.cells[last] |= Direction::Right.bit();
        }
        self.watcher.see(Event::Cleared);
    }

    /// Shows a watcher that the room joins the frontier or the current walk.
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
        self.dice.next_u64()
    }

    pub(crate) fn fill(&mut self, bytes: &mut [u8]) {
        self.dice.fill_bytes(bytes);
    }

    /// A random number under `bound`. The chances differ by less than one part in 2³⁶.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    #[inline]
    pub(crate) fn toss(&mut self) -> bool {
        self.below(2) == 1
    }

    /// A random member of a set of sides that is not empty.
    #[inline]
    pub(crate) fn pick(&mut self, sides: u8) -> Direction {
        MEMBERS[usize::from(sides % 16)][self.below(12)]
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
        if W::PRESENT {
            let event = event(self.room(cell));
            self.watcher.see(event);
        }
    }
}

/// A random walk that spends two random bits a step.
#[derive(Default)]
pub(crate) struct Wander {
    bits: u64,
    steps_left: u32,
}

impl Wander {
    /// A random side of `cell` and the room there, in a maze of two rooms or more.
    #[inline(always)]
    pub(crate) fn step(&mut self, site: &mut Site<impl Watcher>, cell: Cell) -> (Direction, Cell) {
        loop {
            if self.steps_left == 0 {
                *self = Self { bits: site.bits(), steps_left: 32 };
            }
            let side = Direction::ALL[(self.bits % 4) as usize];
            self.bits /= 4;
            self.steps_left -= 1;
            let next = site.next(cell, side);
            if site.cells[next] != OUTSIDE {
                return (side, next);
            }
        }
    }
}
