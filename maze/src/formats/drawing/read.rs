use crate::Direction::{Down, Left, Right, Up};
use crate::formats::lines::{Line, Lines};
use crate::formats::read::{Found, ParseError};
use crate::formats::text::TextReader;
use crate::marked::Convention;
use crate::{MarkedMaze, Maze, Room, Size};

pub(crate) const READER: TextReader = TextReader { begins, read };

/// Box characters become their ASCII equivalents, and other characters outside ASCII become `?`.
fn plain(character: char) -> u8 {
    match character {
        '─' => b'-',
        '│' => b'|',
        '\u{2500}'..='\u{257f}' => b'+',
        '\u{a0}' => b' ',
        _ => u8::try_from(character).ok().filter(u8::is_ascii).map_or(b'?', |byte| byte.to_ascii_uppercase()),
    }
}

/// Whether the line begins with two posts and what lies between them.
fn is_wall_line(line: &str) -> bool {
    let head: Vec<_> = line.trim_start().chars().take(5).map(plain).collect();
    matches!(head[..], [b'+' | b'O', b'-', b'-', _, _] | [b'+' | b'O', b' ', b' ', b' ', b'+' | b'O'])
}

fn is_room_line(line: &str) -> bool {
    line.trim_start().chars().next().map(plain) == Some(b'|')
}

fn begins(lines: &Lines) -> bool {
    lines.peek().is_some_and(|line| is_wall_line(line.text) || is_room_line(line.text))
}

fn read(lines: &mut Lines) -> Result<Vec<Found>, ParseError> {
    let Some(top) = lines.next() else { return Ok(Vec::new()) };
    if is_room_line(top.text) {
        return Err(top.error("a line of rooms needs a line of walls above it, such as +---+---+"));
    }
    Ok(vec![(Some(top.number), read_one(top, lines)?)])
}

fn read_one(top: Line, lines: &mut Lines) -> Result<MarkedMaze, ParseError> {
    let mut reader = Reader::new(top)?;
    let mut last = top;
    let mut closed = reader.wall_line(top)?;
    if !closed {
        return Err(top.error("the outer wall is open at the top"));
    }
    // A whole wall ends the drawing, unless more rooms follow.
    while let Some(rooms) = lines.next_row_if(|line| !closed || is_room_line(line.text)) {
        if rooms.number > last.number + 1 && is_wall_line(rooms.text) {
            break;
        }
        reader.room_line(rooms)?;
        last = lines
            .next_row_if(|_| true)
            .ok_or_else(|| rooms.error("the drawing ends without its bottom wall"))?;
        closed = reader.wall_line(last)?;
    }
    if !closed {
        return Err(last.error("the outer wall is open at the bottom, or the drawing is cut short"));
    }
    reader.finish().map_err(|error| last.error(error))
}

struct Reader {
    convention: Convention,
    indent: usize,
    width: usize,
    /// The line at hand, without its indent, as [`plain`] bytes.
    bytes: Vec<u8>,
    /// Whether each room below the last line of walls has a top wall.
    tops: Vec<bool>,
    cells: Vec<u8>,
    start: Option<Room>,
    goals: Vec<Room>,
}

impl Reader {
    fn new(top: Line) -> Result<Self, ParseError> {
        let drawn = top.text.trim_start();
        let length = drawn.chars().count();
        if length % 4 != 1 {
            return Err(
                top.error(format!("a drawing is 4 characters a room and 1 more wide, but this is {length}"))
            );
        }
        Size::new(u32::try_from(length / 4).unwrap_or(u32::MAX), 1).map_err(|error| top.error(error))?;
        Ok(Self {
            convention: if drawn.starts_with(['o', 'O']) {
                Convention::Micromouse
            } else {
                Convention::CornerToCorner
            },
            indent: top.text.chars().count() - length,
            width: length / 4,
            bytes: Vec::new(),
            tops: Vec::new(),
            cells: Vec::new(),
            start: None,
            goals: Vec::new(),
        })
    }

