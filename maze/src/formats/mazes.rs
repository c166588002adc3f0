//! `.mazes`: one game a line, `width height start_x start_y treasure_x treasure_y walls`.

use std::fmt;
use std::str::FromStr;

use crate::{Maze, Puzzle, Room, Size, Walls};

/// Why a line of a `.mazes` file is no game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LineError(String);

fn cause(error: impl fmt::Display) -> LineError {
    LineError(error.to_string())
}

impl FromStr for Puzzle {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Self, LineError> {
        let fields: Vec<_> = line.split_whitespace().collect();
        let [width, height, start_x, start_y, treasure_x, treasure_y, digits] = fields[..] else {
            return Err(cause("expected width height start_x start_y treasure_x treasure_y walls"));
        };
        let number =
            |field: &str| field.parse().map_err(|_| cause(format_args!("{field:?} is not a whole number")));
        let size = Size::new(number(width)?, number(height)?).map_err(cause)?;
        let walls = digits
            .chars()
            .map(|digit| {
                digit
                    .to_digit(16)
                    .map(|bits| Walls::from_bits(bits as u8))
                    .ok_or_else(|| cause(format_args!("{digit:?} is not a hexadecimal digit")))
            })
            .collect::<Result<Vec<_>, _>>()?;
        let start = Room::new(number(start_x)?, number(start_y)?);
        let treasure = Room::new(number(treasure_x)?, number(treasure_y)?);
        Self::new(Maze::from_walls(size, walls).map_err(cause)?, start, treasure).map_err(cause)
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, start, treasure) = (self.maze().size(), self.start(), self.treasure());
        let digits: String = size
            .rooms()
            .map(|room| char::from(b"0123456789abcdef"[usize::from(self.maze().walls(room).bits())]))
            .collect();
        write!(
            f,
            "{} {} {} {} {} {} {digits}",
            size.width(),
            size.height(),
            start.x,
            start.y,
            treasure.x,
            treasure.y
        )
    }
}
