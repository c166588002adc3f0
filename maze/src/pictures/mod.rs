//! Pictures of a maze as SVG and PNG, and an animated GIF of a maze being built.
//!
//! ```
//! use labyrinth_maze::{MarkedMaze, MazeSpec, Seed, Size};
//! use labyrinth_maze::pictures::Style;
//!
//! let maze = MazeSpec::new("wilson".parse()?, Size::new(12, 8)?).maze(Seed::new(7));
//! let marked = MarkedMaze::corner_to_corner(maze);
//! let mut svg = Vec::new();
//! Style::default().cell(20).heat(true).svg(&marked, Some(&marked.solve()?), &mut svg)?;
//! assert!(svg.starts_with(b"<svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
pub(crate) mod bitmap;
pub(crate) mod fonts;
mod gif_writer;
pub(crate) mod layout;
pub(crate) mod palette;
pub mod sheet;
mod svg;

use std::io::{self, Write};
use std::ops::RangeInclusive;

use crate::{MarkedMaze, MazeSpec, Route, Seed, Size};
use bitmap::Bitmap;
pub(crate) use bitmap::finish_png;
use layout::Layout;
use svg::Svg;

/// A picture's file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Sharp at any size, for print.
    Svg,
    /// Pixels.
    Png,
    /// An animation of the maze being built.
    Gif,
}

struct Limits {
    name: &'static str,
    rooms: usize,
    pixels: u64,
    side: u32,
    /// Unless a cell size is chosen, the longer side comes near this many pixels.
    usual_side: u32,
}

impl Kind {
    const fn limits(self) -> Limits {
        match self {
            Self::Svg => Limits {
                name: "an SVG",
                rooms: 1_000_000,
                pixels: u64::MAX,
                side: u32::MAX,
                usual_side: 2400,
            },
            Self::Png => Limits {
                name: "a PNG",
                rooms: 4_000_000,
                pixels: 128_000_000,
                side: 65_535,
                usual_side: 2400,
            },
            Self::Gif => {
                Limits { name: "a GIF", rooms: 40_000, pixels: 4_000_000, side: 65_535, usual_side: 640 }
            }
        }
    }
}

/// Why no picture was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// The cell size is too small or too large.
    #[error("a cell can be {} to {} pixels wide, not {pixels}", Style::CELLS.start(), Style::CELLS.end())]
    Cell {
        /// The size asked for.
        pixels: u32,
    },
    /// The maze has too many rooms for this kind of picture.
    #[error("{} can show at most {} rooms, and a maze of {size} has {}: choose a smaller maze", kind.limits().name, kind.limits().rooms, size.area())]
    Rooms {
        /// The kind asked for.
        kind: Kind,
        /// The maze's size.
        size: Size,
    },
    /// The picture would have too many pixels.
    #[error("{} can have at most {} pixels and {} a side, and this would be {width}x{height}: choose a smaller cell", kind.limits().name, kind.limits().pixels, kind.limits().side)]
    Pixels {
        /// The kind asked for.
        kind: Kind,
        /// The picture's width.
        width: u32,
        /// The picture's height.
        height: u32,
    },
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// How a maze is drawn. A disc marks the start, and a diamond each goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    cell: Option<u32>,
    heat: bool,
}

impl Style {
    const CELLS: RangeInclusive<u32> = 2..=500;

    /// Sets the pixels from one room to the next. The default is 32, and down to 4 for large mazes.
    #[must_use]
    pub const fn cell(self, pixels: u32) -> Self {
        Self { cell: Some(pixels), ..self }
    }

    /// Tints each room by its distance from the start, from pale yellow to purple.
    #[must_use]
    pub const fn heat(self, heat: bool) -> Self {
        Self { heat, ..self }
    }

    /// Whether a maze of this size is within the limits, so that a caller can refuse before building it.
    pub fn check(self, kind: Kind, size: Size) -> Result<(), PictureError> {
        self.layout(kind, size).map(drop)
    }

    /// Writes an SVG picture, with a `route` through the maze if one is given.
    pub fn svg(
        self,
        marked: &MarkedMaze,
        route: Option<&Route>,
        mut out: impl Write,
    ) -> Result<(), PictureError> {
        let (layout, mut svg) = (self.layout(Kind::Svg, marked.size())?, Svg::default());
        layout.draw(&mut svg, marked, route, self.heat);
        Ok(svg.write(&layout, &mut out)?)
    }

    /// Writes a PNG picture, with a `route` through the maze if one is given.
    pub fn png(
        self,
        marked: &MarkedMaze,
        route: Option<&Route>,
        mut out: impl Write,
    ) -> Result<(), PictureError> {
        let layout = self.layout(Kind::Png, marked.size())?;
        let mut bitmap = Bitmap::new(&layout);
        layout.draw(&mut bitmap, marked, route, self.heat);
        Ok(bitmap.write_png(&mut out)?)
    }

    /// Writes a GIF of a maze being built. It ends on the finished maze, with the route from corner to
    /// corner if `solved`.
    pub fn gif(
        self,
        spec: &MazeSpec,
        seed: Seed,
        solved: bool,
        mut out: impl Write,
    ) -> Result<(), PictureError> {
        let layout = self.layout(Kind::Gif, spec.size())?;
        Ok(animation::write(&layout, spec, seed, solved, self.heat, &mut out)?)
    }

    fn layout(self, kind: Kind, size: Size) -> Result<Layout, PictureError> {
        let limits = kind.limits();
        let cell = self.cell.unwrap_or((limits.usual_side / size.width().max(size.height())).clamp(4, 32));
        if !Self::CELLS.contains(&cell) {
            return Err(PictureError::Cell { pixels: cell });
        }
        if size.area() > limits.rooms {
            return Err(PictureError::Rooms { kind, size });
        }
        let layout = Layout::new(size, cell);
        let (width, height) = (layout.width(), layout.height());
        if u64::from(width) * u64::from(height) > limits.pixels || width.max(height) > limits.side {
            return Err(PictureError::Pixels { kind, width, height });
        }
        Ok(layout)
    }
}
