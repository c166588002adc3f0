//! Divides the unvisited rooms into searches, each behind one door, by sampling the maze.

use std::ops::Range;

use labyrinth_maze::Rng;

use super::forecast::Forecast;
use super::path_model::Correction;
use super::paths::Door;
use super::region::Region;

/// The rooms behind a door fall into layers by their distance from it: 0, 1, 2–3, 4–7 and so on.
const LAYERS: usize = 7;
/// How much likelier the near layers must be than the whole branch to get a search of their own.
const SPLIT_GAIN: f32 = 1.1;

/// Some of the rooms behind one door.
pub(super) struct Search {
    pub door: Door,
    /// What it covers in each sample.
    pub regions: Vec<Region>,
    pub total: Region,
}

impl Search {
    pub fn new(door: Door, regions: Vec<Region>) -> Self {
        Self { door, total: regions.iter().copied().sum(), regions }
    }
}

/// What lies behind one door: for each sample, the layers.
#[derive(Clone, Default)]
pub(super) struct Branch(Vec<[Region; LAYERS]>);

/// The branch behind each room of the frontier.
pub(super) fn sample_branches(forecast: &Forecast, effort: usize, rng: &mut Rng) -> Vec<Branch> {
    let frontier = &forecast.snapshot.frontier;
    let mut branches = vec![Branch::default(); frontier.len()];
    let mut layers = vec![[Region::default(); LAYERS]; frontier.len()];
    forecast.sample(effort, rng, |rooms, odds| {
        for (room, &odds) in rooms.iter().zip(odds) {
            let branch = usize::from(room.branch);
            let distance = room.depth - frontier[branch].depth;
            let region =
                &mut layers[branch][((u16::BITS - distance.leading_zeros()) as usize).min(LAYERS - 1)];
            *region = *region + Region { rooms: 1.0, odds };
        }
        branches
            .iter_mut()
            .zip(&mut layers)
            .for_each(|(branch, layers)| branch.0.push(std::mem::take(layers)));
    });
    branches
}

impl Branch {
    pub fn mean(&self) -> Region {
        self.0.as_flattened().iter().copied().sum::<Region>() * (self.0.len() as f32).recip()
    }

    /// One search of the branch, or two where the rooms close behind the door are the likelier.
    pub fn searches(&self, door: Door, correction: Correction) -> impl Iterator<Item = Search> {
        let by_layer: [Region; LAYERS] =
            std::array::from_fn(|layer| self.0.iter().map(|each| each[layer]).sum());
        let density = |end: usize| {
            let region: Region = by_layer[..end].iter().copied().sum();
            region.odds / region.rooms * if end == LAYERS { SPLIT_GAIN } else { 1.0 }
        };
        let near = (1..=LAYERS).max_by(|&a, &b| density(a).total_cmp(&density(b))).unwrap_or(LAYERS);
        let search = move |layers: Range<usize>| {
            let regions = self.0.iter().map(|each| each[layers.clone()].iter().copied().sum::<Region>());
            Search::new(
                door,
                regions
                    .map(|region| Region {
                        rooms: region.rooms * correction.rooms,
                        odds: region.odds * correction.odds,
                    })
                    .collect(),
            )
        };
        [0..near, near..LAYERS].into_iter().filter(|layers| !layers.is_empty()).map(search)
    }
}
