//! The features of a door in a fair maze with loops, and the fitted price of each.
//!
//! The cost of a door is linear in its features, `cost = Σ amount × price`, and a price changes as the game
//! goes on: `price = first + done × (last − first) + extra_loops × by_loops`. `done` is the share of the
//! rooms that he has visited, and `extra_loops = (loops per room − 0.2) / 0.1`.

use std::fmt;

use self::Feature::*;

/// The most loops per room for which the prices were fitted.
const MAX_FITTED_LOOPS: f32 = 0.3;
pub(super) const FEATURES: usize = 29;

/// A count or a measure, or 1 for yes and 0 for no. "The room" is the unvisited one behind the door, and its
/// "onward rooms" are the unvisited rooms to which it may have a door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Feature {
    StepsToDoor,
    IsHere,
    IsOneStepAway,
    IsStraightOn,
    /// Another unexplored door leaves from the same visited room.
    LeavesDoorBehind,
    HasNoOnwardRoom,
    HasOneOnwardRoom,
    /// A second known door leads into the room.
    HasOtherDoor,
    HasOtherDoorAndOneOnwardRoom,
    /// If it has another door: the room's distance from the centre of the unvisited rooms.
    OtherDoorTimesDistance,
    OnwardRoomsWithKnownDoor,
    OnlyOnwardRoomHasKnownDoor,
    /// The onward rooms that can have at most two doors.
    OnwardCorridors,
    /// Without the room, the unvisited rooms around it fall into several groups.
    DividesUnvisited,
    OnwardRoomsThatDivide,
    IsAtEdge,
    IsInCorner,
    DistanceFromCentre,
    UnvisitedDiagonals,
    /// The visited rooms 2 to 4 rooms away, and at most 3 across or down.
    VisitedNearby,
    /// Likewise the unvisited rooms 3 or 4 rooms away.
    UnvisitedFarther,
    /// The room is in a pocket: a few unvisited rooms that hang together. If not, all that follow are 0.
    IsPocket,
    /// 1 / √(rooms of the pocket).
    Smallness,
    StepsTimesSmallness,
    /// The steps from the pocket to the nearest other unvisited room.
    StepsOnward,
    StepsOnwardTimesSmallness,
    PocketHasOneDoor,
    PocketDoorsPerRoom,
    /// A known door leads into another room of the pocket.
    PocketHasOtherEntrance,
}

/// `[first, last, by_loops]` of each feature, in the order of [`Feature`]. The example `fit_prices` prints
/// such rows.
const SHIPPED: [(Feature, [f32; 3]); FEATURES] = [
    (StepsToDoor, [6.95, 5.99, -3.19]),
    (IsHere, [-5.00, -5.53, 3.00]),
    (IsOneStepAway, [-1.09, -1.83, 0.66]),
    (IsStraightOn, [-0.66, 0.53, 0.46]),
    (LeavesDoorBehind, [0.71, 0.42, 0.78]),
    (HasNoOnwardRoom, [-1.42, -1.17, 0.20]),
    (HasOneOnwardRoom, [-1.31, -1.75, -0.10]),
    (HasOtherDoor, [3.25, 2.47, -1.03]),
    (HasOtherDoorAndOneOnwardRoom, [3.29, 0.99, -1.16]),
    (OtherDoorTimesDistance, [16.9, -7.5, -1.4]),
    (OnwardRoomsWithKnownDoor, [2.69, 0.79, -2.04]),
    (OnlyOnwardRoomHasKnownDoor, [3.82, 2.20, -0.70]),
    (OnwardCorridors, [-2.07, 0.30, 0.15]),
    (DividesUnvisited, [2.31, 2.57, -0.79]),
    (OnwardRoomsThatDivide, [0.08, 2.30, -0.70]),
    (IsAtEdge, [-1.19, 1.36, -0.29]),
    (IsInCorner, [-1.10, 0.91, -0.52]),
    (DistanceFromCentre, [-22.2, -20.5, 2.5]),
    (UnvisitedDiagonals, [1.10, 1.30, -0.26]),
    (VisitedNearby, [0.39, 0.00, -0.18]),
    (UnvisitedFarther, [0.21, 0.20, 0.03]),
    (IsPocket, [2.91, -0.04, -0.13]),
    (Smallness, [2.59, 0.92, 0.07]),
    (StepsTimesSmallness, [0.64, 2.71, -0.12]),
    (StepsOnward, [3.00, 0.91, -1.00]),
    (StepsOnwardTimesSmallness, [3.60, 4.47, -1.30]),
    (PocketHasOneDoor, [-4.09, -2.54, 2.09]),
    (PocketDoorsPerRoom, [2.26, 0.96, 0.12]),
    (PocketHasOtherEntrance, [3.22, 0.92, -1.54]),
];

/// A number for each feature, at the index `feature as usize`.
pub(super) type PerFeature = [f32; FEATURES];

/// What the prices depend on. The top of this file defines both numbers.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub done: f32,
    pub extra_loops: f32,
}

impl Stage {
    pub fn new(share_visited: f32, loops_per_room: f32) -> Self {
        Self { done: share_visited.min(1.0), extra_loops: (loops_per_room.min(MAX_FITTED_LOOPS) - 0.2) / 0.1 }
    }
}

/// The fitted numbers by which the adaptive flavour chooses a door in a fair maze with loops.
/// The default is those of the built-in flavour. They are displayed as rows of Rust, one for each feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prices(pub(super) [[f32; 3]; FEATURES]);

impl Prices {
    pub(super) fn at(&self, Stage { done, extra_loops }: Stage) -> PerFeature {
        self.0.map(|[first, last, by_loops]| first + done * (last - first) + extra_loops * by_loops)
    }
}

impl Default for Prices {
    fn default() -> Self {
        Self(SHIPPED.map(|(_, price)| price))
    }
}

impl fmt::Display for Prices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((feature, _), price) in SHIPPED.iter().zip(self.0) {
            writeln!(f, "    ({feature:?}, {price:.2?}),")?;
        }
        Ok(())
    }
}

/// The cost of a door that has these `amounts`.
pub(super) fn cost(amounts: &PerFeature, prices: &PerFeature) -> f32 {
    // One sum would round differently, and so change the games of some seeds.
    let (mut of_room, mut of_pocket) = (0.0, 0.0);
    for feature in 0..IsPocket as usize {
        of_room += amounts[feature] * prices[feature];
    }
    for feature in IsPocket as usize..FEATURES {
        of_pocket += amounts[feature] * prices[feature];
    }
    of_room + of_pocket
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rows_are_in_the_order_of_the_features() {
        assert!(SHIPPED.iter().map(|&(feature, _)| feature as usize).eq(0..FEATURES));
    }
}
