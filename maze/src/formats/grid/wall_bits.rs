//! Reading a grid of numbers from 0 to 15 as rooms, with one bit for each wall.

use super::Candidate;
use super::symbols::SymbolGrid;
use crate::formats::ends::{Chosen, Ends, STATED};
use crate::formats::lines::{Line, Lines};
use crate::formats::{LoadedMaze, ParseError, border};
use crate::{Maze, Room, Size, WallError};

/// The bits of the top, right, bottom and left sides, and whether a set bit is a wall or a door.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Encoding {
    bits: [u8; 4],
    set_is_wall: bool,
}

/// The bits of `.mazes`.
const USUAL: Encoding = Encoding { bits: [1, 2, 4, 8], set_is_wall: true };
const MAX_GAPS: usize = 4;

/// Returns `None` if the grid is not of this kind.
pub(super) fn read(grid: &SymbolGrid, following: &mut Lines) -> Option<Candidate> {
    // The top-left room has two outer walls, so it is not 0 or 1. That rules out most tile grids at once.
    let first = grid.name(*grid.cells.first()?);
    value_of(&first).filter(|&value| value > 1 || grid.cells.len() < 1 << 16)?;
    let counts = grid.counts();
    let mut values = [0; 256];
    for &(symbol, _) in &counts {
        values[usize::from(symbol)] = value_of(&grid.name(symbol))?;
    }
    let size = grid.size().ok().filter(|size| size.area() > 1)?;
    let above_one = counts.iter().filter(|&&(symbol, _)| values[usize::from(symbol)] > 1);
    let rooms_above_one: usize = above_one.map(|&(_, count)| count).sum();
    let is_mostly_binary = rooms_above_one <= 2 && size.area() > 2;
    if rooms_above_one == 0 || is_mostly_binary {
        return None;
    }

    let value = |room: Room| values[usize::from(grid.at(room))];
    let rows = grid.height();
    let fitting = encodings().filter(|encoding| encoding.encloses(size, value));
    let mut first_error = None;
    for encoding in fitting {
        let cells = size.rooms().map(|room| encoding.walls(value(room))).collect();
        match border::enclose(size, cells) {
            Ok((maze, gaps)) => {
                let maze = load(grid, maze, gaps, encoding, following);
                return Some(Candidate { maze, is_certain: rows > 1 && size.area() > 4, is_plausible: true });
            }
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    // The outer wall fits, so this is a damaged maze and not a tile grid.
    let error = first_error?;
    let line = if let WallError::OneSided(room, _) = error { room.y as usize } else { 0 };
    let cause = format!("in these rows of wall bits, {error}");
    Some(Candidate::failed(ParseError::new(grid.first_line + line, cause), rows, rows > 2 && grid.width > 2))
}

fn value_of(name: &str) -> Option<u8> {
    let radix = if name.len() == 1 { 16 } else { 10 };
    u8::from_str_radix(name, radix).ok().filter(|&value| value < 16)
}

/// Every assignment of bits to sides, the usual one first.
fn encodings() -> impl Iterator<Item = Encoding> {
    let orders = (0..256_u32).map(|digits| [0, 2, 4, 6].map(|shift| 1_u8 << (digits >> shift & 3)));
    let orders = orders.filter(|bits| bits.iter().fold(0, |all, bit| all | bit) == 15);
    let all = [true, false]
        .into_iter()
        .flat_map(move |set_is_wall| orders.clone().map(move |bits| Encoding { bits, set_is_wall }));
    std::iter::once(USUAL).chain(all.filter(|&encoding| encoding != USUAL))
}

impl Encoding {
    /// The value in the bits of [`Walls`](crate::Walls).
    fn walls(self, value: u8) -> u8 {
        let sides = (0..4).filter(|&side| (value & self.bits[side] != 0) == self.set_is_wall);
        sides.map(|side| 1 << side).sum()
    }

    /// Whether it gives the rooms an outer wall with no more than an entrance and a few exits.
    fn encloses(self, size: Size, value: impl Fn(Room) -> u8) -> bool {
        let gaps =
            border::outer_walls(size).filter(|&(room, side)| self.walls(value(room)) & side.bit() == 0);
        gaps.count() <= MAX_GAPS.min((size.width() + size.height()) as usize / 3)
    }
}

fn load(
    grid: &SymbolGrid,
    maze: Maze,
    gaps: Vec<Room>,
    encoding: Encoding,
    following: &mut Lines,
) -> Result<LoadedMaze, ParseError> {
    let mut next_room = || {
        let line = following.next_row_if(|line| coordinates(line).is_some())?;
        let room = coordinates(line)?;
        let outside = || line.error(format!("room {room} is outside a maze of {}", maze.size()));
        Some(maze.size().contains(room).then_some(room).ok_or_else(outside))
    };
    let start = next_room().transpose()?.map(|room| Chosen::new(vec![room], STATED));
    let goals = next_room().transpose()?.map(|room| Chosen::new(vec![room], STATED));
    if goals.is_some() {
        // The solution may follow, as compass letters.
        following.next_row_if(|line| line.text.trim().bytes().all(|letter| b"NESWnesw".contains(&letter)));
    }
    let [top, right, bottom, left] = encoding.bits;
    let meaning = if encoding.set_is_wall { "walls" } else { "doors" };
    let format = format!(
        "rows of hex digits with bits for {meaning}: top {top}, right {right}, bottom {bottom}, left {left}"
    );
    Ends { start, goals, gaps, ..Ends::default() }.apply(maze, Some(grid.first_line), format)
}

/// A line such as `3,2`.
fn coordinates(line: Line) -> Option<Room> {
    let (x, y) = line.text.trim_matches([' ', '(', ')']).split_once([',', ';', ' ', '\t'])?;
    Some(Room::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
}
