use super::{Algorithm, Placement, carve_fns};
use crate::builder::{Builder, Cell, IN_MAZE, RandomWalk, UNVISITED};
use crate::observer::Observer;

pub(super) const WILSON: Algorithm = Algorithm {
    name: "wilson",
    summary: "Adds random walks with their loops erased: every maze is equally likely",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve<O: Observer>(builder: &mut Builder<O>) {
    // The choice of the first room does not bias the maze. Walks reach the central one soonest.
    builder.join(builder.cell(builder.width() / 2, builder.height() / 2));
    let mut walk = RandomWalk::default();
    for first in builder.cells() {
        let mut cell = first;
        // Each room saves only the direction in which the walk last left it. That erases the loops.
        while !builder.has_flag(cell, IN_MAZE) {
            let (side, next) = walk.step(builder, cell);
            if O::WANTS_EVENTS {
                show_arrival(builder, cell);
            }
            builder.set_state(cell, if O::WANTS_EVENTS { 0 } else { UNVISITED }, side);
            cell = next;
        }
        cell = first;
        while !builder.has_flag(cell, IN_MAZE) {
            let side = builder.saved_direction(cell);
            builder.join(cell);
            builder.unmark(cell);
            cell = builder.open(cell, side);
        }
    }
}

/// Marks a room that is new to the walk, or unmarks the loop that came back to it.
fn show_arrival(builder: &mut Builder<impl Observer>, cell: Cell) {
    if builder.has_flag(cell, UNVISITED) {
        builder.mark(cell);
        return;
    }
    let mut erased = builder.neighbour(cell, builder.saved_direction(cell));
    while erased != cell {
        let side = builder.saved_direction(erased);
        builder.set_state(erased, UNVISITED, side);
        builder.unmark(erased);
        erased = builder.neighbour(erased, side);
    }
}
