//! Finding the lines that belong to one grid.

use super::walls;
use crate::Size;
use crate::formats::lines::{Line, Lines, Raggedness};
use crate::formats::{ParseError, marks, text};

/// The characters between the fields of a row.
const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

pub(super) struct Block<'a> {
    pub(super) rows: Vec<Line<'a>>,
    /// The first blank line between two of the rows.
    pub(super) skipped_blank: Option<usize>,
    has_start: bool,
    raggedness: Raggedness,
    /// Set if the rows differ so much in length that no more are taken.
    pub(super) too_ragged: Option<ParseError>,
}

/// Takes the rows of the grid that begins at the next line, if one does.
pub(super) fn take<'a>(lines: &mut Lines<'a>) -> Option<Block<'a>> {
    let mut ahead = lines.clone();
    let first = ahead.next()?;
    let is_row = match first.is_blank() {
        true => ahead.peek().is_some_and(|next| !is_title(next) && is_empty_row(first, next, next)),
        false if is_filler(first) => ahead.peek().is_some_and(|next| is_empty_row(first, next, next)),
        false => !is_title(first) && !is_empty_comment(first, &ahead),
    };
    if !is_row {
        return None;
    }
    let mut raggedness = Raggedness::default();
    let too_ragged = raggedness.add(first).err();
    let mut block = Block {
        rows: vec![first],
        skipped_blank: None,
        has_start: first.text.contains('S'),
        raggedness,
        too_ragged,
    };
    *lines = ahead;
    // One row past the limit is enough to refuse the grid.
    while block.rows.len() <= Size::MAX_SIDE as usize + 1
        && block.too_ragged.is_none()
        && block.take_row(lines)
    {}
    Some(block)
}

impl<'a> Block<'a> {
    /// Whether its shape alone shows that it is a grid, and not a comment.
    pub(super) fn is_regular(&self) -> bool {
        let middle = width(self.rows[self.rows.len() / 2]);
        middle >= 5 && self.rows.iter().filter(|&&row| width(row) == middle).count() >= 3
    }

    /// Whether it is a box with words in it and no walls.
    pub(super) fn is_banner(&self) -> bool {
        let [top, inside @ .., bottom] = &self.rows[..] else { return false };
        let Some(wall) = top.text.trim_start().chars().next() else { return false };
        let is_text = |row: &Line| !row.text.trim_start().trim_matches(wall).contains([wall, '|']);
        inside.iter().all(is_text)
            && inside.iter().any(|row| row.has_word() && row.text.trim_start().contains(' '))
            && [top, bottom].iter().all(|row| row.text.trim_start().chars().all(|tile| tile == wall))
    }

    /// Whether a blank line in it could be a row: spaces are floor, and no outer wall closes the rows.
    pub(super) fn may_have_open_row(&self) -> bool {
        !is_outer_wall(self.rows[0])
            && self.rows.iter().any(|row| row.text.contains("  ") || row.text.starts_with(' '))
    }

    fn take_row(&mut self, lines: &mut Lines<'a>) -> bool {
        let last = self.rows[self.rows.len() - 1];
        let mut ahead = lines.clone();
        let (mut blank, mut raggedness) = (None, self.raggedness);
        while let Some(line) =
            ahead.peek().filter(|&line| is_filler(line) && !is_empty_row(line, last, self.rows[0]))
        {
            if raggedness.add(line).is_err() {
                return false;
            }
            blank.get_or_insert(line.number);
            ahead.next();
        }
        let Some(line) = ahead.peek() else { return false };
        let continues = match blank {
            _ if !line.is_blank() && !self.fits(line, &ahead) => false,
            Some(_) => self.continues_after_blank(line, &ahead),
            None => !self.ends_at_double_wall(line, &ahead),
        };
        if continues {
            ahead.next();
            *lines = ahead;
            self.rows.push(line);
            self.too_ragged = raggedness.add(line).err();
            self.raggedness = raggedness;
            self.has_start |= line.text.contains('S');
            self.skipped_blank = self.skipped_blank.or(blank);
        }
        continues
    }

