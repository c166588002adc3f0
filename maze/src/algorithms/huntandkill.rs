use super::{Algorithm, Placement, carve_fns};
use crate::builder::{Builder, IN_MAZE, UNVISITED};
use crate::observer::Observer;

pub(super) const HUNT_AND_KILL: Algorithm = Algorithm {
    name: "huntandkill",
    summary: "Digs on until stuck, then hunts row by row for a new room to dig from",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    // The maze starts top-left, so the first unvisited room is always next to it. One pass is enough.
    for mut cell in builder.cells() {
        if !builder.has_flag(cell, UNVISITED) {
            continue;
        }
        builder.mark(cell);
        let joined = builder.sides_with(cell, IN_MAZE);
        if joined != 0 {
            let side = builder.pick_side(joined);
            builder.open(cell, side);
        }
        loop {
            builder.join(cell);
            builder.unmark(cell);
            let unvisited = builder.sides_with(cell, UNVISITED);
            if unvisited == 0 {
                break;
            }
            let side = builder.pick_side(unvisited);
            cell = builder.open(cell, side);
            builder.mark(cell);
        }
    }
}
