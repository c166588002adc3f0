//! Maze files.

mod mazes;

use std::path::{Path, PathBuf};

pub use mazes::LineError;

use crate::Puzzle;

/// Why a file gave no mazes.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ReadError {
    path: PathBuf,
    cause: String,
}

/// Reads the games of a maze file, in order. There is at least one.
pub fn read_puzzles(path: &Path) -> Result<Vec<Puzzle>, ReadError> {
    let failure = |cause: String| ReadError { path: path.to_owned(), cause };
    let text = std::fs::read_to_string(path).map_err(|error| failure(error.to_string()))?;
    let puzzles = (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(|(number, line)| line.parse().map_err(|error| failure(format!("line {number}: {error}"))))
        .collect::<Result<Vec<_>, _>>()?;
    if puzzles.is_empty() { Err(failure("the file holds no maze".to_owned())) } else { Ok(puzzles) }
}
