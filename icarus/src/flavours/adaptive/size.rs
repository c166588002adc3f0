//! Where the outer wall is: the maze's size, and the start's place in it.
//!
//! Width and height are learnt apart, each as a mixture, so that the size may change between games.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use labyrinth_maze::Rng;

use super::histogram::{BINS, Histogram};

/// The longest side that is modelled.
const MAX_SIDE: usize = 128;
/// The games from which the size is learnt.
const REMEMBERED_GAMES: usize = 48;
/// Walls in a line beyond this many add no evidence.
const MAX_EDGE_ROOMS: usize = 12;

/// The lines (columns or rows) that one game has shown to exist, counted from the start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SeenRange {
    pub low: i32,
    pub high: i32,
    /// The rooms visited on each of the two outermost lines. All have a wall on the outside.
    edge_rooms: [usize; 2],
}

impl SeenRange {
    /// Notes a room that exists at `at`.
    pub fn include(&mut self, at: i32, visited: bool) {
        if at < self.low {
            (self.low, self.edge_rooms[0]) = (at, 0);
        }
        if at > self.high {
            (self.high, self.edge_rooms[1]) = (at, 0);
        }
        self.edge_rooms[0] += usize::from(visited && at == self.low);
        self.edge_rooms[1] += usize::from(visited && at == self.high);
    }

    pub fn len(self) -> usize {
        (self.high - self.low + 1) as usize
    }

    pub fn is_modelled(self) -> bool {
        self.len() <= MAX_SIDE
    }
}

/// A guess at one axis: the first line, counted from the start, and the number of lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub first: i32,
    pub len: i32,
}

impl Extent {
    pub fn last(self) -> i32 {
        self.first + self.len - 1
    }

    /// How many of its two outermost lines are the line `at`.
    pub fn ends_at(self, at: i32) -> u8 {
        u8::from(at == self.first) + u8::from(at == self.last())
    }

    /// Which of [`BINS`] equal parts holds the line `at`.
    pub fn bin(self, at: i32) -> usize {
        ((2 * (at - self.first) + 1) * BINS as i32 / (2 * self.len)) as usize
    }
}

/// A guess at both axes.
pub(super) type Rectangle = [Extent; 2];

/// The rooms in `rectangle`.
pub(super) fn area(rectangle: Rectangle) -> usize {
    (rectangle[0].len * rectangle[1].len) as usize
}

/// What Icarus has learnt about the width, or about the height.
#[derive(Clone, Debug)]
pub(super) struct AxisModel {
    recent: VecDeque<SeenRange>,
    /// The chance of each length, going by the recent games alone.
    lengths: [f32; MAX_SIDE + 1],
    longest_seen: usize,
    starts: Histogram,
    start_odds: [f32; BINS],
}

impl Default for AxisModel {
    fn default() -> Self {
        Self {
            recent: VecDeque::new(),
            lengths: [0.0; MAX_SIDE + 1],
            longest_seen: 0,
            starts: Histogram::default(),
            start_odds: [1.0; BINS],
        }
    }
}

impl AxisModel {
    pub fn learn(&mut self, seen: SeenRange) {
        self.recent.truncate(REMEMBERED_GAMES - 1);
        self.recent.push_front(seen);
        // One round of expectation-maximisation a game is enough, since each starts from the last.
        let mut lengths = [0.0; MAX_SIDE + 1];
        for &seen in &self.recent {
            for (sum, chance) in lengths.iter_mut().zip(self.length_chances(seen)) {
                *sum += chance / self.recent.len() as f32;
            }
        }
        // Short games seldom meet the outer wall, and would let the size drift up without end.
        self.longest_seen = self.longest_seen.max(seen.len());
        lengths[self.longest_seen + 1..].fill(0.0);
        self.lengths = lengths.map(|chance| if chance < 1e-6 { 0.0 } else { chance });

        self.starts.fade(0.998);
        for (extent, chance) in self.extents(seen) {
            self.starts.found[extent.bin(0)] += chance;
            for at in extent.first..=extent.last() {
                self.starts.expected[extent.bin(at)] += chance / extent.len as f32;
            }
        }
        if self.recent.len().is_multiple_of(8) {
            self.start_odds = self.starts.smoothed().odds;
        }
    }

