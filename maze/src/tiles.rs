//! Tile grids: mazes in which a wall takes a whole tile.

use crate::maze::SOLID;
use crate::{Direction, Maze, Room, Size, SizeError, Walls};

impl Maze {
    /// A tile grid. Each tile is a room, and a wall tile is a [solid](Self::is_solid) room.
    ///
    /// ```
    /// use labyrinth_maze::{MarkedMaze, Maze, Room, Size};
    ///
    /// let pillar = Maze::from_tiles(Size::new(3, 3)?, |tile| tile == Room::new(1, 1));
    /// assert_eq!(MarkedMaze::corner_to_corner(pillar).solve()?.steps(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_tiles(size: Size, is_wall: impl Fn(Room) -> bool) -> Self {
        let width = size.width() as usize;
        // A row has 1 for each wall tile, and an extra wall at both ends. Rows outside are all wall.
        let load = |y: u32, row: &mut [u8]| {
            for (x, tile) in (0..).zip(&mut row[1..=width]) {
                *tile = u8::from(y == size.height() || is_wall(Room::new(x, y)));
            }
        };
        let mut rows = [(); 3].map(|()| vec![1; width + 2]);
        load(0, &mut rows[2]);
        let mut cells = Vec::with_capacity(size.area());
        for y in 0..size.height() {
            rows.rotate_left(1);
            load(y + 1, &mut rows[2]);
            let [above, here, below] = &rows;
            let tiles = here.array_windows().zip(&above[1..]).zip(&below[1..]);
            cells.extend(tiles.map(|((&[left, tile, right], &up), &down)| {
                let walls = up | right << 1 | down << 2 | left << 3;
                walls | (tile * (SOLID | Walls::ALL.bits()))
            }));
        }
        Self::from_tile_cells(size, cells)
    }

    /// The same maze with a tile for each room, wall and post. Room (x, y) is tile (2x + 1, 2y + 1).
    pub(crate) fn to_tiles(&self) -> Result<Self, SizeError> {
        let size = self.size();
        let has = |x: u32, y: u32, side: Direction| self.walls(Room::new(x / 2, y / 2)).has(side);
        let (right, bottom) = (2 * size.width(), 2 * size.height());
        Ok(Self::from_tiles(Size::new(right + 1, bottom + 1)?, |Room { x, y }| match (x % 2, y % 2) {
            (1, 1) => false,
            (1, _) => y == bottom || has(x, y, Direction::Up),
            (_, 1) => x == right || has(x, y, Direction::Left),
            _ => true,
        }))
    }

    /// The connected area that holds `room`.
    pub(crate) fn area_around(&self, room: Room) -> Area {
        self.flood(self.cell(room), &mut vec![false; self.size().area()])
    }

    /// The connected area with the most rooms, or `None` if every room is solid.
    pub(crate) fn largest_area(&self) -> Option<Area> {
        let size = self.size();
        let mut seen = vec![false; size.area()];
        let mut unseen = self.room_count();
        let mut largest: Option<Area> = None;
        for (cell, room) in size.rooms().enumerate() {
            let most = largest.map_or(0, |area| area.rooms);
            if most >= unseen {
                break;
            }
            if !seen[cell] && !self.is_solid(room) {
                let area = self.flood(cell, &mut seen);
                unseen -= area.rooms;
                if area.rooms > most {
                    largest = Some(area);
                }
            }
        }
        largest
    }

    fn flood(&self, start: usize, seen: &mut [bool]) -> Area {
        let (mut first, mut last, mut rooms) = (start, start, 0);
        let mut stack = vec![start as u32];
        seen[start] = true;
        while let Some(cell) = stack.pop() {
            let cell = cell as usize;
            first = first.min(cell);
            last = last.max(cell);
            rooms += 1;
            for (_, next) in self.exits(cell) {
                if !std::mem::replace(&mut seen[next], true) {
                    stack.push(next as u32);
                }
            }
        }
        Area { first: self.size().room(first), last: self.size().room(last), rooms }
    }
}

/// Rooms that are connected to each other.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    /// The leftmost room of its top row.
    pub(crate) first: Room,
    /// The rightmost room of its bottom row.
    pub(crate) last: Room,
    pub(crate) rooms: usize,
}
