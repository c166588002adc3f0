//! Chooses a door when some rooms are likelier than others, in a maze with few loops or none.

use labyrinth_maze::Rng;

use super::flow::Flow;
use super::forecast::Forecast;
use super::path_model::{PathHistory, PathModel};
use super::paths::{Door, ShortestPaths};
use super::search_order::SearchOrder;
use super::searches::{Search, sample_branches};
use crate::Map;

/// The rooms sampled for a full choice, and for a quick check of whether to stay in a corridor.
const FULL_EFFORT: usize = 2400;
const QUICK_EFFORT: usize = 350;
/// The most searches that are put in order.
const MAX_SEARCHES: usize = 14;
/// The steps that a room costs in a search that fails. It is under 2, since Icarus can give up early.
const STEPS_PER_ROOM: f32 = 1.7;
/// With more unvisited rooms than this, the samples are trusted less.
const WELL_SAMPLED_ROOMS: f32 = 130.0;
/// From this [spread](Forecast::spread) on, a search enters every room of its branch.
const THOROUGH_SPREAD: f32 = 0.5;
/// A search for a single room enters this many times the square root of its branch's rooms.
const DIRECT_SEARCH: f32 = 1.3;

pub(super) struct Planner<'a> {
    pub map: &'a Map,
    /// From Icarus to all doors.
    pub paths: &'a ShortestPaths,
    pub forecast: &'a Forecast<'a>,
    /// The door that he would take in a fair game, and the steps by which it is favoured.
    pub uniform_door: Door,
    pub head_start: f32,
}

impl Planner<'_> {
    pub fn choose_by_flow(&self, flow: &mut Flow) -> Option<Door> {
        let doors = self.forecast.snapshot.doors.iter().zip(flow.behind_doors(self.forecast));
        self.first_door(doors.map(|(&door, region)| Search::new(door, vec![region])).collect())
    }

    pub fn choose_by_samples(
        &self,
        path_model: &PathModel,
        history: &mut PathHistory,
        rng: &mut Rng,
    ) -> Option<Door> {
        let (map, doors) = (self.map, &self.forecast.snapshot.doors);
        let mut plan = |effort: usize, history: &mut PathHistory| {
            let branches = sample_branches(self.forecast, effort, rng);
            let means = branches.iter().map(|branch| branch.mean().at_least(1e-30));
            let (rooms, odds): (Vec<_>, Vec<_>) = means.map(|mean| (mean.rooms, mean.odds)).unzip();
            let corrections =
                history.corrections(map, path_model, self.forecast.needs_samples(), doors, &rooms, &odds);
            let branches = doors.iter().zip(&branches).zip(corrections);
            self.first_door(
                branches
                    .flat_map(|((&door, branch), correction)| branch.searches(door, correction))
                    .collect(),
            )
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

    /// The door with which the best order of `searches` begins.
    fn first_door(&self, mut searches: Vec<Search>) -> Option<Door> {
        let all_odds: f32 = searches.iter().map(|search| search.total.odds).sum();
        let unvisited: f32 = searches.iter().map(|search| search.regions[0].rooms).sum();
        // The samples get noisier with the rooms left, and noise must not send Icarus back and forth.
        let steps_per_room = STEPS_PER_ROOM * (WELL_SAMPLED_ROOMS / unvisited).min(1.0);
        self.keep_best(&mut searches);
        for region in searches.iter_mut().flat_map(|search| &mut search.regions) {
            region.rooms = self.rooms_entered(region.rooms);
        }

        let rooms: Vec<_> = searches.iter().map(|search| search.door.room).collect();
        let chances: Vec<_> = searches.iter().map(|search| search.total.odds / all_odds).collect();
        // Computed for each sample, because a large branch leaves fewer rooms for the others.
        let delay = |first: &Search, second: &Search| {
            let pairs = first.regions.iter().zip(&second.regions);
            steps_per_room * pairs.map(|(first, second)| first.rooms * second.odds).sum::<f32>() / all_odds
        };
        let approach = |&Search { door, .. }: &Search| {
            let head_start = if door.behind == self.uniform_door.behind { self.head_start } else { 0.0 };
            self.paths.steps(door.room) as f32 - head_start
        };
        let order = SearchOrder {
            elsewhere: 1.0 - chances.iter().sum::<f32>(),
            chances,
            approach: searches.iter().map(approach).collect(),
            between: self.paths.between(self.map, &rooms),
            delay: searches
                .iter()
                .flat_map(|first| searches.iter().map(|second| delay(first, second)))
                .collect(),
        };
        order.first().map(|first| searches[first].door)
    }

    fn keep_best(&self, searches: &mut Vec<Search>) {
        let odds_per_step = |search: &Search| {
            let rooms = search.total.rooms / search.regions.len() as f32;
            search.total.odds / (2.0 + self.paths.steps(search.door.room) as f32 + rooms / 5.0)
        };
        // The nearest searches are always kept, or Icarus would walk past them and have to come back.
        if let Some(farther) = searches.get_mut(MAX_SEARCHES / 2..) {
            farther.sort_by(|a, b| odds_per_step(b).total_cmp(&odds_per_step(a)));
        }
        searches.truncate(MAX_SEARCHES);
    }

    /// How many of a branch's `rooms` he enters before he gives it up.
    fn rooms_entered(&self, rooms: f32) -> f32 {
        let thoroughness = (self.forecast.spread / THOROUGH_SPREAD).min(1.0);
        thoroughness * rooms + (1.0 - thoroughness) * rooms.min(DIRECT_SEARCH * rooms.sqrt())
    }
}
