use super::prim::carve;
use super::{Construction, Placement, carver};

pub(super) const CHEAT: Construction = Construction {
    name: "cheat",
    summary: "A Prim maze with the treasure in a dead end",
    placement: Placement::DeadEnd,
    loop_free: true,
    carver: carver!(carve),
};
