use super::dfs::dig_from;
use super::{Algorithm, Placement, carver};
use crate::site::{Site, Watcher};

pub(super) const BACKTRACK: Algorithm = Algorithm {
    name: "backtrack",
    summary: "Digs on from a random room, backing up when stuck: long winding passages",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let first = site.random_cell();
    dig_from(site, first);
}
