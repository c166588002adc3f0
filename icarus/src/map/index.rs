//! Finding a visited room by its position.

use rustc_hash::FxHashMap;

use super::{Offset, RoomId};

/// The side of the square around the start. A contest's maze fits into it from any start.
const NEAR_SIDE: usize = 32;

/// Each new room looks up its four neighbours, so those near the start are found without hashing.
#[derive(Clone, Debug)]
pub(super) struct RoomIndex {
    near: Box<[RoomId; NEAR_SIDE * NEAR_SIDE]>,
    far: FxHashMap<Offset, RoomId>,
}

impl RoomIndex {
    pub(super) fn new() -> Self {
        Self { near: Box::new([RoomId::NONE; _]), far: FxHashMap::default() }
    }

    pub(super) fn clear(&mut self) {
        self.near.fill(RoomId::NONE);
        self.far.clear();
    }

    #[inline]
    pub(super) fn get(&self, offset: Offset) -> Option<RoomId> {
        match near_place(offset) {
            Some(place) => Some(self.near[place]).filter(|&room| room != RoomId::NONE),
            None => self.far.get(&offset).copied(),
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, offset: Offset, room: RoomId) {
        match near_place(offset) {
            Some(place) => self.near[place] = room,
            None => drop(self.far.insert(offset, room)),
        }
    }
}

#[inline]
fn near_place(Offset { x, y }: Offset) -> Option<usize> {
    // One that is too far left or up wraps around to a large number.
    let (column, row) =
        (x.wrapping_add(NEAR_SIDE as i32 / 2) as usize, y.wrapping_add(NEAR_SIDE as i32 / 2) as usize);
    (column < NEAR_SIDE && row < NEAR_SIDE).then(|| row * NEAR_SIDE + column)
}
