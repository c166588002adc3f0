//! The maps of the Moving AI benchmarks: a header, then a character for each tile.

use super::border::Border;
use super::ends::Ends;
use super::lines::{Line, Lines, whole_number};
use super::text::TextReader;
use super::{LoadedMaze, ParseError, Reader};
use crate::{Maze, Size};

pub(super) const READER: TextReader = TextReader { begins, read };

/// Out of bounds, trees and water. `G` and `S` are ground and swamp here, not a goal and a start.
const WALLS: &[u8] = b"@OTW";
const FLOORS: &[u8] = b".GS";

fn begins(lines: &Lines) -> bool {
    let mut lines = lines.clone().filter(|line| !line.is_blank());
    lines.next().and_then(|line| value(line, "type")).is_some()
        && lines.next().is_some_and(|line| value(line, "height").or(value(line, "width")).is_some())
}

fn value<'a>(line: Line<'a>, key: &str) -> Option<&'a str> {
    let (name, value) = line.text.trim_start().split_once([' ', '\t'])?;
    name.eq_ignore_ascii_case(key).then(|| value.trim())
}

fn read(lines: &mut Lines, options: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let mut lines = lines.filter(|line| !line.is_blank());
    let header: Vec<Line> = lines.by_ref().take(4).collect();
    let first = header[0];
    let side = |key: &str| {
        let given =
            header.iter().find_map(|&line| value(line, key)).ok_or(format!("the header has no {key}"));
        given.and_then(whole_number).map_err(|cause| first.error(cause))
    };
    let size = Size::new(side("width")?, side("height")?).map_err(|error| first.error(error))?;
    if !header.get(3).is_some_and(|line| line.text.trim_start().eq_ignore_ascii_case("map")) {
        return Err(first.error("the header must have the lines type, height, width and map"));
    }

    let mut is_wall = [false; 256];
    for &symbol in options.wall.as_ref().map_or(WALLS, |symbols| symbols.as_bytes()) {
        is_wall[usize::from(symbol.to_ascii_uppercase())] = true;
        is_wall[usize::from(symbol.to_ascii_lowercase())] = true;
    }
    let rows = lines.take(size.height() as usize).map(|line| read_row(line, size, &is_wall));
    let rows: Vec<&[u8]> = rows.collect::<Result<_, _>>()?;
    if rows.len() < size.height() as usize {
        return Err(first.error(format!(
            "the header says {} rows, but {} follow",
            size.height(),
            rows.len()
        )));
    }
    let maze = Maze::from_tiles(size, |tile| is_wall[usize::from(rows[tile.y as usize][tile.x as usize])]);
    let ends = Ends { gaps: Border::of_tiles(&maze).into_gaps(), ..Ends::default() };
    Ok(vec![ends.apply(maze, Some(first.number), "Moving AI map")?])
}

fn read_row<'a>(line: Line<'a>, size: Size, is_wall: &[bool; 256]) -> Result<&'a [u8], ParseError> {
    let row = line.text.trim_start().as_bytes();
    let is_known = |tile: u8| is_wall[usize::from(tile)] || FLOORS.contains(&tile) || WALLS.contains(&tile);
    if let Some(column) = row.iter().position(|tile| !is_known(tile.to_ascii_uppercase())) {
        return Err(
            line.error(format!("tile {} is none of . G S @ O T W: name the walls with --wall", column + 1))
        );
    }
    if row.len() != size.width() as usize {
        return Err(line.error(format!(
            "the row has {} tiles, but the header says {}",
            row.len(),
            size.width()
        )));
    }
    Ok(row)
}
