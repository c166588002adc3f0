//! `.mazes`: one game a line, `width height start_x start_y treasure_x treasure_y walls`.

use std::fmt;
use std::io::Write;
use std::str::FromStr;

use super::lines::{Line, Lines, exact_fields, fields, whole_number};
use super::text::TextReader;
use super::{LoadedMaze, ParseError, Reader, WriteError};
use crate::{MarkedMaze, Maze, Puzzle, Room, Size, Walls};

pub(super) const READER: TextReader = TextReader { begins: |lines| lines.peek().is_some_and(is_row), read };

const FIELDS: usize = 7;

/// Why a line of a `.mazes` file is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LineError(String);

fn cause(error: impl fmt::Display) -> LineError {
    LineError(error.to_string())
}

/// Whether the line is a game, even one with a wrong number or digit.
pub(super) fn is_row(line: Line) -> bool {
    let Some([numbers @ .., walls]) = exact_fields::<FIELDS>(line.text) else { return false };
    let valid_numbers = numbers.iter().filter(|field| field.parse::<u32>().is_ok()).count();
    // The bottom-left room has a left and a bottom wall, so its digit is a letter.
    let has_letter = walls.contains(|digit: char| digit.is_ascii_alphabetic());
    // A row of seven tiles can end in a letter too.
    let is_tile_row =
        numbers.iter().chain([&walls]).all(|field| field.len() == 1) && read_line(line.text).is_err();
    valid_numbers + 1 >= numbers.len() && has_letter && !is_tile_row && !line.is_comment()
}

/// What is wrong with a line for which [`is_row`] is false.
pub(super) fn fault_of(line: Line) -> LineError {
    read_line(line.text).err().unwrap_or_else(|| cause("expected a .mazes line"))
}

fn read(lines: &mut Lines, _: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let load = |line: Line| {
        let maze = read_line(line.text).map_err(|error| line.error(error))?;
        Ok(LoadedMaze::stated(maze, Some(line.number), ".mazes"))
    };
    std::iter::from_fn(|| lines.next_row_if(is_row)).map(load).collect()
}

pub(super) fn read_line(line: &str) -> Result<MarkedMaze, LineError> {
    let [width, height, start_x, start_y, treasure_x, treasure_y, digits] =
        fields::<FIELDS>(line, "width height start_x start_y treasure_x treasure_y walls").map_err(cause)?;
    let number = |field| whole_number(field).map_err(cause);
    let size = Size::new(number(width)?, number(height)?).map_err(cause)?;
    let start = Room::new(number(start_x)?, number(start_y)?);
    let treasure = Room::new(number(treasure_x)?, number(treasure_y)?);
    if let Some(invalid) = digits.chars().find(|digit| !digit.is_ascii_hexdigit()) {
        return Err(cause(format_args!("the walls hold {invalid:?}, which is not a hexadecimal digit")));
    }
    let walls =
        digits.chars().filter_map(|digit| digit.to_digit(16)).map(|bits| Walls::from_bits(bits as u8));
    let marked = MarkedMaze::corner_to_corner(Maze::from_walls(size, walls).map_err(cause)?);
    marked.with_start(start).and_then(|marked| marked.with_goals(vec![treasure])).map_err(cause)
}

pub(super) fn write(marked: &MarkedMaze, out: &mut dyn Write) -> Result<(), WriteError> {
    let treasure = marked.solve().map_err(WriteError::Unsolvable)?.end();
    Ok(writeln!(out, "{}", Game { maze: marked.maze(), start: marked.start(), treasure })?)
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
