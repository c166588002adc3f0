//! Finding where the rooms or the tiles of a picture may lie. `proof` decides whether they do.

use std::ops::Range;

use super::mask::{Mask, Widths, is_wall, quantile, runs};
use crate::formats::gcd;

/// The pixels that each column of rooms or tiles takes, or each row.
pub(super) type Bands = Vec<Range<usize>>;

/// The columns and the rows of rooms, if the walls lie on evenly spaced lines inside an outer wall.
/// `turned` is `mask` transposed.
pub(super) fn rooms(mask: &Mask, turned: &Mask, widths: Widths) -> Option<[Bands; 2]> {
    let insides = [inside(mask, widths)?, inside(turned, widths)?];
    let lines =
        [lines(turned, &insides[0], &insides[1], widths), lines(mask, &insides[1], &insides[0], widths)];
    let mut thicknesses: Vec<usize> = lines.iter().flatten().map(Range::len).collect();
    let wall = quantile(&mut thicknesses, 0.5)?;
    let stretches = [0, 1].map(|axis| between(&insides[axis], &lines[axis]));
    let mut pitches = [pitch(&stretches[0], wall)?, pitch(&stretches[1], wall)?];
    // A line without any wall can't be seen. With few rooms, only the other axis then shows the pitch.
    for axis in [0, 1] {
        if stretches[axis].len() < 4 {
            pitches[axis] /= (pitches[axis] / pitches[1 - axis] + 0.2).floor().max(1.0);
        }
    }
    let [columns, rows] =
        [0, 1].map(|axis| divide(&stretches[axis], pitches[axis], wall).filter(|rooms| rooms.len() > 1));
    Some([columns?, rows?])
}

/// The columns between the left and the right outer wall, which may be thicker than the others.
fn inside(mask: &Mask, widths: Widths) -> Option<Range<usize>> {
    let (mut lefts, mut rights) = (Vec::new(), Vec::new());
    let depth = |pixels: &mut dyn Iterator<Item = &u8>| {
        let mut pixels = pixels.map(|&class| is_wall(class));
        let margin = pixels.by_ref().take(widths.passage / 2 + 1).position(|is_wall| is_wall)?;
        Some(margin + 1 + pixels.take_while(|&is_wall| is_wall).count())
    };
    for row in mask.rows() {
        lefts.extend(depth(&mut row.iter()));
        rights.extend(depth(&mut row.iter().rev()));
    }
    // The rows of the top and the bottom wall show no inside.
    lefts.retain(|&depth| 2 * depth < mask.width);
    rights.retain(|&depth| 2 * depth < mask.width);
    Some(quantile(&mut lefts, 0.33)?..mask.width - quantile(&mut rights, 0.33)?)
}

/// The bands of rows in which walls run from left to right.
fn lines(mask: &Mask, rows: &Range<usize>, columns: &Range<usize>, widths: Widths) -> Bands {
    let longer_than_thick = widths.wall + widths.passage.div_ceil(2) + 1;
    let length_inside =
        |run: Range<usize>| run.end.min(columns.end).saturating_sub(run.start.max(columns.start));
    let long_runs = |y: usize| runs(mask.row(y), is_wall).filter(|run| run.len() >= longer_than_thick);
    let amounts: Vec<usize> = rows.clone().map(|y| long_runs(y).map(length_inside).sum()).collect();
    let has_wall: Vec<u8> = amounts.iter().map(|&amount| u8::from(2 * amount > widths.passage)).collect();
    let mut lines = Bands::new();
    // A band that touches the outer wall is the rough edge of that wall.
    for band in runs(&has_wall, |flag| flag == 1).filter(|band| band.start > 0 && band.end < rows.len()) {
        let peak = amounts[band.clone()].iter().copied().max().unwrap_or(0);
        let mut core = band.filter(|&row| 3 * amounts[row] >= peak).map(|row| rows.start + row);
        lines.extend(core.next().map(|first| first..core.next_back().unwrap_or(first) + 1));
    }
    lines
}

