use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Down, Right};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const VERTICAL_SPIKY: Algorithm = Algorithm {
    name: "verticalspiky",
    summary: "Two combs whose teeth point at each other from the top and the bottom",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let (width, height) = (builder.width(), builder.height());
    builder.open_line(builder.cell(0, 0), Right, width - 1);
    if height > 1 {
        builder.open_line(builder.cell(0, height - 1), Right, width - 1);
    }
    for x in 0..width {
        for y in (0..height - 1).filter(|&y| x == 0 || y + 1 != height / 2) {
            builder.open(builder.cell(x, y), Down);
        }
    }
}
