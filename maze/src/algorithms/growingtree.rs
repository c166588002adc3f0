use std::collections::VecDeque;

use super::{Algorithm, Placement, carve_fns};
use crate::builder::{Builder, UNVISITED};
use crate::observer::Observer;

pub(super) const GROWING_TREE: Algorithm = Algorithm {
    name: "growingtree",
    summary: "Digs on from the newest room half of the time, and from a random one otherwise",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let first = builder.random_cell();
    builder.join(first);
    builder.mark(first);
    let mut active = VecDeque::from([first]);
    while let Some(newest) = active.len().checked_sub(1) {
        let index = if builder.coin_flip() { newest } else { builder.below(active.len()) };
        let cell = active[index];
        let unvisited = builder.sides_with(cell, UNVISITED);
        if unvisited != 0 {
            let side = builder.pick_side(unvisited);
            let next = builder.open(cell, side);
            builder.join(next);
            builder.mark(next);
            active.push_back(next);
        } else {
            builder.unmark(cell);
            // The oldest room fills a gap, so that the newest stays last.
            if index == newest {
                active.pop_back()
            } else {
                active.swap_remove_front(index)
            };
        }
    }
}
