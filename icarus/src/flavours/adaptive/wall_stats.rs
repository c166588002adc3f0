//! How winding the mazes are, and how many loops they have.

use super::sight::Sight;

/// The share of its weight that a game keeps after each later game.
const FADE: f32 = 0.95;
/// Earlier games count as this many rooms of the current one, since a run may mix kinds of maze.
const PAST_ROOMS: f32 = 40.0;

/// Counts over the rooms visited.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WallStats {
    rooms: f32,
    corridors: f32,
    pub doors: f32,
    pub loops: f32,
}

impl WallStats {
    pub fn learn(&mut self, sight: &Sight) {
        *self = self.times(FADE).with(sight);
    }

    /// The best guess for the current maze, as counts for one room.
    pub fn blend(self, sight: &Sight) -> Self {
        let sum = self.times(PAST_ROOMS / self.rooms.max(PAST_ROOMS)).with(sight);
        sum.times(1.0 / sum.rooms)
    }

    /// The chance that a sample should grow from its newest room: 0 is bushy, 1 is depth-first.
    pub fn winding(self) -> f32 {
        // A third of the rooms are corridors in a bushy maze, and over three quarters in a depth-first one.
        let winding = ((self.corridors / self.rooms - 0.3) / 0.45).clamp(0.0, 1.0).sqrt();
        // Loops are short cuts, and a bushy sample has their short distances.
        winding / (1.0 + 5.0 * self.loops / self.rooms)
    }

    fn times(self, factor: f32) -> Self {
        Self {
            rooms: self.rooms * factor,
            corridors: self.corridors * factor,
            doors: self.doors * factor,
            loops: self.loops * factor,
        }
    }

    fn with(self, sight: &Sight) -> Self {
        Self {
            rooms: self.rooms + sight.rooms as f32,
            corridors: self.corridors + sight.corridors as f32,
            doors: self.doors + sight.doors as f32,
            loops: self.loops + sight.loops as f32,
        }
    }
}
