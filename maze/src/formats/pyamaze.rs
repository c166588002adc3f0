//! The CSV of the pyamaze library: `"(row, column)",E,W,N,S`, counted from 1, with 1 for an open side.

use super::lines::{Line, Lines};
use super::text::TextReader;
use super::{LoadedMaze, ParseError, Reader, border};
use crate::{Direction, MarkedMaze, Room, Size, WallError, Walls};

pub(super) const READER: TextReader =
    TextReader { begins: |lines| lines.peek().is_some_and(is_header), read };

struct Entry<'a> {
    room: Room,
    walls: Walls,
    line: Line<'a>,
}

/// The words or numbers of a line, whatever separates or quotes them.
fn words(line: Line<'_>) -> impl Iterator<Item = &str> {
    line.text.split([',', ';', '\t', ' ', '"', '\'', '(', ')']).filter(|word| !word.is_empty())
}

/// In the order of [`Direction::ALL`].
const SIDES: [&str; 4] = ["N", "E", "S", "W"];

const MAX_COLUMNS: usize = 8;

fn column_of(header: Line, name: &str) -> Option<usize> {
    words(header).position(|word| word.eq_ignore_ascii_case(name))
}

fn is_header(line: Line) -> bool {
    words(line).nth(MAX_COLUMNS).is_none()
        && column_of(line, "cell").is_some()
        && SIDES.iter().filter_map(|side| column_of(line, side)).count() >= 3
}

/// Which words of a line hold the row, the column and the four sides.
fn word_indices(header: Line) -> Result<Vec<usize>, ParseError> {
    let find = |name: &str| {
        column_of(header, name).ok_or_else(|| header.error(format!("the header has no column {name}")))
    };
    let cell = find("cell")?;
    // A cell is two words, which moves the columns after it.
    let sides = SIDES.map(|side| find(side).map(|column| column + usize::from(column > cell)));
    [Ok(cell), Ok(cell + 1)].into_iter().chain(sides).collect()
}

fn read(lines: &mut Lines, _: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let first = lines.next().expect("the header was recognised");
    let indices = word_indices(first)?;
    let mut entries = Vec::new();
    let is_entry = |line: Line| {
        line.text.contains('(') && words(line).filter(|word| word.parse::<f64>().is_ok()).count() >= 4
    };
    let is_empty_row = |line: Line| words(line).next().is_none();
    while let Some(line) = lines.next_row_if(|line| is_entry(line) || is_empty_row(line)) {
        if is_entry(line) {
            entries.push(read_entry(line, &indices)?);
        }
    }
    entries.sort_by_key(|entry| (entry.room.y, entry.room.x));
    let last = entries.last().ok_or_else(|| first.error("no cell follows the header"))?.room;
    let width = entries.iter().map(|entry| entry.room.x + 1).max().unwrap_or(1);
    let size = Size::new(width, last.y + 1).map_err(|error| first.error(error))?;
    if let Some([_, again]) = entries.array_windows().find(|[one, next]| one.room == next.room) {
        return Err(again.line.error(format!("cell {} is given twice", cell_name(again.room))));
    }
    let mut given = entries.iter().map(|entry| entry.room);
    if let Some(missing) = size.rooms().find(|&room| given.next() != Some(room)) {
        return Err(first.error(format!("no line gives cell {}", cell_name(missing))));
    }
    let cells = entries.iter().map(|entry| entry.walls.bits()).collect();
    let (maze, _) = border::enclose(size, cells).map_err(|error| match error {
        WallError::OneSided(near, far) => entries[size.index(near)].line.error(format!(
            "cells {} and {} disagree about the wall between them",
            cell_name(near),
            cell_name(far)
        )),
        other => first.error(other),
    })?;
    let maze = MarkedMaze::new(maze, last, vec![Room::new(0, 0)]).map_err(|error| first.error(error))?;
    let reasons = ["the bottom-right room, as in pyamaze", "the top-left room, as in pyamaze"];
    Ok(vec![LoadedMaze::with_reasons(maze, Some(first.number), "pyamaze CSV", reasons)])
}

fn read_entry<'a>(line: Line<'a>, indices: &[usize]) -> Result<Entry<'a>, ParseError> {
    // A spreadsheet may have written 1 as 1.0.
    let number = |&index: &usize| {
        let number = words(line).nth(index)?.parse::<f64>().ok()?;
        (number >= 0.0 && number.fract() == 0.0).then_some(number as u32)
    };
    match indices.iter().map(number).collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[row, column, ref open @ ..])
            if row > 0 && column > 0 && open.iter().all(|&flag| flag <= 1) =>
        {
            let walls = Direction::ALL.into_iter().filter(|&side| open[side as usize] == 0).collect();
            Ok(Entry { room: Room::new(column - 1, row - 1), walls, line })
        }
        _ => Err(line.error("expected a cell counted from (1, 1), and 0 or 1 for each of its four sides")),
    }
}

fn cell_name(room: Room) -> String {
    format!("({}, {})", room.y + 1, room.x + 1)
}
