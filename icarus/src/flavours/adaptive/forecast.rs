//! What the model predicts for the unvisited rooms, at one moment of a game.

use labyrinth_maze::Rng;

use super::grid::{Grid, with_border};
use super::model::Model;
use super::region::Region;
use super::sample::sample_mazes;
use super::size::{Rectangle, area, draw_evenly};
use super::snapshot::{RoomInfo, Snapshot};
use super::treasure_map::ChanceCache;

/// A column or row that is less likely to exist is left out of [`Forecast::by_position`].
const MIN_CHANCE_OF_LINE: f32 = 0.03;
/// The rooms that are sampled for [`Forecast::by_all_rules`].
const AVERAGING_EFFORT: usize = 1000;

pub(super) struct Forecast<'a> {
    model: &'a Model,
    pub snapshot: &'a Snapshot<'a>,
    winding: f32,
    /// The rooms that are probably left.
    unvisited: usize,
    /// The share of them over which the rules that need no walls spread the odds: 1 if all are alike.
    pub spread: f32,
    rectangles: Vec<(Rectangle, f32)>,
    /// The odds by those rules.
    treasure_map: Grid<f32>,
}

impl<'a> Forecast<'a> {
    /// There is none for a maze that is too large.
    pub fn new(
        model: &'a Model,
        snapshot: &'a Snapshot,
        winding: f32,
        cache: &mut ChanceCache,
        rng: &mut Rng,
    ) -> Option<Self> {
        let mut rectangles = model.rectangles(snapshot, rng);
        let treasure_map = cache.treasure_map(&model.placement, snapshot, &mut rectangles);
        let &(likeliest, _) = rectangles.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let unvisited = area(likeliest) - snapshot.visited.len();

        let mut chances = cache.get(&model.placement, snapshot, likeliest).clone();
        snapshot.visited.iter().for_each(|room| chances[room.offset()] = 0.0);
        let sum: f32 = chances.cells.iter().sum();
        let squares: f32 = chances.cells.iter().map(|chance| (chance / sum) * (chance / sum)).sum();
        let spread = (squares * unvisited as f32).recip().min(1.0);
        Some(Self { model, snapshot, winding, unvisited, spread, rectangles, treasure_map })
    }

    /// Whether some rule can be judged only in samples.
    pub fn needs_samples(&self) -> bool {
        self.model.placement.needs_walls()
    }

    /// For each unvisited room, its chance to exist and its odds by the rules that need no walls.
    /// The grid has an empty border.
    pub fn by_position(&self) -> Grid<Region> {
        let bounds = self.treasure_map.rectangle;
        let total: f32 = self.rectangles.iter().map(|&(_, weight)| weight).sum();
        let [columns, rows] = [0, 1].map(|axis| {
            let mut chances = vec![0.0; bounds[axis].len as usize];
            for (rectangle, weight) in &self.rectangles {
                let first = (rectangle[axis].first - bounds[axis].first) as usize;
                chances[first..][..rectangle[axis].len as usize]
                    .iter_mut()
                    .for_each(|sum| *sum += weight / total);
            }
            chances
        });
        let mut grid = Grid::new(with_border(bounds), Region::default());
        let odds_by_row = self.treasure_map.cells.chunks(columns.len());
        for ((regions, odds), row) in grid.rows_mut(bounds).zip(odds_by_row).zip(rows) {
            for ((region, &odds), &column) in regions.iter_mut().zip(odds).zip(&columns) {
                if row.min(column) > MIN_CHANCE_OF_LINE {
                    *region = Region { rooms: row * column, odds };
                }
            }
        }
        self.snapshot.visited.iter().for_each(|room| grid[room.offset()] = Region::default());
        grid
    }

    /// The same by all rules, up to a constant factor.
    pub fn by_all_rules(&self, rng: &mut Rng) -> Grid<Region> {
        if !self.needs_samples() {
            return self.by_position();
        }
        let mut grid = Grid::new(with_border(self.treasure_map.rectangle), Region::default());
        self.sample(AVERAGING_EFFORT, rng, |rooms, odds| {
            for (room, &odds) in rooms.iter().zip(odds) {
                grid[room.offset()] = grid[room.offset()] + Region { rooms: 1.0, odds };
            }
        });
        grid
    }

    /// Calls `visit` with the unvisited rooms of each sample and their odds: about `effort` rooms in all.
    pub fn sample(&self, effort: usize, rng: &mut Rng, mut visit: impl FnMut(&[RoomInfo], &[f32])) {
        let drawn = draw_evenly(&self.rectangles, self.sample_count(effort), rng);
        // The samples that have a room share its odds.
        let mut shares = Grid::new(self.treasure_map.rectangle, 0.0_f32);
        for &rectangle in &drawn {
            shares.rows_mut(rectangle).for_each(|row| row.iter_mut().for_each(|count| *count += 1.0));
        }
        shares
            .cells
            .iter_mut()
            .zip(&self.treasure_map.cells)
            .for_each(|(share, odds)| *share = odds / share.max(1.0));
        let mut odds = Vec::new();
        sample_mazes(self.snapshot, self.winding, &drawn, rng, |sample| {
            self.model.placement.factors_by_walls(self.snapshot, sample, &mut odds);
            for (room, odds) in sample.unvisited.iter().zip(&mut odds) {
                *odds *= sample.weight * shares[room.offset()];
            }
            visit(sample.unvisited, &odds);
        });
    }

    fn sample_count(&self, effort: usize) -> usize {
        // Clearing the grid for a sample costs about as much as 20 rooms.
        let cost = self.unvisited + 20;
        // A large maze gets up to eight times the effort, since too few samples are useless.
        let least = (effort / 200).min(8 * effort / cost).max(3);
        (effort / cost).min(effort / 70).max(least)
    }
}
