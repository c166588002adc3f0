//! Notes, arrows and letters beside the outer wall of a tile grid. As tiles, they would open a way around it.

use super::Edits;
use crate::formats::lines::{Line, Lines};
use crate::formats::{ParseError, grid, marks};

/// Cuts the margins off each walled grid that has text in them. Also returns the first line with such text.
pub(super) fn remove(text: &str) -> Result<(Edits, Option<usize>), ParseError> {
    let (mut edits, mut first, mut lines) = (Edits::new(), None, Lines::new(text));
    let mut lengths_above = [0; 2];
    while let Some(line) = lines.next() {
        // A line as long as the two above it is inside a grid, so it is no top wall.
        let is_inside = lengths_above == [line.text.len(); 2];
        lengths_above = [lengths_above[1], line.text.len()];
        let Some(frame) = (!is_inside).then(|| Frame::below(line)).flatten() else { continue };
        let rows = frame.take_rows(line, &mut lines);
        let Some(rows) = frame.enclosed(&rows) else { continue };
        frame.check_unbroken(rows)?;
        let noted = rows.iter().find(|row| row.margins.iter().any(|margin| !margin.is_empty()));
        if let Some(noted) = noted.filter(|_| rows.iter().all(|row| frame.has_only_notes(row))) {
            first.get_or_insert(noted.line.number);
            edits.extend(frame.without_margins(rows));
        }
    }
    Ok((edits, first))
}

/// The symbol of an outer wall, and the columns that it encloses.
struct Frame {
    wall: char,
    left: usize,
    width: usize,
}

/// A line that is cut at the sides of a [`Frame`]. Each pair holds the left side and then the right one.
struct Row<'a> {
    line: Line<'a>,
    inside: &'a str,
    /// Empty if blank.
    margins: [&'a str; 2],
    has_wall: [bool; 2],
}

impl Frame {
    /// The frame of which this line may be the top wall.
    fn below(top: Line) -> Option<Self> {
        let head: Vec<char> = top.head().chars().collect();
        // A drawing with + or box characters has a reader that knows its outline.
        let can_be_wall = |symbol: char| {
            !grid::is_usual_floor(symbol.encode_utf8(&mut [0; 4])) && !matches!(symbol, '+' | '=' | '─'..='╿')
        };
        let &[wall, ..] = head.array_windows().find(|&&[one, between, next]| {
            one == next && (between == one || between == '-' || between == '=') && can_be_wall(one)
        })?;
        let first = top.text.find(wall)?;
        let last = first + without_note(&top.text[first..], wall).rfind(wall)?;
        let (left, width) = (top.text[..first].chars().count(), top.text[first..last].chars().count() + 1);
        Some(Self { wall, left, width }).filter(|frame| width >= 5 && frame.is_solid(&frame.cut(top)))
    }

