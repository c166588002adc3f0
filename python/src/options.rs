//! The arguments of an environment, as `_options.py` hands them over.

use std::path::PathBuf;

use labyrinth_daedalus::{GameSettings, GameSettingsError, MazeKind};
use labyrinth_maze::formats::read_puzzles;
use labyrinth_maze::{Puzzle, Size};
use pyo3::prelude::*;

use crate::mazes::MazeArgument;
use crate::value_error;

#[derive(FromPyObject)]
pub(crate) struct Options<'py> {
    kind: Option<String>,
    mazes: Option<Vec<MazeArgument<'py>>>,
    maze_file: Option<PathBuf>,
    width: Option<u32>,
    height: Option<u32>,
    braid: f64,
    max_steps: Option<u32>,
    pub(crate) observation: String,
    pub(crate) radius: Option<u32>,
    pub(crate) record: Option<PathBuf>,
    pub(crate) player: String,
}

impl Options<'_> {
    /// The `saved_mazes` of a pickle take the place of the list or the file that was given.
    pub(crate) fn settings(&self, saved_mazes: Option<Vec<String>>) -> PyResult<GameSettings> {
        let puzzles = match saved_mazes {
            Some(lines) => {
                Some(lines.iter().map(|line| line.parse()).collect::<Result<_, _>>().map_err(value_error)?)
            }
            None => self.puzzles()?,
        };
        let settings = match puzzles {
            Some(puzzles) => listed(puzzles)?,
            None => self.generated()?,
        };
        let has_own_size = settings.list().is_some() || settings.family().is_some();
        if has_own_size && self.width.or(self.height).is_some() {
            return Err(value_error(GameSettingsError::NotAdjustable));
        }
        settings
            .braided(self.braid)
            .and_then(|settings| settings.with_max_steps(self.max_steps))
            .map_err(value_error)
    }

    fn puzzles(&self) -> PyResult<Option<Vec<Puzzle>>> {
        let puzzle = |maze: &MazeArgument| maze.to_marked()?.into_puzzle().map_err(value_error);
        match (&self.maze_file, &self.mazes) {
            (Some(path), _) => read_puzzles(path).map(Some).map_err(value_error),
            (None, Some(mazes)) => mazes.iter().map(puzzle).collect::<PyResult<_>>().map(Some),
            (None, None) => Ok(None),
        }
    }

    fn generated(&self) -> PyResult<GameSettings> {
        let kind = self.kind.as_deref().map_or(Ok(MazeKind::default()), str::parse).map_err(value_error)?;
        let width = self.width.unwrap_or(Size::CONTEST.width());
        GameSettings::new(kind, width, self.height.unwrap_or(Size::CONTEST.height())).map_err(value_error)
    }
}

fn listed(puzzles: Vec<Puzzle>) -> PyResult<GameSettings> {
    if let Some(index) = puzzles.iter().position(|puzzle| puzzle.start() == puzzle.treasure()) {
        return Err(value_error(format_args!(
            "the maze at index {index} starts on its treasure, so its episode would have no action: \
             move the start or the goal"
        )));
    }
    GameSettings::listed(puzzles).map_err(value_error)
}

/// The width of the widest maze, and the height of the highest.
pub(crate) fn largest_size(settings: &GameSettings) -> (u32, u32) {
    sizes(settings).fold((0, 0), |(width, height), size| (width.max(size.width()), height.max(size.height())))
}

/// The highest step limit of any game.
pub(crate) fn longest_game(settings: &GameSettings) -> u32 {
    sizes(settings).map(|size| settings.max_steps(size)).fold(0, u32::max)
}

fn sizes(settings: &GameSettings) -> impl Iterator<Item = Size> {
    let listed = settings.list().into_iter().flatten().map(|puzzle| puzzle.maze().size());
    listed.chain(settings.kind().map(|(_, size)| size))
}