/// The parts of `whole` that lie between the `lines`.
pub(super) fn between(whole: &Range<usize>, lines: &[Range<usize>]) -> Bands {
    let starts = std::iter::once(whole.start).chain(lines.iter().map(|line| line.end));
    let ends = lines.iter().map(|line| line.start).chain([whole.end]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

/// The distance from one room to the next: the mean of the stretches that hold only one.
fn pitch(stretches: &[Range<usize>], wall: usize) -> Option<f64> {
    let lengths = stretches.iter().map(|stretch| stretch.len() + wall);
    let shortest = lengths.clone().min()?;
    let singles = lengths.filter(|&length| 2 * length <= 3 * shortest);
    Some(singles.clone().sum::<usize>() as f64 / singles.count() as f64)
}

/// Cuts each stretch into rooms of this pitch, if they all hold a whole number.
fn divide(stretches: &[Range<usize>], pitch: f64, wall: usize) -> Option<Bands> {
    let mut rooms = Bands::new();
    for stretch in stretches {
        let length = stretch.len() + wall;
        let count = (length as f64 / pitch).round().max(1.0);
        if (length as f64 - count * pitch).abs() > 1.0 + 0.2 * pitch {
            return None;
        }
        let start_of = |room: usize| stretch.start + room * length / count as usize;
        rooms.extend((0..count as usize).map(|room| start_of(room)..start_of(room + 1).saturating_sub(wall)));
    }
    rooms.iter().all(|room| !room.is_empty()).then_some(rooms)
}

/// For the columns and for the rows, how many walls begin or end at each.
pub(super) struct Edges([Vec<u32>; 2]);

impl Edges {
    pub(super) fn measure(mask: &Mask) -> Self {
        let changes = |(&one, &other): (&u8, &u8)| u32::from(is_wall(one) != is_wall(other));
        let (mut columns, mut rows) = (vec![0; mask.width], vec![0; mask.height]);
        for (y, row) in mask.rows().enumerate() {
            for (count, pair) in columns[1..].iter_mut().zip(row.iter().zip(&row[1..])) {
                *count += changes(pair);
            }
            rows[y] = row.iter().zip(mask.row(y.saturating_sub(1))).map(changes).sum();
        }
        Self([columns, rows])
    }

    /// The stretches from each edge to the next.
    pub(super) fn bands(&self) -> [Bands; 2] {
        self.0.each_ref().map(|counts| {
            let edges: Bands = (1..counts.len()).filter(|&at| counts[at] > 0).map(|at| at..at).collect();
            between(&(0..counts.len()), &edges)
        })
    }

    /// The size of the largest square tiles whose borders hold every edge.
    pub(super) fn whole_tile_size(&self) -> usize {
        self.bands().iter().flatten().map(Range::len).fold(0, gcd)
    }

    /// Tiles of at least 3 pixels whose borders lie near most edges, as after scaling or compression.
    pub(super) fn scaled_tiles(&self, widths: Widths) -> Option<[Bands; 2]> {
        let largest = 2.2 * widths.passage as f64;
        let fewest = |counts: &Vec<u32>| {
            let edges: Vec<(f64, u32)> =
                (0..).map(f64::from).zip(counts.iter().copied()).filter(|edge| edge.1 > 0).collect();
            let (length, total) = (counts.len() as f64, counts.iter().sum());
            let mut numbers = ((length / largest) as usize).max(2)..=counts.len() / 3;
            numbers.find(|&tiles| lie_on_borders(&edges, total, length / tiles as f64))
        };
        let mut tiles = [fewest(&self.0[0])?, fewest(&self.0[1])?];
        let sizes = [0, 1].map(|axis| self.0[axis].len() as f64 / tiles[axis] as f64);
        for axis in [0, 1] {
            // Few tiles with few edges fit a multiple of their size too.
            if tiles[axis] < 6 {
                tiles[axis] *= (sizes[axis] / sizes[1 - axis] + 0.2).max(1.0) as usize;
            }
        }
        Some([0, 1].map(|axis| equal_bands(self.0[axis].len(), tiles[axis])))
    }
}

/// `edges` holds positions with their weights, which add up to `total`.
fn lie_on_borders(edges: &[(f64, u32)], total: u32, tile: f64) -> bool {
    let tolerance = (0.15 * tile).max(1.2).min(0.3 * tile);
    let mut allowance = total / 12;
    for &(position, weight) in edges {
        if (position - (position / tile).round() * tile).abs() > tolerance {
            let Some(rest) = allowance.checked_sub(weight) else { return false };
            allowance = rest;
        }
    }
    true
}

pub(super) fn equal_bands(length: usize, count: usize) -> Bands {
    let border = |index: usize| (2 * index * length + count) / (2 * count);
    (0..count).map(|index| border(index)..border(index + 1)).collect()
}

/// Bands of `size` pixels. A rest of more than half that size is a band too.
pub(super) fn bands_of_size(length: usize, size: usize) -> Bands {
    (size / 2..length)
        .step_by(size)
        .map(|centre| centre - size / 2..length.min(centre - size / 2 + size))
        .collect()
}

pub(super) fn mean_width(bands: &[Range<usize>]) -> f64 {
    bands.iter().map(Range::len).sum::<usize>() as f64 / bands.len().max(1) as f64
}
