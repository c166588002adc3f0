use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Down, Right};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const HARDEST: Algorithm = Algorithm {
    name: "hardest",
    summary: "A comb on a central spine: rooms lie close, so searching them takes longest",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    let (width, height) = (builder.width(), builder.height());
    let (horizontal, vertical) = (total_distance(width, height), total_distance(height, width));
    if horizontal < vertical || (horizontal == vertical && builder.coin_flip()) {
        let y = middle(builder, height);
        builder.open_line(builder.cell(0, y), Right, width - 1);
        for x in 0..width {
            builder.open_line(builder.cell(x, 0), Down, height - 1);
        }
    } else {
        let x = middle(builder, width);
        builder.open_line(builder.cell(x, 0), Down, height - 1);
        for y in 0..height {
            builder.open_line(builder.cell(0, y), Right, width - 1);
        }
    }
}

/// The middle of `0..length`. If there are two, one of them at random.
fn middle(builder: &mut Builder<impl Observer>, length: u32) -> u32 {
    (length - u32::from(builder.coin_flip())) / 2
}

/// The sum of the distances between all pairs of rooms of a comb. A door with `k` rooms behind it
/// lies on the route of `k * (rooms - k)` pairs.
fn total_distance(spine: u32, across: u32) -> u128 {
    let rooms = u128::from(spine) * u128::from(across);
    let pairs = |behind: u32| u128::from(behind) * (rooms - u128::from(behind));
    let along_spine: u128 = (1..spine).map(|teeth| pairs(teeth * across)).sum();
    let along_teeth: u128 = (1..=across / 2).chain(1..=(across - 1) / 2).map(pairs).sum();
    along_spine + u128::from(spine) * along_teeth
}
