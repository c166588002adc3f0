//! Makes prepared mazes, each against one fixed order of doors, by `annealing` with successive halving.
//!
//! Several tries begin at random mazes, and four times the worse half of them is dropped. For speed, a try judges
//! its changes from a few starts only. Each stage draws new starts, and new rules for equally near rooms, so
//! that the maze becomes hard under all of them.

use labyrinth_maze::Direction::{Down, Left, Right, Up};
use labyrinth_maze::{Maze, MazeSpec, Rng, Seed};

use super::annealing::{Annealing, Schedule};
use super::habits::{DoorRule, Order, TieRule};
use super::prepared::{PreparedMazes, SIZE};

/// Every other order is a mirror image of one of these.
const ORDERS: [Order; 6] = [
    [Up, Right, Down, Left],
    [Up, Right, Left, Down],
    [Up, Down, Right, Left],
    [Right, Up, Left, Down],
    [Right, Up, Down, Left],
    [Right, Left, Up, Down],
];
const STAGES: u64 = 200;
const STAGES_TO_HALVE: u64 = STAGES / 4;
const FIRST_TEMPERATURE: f64 = 0.002;
const FIRST_STARTS: f64 = 9.0;
const LAST_STARTS: f64 = 50.0;
const MAX_STEPS: u32 = 500;

impl PreparedMazes {
    /// Searches for six mazes from nothing. Each is the best of `tries`, or of one if that is 0, and a try that
    /// is never dropped simulates `work` rooms. The same seed gives the same mazes.
    pub fn search(seed: Seed, tries: u32, work: u64) -> Self {
        let (rng, mut best) = (&mut seed.rng(), Vec::new());
        let spec = MazeSpec::new("prim".parse().expect("a built-in name"), SIZE).braided(0.5);
        let tie_rules = Vec::from_iter(TieRule::predictable());
        for order in ORDERS {
            let mut mazes: Vec<_> = (0..tries.max(1)).map(|_| spec.maze(Seed::new(rng.bits()))).collect();
            for stage in 1..=STAGES {
                for maze in &mut mazes {
                    *maze = anneal(maze, order, stage as f64 / STAGES as f64, work / STAGES, rng);
                }
                if stage % STAGES_TO_HALVE == 0 {
                    mazes.sort_by_cached_key(|maze| (-1000.0 * mean_steps(maze, order, &tie_rules)) as i64);
                    mazes.truncate(mazes.len().div_ceil(2));
                }
            }
            best.push(mazes.swap_remove(0));
        }
        Self(best)
    }

    /// For each of six orders of doors, the mean steps of a game in the mirror image at which Daedalus would
    /// begin. The mean is over all starts, all hiding places and all rules for equally near rooms.
    pub fn mean_steps(&self) -> [f64; 6] {
        let mazes = self.mirror_images(SIZE);
        ORDERS.map(|order| {
            let mut sum = 0.0;
            for tie_rule in TieRule::predictable() {
                sum += mazes.iter().map(|maze| mean_steps(maze, order, &[tie_rule])).fold(0.0, f64::max);
            }
            sum / TieRule::predictable().count() as f64
        })
    }
}

/// One stage of a try. `done` is the share of its stages that end with this one.
fn anneal(maze: &Maze, order: Order, done: f64, work: u64, rng: &mut Rng) -> Maze {
    let mut tie_rules = Vec::from_iter(TieRule::predictable());
    rng.shuffle(&mut tie_rules);
    let starts = (FIRST_STARTS + (LAST_STARTS - FIRST_STARTS) * done * done) as usize;
    let schedule = Schedule { work, first_temperature: FIRST_TEMPERATURE * (1.0 - done), starts };
    let mut search =
        Annealing::new(DoorRule::Fixed(order), tie_rules, schedule, maze.clone(), MAX_STEPS, rng);
    while !search.is_finished() {
        search.advance(rng);
    }
    search.costliest().0.clone()
}

/// Over all starts, at which `tie_rules` take turns.
fn mean_steps(maze: &Maze, order: Order, tie_rules: &[TieRule]) -> f64 {
    let (door_rule, rng) = (DoorRule::Fixed(order), &mut Seed::new(0).rng());
    Annealing::new(door_rule, tie_rules.into(), Schedule::BETWEEN_GAMES, maze.clone(), MAX_STEPS, rng)
        .costliest()
        .1
}
