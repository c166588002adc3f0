use super::{Construction, Placement, carver};
use crate::Direction::{Down, Right};
use crate::site::{Cell, FRESH, Site, Watcher};

pub(super) const KRUSKAL: Construction = Construction {
    name: "kruskal",
    summary: "Opens walls in random order wherever they part two pieces",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let mut walls = Vec::with_capacity(2 * site.area());
    for cell in site.cells() {
        for (kind, side) in [Right, Down].into_iter().enumerate() {
            if site.is(site.next(cell, side), FRESH) {
                walls.push((2 * cell + kind) as u32);
            }
        }
    }
    site.shuffle(&mut walls);
    let mut leaders: Vec<u32> = (0..site.span() as u32).collect();
    for wall in walls {
        let (cell, side) = (wall as Cell / 2, [Right, Down][wall as usize % 2]);
        let (near, far) = (leader(&mut leaders, cell), leader(&mut leaders, site.next(cell, side)));
        if near != far {
            leaders[near.max(far)] = near.min(far) as u32;
            site.open(cell, side);
        }
    }
}

fn leader(leaders: &mut [u32], mut cell: Cell) -> Cell {
    while leaders[cell] as Cell != cell {
        leaders[cell] = leaders[leaders[cell] as Cell];
        cell = leaders[cell] as Cell;
    }
    cell
}