    /// Whether `line`, which `ahead` is at, can be a row below the last one.
    fn fits(&self, line: Line, ahead: &Lines) -> bool {
        let last = self.rows[self.rows.len() - 1];
        let is_comment_below =
            line.raw == "#" && self.rows.len() >= 3 && is_solid(last) && is_solid(self.rows[0]);
        if is_comment_below || is_ruler_beside(line, last) || is_ruler_beside(last, line) {
            return false;
        }
        if self.rows.len() == 1 && is_ruler(last) && text::reader_at(ahead).is_some() {
            return false;
        }
        if width(line) == width(last) && last.number + 1 == line.number {
            // Letters in a row can spell a word, and a row of numbers can look like another format.
            let is_framed =
                !line.text.contains(' ') && last.text.starts_with(|first| line.text.contains(first));
            let is_walled = |wall: char| {
                [line, last].iter().all(|row| row.text.starts_with(wall) && row.text.ends_with(wall))
            };
            let has_side_walls =
                last.text.starts_with(|first| walls::is_usual_wall(first) && is_walled(first));
            if is_framed || has_side_walls || last.is_numeric() && line.is_numeric() {
                return true;
            }
        }
        !is_title(line) && text::reader_at(ahead).is_none() && !self.is_header_boundary(line)
    }

    /// Whether the block so far is a header of numbers, or `line` is such a line below the grid.
    fn is_header_boundary(&self, line: Line) -> bool {
        let last = self.rows[self.rows.len() - 1];
        let differs =
            field_count(line) != field_count(last) || field_count(line) == 1 && width(line) != width(last);
        // With walls of 1 and spaces as floor, any row can look like a few numbers.
        let is_ones =
            |line: &Line| line.text.chars().all(|tile| tile == '1' || tile == ' ' || tile.is_alphabetic());
        let has_walls_of_one = is_ones(&line) && self.rows.iter().take(2).all(is_ones);
        differs
            && (self.rows.iter().take(4).all(|&row| is_numbers(row)) || is_numbers(line) && !has_walls_of_one)
    }

    fn continues_after_blank(&self, line: Line, ahead: &Lines) -> bool {
        let last = self.rows[self.rows.len() - 1];
        let is_same_width = width(line) == width(last)
            || line.raw.chars().count() == last.raw.chars().count()
            || field_count(line) > 1 && field_count(line) == field_count(last);
        // The exit of a bordered maze may have been trimmed from the end of a row.
        let is_unfinished = is_outer_wall(self.rows[0]) && !is_outer_wall(last);
        let is_between_walls = self.rows.len() >= 3 && is_outer_wall(last) && is_outer_wall(line);
        let has_second_start = self.has_start
            && ahead.clone().take_while(|row| !row.is_blank()).any(|row| row.text.contains('S'));
        let is_below_top = self.rows.len() == 1 && is_outer_wall(last) && !is_outer_wall(line);
        (is_same_width || is_unfinished || is_below_top) && !is_between_walls && !has_second_start
    }

    /// Whether the last row is the bottom wall of one maze, and `line` the top wall of the next.
    fn ends_at_double_wall(&self, line: Line, ahead: &Lines) -> bool {
        let [first, second, .., last] = self.rows[..] else { return false };
        let is_closed = |(above, below): (char, char)| {
            walls::is_usual_wall(above) || walls::is_usual_wall(below) || above == ','
        };
        if !last.text.chars().zip(line.text.chars()).all(is_closed) {
            return false;
        }
        // A row of rooms with many walls looks like an outer wall with spaces between its tiles.
        let are_outer_walls =
            [first, last, line].into_iter().all(is_outer_wall) && is_spaced(last) == is_spaced(first);
        let inside = [Some(second), Some(self.rows[self.rows.len() - 2]), ahead.clone().nth(1)];
        let are_walls_thin = || {
            inside
                .iter()
                .all(|row| row.is_some_and(|row| !row.is_blank() && !is_title(row) && !is_outer_wall(row)))
        };
        // With one mark above and one below, it is one maze that has no solution.
        let letters = || {
            self.rows
                .iter()
                .flat_map(|row| row.text.bytes())
                .filter(|&tile| tile != b'X' && marks::is_mark(tile))
        };
        are_outer_walls && are_walls_thin() && letters().take(2).count() != 1
    }
}

fn width(line: Line) -> usize {
    line.text.chars().count()
}

