//! Earlier names of public items. Programs that use them keep working.

use std::path::Path;

use crate::formats::{ReadError, read_mazes};
use crate::{Algorithm, Direction, MarkedMaze, Maze, MazeSpec, Room, Route};

/// The earlier name of [`Algorithm`].
#[deprecated = "renamed to `Algorithm`"]
pub type Construction = Algorithm;

/// The earlier name of [`MarkedMaze`].
#[deprecated = "renamed to `MarkedMaze`"]
pub type Course = MarkedMaze;

/// The earlier name of [`MazeSpec`].
#[deprecated = "renamed to `MazeSpec`"]
pub type Recipe = MazeSpec;

/// The earlier name of [`Route`].
#[deprecated = "renamed to `Route`"]
pub type Way = Route;

/// The earlier name of [`read_mazes`].
#[deprecated = "renamed to `read_mazes`"]
pub fn read_courses(path: &Path) -> Result<Vec<MarkedMaze>, ReadError> {
    read_mazes(path)
}

impl Direction {
    /// The earlier name of [`to_letters`](Self::to_letters).
    #[deprecated = "renamed to `to_letters`"]
    pub fn spell(moves: &[Self]) -> String {
        Self::to_letters(moves)
    }

    /// The earlier name of [`from_letters`](Self::from_letters).
    #[deprecated = "renamed to `from_letters`"]
    pub fn read(letters: &str) -> Result<Vec<Self>, char> {
        Self::from_letters(letters)
    }
}

impl Maze {
    /// The earlier name of [`shortest_route`](Self::shortest_route).
    #[deprecated = "renamed to `shortest_route`"]
    pub fn shortest_way(&self, start: Room, goals: &[Room]) -> Option<Route> {
        self.shortest_route(start, goals)
    }
}

impl MazeSpec {
    /// The earlier name of [`algorithm`](Self::algorithm).
    #[deprecated = "renamed to `algorithm`"]
    pub const fn construction(&self) -> Algorithm {
        self.algorithm()
    }
}
