//! Rooms, and the rectangle that holds them.

use std::fmt;

use crate::Direction;

/// A place in a maze, counted from 0 at the top-left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Room {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Room {
    /// The room in column `x` and row `y`.
    #[inline]
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// Width and height in rooms, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

/// Why a width and height are not a valid [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// A side is 0.
    #[error("a maze of {0}x{1} has no rooms: width and height must be at least 1")]
    Empty(u32, u32),
    /// A side is past [`Size::MAX_SIDE`].
    #[error("a maze of {0}x{1} is too large: width and height can be at most {max}", max = Size::MAX_SIDE)]
    TooLarge(u32, u32),
}

impl Size {
    /// The longest side.
    pub const MAX_SIDE: u32 = 10_000;
    /// The size of the 2015 contest.
    pub const CONTEST: Self = Self { width: 15, height: 10 };

    /// Checks both sides.
    pub const fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        if width == 0 || height == 0 {
            Err(SizeError::Empty(width, height))
        } else if width > Self::MAX_SIDE || height > Self::MAX_SIDE {
            Err(SizeError::TooLarge(width, height))
        } else {
            Ok(Self { width, height })
        }
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> u32 {
        self.height
    }

    /// The number of rooms.
    #[inline]
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Whether `room` lies inside.
    #[inline]
    pub const fn contains(self, room: Room) -> bool {
        room.x < self.width && room.y < self.height
    }

    /// The room's index when rooms are counted row by row from the top.
    #[inline]
    pub const fn index(self, room: Room) -> usize {
        room.y as usize * self.width as usize + room.x as usize
    }

    /// The inverse of [`index`](Self::index).
    #[inline]
    pub const fn room(self, index: usize) -> Room {
        Room::new(index as u32 % self.width, index as u32 / self.width)
    }

    /// Every room, row by row from the top.
    pub fn rooms(self) -> impl Iterator<Item = Room> + Clone {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Room::new(x, y)))
    }

    /// The adjacent room, or `None` at the edge.
    #[inline]
    pub fn neighbour(self, room: Room, direction: Direction) -> Option<Room> {
        let (dx, dy) = direction.offset();
        let next = Room::new(room.x.wrapping_add_signed(dx), room.y.wrapping_add_signed(dy));
        self.contains(next).then_some(next)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
