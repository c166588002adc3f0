//! Telling the rows of a grid from the lines above and below it, such as its size or a list of numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use super::block::fields;
use crate::formats::lines::Line;
use crate::formats::{ParseError, marks};

/// So many lines from the middle show what the rows are like.
const SAMPLE_ROWS: usize = 20;

/// What the rows in the middle of a block are like.
struct Pattern {
    /// The characters that occur several times, without the space.
    symbols: Vec<char>,
    floor: Option<char>,
    has_space_floor: bool,
    width: usize,
}

/// The lines that are rows. A line between two rows that does not fit them is an error.
pub(super) fn rows_among(lines: &[Line]) -> Result<Range<usize>, ParseError> {
    let Some(pattern) = Pattern::of(lines) else { return Ok(0..lines.len()) };
    let walled = pattern.top_and_bottom_wall(lines);
    let is_row = |index: &usize| match walled {
        Some((top, bottom)) => (top..=bottom).contains(index),
        None => !pattern.is_foreign(lines[*index]),
    };
    let (Some(first), Some(last)) = ((0..lines.len()).find(is_row), (0..lines.len()).rfind(is_row)) else {
        return Ok(0..lines.len());
    };
    match lines[first..=last].iter().find(|&&line| pattern.has_space_floor && pattern.is_foreign(line)) {
        Some(line) => {
            Err(line
                .error("this line does not fit the grid around it: remove it, or put blank lines around it"))
        }
        None => Ok(first..last + 1),
    }
}

/// Whether the first line gives the size of the rows below it, though it has as many numbers as they have.
pub(super) fn begins_with_size(lines: &[Line]) -> bool {
    const MAX_NUMBERS: usize = 6;
    let [first, rows @ ..] = lines else { return false };
    let numbers: Option<Vec<usize>> =
        fields(*first).take(MAX_NUMBERS + 1).map(|field| field.parse().ok()).collect();
    let (Some(numbers @ [one, other, ..]), [row, _, ..]) = (numbers.as_deref(), rows) else { return false };
    let is_size = || [[*one, *other], [*other, *one]].contains(&[fields(*row).count(), rows.len()]);
    let is_tile =
        |number: &usize| rows.iter().flat_map(|&row| fields(row)).any(|tile| tile.parse() == Ok(*number));
    numbers.len() <= MAX_NUMBERS && is_size() && !is_tile(one.max(other))
}

/// A row that is open at both ends and has no wall inside looks like a blank line. It is a row if a maze
/// with a tile for each room, wall and post lacks exactly that one. Returns whether it was put in.
pub(super) fn restore_open_row(rows: &mut Vec<Line>) -> bool {
    let mut breaks = (1..rows.len()).filter(|&index| rows[index].number > rows[index - 1].number + 1);
    let (Some(index), None) = (breaks.next(), breaks.next()) else { return false };
    let has_space_floor = Pattern::of(rows).is_some_and(|pattern| pattern.floor == Some(' '));
    let is_missing = has_space_floor && rows.len().is_multiple_of(2) && index % 2 == 1;
    if is_missing {
        rows.insert(index, Line { number: rows[index].number - 1, text: "", raw: "" });
    }
    is_missing
}

fn width(line: Line) -> usize {
    line.text.chars().count()
}

fn indent(line: Line) -> usize {
    line.text.len() - line.text.trim_start_matches(' ').len()
}

