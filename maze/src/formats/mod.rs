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
//!
//! Pictures need the feature `pictures`, which is on by default.

mod border;
mod detect;
mod drawing;
mod ends;
mod error;
mod grid;
mod json;
mod lines;
mod marks;
mod maz;
mod mazes;
mod movingai;
mod named_ends;
mod num;
pub(crate) mod pdf;
#[cfg(feature = "pictures")]
mod picture;
mod pyamaze;
mod read;
mod shifted;
#[cfg(feature = "pictures")]
mod svg;
mod text;
mod tidy;
mod underscores;
mod write;

pub use error::{ParseError, ReadError};
pub use mazes::LineError;
#[cfg(feature = "pictures")]
pub use picture::{FreeRoute, FreeSpace, GridPicture, Picture, Stroke};
pub use read::{Contents, LoadedMaze, Reader, parse, read_puzzles};
pub use write::{Format, WriteError, Writer};

/// The greatest common divisor. Readers use it to find the spacing of a grid.
fn gcd(one: usize, other: usize) -> usize {
    if other == 0 { one } else { gcd(other, one % other) }
}
