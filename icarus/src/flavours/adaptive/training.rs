//! Finished games, each completed by several samples, as evidence on where treasures are hidden.

use std::ops::Range;

use super::features::RoomFeature;
use super::histogram::{BINS, Histogram};
use super::sample::MazeSample;
use super::snapshot::{RoomInfo, Snapshot};

/// One game with one sample. Its rooms are the visited ones in order, without the start, then the unvisited.
struct Example {
    rooms: Range<usize>,
    first_unvisited: usize,
    treasure: Option<usize>,
    weight: f32,
}

#[derive(Default)]
pub(super) struct TrainingSet {
    /// For each feature, the bin of every room of every example.
    bins: [Vec<u8>; RoomFeature::ALL.len()],
    /// The same for the rooms that were entered, going only by what was known on entering.
    entry_bins: [Vec<u8>; RoomFeature::ALL.len()],
    games: Vec<Vec<Example>>,
    /// The odds of every room.
    odds: Vec<f32>,
}

impl Example {
    fn entered(&self) -> impl DoubleEndedIterator<Item = usize> {
        (self.rooms.start..self.first_unvisited).chain(self.treasure)
    }

    /// Where the treasure may have been.
    fn possible_treasures(&self) -> Range<usize> {
        self.treasure.map_or(self.first_unvisited..self.rooms.end, |room| room..room + 1)
    }
}

impl TrainingSet {
    pub fn begin_game(&mut self) {
        self.games.push(Vec::new());
    }

    /// `entered` are the rooms after the start as they looked on entering. `treasure` indexes the frontier.
    pub fn add(
        &mut self,
        snapshot: &Snapshot,
        entered: &[RoomInfo],
        treasure: Option<usize>,
        sample: &MazeSample,
    ) {
        let [across, down] = sample.rectangle;
        let inner_openings = |room: &RoomInfo| {
            let outer = across.ends_at(room.x.into()) + down.ends_at(room.y.into());
            RoomInfo { doors: room.doors - outer, ..*room }
        };
        let entered: Vec<_> = entered.iter().map(inner_openings).collect();
        for feature in RoomFeature::ALL {
            let append = |bins: &mut Vec<u8>, rooms: &[RoomInfo]| {
                let from = bins.len();
                bins.resize(from + rooms.len(), 0);
                let added = &mut bins[from..];
                feature.for_each_bin(rooms, sample.rectangle, sample.deepest, |index, bin| {
                    added[index] = bin as u8
                });
            };
            append(&mut self.bins[feature as usize], &snapshot.visited[1..]);
            append(&mut self.bins[feature as usize], sample.unvisited);
            append(&mut self.entry_bins[feature as usize], &entered);
        }
        let rooms = self.odds.len()..self.bins[0].len();
        self.odds.resize(rooms.end, 1.0);
        let first_unvisited = rooms.end - sample.unvisited.len();
        let treasure = treasure.map(|index| first_unvisited + index);
        if let Some(game) = self.games.last_mut() {
            game.push(Example { rooms, first_unvisited, treasure, weight: sample.weight });
        }
    }

    /// Multiplies the odds of every room by the factor for its bin.
    pub fn scale(&mut self, feature: RoomFeature, factor: [f32; BINS]) {
        for (odds, &bin) in self.odds.iter_mut().zip(&self.bins[feature as usize]) {
            *odds *= factor[usize::from(bin) % BINS];
        }
    }

    /// The log Bayes factor that `feature` explains something that the current odds don't.
    ///
    /// For each room entered, it compares whether the treasure was there with the room's share of the
    /// odds that were left. This hardly depends on the samples, so unrealistic samples can't fake a bias.
    pub fn evidence(&self, feature: RoomFeature) -> f64 {
        let mut histogram = Histogram::default();
        let mut bins = self.entry_bins[feature as usize].iter().rev().map(|&bin| usize::from(bin) % BINS);
        for game in self.games.iter().rev() {
            let weights: f32 = game.iter().map(|example| example.weight).sum();
            for example in game.iter().rev() {
                let share = example.weight / weights;
                let unvisited = example.first_unvisited..example.rooms.end;
                let never_entered = unvisited.filter(|&room| Some(room) != example.treasure);
                let mut left: f32 = never_entered.map(|room| self.odds[room]).sum();
                for (room, bin) in example.entered().rev().zip(&mut bins) {
                    left += self.odds[room];
                    histogram.expected[bin] += share * self.odds[room] / left;
                    if Some(room) == example.treasure {
                        histogram.found[bin] += share;
                    }
                }
            }
        }
        histogram.smoothed().evidence
    }

    /// For each bin, the treasures found and the bin's share of the whole maze. `factor` weights the samples.
    pub fn histogram(&self, feature: RoomFeature, factor: &[f32; BINS]) -> Histogram {
        let bin = |room: usize| usize::from(self.bins[feature as usize][room]) % BINS;
        let odds = |room: usize| self.odds[room] * factor[bin(room)];
        let mut histogram = Histogram::default();
        for game in &self.games {
            // A sample is weighted by how well it explains where the treasure was.
            let (mut sum, mut fit) = (Histogram::default(), 0.0);
            for example in game {
                let mut by_bin = [0.0; BINS];
                example.rooms.clone().for_each(|room| by_bin[bin(room)] += self.odds[room]);
                let total: f32 = by_bin.iter().zip(factor).map(|(odds, factor)| odds * factor).sum();
                let mut likelihood = 0.0;
                for room in example.possible_treasures() {
                    let chance = example.weight * odds(room) / total;
                    sum.found[bin(room)] += chance;
                    likelihood += chance;
                }
                sum.expected.iter_mut().zip(by_bin).for_each(|(sum, odds)| *sum += likelihood * odds / total);
                fit += likelihood;
            }
            histogram.add(&sum, 1.0 / fit);
        }
        histogram
    }
}
