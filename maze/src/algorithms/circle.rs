use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Down, Left, Right, Up};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const CIRCLE: Algorithm = Algorithm {
    name: "circle",
    summary: "Rings inside rings, each with one door in its top side",
    placement: Placement::Fair,
    loop_free: false,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let (width, height) = (builder.width(), builder.height());
    builder.clear();
    for inset in 1..width.min(height).div_ceil(2) {
        let (right, bottom) = (width - 1 - inset, height - 1 - inset);
        let door = inset + builder.below((right - inset + 1) as usize) as u32;
        for x in (inset..=right).filter(|&x| x != door) {
            builder.close(builder.cell(x, inset), Up);
        }
        for y in inset..=bottom {
            builder.close(builder.cell(right, y), Right);
        }
        for x in (inset..=right).rev() {
            builder.close(builder.cell(x, bottom), Down);
        }
        for y in (inset..=bottom).rev() {
            builder.close(builder.cell(inset, y), Left);
        }
    }
}
