//! Finding the lines that belong to one drawing.

use super::glyph::{Glyph, glyphs};
use crate::Direction::{Down, Up};
use crate::formats::ParseError;
use crate::formats::lines::{Line, Lines, Raggedness};

/// No room is drawn taller than this.
const MAX_BLANK_LINES: usize = 10;

/// The lines of one drawing, from its top wall to its bottom wall.
pub(super) struct Block<'a> {
    pub(super) lines: Vec<Line<'a>>,
    /// The first character of the top wall: `+`, `o`, `.` or a box character.
    pub(super) corner: Glyph,
    /// The columns of the left and the right outer wall, counted in characters.
    pub(super) left: usize,
    pub(super) right: usize,
    raggedness: Raggedness,
}

/// Whether the line is a row of posts and walls. A gap in it may hold a mark or an arrow.
pub(crate) fn is_wall_line(line: Line) -> bool {
    let head: Vec<Glyph> = glyphs(line.head().trim_start()).collect();
    let Some(&first) = head.first().filter(|first| first.is_post() || first.is_box()) else { return false };
    let is_wall_part =
        |glyph: &Glyph| glyph.is_post() || glyph.is_box() || matches!(glyph.0, b'-' | b'=' | b'|' | b' ');
    if head.len() < 3 && !first.is_box() || head.iter().filter(|glyph| !is_wall_part(glyph)).count() > 2 {
        return false;
    }
    if first.is_box() {
        return head.iter().any(|glyph| glyph.is_box_post());
    }
    let posts = head.iter().filter(|glyph| glyph.is_post()).count();
    let has_adjacent_posts = head.array_windows().any(|[one, next]| *one == first && *next == first);
    let has_wall = head.iter().any(|glyph| glyph.is_horizontal());
    let is_open_top =
        first.0 == b'+' && posts == 2 && head[head.len() - 1] == first && head[1] == Glyph::SPACE;
    (has_wall || is_open_top) && !has_adjacent_posts && (posts >= 2 || line.head().len() < line.text.len())
}

/// Whether a drawing begins at the next line, or one that has lost its top wall.
pub(super) fn begins(lines: &Lines) -> bool {
    let mut lines = lines.clone();
    let Some(first) = lines.next() else { return false };
    let corner = first_glyph(first);
    if is_wall_line(first) {
        // Dots and dashes can be tiles too.
        let is_unmistakable =
            corner.0 == b'+' || corner.is_box() || corner.0 == b'O' && first.text.contains("--");
        return is_unmistakable || lines.next_row_if(|line| line.text.contains('|')).is_some();
    }
    corner.0 == b'|' && lines.next_row_if(is_wall_line).is_some()
}

fn first_glyph(line: Line) -> Glyph {
    glyphs(line.text.trim_start()).next().unwrap_or(Glyph::SPACE)
}

pub(super) fn take<'a>(lines: &mut Lines<'a>) -> Result<Block<'a>, ParseError> {
    let top = lines.next().expect("the first line was recognised");
    if !is_wall_line(top) {
        return Err(top.error("a line of rooms needs a line of walls above it, such as +---+---+"));
    }
    let (left, right) = extent(top);
    let mut block =
        Block { lines: Vec::new(), corner: first_glyph(top), left, right, raggedness: Raggedness::default() };
    block.push(top)?;
    if block.corner.is_box() {
        block.take_box_lines(lines)?;
    } else {
        block.take_plain_lines(lines)?;
    }
    let bottom = block.last();
    if block.lines.len() == 1 {
        return Err(top.error("the drawing has a top wall, but no line of rooms below it"));
    }
    if !block.has_posts(bottom) {
        return Err(bottom.error("the drawing ends without its bottom wall"));
    }
    // A gap at a corner can make the top wall shorter than the drawing.
    let (left, right) = extent(bottom);
    block.left = block.left.min(left);
    block.right = block.right.max(right);
    Ok(block)
}

/// The columns of the first and the last character that can be part of a wall.
fn extent(line: Line) -> (usize, usize) {
    let is_wall_part = |glyph: Glyph| glyph.is_post() || glyph.is_box() || glyph.is_horizontal();
    let last = line.text.chars().count().saturating_sub(1);
    let from_left = glyphs(line.text).position(is_wall_part).unwrap_or(0);
    (from_left, last - glyphs(line.text).rev().position(is_wall_part).unwrap_or(0))
}

fn glyph_at(line: Line, column: usize) -> Glyph {
    if line.text.is_ascii() {
        line.text.as_bytes().get(column).map_or(Glyph::SPACE, |&byte| Glyph::new(byte.into()))
    } else {
        glyphs(line.text).nth(column).unwrap_or(Glyph::SPACE)
    }
}

impl<'a> Block<'a> {
    fn push(&mut self, line: Line<'a>) -> Result<(), ParseError> {
        self.lines.push(line);
        self.raggedness.add(line)
    }

