//! Reading the walls and the marks of a drawing.

use super::block::{self, Block};
use super::glyph::{Glyph, glyphs};
use super::lattice::{self, Pitch};
use super::micromouse;
use crate::Direction::{Down, Left, Right, Up};
use crate::formats::lines::{Line, Lines};
use crate::formats::marks::Marks;
use crate::formats::text::TextReader;
use crate::formats::{LoadedMaze, ParseError, Reader, border, shifted};
use crate::marked::Convention;
use crate::{Maze, Room, Size};

pub(crate) const READER: TextReader = TextReader { begins: block::begins, read };

fn read(lines: &mut Lines, options: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let block = block::take(lines)?;
    if block.is_banner() {
        return Ok(Vec::new());
    }
    let mut scanner = Scanner::new(&block, lattice::measure(&block))?;
    scanner.scan()?;
    let Scanner { size, mut cells, mut marks, second_start, pitch, .. } = scanner;
    if let Some(error) = second_start.filter(|_| marks.has_only_ends()) {
        return Err(error);
    }
    let gaps = border::close_gaps(size, &mut cells);
    let maze = Maze::from_cells(size, cells);
    if let Some(line) = shifted_line(&block, pitch, &maze) {
        return Err(shifted::error(line));
    }

    let has_plus_posts = block.corner.0 == b'+';
    let is_micromouse = block.corner.0 == b'O'
        || has_plus_posts && (options.is_map_file || micromouse::follows_contest_rules(&maze));
    let convention = if is_micromouse { Convention::Micromouse } else { Convention::CornerToCorner };
    if marks.rooms("S").is_empty() {
        marks.remove_route(convention.start(size), &convention.goals(size));
    }
    let mut ends = marks.into_ends(size, gaps);
    ends.convention = convention;
    if has_plus_posts && ends.goals.is_none() && ends.gaps.is_empty() {
        if is_micromouse {
            ends.notes
                .push("this is read as a micromouse maze: if it is not one, add --ends corners".to_owned());
        } else if micromouse::could_be_one(&maze) {
            ends.notes.push("if this is a micromouse maze, add --ends micromouse".to_owned());
        }
    }
    let format = if is_micromouse { "wall drawing of a micromouse maze" } else { "wall drawing" };
    Ok(vec![ends.apply(maze, Some(block.lines[0].number), format)?])
}

/// A short line of rooms that belongs at the right wall, and not at the left one.
fn shifted_line(block: &Block, pitch: Pitch, maze: &Maze) -> Option<usize> {
    let length = |text: &str| text.chars().count();
    let keeps_spaces = || {
        block.lines.iter().any(|line| length(line.text) <= block.right && length(line.raw) == block.right + 1)
    };
    let is_short = |line: &Line| {
        let is_wall = |glyph: Option<Glyph>| glyph.is_some_and(Glyph::is_vertical);
        is_wall(glyphs(line.raw).next())
            && is_wall(glyphs(line.raw).next_back())
            && length(line.raw) <= block.right
    };
    let short =
        block.lines.iter().enumerate().filter(|(index, line)| index % pitch.lines == 1 && is_short(line));
    for (index, line) in short.take(shifted::MAX_ROWS) {
        let (y, shift) =
            ((index / pitch.lines) as u32, ((block.right + 1 - length(line.raw)) / pitch.columns) as u32);
        let moved = || {
            let mut moved = maze.clone();
            for room in (1..maze.size().width()).map(|x| Room::new(x, y)) {
                if room.x.checked_sub(shift).is_some_and(|x| maze.walls(Room::new(x, y)).has(Left)) {
                    moved.close(room, Left);
                } else {
                    moved.open(room, Left);
                }
            }
            moved
        };
        if shifted::is_better_moved(maze, keeps_spaces(), moved) {
            return Some(line.number);
        }
    }
    None
}

/// Goes through a drawing line by line.
struct Scanner<'a> {
    block: &'a Block<'a>,
    pitch: Pitch,
    size: Size,
    /// The index of the current line in the block, and its glyphs.
    index: usize,
    glyphs: Vec<Glyph>,
    /// The same as characters, if some are not ASCII.
    characters: Vec<char>,
    /// The [`Walls::bits`](crate::Walls::bits) of each room.
    cells: Vec<u8>,
    marks: Marks,
    second_start: Option<ParseError>,
}

