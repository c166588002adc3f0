use super::prim::carve;
use super::{Algorithm, Placement, carve_fns};

pub(super) const CHEAT: Algorithm = Algorithm {
    name: "cheat",
    summary: "A Prim maze with the treasure in a dead end",
    placement: Placement::DeadEnd,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};
