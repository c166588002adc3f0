use super::{Construction, Placement, carver};
use crate::site::{Site, Watcher};

pub(super) const VOID: Construction = Construction {
    name: "void",
    summary: "One open hall inside the outer wall",
    placement: Placement::Fair,
    loop_free: false,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    site.clear();
}
