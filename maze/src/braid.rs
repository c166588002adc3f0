//! Opening dead ends into loops.

use crate::site::{Cell, Site, Watcher};

/// Opens dead ends in random order until `share` of them are gone.
pub(crate) fn braid(site: &mut Site<impl Watcher>, share: f64) {
    let mut dead_ends: Vec<u32> =
        site.cells().filter(|&cell| is_dead_end(site, cell)).map(|cell| cell as u32).collect();
    site.shuffle(&mut dead_ends);
    let mut owed = (dead_ends.len() as f64 * share).round() as usize;
    for cell in dead_ends.into_iter().map(|cell| cell as Cell) {
        if owed == 0 {
            break;
        }
        // The ends of a maze one room wide have no wall to spare.
        let spare = site.walls(cell).bits() & site.inner_sides(cell);
        if is_dead_end(site, cell) && spare != 0 {
            let side = site.pick(spare);
            owed = owed.saturating_sub(1 + usize::from(is_dead_end(site, site.next(cell, side))));
            site.open(cell, side);
        }
    }
}

fn is_dead_end(site: &Site<impl Watcher>, cell: Cell) -> bool {
    site.walls(cell).doors().len() == 1
}
