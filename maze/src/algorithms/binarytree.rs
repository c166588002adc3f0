use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Left, Up};
use crate::builder::{Builder, UNVISITED};
use crate::observer::Observer;

pub(super) const BINARY_TREE: Algorithm = Algorithm {
    name: "binarytree",
    summary: "Opens each room upward or to the left: all routes lead to the top-left corner",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    for cell in builder.cells().skip(1) {
        let side = builder.pick_side(builder.sides_with(cell, UNVISITED) & (Up.bit() | Left.bit()));
        builder.open(cell, side);
    }
}
