//! `.mazes`: one game a line, `width height start_x start_y treasure_x treasure_y walls`.

use std::fmt;
use std::io::Write;
use std::str::FromStr;

use super::WriteError;
use super::read::{Found, Line, ParseError, fields, whole_number};
use crate::{MarkedMaze, Maze, Puzzle, Room, Size, Walls};

pub(super) const FIELDS: usize = 7;

/// Why a line of a `.mazes` file is no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LineError(String);

fn cause(error: impl fmt::Display) -> LineError {
    LineError(error.to_string())
}

pub(super) fn read<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Vec<Found>, ParseError> {
    lines
        .map(|line| Ok((Some(line.number), read_line(line.text).map_err(|error| line.error(error))?)))
        .collect()
}

fn read_line(line: &str) -> Result<MarkedMaze, LineError> {
    let [width, height, start_x, start_y, treasure_x, treasure_y, digits] =
        fields::<FIELDS>(line, "width height start_x start_y treasure_x treasure_y walls").map_err(cause)?;
    let number = |field| whole_number(field).map_err(cause);
    let size = Size::new(number(width)?, number(height)?).map_err(cause)?;
    let start = Room::new(number(start_x)?, number(start_y)?);
    let treasure = Room::new(number(treasure_x)?, number(treasure_y)?);
    if let Some(stray) = digits.chars().find(|digit| !digit.is_ascii_hexdigit()) {
        return Err(cause(format_args!("the walls hold {stray:?}, which is not a hexadecimal digit")));
    }
    let walls =
        digits.chars().filter_map(|digit| digit.to_digit(16)).map(|bits| Walls::from_bits(bits as u8));
    let course = MarkedMaze::corner_to_corner(Maze::from_walls(size, walls).map_err(cause)?);
    course.with_start(start).and_then(|course| course.with_goals(vec![treasure])).map_err(cause)
}

pub(super) fn write(course: &MarkedMaze, out: &mut impl Write) -> Result<(), WriteError> {
    let treasure = course.solve().map_err(WriteError::Unsolvable)?.end();
    Ok(writeln!(out, "{}", Game { maze: course.maze(), start: course.start(), treasure })?)
}

struct Game<'a> {
    maze: &'a Maze,
    start: Room,
    treasure: Room,
}

impl fmt::Display for Game<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, start, treasure) = (self.maze.size(), self.start, self.treasure);
        write!(
            f,
            "{} {} {} {} {} {} ",
            size.width(),
            size.height(),
            start.x,
            start.y,
            treasure.x,
            treasure.y
        )?;
        let mut digits = String::with_capacity(size.width() as usize);
        (0..size.height()).try_for_each(|y| {
            digits.clear();
            digits.extend(
                self.maze.row(y).map(|walls| char::from(b"0123456789abcdef"[usize::from(walls.bits())])),
            );
            f.write_str(&digits)
        })
    }
}

impl FromStr for Puzzle {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Self, LineError> {
        read_line(line)?.into_puzzle().map_err(cause)
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Game { maze: self.maze(), start: self.start(), treasure: self.treasure() }.fmt(f)
    }
}
