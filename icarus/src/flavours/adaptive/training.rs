//! Fits the prices by natural policy gradient.
//!
//! In training Icarus draws his door by softmax: `chance ∝ exp(−cost)`. The *score* of a choice is the gradient
//! of its log chance by the prices: `ψ = (mean features of all doors, by chance) − (features of the door taken)`.
//! Its *advantage* `A` is the steps that the rest of the walk saved, against other walks of the same maze.
//! Each round sums the gradient `g = Σ A ψ` and the Fisher matrix `F = Σ ψ ψᵀ`, and moves along `F⁻¹ g`.

use labyrinth_maze::{MazeSpec, Puzzle, Rng, Seed, Size};

use super::current_game::CurrentGame;
use super::loops::{SLACK, Surroundings};
use super::model::Model;
use super::paths::{Reach, ShortestPaths};
use super::prices::{FEATURES, Prices, Stage, cost};
use super::regression::{add, dot};
use super::size::draw_evenly;
use crate::Map;

const ALGORITHMS: [&str; 4] = ["prim", "dfs", "kruskal", "division"];
const BRAIDS: [f64; 4] = [0.25, 0.5, 0.75, 1.0];
/// A round plays this many mazes of each algorithm and braid.
const MAZES_PER_KIND: usize = 8;
const WALKS_PER_MAZE: usize = 8;
/// The Kullback–Leibler divergence by which the first round changes a choice. It falls to 0 by the last.
const FIRST_DIVERGENCE: f32 = 0.015;
/// Added to the diagonal of `F` for each choice, so that the price of a rare feature moves slowly.
const DAMPING: f32 = 5e-5;
/// Larger prices are scaled down together. That changes no cheapest door, and keeps him trying the others.
const MAX_MEAN_PRICE: f32 = 2.0;
/// For speed, a smaller part of a score is left out of `F`.
const NEGLIGIBLE: f32 = 1e-4;
const WEIGHTS: usize = 3 * FEATURES;

/// A number for each fitted number, in the order of [`Prices`].
type Vector = [f32; WEIGHTS];

/// One choice of a door in a walk.
struct Choice {
    score: Vector,
    /// The steps that this and all later choices add to the mean cost of a game.
    steps_to_go: f32,
}

impl Prices {
    /// Fits prices from nothing, on 15×10 mazes with loops. Each of the `rounds` plays 1,024 all-rooms walks.
    /// The same seed gives the same prices.
    pub fn fit(seed: Seed, rounds: u32) -> Self {
        let mut kinds = Vec::new();
        for algorithm in ALGORITHMS {
            let spec = MazeSpec::new(algorithm.parse().expect("a built-in name"), Size::CONTEST);
            kinds.extend(BRAIDS.map(|braid| (spec.braided(braid), Model::default())));
        }
        let (mut prices, rng) = (Self([[0.0; 3]; FEATURES]), &mut seed.rng());
        for round in 0..rounds {
            let mut sums = Sums { gradient: [0.0; WEIGHTS], fisher: [[0.0; WEIGHTS]; WEIGHTS], choices: 0.0 };
            for (spec, model) in &mut kinds {
                for _ in 0..MAZES_PER_KIND {
                    let puzzle = spec.puzzle(Seed::new(rng.bits()));
                    sums.add_walks(&std::array::from_fn(|_| walk(&puzzle, &prices, model, round == 0, rng)));
                }
            }
            // A step `t × x` has the divergence `t² × g·x / (2 × choices)`.
            let (direction, share_left) = (sums.natural_gradient(), 1.0 - round as f32 / rounds as f32);
            let divergence = FIRST_DIVERGENCE * share_left * share_left;
            let length = (2.0 * divergence * sums.choices / dot(&sums.gradient, &direction)).sqrt();
            let weights = prices.0.as_flattened_mut();
            add(weights, &direction, length);
            let mean_price = weights.iter().map(|weight| weight.abs()).sum::<f32>() / WEIGHTS as f32;
            for weight in weights {
                *weight *= (MAX_MEAN_PRICE / mean_price).min(1.0);
            }
        }
        prices
    }
}

struct Sums {
    gradient: Vector,
    fisher: [Vector; WEIGHTS],
    choices: f32,
}

