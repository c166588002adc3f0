//! Reading the mazes of a file, a stream or some bytes.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::num::NonZeroU32;
use std::path::Path;

use super::{ParseError, ReadError, detect};
use crate::{MarkedMaze, Puzzle};

/// The largest file that is read: 1 GiB.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// Reads mazes and says how it read them. Its settings are for files that can be read in two ways.
///
/// ```
/// use labyrinth_maze::formats::Reader;
///
/// let loaded = &Reader::new().wall("0").parse(b"S,1,0\n0,1,E")?[0];
/// assert_eq!(loaded.maze.solve()?.steps(), 3);
/// assert_eq!(loaded.start_reason, "marked S");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(super) wall: Option<String>,
    pub(super) tile_size: Option<NonZeroU32>,
    /// The mms simulator gives its drawings this extension. Nothing in them says that they are its own.
    pub(super) is_map_file: bool,
}

/// A maze from a file, and how it was read. The texts are for people, and their wording may change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedMaze {
    /// The maze, with its start and its goals.
    pub maze: MarkedMaze,
    /// The line of a text file on which it begins.
    pub line: Option<usize>,
    /// The format, such as `tile grid with # for walls`.
    pub format: Cow<'static, str>,
    /// Why the start is where it is, such as `marked S`.
    pub start_reason: Cow<'static, str>,
    /// Why the goals are where they are.
    pub goal_reason: Cow<'static, str>,
    /// What had to be guessed, and the flag of the `maze` command that settles it.
    pub notes: Vec<String>,
}

impl Reader {
    /// A reader that works everything out from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the symbols that are walls in a tile grid, such as `0` or `#~`. For a picture it is `dark` or
    /// `light`.
    #[must_use]
    pub fn wall(self, symbols: impl Into<String>) -> Self {
        Self { wall: Some(symbols.into()), ..self }
    }

    /// Sets the width of a tile: in pixels for a picture, and in characters for text.
    #[must_use]
    pub fn tile_size(self, size: NonZeroU32) -> Self {
        Self { tile_size: Some(size), ..self }
    }

    /// Reads the mazes of a file, in order. There is at least one.
    pub fn read_file(&self, path: &Path) -> Result<Vec<LoadedMaze>, ReadError> {
        let file = File::open(path).map_err(|error| ReadError::new(path, error))?;
        let length = file.metadata().map_err(|error| ReadError::new(path, error))?.len();
        check_length(length, path)?;
        self.read(file, length as usize, path)
    }

    /// Reads the mazes of a stream, as if it were a file called `name`.
    pub fn read_stream(&self, stream: impl Read, name: &str) -> Result<Vec<LoadedMaze>, ReadError> {
        self.read(stream, 0, Path::new(name))
    }

    /// The mazes in a file's content, in order. There is at least one.
    pub fn parse(&self, bytes: &[u8]) -> Result<Vec<LoadedMaze>, ParseError> {
        detect::read(bytes, self)
    }

    fn read(&self, stream: impl Read, expected: usize, name: &Path) -> Result<Vec<LoadedMaze>, ReadError> {
        let mut bytes = Vec::with_capacity(expected);
        stream
            .take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| ReadError::new(name, error))?;
        check_length(bytes.len() as u64, name)?;
        let is_map_file = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"));
        Self { is_map_file, ..self.clone() }.parse(&bytes).map_err(|error| ReadError::new(name, error))
    }
}

/// Reads the games of a maze file, in order. There is at least one. The treasure of each is the nearest
/// goal that can be reached.
pub fn read_puzzles(path: &Path) -> Result<Vec<Puzzle>, ReadError> {
    let game = |LoadedMaze { maze, line, notes, .. }| {
        maze.into_puzzle().map_err(|error| {
            let hints: String =
                notes.iter().map(|note| format!("\nnote for `maze convert`: {note}")).collect();
            ReadError::new(path, ParseError::new(line, format!("{error}{hints}")))
        })
    };
    Reader::new().read_file(path)?.into_iter().map(game).collect()
}

/// The mazes in a file's content, in order. There is at least one.
pub fn parse(bytes: &[u8]) -> Result<Vec<MarkedMaze>, ParseError> {
    Ok(Reader::new().parse(bytes)?.into_iter().map(|loaded| loaded.maze).collect())
}

fn check_length(bytes: u64, name: &Path) -> Result<(), ReadError> {
    if bytes > MAX_FILE_BYTES {
        Err(ReadError::new(name, "a maze file can be at most 1 GiB"))
    } else {
        Ok(())
    }
}
