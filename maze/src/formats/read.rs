//! Reading the mazes of a file, a stream or some bytes.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::num::NonZeroU32;
use std::path::Path;

use super::ends::Basis;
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
    keeps_unclear_ends: bool,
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
    /// Why the start and the goals are only a guess. It is an error, unless the reader was told to
    /// [keep such mazes](Reader::keep_unclear_ends).
    pub unclear_ends: Option<ParseError>,
    pub(super) basis: Basis,
    /// The picture from which it was read, unless `maze` drew that with a disc and a diamond.
    #[cfg(feature = "pictures")]
    pub picture: Option<std::sync::Arc<super::GridPicture>>,
}

/// What a maze file holds.
#[derive(Debug)]
pub enum Contents {
    /// Mazes of rooms or tiles, in order. There is at least one.
    Mazes(Vec<LoadedMaze>),
    /// A picture without a square grid. It can be solved, but not played, measured or converted.
    #[cfg(feature = "pictures")]
    FreeSpace(Box<super::FreeSpace>),
}

impl Contents {
    /// The mazes, or an error for a picture without a square grid.
    pub fn into_mazes(self) -> Result<Vec<LoadedMaze>, ParseError> {
        match self {
            Self::Mazes(mazes) => Ok(mazes),
            #[cfg(feature = "pictures")]
            Self::FreeSpace(space) => Err(ParseError::of_file(format!(
                "this picture has no rooms or tiles, so only `maze solve` and the Studio can use it\nnote: {}",
                space.notes().join("\nnote: ")
            ))),
        }
    }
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

    /// Also returns a maze with marks that may be its ends, for a caller who sets the ends or asks for them.
    #[must_use]
    pub fn keep_unclear_ends(self) -> Self {
        Self { keeps_unclear_ends: true, ..self }
    }

    /// Reads the mazes of a file, in order. There is at least one.
    pub fn read_file(&self, path: &Path) -> Result<Vec<LoadedMaze>, ReadError> {
        self.open_file(path)?.into_mazes().map_err(|error| ReadError::new(path, error))
    }

    /// Reads a file, which may also be a picture without a square grid.
    pub fn open_file(&self, path: &Path) -> Result<Contents, ReadError> {
        let file = File::open(path).map_err(|error| ReadError::new(path, error))?;
        let length = file.metadata().map_err(|error| ReadError::new(path, error))?.len();
        check_length(length, path)?;
        self.open(file, length as usize, path)
    }

    /// Reads a stream, as if it were a file called `name`.
    pub fn open_stream(&self, stream: impl Read, name: &str) -> Result<Contents, ReadError> {
        self.open(stream, 0, Path::new(name))
    }

    /// The mazes in a file's content, in order. There is at least one.
    pub fn parse(&self, bytes: &[u8]) -> Result<Vec<LoadedMaze>, ParseError> {
        self.contents(bytes)?.into_mazes()
    }

    fn contents(&self, bytes: &[u8]) -> Result<Contents, ParseError> {
        let contents = detect::read(bytes, self)?;
        if let Contents::Mazes(mazes) = &contents
            && !self.keeps_unclear_ends
            && let Some(error) = mazes.iter().find_map(|loaded| loaded.unclear_ends.clone())
        {
            return Err(error);
        }
        Ok(contents)
    }

    fn open(&self, stream: impl Read, expected: usize, name: &Path) -> Result<Contents, ReadError> {
        let (mut stream, mut bytes) = (stream.take(MAX_FILE_BYTES + 1), Vec::with_capacity(expected));
        // A device such as /dev/zero never ends, but its first bytes show that it is no maze.
        let head = stream.by_ref().take(detect::HEAD_BYTES as u64).read_to_end(&mut bytes);
        if head.map_err(|error| ReadError::new(name, error))? == detect::HEAD_BYTES {
            detect::kind_of(&bytes).map_err(|error| ReadError::new(name, error))?;
            stream.read_to_end(&mut bytes).map_err(|error| ReadError::new(name, error))?;
        }
        check_length(bytes.len() as u64, name)?;
        let is_map_file = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"));
        Self { is_map_file, ..self.clone() }.contents(&bytes).map_err(|error| ReadError::new(name, error))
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
