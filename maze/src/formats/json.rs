//! JSON: `{"version":1,"mazes":[…]}`, written one maze at a time.

use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::io::{self, Write};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};

use super::ends::Basis;
use super::lines::Lines;
use super::text::TextReader;
use super::{LoadedMaze, ParseError, Reader, grid, marks, named_ends};
use crate::{Direction, MarkedMaze, Maze, Room, Route, Size, Walls};

pub(super) const READER: TextReader = TextReader { begins, read };

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Deserialize)]
struct Document {
    mazes: Vec<Entry<Vec<Vec<u8>>>>,
}

#[derive(Serialize, Deserialize)]
struct Entry<R> {
    width: u32,
    height: u32,
    start: (u32, u32),
    goals: Vec<(u32, u32)>,
    walls: R,
    /// Whether the rooms with four walls are wall tiles.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    tiles: bool,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    solution: Option<String>,
}

/// Serializes a row at a time, so that a large maze is never held twice.
struct Rows<'a>(&'a Maze);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |y| self.0.row(y).map(Walls::bits).collect::<Vec<_>>();
        serializer.collect_seq((0..self.0.size().height()).map(row))
    }
}

fn begins(lines: &Lines) -> bool {
    lines.rest().trim_start().strip_prefix('{').is_some_and(|body| body.trim_start().starts_with(['"', '}']))
}

fn read(lines: &mut Lines, options: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let first_line = lines.peek().map_or(1, |line| line.number);
    let broken = |error: serde_json::Error| ParseError::of_file(format!("not a JSON maze file: {error}"));
    let mut values = serde_json::Deserializer::from_str(lines.rest()).into_iter();
    let Some(header) = values.next() else { return Err(ParseError::of_file("the file holds no maze")) };
    let Header { version } = header.map_err(broken)?;
    let text = &lines.rest()[..values.byte_offset()];
    lines.skip_bytes(text.len());
    let Some(version) = version else { return read_foreign(text, first_line, options) };
    if version != VERSION {
        return Err(ParseError::of_file(format!(
            "the file is of version {version}: this program reads {VERSION}"
        )));
    }
    let Document { mazes } = serde_json::from_str(text).map_err(broken)?;
    if mazes.is_empty() {
        return Err(ParseError::of_file("the file holds no maze"));
    }
    let found = |(number, entry)| match to_maze(entry) {
        Ok(marked) => Ok(LoadedMaze::stated(marked, None, "JSON")),
        Err(error) => Err(ParseError::of_file(format!("maze {number}: {error}"))),
    };
    (1_usize..).zip(mazes).map(found).collect()
}

/// An object from another program, with a grid as one of its members.
fn read_foreign(text: &str, line: usize, options: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let neither =
        || ParseError::of_file("not a JSON maze file: it has neither a `version` nor an array of rows");
    let mut loaded = grid::read_in_json(text, line, options).ok_or_else(neither)??;
    let names_an_end = |key: &str| key.split('_').any(|word| marks::letter_for_word(word).is_some());
    if loaded.basis != Basis::Shown {
        let members: BTreeMap<String, IgnoredAny> = serde_json::from_str(text).map_err(|_| neither())?;
        if members.keys().any(|key| names_an_end(key)) {
            loaded.unclear_ends = Some(named_ends::unread(line));
        }
    }
    loaded
        .notes
        .push("only the grid of this JSON object is read: set other ends with --start and --goal".to_owned());
    Ok(vec![loaded])
}

fn to_maze(entry: Entry<Vec<Vec<u8>>>) -> Result<MarkedMaze, Box<dyn Error>> {
    let size = Size::new(entry.width, entry.height)?;
    let invalid = |row: &Vec<u8>| row.len() != entry.width as usize || row.iter().any(|&bits| bits > 15);
    if let Some(y) = entry.walls.iter().position(invalid) {
        return Err(format!("row {y} of the walls must hold {} numbers from 0 to 15", entry.width).into());
    }
    if entry.goals.is_empty() {
        return Err("it needs at least one goal".into());
    }
    let mut maze = Maze::from_walls(size, entry.walls.into_iter().flatten().map(Walls::from_bits))?;
    let room = |(x, y)| Room::new(x, y);
    let (start, goals): (Room, Vec<Room>) = (room(entry.start), entry.goals.into_iter().map(room).collect());
    if entry.tiles {
        let ends: HashSet<Room> = goals.iter().copied().chain([start]).collect();
        let tiles = Maze::from_tiles(size, |tile| maze.walls(tile) == Walls::ALL && !ends.contains(&tile));
        if size.rooms().any(|tile| tiles.walls(tile) != maze.walls(tile)) {
            return Err("with `tiles`, walls can stand only around rooms that have all four".into());
        }
        maze = tiles;
    }
    Ok(MarkedMaze::new(maze, start, goals)?)
}

pub(super) fn write(
    marked: &MarkedMaze,
    route: Option<&Route>,
    first: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if first { begin(out) } else { writeln!(out, ",") }?;
    let entry = Entry {
        width: marked.size().width(),
        height: marked.size().height(),
        start: (marked.start().x, marked.start().y),
        goals: marked.goals().iter().map(|goal| (goal.x, goal.y)).collect(),
        walls: Rows(marked.maze()),
        tiles: marked.maze().is_tile_grid(),
        solution: route.map(|route| Direction::to_letters(route.moves())),
    };
    Ok(serde_json::to_writer(out, &entry)?)
}

pub(super) fn finish(empty: bool, out: &mut dyn Write) -> io::Result<()> {
    if empty {
        begin(out)?;
    }
    out.write_all(b"\n]}\n")
}

fn begin(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"{{"version":{VERSION},"mazes":["#)
}