    fn last(&self) -> Line<'a> {
        self.lines[self.lines.len() - 1]
    }

    /// Whether it is a box of one room with words in it.
    pub(super) fn is_banner(&self) -> bool {
        let [top, inside @ .., _] = &self.lines[..] else { return false };
        let count =
            |line: &Line, test: fn(Glyph) -> bool| glyphs(line.text).filter(|&glyph| test(glyph)).count();
        count(top, Glyph::is_post) == 2
            && inside.iter().all(|line| !self.has_posts(*line) && count(line, Glyph::is_vertical) == 2)
            && inside.iter().any(|line| line.has_word())
    }

    /// Whether the line has a post in the outer wall.
    pub(super) fn has_posts(&self, line: Line) -> bool {
        if self.corner.is_box() {
            return glyphs(line.text).any(Glyph::is_box_post);
        }
        let is_post = |glyph: Glyph| glyph.is_post() && (glyph == self.corner || self.corner.0 == b'.');
        is_post(glyph_at(line, self.left)) && !glyph_at(line, self.right).is_vertical()
            || is_post(glyph_at(line, self.right)) && is_wall_line(line)
            || glyph_at(line, self.left).0 == b'+'
    }

    fn has_side_wall(&self, line: Line) -> bool {
        let is_wall = |column: usize| glyph_at(line, column).is_vertical();
        is_wall(self.left)
            || is_wall(self.right)
            || first_glyph(line).is_vertical() && line.text.chars().count() > self.right
    }

    /// Whether the last line is the bottom wall, and the line of walls `next` the top of another drawing.
    fn ends_before(&self, next: Line) -> bool {
        let count =
            |line: Line, test: fn(&Glyph) -> bool| glyphs(line.text.trim_start()).filter(test).count();
        let is_outer = |line: Line| {
            count(line, |glyph| glyph.is_horizontal()) >= count(line, |&glyph| glyph == Glyph::SPACE)
        };
        let gaps = |line: Line| line.text.split_whitespace().count().saturating_sub(1);
        let last = self.last();
        self.lines.len() > 1
            && (gaps(last) == 0 || is_outer(last) && is_outer(next) && gaps(last) + gaps(next) <= 3)
    }

    fn take_plain_lines(&mut self, lines: &mut Lines<'a>) -> Result<(), ParseError> {
        loop {
            let (last, mut ahead) = (self.last(), lines.clone());
            let Some(line) = ahead.next_row_if(|_| true) else { return Ok(()) };
            let follows_blank = line.number > last.number + 1;
            match (
                self.has_posts(last),
                self.has_posts(line) || is_wall_line(line) && !self.has_side_wall(line),
            ) {
                (true, true) if self.ends_before(line) => return Ok(()),
                (true, true) if follows_blank => self.add_blank_row(line.number)?,
                (true, true) => return Err(line.error("expected a line of rooms between two lines of walls")),
                (_, false) if !self.has_side_wall(line) && !self.is_open_row(line, &ahead) => return Ok(()),
                _ => {}
            }
            self.push(line)?;
            *lines = ahead;
        }
    }

    /// A row that is open at both ends and has no walls inside is drawn as blank lines, up to line `end`.
    fn add_blank_row(&mut self, end: usize) -> Result<(), ParseError> {
        let is_double_spaced =
            self.lines.get(1).is_some_and(|second| second.number > self.lines[0].number + 1);
        let mut numbers =
            (self.last().number + 1..end).take(if is_double_spaced { 1 } else { MAX_BLANK_LINES });
        numbers.try_for_each(|number| self.push(Line { number, text: "", raw: "" }))
    }

    /// Whether a line without outer walls is a row of rooms, and not a caption.
    fn is_open_row(&self, line: Line, following: &Lines) -> bool {
        let last = self.last();
        let is_closed_above =
            self.lines.len() > 1 && self.has_posts(last) && !last.text.trim_start().contains(' ');
        let is_wall_below =
            following.peek().is_some_and(|next| self.has_posts(next) || next.text.contains('|'));
        !is_closed_above
            && is_wall_below
            && !line.has_word()
            && (line.text.contains('|') || line.text.starts_with(' '))
    }

    /// The strokes of box characters show where a drawing ends: nothing leads down from its bottom wall.
    fn take_box_lines(&mut self, lines: &mut Lines<'a>) -> Result<(), ParseError> {
        let reaches = |line: Line, side| glyphs(line.text).any(|glyph| glyph.reaches(side));
        loop {
            let (last, mut ahead) = (self.last(), lines.clone());
            let Some(line) = ahead.next_row_if(|line| glyphs(line.text).any(Glyph::is_box)) else {
                return Ok(());
            };
            let is_compact = self.lines.get(1).is_some_and(|&second| self.has_posts(second));
            let are_both_walls = self.has_posts(last) && self.has_posts(line);
            let is_bottom = self.lines.len() > 1 && self.has_posts(last) && !reaches(last, Down);
            let follows_blank = line.number > last.number + 1;
            if are_both_walls
                && follows_blank
                && !is_compact
                && self.lines.len() > 1
                && !self.ends_before(line)
            {
                self.add_blank_row(line.number)?;
            } else if is_bottom && (!are_both_walls || follows_blank || self.ends_before(line))
                || is_wall_line(line) && !reaches(line, Up) && self.ends_before(line)
            {
                return Ok(());
            }
            self.push(line)?;
            *lines = ahead;
        }
    }
}
