use super::{Algorithm, Placement, carver};
use crate::site::{FRESH, JOINED, Site, Watcher};

pub(super) const HUNT_AND_KILL: Algorithm = Algorithm {
    name: "huntandkill",
    summary: "Digs on until stuck, then hunts row by row for a new room to dig from",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    // Starting top-left, the first fresh room always touches the maze, so one pass does every hunt.
    for mut cell in site.cells() {
        if !site.is(cell, FRESH) {
            continue;
        }
        site.mark(cell);
        let joined = site.sides(cell, JOINED);
        if joined != 0 {
            let side = site.pick(joined);
            site.open(cell, side);
        }
        loop {
            site.join(cell);
            site.unmark(cell);
            let fresh = site.sides(cell, FRESH);
            if fresh == 0 {
                break;
            }
            let side = site.pick(fresh);
            cell = site.open(cell, side);
            site.mark(cell);
        }
    }
}
