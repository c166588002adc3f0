use super::{Algorithm, Placement, carver};
use crate::Direction::{Right, Up};
use crate::site::{Site, Watcher};

pub(super) const SIDEWINDER: Algorithm = Algorithm {
    name: "sidewinder",
    summary: "Cuts each row into runs, and gives each run one door upward",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    site.tunnel(site.cell(0, 0), Right, site.width() - 1);
    for y in 1..site.height() {
        let (first, last) = (site.cell(0, y), site.cell(site.width() - 1, y));
        let mut run = first;
        for cell in first..=last {
            site.mark(cell);
            if cell < last && site.toss() {
                site.open(cell, Right);
            } else {
                let door = run + site.below(cell - run + 1);
                site.open(door, Up);
                (run..=cell).for_each(|done| site.unmark(done));
                run = cell + 1;
            }
        }
    }
}
