//! Where the outer wall is: the maze's size, and the start's place in it.
//!
//! Width and height are learnt apart, each as a mixture, so that the size may change between games.

use std::collections::VecDeque;

use labyrinth_maze::Rng;

use super::histogram::{BINS, Histogram};
use crate::Offset;

/// Larger mazes take too long to sample.
pub(super) const MAX_ROOMS: usize = 4096;
/// The longest side that is modelled.
const MAX_SIDE: usize = 128;
/// The games from which the size is learnt.
const REMEMBERED_GAMES: usize = 48;
/// Walls in a line beyond this many add no evidence.
const MAX_EDGE_ROOMS: usize = 12;
/// What he assumes of inner walls counts as much as this many lines seen.
const ASSUMED_LINES: f32 = 8.0;

/// The lines (columns or rows) that one game has shown to exist, counted from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SeenRange {
    pub low: i32,
    pub high: i32,
    /// The rooms visited on each of the two outermost lines. All have a wall on the outside.
    edge_rooms: [usize; 2],
    /// How many lines turned out to be inner ones after each number of such rooms.
    inner_lines: [u16; MAX_EDGE_ROOMS + 1],
}

impl SeenRange {
    /// Notes a room that exists at `at`.
    pub fn include(&mut self, at: i32, visited: bool) {
        if at < self.low {
            self.low = at;
            self.pass_edge(0);
        }
        if at > self.high {
            self.high = at;
            self.pass_edge(1);
        }
        self.edge_rooms[0] += usize::from(visited && at == self.low);
        self.edge_rooms[1] += usize::from(visited && at == self.high);
    }

    fn pass_edge(&mut self, end: usize) {
        let count = &mut self.inner_lines[std::mem::take(&mut self.edge_rooms[end]).min(MAX_EDGE_ROOMS)];
        *count = count.saturating_add(1);
    }

    /// What two views of one maze show together.
    pub fn union(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        let edge_rooms = |range: Self| {
            [
                usize::from(range.low == low) * range.edge_rooms[0],
                usize::from(range.high == high) * range.edge_rooms[1],
            ]
        };
        Self {
            low,
            high,
            edge_rooms: [0, 1].map(|end| edge_rooms(self)[end].max(edge_rooms(other)[end])),
            ..self
        }
    }

    pub fn len(self) -> usize {
        (self.high - self.low + 1) as usize
    }

    fn widened(self, below: i32, above: i32) -> Extent {
        Extent { first: self.low - below, len: self.len() as i32 + below + above }
    }

    pub fn is_modelled(self) -> bool {
        self.len() <= MAX_SIDE
    }
}

/// Notes in the columns and the rows that a room exists at `offset`.
pub(super) fn include(ranges: &mut [SeenRange; 2], offset: Offset, visited: bool) {
    ranges[0].include(offset.x, visited);
    ranges[1].include(offset.y, visited);
}

/// A guess at one axis: the first line, counted from the start, and the number of lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Extent {
    pub first: i32,
    pub len: i32,
}

impl Extent {
    pub fn last(self) -> i32 {
        self.first + self.len - 1
    }

    pub fn contains(self, at: i32) -> bool {
        (self.first..=self.last()).contains(&at)
    }

    pub fn middle(self) -> f32 {
        (self.first + self.last()) as f32 / 2.0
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
    rectangle[0].len as usize * rectangle[1].len as usize
}

/// What Icarus has learnt about the width, or about the height.
#[derive(Clone, Debug)]
pub(super) struct AxisModel {
    recent: VecDeque<SeenRange>,
    /// The chance of each length, going by the recent games alone.
    lengths: [f32; MAX_SIDE + 1],
    longest_seen: usize,
    /// For each number of walls in a line, how much likelier they are on the outside than inside.
    outer_wall_odds: [f32; MAX_EDGE_ROOMS + 1],
    starts: Histogram,
    start_odds: Vec<f32>,
}

impl Default for AxisModel {
    fn default() -> Self {
        Self {
            recent: VecDeque::new(),
            lengths: [0.0; MAX_SIDE + 1],
            longest_seen: 0,
            outer_wall_odds: outer_wall_odds(&VecDeque::new()),
            starts: Histogram::new(BINS),
            start_odds: vec![1.0; BINS],
        }
    }
}

impl AxisModel {
    pub fn learn_length(&mut self, seen: SeenRange) {
        self.recent.truncate(REMEMBERED_GAMES - 1);
        self.recent.push_front(seen);
        self.outer_wall_odds = outer_wall_odds(&self.recent);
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
    }

