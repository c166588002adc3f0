//! Drawings with one line for each row of rooms, in which `_` is the wall below a room.
//!
//! ```text
//!  _____
//! |_  | |
//! |_____|
//! ```

use super::lines::{Line, Lines, Raggedness};
use super::marks::Marks;
use super::text::TextReader;
use super::{LoadedMaze, ParseError, Reader, border, gcd};
use crate::Direction::{Down, Left, Right, Up};
use crate::{Size, Walls};

pub(super) const READER: TextReader = TextReader { begins, read };

fn begins(lines: &Lines) -> bool {
    let mut lines = lines.clone();
    lines
        .next()
        .is_some_and(|top| top.text.bytes().all(|byte| b"_ .".contains(&byte)) && top.text.contains('_'))
        && lines.next_row_if(is_row).is_some()
}

fn is_row(line: Line) -> bool {
    line.text.contains('|')
        && line.text.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_ .|*@$".contains(&byte))
}

fn read(lines: &mut Lines, _: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let top = lines.next().expect("the top wall was recognised");
    let rows: Vec<Line> = std::iter::from_fn(|| lines.next_row_if(is_row)).collect();
    let mut raggedness = Raggedness::default();
    rows.iter().try_for_each(|&row| raggedness.add(row))?;
    let bars = || rows.iter().flat_map(|row| row.text.match_indices('|')).map(|(column, _)| column);
    let (left, right) = (bars().min().unwrap_or(0), bars().max().unwrap_or(0));
    let spacing = bars().fold(0, |spacing, column| gcd(spacing, column - left));
    if spacing < 2 {
        return Err(top.error("the | walls of the drawing are not in evenly spaced columns"));
    }
    // With few inner walls, the spacing that was found is a multiple of the room width.
    let pitch = if spacing % 2 == 0 && (right - left) / spacing < 3 { 2 } else { spacing };
    let size =
        Size::new(((right - left) / pitch) as u32, rows.len() as u32).map_err(|error| top.error(error))?;

    let at = |line: &Line, column: usize| line.text.as_bytes().get(left + column).copied().unwrap_or(b' ');
    let (mut cells, mut marks) = (Vec::with_capacity(size.area()), Marks::default());
    for room in size.rooms() {
        let (column, row) = (room.x as usize * pitch, &rows[room.y as usize]);
        let above = if room.y == 0 { &top } else { &rows[room.y as usize - 1] };
        let inside = || column + 1..column + pitch;
        let has_floor = |line: &Line| inside().any(|column| at(line, column) == b'_');
        let sides = [
            (Up, has_floor(above)),
            (Right, at(row, column + pitch) == b'|'),
            (Down, has_floor(row)),
            (Left, at(row, column) == b'|'),
        ];
        cells.push(
            sides.into_iter().filter(|&(_, wall)| wall).map(|(side, _)| side).collect::<Walls>().bits(),
        );
        let found = inside().map(|column| at(row, column)).filter(|symbol| !b"_ .".contains(symbol));
        found.for_each(|symbol| marks.add_all(&char::from(symbol).to_string(), [room]));
    }
    let (maze, gaps) = border::enclose(size, cells).map_err(|error| top.error(error))?;
    if gaps.len() > 4 && gaps.len() >= size.width() as usize {
        return Err(rows[rows.len() - 1].error("the outer wall is mostly open, or the drawing is cut short"));
    }
    Ok(vec![marks.into_ends(size, gaps).apply(maze, Some(top.number), "wall drawing with _ and |")?])
}
