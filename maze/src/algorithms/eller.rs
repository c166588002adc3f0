use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Down, Right};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const ELLER: Algorithm = Algorithm {
    name: "eller",
    summary: "Builds one row at a time, remembering only which rooms of that row are joined",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let width = builder.width() as usize;
    // Each set of connected rooms in a row is a circular linked list, in order of column. Passages
    // never cross, so two neighbours are connected exactly when one follows the other in a list.
    let mut after: Vec<usize> = (0..width).collect();
    let mut before = after.clone();
    for y in 0..builder.height() {
        let (first, last_row) = (builder.cell(0, y), y == builder.height() - 1);
        (first..first + width).for_each(|cell| builder.mark(cell));
        for x in 0..width - 1 {
            if after[x] != x + 1 && (last_row || builder.coin_flip()) {
                let (head, tail) = (after[x], before[x + 1]);
                (after[tail], before[head]) = (head, tail);
                (after[x], before[x + 1]) = (x + 1, x);
                builder.open(first + x, Right);
            }
        }
        for x in (0..width).filter(|_| !last_row) {
            if after[x] == x || builder.coin_flip() {
                builder.open(first + x, Down);
            } else {
                let (previous, next) = (before[x], after[x]);
                (after[previous], before[next]) = (next, previous);
                (after[x], before[x]) = (x, x);
            }
        }
        (first..first + width).for_each(|cell| builder.unmark(cell));
    }
}