impl<'a> Scanner<'a> {
    fn new(block: &'a Block<'a>, pitch: Pitch) -> Result<Self, ParseError> {
        let (width, height) = (block.right - block.left, block.lines.len() - 1);
        let (top, bottom) = (block.lines[0], block.lines[height]);
        if !width.is_multiple_of(pitch.columns) {
            return Err(bottom.error("the top and the bottom wall of the drawing differ in length"));
        }
        let rooms = |length: usize, pitch: usize| u32::try_from(length.div_ceil(pitch)).unwrap_or(u32::MAX);
        let size = Size::new(rooms(width, pitch.columns), rooms(height, pitch.lines))
            .map_err(|error| top.error(error))?;
        let cells = vec![0; size.area()];
        Ok(Self {
            block,
            pitch,
            size,
            index: 0,
            glyphs: Vec::new(),
            cells,
            characters: Vec::new(),
            marks: Marks::default(),
            second_start: None,
        })
    }

    fn scan(&mut self) -> Result<(), ParseError> {
        for index in 0..self.block.lines.len() {
            self.index = index;
            self.check_length()?;
            lattice::load(self.block, index, &mut self.glyphs);
            let text = self.block.lines[index].text;
            self.characters.clear();
            if !text.is_ascii() {
                self.characters.extend(text.chars().skip(self.block.left));
            }
            let y = index / self.pitch.lines;
            match index % self.pitch.lines {
                0 => self.scan_wall_line(y)?,
                line_in_row => self.scan_room_line(y, line_in_row == 1)?,
            }
        }
        if !self.index.is_multiple_of(self.pitch.lines) {
            return Err(self.error("expected a line of rooms above this line of walls"));
        }
        let width = self.size.width() as usize;
        let open =
            self.cells[self.cells.len() - width..].iter().filter(|&&cell| cell & Down.bit() == 0).count();
        if open > 1 && 2 * open > width || open > 2 && 4 * open > width {
            return Err(self.error("the outer wall is open at the bottom, or the drawing is cut short"));
        }
        Ok(())
    }

    fn error(&self, cause: impl std::fmt::Display) -> ParseError {
        self.block.lines[self.index].error(cause)
    }

    fn unexpected(&self, column: usize, expected: &str) -> ParseError {
        let column = self.block.left + column;
        let found = self.block.lines[self.index].text.chars().nth(column).unwrap_or(' ');
        self.error(format!("expected {expected} in column {}, found {found:?}", column + 1))
    }

    /// A line may end early at a gap, and a label may follow it. Its last wall must not be out of place.
    fn check_length(&self) -> Result<(), ParseError> {
        let text = self.block.lines[self.index].text;
        let is_wall = |glyph: Glyph| glyph.is_vertical() || glyph.is_box_post() || glyph.0 == b'+';
        let Some(from_end) = glyphs(text).rev().position(is_wall) else { return Ok(()) };
        let last = text.chars().count() - 1 - from_end;
        let is_in_place =
            last.checked_sub(self.block.left).is_some_and(|column| column.is_multiple_of(self.pitch.columns));
        if last <= self.block.right && (is_in_place || from_end > 0) {
            return Ok(());
        }
        let (found, expected) =
            ((last + 1).saturating_sub(self.block.left), self.block.right + 1 - self.block.left);
        Err(self.error(format!("the line is {found} characters wide, but the top wall is {expected}")))
    }

    /// Reads the line above the rooms of row `y`, which may be the row after the last.
    fn scan_wall_line(&mut self, y: usize) -> Result<(), ParseError> {
        let (width, height, pitch) =
            (self.size.width() as usize, self.size.height() as usize, self.pitch.columns);
        if !self.block.corner.is_box()
            && self.glyphs.iter().all(|glyph| !glyph.is_post() && !glyph.is_horizontal())
        {
            self.check_line_without_walls()?;
        }
        for x in 0..width {
            let (post, between) = (self.glyphs[x * pitch], &self.glyphs[x * pitch + 1..(x + 1) * pitch]);
            let is_wall = between.first().map_or(post.reaches(Right), |glyph| glyph.is_horizontal());
            if let Some(stray) = between.iter().position(|glyph| glyph.is_horizontal() != is_wall) {
                return Err(self.unexpected(x * pitch + 1 + stray, "a whole wall or a whole gap"));
            }
            if y > 0 {
                self.cells[(y - 1) * width + x] |= u8::from(is_wall) * Down.bit();
            }
            if y < height {
                self.cells[y * width + x] |= u8::from(is_wall) * Up.bit();
            }
            let is_outer_gap = (y == 0 || y == height) && !is_wall;
            if is_outer_gap || self.pitch.lines == 1 && !is_wall {
                self.scan_label(x * pitch + 1..(x + 1) * pitch, x, y.min(height - 1));
            }
        }
        if self.pitch.lines == 1 && y < height {
            self.set_side_walls(y, |glyph| glyph.reaches(Down));
        }
        Ok(())
    }

