//! The properties of a room that might decide where a Daedalus hides the treasure.
//!
//! A feature sorts the rooms into bins. A habit shows as bins that get more treasures than their share.

use super::landmark::{Landmark, RecentGames};
use crate::Offset;
use crate::flavours::adaptive::grid::minus;
use crate::flavours::adaptive::histogram::BINS;
use crate::flavours::adaptive::size::{Extent, Rectangle};
use crate::flavours::adaptive::snapshot::RoomInfo;

/// Relative depth has this many equal bins. The deepest rooms have the last bin to themselves.
pub(super) const DEPTH_PARTS: usize = 20;
/// The bins of a feature that tells single rooms apart: 32 columns by 32 rows, repeated in a larger maze.
const ROOM_BINS: usize = 1024;
/// The blocks across a maze, and down.
const BLOCKS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Feature {
    Column,
    Row,
    Block,
    /// Rooms between it and the outer wall.
    EdgeDistance,
    CornerDistance,
    From(Landmark, Measure),
    /// The games since it last held the treasure.
    TreasureAge,
    /// How often it held the treasure when this same maze was played.
    TreasuresInThisMaze,
    /// Steps from the start.
    Depth,
    ExactDepth,
    /// Depth, as a share of the greatest.
    RelativeDepth,
    /// The steps by which walls lengthen the path from the start.
    Detour,
    Doors,
}

/// How a room lies from a landmark. Walls don't count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    Exact,
    /// The same, as if opposite sides of the maze were joined.
    Wrapped,
    Across,
    Down,
    WrappedAcross,
    WrappedDown,
    Manhattan,
    /// The greater of the distances across and down.
    Chebyshev,
    Euclidean,
    /// The smaller of the two, which is 0 in the landmark's row and column.
    OffAxis,
    /// The difference of the two, which is 0 on the landmark's diagonals.
    OffDiagonal,
    /// Whether each of the two is odd.
    Parity,
}

/// What a feature needs to know besides the room.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub rectangle: Rectangle,
    /// The depth of the deepest room.
    pub deepest: u16,
    pub recent: &'a RecentGames,
    /// The earlier treasures of this maze, the latest first.
    pub treasures: &'a [Offset],
}

/// The first [`COMMON`] features are those of the likeliest habits. They need less evidence than the rest.
pub(super) const COMMON: usize = 10;
pub(super) const FEATURES: &[Feature] = {
    use {Feature::*, Landmark::*, Measure::*};
    &[
        Column,
        Row,
        EdgeDistance,
        Depth,
        RelativeDepth,
        Detour,
        Doors,
        From(Start, Manhattan),
        From(Start, Across),
        From(Start, Down),
        Block,
        CornerDistance,
        ExactDepth,
        TreasureAge,
        TreasuresInThisMaze,
        From(TopLeft, Exact),
        From(TopLeft, Manhattan),
        From(TopLeft, Parity),
        From(TopRight, Manhattan),
        From(Start, Exact),
        From(Start, Wrapped),
        From(Start, WrappedAcross),
        From(Start, WrappedDown),
        From(Start, Chebyshev),
        From(Start, Euclidean),
        From(Start, OffAxis),
        From(Start, OffDiagonal),
        From(Start, Parity),
        From(Opposite, Exact),
        From(Opposite, Manhattan),
        From(Opposite, Across),
        From(Opposite, Down),
        From(MirroredAcross, Exact),
        From(MirroredDown, Exact),
        From(Transposed, Wrapped),
        From(FarCorner, Manhattan),
        From(NearCorner, Manhattan),
        From(LastTreasure, Wrapped),
        From(LastTreasure, Manhattan),
        From(LastTreasure, OffAxis),
        From(OppositeLastTreasure, Manhattan),
        From(LastStart, Manhattan),
        From(LastOffset, Manhattan),
    ]
};

impl Feature {
    /// Whether it depends on the walls, and so can be judged only in a sample of the whole maze.
    pub const fn needs_walls(self) -> bool {
        matches!(self, Self::Depth | Self::ExactDepth | Self::RelativeDepth | Self::Detour | Self::Doors)
    }

    /// The number of its bins, if neighbouring bins have nothing to do with each other.
    const fn unordered_bins(self) -> Option<usize> {
        match self {
            Self::From(_, Measure::Exact | Measure::Wrapped) => Some(ROOM_BINS),
            Self::From(_, Measure::Parity) => Some(4),
            Self::Block => Some(BLOCKS * BLOCKS),
            Self::ExactDepth => Some(128),
            Self::TreasuresInThisMaze => Some(16),
            _ => None,
        }
    }

    pub const fn is_ordered(self) -> bool {
        self.unordered_bins().is_none()
    }

    pub fn bins(self) -> usize {
        self.unordered_bins().unwrap_or(BINS)
    }

