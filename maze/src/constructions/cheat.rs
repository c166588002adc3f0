use super::prim::carve;
use super::{Algorithm, Placement, carver};

pub(super) const CHEAT: Algorithm = Algorithm {
    name: "cheat",
    summary: "A Prim maze with the treasure in a dead end",
    placement: Placement::DeadEnd,
    loop_free: true,
    carver: carver!(carve),
};