    /// `extents` are the guesses for a finished game, with chances that sum to 1.
    pub fn learn_start(&mut self, extents: impl Iterator<Item = (Extent, f32)>) {
        self.starts.fade(0.998);
        for (extent, chance) in extents {
            self.starts.found[extent.bin(0)] += chance;
            for at in extent.first..=extent.last() {
                self.starts.expected[extent.bin(at)] += chance / extent.len as f32;
            }
        }
        if self.recent.len().is_multiple_of(8) {
            self.start_odds = self.starts.ordered_estimate().odds;
        }
    }

    /// The most lines that any game has shown.
    pub const fn longest_seen(&self) -> usize {
        self.longest_seen
    }

    /// The extents that fit `seen`, with chances that sum to 1.
    pub fn extents(&self, seen: SeenRange) -> Vec<(Extent, f32)> {
        let [low_wall, high_wall] = self.edge_odds(seen);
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
    pub fn bounds(&self, seen: SeenRange) -> Extent {
        if !seen.is_modelled() {
            let [low, high] =
                seen.edge_rooms.map(|edge_rooms| i32::from(edge_rooms < MAX_EDGE_ROOMS) * MAX_SIDE as i32);
            return seen.widened(low, high);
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
        seen.widened(low, high)
    }

    fn edge_odds(&self, seen: SeenRange) -> [f32; 2] {
        seen.edge_rooms.map(|rooms| self.outer_wall_odds[rooms.min(MAX_EDGE_ROOMS)])
    }

    /// Any length stays possible, the short ones more so.
    fn prior(&self, len: usize) -> f32 {
        let spread = (len + 10) as f32;
        self.lengths[len] + 2.0 / (spread * spread * spread)
    }

    fn length_chances(&self, seen: SeenRange) -> [f32; MAX_SIDE + 1] {
        let [low, high] = self.edge_odds(seen);
        let mut chances = [0.0; MAX_SIDE + 1];
        // Much longer sides than any seen are too unlikely to be worth the time.
        let lengths = seen.len()..=MAX_SIDE.min(2 * seen.len().max(self.longest_seen) + 12);
        for (spare, len) in lengths.clone().enumerate() {
            let placements = if spare == 0 { low * high } else { low + high + (spare - 1) as f32 };
            chances[len] = self.prior(len) * placements / len as f32;
        }
        let total: f32 = chances[lengths.clone()].iter().sum();
        chances[lengths].iter_mut().for_each(|chance| *chance /= total);
        chances
    }
}

/// For each number of walls in a line, one over the share of inner lines that showed at least as many.
fn outer_wall_odds(games: &VecDeque<SeenRange>) -> [f32; MAX_EDGE_ROOMS + 1] {
    let lines_from = |walls: usize| {
        games.iter().flat_map(|game| &game.inner_lines[walls..]).map(|&count| f32::from(count)).sum::<f32>()
    };
    let mut odds = [1.0; MAX_EDGE_ROOMS + 1];
    for walls in 0..MAX_EDGE_ROOMS {
        // Until he has seen enough, the first wall doubles the odds and each further one says less.
        let assumed = (4 + walls) as f32 / (8 + walls) as f32;
        let going_on =
            (lines_from(walls + 1) + ASSUMED_LINES * assumed) / (lines_from(walls) + ASSUMED_LINES);
        odds[walls + 1] = odds[walls] / going_on;
    }
    odds
}

/// The rectangles that the `extents` of both axes make, with their chances. If there are more than `most`,
/// that many are drawn.
pub(super) fn combine(
    extents: &[Vec<(Extent, f32)>; 2],
    most: usize,
    rng: &mut Rng,
) -> Vec<(Rectangle, f32)> {
    let [across, down] = extents;
    if across.len() * down.len() <= most {
        let pairs = across
            .iter()
            .flat_map(|&(x, x_chance)| down.iter().map(move |&(y, y_chance)| ([x, y], x_chance * y_chance)));
        return pairs.collect();
    }
    let (across, mut down) = (draw_evenly(across, most, rng), draw_evenly(down, most, rng));
    rng.shuffle(&mut down);
    across.into_iter().zip(down).map(|(x, y)| ([x, y], 1.0 / most as f32)).collect()
}

/// Draws `count` of `choices`, spread evenly over their odds.
pub(super) fn draw_evenly<T: Copy>(choices: &[(T, f32)], count: usize, rng: &mut Rng) -> Vec<T> {
    let spacing = choices.iter().map(|&(_, odds)| odds).sum::<f32>() / count as f32;
    let offset = rng.fraction() as f32;
    let (mut index, mut passed) = (0, 0.0);
    let draw = |nth: usize| {
        while index + 1 < choices.len() && passed + choices[index].1 < (nth as f32 + offset) * spacing {
            passed += choices[index].1;
            index += 1;
        }
        choices.get(index).map(|&(choice, _)| choice)
    };
    (0..count).filter_map(draw).collect()
}
