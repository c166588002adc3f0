//! Mazes of 15×10 from earlier, longer searches. The search begins at the one that suits the habits best.

use std::fmt;

use labyrinth_maze::{Maze, Room, Size, Walls};

pub(super) const SIZE: Size = Size::CONTEST;

/// The mazes at which the adaptive Daedalus begins his search. The default is those that he uses.
/// They are displayed one on a line, with the [`Walls::bits`] of each room as a hexadecimal digit.
#[derive(Clone, Debug, PartialEq)]
pub struct PreparedMazes(pub(super) Vec<Maze>);

impl PreparedMazes {
    /// All of this size, in every mirror image.
    pub(super) fn mirror_images(&self, size: Size) -> Vec<Maze> {
        let mirrors = [(false, false), (true, false), (false, true), (true, true)];
        let mazes = self.0.iter().filter(|maze| maze.size() == size);
        mazes.flat_map(|maze| mirrors.map(|(across, down)| mirrored(maze, across, down))).collect()
    }
}

impl Default for PreparedMazes {
    fn default() -> Self {
        let walls = |digit: char| Walls::from_bits(digit.to_digit(16).expect("a hexadecimal digit") as u8);
        let maze = |line: &str| Maze::from_walls(SIZE, line.chars().map(walls)).expect("a valid maze");
        Self(include_str!("prepared.txt").lines().map(maze).collect())
    }
}

impl fmt::Display for PreparedMazes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for maze in &self.0 {
            SIZE.rooms().try_for_each(|room| write!(f, "{:x}", maze.walls(room).bits()))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn mirrored(maze: &Maze, across: bool, down: bool) -> Maze {
    let walls = |room: Room| {
        let x = if across { SIZE.width() - 1 - room.x } else { room.x };
        let y = if down { SIZE.height() - 1 - room.y } else { room.y };
        let bits = maze.walls(Room::new(x, y)).bits();
        // Opposite sides are two bits apart.
        let exchanged = if across { 0b1010 } else { 0 } | if down { 0b0101 } else { 0 };
        Walls::from_bits(bits & !exchanged | (bits << 2 | bits >> 2) & exchanged)
    };
    Maze::from_walls(SIZE, SIZE.rooms().map(walls)).expect("a valid maze")
}
