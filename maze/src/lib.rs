//! Grid mazes: generators, solving, statistics, file formats and pictures.
//!
//! ```
//! use labyrinth_maze::{MazeSpec, Seed, Size};
//!
//! let spec = MazeSpec::new("prim".parse()?, Size::new(15, 10)?);
//! let puzzle = spec.puzzle(Seed::new(7));
//! assert!(puzzle.maze().distances(puzzle.start()).to(puzzle.treasure()).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod algorithms;
mod braid;
mod builder;
mod direction;
mod distances;
mod event;
pub mod formats;
mod grid;
mod marked;
mod maze;
mod names;
mod observer;
#[cfg(feature = "pictures")]
pub mod pictures;
mod puzzle;
mod random;
mod route;
mod spec;
mod statistics;
mod tiles;

pub use algorithms::Algorithm;
pub use direction::{Direction, Directions, Walls};
pub use distances::Distances;
pub use event::Event;
pub use grid::{Room, Size, SizeError};
pub use marked::{MarkedMaze, Unsolvable};
pub use maze::{Maze, WallError};
pub use names::{UnknownName, find_by_name};
pub use puzzle::{Puzzle, PuzzleError};
pub use random::{Rng, Seed};
pub use route::Route;
pub use spec::MazeSpec;
pub use statistics::Statistics;
