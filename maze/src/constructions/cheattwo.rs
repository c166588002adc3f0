use super::{Algorithm, Placement, carver};
use crate::Direction::{self, Down, Left, Right, Up};
use crate::site::{Cell, Site, Watcher};

pub(super) const CHEAT_TWO: Algorithm = Algorithm {
    name: "cheattwo",
    summary: "One corridor through every room, with the treasure at an end",
    placement: Placement::DeadEnd,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let (width, height) = (site.width(), site.height());
    let corner = site.cell(0, 0);
    if width == 1 || height == 1 || site.area() % 2 == 1 {
        // No loop passes through every room of such a grid.
        snake(site, corner, (Right, width), (Down, height));
        return;
    }
    let (along, across, back) = if height % 2 == 0 {
        ((Right, width), (Down, height), Left)
    } else {
        ((Down, height), (Right, width), Up)
    };
    let second = site.open(corner, along.0);
    let last = snake(site, second, (along.0, along.1 - 1), across);
    let turn = site.open(last, back);
    site.tunnel(turn, across.0.opposite(), across.1 - 1);

    let cut = site.random_cell();
    let side = site.pick(!site.walls(cut).bits());
    site.close(cut, side);
}

/// Runs to and fro through a block of rooms, and returns the last.
fn snake(
    site: &mut Site<impl Watcher>,
    first: Cell,
    along: (Direction, u32),
    across: (Direction, u32),
) -> Cell {
    let (mut cell, mut heading) = (first, along.0);
    for lane in 0..across.1 {
        if lane > 0 {
            cell = site.open(cell, across.0);
        }
        cell = site.tunnel(cell, heading, along.1 - 1);
        heading = heading.opposite();
    }
    cell
}
