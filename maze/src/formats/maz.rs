//! `.maz`: a byte for each room of a 16x16 maze, column by column from the bottom-left.

use std::io::{self, Write};

use super::num::{columns, from_columns};
use super::{LoadedMaze, ParseError};
use crate::{Maze, Size, Walls};

pub(super) const SIZE: Size = match Size::new(16, 16) {
    Ok(size) => size,
    Err(_) => unreachable!(),
};

/// Whether it begins as a `.maz` file does, even a damaged one: nearly all its bytes are under 16.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(SIZE.area())];
    let low = head.iter().filter(|&&byte| byte < 16).count();
    low * 4 > head.len() * 3 && head.iter().any(|&byte| byte < 16 && !byte.is_ascii_whitespace())
}

pub(super) fn read(bytes: &[u8]) -> Result<LoadedMaze, ParseError> {
    if bytes.len() != SIZE.area() {
        return Err(ParseError::of_file(format!("a .maz file has 256 bytes, and this has {}", bytes.len())));
    }
    let at = |place: usize, cause: String| ParseError::of_file(format!("byte {place}: {cause}"));
    if let Some(place) = bytes.iter().position(|&byte| byte >= 16) {
        return Err(at(place, format!("the walls of a room add up to 15 at most, not {}", bytes[place])));
    }
    let maze = from_columns(SIZE, |place| Walls::from_bits(bytes[place]))
        .map_err(|(place, cause)| at(place, cause))?;
    Ok(LoadedMaze::micromouse(maze, ".maz"))
}

pub(super) fn write(maze: &Maze, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(&columns(maze).map(|(_, walls)| walls.bits()).collect::<Vec<_>>())
}
