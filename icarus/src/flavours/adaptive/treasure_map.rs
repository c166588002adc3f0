//! The chance of each room, taken over all the places where the outer wall might be.
//!
//! A habit such as "opposite the start" names one room in each possible rectangle. A few samples would
//! miss most of those rooms, so this part of the odds is summed exactly.

use rustc_hash::FxHashMap;

use super::grid::Grid;
use super::placement::PlacementModel;
use super::size::Rectangle;
use super::snapshot::Snapshot;

/// The most rooms that are kept.
const MAX_CACHED_ROOMS: usize = 500_000;

/// The chances by position in each rectangle, kept for as long as the model and the recalled maze stay.
#[derive(Clone, Debug, Default)]
pub(super) struct ChanceCache {
    by_rectangle: FxHashMap<Rectangle, Grid<f32>>,
    rooms: usize,
}

impl ChanceCache {
    pub fn get(
        &mut self,
        placement: &PlacementModel,
        snapshot: &Snapshot,
        rectangle: Rectangle,
    ) -> &Grid<f32> {
        if self.rooms > MAX_CACHED_ROOMS {
            *self = Self::default();
        }
        self.by_rectangle.entry(rectangle).or_insert_with(|| {
            let chances = placement.chances_by_position(snapshot, rectangle);
            self.rooms += chances.cells.len();
            chances
        })
    }

    /// The odds of each room. It also scales the chance of each rectangle by that of having found nothing yet.
    pub fn treasure_map(
        &mut self,
        placement: &PlacementModel,
        snapshot: &Snapshot,
        rectangles: &mut [(Rectangle, f32)],
    ) -> Grid<f32> {
        let mut odds = Grid::covering(rectangles.iter().map(|&(rectangle, _)| rectangle), 0.0);
        for (rectangle, weight) in rectangles {
            let chances = self.get(placement, snapshot, *rectangle);
            for (sums, row) in odds.rows_mut(*rectangle).zip(chances.cells.chunks(rectangle[0].len as usize))
            {
                sums.iter_mut().zip(row).for_each(|(sum, chance)| *sum += *weight * chance);
            }
            *weight *= chance_left(chances, snapshot);
        }
        odds
    }
}

/// The chance of the rooms that are not yet visited.
pub(super) fn chance_left(chances: &Grid<f32>, snapshot: &Snapshot) -> f32 {
    (1.0 - snapshot.visited.iter().map(|room| chances[room.offset()]).sum::<f32>()).max(1e-6)
}