    fn load(&mut self, line: Line) -> Result<(), ParseError> {
        self.bytes.clear();
        if line.text.is_ascii() {
            self.bytes.extend(line.text.bytes().skip(self.indent).map(|byte| byte.to_ascii_uppercase()));
        } else {
            self.bytes.extend(line.text.chars().skip(self.indent).map(plain));
        }
        let (found, expected) = (self.bytes.len(), 4 * self.width + 1);
        if found == expected {
            return Ok(());
        }
        let hint = if found < expected { ": it is cut short, or the outer wall is open" } else { "" };
        Err(line.error(format!("the line is {found} characters wide, but the top wall is {expected}{hint}")))
    }

    fn unexpected(&self, line: Line, place: usize, expected: &str) -> ParseError {
        let found = line.text.chars().nth(self.indent + place).unwrap_or(' ');
        line.error(format!("expected {expected} in column {}, found {found:?}", self.indent + place + 1))
    }

    /// Returns whether the line is one whole wall.
    fn wall_line(&mut self, line: Line) -> Result<bool, ParseError> {
        self.load(line)?;
        if let Some(post) = self.bytes.iter().step_by(4).position(|post| !b"+O.-| ".contains(post)) {
            return Err(self.unexpected(line, 4 * post, "a post, + or o,"));
        }
        self.tops.clear();
        for (x, &[_, first, second, third]) in self.bytes.as_chunks::<4>().0.iter().enumerate() {
            let wall = [first, second, third];
            if (&wall != b"---") & (&wall != b"   ") {
                let stray =
                    wall.iter().position(|&byte| byte != first || !b"- ".contains(&byte)).unwrap_or(0);
                return Err(self.unexpected(line, 4 * x + 1 + stray, "a wall of --- or three spaces"));
            }
            self.tops.push(first == b'-');
        }
        // A line of rooms in this place would pass for a line without walls.
        if line.text.is_ascii() && self.bytes[0] == b'|' {
            return Err(self.unexpected(line, 0, "a line of walls, which begins with + or o,"));
        }
        let row_above = self.cells.len().saturating_sub(self.width);
        for (cell, &wall) in self.cells[row_above..].iter_mut().zip(&self.tops) {
            *cell |= u8::from(wall) * Down.bit();
        }
        Ok(self.tops.iter().all(|&wall| wall))
    }

    fn room_line(&mut self, line: Line) -> Result<(), ParseError> {
        self.load(line)?;
        if let Some(place) = [0, 4 * self.width].into_iter().find(|&place| self.bytes[place] != b'|') {
            return Err(self.unexpected(line, place, "the outer wall, |,"));
        }
        let y = (self.cells.len() / self.width) as u32;
        Size::new(self.width as u32, y + 1).map_err(|error| line.error(error))?;
        for x in 0..self.width {
            let (left, right) = (self.bytes[4 * x], self.bytes[4 * x + 4]);
            if (left != b'|') & (left != b' ') {
                return Err(self.unexpected(line, 4 * x, "| or a space"));
            }
            let sides = [(self.tops[x], Up), (left == b'|', Left), (right == b'|', Right)];
            self.cells.push(sides.iter().map(|&(wall, side)| u8::from(wall) * side.bit()).sum());
            for place in 4 * x + 1..4 * x + 4 {
                match self.bytes[place] {
                    b' ' | b'X' => {}
                    b'G' => self.goals.push(Room::new(x as u32, y)),
                    b'S' if self.start.is_none() => self.start = Some(Room::new(x as u32, y)),
                    b'S' => return Err(line.error("a second S: a maze has one start")),
                    _ => return Err(self.unexpected(line, place, "S, G, X or a space")),
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<MarkedMaze, Box<dyn std::error::Error>> {
        if self.cells.is_empty() {
            return Err("the drawing has a top wall, but no line of rooms that begins with | below it".into());
        }
        let size = Size::new(self.width as u32, (self.cells.len() / self.width) as u32)?;
        let marked = self.convention.mark(Maze::from_cells(size, self.cells));
        let start = self.start.unwrap_or(marked.start());
        Ok(marked.with_start(start)?.with_goals(self.goals)?)
    }
}
