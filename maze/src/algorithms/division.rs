use std::ops::Range;

use super::{Algorithm, Placement, carve_fns};
use crate::Direction::{Left, Up};
use crate::builder::Builder;
use crate::observer::Observer;

pub(super) const DIVISION: Algorithm = Algorithm {
    name: "division",
    summary: "Splits an open hall with a wall that has one door, then splits each part",
    placement: Placement::Fair,
    loop_free: true,
    carve_fns: carve_fns!(carve),
};

fn carve(builder: &mut Builder<impl Observer>) {
    builder.clear();
    let mut areas = vec![(0..builder.width(), 0..builder.height())];
    while let Some((columns, rows)) = areas.pop() {
        if columns.len() < 2 || rows.len() < 2 {
            continue;
        }
        if columns.len() > rows.len() || (columns.len() == rows.len() && builder.coin_flip()) {
            let (x, door) =
                (random_in(builder, columns.start + 1..columns.end), random_in(builder, rows.clone()));
            rows.clone().filter(|&y| y != door).for_each(|y| builder.close(builder.cell(x, y), Left));
            areas.extend([(x..columns.end, rows.clone()), (columns.start..x, rows)]);
        } else {
            let (y, door) =
                (random_in(builder, rows.start + 1..rows.end), random_in(builder, columns.clone()));
            columns.clone().filter(|&x| x != door).for_each(|x| builder.close(builder.cell(x, y), Up));
            areas.extend([(columns.clone(), y..rows.end), (columns, rows.start..y)]);
        }
    }
}

fn random_in(builder: &mut Builder<impl Observer>, range: Range<u32>) -> u32 {
    range.start + builder.below(range.len()) as u32
}
