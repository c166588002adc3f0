//! Why mazes could not be read.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Why some bytes gave no mazes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    line: Option<usize>,
    cause: String,
}

impl ParseError {
    pub(super) fn new(line: impl Into<Option<usize>>, cause: impl Display) -> Self {
        Self { line: line.into(), cause: cause.to_string() }
    }

    /// An error that belongs to no line.
    pub(super) fn of_file(cause: impl Display) -> Self {
        Self::new(None, cause)
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// Why a file gave no mazes.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ReadError {
    path: PathBuf,
    cause: String,
}

impl ReadError {
    pub(super) fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}
