use super::{Construction, Placement, carver};
use crate::Direction;
use crate::site::{Cell, FRESH, JOINED, Site, Watcher};

pub(super) const PRIM: Construction = Construction {
    name: "prim",
    summary: "Grows from one room by joining a random room on its edge: many short dead ends",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

pub(super) fn carve(site: &mut Site<impl Watcher>) {
    let mut frontier = Frontier::default();
    let first = site.random_cell();
    site.join(first);
    frontier.surround(site, first);
    while frontier.len > 0 {
        let cell = frontier.take(site.below(frontier.len));
        let side = site.pick(site.sides(cell, JOINED));
        site.open(cell, side);
        site.join(cell);
        site.unmark(cell);
        frontier.surround(site, cell);
    }
}

/// The rooms next to the maze. It keeps spare places, so that adding a room needs no branch.
#[derive(Default)]
struct Frontier {
    cells: Vec<u32>,
    len: usize,
}

impl Frontier {
    #[inline(always)]
    fn take(&mut self, place: usize) -> Cell {
        self.len -= 1;
        let last = self.cells[self.len];
        std::mem::replace(&mut self.cells[place], last) as Cell
    }

    #[inline(always)]
    fn surround(&mut self, site: &mut Site<impl Watcher>, cell: Cell) {
        if self.cells.len() < self.len + 4 {
            self.cells.resize(2 * self.len + 64, 0);
        }
        for side in Direction::ALL {
            let next = site.next(cell, side);
            let fresh = site.is(next, FRESH);
            site.unflag(next, FRESH);
            self.cells[self.len] = next as u32;
            self.len += usize::from(fresh);
            if fresh {
                site.mark(next);
            }
        }
    }
}
