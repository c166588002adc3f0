//! The part of one maze that Icarus has seen, in one game or in several.

use labyrinth_maze::{Direction, Walls};

use crate::flavours::adaptive::grid::{Grid, minus, offsets};
use crate::flavours::adaptive::size::{Extent, SeenRange, include};
use crate::{Map, Offset};

/// The treasures that are remembered for one maze.
const MAX_TREASURES: usize = 24;

/// Offsets count from the start of the latest game in this maze.
#[derive(Clone, Debug)]
pub struct KnownMaze {
    walls: Grid<Option<Walls>>,
    pub ranges: [SeenRange; 2],
    /// Where its treasures were, the latest first.
    pub treasures: Vec<Offset>,
}

impl KnownMaze {
    pub fn of_game(map: &Map, treasure: Option<Offset>) -> Self {
        let rooms: Vec<_> = map.rooms().map(|room| (map.offset(room), map.walls(room))).collect();
        Self::new(&rooms, treasure.into_iter().collect())
    }

    /// The same maze, with offsets that count from `start`.
    pub fn seen_from(&self, start: Offset) -> Self {
        let rooms: Vec<_> = self.rooms().map(|(offset, walls)| (minus(offset, start), walls)).collect();
        Self::new(&rooms, self.treasures.iter().map(|&treasure| minus(treasure, start)).collect())
    }

    /// Both parts together, unless they contradict each other.
    pub fn merged(&self, older: &Self) -> Option<Self> {
        if !older.rooms().all(|(offset, walls)| self.allows(offset, walls)) {
            return None;
        }
        let added = older.rooms().filter(|&(offset, _)| self.walls(offset).is_none());
        let treasures = self.treasures.iter().chain(&older.treasures).copied().take(MAX_TREASURES);
        Some(Self::new(&self.rooms().chain(added).collect::<Vec<_>>(), treasures.collect()))
    }

    #[inline]
    pub fn walls(&self, offset: Offset) -> Option<Walls> {
        self.walls.get(offset).flatten()
    }

    /// Whether there is a wall on one side of a room, if either room beside it is known.
    #[inline]
    pub fn has_wall(&self, offset: Offset, side: Direction) -> Option<bool> {
        let from_behind = || self.walls(offset.toward(side)).map(|walls| walls.has(side.opposite()));
        self.walls(offset).map(|walls| walls.has(side)).or_else(from_behind)
    }

    /// Whether the room at `offset` can have these walls.
    pub fn allows(&self, offset: Offset, walls: Walls) -> bool {
        Direction::ALL
            .into_iter()
            .all(|side| self.has_wall(offset, side).is_none_or(|wall| wall == walls.has(side)))
    }

    pub fn rooms(&self) -> impl Iterator<Item = (Offset, Walls)> {
        offsets(self.walls.rectangle)
            .zip(&self.walls.cells)
            .filter_map(|(offset, &walls)| Some((offset, walls?)))
    }

    /// The rooms that it takes memory for.
    pub fn area(&self) -> usize {
        self.walls.cells.len()
    }

    fn new(rooms: &[(Offset, Walls)], treasures: Vec<Offset>) -> Self {
        let mut ranges = [SeenRange::default(); 2];
        for &(offset, walls) in rooms {
            walls.doors().iter().for_each(|side| include(&mut ranges, offset.toward(side), false));
        }
        rooms.iter().for_each(|&(offset, _)| include(&mut ranges, offset, true));
        let mut grid =
            Grid::new(ranges.map(|range| Extent { first: range.low, len: range.len() as i32 }), None);
        rooms.iter().for_each(|&(offset, walls)| grid[offset] = Some(walls));
        Self { walls: grid, ranges, treasures }
    }
}
