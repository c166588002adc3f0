//! Finished games, each completed by several sketches, as evidence on where treasures are hidden.

use std::ops::Range;

use super::chart::{Chart, Place};
use super::clues::Clue;
use super::levels::{BINS, Tally};
use super::sketch::Sketch;

/// One game with one sketch. Its rooms are the visited ones in order, less the start, then the unvisited.
struct Example {
    rooms: Range<usize>,
    first_unvisited: usize,
    treasure: Option<usize>,
    credit: f32,
}

#[derive(Default)]
pub(super) struct Examples {
    /// For each clue, the bin of every room of every example.
    bins: [Vec<u8>; Clue::ALL.len()],
    /// The same for the rooms that were entered, going only by what was known on entering.
    entry_bins: [Vec<u8>; Clue::ALL.len()],
    games: Vec<Vec<Example>>,
    /// The odds of every room.
    odds: Vec<f32>,
}

impl Example {
    fn entered(&self) -> impl DoubleEndedIterator<Item = usize> {
        (self.rooms.start..self.first_unvisited).chain(self.treasure)
    }

    /// Where the treasure may have been.
    fn suspects(&self) -> Range<usize> {
        self.treasure.map_or(self.first_unvisited..self.rooms.end, |room| room..room + 1)
    }
}

impl Examples {
    pub fn begin_game(&mut self) {
        self.games.push(Vec::new());
    }

    /// `entered` are the rooms after the start as they looked on entering. `treasure` indexes the fringe.
    pub fn add(&mut self, chart: &Chart, entered: &[Place], treasure: Option<usize>, sketch: &Sketch) {
        let [across, down] = sketch.frame;
        let inner_openings = |room: &Place| {
            let outer = across.ends_at(room.x.into()) + down.ends_at(room.y.into());
            Place { doors: room.doors - outer, ..*room }
        };
        let entered: Vec<_> = entered.iter().map(inner_openings).collect();
        for clue in Clue::ALL {
            let append = |bins: &mut Vec<u8>, rooms: &[Place]| {
                let from = bins.len();
                bins.resize(from + rooms.len(), 0);
                let added = &mut bins[from..];
                clue.sort(rooms, sketch.frame, sketch.deepest, |index, bin| added[index] = bin as u8);
            };
            append(&mut self.bins[clue as usize], &chart.visited[1..]);
            append(&mut self.bins[clue as usize], sketch.unvisited);
            append(&mut self.entry_bins[clue as usize], &entered);
        }
        let rooms = self.odds.len()..self.bins[0].len();
        self.odds.resize(rooms.end, 1.0);
        let first_unvisited = rooms.end - sketch.unvisited.len();
        let treasure = treasure.map(|index| first_unvisited + index);
        if let Some(game) = self.games.last_mut() {
            game.push(Example { rooms, first_unvisited, treasure, credit: sketch.credit });
        }
    }

    /// Multiplies the odds of every room by the factor for its bin.
    pub fn scale(&mut self, clue: Clue, factor: [f32; BINS]) {
        for (odds, &bin) in self.odds.iter_mut().zip(&self.bins[clue as usize]) {
            *odds *= factor[usize::from(bin) % BINS];
        }
    }

    /// The log Bayes factor that `clue` explains something that the odds don't.
    ///
    /// It sets the treasures found against each entered room's share of the odds that were left.
    /// That leans little on the sketches, so walls unlike theirs can't fake a bias.
    pub fn evidence(&self, clue: Clue) -> f64 {
        let mut tally = Tally::default();
        let mut bins = self.entry_bins[clue as usize].iter().rev().map(|&bin| usize::from(bin) % BINS);
        for game in self.games.iter().rev() {
            let credits: f32 = game.iter().map(|example| example.credit).sum();
            for example in game.iter().rev() {
                let share = example.credit / credits;
                let unvisited = example.first_unvisited..example.rooms.end;
                let never_entered = unvisited.filter(|&room| Some(room) != example.treasure);
                let mut left: f32 = never_entered.map(|room| self.odds[room]).sum();
                for (room, bin) in example.entered().rev().zip(&mut bins) {
                    left += self.odds[room];
                    tally.expected[bin] += share * self.odds[room] / left;
                    if Some(room) == example.treasure {
                        tally.found[bin] += share;
                    }
                }
            }
        }
        tally.levels().evidence
    }

    /// The treasures in each bin, against the bin's share of the whole maze, with `factor` in the odds.
    pub fn tally(&self, clue: Clue, factor: &[f32; BINS]) -> Tally {
        let bin = |room: usize| usize::from(self.bins[clue as usize][room]) % BINS;
        let odds = |room: usize| self.odds[room] * factor[bin(room)];
        let mut tally = Tally::default();
        for game in &self.games {
            // A sketch counts by how well it explains where the treasure was.
            let (mut sum, mut fit) = (Tally::default(), 0.0);
            for example in game {
                let mut by_bin = [0.0; BINS];
                example.rooms.clone().for_each(|room| by_bin[bin(room)] += self.odds[room]);
                let total: f32 = by_bin.iter().zip(factor).map(|(odds, factor)| odds * factor).sum();
                let mut weight = 0.0;
                for room in example.suspects() {
                    let chance = example.credit * odds(room) / total;
                    sum.found[bin(room)] += chance;
                    weight += chance;
                }
                sum.expected.iter_mut().zip(by_bin).for_each(|(sum, odds)| *sum += weight * odds / total);
                fit += weight;
            }
            tally.add(&sum, 1.0 / fit);
        }
        tally
    }
}
