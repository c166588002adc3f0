use super::dfs::carve_from;
use super::{Algorithm, Placement, carve_fns};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const BACKTRACK: Algorithm = Algorithm {
    name: "backtrack",
    summary: "Digs on from a random room, backing up when stuck: long winding passages",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let first = builder.random_cell();
    carve_from(builder, first);
}
