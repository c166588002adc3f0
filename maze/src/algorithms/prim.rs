use super::{Algorithm, Placement, carve_fns};
use crate::Direction;
use crate::builder::{Builder, Cell, IN_MAZE, UNVISITED};
use crate::observer::Observer;

pub(super) const PRIM: Algorithm = Algorithm {
    name: "prim",
    summary: "Grows from one room by joining a random room on its edge: many short dead ends",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

const MAX_BATCH: usize = 64;
/// The longest frontier whose rooms stay in the processor's cache.
const FITS_IN_CACHE: usize = 1000;

pub(super) fn carve(builder: &mut Builder<impl Observer>) {
    let mut frontier = Frontier::default();
    let first = builder.random_cell();
    builder.join(first);
    frontier.reserve(0);
    frontier.add_neighbours(builder, first);
    let mut indices = [0; MAX_BATCH];
    while frontier.len > 0 {
        // Choosing several indices in advance lets the processor fetch their rooms together. A step
        // lengthens the frontier by at most two. An index past its end is skipped, so that every room
        // keeps the same chance.
        let indices = &mut indices[..(1 + frontier.len / 64).min(MAX_BATCH)];
        let bound = frontier.len + 2 * (indices.len() - 1);
        frontier.reserve(bound);
        indices.fill_with(|| builder.below(bound));
        if frontier.len > FITS_IN_CACHE {
            builder
                .prefetch(indices.iter().map(|&index| frontier.cells[index.min(frontier.len - 1)] as Cell));
        }
        for &index in &*indices {
            if index < frontier.len {
                let cell = frontier.take(index);
                let side = builder.pick_side(builder.sides_with(cell, IN_MAZE));
                frontier.add_neighbours(builder, cell);
                builder.open(cell, side);
                builder.join(cell);
                builder.unmark(cell);
            }
        }
    }
}

/// The rooms next to the maze. It keeps spare entries, so that adding a room needs no branch.
#[derive(Default)]
struct Frontier {
    cells: Vec<u32>,
    len: usize,
}

impl Frontier {
    fn reserve(&mut self, len: usize) {
        if self.cells.len() < len + 4 {
            self.cells.resize(2 * len + 64, 0);
        }
    }

    #[inline(always)]
    fn take(&mut self, index: usize) -> Cell {
        self.len -= 1;
        let last = self.cells[self.len];
        std::mem::replace(&mut self.cells[index], last) as Cell
    }

    #[inline(always)]
    fn add_neighbours(&mut self, builder: &mut Builder<impl Observer>, cell: Cell) {
        for side in Direction::ALL {
            let next = builder.neighbour(cell, side);
            let unvisited = builder.has_flag(next, UNVISITED);
            builder.clear_flags(next, UNVISITED);
            self.cells[self.len] = next as u32;
            self.len += usize::from(unvisited);
            if unvisited {
                builder.mark(next);
            }
        }
    }
}