    /// Replaces `bins` with the bin of each of `rooms`.
    pub fn sort(self, rooms: &[RoomInfo], setting: &Setting, bins: &mut Vec<u16>) {
        let last_bin = self.bins() - 1;
        bins.clear();
        // One loop for each feature, so that the innermost loop has no `match`.
        macro_rules! by {
            (|$room:ident| $bin:expr) => {
                bins.extend(rooms.iter().map(|$room| ($bin as usize).min(last_bin) as u16))
            };
        }
        macro_rules! by_offset {
            ($origin:expr, |$x:pat_param, $y:pat_param| $bin:expr) => {
                by!(|room| {
                    let Offset { x: $x, y: $y } = minus(room.offset(), $origin);
                    $bin
                })
            };
        }
        let [across, down] = setting.rectangle;
        let top_left = Offset { x: across.first, y: down.first };
        let inward = |at: i32, extent: Extent| at.min(extent.len - 1 - at);
        let block = |at: i32, extent: Extent| extent.bin(at) * BLOCKS / BINS;
        let per_step = 1.0 / f32::from(setting.deepest.max(1));
        match self {
            Self::Column => by!(|room| across.bin(room.x.into())),
            Self::Row => by!(|room| down.bin(room.y.into())),
            Self::Block => by!(|room| block(room.y.into(), down) * BLOCKS + block(room.x.into(), across)),
            Self::EdgeDistance => by_offset!(top_left, |x, y| inward(x, across).min(inward(y, down))),
            Self::CornerDistance => by_offset!(top_left, |x, y| coarse(inward(x, across) + inward(y, down))),
            Self::TreasureAge => by!(|room| setting.recent.treasure_age(minus(room.offset(), top_left))),
            Self::TreasuresInThisMaze => by!(|room| earlier_treasures(room.offset(), setting.treasures)),
            Self::Depth => by!(|room| coarse(room.depth.into())),
            Self::ExactDepth => by!(|room| room.depth),
            Self::RelativeDepth => by!(|room| match setting.deepest.saturating_sub(room.depth) {
                0 => BINS - 1,
                _ => (f32::from(room.depth) * per_step * DEPTH_PARTS as f32) as usize,
            }),
            Self::Detour => {
                by!(|room| coarse((i32::from(room.depth) - i32::from(room.x.abs() + room.y.abs())) / 2))
            }
            Self::Doors => by!(|room| room.doors),
            Self::From(landmark, measure) => {
                let origin = landmark.offset(setting.rectangle, setting.recent);
                match measure {
                    Measure::Exact => by_offset!(origin, |x, y| room_bin(x, y)),
                    Measure::Wrapped => by_offset!(origin, |x, y| room_bin(wrap(x, across), wrap(y, down))),
                    Measure::Across => by_offset!(origin, |x, _| signed(x)),
                    Measure::Down => by_offset!(origin, |_, y| signed(y)),
                    Measure::WrappedAcross => by_offset!(origin, |x, _| wrap(x, across)),
                    Measure::WrappedDown => by_offset!(origin, |_, y| wrap(y, down)),
                    Measure::Manhattan => by_offset!(origin, |x, y| coarse(x.abs() + y.abs())),
                    Measure::Chebyshev => by_offset!(origin, |x, y| coarse(x.abs().max(y.abs()))),
                    Measure::Euclidean => {
                        by_offset!(origin, |x, y| coarse((((x * x + y * y) as f32).sqrt() + 0.5) as i32))
                    }
                    Measure::OffAxis => by_offset!(origin, |x, y| coarse(x.abs().min(y.abs()))),
                    Measure::OffDiagonal => by_offset!(origin, |x, y| signed(x.abs() - y.abs())),
                    Measure::Parity => by_offset!(origin, |x, y| (y & 1) * 2 + (x & 1)),
                }
            }
        }
    }
}

/// Exact up to 16, then four bins for each doubling.
#[inline]
fn coarse(count: i32) -> i32 {
    if count < 16 {
        return count;
    }
    let shift = count.ilog2() as i32 - 2;
    4 + 4 * shift + (count >> shift)
}

/// Exact from −8 to 8, and coarser outside.
#[inline]
fn signed(count: i32) -> i32 {
    let size = coarse(2 * count.abs()) - count.abs().min(8);
    BINS as i32 / 2 + count.signum() * size.min(15)
}

#[inline]
fn room_bin(x: i32, y: i32) -> i32 {
    (y & 31) * 32 + (x & 31)
}

/// `lines` must be less than the extent's length either way.
#[inline]
fn wrap(lines: i32, extent: Extent) -> i32 {
    if lines < 0 { lines + extent.len } else { lines }
}

/// Tells apart how many of `treasures` lay at `offset`, whether the latest did, and whether they are few.
fn earlier_treasures(offset: Offset, treasures: &[Offset]) -> usize {
    let Some(&latest) = treasures.first() else { return usize::MAX };
    let count = treasures.iter().filter(|&&treasure| treasure == offset).count();
    count.min(2) + 3 * usize::from(latest == offset) + 6 * usize::from(treasures.len() > 3)
}
