//! Chooses a door when some rooms are likelier than others.

use std::ops::Range;

use labyrinth_maze::Rng;

use super::model::Model;
use super::path_model::PathHistory;
use super::paths::{Door, ShortestPaths};
use super::search_order::SearchOrder;
use super::size::area;
use super::snapshot::Snapshot;
use crate::Map;

/// The rooms sampled for a full choice, and for a quick check of whether to stay in a corridor.
const FULL_EFFORT: usize = 2400;
const QUICK_EFFORT: usize = 350;
/// The most searches that are put in order.
const MAX_SEARCHES: usize = 14;
/// The rooms behind a door fall into layers by their distance from it: 0, 1, 2–3, 4–7 and so on.
const LAYERS: usize = 7;
/// How much likelier the near layers must be than the whole branch to get a search of their own.
const SPLIT_GAIN: f32 = 1.1;
/// The steps that a room costs in a search that fails. It is under 2, since Icarus can give up early.
const STEPS_PER_ROOM: f32 = 1.7;
/// With more unvisited rooms than this, the samples are trusted less.
const WELL_SAMPLED_ROOMS: f32 = 130.0;
/// The steps by which the uniform choice is favoured: for each loop per room, and at most.
const HEAD_START_PER_LOOP: f32 = 60.0;
const MAX_HEAD_START: f32 = 4.0;

/// Rooms, and the odds that one of them holds the treasure.
#[derive(Clone, Copy, Default)]
struct Region {
    rooms: f32,
    odds: f32,
}

impl Region {
    fn sum<'a>(regions: impl IntoIterator<Item = &'a Self>) -> Self {
        let add =
            |sum: Self, region: &Self| Self { rooms: sum.rooms + region.rooms, odds: sum.odds + region.odds };
        regions.into_iter().fold(Self::default(), add)
    }
}

/// What lies behind one door: for each sample, the layers.
type Branch = Vec<[Region; LAYERS]>;

/// Some of the rooms behind one door.
struct Search {
    door: Door,
    /// What it covers in each sample.
    regions: Vec<Region>,
    total: Region,
}

/// The door with which the best order of searches begins, unless the maze is too large to sample.
/// `paths` leads from Icarus to all doors. `uniform_door` is the one that he would take in a fair game.
pub(super) fn choose(
    map: &Map,
    paths: &ShortestPaths,
    model: &Model,
    history: &mut PathHistory,
    uniform_door: Door,
    rng: &mut Rng,
) -> Option<Door> {
    let snapshot = Snapshot::new(map, paths.doors());
    if snapshot.doors.len() < 2 {
        return None;
    }
    // The search order treats every branch as a dead end. The more loops, the better the uniform choice is.
    let favourite =
        (uniform_door, (HEAD_START_PER_LOOP * model.loops_per_room(&snapshot)).min(MAX_HEAD_START));
    let mut plan = |effort: usize, history: &mut PathHistory| {
        let branches = sample_branches(&snapshot, model, effort, rng)?;
        let samples = branches[0].len() as f32;
        let totals = branches.iter().map(|branch| Region::sum(branch.as_flattened()));
        let (rooms, odds): (Vec<_>, Vec<_>) =
            totals.map(|region| (region.rooms / samples, region.odds.max(1e-30))).unzip();
        let factors = history.door_factors(map, model.path_model(), &snapshot.doors, &rooms, &odds);
        let doors = snapshot.doors.iter().zip(&branches).zip(factors);
        let searches = doors.flat_map(|((&door, branch), factor)| searches(door, branch, factor));
        first_door(map, paths, favourite, searches.collect())
    };
    if map.unexplored(map.here()).len() == 1 {
        let door = plan(QUICK_EFFORT, history)?;
        // A quick check is too rough to learn from.
        history.discard_prediction();
        if door.room == map.here() {
            return Some(door);
        }
    }
    plan(FULL_EFFORT, history)
}

