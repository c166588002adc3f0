//! A game in the form that every page draws.

use labyrinth_maze::{Direction, Maze, Puzzle, Walls};
use labyrinth_rules::{Game, Outcome};
use serde::Serialize;

/// The moves of a game, with either the whole maze or only the walls that Icarus saw.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Recording {
    /// One letter for each move: `u`, `r`, `d` or `l`.
    pub(super) moves: String,
    /// One wall digit for the room before the first move, and one after each move except a winning one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) seen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) maze: Option<MazeLayout>,
    pub(super) max_steps: u32,
    /// Unknown while there are more moves to come.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub(super) outcome: Option<Outcome>,
}

/// A whole maze, with its start and its treasure.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct MazeLayout {
    width: u32,
    height: u32,
    start: [u32; 2],
    treasure: [u32; 2],
    /// One wall digit for each room, row by row.
    walls: String,
}

impl Recording {
    /// All moves of a game, with the whole maze.
    pub(super) fn with_maze(game: &Game) -> Self {
        let state = game.state();
        Self {
            moves: Direction::to_letters(state.moves()),
            seen: None,
            maze: Some(game.puzzle().into()),
            max_steps: state.max_steps(),
            outcome: state.outcome(),
        }
    }

    /// What Icarus saw in at most `limit` steps, after the first `skip` steps. It holds no coordinates.
    pub(super) fn as_seen(game: &Game, skip: usize, limit: usize) -> Self {
        let (state, puzzle) = (game.state(), game.puzzle());
        let remaining = state.moves().get(skip..).unwrap_or_default();
        let moves = &remaining[..remaining.len().min(limit)];
        let rooms = game.path().skip(skip).take(moves.len() + 1);
        // Icarus gets no survey of the room in which he wins.
        let surveyed = rooms.filter(|&room| room != puzzle.treasure() || room == puzzle.start());
        Self {
            moves: Direction::to_letters(moves),
            seen: Some(wall_digits(surveyed.map(|room| puzzle.maze().walls(room)))),
            maze: None,
            max_steps: state.max_steps(),
            outcome: state.outcome().filter(|_| moves.len() == remaining.len()),
        }
    }

    /// About how long it is as JSON.
    pub(super) fn approximate_bytes(&self) -> usize {
        let rooms = self.maze.as_ref().map_or(self.moves.len(), |maze| maze.walls.len());
        size_of::<Self>() + self.moves.len() + rooms
    }
}

impl From<&Puzzle> for MazeLayout {
    fn from(puzzle: &Puzzle) -> Self {
        let size = puzzle.maze().size();
        let [start, treasure] = [puzzle.start(), puzzle.treasure()].map(|room| [room.x, room.y]);
        Self {
            width: size.width(),
            height: size.height(),
            start,
            treasure,
            walls: maze_digits(puzzle.maze()),
        }
    }
}

/// One hexadecimal digit for each room, as in a `.mazes` file.
pub(super) fn wall_digits(rooms: impl Iterator<Item = Walls>) -> String {
    rooms.filter_map(|walls| char::from_digit(walls.bits().into(), 16)).collect()
}

pub(super) fn maze_digits(maze: &Maze) -> String {
    wall_digits(maze.size().rooms().map(|room| maze.walls(room)))
}
