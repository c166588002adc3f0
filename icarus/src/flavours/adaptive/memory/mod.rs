//! The mazes of earlier games, in case one comes back.

mod known_maze;
mod mazes;
mod recognition;
mod surprise;

pub(super) use self::known_maze::KnownMaze;
pub(super) use self::mazes::MazeMemory;
pub(super) use self::recognition::Recognition;
