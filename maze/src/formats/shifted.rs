//! Rows that have lost their leading spaces. The gap in the left wall then looks like one in the right wall.

use super::ParseError;
use crate::Maze;

/// Only so many rows of a maze are tried, and only in a maze of at most so many rooms.
pub(super) const MAX_ROWS: usize = 4;
const MAX_AREA: usize = 250_000;

/// Whether the maze is whole when a short row is `moved` to the right wall, and is unlikely as it was `read`.
/// It is unlikely if it falls apart, or if the file `keeps_spaces` at another gap in the right wall.
pub(super) fn is_better_moved(read: &Maze, keeps_spaces: bool, moved: impl FnOnce() -> Maze) -> bool {
    let is_whole = |maze: &Maze| maze.largest_area().is_some_and(|area| area.rooms == maze.room_count());
    read.size().area() <= MAX_AREA && (keeps_spaces || !is_whole(read)) && is_whole(&moved())
}

pub(super) fn error(line: usize) -> ParseError {
    let cause = "this row is short, and seems to have lost the spaces at its beginning: fill it up with spaces \
                 on the side where the gap is";
    ParseError::new(line, cause)
}
