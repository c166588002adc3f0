//! A picture with a class in place of each colour.

use std::ops::Range;

use crate::formats::border::Border;

// The first four classes are in order, from floor to wall.
pub(super) const FLOOR: u8 = 0;
/// Nearer to the floor than to a wall: the smoothed edge of a wall, a very thin wall, or a pale grid line.
pub(super) const FAINT: u8 = 1;
pub(super) const WEAK_WALL: u8 = 2;
pub(super) const WALL: u8 = 3;
/// A small shape in the colour of the walls that touches none of them, such as a letter.
pub(super) const SIGN: u8 = 4;
/// The first of the colours that are neither wall nor floor.
pub(super) const FIRST_COLOUR: u8 = 5;
pub(super) const CLASSES: usize = 16;

#[inline]
pub(super) const fn is_wall(class: u8) -> bool {
    class & !1 == WEAK_WALL
}

/// A rectangle of pixels. `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Rect {
    pub(super) left: usize,
    pub(super) top: usize,
    pub(super) right: usize,
    pub(super) bottom: usize,
}

impl Rect {
    pub(super) const fn width(self) -> usize {
        self.right - self.left
    }

    pub(super) const fn height(self) -> usize {
        self.bottom - self.top
    }

    pub(super) fn longer_side(self) -> usize {
        self.width().max(self.height())
    }

    pub(super) const fn centre(self) -> (usize, usize) {
        (self.left + self.width() / 2, self.top + self.height() / 2)
    }

    pub(super) fn contains(self, (x, y): (usize, usize)) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    pub(super) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    /// The pixels between the two along the axis on which they lie further apart.
    pub(super) fn distance(self, other: Self) -> usize {
        let across = self.left.max(other.left).saturating_sub(self.right.min(other.right));
        across.max(self.top.max(other.top).saturating_sub(self.bottom.min(other.bottom)))
    }
}

#[derive(Clone)]
pub(super) struct Mask {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Row by row from the top.
    pub(super) pixels: Vec<u8>,
}

/// The usual widths in a maze, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    pub(super) wall: usize,
    pub(super) passage: usize,
    /// The median distance from wall to wall along the rows and the columns. It is more than `passage`.
    pub(super) sight: usize,
}

impl Mask {
    pub(super) const fn bounds(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.width, bottom: self.height }
    }

    #[inline]
    pub(super) fn at(&self, x: usize, y: usize) -> u8 {
        self.pixels[y * self.width + x]
    }

    #[inline]
    pub(super) fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    pub(super) fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.pixels.chunks_exact(self.width)
    }

    pub(super) fn map(&self, convert: impl Fn(u8) -> u8) -> Self {
        Self { pixels: self.pixels.iter().map(|&class| convert(class)).collect(), ..*self }
    }

    /// With walls and floor exchanged.
    pub(super) fn inverted(&self) -> Self {
        self.map(|class| if class <= WALL { WALL - class } else { class })
    }

    /// With the faint pixels as walls.
    pub(super) fn strengthened(&self) -> Self {
        self.map(|class| if class == FAINT { WEAK_WALL } else { class })
    }

    pub(super) fn cropped(&self, rect: Rect) -> Self {
        let mut pixels = Vec::with_capacity(rect.width() * rect.height());
        (rect.top..rect.bottom).for_each(|y| pixels.extend_from_slice(&self.row(y)[rect.left..rect.right]));
        Self { width: rect.width(), height: rect.height(), pixels }
    }

    /// With rows and columns exchanged, so that code for rows serves the columns too.
    pub(super) fn transposed(&self) -> Self {
        const BAND: usize = 64;
        let mut pixels = vec![0; self.pixels.len()];
        // A band of rows at a time stays in the processor's cache.
        for top in (0..self.height).step_by(BAND) {
            for (x, column) in pixels.chunks_exact_mut(self.height).enumerate() {
                for (y, class) in (top..).zip(&mut column[top..self.height.min(top + BAND)]) {
                    *class = self.at(x, y);
                }
            }
        }
        Self { width: self.height, height: self.width, pixels }
    }

    /// The number of pixels of each class in a rectangle.
    pub(super) fn count(&self, columns: &Range<usize>, rows: &Range<usize>) -> [usize; CLASSES] {
        let mut counts = [0; CLASSES];
        for y in rows.clone() {
            self.row(y)[columns.clone()].iter().for_each(|&class| counts[usize::from(class) % CLASSES] += 1);
        }
        counts
    }

    /// The outermost pixels of a rectangle.
    pub(super) fn border(&self, rect: Rect) -> Border {
        let is_wall =
            |pixel: crate::Room| is_wall(self.at(rect.left + pixel.x as usize, rect.top + pixel.y as usize));
        Border::measure(rect.width() as u32, rect.height() as u32, is_wall)
    }

    /// Measures along a sample of the rows and the columns. A line that crosses a wall or a passage shows
    /// its width, and one that follows it shows more, so the lower quartile counts.
    pub(super) fn widths(&self) -> Option<Widths> {
        const LINES: usize = 300;
        let (mut walls, mut floors) = (Vec::new(), Vec::new());
        let mut measure = |line: &[u8]| {
            let mut last_end = None;
            for run in runs(line, is_wall) {
                walls.push(run.len());
                floors.extend(last_end.replace(run.end).map(|end| run.start - end));
            }
        };
        self.rows().step_by((self.height / LINES) | 1).for_each(&mut measure);
        for x in (0..self.width).step_by((self.width / LINES) | 1) {
            measure(&self.rows().map(|row| row[x]).collect::<Vec<_>>());
        }
        let wall = quantile(&mut walls, 0.25)?;
        let [passage, sight] = [0.25, 0.5].map(|share| quantile(&mut floors, share).unwrap_or(wall));
        Some(Widths { wall, passage, sight })
    }
}

/// The stretches of a line in which every pixel is `wanted`.
pub(super) fn runs(line: &[u8], wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + line[end..].iter().position(|&class| wanted(class))?;
        end = line[start..]
            .iter()
            .position(|&class| !wanted(class))
            .map_or(line.len(), |length| start + length);
        Some(start..end)
    })
}

/// The value that this share of the values does not exceed.
pub(super) fn quantile(values: &mut [usize], share: f64) -> Option<usize> {
    let index = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable(index).1)
}
