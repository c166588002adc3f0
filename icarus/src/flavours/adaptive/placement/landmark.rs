//! Rooms from which a Daedalus might measure where to hide the treasure.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::Offset;
use crate::flavours::adaptive::grid::{minus, plus};
use crate::flavours::adaptive::histogram::BINS;
use crate::flavours::adaptive::size::{Extent, Rectangle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Landmark {
    Start,
    TopLeft,
    TopRight,
    /// The start, mirrored through the centre.
    Opposite,
    MirroredAcross,
    MirroredDown,
    /// The start, with its column and row exchanged.
    Transposed,
    /// The corner farthest from the start.
    FarCorner,
    NearCorner,
    LastTreasure,
    OppositeLastTreasure,
    LastStart,
    /// The room that lies from the start as the last treasure lay from the last start.
    LastOffset,
}

impl Landmark {
    /// Where it lies from the start. It is always inside the maze.
    pub fn offset(self, [across, down]: Rectangle, recent: &RecentGames) -> Offset {
        let top_left = Offset { x: across.first, y: down.first };
        let bottom_right = Offset { x: across.last(), y: down.last() };
        let opposite = plus(top_left, bottom_right);
        let far = |extent: Extent| if extent.last() >= -extent.first { extent.last() } else { extent.first };
        let far_corner = Offset { x: far(across), y: far(down) };
        let last_treasure = recent.treasures.front().copied().unwrap_or_default();
        let offset = match self {
            Self::Start => Offset::default(),
            Self::TopLeft => top_left,
            Self::TopRight => Offset { x: across.last(), y: down.first },
            Self::Opposite => opposite,
            Self::MirroredAcross => Offset { x: opposite.x, y: 0 },
            Self::MirroredDown => Offset { x: 0, y: opposite.y },
            Self::Transposed => plus(top_left, Offset { x: -down.first, y: -across.first }),
            Self::FarCorner => far_corner,
            Self::NearCorner => minus(opposite, far_corner),
            Self::LastTreasure => plus(top_left, last_treasure),
            Self::OppositeLastTreasure => minus(bottom_right, last_treasure),
            Self::LastStart => plus(top_left, recent.start),
            Self::LastOffset => minus(last_treasure, recent.start),
        };
        let wrap = |at: i32, extent: Extent| extent.first + (at - extent.first).rem_euclid(extent.len);
        Offset { x: wrap(offset.x, across), y: wrap(offset.y, down) }
    }
}

/// His best guesses at where the latest games began and ended, counted from the top-left room.
#[derive(Clone, Debug, Default)]
pub(super) struct RecentGames {
    start: Offset,
    /// The latest first.
    treasures: VecDeque<Offset>,
    ages: FxHashMap<Offset, usize>,
}

impl RecentGames {
    pub fn add(&mut self, start: Offset, treasure: Offset) {
        self.start = start;
        self.treasures.push_front(treasure);
        self.treasures.truncate(BINS - 1);
        self.ages = self.treasures.iter().enumerate().rev().map(|(age, &room)| (room, age)).collect();
    }

    /// The games since `room` held the treasure, if they are few.
    #[inline]
    pub fn treasure_age(&self, room: Offset) -> usize {
        self.ages.get(&room).copied().unwrap_or(usize::MAX)
    }
}
