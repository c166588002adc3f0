use super::{Algorithm, Placement, carver};
use crate::Direction;
use crate::site::{Cell, FRESH, JOINED, Site, Watcher};

pub(super) const PRIM: Algorithm = Algorithm {
    name: "prim",
    summary: "Grows from one room by joining a random room on its edge: many short dead ends",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

const MOST_AHEAD: usize = 64;
/// The longest frontier whose rooms stay in the processor's cache.
const FITS_IN_CACHE: usize = 1000;

pub(super) fn carve(site: &mut Site<impl Watcher>) {
    let mut frontier = Frontier::default();
    let first = site.random_cell();
    site.join(first);
    frontier.reserve(0);
    frontier.surround(site, first);
    let mut places = [0; MOST_AHEAD];
    while frontier.len > 0 {
        // Drawing several places ahead lets the processor fetch their rooms at once. A step adds at
        // most two places, and a draw past the end is dropped, so each room keeps an equal chance.
        let places = &mut places[..(1 + frontier.len / 64).min(MOST_AHEAD)];
        let bound = frontier.len + 2 * (places.len() - 1);
        frontier.reserve(bound);
        places.fill_with(|| site.below(bound));
        if frontier.len > FITS_IN_CACHE {
            site.warm(places.iter().map(|&place| frontier.cells[place.min(frontier.len - 1)] as Cell));
        }
        for &place in &*places {
            if place < frontier.len {
                let cell = frontier.take(place);
                let side = site.pick(site.sides(cell, JOINED));
                frontier.surround(site, cell);
                site.open(cell, side);
                site.join(cell);
                site.unmark(cell);
            }
        }
    }
}

/// The rooms next to the maze. It keeps spare places, so that adding a room needs no branch.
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
    fn take(&mut self, place: usize) -> Cell {
        self.len -= 1;
        let last = self.cells[self.len];
        std::mem::replace(&mut self.cells[place], last) as Cell
    }

    #[inline(always)]
    fn surround(&mut self, site: &mut Site<impl Watcher>, cell: Cell) {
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
