//! Where this Daedalus likes to hide the treasure.
//!
//! A room's odds are a product with one factor for each clue that has proved to matter.

use std::ops::Range;

use super::chart::Chart;
use super::clues::Clue;
use super::levels::{BINS, Tally};
use super::sketch::Sketch;

#[derive(Clone, Debug, Default)]
pub(super) struct Habits {
    factors: [Option<[f32; BINS]>; Clue::ALL.len()],
}

/// Finished games, each completed by several sketches.
#[derive(Default)]
pub(super) struct Examples {
    /// For each clue, the bin of every hiding place of every sketch.
    bins: [Vec<u8>; Clue::ALL.len()],
    games: Vec<Vec<Example>>,
}

struct Example {
    rooms: Range<usize>,
    /// Where the treasure may have been: one room, or all unvisited ones if the game was lost.
    treasure: Range<usize>,
    credit: f32,
}

impl Examples {
    pub fn begin_game(&mut self) {
        self.games.push(Vec::new());
    }

    /// `treasure` is an index into the fringe.
    pub fn add(&mut self, chart: &Chart, sketch: &Sketch, treasure: Option<usize>) {
        let first = self.bins[0].len();
        for (clue, bins) in Clue::ALL.into_iter().zip(&mut self.bins) {
            for rooms in [&chart.visited[1..], sketch.unvisited] {
                let from = bins.len();
                bins.resize(from + rooms.len(), 0);
                let added = &mut bins[from..];
                clue.sort(rooms, sketch.frame, sketch.deepest, |index, bin| added[index] = bin as u8);
            }
        }
        let end = self.bins[0].len();
        let fringe = end - sketch.unvisited.len();
        let treasure = treasure.map_or(fringe..end, |index| fringe + index..fringe + index + 1);
        if let Some(game) = self.games.last_mut() {
            game.push(Example { rooms: first..end, treasure, credit: sketch.credit });
        }
    }

    /// Counts the treasures in each of `bins`, and those expected there if its `factor` were even.
    fn tally(&self, odds: &[f32], bins: &[u8], factor: &[f32; BINS]) -> Tally {
        let mut tally = Tally::default();
        let sum = |rooms: &Range<usize>| odds[rooms.clone()].iter().sum::<f32>();
        let mut sums = Vec::new();
        for game in &self.games {
            sums.clear();
            sums.extend(game.iter().map(|example| {
                let mut by_bin = [0.0; BINS];
                for (odds, &bin) in odds[example.rooms.clone()].iter().zip(&bins[example.rooms.clone()]) {
                    by_bin[usize::from(bin) % BINS] += odds;
                }
                (by_bin, example.credit / by_bin.iter().sum::<f32>())
            }));
            // A sketch counts by how well it explains where the treasure was.
            let total: f32 =
                game.iter().zip(&sums).map(|(each, (_, scale))| sum(&each.treasure) * scale).sum();
            for (example, (by_bin, scale)) in game.iter().zip(&sums) {
                for room in example.treasure.clone() {
                    tally.found[usize::from(bins[room])] += odds[room] * scale / total;
                }
                let share = sum(&example.treasure) * scale / total * scale / example.credit;
                for ((expected, odds), factor) in tally.expected.iter_mut().zip(by_bin).zip(factor) {
                    *expected += share * odds / factor;
                }
            }
        }
        tally
    }
}

impl Habits {
    pub fn is_even(&self) -> bool {
        self.factors.iter().all(Option::is_none)
    }

    /// Fills `odds` with those of the sketch's unvisited rooms.
    pub fn weigh(&self, sketch: &Sketch, odds: &mut Vec<f32>) {
        odds.clear();
        odds.resize(sketch.unvisited.len(), 1.0);
        for (clue, factor) in Clue::ALL.into_iter().zip(&self.factors) {
            if let Some(factor) = factor {
                clue.sort(sketch.unvisited, sketch.frame, sketch.deepest, |room, bin| {
                    odds[room] *= factor[bin]
                });
            }
        }
    }

    /// Fits each factor in turn to what the others leave unexplained.
    pub fn fit(&mut self, examples: &Examples) {
        let mut odds = vec![1.0; examples.bins[0].len()];
        let scale = |odds: &mut [f32], bins: &[u8], by: [f32; BINS]| {
            odds.iter_mut().zip(bins).for_each(|(odds, &bin)| *odds *= by[usize::from(bin) % BINS]);
        };
        for (factor, bins) in self.factors.iter().zip(&examples.bins) {
            if let Some(factor) = *factor {
                scale(&mut odds, bins, factor);
            }
        }
        for _ in 0..2 {
            for (factor, bins) in self.factors.iter_mut().zip(&examples.bins) {
                let old = factor.unwrap_or([1.0; BINS]);
                let levels = examples.tally(&odds, bins, &old).levels();
                let new = (levels.evidence > 1.5).then_some(levels.odds);
                if std::mem::replace(factor, new).is_some() || new.is_some() {
                    let new = new.unwrap_or([1.0; BINS]);
                    scale(&mut odds, bins, std::array::from_fn(|bin| new[bin] / old[bin]));
                }
            }
        }
    }
}
