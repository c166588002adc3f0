//! Everything that Icarus has learnt from earlier games.

use labyrinth_maze::Rng;

use super::current_game::CurrentGame;
use super::memory::MazeMemory;
use super::path_model::PathModel;
use super::paths::{Reach, ShortestPaths};
use super::placement::{Example, PlacementModel};
use super::sample::sample_mazes;
use super::sight::Sight;
use super::size::{AxisModel, Extent, MAX_ROOMS, Rectangle, area, combine, draw_evenly};
use super::snapshot::{Snapshot, as_entered};
use super::treasure_map::{ChanceCache, chance_left};
use super::wall_stats::WallStats;
use crate::{Map, Offset, RoomId};

/// The rooms of all rectangles that are weighed at one time.
const RECTANGLE_EFFORT: usize = 24_000;
/// The samples that complete a finished game, if they have no more than `EXAMPLE_EFFORT` rooms together.
const EXAMPLES: usize = 16;
const EXAMPLE_EFFORT: usize = 12_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    pub axes: [AxisModel; 2],
    pub wall_stats: WallStats,
    pub placement: PlacementModel,
    pub path_model: PathModel,
    pub memory: MazeMemory,
}

impl Model {
    /// Where the outer wall may be, with chances. A maze that is too large gets none.
    pub fn rectangles(&self, snapshot: &Snapshot, rng: &mut Rng) -> Vec<(Rectangle, f32)> {
        if !snapshot.seen_ranges.iter().all(|seen| seen.is_modelled()) {
            return Vec::new();
        }
        let extents = [0, 1].map(|axis| self.axes[axis].extents(snapshot.seen_ranges[axis]));
        let mean_len = |extents: &[(Extent, f32)]| {
            extents.iter().map(|(each, chance)| each.len as f32 * chance).sum::<f32>()
        };
        let rooms = (mean_len(&extents[0]) * mean_len(&extents[1])) as usize;
        let mut rectangles = combine(&extents, (RECTANGLE_EFFORT / rooms.max(150)).max(4), rng);
        rectangles.retain(|&(rectangle, _)| area(rectangle) <= MAX_ROOMS);
        rectangles
    }

    pub fn learn(&mut self, map: &Map, game: &mut CurrentGame, treasure: Option<Offset>, rng: &mut Rng) {
        if map.rooms().len() > MAX_ROOMS {
            // Nothing learnt on small mazes holds for this one.
            *self = Self::default();
            return;
        }
        let mut paths = ShortestPaths::default();
        paths.search(map, RoomId::START, Reach::All);
        let snapshot = Snapshot::new(map, paths.doors(), &game.sight, game.recognition.recalled());
        if snapshot.frontier.is_empty() || !snapshot.seen_ranges.iter().all(|seen| seen.is_modelled()) {
            return;
        }
        self.learn_walls(&game.sight);
        self.memory.learn(
            map,
            treasure,
            &game.recognition.matches,
            game.recognition.was_wrong,
            self.axes.each_ref().map(AxisModel::longest_seen),
        );

        let (rectangles, fair_chance) =
            self.rectangles_given_end(&snapshot, treasure, &mut game.chances, rng);
        let Some(&(rectangle, _)) = rectangles.first() else { return };
        let drawn = draw_evenly(&rectangles, (EXAMPLE_EFFORT / area(rectangle)).min(EXAMPLES), rng);
        let entered = as_entered(map, treasure);
        let door = snapshot.doors.iter().position(|door| Some(door.behind) == treasure);
        let (mut examples, mut rooms_behind) = (Vec::new(), vec![0.0; snapshot.doors.len()]);
        sample_mazes(&snapshot, self.wall_stats.blend(&game.sight).winding(), &drawn, rng, |sample| {
            examples.push(Example::new(&snapshot, &entered, door, sample));
            sample
                .unvisited
                .iter()
                .for_each(|room| rooms_behind[usize::from(room.branch)] += 1.0 / drawn.len() as f32);
        });
        if snapshot.recalled.is_some() {
            examples.iter_mut().for_each(|example| example.unrecognised = game.recognition.rooms_before);
        }
        if let Some(treasure) = treasure {
            self.path_model.learn(map, &game.history, &snapshot.doors, &rooms_behind, treasure);
        }

        let by_position: f32 = rectangles.iter().map(|&(_, chance)| chance).sum();
        let by_walls = self.weigh(&mut examples, &snapshot, treasure, &mut game.chances, rng);
        for (index, axis) in self.axes.iter_mut().enumerate() {
            axis.learn_start(examples.iter().map(|example| (example.rectangle[index], example.weight)));
        }
        self.placement.learn(&snapshot, &examples, by_position * by_walls / fair_chance, rng);
    }

    /// Learns the size of the mazes, and how they are built.
    pub fn learn_walls(&mut self, sight: &Sight) {
        self.axes.iter_mut().zip(sight.seen_ranges).for_each(|(axis, seen)| axis.learn_length(seen));
        self.wall_stats.learn(sight);
    }

    /// Each rectangle with the chance of both it and the game's end, going by position alone.
    /// Also the chance of that end under fair placement.
    fn rectangles_given_end(
        &self,
        snapshot: &Snapshot,
        treasure: Option<Offset>,
        cache: &mut ChanceCache,
        rng: &mut Rng,
    ) -> (Vec<(Rectangle, f32)>, f32) {
        let (mut rectangles, mut fair_chance) = (self.rectangles(snapshot, rng), 0.0);
        for (rectangle, chance) in &mut rectangles {
            let places = if treasure.is_some() { 1 } else { area(*rectangle) - snapshot.visited.len() };
            fair_chance += *chance * places as f32 / (area(*rectangle) - 1) as f32;
            *chance *= self.chance_of_end(snapshot, *rectangle, treasure, cache);
        }
        (rectangles, fair_chance)
    }

    /// Weighs the examples by all rules, so that they sum to 1. Returns what the walls add to the end's chance.
    fn weigh(
        &self,
        examples: &mut [Example],
        snapshot: &Snapshot,
        treasure: Option<Offset>,
        cache: &mut ChanceCache,
        rng: &mut Rng,
    ) -> f32 {
        let total = |examples: &[Example]| examples.iter().map(|example| example.weight).sum::<f32>();
        let before = total(examples);
        for example in examples.iter_mut() {
            // The rectangles were drawn by position already.
            let by_position = self.chance_of_end(snapshot, example.rectangle, treasure, cache);
            example.weight *= (self.placement.likelihood(snapshot, example, rng) / by_position).max(1e-12);
        }
        let after = total(examples);
        examples.iter_mut().for_each(|example| example.weight /= after);
        after / before
    }

    fn chance_of_end(
        &self,
        snapshot: &Snapshot,
        rectangle: Rectangle,
        treasure: Option<Offset>,
        cache: &mut ChanceCache,
    ) -> f32 {
        let chances = cache.get(&self.placement, snapshot, rectangle);
        treasure.map_or_else(|| chance_left(chances, snapshot), |treasure| chances[treasure].max(1e-20))
    }
}
