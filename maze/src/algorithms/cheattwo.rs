use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{self, Down, Left, Right, Up};
use crate::builder::{Builder, Cell};
use crate::observer::Observer;

pub(super) const CHEAT_TWO: Algorithm = Algorithm {
    name: "cheattwo",
    summary: "One corridor through every room, with the treasure at an end",
    placement: Placement::DeadEnd,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let (width, height) = (builder.width(), builder.height());
    let corner = builder.cell(0, 0);
    if width == 1 || height == 1 || builder.area() % 2 == 1 {
        // No loop passes through every room of such a grid.
        snake(builder, corner, (Right, width), (Down, height));
        return;
    }
    let (along, across, back) = if height % 2 == 0 {
        ((Right, width), (Down, height), Left)
    } else {
        ((Down, height), (Right, width), Up)
    };
    let second = builder.open(corner, along.0);
    let last = snake(builder, second, (along.0, along.1 - 1), across);
    let turn = builder.open(last, back);
    builder.open_line(turn, across.0.opposite(), across.1 - 1);

    let cut = builder.random_cell();
    let side = builder.pick_side(!builder.walls(cut).bits());
    builder.close(cut, side);
}

/// Opens one corridor that runs back and forth through a block of rooms. Returns its last room.
fn snake(
    builder: &mut Builder<impl Observer>,
    first: Cell,
    along: (Direction, u32),
    across: (Direction, u32),
) -> Cell {
    let (mut cell, mut heading) = (first, along.0);
    for lane in 0..across.1 {
        if lane > 0 {
            cell = builder.open(cell, across.0);
        }
        cell = builder.open_line(cell, heading, along.1 - 1);
        heading = heading.opposite();
    }
    cell
}
