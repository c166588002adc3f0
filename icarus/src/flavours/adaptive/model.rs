//! Everything that Icarus has learnt from earlier games.

use std::collections::VecDeque;
use std::sync::Arc;

use labyrinth_maze::Rng;

use super::path_model::{PathHistory, PathModel};
use super::paths::{Reach, ShortestPaths};
use super::placement::PlacementModel;
use super::sample::{self, MazeSample};
use super::size::{AxisModel, Rectangle, SeenRange, area, draw_rectangles};
use super::snapshot::{RoomInfo, Snapshot, as_entered};
use super::training::TrainingSet;
use super::uniform::Bounds;
use super::wall_stats::WallStats;
use crate::{Map, Offset, RoomId};

/// Larger mazes take too long to sample.
pub(super) const MAX_ROOMS: usize = 4096;
/// Games are forgotten when their mazes together have more rooms than this.
const MAX_REMEMBERED_ROOMS: usize = 60_000;
const MAX_GAMES: usize = 600;
/// The rooms sampled to complete a finished game.
const PAST_GAME_EFFORT: usize = 400;

#[derive(Debug)]
struct PastGame {
    snapshot: Snapshot,
    /// The rooms after the start, as they looked on entering.
    entered: Vec<RoomInfo>,
    /// An index into the snapshot's frontier.
    treasure: Option<usize>,
    rooms: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    axes: [AxisModel; 2],
    wall_stats: WallStats,
    placement: PlacementModel,
    path_model: PathModel,
    games: VecDeque<Arc<PastGame>>,
    games_since_refit: usize,
}

impl Model {
    pub fn placement(&self) -> &PlacementModel {
        &self.placement
    }

    pub fn bounds(&self, seen_ranges: [SeenRange; 2]) -> Bounds {
        [0, 1].map(|axis| self.axes[axis].bounds(seen_ranges[axis]))
    }

    pub fn loops_per_room(&self, snapshot: &Snapshot) -> f32 {
        self.wall_stats.blend(snapshot).loops
    }

    pub fn path_model(&self) -> &PathModel {
        &self.path_model
    }

    /// Calls `visit` with samples that have about `effort` unvisited rooms in all. A maze that is too large
    /// gets none.
    pub fn sample_mazes(
        &self,
        snapshot: &Snapshot,
        effort: usize,
        rng: &mut Rng,
        visit: impl FnMut(&MazeSample),
    ) {
        sample::sample_mazes(snapshot, &self.wall_stats, &self.rectangles(snapshot, effort, rng), rng, visit);
    }

    pub fn learn(&mut self, map: &Map, history: &PathHistory, treasure: Option<Offset>, rng: &mut Rng) {
        if map.rooms().len() > MAX_ROOMS {
            // Nothing learnt on small mazes holds for this one.
            *self = Self::default();
            return;
        }
        let mut paths = ShortestPaths::default();
        paths.search(map, RoomId::START, Reach::All);
        let snapshot = Snapshot::new(map, paths.doors());
        if snapshot.frontier.is_empty() || !snapshot.seen_ranges.iter().all(|seen| seen.is_modelled()) {
            return;
        }
        self.axes.iter_mut().zip(snapshot.seen_ranges).for_each(|(axis, seen)| axis.learn(seen));
        self.wall_stats.learn(&snapshot);
        let rectangles = self.rectangles(&snapshot, PAST_GAME_EFFORT, rng);
        let Some(&rectangle) = rectangles.first() else { return };
        if let Some(treasure) = treasure.filter(|_| !self.placement.is_uniform()) {
            let mut rooms = vec![0.0; snapshot.doors.len()];
            sample::sample_mazes(&snapshot, &self.wall_stats, &rectangles, rng, |sample| {
                sample
                    .unvisited
                    .iter()
                    .for_each(|room| rooms[usize::from(room.branch)] += 1.0 / rectangles.len() as f32);
            });
            self.path_model.learn(map, history, &snapshot.doors, &rooms, treasure);
        }

        let entered = as_entered(map, treasure);
        let treasure = snapshot.doors.iter().position(|door| Some(door.behind) == treasure);
        self.games.push_front(Arc::new(PastGame {
            snapshot,
            entered,
            treasure,
            rooms: area(rectangle).max(MAX_REMEMBERED_ROOMS / MAX_GAMES),
        }));
        let mut rooms = 0;
        self.games.retain(|game| {
            rooms += game.rooms;
            rooms <= MAX_REMEMBERED_ROOMS
        });
        // A refit reads all games, so refits get rarer as the games add up.
        self.games_since_refit += 1;
        if self.games_since_refit * 6 >= self.games.len() {
            self.games_since_refit = 0;
            self.refit(rng);
        }
    }

    fn refit(&mut self, rng: &mut Rng) {
        let mut examples = TrainingSet::default();
        for game in &self.games {
            examples.begin_game();
            self.sample_mazes(&game.snapshot, PAST_GAME_EFFORT, rng, |sample| {
                examples.add(&game.snapshot, &game.entered, game.treasure, sample)
            });
        }
        self.placement.fit(examples);
    }

    fn rectangles(&self, snapshot: &Snapshot, effort: usize, rng: &mut Rng) -> Vec<Rectangle> {
        if !snapshot.seen_ranges.iter().all(|seen| seen.is_modelled()) {
            return Vec::new();
        }
        let extents = [0, 1].map(|axis| self.axes[axis].extents(snapshot.seen_ranges[axis]));
        let mean_len =
            |axis: usize| extents[axis].iter().map(|(each, chance)| each.len as f32 * chance).sum::<f32>();
        let unvisited = ((mean_len(0) * mean_len(1)) as usize).saturating_sub(snapshot.visited.len());
        // Clearing the grid for a sample costs about as much as 20 rooms.
        let affordable = effort / (unvisited + 20);
        // A large maze gets up to eight times the effort, since too few samples are useless.
        let least = (effort / 200).min(8 * effort / (unvisited + 20)).max(3);
        let count = affordable.min(effort / 70).max(least);
        let mut rectangles = draw_rectangles(&extents, count, rng);
        rectangles.retain(|&rectangle| area(rectangle) <= MAX_ROOMS);
        rectangles
    }
}
