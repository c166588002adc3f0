//! An amount of unvisited maze.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// The mean number of some rooms, and the odds that one of them holds the treasure.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Region {
    pub rooms: f32,
    pub odds: f32,
}

impl Region {
    pub fn at_least(self, least: f32) -> Self {
        Self { rooms: self.rooms.max(least), odds: self.odds.max(least) }
    }
}

impl Add for Region {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { rooms: self.rooms + other.rooms, odds: self.odds + other.odds }
    }
}

impl Mul<f32> for Region {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { rooms: self.rooms * factor, odds: self.odds * factor }
    }
}

impl Sum for Region {
    fn sum<I: Iterator<Item = Self>>(regions: I) -> Self {
        regions.fold(Self::default(), Add::add)
    }
}
