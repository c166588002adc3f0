use super::{Algorithm, Placement, carver};
use crate::site::{Cell, FRESH, JOINED, Site, Watcher};

pub(super) const DFS: Algorithm = Algorithm {
    name: "dfs",
    summary: "Digs on from the top-left room, backing up when stuck: long winding passages",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    dig_from(site, site.cell(0, 0));
}

/// Each room notes the way back, so that the depth costs no memory.
pub(super) fn dig_from(site: &mut Site<impl Watcher>, first: Cell) {
    let mut cell = first;
    site.join(cell);
    site.mark(cell);
    loop {
        let fresh = site.sides(cell, FRESH);
        if fresh != 0 {
            let side = site.pick(fresh);
            cell = site.open(cell, side);
            site.set(cell, JOINED, side.opposite());
            site.mark(cell);
        } else {
            site.unmark(cell);
            if cell == first {
                return;
            }
            cell = site.next(cell, site.note(cell));
        }
    }
}