impl Pattern {
    /// `None` for rows of fields, whose number already shows what fits.
    fn of(lines: &[Line]) -> Option<Self> {
        let mut characters_by_width = BTreeMap::new();
        lines
            .iter()
            .map(|&line| width(line))
            .for_each(|width| *characters_by_width.entry(width).or_insert(0) += width);
        let (usual_width, _) = characters_by_width.into_iter().max_by_key(|&(_, characters)| characters)?;
        let is_usual = |line: &Line| width(*line) == usual_width;
        let rows = &lines[lines.iter().position(is_usual)?..=lines.iter().rposition(is_usual)?];
        let sample = &rows[rows.len().saturating_sub(SAMPLE_ROWS) / 2..][..rows.len().min(SAMPLE_ROWS)];
        let middle = sample[sample.len() / 2];
        let is_bit = |symbol: char| symbol == '0' || symbol == '1';
        let bits =
            sample.iter().flat_map(|line| line.head().chars()).filter(|&symbol| is_bit(symbol)).count();
        // With no other digit, 1 is a wall and the space is floor.
        let has_other_digit = |line: &Line| line.head().contains(|digit| matches!(digit, '0' | '2'..='9'));
        let is_numbers = middle.is_numeric()
            && sample.iter().any(has_other_digit)
            && (middle.head().contains(' ') || 2 * bits < sample.len() * middle.head().len());
        if sample.len() < 3 || middle.head().contains([',', ';', '\t']) || is_numbers {
            return None;
        }
        let (mut counts, margin) = (BTreeMap::new(), sample.iter().map(|&line| indent(line)).min()?);
        for symbol in sample.iter().flat_map(|line| line.head().chars().skip(margin)) {
            *counts.entry(symbol).or_insert(0) += 1;
        }
        let count_of = |symbol: &char| counts.get(symbol).copied().unwrap_or(0);
        Some(Self {
            symbols: counts
                .keys()
                .copied()
                .filter(|symbol| count_of(symbol) >= 3 && *symbol != ' ')
                .collect(),
            floor: " .0".chars().max_by_key(count_of).filter(|symbol| count_of(symbol) > 0),
            has_space_floor: count_of(&' ') >= 2 || !sample.iter().all(is_usual),
            width: usual_width,
        })
    }

    /// The first and the last line of an outer wall, if the block has one.
    fn top_and_bottom_wall(&self, lines: &[Line]) -> Option<(usize, usize)> {
        let is_wall = |symbol: char| Some(symbol) != self.floor && self.symbols.contains(&symbol);
        let is_solid = |line: &Line| {
            let tiles = line.head().trim_start().chars();
            width(*line) == self.width
                && 4 * tiles.clone().filter(|&tile| is_wall(tile)).count() >= 3 * tiles.count()
        };
        let (top, bottom) = (lines.iter().position(is_solid)?, lines.iter().rposition(is_solid)?);
        let has_side_walls = |line: &&Line| {
            let is_in_place = width(**line) == self.width && indent(**line) == indent(lines[top]);
            is_in_place && line.text.trim_start().starts_with(is_wall) && line.text.ends_with(is_wall)
        };
        let inside = lines.get(top + 1..bottom).filter(|inside| !inside.is_empty())?;
        let goes_on =
            lines[..top].iter().chain(&lines[bottom + 1..]).any(|&line| self.continues_outside(line));
        (!goes_on && 2 * inside.iter().filter(has_side_walls).count() > inside.len()).then_some((top, bottom))
    }

    fn is_known(&self, symbol: char) -> bool {
        self.symbols.contains(&symbol) || u8::try_from(symbol).is_ok_and(marks::is_mark)
    }

    /// Whether a line beyond what looks like an outer wall is still a row.
    fn continues_outside(&self, line: Line) -> bool {
        let unknown = line.head().chars().filter(|&symbol| symbol != ' ' && !self.is_known(symbol));
        let has_digit = unknown.clone().any(|symbol| symbol.is_ascii_digit());
        let has_tiles = line.head().contains(&self.symbols[..]);
        let has_shape = width(line) == self.width || self.has_space_floor;
        has_tiles && has_shape && !has_digit && unknown.count() <= 2
    }

    /// Whether a line is plainly no row, even where no outer wall shows the end of the grid.
    fn is_foreign(&self, line: Line) -> bool {
        let symbols = line.head().chars().filter(|&symbol| symbol != ' ');
        if self.has_space_floor {
            let unknown = symbols.filter(|&symbol| !self.is_known(symbol));
            let is_text =
                || unknown.clone().any(|symbol| symbol.is_ascii_digit()) || unknown.clone().count() >= 3;
            return !line.text.contains(&self.symbols[..]) && is_text();
        }
        let tiles = symbols.filter(|symbol| self.symbols.contains(symbol)).count();
        width(line) != self.width && 3 * tiles < 2 * line.head().trim_start().chars().count()
    }
}
