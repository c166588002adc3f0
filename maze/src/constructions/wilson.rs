use super::{Algorithm, Placement, carver};
use crate::site::{Cell, FRESH, JOINED, Site, Wander, Watcher};

pub(super) const WILSON: Algorithm = Algorithm {
    name: "wilson",
    summary: "Adds random walks with their loops erased: every maze is equally likely",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve<W: Watcher>(site: &mut Site<W>) {
    // Any first room gives the same chances, and the walks find the central one soonest.
    site.join(site.cell(site.width() / 2, site.height() / 2));
    let mut wander = Wander::default();
    for first in site.cells() {
        let mut cell = first;
        // Each room notes only the last way out of it, and that erases the loops.
        while !site.is(cell, JOINED) {
            let (side, next) = wander.step(site, cell);
            if W::PRESENT {
                show_arrival(site, cell);
            }
            site.set(cell, if W::PRESENT { 0 } else { FRESH }, side);
            cell = next;
        }
        cell = first;
        while !site.is(cell, JOINED) {
            let side = site.note(cell);
            site.join(cell);
            site.unmark(cell);
            cell = site.open(cell, side);
        }
    }
}

/// Marks a room that is new to the walk, or unmarks the loop that came back to it.
fn show_arrival(site: &mut Site<impl Watcher>, cell: Cell) {
    if site.is(cell, FRESH) {
        site.mark(cell);
        return;
    }
    let mut erased = site.next(cell, site.note(cell));
    while erased != cell {
        let side = site.note(erased);
        site.set(erased, FRESH, side);
        site.unmark(erased);
        erased = site.next(erased, side);
    }
}
