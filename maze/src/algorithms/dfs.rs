use super::{Algorithm, Placement, carve_fns};
use crate::builder::{Builder, Cell, IN_MAZE, UNVISITED};
use crate::observer::Observer;

pub(super) const DFS: Algorithm = Algorithm {
    name: "dfs",
    summary: "Digs on from the top-left room, backing up when stuck: long winding passages",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    carve_from(builder, builder.cell(0, 0));
}

/// Each room saves the direction back to the previous room, so no stack is needed.
pub(super) fn carve_from(builder: &mut Builder<impl Observer>, first: Cell) {
    let mut cell = first;
    builder.join(cell);
    builder.mark(cell);
    loop {
        let unvisited = builder.sides_with(cell, UNVISITED);
        if unvisited != 0 {
            let side = builder.pick_side(unvisited);
            cell = builder.open(cell, side);
            builder.set_state(cell, IN_MAZE, side.opposite());
            builder.mark(cell);
        } else {
            builder.unmark(cell);
            if cell == first {
                return;
            }
            cell = builder.neighbour(cell, builder.saved_direction(cell));
        }
    }
}
