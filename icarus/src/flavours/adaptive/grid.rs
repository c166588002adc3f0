//! A value for each room of a rectangle.

use super::size::{Extent, Rectangle, area};
use crate::Offset;

#[derive(Clone, Debug)]
pub(super) struct Grid<T> {
    pub rectangle: Rectangle,
    /// Row by row from the top.
    pub cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn new(rectangle: Rectangle, value: T) -> Self {
        Self { rectangle, cells: vec![value; area(rectangle)] }
    }

    /// The smallest grid that holds all of `rectangles`, and the start.
    pub fn covering(rectangles: impl Iterator<Item = Rectangle> + Clone, value: T) -> Self {
        let extent = |axis: usize| {
            let first = rectangles.clone().map(|each| each[axis].first).fold(0, i32::min);
            let last = rectangles.clone().map(|each| each[axis].last()).fold(0, i32::max);
            Extent { first, len: last - first + 1 }
        };
        Self::new([extent(0), extent(1)], value)
    }

    #[inline]
    pub fn get(&self, offset: Offset) -> Option<T> {
        let [across, down] = self.rectangle;
        let (x, y) = ((offset.x - across.first) as u32, (offset.y - down.first) as u32);
        (x < across.len as u32 && y < down.len as u32).then(|| self[offset])
    }

    /// The rows of `part`, which must lie inside.
    pub fn rows_mut(&mut self, [across, down]: Rectangle) -> impl Iterator<Item = &mut [T]> {
        let first = self.cell(Offset { x: across.first, y: down.first });
        let rows = self.cells[first..].chunks_mut(self.rectangle[0].len as usize);
        rows.take(down.len as usize).map(move |row| &mut row[..across.len as usize])
    }

    #[inline]
    pub fn cell(&self, offset: Offset) -> usize {
        let [across, down] = self.rectangle;
        ((offset.y - down.first) * across.len + offset.x - across.first) as usize
    }

    /// What to add to a cell to go up, right, down and left.
    pub fn strides(&self) -> [isize; 4] {
        let width = self.rectangle[0].len as isize;
        [-width, 1, width, -1]
    }
}

impl<T: Copy> std::ops::Index<Offset> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, offset: Offset) -> &T {
        &self.cells[self.cell(offset)]
    }
}

impl<T: Copy> std::ops::IndexMut<Offset> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, offset: Offset) -> &mut T {
        let cell = self.cell(offset);
        &mut self.cells[cell]
    }
}

/// The rooms of `rectangle`, row by row from the top.
pub(super) fn offsets([across, down]: Rectangle) -> impl Iterator<Item = Offset> + Clone {
    (down.first..=down.last()).flat_map(move |y| (across.first..=across.last()).map(move |x| Offset { x, y }))
}

/// `rectangle` and one more line on each side.
pub(super) fn with_border(rectangle: Rectangle) -> Rectangle {
    rectangle.map(|extent| Extent { first: extent.first - 1, len: extent.len + 2 })
}

#[inline]
pub(super) const fn plus(a: Offset, b: Offset) -> Offset {
    Offset { x: a.x + b.x, y: a.y + b.y }
}

#[inline]
pub(super) const fn minus(a: Offset, b: Offset) -> Offset {
    Offset { x: a.x - b.x, y: a.y - b.y }
}
