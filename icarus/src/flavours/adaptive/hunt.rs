//! Chooses a door when some rooms are likelier than others.

use std::ops::Range;

use labyrinth_maze::Rng;

use super::chart::Chart;
use super::lore::Lore;
use super::outline::area;
use super::routes::{Door, Routes};
use super::signs::Trail;
use super::tour::Tour;
use crate::Map;

/// The rooms imagined for a choice, and for a check of whether to follow a corridor on.
const EFFORT: usize = 2400;
const GLANCE: usize = 350;
/// The most searches that are put in order.
const MAX_SEARCHES: usize = 14;
/// The rooms behind a door fall into layers by their distance from it: 0, 1, 2–3, 4–7 and so on.
const LAYERS: usize = 7;
/// How much likelier the near layers must be than the whole branch to get a search of their own.
const SPLIT_GAIN: f32 = 1.1;
/// The steps that a room costs in a search that fails. Under 2, since he can give up early.
const STEPS_PER_ROOM: f32 = 1.7;
/// With more unvisited rooms than this, he trusts the sketches less.
const WELL_SKETCHED: f32 = 130.0;
/// The steps by which the sweep's door is favoured, for one loop a room and at most.
const HEAD_START_PER_LOOP: f32 = 60.0;
const MAX_HEAD_START: f32 = 4.0;

/// Rooms, and the odds that one of them holds the treasure.
#[derive(Clone, Copy, Default)]
struct Lot {
    rooms: f32,
    odds: f32,
}

impl Lot {
    fn sum<'a>(lots: impl IntoIterator<Item = &'a Self>) -> Self {
        let add = |sum: Self, lot: &Self| Self { rooms: sum.rooms + lot.rooms, odds: sum.odds + lot.odds };
        lots.into_iter().fold(Self::default(), add)
    }
}

/// What lies behind one door: for each sketch, the layers.
type Branch = Vec<[Lot; LAYERS]>;

/// Some of the rooms behind one door.
struct Search {
    door: Door,
    /// What it covers in each sketch.
    lots: Vec<Lot>,
    total: Lot,
}

/// The door with which the best order of searches begins, unless the maze is too large to imagine.
/// `routes` holds all doors, as seen from Icarus, and `sweep` is the one that he would take in a fair game.
pub(super) fn choose(
    map: &Map,
    routes: &Routes,
    lore: &Lore,
    trail: &mut Trail,
    sweep: Door,
    rng: &mut Rng,
) -> Option<Door> {
    let chart = Chart::new(map, routes.doors());
    if chart.doors.len() < 2 {
        return None;
    }
    // The tour takes every branch for a dead end. The more loops, the better the sweep knows the way.
    let favourite = (sweep, (HEAD_START_PER_LOOP * lore.loops_per_room(&chart)).min(MAX_HEAD_START));
    let mut plan = |effort: usize, trail: &mut Trail| {
        let branches = imagine_branches(&chart, lore, effort, rng)?;
        let sketches = branches[0].len() as f32;
        let totals = branches.iter().map(|branch| Lot::sum(branch.as_flattened()));
        let (rooms, odds): (Vec<_>, Vec<_>) =
            totals.map(|lot| (lot.rooms / sketches, lot.odds.max(1e-30))).unzip();
        let factors = trail.read(map, lore.signs(), &chart.doors, &rooms, &odds);
        let doors = chart.doors.iter().zip(&branches).zip(factors);
        let searches = doors.flat_map(|((&door, branch), factor)| searches(door, branch, factor));
        first_door(map, routes, favourite, searches.collect())
    };
    if map.unexplored(map.here()).len() == 1 {
        let door = plan(GLANCE, trail)?;
        // A glance is too rough to learn from.
        trail.take_back();
        if door.room == map.here() {
            return Some(door);
        }
    }
    plan(EFFORT, trail)
}

