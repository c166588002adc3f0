use super::{Algorithm, Placement, carver};
use crate::Direction::{Down, Right};
use crate::site::{Site, Watcher};

pub(super) const HARDEST: Algorithm = Algorithm {
    name: "hardest",
    summary: "A comb on a central spine: rooms lie close, so searching them takes longest",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    let (width, height) = (site.width(), site.height());
    let (level, upright) = (total_distance(width, height), total_distance(height, width));
    if level < upright || (level == upright && site.toss()) {
        let y = middle(site, height);
        site.tunnel(site.cell(0, y), Right, width - 1);
        for x in 0..width {
            site.tunnel(site.cell(x, 0), Down, height - 1);
        }
    } else {
        let x = middle(site, width);
        site.tunnel(site.cell(x, 0), Down, height - 1);
        for y in 0..height {
            site.tunnel(site.cell(0, y), Right, width - 1);
        }
    }
}

/// The middle of `length` places, or either of the two.
fn middle(site: &mut Site<impl Watcher>, length: u32) -> u32 {
    (length - u32::from(site.toss())) / 2
}

/// The sum of the distances between all pairs of rooms of a comb. A door with `k` rooms behind it
/// lies on the way of `k * (rooms - k)` pairs.
fn total_distance(spine: u32, across: u32) -> u128 {
    let rooms = u128::from(spine) * u128::from(across);
    let pairs = |behind: u32| u128::from(behind) * (rooms - u128::from(behind));
    let along_spine: u128 = (1..spine).map(|teeth| pairs(teeth * across)).sum();
    let along_teeth: u128 = (1..=across / 2).chain(1..=(across - 1) / 2).map(pairs).sum();
    along_spine + u128::from(spine) * along_teeth
}
