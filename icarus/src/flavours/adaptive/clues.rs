//! The properties of a room that a Daedalus might hide the treasure by.

use super::chart::Place;
use super::levels::BINS;
use super::outline::Frame;

/// Remoteness has this many even bins, and the last bin for the deepest rooms alone.
pub(super) const DEPTH_PARTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clue {
    Column,
    Row,
    /// Depth, as a share of the greatest.
    Remoteness,
    /// Steps from the start.
    Depth,
    /// The steps by which walls lengthen the way from the start.
    Detour,
    Doors,
    /// Rooms between it and the outer wall.
    Margin,
    /// Steps from the start if there were no walls.
    Beeline,
    /// Columns right of the start.
    Across,
    /// Rows below the start.
    Down,
}

impl Clue {
    pub const ALL: [Self; 10] = [
        Self::Column,
        Self::Row,
        Self::Remoteness,
        Self::Depth,
        Self::Detour,
        Self::Doors,
        Self::Margin,
        Self::Beeline,
        Self::Across,
        Self::Down,
    ];

    /// Calls `each` with the index and the bin of each of `rooms`.
    #[inline]
    pub fn sort(self, rooms: &[Place], frame: Frame, deepest: u16, mut each: impl FnMut(usize, usize)) {
        // A loop for each clue keeps the choice of clue out of the hottest code.
        macro_rules! by {
            (|$room:ident| $bin:expr) => {
                rooms.iter().enumerate().for_each(|(index, $room)| each(index, ($bin as usize).min(BINS - 1)))
            };
        }
        let [across, down] = frame;
        let beeline = |room: &Place| room.x.unsigned_abs() + room.y.unsigned_abs();
        let offset = |at: i16| BINS as i16 / 2 + at.signum() * coarse(at.unsigned_abs()).min(15) as i16;
        let per_step = 1.0 / f32::from(deepest.max(1));
        match self {
            Self::Depth => by!(|room| coarse(room.depth)),
            Self::Remoteness => by!(|room| match deepest.saturating_sub(room.depth) {
                0 => BINS - 1,
                _ => (f32::from(room.depth) * per_step * DEPTH_PARTS as f32) as usize,
            }),
            Self::Detour => by!(|room| coarse((room.depth - beeline(room)) / 2)),
            Self::Doors => by!(|room| room.doors),
            Self::Column => by!(|room| across.bin(room.x.into())),
            Self::Row => by!(|room| down.bin(room.y.into())),
            Self::Margin => by!(|room| {
                let (x, y) = (i32::from(room.x), i32::from(room.y));
                (x - across.first).min(across.last() - x).min(y - down.first).min(down.last() - y)
            }),
            Self::Beeline => by!(|room| coarse(beeline(room))),
            Self::Across => by!(|room| offset(room.x)),
            Self::Down => by!(|room| offset(room.y)),
        }
    }
}

/// Exact up to 8, then four bins for each doubling.
#[inline]
fn coarse(count: u16) -> usize {
    let shift = (count | 4).ilog2() - 2;
    (4 * shift + u32::from(count >> shift)) as usize
}
