//! The map as an array, with Icarus at its centre.

use labyrinth_maze::{Direction, Walls};

/// Bit k of a cell is channel k. The lowest four are [`Walls::bits`].
const CHANNELS: usize = 6;
const VISITED: u8 = 1 << 4;
const START: u8 = 1 << 5;
/// The grid grows by this many cells on each side.
const MARGIN: usize = 8;

/// The visited rooms in a square grid, which grows so that it always holds the whole view.
/// Reading a view from it is several times as fast as from the graph of a `labyrinth_icarus::Map`.
#[derive(Clone)]
pub(crate) struct MapView {
    cells: Vec<u8>,
    side: usize,
    radius: usize,
    /// The cell of Icarus.
    x: usize,
    y: usize,
}

impl MapView {
    pub(crate) const fn shape(radius: usize) -> [usize; 3] {
        [CHANNELS, 2 * radius + 1, 2 * radius + 1]
    }

    pub(crate) fn new(radius: usize, walls: Walls) -> Self {
        let centre = radius + MARGIN;
        let side = 2 * centre + 1;
        let mut cells = vec![0; side * side];
        cells[centre * side + centre] = walls.bits() | VISITED | START;
        Self { cells, side, radius, x: centre, y: centre }
    }

    pub(crate) fn step(&mut self, direction: Direction, walls: Walls) {
        let (dx, dy) = direction.offset();
        (self.x, self.y) = (self.x.wrapping_add_signed(dx as isize), self.y.wrapping_add_signed(dy as isize));
        if self.x.min(self.y) < self.radius || self.x.max(self.y) + self.radius >= self.side {
            self.grow();
        }
        self.cells[self.y * self.side + self.x] |= walls.bits() | VISITED;
    }

    /// Fills an array of the view's [`shape`](Self::shape).
    pub(crate) fn write(&self, array: &mut [i8]) {
        let width = 2 * self.radius + 1;
        // The first channel holds whole cells, until the other channels have taken their bits.
        let (first, others) = array.split_at_mut(width * width);
        for (y, row) in (self.y - self.radius..).zip(first.chunks_exact_mut(width)) {
            let cells = &self.cells[y * self.side + self.x - self.radius..][..width];
            row.iter_mut().zip(cells).for_each(|(value, cell)| *value = cell.cast_signed());
        }
        for (bit, channel) in (1..).zip(others.chunks_exact_mut(first.len())) {
            channel
                .iter_mut()
                .zip(&*first)
                .for_each(|(value, cell)| *value = i8::from(cell & (1 << bit) != 0));
        }
        first.iter_mut().for_each(|cell| *cell &= 1);
    }

    fn grow(&mut self) {
        let side = self.side + 2 * MARGIN;
        let mut cells = vec![0; side * side];
        for (row, old_row) in
            cells.chunks_exact_mut(side).skip(MARGIN).zip(self.cells.chunks_exact(self.side))
        {
            row[MARGIN..][..self.side].copy_from_slice(old_row);
        }
        *self = Self { cells, side, radius: self.radius, x: self.x + MARGIN, y: self.y + MARGIN };
    }
}
