//! A finished game, completed by one sample of the part that Icarus never saw.

use super::features::{Feature, Setting};
use crate::flavours::adaptive::sample::MazeSample;
use crate::flavours::adaptive::size::Rectangle;
use crate::flavours::adaptive::snapshot::{RoomInfo, Snapshot};

pub struct Example {
    pub rectangle: Rectangle,
    pub(super) deepest: u16,
    /// All but the start: first those entered, in order, and then the rest.
    pub(super) rooms: Vec<RoomInfo>,
    /// Those entered, going only by what was known on entering.
    entered: Vec<RoomInfo>,
    /// An index into `rooms`. In a lost game it is a guess.
    pub(super) treasure: usize,
    /// How many were entered before he recognised the maze. All, if he never did.
    pub unrecognised: usize,
    /// How likely this example is among those of its game.
    pub weight: f32,
}

/// The bins of one feature in one example.
#[derive(Default)]
pub(super) struct Bins {
    pub of_rooms: Vec<u16>,
    pub on_entering: Vec<u16>,
    /// The first entered room for which the feature was known.
    pub first_entry: usize,
    pub of_treasure: u16,
    /// The treasure's bin on entering, if it was found.
    pub of_find: Option<u16>,
}

/// What some odds predict for one example.
pub(super) struct Baseline {
    /// Each room's chance at the beginning of the game.
    pub shares: Vec<f32>,
    /// Each entered room's chance at the moment of entering.
    pub entry_chances: Vec<f32>,
}

impl Example {
    /// `entered` are the rooms after the start as they looked on entering. `treasure` indexes the frontier.
    pub fn new(
        snapshot: &Snapshot,
        entered: &[RoomInfo],
        treasure: Option<usize>,
        sample: &MazeSample,
    ) -> Self {
        let mut rooms = [&snapshot.visited[1..], sample.unvisited].concat();
        let first_unvisited = snapshot.visited.len() - 1;
        rooms.swap(first_unvisited, first_unvisited + treasure.unwrap_or(0));
        let [across, down] = sample.rectangle;
        let without_outer_wall = |room: &RoomInfo| {
            let outer = across.ends_at(room.x.into()) + down.ends_at(room.y.into());
            RoomInfo { doors: room.doors - outer, ..*room }
        };
        Self {
            rectangle: sample.rectangle,
            deepest: sample.deepest,
            rooms,
            entered: entered.iter().map(without_outer_wall).collect(),
            treasure: first_unvisited,
            unrecognised: entered.len(),
            weight: sample.weight,
        }
    }

    pub(super) fn was_won(&self) -> bool {
        self.treasure < self.entered.len()
    }

    pub(super) fn sort(&self, feature: Feature, setting: &Setting, bins: &mut Bins) {
        feature.sort(&self.rooms, setting, &mut bins.of_rooms);
        if feature.needs_walls() {
            feature.sort(&self.entered, setting, &mut bins.on_entering);
        } else {
            bins.on_entering.clear();
            bins.on_entering.extend(&bins.of_rooms[..self.entered.len()]);
        }
        bins.of_treasure = bins.of_rooms[self.treasure];
        // Only a long game recognises its maze, which would look like a bias if the earlier rooms counted.
        bins.first_entry = if feature == Feature::TreasuresInThisMaze { self.unrecognised } else { 0 };
        bins.of_find =
            bins.on_entering.get(self.treasure).copied().filter(|_| self.treasure >= bins.first_entry);
    }

    /// `odds` has a value for each room.
    pub(super) fn baseline(&self, odds: &[f32]) -> Baseline {
        let (entered, rest) = odds.split_at(self.entered.len());
        let mut left: f32 = rest.iter().sum();
        let mut entry_chances = vec![0.0; entered.len()];
        for (chance, odds) in entry_chances.iter_mut().zip(entered).rev() {
            left += odds;
            *chance = odds / left;
        }
        Baseline { shares: odds.iter().map(|odds| odds / left).collect(), entry_chances }
    }
}