impl Sums {
    /// The walks are of one maze. The baseline of each nth choice is the mean of all their nth choices.
    fn add_walks(&mut self, walks: &[Vec<Choice>; WALKS_PER_MAZE]) {
        for nth in 0..walks[0].len() {
            let baseline = walks.iter().map(|walk| walk[nth].steps_to_go).sum::<f32>() / walks.len() as f32;
            // Late choices change few steps. Without this scale, their prices would hardly be fitted.
            let share_left = 1.0 - nth as f32 / walks[0].len() as f32;
            for walk in walks {
                let advantage = (baseline - walk[nth].steps_to_go) / (share_left * share_left + 0.05);
                add(&mut self.gradient, &walk[nth].score, advantage);
                for (row, factor) in self.fisher.iter_mut().zip(walk[nth].score) {
                    if factor.abs() > NEGLIGIBLE {
                        add(row, &walk[nth].score, factor);
                    }
                }
                self.choices += 1.0;
            }
        }
    }

    /// Solves `F x = g` by Gauss–Seidel.
    fn natural_gradient(&self) -> Vector {
        let (mut x, damping) = ([0.0; WEIGHTS], DAMPING * self.choices);
        for _ in 0..500 {
            for (at, row) in self.fisher.iter().enumerate() {
                x[at] += (self.gradient[at] - dot(row, &x) - damping * x[at]) / (row[at] + damping);
            }
        }
        x
    }
}

/// Enters every room. If he `learns`, `model` then notes the maze's size and its loops, as it does in a run.
fn walk(puzzle: &Puzzle, prices: &Prices, model: &mut Model, learns: bool, rng: &mut Rng) -> Vec<Choice> {
    let (maze, mut at) = (puzzle.maze(), puzzle.start());
    let (mut map, mut game) = (Map::new(maze.walls(at)), CurrentGame::default());
    let (mut paths, mut route, mut choices) = (ShortestPaths::default(), Vec::new(), Vec::new());
    let places = maze.size().area() - 1;
    for rooms_left in (1..=places).rev() {
        game.update(&model.memory, &map);
        paths.search(&map, map.here(), Reach::Nearest(if game.sight.loops > 0 { SLACK } else { 0 }));
        let (bounds, loops_per_room) = (game.bounds(&model.axes), model.wall_stats.blend(&game.sight).loops);
        let surroundings =
            Surroundings { map: &map, sight: &game.sight, bounds, recalled: None, loops_per_room };
        let (door, score) = draw_door(&surroundings, &paths, prices, rng);
        paths.route_through(&map, paths.doors()[door], &mut route);
        // A step counts only if the treasure is in a room that is left.
        choices.push(Choice { score, steps_to_go: (route.len() * rooms_left) as f32 / places as f32 });
        for step in route.drain(..) {
            at = maze.step(at, step).expect("a route leads through doors");
            map.step(step, maze.walls(at)).expect("the walls of a maze agree");
        }
    }
    for nth in (1..places).rev() {
        choices[nth - 1].steps_to_go += choices[nth].steps_to_go;
    }
    if learns {
        model.learn_walls(&game.sight);
    }
    choices
}

/// The index of a door of `paths`, drawn by softmax, and the score of that choice.
fn draw_door(
    surroundings: &Surroundings,
    paths: &ShortestPaths,
    prices: &Prices,
    rng: &mut Rng,
) -> (usize, Vector) {
    let stage @ Stage { done, extra_loops } = surroundings.stage();
    let prices = prices.at(stage);
    let features: Vec<_> =
        paths.doors().iter().map(|&door| surroundings.features(door, paths.steps(door.room))).collect();
    let costs: Vec<_> = features.iter().map(|amounts| cost(amounts, &prices)).collect();
    let lowest = costs.iter().copied().fold(f32::MAX, f32::min);
    let odds: Vec<_> = costs.iter().map(|cost| libm::expf((lowest - cost).max(-20.0))).enumerate().collect();
    let (taken, total) = (draw_evenly(&odds, 1, rng)[0], odds.iter().map(|&(_, odds)| odds).sum::<f32>());

    let mut score = [[0.0; 3]; FEATURES];
    for (door, odds) in odds {
        for (feature, score) in score.iter_mut().enumerate() {
            let excess = features[door][feature] - features[taken][feature];
            add(score, &[1.0 - done, done, extra_loops], excess * odds / total);
        }
    }
    (taken, std::array::from_fn(|at| score[at / 3][at % 3]))
}
