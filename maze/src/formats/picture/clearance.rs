//! Distances from walls, and routes that keep away from them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::mask::Mask;

/// The length of a step to the side, and of one to a corner. Their ratio is near the square root of 2.
pub(super) const STRAIGHT: u16 = 5;
const DIAGONAL: u16 = 7;

/// For each pixel, the distance to the nearest one that is `wanted`, in units of which [`STRAIGHT`] make a
/// pixel. The method is the chamfer distance transform: one sweep down the picture, and one up.
pub(super) fn distances(mask: &Mask, wanted: impl Fn(u8) -> bool) -> Vec<u16> {
    let mut distances: Vec<u16> =
        mask.pixels.iter().map(|&class| if wanted(class) { 0 } else { u16::MAX }).collect();
    for _ in 0..2 {
        let mut above = vec![u16::MAX; mask.width + 2];
        for row in distances.chunks_exact_mut(mask.width) {
            let mut left = u16::MAX;
            for (here, &[up_left, up, up_right]) in row.iter_mut().zip(above.array_windows()) {
                let from_above =
                    up.saturating_add(STRAIGHT).min(up_left.min(up_right).saturating_add(DIAGONAL));
                *here = (*here).min(from_above).min(left.saturating_add(STRAIGHT));
                left = *here;
            }
            above[1..=mask.width].copy_from_slice(row);
        }
        distances.reverse();
    }
    distances
}

/// The cheapest chain of pixels from `start` to one that `is_goal`, by Dijkstra's algorithm. `cost` gives
/// the price of a step from one pixel to the next, or `None` if it is not allowed. A diagonal step must not
/// cut a corner.
pub(super) fn cheapest_route(
    mask: &Mask,
    start: usize,
    is_goal: impl Fn(usize) -> bool,
    cost: impl Fn(usize, usize) -> Option<u32>,
) -> Option<Vec<usize>> {
    const UNSEEN: u8 = u8::MAX;
    // Clockwise, so that each diagonal step lies between its two straight parts.
    const STEPS: [(isize, isize); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    let offsets = STEPS.map(|(dx, dy)| dy * mask.width as isize + dx);
    let (mut last_steps, mut totals) = (vec![UNSEEN; mask.pixels.len()], vec![u32::MAX; mask.pixels.len()]);
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    totals[start] = 0;
    while let Some(Reverse((total, pixel))) = queue.pop() {
        if is_goal(pixel) {
            let before = |&pixel: &usize| {
                Some(pixel.wrapping_add_signed(-*offsets.get(usize::from(last_steps[pixel]))?))
            };
            let mut route: Vec<usize> = std::iter::successors(Some(pixel), before).collect();
            route.reverse();
            return Some(route);
        }
        let (x, y) = (pixel % mask.width, pixel / mask.width);
        if total > totals[pixel] || x == 0 || y == 0 || x + 1 == mask.width || y + 1 == mask.height {
            continue;
        }
        let costs = offsets.map(|offset| cost(pixel, pixel.wrapping_add_signed(offset)));
        for (step, price) in costs.into_iter().enumerate() {
            let length = match step % 2 {
                0 => STRAIGHT,
                _ if costs[step - 1].is_some() && costs[(step + 1) % 8].is_some() => DIAGONAL,
                _ => continue,
            };
            let Some(price) = price else { continue };
            let (next, total) =
                (pixel.wrapping_add_signed(offsets[step]), total.saturating_add(price * u32::from(length)));
            if total < totals[next] {
                (totals[next], last_steps[next]) = (total, step as u8);
                queue.push(Reverse((total, next)));
            }
        }
    }
    None
}
