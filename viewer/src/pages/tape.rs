//! A game in the one form that every page draws.

use labyrinth_daedalus::{Game, Outcome};
use labyrinth_maze::{Direction, Maze, Puzzle, Walls};
use serde::Serialize;

/// The moves of a game, with either the whole maze or only the walls that were seen.
#[derive(Debug, Serialize)]
pub(super) struct Tape {
    pub(super) moves: String,
    /// A digit for the room before the first move, and one for the room after each, but for the treasure's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) maze: Option<Plan>,
    pub(super) max_steps: u32,
    /// `None` while there are more moves to come.
    pub(super) outcome: Option<Outcome>,
}

#[derive(Debug, Serialize)]
pub(super) struct Plan {
    width: u32,
    height: u32,
    start: [u32; 2],
    treasure: [u32; 2],
    walls: String,
}

impl Tape {
    /// Everything about a game.
    pub(super) fn whole(game: &Game) -> Self {
        let umpire = game.state();
        Self {
            moves: Direction::to_letters(umpire.moves()),
            seen: None,
            maze: Some(game.puzzle().into()),
            max_steps: umpire.max_steps(),
            outcome: umpire.outcome(),
        }
    }

    /// Roughly its bytes as JSON.
    pub(super) fn weight(&self) -> usize {
        let rooms = self.maze.as_ref().map_or(self.moves.len(), |plan| plan.walls.len());
        size_of::<Self>() + self.moves.len() + rooms
    }

    /// What Icarus saw in at most `limit` steps, after the first `from`. It holds no coordinates.
    pub(super) fn seen(game: &Game, from: usize, limit: usize) -> Self {
        let (umpire, puzzle) = (game.state(), game.puzzle());
        let rest = umpire.moves().get(from..).unwrap_or_default();
        let moves = &rest[..rest.len().min(limit)];
        let rooms = game.path().skip(from).take(moves.len() + 1);
        let shown = rooms.filter(|&room| room != puzzle.treasure() || room == puzzle.start());
        Self {
            moves: Direction::to_letters(moves),
            seen: Some(digits(shown.map(|room| puzzle.maze().walls(room)))),
            maze: None,
            max_steps: umpire.max_steps(),
            outcome: umpire.outcome().filter(|_| moves.len() == rest.len()),
        }
    }
}

impl From<&Puzzle> for Plan {
    fn from(puzzle: &Puzzle) -> Self {
        let size = puzzle.maze().size();
        let [start, treasure] = [puzzle.start(), puzzle.treasure()].map(|room| [room.x, room.y]);
        Self { width: size.width(), height: size.height(), start, treasure, walls: all_digits(puzzle.maze()) }
    }
}

/// A hexadecimal digit for each room, as in a `.mazes` file.
pub(super) fn digits(rooms: impl Iterator<Item = Walls>) -> String {
    rooms.filter_map(|walls| char::from_digit(walls.bits().into(), 16)).collect()
}

pub(super) fn all_digits(maze: &Maze) -> String {
    digits(maze.size().rooms().map(|room| maze.walls(room)))
}