    /// A line of walls without posts continues the walls above it. Otherwise it is a line of rooms, and
    /// the line of walls is missing.
    fn check_line_without_walls(&self) -> Result<(), ParseError> {
        let mut above = Vec::new();
        lattice::load(self.block, self.index.saturating_sub(1), &mut above);
        let is_continued =
            above.iter().zip(&self.glyphs).all(|(above, here)| above.is_vertical() == here.is_vertical());
        if is_continued {
            Ok(())
        } else {
            Err(self.unexpected(0, "a line of walls, which begins with + or o,"))
        }
    }

    fn scan_room_line(&mut self, y: usize, is_first_of_row: bool) -> Result<(), ParseError> {
        let (width, pitch) = (self.size.width() as usize, self.pitch.columns);
        let is_misplaced = |glyph: &Glyph| glyph.0 == b'+' || glyph.is_box_post();
        if let Some(x) = self.glyphs.iter().step_by(pitch).position(is_misplaced) {
            return Err(self.unexpected(x * pitch, "a line of rooms, with | or a space"));
        }
        if is_first_of_row {
            self.set_side_walls(y, Glyph::is_vertical);
        } else {
            let has_left_wall = |x: usize| self.cells[y * width + x] & Left.bit() != 0;
            if (0..width).any(|x| has_left_wall(x) != self.glyphs[x * pitch].is_vertical()) {
                return Err(self.unexpected(0, "a line of walls, which begins with + or o,"));
            }
        }
        let has_text = self.glyphs.iter().fold(false, |found, glyph| found | !matches!(glyph.0, b' ' | b'|'));
        for x in (0..width).filter(|_| has_text) {
            // A mark may also stand in a gap of the outer wall.
            let first = x * pitch + usize::from(x > 0 || self.glyphs[0].is_vertical());
            let is_open_right = x == width - 1 && !self.glyphs[width * pitch].is_vertical();
            self.scan_label(first..(x + 1) * pitch + usize::from(is_open_right), x, y);
        }
        Ok(())
    }

    fn set_side_walls(&mut self, y: usize, is_wall: impl Fn(Glyph) -> bool) {
        let (width, pitch) = (self.size.width() as usize, self.pitch.columns);
        for (x, cell) in self.cells[y * width..][..width].iter_mut().enumerate() {
            *cell |= u8::from(is_wall(self.glyphs[x * pitch])) * Left.bit();
            *cell |= u8::from(is_wall(self.glyphs[(x + 1) * pitch])) * Right.bit();
        }
    }

    /// Notes what a room holds. A label such as `B2` is one mark, but `SG` is two, and `SS` is `S`.
    fn scan_label(&mut self, columns: std::ops::Range<usize>, x: usize, y: usize) {
        // Strokes in a room are a drawn path.
        let is_label =
            |&column: &usize| !self.glyphs[column].is_box() && !b" -|+".contains(&self.glyphs[column].0);
        let character = |column: usize| {
            self.characters.get(column).map_or(self.glyphs[column].0.into(), char::to_ascii_uppercase)
        };
        let mut label: Vec<char> = columns.filter(is_label).map(character).collect();
        if label.iter().any(char::is_ascii_alphanumeric) {
            label.retain(char::is_ascii_alphanumeric);
        }
        if !label.iter().any(char::is_ascii_digit) {
            label.dedup();
        }
        let is_several = label.iter().all(|&letter| "SGX".contains(letter));
        for name in label.chunks(if is_several { 1 } else { label.len() }).map(String::from_iter) {
            self.marks.add_all(&name, [Room::new(x as u32, y as u32)]);
            if name == "S" && self.marks.rooms("S").len() > 1 && self.second_start.is_none() {
                self.second_start = Some(self.error("a second S: a maze has one start"));
            }
        }
    }
}
