//! The walls of a whole maze.

use crate::{Direction, Distances, Room, Route, Size, Walls};

/// The flag, beside the four wall bits, of a wall tile.
pub(crate) const SOLID: u8 = 0x10;

/// An enclosed grid of rooms in which both sides of every wall agree.
///
/// Methods that take a [`Room`] panic if it lies outside, as indexing a slice does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maze {
    size: Size,
    /// [`Walls::bits`] of each room, in [`Size::index`] order, and [`SOLID`] for a wall tile.
    cells: Vec<u8>,
    is_tile_grid: bool,
}

/// Why a list of rooms is not a valid [`Maze`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WallError {
    /// The list is longer or shorter than the size needs.
    #[error("a maze of {0} has {rooms} rooms, but the walls of {1} are given", rooms = .0.area())]
    Count(Size, usize),
    /// A door leads out of the maze.
    #[error("the outer wall is open going {1} from room {0}")]
    NotEnclosed(Room, Direction),
    /// A wall is there from one side only.
    #[error("rooms {0} and {1} disagree about the wall between them")]
    OneSided(Room, Room),
}

impl Maze {
    /// A maze with all its walls.
    pub fn walled(size: Size) -> Self {
        Self { size, cells: vec![Walls::ALL.bits(); size.area()], is_tile_grid: false }
    }

    /// A maze from the walls of each room, row by row from the top.
    pub fn from_walls(size: Size, walls: impl IntoIterator<Item = Walls>) -> Result<Self, WallError> {
        let maze = Self::from_cells(size, walls.into_iter().map(Walls::bits).collect());
        if maze.cells.len() != size.area() {
            return Err(WallError::Count(size, maze.cells.len()));
        }
        for room in size.rooms() {
            for door in maze.walls(room).doors().iter() {
                let next = size.neighbour(room, door).ok_or(WallError::NotEnclosed(room, door))?;
                if maze.walls(next).has(door.opposite()) {
                    return Err(WallError::OneSided(room, next));
                }
            }
        }
        Ok(maze)
    }

    /// For a caller who knows that the maze is enclosed and that both sides of every wall agree.
    pub(crate) fn from_cells(size: Size, cells: Vec<u8>) -> Self {
        Self { size, cells, is_tile_grid: false }
    }

    /// The same for a tile grid, in which walls stand only around the solid rooms and at the edge.
    pub(crate) fn from_tile_cells(size: Size, cells: Vec<u8>) -> Self {
        Self { size, cells, is_tile_grid: true }
    }

    /// Whether it was made [from tiles](Self::from_tiles), and no wall was changed since.
    pub const fn is_tile_grid(&self) -> bool {
        self.is_tile_grid
    }

    /// Whether the room is a wall tile. Such a room has four walls, and is never a start or a goal.
    #[inline]
    pub fn is_solid(&self, room: Room) -> bool {
        self.cells[self.cell(room)] & SOLID != 0
    }

    /// The number of rooms that are not [solid](Self::is_solid).
    pub fn room_count(&self) -> usize {
        self.solid_flags().filter(|&solid| !solid).count()
    }

    /// Whether each room is solid, row by row from the top.
    pub(crate) fn solid_flags(&self) -> impl Iterator<Item = bool> {
        self.cells.iter().map(|&cell| cell & SOLID != 0)
    }

    /// Its width and height.
    #[inline]
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The walls of one room.
    #[inline]
    pub fn walls(&self, room: Room) -> Walls {
        Walls::from_bits(self.cells[self.cell(room)])
    }

    /// Where a step leads, or `None` if a wall blocks it.
    #[inline]
    pub fn step(&self, room: Room, direction: Direction) -> Option<Room> {
        self.size.neighbour(room, direction).filter(|_| !self.walls(room).has(direction))
    }

    /// Removes a wall. The outer wall stays.
    #[inline]
    pub fn open(&mut self, room: Room, direction: Direction) {
        if let Some(next) = self.size.neighbour(room, direction) {
            let (near, far) = (self.cell(room), self.cell(next));
            self.cells[near] &= !(direction.bit() | SOLID);
            self.cells[far] &= !(direction.opposite().bit() | SOLID);
            self.is_tile_grid = false;
        }
    }

    /// Adds a wall.
    #[inline]
    pub fn close(&mut self, room: Room, direction: Direction) {
        if let Some(next) = self.size.neighbour(room, direction) {
            let (near, far) = (self.cell(room), self.cell(next));
            self.cells[near] |= direction.bit();
            self.cells[far] |= direction.opposite().bit();
            self.is_tile_grid = false;
        }
    }

    /// The length of the shortest route from `start` to every room.
    pub fn distances(&self, start: Room) -> Distances {
        Distances::measure(self, start)
    }

    /// The shortest route from `start` to the nearest of `goals`, if any can be reached.
    pub fn shortest_route(&self, start: Room, goals: &[Room]) -> Option<Route> {
        Route::shortest(self, &[start], goals)
    }

    /// The walls of each room in row `y`, from the left.
    #[inline]
    pub(crate) fn row(&self, y: u32) -> impl Iterator<Item = Walls> {
        self.cells[self.cell(Room::new(0, y))..][..self.size.width() as usize]
            .iter()
            .map(|&bits| Walls::from_bits(bits))
    }

    /// Each door of the room at this index, with the index of the room behind it.
    #[inline]
    pub(crate) fn exits(&self, cell: usize) -> impl Iterator<Item = (Direction, usize)> + Clone {
        Walls::from_bits(self.cells[cell])
            .doors()
            .iter()
            .map(move |door| (door, self.cell_behind(cell, door)))
    }

    /// The index of the room behind a door.
    #[inline]
    pub(crate) fn cell_behind(&self, cell: usize, door: Direction) -> usize {
        let width = self.size.width() as isize;
        cell.wrapping_add_signed([-width, 1, width, -1][door as usize])
    }

    /// The room's index.
    #[inline]
    pub(crate) fn cell(&self, room: Room) -> usize {
        assert!(self.size.contains(room), "room {room} is outside a maze of {}", self.size);
        self.size.index(room)
    }
}
