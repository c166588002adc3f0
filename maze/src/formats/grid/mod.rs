//! Grids with a symbol for each tile or room: plain text, CSV, and arrays as in JSON or Python.

mod array;
mod block;
mod headers;
mod line_symbols;
mod split;
mod symbols;
mod tiles;
mod wall_bits;
mod walls;
mod write;

pub(super) use block::is_outer_wall;
pub(super) use walls::is_usual_floor;
#[cfg(feature = "pictures")]
pub(super) use write::Tile;
pub(super) use write::TileView;

use super::lines::Lines;
use super::{LoadedMaze, ParseError, Reader};
use symbols::SymbolGrid;

/// Lines that look like a grid. Rulers, comments and tables of numbers can look like one too.
pub(super) struct Candidate {
    pub(super) maze: Result<LoadedMaze, ParseError>,
    /// It is a maze, or a damaged one, whatever else the file holds.
    pub(super) is_certain: bool,
    /// It is a maze, or a damaged one, if the file holds nothing better.
    pub(super) is_plausible: bool,
}

impl Candidate {
    fn failed(error: ParseError, rows: usize, is_certain: bool) -> Self {
        Self { maze: Err(error), is_certain, is_plausible: rows > 1 }
    }
}

/// Reads the grid that begins at the next line. Without one, `lines` does not move.
pub(super) fn read(lines: &mut Lines, options: &Reader) -> Option<Candidate> {
    let first = lines.peek()?;
    if let Some(start) = array::find_start(lines.rest(), first.text.len()) {
        let (grid, length) = array::read(&lines.rest()[start..], first.number);
        let candidate = match grid {
            Ok(grid) => interpret(grid, lines, options),
            Err(failed) => *failed,
        };
        if candidate.is_plausible {
            lines.skip_bytes(start + length);
            return Some(candidate);
        }
    }
    let block = block::take(lines)?;
    if block.is_banner() {
        return Some(Candidate::failed(first.error("this is a title in a box"), 0, false));
    }
    let (mut candidate, notes) = match split_block(&block) {
        Ok((grid, notes)) => (interpret(grid, lines, options), notes),
        Err(error) => {
            let is_certain = block.is_regular() || block.too_ragged.is_some();
            return Some(Candidate::failed(error, block.rows.len(), is_certain));
        }
    };
    if let Ok(loaded) = &mut candidate.maze {
        loaded.notes.extend(notes);
        if let Some(line) =
            block.skipped_blank.filter(|_| block.may_have_open_row() && loaded.maze.solve().is_err())
        {
            let cause =
                "this blank line may be a row of floor: fill it with spaces if it is, or else remove it";
            candidate.maze = Err(ParseError::new(line, cause));
        }
    }
    Some(candidate)
}

/// The symbols in the rows of a block, and notes on the lines that are no rows.
fn split_block(block: &block::Block) -> Result<(SymbolGrid, Vec<String>), ParseError> {
    let mut range = block.too_ragged.clone().map_or_else(|| headers::rows_among(&block.rows), Err)?;
    range.start += usize::from(headers::begins_with_size(&block.rows[range.clone()]));
    let skipped = block.rows[..range.start].iter().chain(&block.rows[range.end..]).next();
    let mut notes = Vec::from_iter(
        skipped.map(|line| format!("line {} is not part of a maze, and was skipped", line.number)),
    );
    let mut rows = block.rows[range].to_vec();
    if let Some(line) = block.skipped_blank {
        let reading =
            if headers::restore_open_row(&mut rows) { "as an open row" } else { "as if it were not there" };
        notes.push(format!("line {line} is blank, and was read {reading}"));
    }
    Ok((split::split(&rows)?, notes))
}

/// Reads the first array of rows in a JSON object, which begins on `line`.
pub(super) fn read_in_json(
    json: &str,
    line: usize,
    options: &Reader,
) -> Option<Result<LoadedMaze, ParseError>> {
    let members = json.trim_start().strip_prefix('{')?;
    let start = array::find_start(members, members.len())?;
    let candidate = match array::read(&members[start..], line).0 {
        Ok(grid) => interpret(grid, &mut Lines::new(""), options),
        Err(failed) => *failed,
    };
    candidate.is_plausible.then_some(candidate.maze)
}

/// `following` is the text after the grid, where rows of hex digits have their start and their goal.
fn interpret(grid: SymbolGrid, following: &mut Lines, options: &Reader) -> Candidate {
    let as_wall_bits = options.wall.is_none().then(|| wall_bits::read(&grid, following));
    as_wall_bits.flatten().unwrap_or_else(|| tiles::read(grid, options))
}