    /// The extents that fit `seen`, with chances that sum to 1.
    pub fn extents(&self, seen: SeenRange) -> Vec<(Extent, f32)> {
        let [low_wall, high_wall] = seen.edge_rooms.map(outer_wall_odds);
        let chances = self.length_chances(seen);
        let least = 0.01 * chances.iter().copied().fold(0.0, f32::max);
        let mut extents = Vec::new();
        for len in (seen.len()..=MAX_SIDE).filter(|&len| chances[len] > least) {
            for first in seen.high + 1 - len as i32..=seen.low {
                let extent = Extent { first, len: len as i32 };
                let low = if first == seen.low { low_wall } else { 1.0 };
                let high = if extent.last() == seen.high { high_wall } else { 1.0 };
                let start = self.start_odds[extent.bin(0)];
                extents.push((extent, self.prior(len) / len as f32 * low * high * start));
            }
        }
        let total: f32 = extents.iter().map(|&(_, chance)| chance).sum();
        extents.iter_mut().for_each(|(_, chance)| *chance /= total);
        extents
    }

    /// The lines that are more likely to exist than not.
    pub fn bounds(&self, seen: SeenRange) -> RangeInclusive<i32> {
        if !seen.is_modelled() {
            let [low, high] =
                seen.edge_rooms.map(|edge_rooms| i32::from(edge_rooms < MAX_EDGE_ROOMS) * MAX_SIDE as i32);
            return seen.low - low..=seen.high + high;
        }
        // The chance of each number of lines past those seen, on either side.
        let mut spare = [[0.0; MAX_SIDE]; 2];
        for (extent, chance) in self.extents(seen) {
            spare[0][(seen.low - extent.first) as usize] += chance;
            spare[1][(extent.last() - seen.high) as usize] += chance;
        }
        let [low, high] = spare.map(|chances| {
            let mut sum = 0.0;
            chances
                .iter()
                .take_while(|&chance| {
                    sum += chance;
                    sum < 0.5
                })
                .count() as i32
        });
        seen.low - low..=seen.high + high
    }

    /// Any length stays possible, the short ones more so.
    fn prior(&self, len: usize) -> f32 {
        let spread = (len + 10) as f32;
        self.lengths[len] + 2.0 / (spread * spread * spread)
    }

    fn length_chances(&self, seen: SeenRange) -> [f32; MAX_SIDE + 1] {
        let [low, high] = seen.edge_rooms.map(outer_wall_odds);
        let mut chances = [0.0; MAX_SIDE + 1];
        for (spare, len) in (seen.len()..=MAX_SIDE).enumerate() {
            let placements = if spare == 0 { low * high } else { low + high + (spare - 1) as f32 };
            chances[len] = self.prior(len) * placements / len as f32;
        }
        let total: f32 = chances.iter().sum();
        chances.map(|chance| chance / total)
    }
}

/// How much likelier this many walls in a line are on the outside than inside.
fn outer_wall_odds(edge_rooms: usize) -> f32 {
    // Inner walls come in runs, so the first doubles the odds and each further one says less.
    (0..edge_rooms.min(MAX_EDGE_ROOMS)).map(|before| (8 + before) as f32 / (4 + before) as f32).product()
}

/// Draws `count` rectangles from the `extents` of both axes, spread evenly over their chances.
pub(super) fn draw_rectangles(
    extents: &[Vec<(Extent, f32)>; 2],
    count: usize,
    rng: &mut Rng,
) -> Vec<Rectangle> {
    let [across, mut down] = extents.each_ref().map(|extents| {
        let offset = rng.fraction() as f32;
        let (mut index, mut passed) = (0, 0.0);
        let draw = |nth: usize| {
            while index + 1 < extents.len()
                && passed + extents[index].1 < (nth as f32 + offset) / count as f32
            {
                passed += extents[index].1;
                index += 1;
            }
            extents[index].0
        };
        (0..count).map(draw).collect::<Vec<_>>()
    });
    rng.shuffle(&mut down);
    across.into_iter().zip(down).map(Rectangle::from).collect()
}
