//! Reading the mazes of a file, a stream or some bytes.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{maz, text};
use crate::{MarkedMaze, Puzzle};

/// The largest file that is read: 1 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// Why some bytes gave no mazes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    line: Option<usize>,
    cause: String,
}

impl ParseError {
    /// The line at fault, counted from 1.
    pub const fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn new(line: impl Into<Option<usize>>, cause: impl Display) -> Self {
        Self { line: line.into(), cause: cause.to_string() }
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
    fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// A maze, and the line on which it begins.
pub(super) type Found = (Option<usize>, MarkedMaze);

/// Reads the games of a maze file, in order. There is at least one. The treasure of each is the nearest
/// goal that can be reached.
pub fn read_puzzles(path: &Path) -> Result<Vec<Puzzle>, ReadError> {
    let game = |(line, marked): Found| marked.into_puzzle().map_err(|error| ParseError::new(line, error));
    let puzzles = find(&load(path)?).and_then(|found| found.into_iter().map(game).collect());
    puzzles.map_err(|error| ReadError::new(path, error))
}

/// Reads the mazes of a file, in order. There is at least one.
pub fn read_mazes(path: &Path) -> Result<Vec<MarkedMaze>, ReadError> {
    parse(&load(path)?).map_err(|error| ReadError::new(path, error))
}

/// Reads the mazes of a stream, which errors call `name`.
pub fn read_from(stream: impl Read, name: &str) -> Result<Vec<MarkedMaze>, ReadError> {
    let name = Path::new(name);
    parse(&read_all(stream, name)?).map_err(|error| ReadError::new(name, error))
}

/// The mazes in a file's content, in order. There is at least one.
pub fn parse(bytes: &[u8]) -> Result<Vec<MarkedMaze>, ParseError> {
    Ok(find(bytes)?.into_iter().map(|(_, marked)| marked).collect())
}

fn load(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path).map_err(|error| ReadError::new(path, error))?;
    check_length(file.metadata().map_err(|error| ReadError::new(path, error))?.len(), path)?;
    read_all(file, path)
}

fn read_all(stream: impl Read, name: &Path) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| ReadError::new(name, error))?;
    check_length(bytes.len() as u64, name)?;
    Ok(bytes)
}

fn check_length(bytes: u64, name: &Path) -> Result<(), ReadError> {
    if bytes > MAX_FILE_BYTES {
        Err(ReadError::new(name, "a maze file can be at most 1 GiB"))
    } else {
        Ok(())
    }
}

fn find(bytes: &[u8]) -> Result<Vec<Found>, ParseError> {
    if maz::recognises(bytes) {
        return Ok(vec![(None, maz::read(bytes)?)]);
    }
    if is_utf16(bytes) {
        return Err(ParseError::new(
            None,
            "this is UTF-16 text, as Windows PowerShell writes with >: save text as UTF-8, in an editor or \
             with `Set-Content -Encoding utf8`",
        ));
    }
    if bytes.iter().any(|&byte| byte < b'\t') {
        return Err(ParseError::new(None, "this is neither UTF-8 text nor a .maz file"));
    }
    text::read(&String::from_utf8_lossy(bytes))
}

/// Whether it begins with the byte-order mark of UTF-16, or with two ASCII characters in that encoding.
fn is_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [9..=127, 0, 9..=127, 0, ..] | [0, 9..=127, 0, 9..=127, ..]
    )
}
