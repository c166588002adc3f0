//! Chooses a door when some rooms are likelier than others.

use labyrinth_maze::Rng;

use super::chart::Chart;
use super::lore::Lore;
use super::outline::area;
use super::routes::{Door, Routes};
use super::tour::Tour;
use crate::Map;

/// The rooms behind a door fall into layers by their distance from it: 0, 1, 2–3, 4–7 and so on.
const LAYERS: usize = 7;

/// Rooms, and the odds that one of them holds the treasure.
#[derive(Clone, Copy, Default)]
struct Lot {
    rooms: f32,
    odds: f32,
}

impl Lot {
    fn sum(lots: impl IntoIterator<Item = Self>) -> Self {
        lots.into_iter().fold(Self::default(), |sum, lot| Self {
            rooms: sum.rooms + lot.rooms,
            odds: sum.odds + lot.odds,
        })
    }
}

/// Some of the rooms behind one door.
struct Search {
    door: Door,
    /// What it covers in each sketch.
    lots: Vec<Lot>,
    total: Lot,
}

/// The door with which the best order of searches begins. `routes` holds all doors, as seen from Icarus.
pub(super) fn choose(map: &Map, routes: &Routes, lore: &Lore, rng: &mut Rng) -> Option<Door> {
    let chart = Chart::new(map, routes.doors());
    let mut searches = searches(&chart, lore, rng)?;
    let all_odds: f32 = searches.iter().map(|search| search.total.odds).sum();
    let sketches = searches.first()?.lots.len() as f32;
    let promise = |search: &Search| {
        search.total.odds
            / (search.total.rooms / sketches * 0.2 + 2.0 + routes.steps(search.door.room) as f32)
    };
    searches.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    searches.truncate(16);

    let rooms: Vec<_> = searches.iter().map(|search| search.door.room).collect();
    let chances: Vec<_> = searches.iter().map(|search| search.total.odds / all_odds).collect();
    let step = 2.0 / all_odds;
    let delay = |first: &Search, second: &Search| {
        step * first
            .lots
            .iter()
            .zip(&second.lots)
            .map(|(first, second)| first.rooms * second.odds)
            .sum::<f32>()
    };
    let tour = Tour {
        elsewhere: 1.0 - chances.iter().sum::<f32>(),
        chances,
        approach: rooms.iter().map(|&room| routes.steps(room) as f32).collect(),
        between: routes.between(map, &rooms),
        delay: searches.iter().flat_map(|first| searches.iter().map(|second| delay(first, second))).collect(),
    };
    tour.first().map(|first| searches[first].door)
}

/// One search for each door, or two where the rooms close behind it are much the likelier.
fn searches(chart: &Chart, lore: &Lore, rng: &mut Rng) -> Option<Vec<Search>> {
    let doors = chart.doors.len();
    let (mut layers, mut odds) = (Vec::<[Lot; LAYERS]>::new(), Vec::new());
    lore.imagine(chart, 24, rng, |sketch| {
        lore.habits().weigh(sketch, &mut odds);
        let credit = sketch.credit / area(sketch.frame) as f32;
        let first = layers.len();
        layers.resize(first + doors, Default::default());
        for (room, odds) in sketch.unvisited.iter().zip(&odds) {
            let branch = usize::from(room.branch);
            let distance = room.depth - chart.fringe[branch].depth;
            let layer = (u16::BITS - distance.leading_zeros()) as usize;
            let lot = &mut layers[first + branch][layer.min(LAYERS - 1)];
            lot.rooms += 1.0;
            lot.odds += odds * credit;
        }
    });
    if layers.is_empty() {
        return None;
    }

    let mut searches = Vec::new();
    for (branch, &door) in chart.doors.iter().enumerate() {
        let search = |range: std::ops::Range<usize>| {
            let sketches = layers.iter().skip(branch).step_by(doors);
            let lots: Vec<_> = sketches.map(|each| Lot::sum(each[range.clone()].iter().copied())).collect();
            Search { door, total: Lot::sum(lots.iter().copied()), lots }
        };
        let by_layer: [Lot; LAYERS] = std::array::from_fn(|layer| {
            Lot::sum(layers.iter().skip(branch).step_by(doors).map(|each| each[layer]))
        });
        let density = |end: usize| {
            let lot = Lot::sum(by_layer[..end].iter().copied());
            lot.odds / lot.rooms * if end == LAYERS { 1.3 } else { 1.0 }
        };
        let near = (1..=LAYERS).max_by(|&a, &b| density(a).total_cmp(&density(b))).unwrap_or(LAYERS);
        searches.push(search(0..near));
        if near < LAYERS {
            searches.push(search(near..LAYERS));
        }
    }
    Some(searches)
}
