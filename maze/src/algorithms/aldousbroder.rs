use super::{Algorithm, Placement, carve_fns};
use crate::builder::{Builder, RandomWalk, UNVISITED};
use crate::observer::Observer;

pub(super) const ALDOUS_BRODER: Algorithm = Algorithm {
    name: "aldousbroder",
    summary: "Wanders until it has been everywhere: every maze is equally likely, but slow",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let mut walk = RandomWalk::default();
    let mut cell = builder.random_cell();
    builder.join(cell);
    builder.mark(cell);
    let mut unvisited = builder.area() - 1;
    while unvisited > 0 {
        let (side, next) = walk.step(builder, cell);
        if builder.has_flag(next, UNVISITED) {
            builder.open(cell, side);
            builder.join(next);
            unvisited -= 1;
        }
        builder.unmark(cell);
        builder.mark(next);
        cell = next;
    }
    builder.unmark(cell);
}
