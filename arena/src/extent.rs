//! The rectangle that the rooms known so far span.

use labyrinth_icarus::Offset;
use labyrinth_maze::Walls;

/// It always includes the start.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(crate) top_left: Offset,
    pub(crate) bottom_right: Offset,
}

impl Extent {
    /// Grows to include the rooms behind the doors of the room at `offset`.
    #[inline]
    pub(crate) fn include_doors(&mut self, offset: Offset, walls: Walls) {
        for Offset { x, y } in walls.doors().iter().map(|door| offset.toward(door)) {
            self.top_left = Offset { x: self.top_left.x.min(x), y: self.top_left.y.min(y) };
            self.bottom_right = Offset { x: self.bottom_right.x.max(x), y: self.bottom_right.y.max(y) };
        }
    }

    /// The width and the height.
    pub(crate) const fn sides(&self) -> (u32, u32) {
        (self.bottom_right.x.abs_diff(self.top_left.x) + 1, self.bottom_right.y.abs_diff(self.top_left.y) + 1)
    }
}
