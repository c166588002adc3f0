//! What Icarus has worked out in this game.

use super::memory::{MazeMemory, Recognition};
use super::path_model::PathHistory;
use super::sight::Sight;
use super::size::{AxisModel, MAX_ROOMS, Rectangle, SeenRange};
use super::treasure_map::ChanceCache;
use crate::Map;

#[derive(Clone, Default)]
pub(super) struct CurrentGame {
    pub sight: Sight,
    pub recognition: Recognition,
    pub chances: ChanceCache,
    pub history: PathHistory,
    /// The latest bounds, and the ranges from which they follow.
    bounds: Option<([SeenRange; 2], Rectangle)>,
}

impl CurrentGame {
    /// Notes the rooms that are new on the map.
    pub fn update(&mut self, memory: &MazeMemory, map: &Map) {
        for room in self.sight.update(map) {
            if room.index() < MAX_ROOMS && self.recognition.add_room(memory, map, room) {
                self.chances = ChanceCache::default();
            }
        }
    }

    /// The rooms that probably exist.
    pub fn bounds(&mut self, axes: &[AxisModel; 2]) -> Rectangle {
        let ranges = self.sight.ranges(self.recognition.recalled());
        self.bounds.take_if(|(earlier, _)| *earlier != ranges);
        let compute = || (ranges, [0, 1].map(|axis| axes[axis].bounds(ranges[axis])));
        self.bounds.get_or_insert_with(compute).1
    }
}
