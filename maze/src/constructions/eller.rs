use super::{Algorithm, Placement, carver};
use crate::Direction::{Down, Right};
use crate::site::{Site, Watcher};

pub(super) const ELLER: Algorithm = Algorithm {
    name: "eller",
    summary: "Builds one row at a time, remembering only which rooms of that row are joined",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let width = site.width() as usize;
    // The joined rooms of a row form a ring, in order of column. Passages never cross, so two
    // neighbours are joined exactly when one follows the other in a ring.
    let mut after: Vec<usize> = (0..width).collect();
    let mut before = after.clone();
    for y in 0..site.height() {
        let (first, last_row) = (site.cell(0, y), y == site.height() - 1);
        (first..first + width).for_each(|cell| site.mark(cell));
        for x in 0..width - 1 {
            if after[x] != x + 1 && (last_row || site.toss()) {
                let (head, tail) = (after[x], before[x + 1]);
                (after[tail], before[head]) = (head, tail);
                (after[x], before[x + 1]) = (x + 1, x);
                site.open(first + x, Right);
            }
        }
        for x in (0..width).filter(|_| !last_row) {
            if after[x] == x || site.toss() {
                site.open(first + x, Down);
            } else {
                let (previous, next) = (before[x], after[x]);
                (after[previous], before[next]) = (next, previous);
                (after[x], before[x]) = (x, x);
            }
        }
        (first..first + width).for_each(|cell| site.unmark(cell));
    }
}
