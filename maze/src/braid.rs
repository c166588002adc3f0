//! Opening dead ends into loops.

use crate::builder::{Builder, Cell};
use crate::observer::Observer;

/// Opens dead ends in random order until `share` of them are gone.
pub(crate) fn braid(builder: &mut Builder<impl Observer>, share: f64) {
    let mut dead_ends: Vec<u32> =
        builder.cells().filter(|&cell| is_dead_end(builder, cell)).map(|cell| cell as u32).collect();
    builder.shuffle(&mut dead_ends);
    let mut remaining = (dead_ends.len() as f64 * share).round() as usize;
    for cell in dead_ends.into_iter().map(|cell| cell as Cell) {
        if remaining == 0 {
            break;
        }
        // The ends of a maze one room wide have no inner wall left to open.
        let inner_walls = builder.walls(cell).bits() & builder.inner_sides(cell);
        if is_dead_end(builder, cell) && inner_walls != 0 {
            let side = builder.pick_side(inner_walls);
            remaining = remaining
                .saturating_sub(1 + usize::from(is_dead_end(builder, builder.neighbour(cell, side))));
            builder.open(cell, side);
        }
    }
}

fn is_dead_end(builder: &Builder<impl Observer>, cell: Cell) -> bool {
    builder.walls(cell).doors().len() == 1
}
