//! Grid mazes: generators, solving, statistics and file formats.
//!
//! ```
//! use labyrinth_maze::{Recipe, Seed, Size};
//!
//! let recipe = Recipe::new("prim".parse()?, Size::new(15, 10)?);
//! let puzzle = recipe.puzzle(Seed::new(7));
//! assert!(puzzle.maze().distances(puzzle.start()).to(puzzle.treasure()).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod braid;
mod constructions;
mod course;
mod direction;
mod distances;
mod event;
pub mod formats;
mod grid;
mod maze;
mod names;
mod puzzle;
mod random;
mod recipe;
mod site;
mod statistics;
mod watcher;
mod way;

pub use constructions::Construction;
pub use course::{Course, Unsolvable};
pub use direction::{Direction, Directions, Walls};
pub use distances::Distances;
pub use event::Event;
pub use grid::{Room, Size, SizeError};
pub use maze::{Maze, WallError};
pub use names::{UnknownName, find_by_name};
pub use puzzle::{Puzzle, PuzzleError};
pub use random::{Rng, Seed};
pub use recipe::Recipe;
pub use statistics::Statistics;
pub use way::Way;
