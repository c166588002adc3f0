//! Mazes of 15×10 from earlier, longer searches. The search begins at the one that suits the habits best.
//!
//! Each is the result of a much longer and hotter `annealing` against one fixed order of doors, with the rule
//! for equally near rooms changing from walk to walk. Mirrors make 24 orders of six.

use labyrinth_maze::{Maze, Room, Size, Walls};

/// A maze on each line, with the [`Walls::bits`] of each room as one hexadecimal digit.
const MAZES: &str = include_str!("prepared.txt");

/// All of this size, in every mirror image.
pub(super) fn mazes(size: Size) -> Vec<Maze> {
    let lines = MAZES.lines().filter(|_| size == Size::CONTEST);
    let mirrors = [(false, false), (true, false), (false, true), (true, true)];
    lines.flat_map(|line| mirrors.map(|(across, down)| mirrored(line, across, down))).collect()
}

fn mirrored(line: &str, across: bool, down: bool) -> Maze {
    let size = Size::CONTEST;
    let walls = |room: Room| {
        let x = if across { size.width() - 1 - room.x } else { room.x };
        let y = if down { size.height() - 1 - room.y } else { room.y };
        let bits =
            u8::from_str_radix(&line[size.index(Room::new(x, y))..][..1], 16).expect("a hexadecimal digit");
        // Opposite sides are two bits apart.
        let exchanged = if across { 0b1010 } else { 0 } | if down { 0b0101 } else { 0 };
        Walls::from_bits(bits & !exchanged | (bits << 2 | bits >> 2) & exchanged)
    };
    Maze::from_walls(size, size.rooms().map(walls)).expect("a valid maze")
}
