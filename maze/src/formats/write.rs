//! From mazes to a file.

use std::io::{self, Write};

use super::grid::TileView;
use super::{drawing, json, maz, mazes, num};
use crate::marked::Convention;
use crate::{MarkedMaze, Route, Size, Unsolvable};

const MAX_SIDE_AS_TILES: u32 = (Size::MAX_SIDE - 1) / 2;

/// A format in which mazes can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A drawing made of `+`, `---` and `|`.
    Text,
    /// The same drawing in box characters.
    Unicode,
    /// One game a line.
    Mazes,
    /// A line a room, for the mms simulator.
    Num,
    /// 256 bytes for a micromouse maze of 16x16.
    Maz,
    /// One JSON document.
    Json,
    /// A character for each tile: `#` for a wall and `.` for a floor.
    Tiles,
    /// A field for each tile: 1 for a wall and 0 for a floor.
    Csv,
    /// A PNG with a pixel for each tile: black for a wall and white for a floor.
    #[cfg(feature = "pictures")]
    Pixels,
}

/// Why a maze was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// `.maz` holds one size only.
    #[error("the maz format holds only mazes of 16x16, and this one is {0}: use num or text")]
    Size(Size),
    /// The format holds a single maze.
    #[error("the {0} format holds only one maze: use mazes, text or json for several")]
    Several(&'static str),
    /// The format has no place for a solution.
    #[error("the {0} format can't show a solution: use text, unicode, tiles, json or a picture")]
    Solution(&'static str),
    /// `.mazes` holds only games that can be won.
    #[error("the mazes format holds only games that can be won, and {0}")]
    Unsolvable(Unsolvable),
    /// As tiles, the maze would be wider or higher than [`Size::MAX_SIDE`].
    #[error("as tiles, a maze of {0} would be too large: width and height can be at most {max}", max = MAX_SIDE_AS_TILES)]
    TooManyTiles(Size),
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Format {
    /// The name that users type.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Unicode => "unicode",
            Self::Mazes => "mazes",
            Self::Num => "num",
            Self::Maz => "maz",
            Self::Json => "json",
            Self::Tiles => "tiles",
            Self::Csv => "csv",
            #[cfg(feature = "pictures")]
            Self::Pixels => "pixels",
        }
    }

    /// Whether it can hold `count` mazes of this size, with their solutions if `solved`.
    pub fn check(self, size: Size, count: u64, solved: bool) -> Result<(), WriteError> {
        match self {
            Self::Maz if size != maz::SIZE => Err(WriteError::Size(size)),
            Self::Num | Self::Maz | Self::Csv if count > 1 => Err(WriteError::Several(self.name())),
            #[cfg(feature = "pictures")]
            Self::Pixels if count > 1 => Err(WriteError::Several(self.name())),
            Self::Mazes | Self::Num | Self::Maz | Self::Csv if solved => {
                Err(WriteError::Solution(self.name()))
            }
            _ => Ok(()),
        }
    }

    /// Whether the maze, read back, would have the same start and the same nearest goal.
    pub fn keeps_start_and_goal(self, marked: &MarkedMaze) -> bool {
        match self {
            Self::Num | Self::Maz => Convention::Micromouse.matches(marked),
            // One tile can't show both marks.
            _ if self.is_tiles() => !marked.goals().contains(&marked.start()),
            _ => true,
        }
    }

    /// Whether a wall takes a whole tile in this format.
    pub const fn is_tiles(self) -> bool {
        !matches!(self, Self::Text | Self::Unicode | Self::Mazes | Self::Num | Self::Maz | Self::Json)
    }

    /// Whether a maze of rooms of this size fits. As tiles, it is twice as wide and high.
    pub const fn check_rooms(self, size: Size) -> Result<(), WriteError> {
        if self.is_tiles() && (size.width() > MAX_SIDE_AS_TILES || size.height() > MAX_SIDE_AS_TILES) {
            return Err(WriteError::TooManyTiles(size));
        }
        Ok(())
    }

    /// Writes a file of one maze, with a `route` through it if one is given.
    pub fn write(
        self,
        marked: &MarkedMaze,
        route: Option<&Route>,
        out: impl Write,
    ) -> Result<(), WriteError> {
        let mut writer = Writer::new(self, out);
        writer.write(marked, route)?;
        writer.finish()
    }

    fn append(
        self,
        marked: &MarkedMaze,
        route: Option<&Route>,
        first: bool,
        out: &mut dyn Write,
    ) -> Result<(), WriteError> {
        if !first && matches!(self, Self::Text | Self::Unicode | Self::Tiles) {
            writeln!(out)?;
        }
        match self {
            Self::Text => drawing::write_text(marked, route, out)?,
            Self::Unicode => drawing::write_unicode(marked, route, out)?,
            Self::Mazes => mazes::write(marked, out)?,
            Self::Num => num::write(marked.maze(), out)?,
            Self::Maz => maz::write(marked.maze(), out)?,
            Self::Json => json::write(marked, route, first, out)?,
            Self::Tiles => TileView::new(marked, route)?.write_text(out)?,
            Self::Csv => TileView::new(marked, route)?.write_csv(out)?,
            #[cfg(feature = "pictures")]
            Self::Pixels => super::picture::write_pixels(marked, route, out)?,
        }
        Ok(())
    }
}

/// Writes a file of any number of mazes, one after another. Give it a buffered stream.
#[derive(Debug)]
pub struct Writer<W> {
    format: Format,
    out: W,
    written: u64,
}

impl<W: Write> Writer<W> {
    /// Writes nothing yet.
    pub const fn new(format: Format, out: W) -> Self {
        Self { format, out, written: 0 }
    }

    /// Adds a maze, with a `route` through it if one is given.
    pub fn write(&mut self, marked: &MarkedMaze, route: Option<&Route>) -> Result<(), WriteError> {
        self.format.check(marked.size(), self.written + 1, route.is_some())?;
        self.format.append(marked, route, self.written == 0, &mut self.out)?;
        self.written += 1;
        Ok(())
    }

    /// The stream, to which a caption may be added after a drawing.
    pub const fn stream(&mut self) -> &mut W {
        &mut self.out
    }

    /// Ends the file and flushes the stream.
    pub fn finish(mut self) -> Result<(), WriteError> {
        if self.format == Format::Json {
            json::finish(self.written == 0, &mut self.out)?;
        }
        Ok(self.out.flush()?)
    }
}
