use super::{Algorithm, Placement, carver};
use crate::Direction::{Down, Right};
use crate::site::{Site, Watcher};

pub(super) const VERTICAL_SPIKY: Algorithm = Algorithm {
    name: "verticalspiky",
    summary: "Two combs whose teeth point at each other from the top and the bottom",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let (width, height) = (site.width(), site.height());
    site.tunnel(site.cell(0, 0), Right, width - 1);
    if height > 1 {
        site.tunnel(site.cell(0, height - 1), Right, width - 1);
    }
    for x in 0..width {
        for y in (0..height - 1).filter(|&y| x == 0 || y + 1 != height / 2) {
            site.open(site.cell(x, y), Down);
        }
    }
}
