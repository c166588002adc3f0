//! How strongly the likely rooms draw Icarus to each door, in a maze with many loops.
//!
//! There most doors lead to most rooms, so what counts is how near each room lies.

use labyrinth_maze::{Direction, Rng};

use super::forecast::Forecast;
use super::grid::offsets;
use super::paths::Door;
use super::region::Region;

/// The share of its weight that a room keeps for each step that it lies farther from the door.
const DISCOUNT: f32 = 0.7;
/// The steps that it is worth to walk to rooms that are e times as likely.
const WORTH: f32 = 4.0;
/// A search ends when the rest of the maze can change its sum by no more than this share.
const PRECISION: f32 = 0.1;

/// For each door, the steps that it is worth to walk to it. Only the differences matter.
pub(super) fn of_doors(forecast: &Forecast, doors: &[Door], rng: &mut Rng) -> Vec<f32> {
    let regions = forecast.by_all_rules(rng);
    let all_odds: f32 = regions.cells.iter().map(|region| region.odds).sum();
    let recalled_walls: Option<Vec<_>> = forecast.snapshot.recalled.map(|maze| {
        offsets(regions.rectangle)
            .map(|offset| Direction::ALL.map(|side| maze.has_wall(offset, side) == Some(true)))
            .collect()
    });
    let is_absent: Vec<_> = regions.cells.iter().map(|region| region.rooms == 0.0).collect();
    let (mut is_taken, mut queue) = (Vec::new(), Vec::<(usize, f32)>::new());
    let attraction = |door: &Door| {
        let (mut near, mut head) = (Region::default(), 0);
        is_taken.clone_from(&is_absent);
        is_taken[regions.cell(door.behind)] = true;
        queue.clear();
        queue.push((regions.cell(door.behind), 1.0));
        while let Some(&(cell, weight)) =
            queue.get(head).filter(|(_, weight)| weight * all_odds > PRECISION * near.odds)
        {
            near = near + regions.cells[cell] * weight;
            let walls = recalled_walls.as_ref().map_or([false; 4], |walls| walls[cell]);
            for (stride, is_wall) in regions.strides().into_iter().zip(walls) {
                let next = cell.wrapping_add_signed(stride);
                if !is_wall && !std::mem::replace(&mut is_taken[next], true) {
                    queue.push((next, weight * DISCOUNT));
                }
            }
            head += 1;
        }
        WORTH * libm::logf((near.odds / near.rooms).max(1e-30))
    };
    doors.iter().map(attraction).collect()
}
