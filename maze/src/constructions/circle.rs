use super::{Algorithm, Placement, carver};
use crate::Direction::{Down, Left, Right, Up};
use crate::site::{Site, Watcher};

pub(super) const CIRCLE: Algorithm = Algorithm {
    name: "circle",
    summary: "Rings inside rings, each with one door in its top side",
    placement: Placement::Fair,
    loop_free: false,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let (width, height) = (site.width(), site.height());
    site.clear();
    for inset in 1..width.min(height).div_ceil(2) {
        let (right, bottom) = (width - 1 - inset, height - 1 - inset);
        let door = inset + site.below((right - inset + 1) as usize) as u32;
        for x in (inset..=right).filter(|&x| x != door) {
            site.close(site.cell(x, inset), Up);
        }
        for y in inset..=bottom {
            site.close(site.cell(right, y), Right);
        }
        for x in (inset..=right).rev() {
            site.close(site.cell(x, bottom), Down);
        }
        for y in (inset..=bottom).rev() {
            site.close(site.cell(inset, y), Left);
        }
    }
}