    fn cut<'a>(&self, line: Line<'a>) -> Row<'a> {
        let (before, rest) = split_at_column(line.text, self.left);
        let (inside, after) = split_at_column(rest, self.width);
        let is_wall = |tile: char| tile == self.wall || tile == '|' || tile == '!';
        let is_whole = || !after.is_empty() || inside.chars().count() == self.width;
        let has_wall = [inside.starts_with(is_wall), inside.ends_with(is_wall) && is_whole()];
        Row { line, inside, margins: [before.trim_start(), after], has_wall }
    }

    fn open_tiles(&self, row: &Row) -> usize {
        self.width
            - row.inside.chars().filter(|&tile| tile == self.wall || tile == '-' || tile == '=').count()
    }

    fn is_solid(&self, row: &Row) -> bool {
        row.has_wall == [true; 2] && 10 * self.open_tiles(row) <= 3 * self.width
    }

    /// Whether it is a wall with no more than an entrance and an exit.
    fn is_closed(&self, row: &Row) -> bool {
        self.is_solid(row) && self.open_tiles(row) <= 2
    }

    /// The top wall and the lines below it that have a side wall. One line between them may have none.
    fn take_rows<'a>(&self, top: Line<'a>, lines: &mut Lines<'a>) -> Vec<Row<'a>> {
        let mut rows = vec![self.cut(top)];
        while let Some(row) = lines.peek().map(|line| self.cut(line)) {
            let last = &rows[rows.len() - 1];
            let is_open = |row: &Row| row.has_wall == [false; 2];
            let goes_on = || lines.clone().nth(1).is_some_and(|next| !is_open(&self.cut(next)));
            if is_open(&row)
                && (row.line.is_blank() && rows.len() == 1
                    || rows.len() > 1 && self.is_closed(last)
                    || !goes_on())
            {
                break;
            }
            rows.push(row);
            lines.next();
        }
        rows
    }

    /// The rows down to the bottom wall, if most of them have side walls and no such row follows.
    fn enclosed<'r, 'a>(&self, rows: &'r [Row<'a>]) -> Option<&'r [Row<'a>]> {
        let bottom = rows.iter().rposition(|row| row.has_wall == [true; 2])?;
        let rows = &rows[..=bottom];
        let is_walled =
            |side: usize| 5 * rows.iter().filter(|row| row.has_wall[side]).count() >= 3 * rows.len();
        (bottom >= 2 && self.is_solid(&rows[bottom]) && is_walled(0) && is_walled(1)).then_some(rows)
    }

    /// A line of words would cut the maze into two that are both wrong.
    fn check_unbroken(&self, rows: &[Row]) -> Result<(), ParseError> {
        for [above, row, below] in rows.array_windows() {
            let is_text =
                || !row.inside.contains(self.wall) && Line { text: row.inside, ..row.line }.has_word();
            if row.has_wall == [false; 2] && is_text() && !self.is_closed(above) && !self.is_closed(below) {
                return Err(row.line.error("this line does not fit the grid around it: remove it"));
            }
        }
        Ok(())
    }

    /// Whether the margins can't be a part of the maze, as they are in one of another shape.
    fn has_only_notes(&self, row: &Row) -> bool {
        let is_apart = [row.margins[0].ends_with(' '), row.margins[1].starts_with(' ')];
        (0..2).filter(|&side| !row.margins[side].is_empty()).all(|side| {
            let text = row.margins[side].trim();
            let is_mark = matches!(text.as_bytes(), &[letter] if marks::is_mark(letter));
            let has_tiles = text.contains(self.wall) && !Line { text, ..row.line }.has_word();
            !has_tiles && (!row.has_wall[side] || is_apart[side] && !is_mark)
        })
    }

    /// A sign beside a gap moves into that gap, unless the grid has marks of its own.
    fn without_margins(&self, rows: &[Row]) -> Edits {
        let is_mark = |tile: char| tile != self.wall && tile != '0' && tile.is_alphanumeric();
        let has_marks = rows.iter().any(|row| row.inside.contains(is_mark));
        let sign = |row: &Row, side: usize| {
            // What stands beside the top wall too, such as the > of a quotation, is no sign.
            let is_at_gap = !row.has_wall[side] && rows[0].margins[side].trim() != row.margins[side].trim();
            is_at_gap.then(|| mark_for(row.margins[side].trim(), side, has_marks)).flatten()
        };
        let signs: Vec<[Option<char>; 2]> = rows.iter().map(|row| [sign(row, 0), sign(row, 1)]).collect();
        let has_one_start = signs.as_flattened().iter().filter(|&&sign| sign == Some('S')).count() <= 1;
        let mut edits = Edits::new();
        for (row, signs) in rows.iter().zip(signs) {
            let mut tiles: Vec<char> = row.inside.chars().collect();
            for (sign, column) in signs.into_iter().zip([0, self.width - 1]) {
                if let Some(sign) = sign.filter(|_| has_one_start) {
                    tiles.resize(self.width, ' ');
                    tiles[column] = sign;
                }
            }
            edits.push((row.line.number, String::from_iter(tiles)));
        }
        edits
    }
}

/// A top wall without a note after it, which may name the `wall`. A note begins after two spaces.
fn without_note(top: &str, wall: char) -> &str {
    let is_note = |part: &str| {
        let mut symbols = part.trim_start().chars();
        symbols.next().is_some_and(|first| first != wall)
            || symbols.next() == Some(' ') && part.contains(char::is_alphabetic)
    };
    let mut parts = top.split_inclusive("  ");
    let first = parts.next().map_or(0, str::len);
    &top[..first + parts.take_while(|part| !is_note(part)).map(str::len).sum::<usize>()]
}

/// The mark that a text beside a gap stands for. `side` is 0 on the left, and 1 on the right.
fn mark_for(text: &str, side: usize, has_marks: bool) -> Option<char> {
    let mut words = text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
    if let (Some(word), None) = (words.clone().next(), words.clone().nth(1))
        && let &[letter] = word.as_bytes()
        && marks::is_mark(letter)
    {
        return Some(letter.into());
    }
    let by_arrow = match (text.contains(['>', '→']), text.contains(['<', '←'])) {
        (true, false) => Some(['S', 'E'][side]),
        (false, true) => Some(['E', 'S'][side]),
        _ => None,
    };
    let has_words = words.clone().next().is_some();
    if has_words { words.find_map(marks::letter_for_word) } else { by_arrow }.filter(|_| !has_marks)
}

fn split_at_column(text: &str, column: usize) -> (&str, &str) {
    let byte = match text.get(..column) {
        Some(before) if before.is_ascii() => column,
        _ if text.chars().count() <= column => text.len(),
        _ => text.char_indices().nth(column).map_or(text.len(), |(byte, _)| byte),
    };
    text.split_at(byte)
}
