//! Recognising a micromouse maze that is drawn with `+` posts and has no marks.

use crate::Direction::{Down, Right, Up};
use crate::marked::Convention;
use crate::{Maze, Room};

const CONTEST_SIDES: [u32; 2] = [16, 32];

/// Whether it follows the contest's rules: its size, a start that opens only upward, and an open square
/// with few entrances at the centre.
pub(super) fn follows_contest_rules(maze: &Maze) -> bool {
    let size = maze.size();
    if size.width() != size.height() || !CONTEST_SIDES.contains(&size.width()) {
        return false;
    }
    let centre = Convention::Micromouse.goals(size);
    let is_open = |room: Room, side| !maze.walls(room).has(side);
    let is_centre_open = is_open(centre[0], Right)
        && is_open(centre[0], Down)
        && is_open(centre[1], Down)
        && is_open(centre[2], Right);
    let doors: usize = centre.iter().map(|&room| maze.walls(room).doors().len()).sum();
    let start = maze.walls(Convention::Micromouse.start(size));
    // Each of the four doors inside the square is counted from both sides.
    is_centre_open && doors <= 8 + 3 && start.doors().iter().eq([Up])
}

/// Whether it is a square with four rooms at its centre, and has the contest's size or has loops.
pub(super) fn could_be_one(maze: &Maze) -> bool {
    let size = maze.size();
    let has_loops =
        || size.rooms().map(|room| maze.walls(room).doors().len()).sum::<usize>() / 2 >= size.area();
    size.width() == size.height()
        && size.width().is_multiple_of(2)
        && (4..=32).contains(&size.width())
        && (CONTEST_SIDES.contains(&size.width()) || has_loops())
}
