//! Measuring the tiles or the rooms of a picture.
//!
//! An edge is a column or a row at which walls begin or end. A band is the stretch between two edges.

use std::ops::Range;

use super::frame::Frame;
use crate::formats::gcd;

type Band = Range<usize>;

/// The bands of the columns and of the rows.
pub(super) struct Edges {
    pub(super) bands: [Vec<Band>; 2],
    is_blurred: bool,
}

/// Where the rooms lie along one axis, in pixels.
pub(super) struct RoomAxis {
    /// One more than there are rooms.
    pub(super) lines: Vec<usize>,
    pub(super) centres: Vec<usize>,
}

/// The centres of the columns and the rows of tiles, for tiles of this size.
pub(super) fn even_tiles(frame: &Frame, size: usize) -> [Vec<usize>; 2] {
    [frame.width, frame.height].map(|length| (size / 2..length).step_by(size).collect())
}

impl Edges {
    pub(super) fn measure(frame: &Frame, is_blurred: bool) -> Self {
        // For each column and row, the number of pixels that differ from the one before.
        let (mut columns, mut rows) = (vec![0; frame.width], vec![0; frame.height]);
        let (mut above, mut here) = (Vec::new(), Vec::new());
        for (y, changes) in rows.iter_mut().enumerate() {
            here.clear();
            here.extend(frame.row(y));
            for (count, [left, right]) in columns[1..].iter_mut().zip(here.array_windows()) {
                *count += u32::from(left != right);
            }
            *changes = here.iter().zip(&above).map(|(here, above)| u32::from(here != above)).sum();
            std::mem::swap(&mut above, &mut here);
        }
        Self { bands: [columns, rows].map(|changes| bands_between(&changes, is_blurred)), is_blurred }
    }

    fn widths(&self) -> impl Iterator<Item = usize> + Clone {
        self.bands.iter().flatten().map(Range::len)
    }

    /// The width of the band in which the median pixel lies.
    fn typical_width(&self) -> usize {
        let mut widths: Vec<usize> = self.widths().collect();
        widths.sort_unstable();
        let mut remaining = widths.iter().sum::<usize>() / 2;
        for &width in &widths {
            if width >= remaining {
                return width;
            }
            remaining -= width;
        }
        1
    }

    /// The columns and the rows of rooms, if all walls lie on a grid of lines of this thickness, and the
    /// rooms between the lines are at least twice as wide.
    pub(super) fn rooms(&self, wall: usize) -> Option<[RoomAxis; 2]> {
        let spans = self.bands.each_ref().map(|bands| bands[bands.len() - 1].end.saturating_sub(wall));
        let fewest_rooms = |axis: usize| {
            let fits =
                |&count: &usize| fits_lines(&self.bands[axis], spans[axis] as f64 / count as f64, wall);
            (1..=spans[axis] / (3 * wall.max(1))).find(fits)
        };
        let counts = [fewest_rooms(0)?, fewest_rooms(1)?];
        let pitches = [0, 1].map(|axis| spans[axis] as f64 / counts[axis] as f64);
        // If every second line has no wall at all, only the other axis shows the true pitch.
        let counts =
            [0, 1].map(|axis| counts[axis] * (pitches[axis] / pitches[1 - axis] + 0.1).max(1.0) as usize);
        (counts[0] > 1 && counts[1] > 1)
            .then(|| [0, 1].map(|axis| room_axis(spans[axis], counts[axis], wall)))
    }

    /// The centres of the columns and the rows of tiles.
    pub(super) fn tiles(&self) -> [Vec<usize>; 2] {
        let exact = self.widths().fold(0, gcd);
        let size = if exact > 1 { exact as f64 } else { self.uneven_tile_size().unwrap_or(1.0) };
        self.bands.each_ref().map(|bands| {
            bands.iter().flat_map(|band| centres(band, (band.len() as f64 / size).round() as usize)).collect()
        })
    }

    /// For a picture that was scaled by a factor that is not whole.
    fn uneven_tile_size(&self) -> Option<f64> {
        // Smoothing can leave a sliver between two edges that belong together.
        let sliver = if self.is_blurred { self.typical_width() / 3 } else { 0 };
        let widths = self.widths().filter(|&width| width > sliver);
        let narrowest = widths.clone().min().filter(|&width| width >= 3)?;
        let singles =
            widths.clone().filter(|&width| 2 * width <= 3 * narrowest + usize::from(self.is_blurred));
        let size = singles.clone().sum::<usize>() as f64 / singles.count() as f64;
        let tolerance = if self.is_blurred { 0.35 * size } else { 1.0 };
        let is_whole =
            |width: f64| (width - (width / size).round() * size).abs() <= tolerance.max(0.03 * width);
        widths.map(|width| width as f64).all(is_whole).then_some(size)
    }
}

fn bands_between(changes: &[u32], is_blurred: bool) -> Vec<Band> {
    // Smoothing rounds the corners, which adds weak edges next to the real ones.
    let is_weak = |index: usize| {
        let near = &changes[index.saturating_sub(3)..changes.len().min(index + 4)];
        is_blurred && near.iter().any(|&other| other > 3 * changes[index])
    };
    let inner = (1..changes.len()).filter(|&index| changes[index] > 0 && !is_weak(index));
    let edges: Vec<usize> = std::iter::once(0).chain(inner).chain([changes.len()]).collect();
    edges.array_windows().map(|&[start, end]| start..end).collect()
}

/// The centres of `count` equal parts of a band.
fn centres(band: &Band, count: usize) -> impl Iterator<Item = usize> + use<> {
    let (start, width) = (band.start, band.len());
    (0..count).map(move |part| start + (2 * part + 1) * width / (2 * count))
}

/// Whether every edge lies on one of the lines that begin `pitch` pixels apart.
fn fits_lines(bands: &[Band], pitch: f64, wall: usize) -> bool {
    // In a large picture, rounding can move a line by a pixel.
    let tolerance = if pitch >= 8.0 { 1.0 } else { 0.0 };
    bands.iter().all(|band| (band.start as f64 + tolerance) % pitch <= wall as f64 + 2.0 * tolerance)
}

/// `span` is the distance from the first line to the last.
fn room_axis(span: usize, rooms: usize, wall: usize) -> RoomAxis {
    let middle = |half_rooms: usize| (half_rooms * span + rooms * wall) / (2 * rooms);
    RoomAxis {
        lines: (0..=rooms).map(|line| middle(2 * line)).collect(),
        centres: (0..rooms).map(|room| middle(2 * room + 1)).collect(),
    }
}
