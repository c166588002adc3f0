use std::ops::Range;

use super::{Algorithm, Placement, carver};
use crate::Direction::{Left, Up};
use crate::site::{Site, Watcher};

pub(super) const DIVISION: Algorithm = Algorithm {
    name: "division",
    summary: "Splits an open hall with a wall that has one door, then splits each part",
    placement: Placement::Fair,
    loop_free: true,
    carver: carver!(carve),
};

fn carve(site: &mut Site<impl Watcher>) {
    site.clear();
    let mut halls = vec![(0..site.width(), 0..site.height())];
    while let Some((columns, rows)) = halls.pop() {
        if columns.len() < 2 || rows.len() < 2 {
            continue;
        }
        if columns.len() > rows.len() || (columns.len() == rows.len() && site.toss()) {
            let (x, door) = (draw(site, columns.start + 1..columns.end), draw(site, rows.clone()));
            rows.clone().filter(|&y| y != door).for_each(|y| site.close(site.cell(x, y), Left));
            halls.extend([(x..columns.end, rows.clone()), (columns.start..x, rows)]);
        } else {
            let (y, door) = (draw(site, rows.start + 1..rows.end), draw(site, columns.clone()));
            columns.clone().filter(|&x| x != door).for_each(|x| site.close(site.cell(x, y), Up));
            halls.extend([(columns.clone(), y..rows.end), (columns, rows.start..y)]);
        }
    }
}

fn draw(site: &mut Site<impl Watcher>, range: Range<u32>) -> u32 {
    range.start + site.below(range.len()) as u32
}
