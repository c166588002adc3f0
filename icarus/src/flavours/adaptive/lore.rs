//! All that earlier games have taught.

use std::collections::VecDeque;
use std::sync::Arc;

use labyrinth_maze::Rng;

use super::chart::Chart;
use super::fairness::Fairness;
use super::habits::{Examples, Habits};
use super::outline::{Axis, Frame, area, draw_frames};
use super::routes::Routes;
use super::sketch::{self, Sketch, Texture};
use crate::{Map, RoomId, Spot};

/// Larger mazes take too long to imagine.
pub(super) const MAX_ROOMS: usize = 4096;
/// Games are forgotten when their mazes together have more rooms than this.
const MEMORY: usize = 80_000;

#[derive(Debug)]
struct Game {
    chart: Chart,
    /// An index into the chart's fringe.
    treasure: Option<usize>,
    rooms: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Lore {
    axes: [Axis; 2],
    texture: Texture,
    fairness: Fairness,
    habits: Habits,
    games: VecDeque<Arc<Game>>,
    games_since_review: usize,
}

impl Lore {
    pub fn habits(&self) -> &Habits {
        &self.habits
    }

    /// Shows `look` up to `count` sketches of the maze: fewer if it is large, and none if it is too large.
    pub fn imagine(&self, chart: &Chart, count: usize, rng: &mut Rng, look: impl FnMut(&Sketch)) {
        sketch::imagine(chart, &self.texture, &self.frames(chart, count, rng), rng, look);
    }

    pub fn learn(&mut self, map: &Map, treasure: Option<Spot>, rng: &mut Rng) {
        if map.rooms().len() > MAX_ROOMS {
            *self = Self::default();
            return;
        }
        let mut routes = Routes::default();
        routes.search(map, RoomId::START, u32::MAX);
        let chart = Chart::new(map, routes.doors());
        if chart.fringe.is_empty() || !chart.spans.iter().all(|span| span.is_modelled()) {
            return;
        }
        self.axes.iter_mut().zip(chart.spans).for_each(|(axis, span)| axis.learn(span));
        self.texture.learn(&chart);
        let frames = self.frames(&chart, 6, rng);
        let Some(&frame) = frames.first() else { return };
        self.fairness.learn(map, treasure, &frames);

        let treasure = chart.doors.iter().position(|door| Some(door.behind) == treasure);
        self.games.push_front(Arc::new(Game { chart, treasure, rooms: area(frame).max(100) }));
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
        if !self.fairness.is_refuted() {
            self.habits = Habits::default();
            return;
        }
        let mut examples = Examples::default();
        for game in &self.games {
            examples.begin_game();
            self.imagine(&game.chart, 6, rng, |sketch| examples.add(&game.chart, sketch, game.treasure));
        }
        self.habits.fit(&examples);
    }

    fn frames(&self, chart: &Chart, count: usize, rng: &mut Rng) -> Vec<Frame> {
        if !chart.spans.iter().all(|span| span.is_modelled()) {
            return Vec::new();
        }
        let mut frames = draw_frames(&self.axes, chart.spans, count, rng);
        frames.retain(|&frame| area(frame) <= MAX_ROOMS);
        let rooms: usize = frames.iter().map(|&frame| area(frame)).sum();
        if rooms > count * 200 {
            rng.shuffle(&mut frames);
            frames.truncate((count * 200 * frames.len() / rooms).max(2));
        }
        frames
    }
}
