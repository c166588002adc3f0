//! From mazes to a file.

use std::io::{self, Write};

use super::{drawing, json, maz, mazes, num};
use crate::marked::Convention;
use crate::{MarkedMaze, Route, Size, Unsolvable};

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
    #[error("the {0} format can't show a solution: use text, unicode, json or a picture")]
    Solution(&'static str),
    /// `.mazes` holds only games that can be won.
    #[error("the mazes format holds only games that can be won, and {0}")]
    Unsolvable(Unsolvable),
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
        }
    }

    /// Whether it can hold `count` mazes of this size, with their solutions if `solved`.
    pub fn check(self, size: Size, count: u64, solved: bool) -> Result<(), WriteError> {
        match self {
            Self::Maz if size != maz::SIZE => Err(WriteError::Size(size)),
            Self::Num | Self::Maz if count > 1 => Err(WriteError::Several(self.name())),
            Self::Mazes | Self::Num | Self::Maz if solved => Err(WriteError::Solution(self.name())),
            _ => Ok(()),
        }
    }

    /// Whether the maze, read back, would have the same start and the same nearest goal.
    pub fn keeps_start_and_goal(self, marked: &MarkedMaze) -> bool {
        !matches!(self, Self::Num | Self::Maz) || Convention::Micromouse.matches(marked)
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
        let (out, first) = (&mut self.out, self.written == 0);
        if !first && matches!(self.format, Format::Text | Format::Unicode) {
            writeln!(out)?;
        }
        match self.format {
            Format::Text => drawing::write_text(marked, route, out)?,
            Format::Unicode => drawing::write_unicode(marked, route, out)?,
            Format::Mazes => mazes::write(marked, out)?,
            Format::Num => num::write(marked.maze(), out)?,
            Format::Maz => maz::write(marked.maze(), out)?,
            Format::Json => json::write(marked, route, first, out)?,
        }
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
