//! One game of a pairing: as plain text to keep, and read back for a replay.

use labyrinth_maze::{Direction, Puzzle, Walls};
use labyrinth_rules::{Note, Outcome};
use serde::{Deserialize, Serialize};

use crate::play::{History, PlayedGame, with_treasure_of_walk};
use crate::{FaultKind, Method};

/// One game of a pairing, in the form in which it is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameLog {
    /// Its number, cost and outcome.
    pub summary: GameSummary,
    /// The step limit. None if it never began.
    pub max_steps: Option<u32>,
    /// A letter for each move. None if it never began.
    pub moves: Option<String>,
    /// A `.mazes` line, if the arena built the maze.
    pub maze: Option<String>,
    /// If an outside server did: a hexadecimal digit for the walls of each room that it showed.
    pub seen: Option<String>,
    /// What a stdio bot printed to standard error. Like its log, that is not for other entrants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

/// One game, without its moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameSummary {
    /// Its number in the pairing, from 1.
    pub number: u64,
    /// What it cost Icarus, with its luck. For a walk, that is the mean over all hiding places.
    pub cost: f64,
    /// Whether he reached the real hiding place.
    pub solved: bool,
    /// The number of moves made.
    pub steps: u64,
    /// How it ended. None if it never began.
    pub outcome: Option<Outcome>,
    /// The fault with which Daedalus spoilt the game, which then scores 0 for him.
    pub void: Option<FaultKind>,
}

/// One game, with all that is known of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoredGame {
    /// Its number, cost and outcome.
    pub summary: GameSummary,
    /// The step limit. None if it never began.
    pub max_steps: Option<u32>,
    /// The moves made.
    pub moves: Vec<Direction>,
    /// The maze in which they were made.
    pub maze: StoredMaze,
    /// What a stdio bot printed to standard error. Like its log, that is not for other entrants.
    pub notes: Vec<Note>,
}

/// What is known of a game's maze.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StoredMaze {
    /// The arena built it. For a walk, the treasure is shown in the last new room or in one that
    /// was never entered, so that the moves replay as an ordinary game.
    Maze(Puzzle),
    /// An outside server built it: the walls at the start, and after each move but a winning one.
    Seen(Vec<Walls>),
    /// The game never began.
    Unplayed,
}

impl GameLog {
    pub(super) fn new(number: u64, played: &PlayedGame) -> Self {
        let state = played.state().filter(|_| played.has_begun);
        let digit = |walls: &Walls| char::from_digit(walls.bits().into(), 16);
        let (maze, seen) = match &played.history {
            History::Local(game) => (Some(game.puzzle().to_string()), None),
            History::Relayed(_, seen) => (None, Some(seen.iter().filter_map(digit).collect())),
            History::NeverBegan => (None, None),
        };
        let summary = GameSummary {
            number,
            cost: played.cost,
            solved: played.solved,
            steps: played.moves().len() as u64,
            outcome: state.and_then(|state| state.outcome()),
            void: played.void,
        };
        let moves = state.map(|state| Direction::to_letters(state.moves()));
        Self {
            summary,
            max_steps: state.map(|state| state.max_steps()),
            moves,
            maze,
            seen,
            notes: played.notes.clone(),
        }
    }

    pub(super) fn text_bytes(&self) -> usize {
        let notes = self.notes.iter().map(|note| &note.text);
        [&self.moves, &self.maze, &self.seen].into_iter().flatten().chain(notes).map(String::len).sum()
    }

    /// Reads the game of a pairing that was scored by `method`. There is none if its text is damaged.
    pub fn parse(&self, method: Method) -> Option<StoredGame> {
        let moves = Direction::from_letters(self.moves.as_deref().unwrap_or_default()).ok()?;
        let walls = |digit: char| Some(Walls::from_bits(digit.to_digit(16)? as u8));
        let maze = match (&self.maze, &self.seen) {
            (Some(line), _) if method == Method::Games => StoredMaze::Maze(line.parse().ok()?),
            (Some(line), _) => StoredMaze::Maze(with_treasure_of_walk(line.parse().ok()?, &moves)),
            (None, Some(digits)) => StoredMaze::Seen(digits.chars().map(walls).collect::<Option<_>>()?),
            (None, None) => StoredMaze::Unplayed,
        };
        Some(StoredGame {
            summary: self.summary.clone(),
            max_steps: self.max_steps,
            moves,
            maze,
            notes: self.notes.clone(),
        })
    }
}
