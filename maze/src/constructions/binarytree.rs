use super::{Algorithm, Placement, carver};
use crate::Direction::{Left, Up};
use crate::site::{FRESH, Site, Watcher};

pub(super) const BINARY_TREE: Algorithm = Algorithm {
    name: "binarytree",
    summary: "Opens each room upward or to the left: all ways drift to the top-left corner",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    for cell in site.cells().skip(1) {
        let side = site.pick(site.sides(cell, FRESH) & (Up.bit() | Left.bit()));
        site.open(cell, side);
    }
}