pub(super) fn fields(line: Line<'_>) -> impl Iterator<Item = &str> {
    line.text.split(SEPARATORS).filter(|field| !field.is_empty())
}

/// Counted up to 5, which is more than a header has.
fn field_count(line: Line) -> usize {
    line.head().split(SEPARATORS).filter(|field| !field.is_empty()).take(5).count()
}

/// A blank line, or the empty row of a spreadsheet.
fn is_filler(line: Line) -> bool {
    line.text.chars().all(|character| SEPARATORS.contains(&character))
}

/// Whether `line` is a lone `#` above a comment or above the top wall of a maze.
fn is_empty_comment(line: Line, following: &Lines) -> bool {
    line.raw == "#" && following.peek().is_none_or(|next| is_title(next) || is_solid(next) && width(next) > 1)
}

/// Whether a line of spaces or of empty fields is a row of floor tiles next to `neighbour`, in the grid
/// whose first row is `top`.
fn is_empty_row(line: Line, neighbour: Line, top: Line) -> bool {
    let has_empty_tiles = match line.text.chars().next() {
        None => {
            neighbour.raw.contains(' ')
                && !neighbour.is_numeric()
                && line.raw.len() == neighbour.raw.chars().count()
        }
        Some(separator) => neighbour.text.split(separator).any(str::is_empty) && !is_filler(neighbour),
    };
    let is_wall =
        |row: Line| !row.raw.starts_with(SEPARATORS) && !row.raw.ends_with(SEPARATORS) && is_outer_wall(row);
    has_empty_tiles && !(is_wall(top) && is_wall(neighbour))
}

/// A few numbers that are not tiles, such as the size of the grid or the place of the start.
fn is_numbers(line: Line) -> bool {
    let numbers: Option<Vec<u16>> = fields(line).take(5).map(|field| field.parse().ok()).collect();
    match numbers.as_deref() {
        _ if line.text.starts_with(' ') || line.text.contains("  ") => false,
        Some([_]) => width(line) <= 2 || !line.text.bytes().all(|byte| b"01 ".contains(&byte)),
        Some([_, _]) => true,
        Some(more @ ([_, _, _] | [_, _, _, _])) => more.iter().any(|&number| number > 1),
        _ => false,
    }
}

/// Whether `line` only underlines a title or fences the grid to which `row` belongs.
fn is_ruler_beside(line: Line, row: Line) -> bool {
    is_ruler(line) && line.text.ends_with(|last| !row.text.contains(last))
}

fn is_ruler(line: Line) -> bool {
    let mut characters = line.text.trim_start().chars();
    characters.next().is_some_and(|first| "=-_~`".contains(first) && characters.all(|other| other == first))
}

/// Whether every tile of the line is a wall.
fn is_solid(line: Line) -> bool {
    let mut tiles = line.text.trim_start().chars().filter(|character| !",;\t".contains(*character));
    tiles.next().is_some_and(|first| walls::is_usual_wall(first) && tiles.all(|tile| tile == first))
}

fn is_spaced(line: Line) -> bool {
    line.text.trim_start().chars().skip(1).step_by(2).all(|character| character == ' ')
}

/// Whether the line is a wall with few gaps.
pub(crate) fn is_outer_wall(line: Line) -> bool {
    let text = line.text.trim_start();
    let Some(wall) = text.chars().find(|&character| walls::is_usual_wall(character)) else { return false };
    let tiles = text
        .chars()
        .step_by(if is_spaced(line) { 2 } else { 1 })
        .filter(|&character| !",;\t".contains(character));
    let (walls, count) =
        tiles.fold((0, 0), |(walls, count), tile| (walls + usize::from(tile == wall), count + 1));
    count >= 3 && 5 * walls >= 4 * count
}

fn is_title(line: Line) -> bool {
    let text = line.head().trim_start();
    let is_short_comment = text.starts_with("# ") && text.ends_with(|last: char| last.is_ascii_digit());
    // A word in one field does not make a title of a row of CSV.
    let fields: Vec<&str> = text.split([',', ';', '\t']).collect();
    let is_csv_row = fields.len() >= 3
        && fields.iter().filter(|field| field.trim().len() == 1).count() + 1 >= fields.len();
    line.has_word() && !is_csv_row || is_short_comment
}
