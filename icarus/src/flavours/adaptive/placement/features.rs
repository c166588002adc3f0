//! The properties of a room that might decide where a Daedalus hides the treasure.

use super::histogram::BINS;
use super::size::Rectangle;
use super::snapshot::RoomInfo;

/// Relative depth has this many equal bins. The deepest rooms have the last bin to themselves.
pub(super) const DEPTH_PARTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RoomFeature {
    Column,
    Row,
    /// Depth, as a share of the greatest.
    RelativeDepth,
    /// Steps from the start.
    Depth,
    /// The steps by which walls lengthen the path from the start.
    Detour,
    Doors,
    /// Rooms between it and the outer wall.
    EdgeDistance,
    /// Steps from the start if there were no walls.
    ManhattanDistance,
    /// Columns right of the start.
    OffsetX,
    /// Rows below the start.
    OffsetY,
}

impl RoomFeature {
    pub const ALL: [Self; 10] = [
        Self::Column,
        Self::Row,
        Self::RelativeDepth,
        Self::Depth,
        Self::Detour,
        Self::Doors,
        Self::EdgeDistance,
        Self::ManhattanDistance,
        Self::OffsetX,
        Self::OffsetY,
    ];

    /// Calls `each` with the index and the bin of each of `rooms`.
    #[inline]
    pub fn for_each_bin(
        self,
        rooms: &[RoomInfo],
        rectangle: Rectangle,
        deepest: u16,
        mut each: impl FnMut(usize, usize),
    ) {
        // One loop for each feature, so that the innermost loop has no `match`.
        macro_rules! by {
            (|$room:ident| $bin:expr) => {
                rooms.iter().enumerate().for_each(|(index, $room)| each(index, ($bin as usize).min(BINS - 1)))
            };
        }
        let [across, down] = rectangle;
        let manhattan = |room: &RoomInfo| room.x.unsigned_abs() + room.y.unsigned_abs();
        let offset = |at: i16| BINS as i16 / 2 + at.signum() * coarse(at.unsigned_abs()).min(15) as i16;
        let per_step = 1.0 / f32::from(deepest.max(1));
        match self {
            Self::Depth => by!(|room| coarse(room.depth)),
            Self::RelativeDepth => by!(|room| match deepest.saturating_sub(room.depth) {
                0 => BINS - 1,
                _ => (f32::from(room.depth) * per_step * DEPTH_PARTS as f32) as usize,
            }),
            Self::Detour => by!(|room| coarse((room.depth - manhattan(room)) / 2)),
            Self::Doors => by!(|room| room.doors),
            Self::Column => by!(|room| across.bin(room.x.into())),
            Self::Row => by!(|room| down.bin(room.y.into())),
            Self::EdgeDistance => by!(|room| {
                let (x, y) = (i32::from(room.x), i32::from(room.y));
                (x - across.first).min(across.last() - x).min(y - down.first).min(down.last() - y)
            }),
            Self::ManhattanDistance => by!(|room| coarse(manhattan(room))),
            Self::OffsetX => by!(|room| offset(room.x)),
            Self::OffsetY => by!(|room| offset(room.y)),
        }
    }
}

/// Exact up to 8, then four bins for each doubling.
#[inline]
fn coarse(count: u16) -> usize {
    let shift = (count | 4).ilog2() - 2;
    (4 * shift + u32::from(count >> shift)) as usize
}
