//! The outer wall of a maze, and the gaps in it.

use crate::{Direction, Maze, Room, Size, WallError, Walls};

/// The outermost tiles of a grid, or the outermost pixels of a picture.
pub(super) struct Border {
    /// The middle of each run of open tiles.
    pub(super) gaps: Vec<Room>,
    /// The share of its tiles that are walls.
    pub(super) wall_share: f64,
    has_open_side: bool,
}

impl Border {
    pub(super) fn measure(width: u32, height: u32, is_wall: impl Fn(Room) -> bool) -> Self {
        if width < 3 || height < 3 {
            return Self { gaps: Vec::new(), wall_share: 0.0, has_open_side: true };
        }
        let (right, bottom) = (width - 1, height - 1);
        // Clockwise. Each side leaves its last corner to the next.
        let sides: [Vec<Room>; 4] = [
            (0..right).map(|x| Room::new(x, 0)).collect(),
            (0..bottom).map(|y| Room::new(right, y)).collect(),
            (1..=right).rev().map(|x| Room::new(x, bottom)).collect(),
            (1..=bottom).rev().map(|y| Room::new(0, y)).collect(),
        ];
        let count_walls = |tiles: &[Room]| tiles.iter().filter(|&&tile| is_wall(tile)).count();
        let has_open_side = sides.iter().any(|side| 2 * count_walls(side) < side.len());
        let mut ring = sides.concat();
        // Starting at a wall keeps a gap around the first corner in one piece.
        let first_wall = ring.iter().position(|&tile| is_wall(tile)).unwrap_or(0);
        ring.rotate_left(first_wall);
        let runs = ring.split(|&tile| is_wall(tile)).filter(|run| !run.is_empty());
        Self {
            gaps: runs.map(|run| run[run.len() / 2]).collect(),
            wall_share: count_walls(&ring) as f64 / ring.len() as f64,
            has_open_side,
        }
    }

    pub(super) fn of_tiles(maze: &Maze) -> Self {
        Self::measure(maze.size().width(), maze.size().height(), |tile| maze.is_solid(tile))
    }

    /// Whether it is an outer wall, and not just the edge of a grid that has none.
    pub(super) fn is_wall(&self) -> bool {
        let needed = if self.gaps.len() <= 4 { 0.7 } else { 0.85 };
        !self.has_open_side && self.wall_share >= needed
    }

    /// The entrances and exits. A grid without an outer wall has none.
    pub(super) fn into_gaps(self) -> Vec<Room> {
        if self.is_wall() { self.gaps } else { Vec::new() }
    }
}

/// Each side of a room that is part of the outer wall.
pub(super) fn outer_walls(size: Size) -> impl Iterator<Item = (Room, Direction)> {
    let (right, bottom) = (size.width() - 1, size.height() - 1);
    let rows = (0..=right)
        .flat_map(move |x| [(Room::new(x, 0), Direction::Up), (Room::new(x, bottom), Direction::Down)]);
    rows.chain(
        (0..=bottom)
            .flat_map(move |y| [(Room::new(0, y), Direction::Left), (Room::new(right, y), Direction::Right)]),
    )
}

/// Closes the outer wall of `cells`, which hold [`Walls::bits`]. Returns the room behind each gap.
pub(super) fn close_gaps(size: Size, cells: &mut [u8]) -> Vec<Room> {
    let mut gaps = Vec::new();
    for (room, side) in outer_walls(size) {
        let cell = &mut cells[size.index(room)];
        if *cell & side.bit() == 0 {
            *cell |= side.bit();
            gaps.push(room);
        }
    }
    gaps
}

/// A maze from rooms whose outer wall may have gaps, and the room behind each gap.
pub(super) fn enclose(size: Size, mut cells: Vec<u8>) -> Result<(Maze, Vec<Room>), WallError> {
    let gaps = close_gaps(size, &mut cells);
    Ok((Maze::from_walls(size, cells.into_iter().map(Walls::from_bits))?, gaps))
}
