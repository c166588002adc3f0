//! All that earlier games have taught.

use std::collections::VecDeque;
use std::sync::Arc;

use labyrinth_maze::Rng;

use super::chart::{Chart, Place, as_entered};
use super::examples::Examples;
use super::habits::Habits;
use super::outline::{Axis, Frame, Span, area, draw_frames};
use super::routes::{Reach, Routes};
use super::signs::{Signs, Trail};
use super::sketch::{self, Sketch};
use super::sweep::Bounds;
use super::texture::Texture;
use crate::{Map, Offset, RoomId};

/// Larger mazes take too long to imagine.
pub(super) const MAX_ROOMS: usize = 4096;
/// Games are forgotten when their mazes together have more rooms than this.
const MEMORY: usize = 60_000;
const MAX_GAMES: usize = 600;
/// The rooms imagined to complete a finished game.
const HINDSIGHT: usize = 400;

#[derive(Debug)]
struct Game {
    chart: Chart,
    /// The rooms after the start, as they looked on entering.
    entered: Vec<Place>,
    /// An index into the chart's fringe.
    treasure: Option<usize>,
    rooms: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lore {
    axes: [Axis; 2],
    texture: Texture,
    habits: Habits,
    signs: Signs,
    games: VecDeque<Arc<Game>>,
    games_since_review: usize,
}

impl Lore {
    pub fn habits(&self) -> &Habits {
        &self.habits
    }

    pub fn bounds(&self, spans: [Span; 2]) -> Bounds {
        [0, 1].map(|axis| self.axes[axis].bounds(spans[axis]))
    }

    pub fn loops_per_room(&self, chart: &Chart) -> f32 {
        self.texture.blend(chart).loops
    }

    pub fn signs(&self) -> &Signs {
        &self.signs
    }

    /// Shows `look` sketches with about `effort` unvisited rooms in all, or none if the maze is too large.
    pub fn imagine(&self, chart: &Chart, effort: usize, rng: &mut Rng, look: impl FnMut(&Sketch)) {
        sketch::imagine(chart, &self.texture, &self.frames(chart, effort, rng), rng, look);
    }

    pub fn learn(&mut self, map: &Map, trail: &Trail, treasure: Option<Offset>, rng: &mut Rng) {
        if map.rooms().len() > MAX_ROOMS {
            // Nothing learnt on small mazes holds for this one.
            *self = Self::default();
            return;
        }
        let mut routes = Routes::default();
        routes.search(map, RoomId::START, Reach::All);
        let chart = Chart::new(map, routes.doors());
        if chart.fringe.is_empty() || !chart.spans.iter().all(|span| span.is_modelled()) {
            return;
        }
        self.axes.iter_mut().zip(chart.spans).for_each(|(axis, span)| axis.learn(span));
        self.texture.learn(&chart);
        let frames = self.frames(&chart, HINDSIGHT, rng);
        let Some(&frame) = frames.first() else { return };
        if let Some(treasure) = treasure.filter(|_| !self.habits.is_even()) {
            let mut rooms = vec![0.0; chart.doors.len()];
            sketch::imagine(&chart, &self.texture, &frames, rng, |sketch| {
                sketch
                    .unvisited
                    .iter()
                    .for_each(|room| rooms[usize::from(room.branch)] += 1.0 / frames.len() as f32);
            });
            self.signs.learn(map, trail, &chart.doors, &rooms, treasure);
        }

        let entered = as_entered(map, treasure);
        let treasure = chart.doors.iter().position(|door| Some(door.behind) == treasure);
        self.games.push_front(Arc::new(Game {
            chart,
            entered,
            treasure,
            rooms: area(frame).max(MEMORY / MAX_GAMES),
        }));
        let mut rooms = 0;
        self.games.retain(|game| {
            rooms += game.rooms;
            rooms <= MEMORY
        });
        // A review reads all games, so reviews grow rarer as the games add up.
        self.games_since_review += 1;
        if self.games_since_review * 6 >= self.games.len() {
            self.games_since_review = 0;
            self.review(rng);
        }
    }

    fn review(&mut self, rng: &mut Rng) {
        let mut examples = Examples::default();
        for game in &self.games {
            examples.begin_game();
            self.imagine(&game.chart, HINDSIGHT, rng, |sketch| {
                examples.add(&game.chart, &game.entered, game.treasure, sketch)
            });
        }
        self.habits.fit(examples);
    }

    fn frames(&self, chart: &Chart, effort: usize, rng: &mut Rng) -> Vec<Frame> {
        if !chart.spans.iter().all(|span| span.is_modelled()) {
            return Vec::new();
        }
        let extents = [0, 1].map(|axis| self.axes[axis].extents(chart.spans[axis]));
        let mean_len =
            |axis: usize| extents[axis].iter().map(|(each, chance)| each.len as f32 * chance).sum::<f32>();
        let unvisited = ((mean_len(0) * mean_len(1)) as usize).saturating_sub(chart.visited.len());
        // Clearing the sheet for a sketch costs about as much as 20 rooms.
        let affordable = effort / (unvisited + 20);
        // A large maze gets up to eight times the effort, rather than too few sketches to go by.
        let least = (effort / 200).min(8 * effort / (unvisited + 20)).max(3);
        let count = affordable.min(effort / 70).max(least);
        let mut frames = draw_frames(&extents, count, rng);
        frames.retain(|&frame| area(frame) <= MAX_ROOMS);
        frames
    }
}
