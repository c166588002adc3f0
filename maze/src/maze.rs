//! The walls of a whole maze.

use crate::{Direction, Distances, Room, Route, Size, Walls};

/// An enclosed grid of rooms in which both sides of every wall agree.
///
/// Methods that take a [`Room`] panic if it lies outside, as indexing a slice does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maze {
    size: Size,
    /// [`Walls::bits`] of each room, in [`Size::index`] order.
    cells: Vec<u8>,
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
        Self { size, cells: vec![Walls::ALL.bits(); size.area()] }
    }

    /// A maze from the walls of each room, row by row from the top.
    pub fn from_walls(size: Size, walls: impl IntoIterator<Item = Walls>) -> Result<Self, WallError> {
        let maze = Self { size, cells: walls.into_iter().map(Walls::bits).collect() };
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
        Self { size, cells }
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
            self.cells[near] &= !direction.bit();
            self.cells[far] &= !direction.opposite().bit();
        }
    }

    /// Adds a wall.
    #[inline]
    pub fn close(&mut self, room: Room, direction: Direction) {
        if let Some(next) = self.size.neighbour(room, direction) {
            let (near, far) = (self.cell(room), self.cell(next));
            self.cells[near] |= direction.bit();
            self.cells[far] |= direction.opposite().bit();
        }
    }

    /// The length of the shortest route from `start` to every room.
    pub fn distances(&self, start: Room) -> Distances {
        Distances::measure(self, start)
    }

    /// The shortest route from `start` to the nearest of `goals`, if any can be reached.
    pub fn shortest_route(&self, start: Room, goals: &[Room]) -> Option<Route> {
        Route::shortest(self, start, goals)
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
