//! JSON: `{"version":1,"mazes":[…]}`, written one maze at a time.

use std::error::Error;
use std::io::{self, Write};

use serde::{Deserialize, Serialize, Serializer};

use super::read::{Found, ParseError};
use crate::{Direction, MarkedMaze, Maze, Room, Route, Size, Walls};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    version: u32,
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

pub(super) fn read(text: &str) -> Result<Vec<Found>, ParseError> {
    let broken = |error: serde_json::Error| ParseError::new(None, format!("not a JSON maze file: {error}"));
    let Header { version } = serde_json::from_str(text).map_err(broken)?;
    if version != VERSION {
        return Err(ParseError::new(
            None,
            format!("the file is of version {version}: this program reads {VERSION}"),
        ));
    }
    let Document { mazes } = serde_json::from_str(text).map_err(broken)?;
    if mazes.is_empty() {
        return Err(ParseError::new(None, "the file holds no maze"));
    }
    let found = |(number, entry)| match course(entry) {
        Ok(course) => Ok((None, course)),
        Err(error) => Err(ParseError::new(None, format!("maze {number}: {error}"))),
    };
    (1_usize..).zip(mazes).map(found).collect()
}

fn course(entry: Entry<Vec<Vec<u8>>>) -> Result<MarkedMaze, Box<dyn Error>> {
    let size = Size::new(entry.width, entry.height)?;
    let misfit = |row: &Vec<u8>| row.len() != entry.width as usize || row.iter().any(|&bits| bits > 15);
    if let Some(y) = entry.walls.iter().position(misfit) {
        return Err(format!("row {y} of the walls must hold {} numbers from 0 to 15", entry.width).into());
    }
    if entry.goals.is_empty() {
        return Err("it needs at least one goal".into());
    }
    let maze = Maze::from_walls(size, entry.walls.into_iter().flatten().map(Walls::from_bits))?;
    let room = |(x, y)| Room::new(x, y);
    let goals = entry.goals.into_iter().map(room).collect();
    Ok(MarkedMaze::corner_to_corner(maze).with_start(room(entry.start))?.with_goals(goals)?)
}

pub(super) fn write(
    course: &MarkedMaze,
    way: Option<&Route>,
    first: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    if first { begin(out) } else { writeln!(out, ",") }?;
    let entry = Entry {
        width: course.size().width(),
        height: course.size().height(),
        start: (course.start().x, course.start().y),
        goals: course.goals().iter().map(|goal| (goal.x, goal.y)).collect(),
        walls: Rows(course.maze()),
        solution: way.map(|way| Direction::to_letters(way.moves())),
    };
    Ok(serde_json::to_writer(out, &entry)?)
}

pub(super) fn finish(empty: bool, out: &mut impl Write) -> io::Result<()> {
    if empty {
        begin(out)?;
    }
    out.write_all(b"\n]}\n")
}

fn begin(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"{{"version":{VERSION},"mazes":["#)
}
