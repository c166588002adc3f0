//! `.num`: a line a room, `x y north east south west`, with y counted upward from the bottom.

use std::io::{self, Write};

use super::lines::{Line, Lines, exact_fields, fields, whole_number};
use super::text::TextReader;
use super::{LoadedMaze, ParseError, Reader, mazes};
use crate::{Direction, MarkedMaze, Maze, Room, Size, WallError, Walls};

pub(super) const READER: TextReader = TextReader { begins, read };

const FIELDS: usize = 6;
const COMPASS: [&str; 4] = ["north", "east", "south", "west"];

struct Entry {
    /// In the file's coordinates.
    place: (u32, u32),
    walls: Walls,
    line: usize,
}

pub(super) fn is_row(line: Line) -> bool {
    exact_fields::<FIELDS>(line.text).is_some_and(|fields| {
        let [x, y, sides @ ..] = fields;
        x.parse::<u64>().is_ok()
            && y.parse::<u64>().is_ok()
            && sides.iter().all(|side| matches!(*side, "0" | "1"))
    })
}

fn begins(lines: &Lines) -> bool {
    // Six tiles of 0 and 1 look the same. But as rooms they would describe a maze of at most 2x2.
    const ROOMS: usize = 4;
    let is_beyond =
        |line: &Line| line.text.split_whitespace().take(2).any(|field| !matches!(field, "0" | "1"));
    if !lines.peek().is_some_and(is_row) {
        return false;
    }
    let sample: Vec<Line> = rows(&mut lines.clone()).take(ROOMS + 1).collect();
    sample.iter().any(|line| is_row(*line) && is_beyond(line)) || read_rows(sample.into_iter()).is_ok()
}

fn rows<'a>(lines: &mut Lines<'a>) -> impl Iterator<Item = Line<'a>> {
    std::iter::from_fn(|| lines.next_row_if(|line| line.is_numeric() && !mazes::is_row(line)))
}

fn read(lines: &mut Lines, _: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    Ok(vec![LoadedMaze::micromouse(read_rows(rows(lines))?, ".num")])
}

fn read_rows<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<MarkedMaze, ParseError> {
    let mut entries: Vec<_> =
        lines.map(|line| read_line(line).map_err(|cause| line.error(cause))).collect::<Result<_, _>>()?;
    entries.sort_by_key(|entry| entry.place);
    let (right, top) =
        entries.iter().fold((0, 0), |(x, y), entry| (entry.place.0.max(x), entry.place.1.max(y)));
    let size = Size::new(right + 1, top + 1).map_err(ParseError::of_file)?;
    if let Some([first, again]) = entries.array_windows().find(|[first, again]| first.place == again.place) {
        let cause = format!("room {:?} was already given on line {}", again.place, first.line);
        return Err(ParseError::new(again.line, cause));
    }
    let mut given = entries.iter().map(|entry| entry.place);
    if let Some(place) = places(size).find(|&place| given.next() != Some(place)) {
        let cause = format!("the rooms given make a maze of {size}, but no line gives room {place:?}");
        return Err(ParseError::new(entries.iter().map(|entry| entry.line).max(), cause));
    }
    from_columns(size, |place| entries[place].walls)
        .map_err(|(place, cause)| ParseError::new(entries[place].line, cause))
}

fn read_line(line: Line) -> Result<Entry, String> {
    let [x, y, sides @ ..] = fields::<FIELDS>(line.text, "x y north east south west")?;
    let place = (whole_number(x)?, whole_number(y)?);
    if place.0.max(place.1) >= Size::MAX_SIDE {
        return Err(format!(
            "room {place:?} is too far out: width and height can be at most {}",
            Size::MAX_SIDE
        ));
    }
    let walled = Direction::ALL.into_iter().zip(sides).filter_map(|(side, field)| match field {
        "0" => None,
        "1" => Some(Ok(side)),
        _ => Some(Err(format!("the {} wall of a .num line must be 0 or 1", COMPASS[side as usize]))),
    });
    Ok(Entry { place, walls: walled.collect::<Result<_, _>>()?, line: line.number })
}

pub(super) fn write(maze: &Maze, out: &mut dyn Write) -> io::Result<()> {
    columns(maze).try_for_each(|((x, y), walls)| {
        let mut sides = *b" 0 0 0 0\n";
        Direction::ALL.into_iter().for_each(|side| sides[2 * side as usize + 1] += u8::from(walls.has(side)));
        write!(out, "{x} {y}")?;
        out.write_all(&sides)
    })
}

/// Micromouse order: column by column, each from the bottom up.
fn places(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.width()).flat_map(move |x| (0..size.height()).map(move |y| (x, y)))
}

/// Each room's micromouse coordinates and its walls, in micromouse order.
pub(super) fn columns(maze: &Maze) -> impl Iterator<Item = ((u32, u32), Walls)> {
    places(maze.size()).map(|(x, y)| ((x, y), maze.walls(Room::new(x, maze.size().height() - 1 - y))))
}

/// The inverse of [`columns`]. An error gives the faulty room's place in that order, and the cause.
pub(super) fn from_columns(
    size: Size,
    walls: impl Fn(usize) -> Walls,
) -> Result<MarkedMaze, (usize, String)> {
    let flip = |room: Room| (room.x, size.height() - 1 - room.y);
    let place = |room: Room| room.x as usize * size.height() as usize + flip(room).1 as usize;
    match Maze::from_walls(size, size.rooms().map(|room| walls(place(room)))) {
        Ok(maze) => Ok(MarkedMaze::micromouse(maze)),
        Err(WallError::NotEnclosed(room, side)) => Err((
            place(room),
            format!("the outer wall is open {} of room {:?}", COMPASS[side as usize], flip(room)),
        )),
        Err(WallError::OneSided(near, far)) => Err((
            place(near),
            format!("rooms {:?} and {:?} disagree about the wall between them", flip(near), flip(far)),
        )),
        Err(error) => Err((0, error.to_string())),
    }
}