fn sample_branches(snapshot: &Snapshot, model: &Model, effort: usize, rng: &mut Rng) -> Option<Vec<Branch>> {
    let (mut branches, mut odds) = (vec![Branch::new(); snapshot.doors.len()], Vec::new());
    model.sample_mazes(snapshot, effort, rng, |sample| {
        model.placement().fill_odds(sample, &mut odds);
        let weight = sample.weight / area(sample.rectangle) as f32;
        let this = branches[0].len();
        branches.iter_mut().for_each(|branch| branch.push(Default::default()));
        for (room, odds) in sample.unvisited.iter().zip(&odds) {
            let branch = usize::from(room.branch);
            let distance = room.depth - snapshot.frontier[branch].depth;
            let layer = (u16::BITS - distance.leading_zeros()) as usize;
            let region = &mut branches[branch][this][layer.min(LAYERS - 1)];
            region.rooms += 1.0;
            region.odds += odds * weight;
        }
    });
    (!branches[0].is_empty()).then_some(branches)
}

/// One search of the branch, or two where the rooms close behind the door are the likelier.
fn searches(door: Door, branch: &Branch, factor: f32) -> impl Iterator<Item = Search> {
    let by_layer: [Region; LAYERS] =
        std::array::from_fn(|layer| Region::sum(branch.iter().map(|each| &each[layer])));
    let density = |end: usize| {
        let region = Region::sum(&by_layer[..end]);
        region.odds / region.rooms * if end == LAYERS { SPLIT_GAIN } else { 1.0 }
    };
    let near = (1..=LAYERS).max_by(|&a, &b| density(a).total_cmp(&density(b))).unwrap_or(LAYERS);
    let search = move |layers: Range<usize>| {
        let regions = branch.iter().map(|each| Region::sum(&each[layers.clone()]));
        let regions: Vec<_> = regions.map(|region| Region { odds: region.odds * factor, ..region }).collect();
        Search { door, total: Region::sum(&regions), regions }
    };
    [0..near, near..LAYERS].into_iter().filter(|layers| !layers.is_empty()).map(search)
}

fn first_door(
    map: &Map,
    paths: &ShortestPaths,
    (uniform_door, head_start): (Door, f32),
    mut searches: Vec<Search>,
) -> Option<Door> {
    let all_odds: f32 = searches.iter().map(|search| search.total.odds).sum();
    let unvisited: f32 = searches.iter().map(|search| search.regions[0].rooms).sum();
    // The samples get noisier with the rooms left, and noise must not send Icarus back and forth.
    let steps_per_room = STEPS_PER_ROOM * (WELL_SAMPLED_ROOMS / unvisited).min(1.0);
    let odds_per_step = |search: &Search| {
        let rooms = search.total.rooms / search.regions.len() as f32;
        search.total.odds / (2.0 + paths.steps(search.door.room) as f32 + rooms / 5.0)
    };
    // The nearest searches are always kept, or Icarus would walk past them and have to come back.
    if let Some(farther) = searches.get_mut(MAX_SEARCHES / 2..) {
        farther.sort_by(|a, b| odds_per_step(b).total_cmp(&odds_per_step(a)));
    }
    searches.truncate(MAX_SEARCHES);

    let rooms: Vec<_> = searches.iter().map(|search| search.door.room).collect();
    let chances: Vec<_> = searches.iter().map(|search| search.total.odds / all_odds).collect();
    // Computed for each sample, because a large branch leaves fewer rooms for the others.
    let delay = |first: &Search, second: &Search| {
        let pairs = first.regions.iter().zip(&second.regions);
        steps_per_room * pairs.map(|(first, second)| first.rooms * second.odds).sum::<f32>() / all_odds
    };
    let approach = |&Search { door, .. }: &Search| {
        paths.steps(door.room) as f32 - if door.behind == uniform_door.behind { head_start } else { 0.0 }
    };
    let order = SearchOrder {
        elsewhere: 1.0 - chances.iter().sum::<f32>(),
        chances,
        approach: searches.iter().map(approach).collect(),
        between: paths.between(map, &rooms),
        delay: searches.iter().flat_map(|first| searches.iter().map(|second| delay(first, second))).collect(),
    };
    order.first().map(|first| searches[first].door)
}
