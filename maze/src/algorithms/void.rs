use super::{Algorithm, Placement, carve_fns};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const VOID: Algorithm = Algorithm {
    name: "void",
    summary: "One open hall inside the outer wall",
    placement: Placement::Fair,
    loop_free: false,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    builder.clear();
}
