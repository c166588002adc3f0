use super::{Algorithm, Placement, carver};
use crate::site::{FRESH, Site, Wander, Watcher};

pub(super) const ALDOUS_BRODER: Algorithm = Algorithm {
    name: "aldousbroder",
    summary: "Wanders until it has been everywhere: every maze is equally likely, but slow",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let mut wander = Wander::default();
    let mut cell = site.random_cell();
    site.join(cell);
    site.mark(cell);
    let mut fresh = site.area() - 1;
    while fresh > 0 {
        let (side, next) = wander.step(site, cell);
        if site.is(next, FRESH) {
            site.open(cell, side);
            site.join(next);
            fresh -= 1;
        }
        site.unmark(cell);
        site.mark(next);
        cell = next;
    }
    site.unmark(cell);
}
