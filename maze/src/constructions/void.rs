use super::{Algorithm, Placement, carver};
use crate::site::{Site, Watcher};

pub(super) const VOID: Algorithm = Algorithm {
    name: "void",
    summary: "One open hall inside the outer wall",
    placement: Placement::Fair,
    loop_free: false,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    site.clear();
}
