//! A maze with a start and a treasure.

use crate::{Maze, Room, Size};

/// Everything that Daedalus decides before a game. The treasure can be reached from the start.
///
/// It prints and parses as a line of a `.mazes` file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    maze: Maze,
    start: Room,
    treasure: Room,
}

/// Why a maze, a start and a treasure are not a valid [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The start or the treasure is not in the maze.
    #[error("room {0} is outside a maze of {1}: rooms are counted from (0, 0) at the top-left")]
    Outside(Room, Size),
    /// Walls separate the treasure from the start.
    #[error("the treasure at {1} can't be reached from the start at {0}")]
    Unreachable(Room, Room),
    /// The start or the treasure is a wall tile.
    #[error("tile {0} is a wall: tiles are (column, row), counted from (0, 0) at the top-left")]
    Solid(Room),
}

/// Checks that `room` can be a start or a goal.
pub(crate) fn check_room(maze: &Maze, room: Room) -> Result<(), PuzzleError> {
    if !maze.size().contains(room) {
        Err(PuzzleError::Outside(room, maze.size()))
    } else if maze.is_solid(room) {
        Err(PuzzleError::Solid(room))
    } else {
        Ok(())
    }
}

impl Puzzle {
    /// Checks that the game can be won. A start on the treasure is a win in 0 steps.
    pub fn new(maze: Maze, start: Room, treasure: Room) -> Result<Self, PuzzleError> {
        check_room(&maze, start)?;
        check_room(&maze, treasure)?;
        match maze.shortest_route(start, &[treasure]) {
            Some(_) => Ok(Self::connected(maze, start, treasure)),
            None => Err(PuzzleError::Unreachable(start, treasure)),
        }
    }

    /// For a caller who knows that a route joins the two rooms.
    pub(crate) fn connected(maze: Maze, start: Room, treasure: Room) -> Self {
        Self { maze, start, treasure }
    }

    pub(crate) fn into_maze(self) -> Maze {
        self.maze
    }

    /// The walls.
    #[inline]
    pub const fn maze(&self) -> &Maze {
        &self.maze
    }

    /// Where Icarus wakes.
    #[inline]
    pub const fn start(&self) -> Room {
        self.start
    }

    /// Where the treasure lies.
    #[inline]
    pub const fn treasure(&self) -> Room {
        self.treasure
    }
}
