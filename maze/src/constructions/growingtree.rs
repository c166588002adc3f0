use std::collections::VecDeque;

use super::{Algorithm, Placement, carver};
use crate::site::{FRESH, Site, Watcher};

pub(super) const GROWING_TREE: Algorithm = Algorithm {
    name: "growingtree",
    summary: "Digs on from the newest room half of the time, and from a random one otherwise",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let first = site.random_cell();
    site.join(first);
    site.mark(first);
    let mut active = VecDeque::from([first]);
    while let Some(newest) = active.len().checked_sub(1) {
        let place = if site.toss() { newest } else { site.below(active.len()) };
        let cell = active[place];
        let fresh = site.sides(cell, FRESH);
        if fresh != 0 {
            let side = site.pick(fresh);
            let next = site.open(cell, side);
            site.join(next);
            site.mark(next);
            active.push_back(next);
        } else {
            site.unmark(cell);
            // The oldest room fills a gap, so that the newest stays last.
            if place == newest {
                active.pop_back()
            } else {
                active.swap_remove_front(place)
            };
        }
    }
}
