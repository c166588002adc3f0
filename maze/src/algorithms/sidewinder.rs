use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Right, Up};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const SIDEWINDER: Algorithm = Algorithm {
    name: "sidewinder",
    summary: "Cuts each row into runs, and gives each run one door upward",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    builder.open_line(builder.cell(0, 0), Right, builder.width() - 1);
    for y in 1..builder.height() {
        let (first, last) = (builder.cell(0, y), builder.cell(builder.width() - 1, y));
        let mut run = first;
        for cell in first..=last {
            builder.mark(cell);
            if cell < last && builder.coin_flip() {
                builder.open(cell, Right);
            } else {
                let door = run + builder.below(cell - run + 1);
                builder.open(door, Up);
                (run..=cell).for_each(|done| builder.unmark(done));
                run = cell + 1;
            }
        }
    }
}
