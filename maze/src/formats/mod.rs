//! Maze files. Readers tell the format from the content, whatever the file is called.
//!
//! ```
//! use labyrinth_maze::formats::{self, Format};
//!
//! let marked = &formats::parse(b"2 1 0 0 1 0 d7")?[0];
//! let mut drawing = Vec::new();
//! Format::Text.write(marked, Some(&marked.solve()?), &mut drawing)?;
//! assert_eq!(drawing, b"+---+---+\n| X   X |\n+---+---+\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drawing;
mod json;
mod lines;
mod maz;
mod mazes;
mod num;
mod read;
mod text;
mod write;

pub use mazes::LineError;
pub use read::{MAX_FILE_BYTES, ParseError, ReadError, parse, read_from, read_mazes, read_puzzles};
pub use write::{Format, WriteError, Writer};

#[allow(deprecated)]
pub use crate::deprecated::read_courses;