fn imagine_branches(chart: &Chart, lore: &Lore, effort: usize, rng: &mut Rng) -> Option<Vec<Branch>> {
    let (mut branches, mut odds) = (vec![Branch::new(); chart.doors.len()], Vec::new());
    lore.imagine(chart, effort, rng, |sketch| {
        lore.habits().weigh(sketch, &mut odds);
        let credit = sketch.credit / area(sketch.frame) as f32;
        let this = branches[0].len();
        branches.iter_mut().for_each(|branch| branch.push(Default::default()));
        for (room, odds) in sketch.unvisited.iter().zip(&odds) {
            let branch = usize::from(room.branch);
            let distance = room.depth - chart.fringe[branch].depth;
            let layer = (u16::BITS - distance.leading_zeros()) as usize;
            let lot = &mut branches[branch][this][layer.min(LAYERS - 1)];
            lot.rooms += 1.0;
            lot.odds += odds * credit;
        }
    });
    (!branches[0].is_empty()).then_some(branches)
}

/// One search of the branch, or two where the rooms close behind the door are the likelier.
fn searches(door: Door, branch: &Branch, factor: f32) -> impl Iterator<Item = Search> {
    let by_layer: [Lot; LAYERS] =
        std::array::from_fn(|layer| Lot::sum(branch.iter().map(|each| &each[layer])));
    let density = |end: usize| {
        let lot = Lot::sum(&by_layer[..end]);
        lot.odds / lot.rooms * if end == LAYERS { SPLIT_GAIN } else { 1.0 }
    };
    let near = (1..=LAYERS).max_by(|&a, &b| density(a).total_cmp(&density(b))).unwrap_or(LAYERS);
    let search = move |layers: Range<usize>| {
        let lots = branch.iter().map(|each| Lot::sum(&each[layers.clone()]));
        let lots: Vec<_> = lots.map(|lot| Lot { odds: lot.odds * factor, ..lot }).collect();
        Search { door, total: Lot::sum(&lots), lots }
    };
    [0..near, near..LAYERS].into_iter().filter(|layers| !layers.is_empty()).map(search)
}

fn first_door(
    map: &Map,
    routes: &Routes,
    (sweep, head_start): (Door, f32),
    mut searches: Vec<Search>,
) -> Option<Door> {
    let all_odds: f32 = searches.iter().map(|search| search.total.odds).sum();
    let unvisited: f32 = searches.iter().map(|search| search.lots[0].rooms).sum();
    // The luck of the sketches grows with the rooms left, and must not send him back and forth.
    let steps_per_room = STEPS_PER_ROOM * (WELL_SKETCHED / unvisited).min(1.0);
    let promise = |search: &Search| {
        let rooms = search.total.rooms / search.lots.len() as f32;
        search.total.odds / (2.0 + routes.steps(search.door.room) as f32 + rooms / 5.0)
    };
    // The nearest stay in whatever they promise, or he would walk past them and have to come back.
    if let Some(farther) = searches.get_mut(MAX_SEARCHES / 2..) {
        farther.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    }
    searches.truncate(MAX_SEARCHES);

    let rooms: Vec<_> = searches.iter().map(|search| search.door.room).collect();
    let chances: Vec<_> = searches.iter().map(|search| search.total.odds / all_odds).collect();
    // Sketch by sketch, because a branch that is large leaves less for the others.
    let delay = |first: &Search, second: &Search| {
        let pairs = first.lots.iter().zip(&second.lots);
        steps_per_room * pairs.map(|(first, second)| first.rooms * second.odds).sum::<f32>() / all_odds
    };
    let approach = |&Search { door, .. }: &Search| {
        routes.steps(door.room) as f32 - if door.behind == sweep.behind { head_start } else { 0.0 }
    };
    let tour = Tour {
        elsewhere: 1.0 - chances.iter().sum::<f32>(),
        chances,
        approach: searches.iter().map(approach).collect(),
        between: routes.between(map, &rooms),
        delay: searches.iter().flat_map(|first| searches.iter().map(|second| delay(first, second))).collect(),
    };
    tour.first().map(|first| searches[first].door)
}
