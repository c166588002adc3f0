//! Mazes, flavours, rules and statistics together, in process.

mod audits;
mod early_stops;
mod games;
mod grades;
mod intervals;
mod jobs;
mod luck;
mod rosters;
mod scores;

use labyrinth_arena::Player;
use labyrinth_arena::score::{Row, Scorer};
use labyrinth_daedalus::GameSettings;
use labyrinth_maze::Seed;

fn settings(maze: &str, width: u32, height: u32) -> GameSettings {
    GameSettings::new(maze.parse().unwrap(), width, height).unwrap()
}

fn row(flavour: &str, mazes: &GameSettings, games: u64, seed: u64) -> Row {
    let players = [Player::builtin(flavour.parse().unwrap())];
    Scorer::new(Seed::new(seed)).with_games(Some(games)).score(&players, mazes, || {}).unwrap().rows.remove(0)
}
