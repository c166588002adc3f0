use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Down, Right};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const HORIZONTAL_SPIKY: Algorithm = Algorithm {
    name: "horizontalspiky",
    summary: "Two combs whose teeth point at each other from the left and the right",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let (width, height) = (builder.width(), builder.height());
    builder.open_line(builder.cell(0, 0), Down, height - 1);
    if width == 1 {
        return;
    }
    for y in (0..height - 1).filter(|&y| y != cut_after(height)) {
        builder.open(builder.cell(width - 1, y), Down);
    }
    for y in 0..height {
        let whole = y == 0 || y == height - 1;
        for x in (0..width - 1).filter(|&x| whole || x != cut_after(width)) {
            builder.open(builder.cell(x, y), Right);
        }
    }
}

/// The last room before the cut in a passage of two rooms or more.
fn cut_after(length: u32) -> u32 {
    (length / 2).min(length - 2)
}
