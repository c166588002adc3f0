//! What Icarus remembers of one game.

mod index;

use std::fmt;

use labyrinth_maze::{Direction, Directions, Walls};

use index::RoomIndex;

/// A position relative to where Icarus woke: x to the right, y downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Offset {
    /// Columns right of the start.
    pub x: i32,
    /// Rows below the start.
    pub y: i32,
}

impl Offset {
    /// The neighbouring position.
    #[inline]
    #[must_use]
    pub const fn toward(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self { x: self.x + dx, y: self.y + dy }
    }
}

impl fmt::Display for Offset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A visited room of a [`Map`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoomId(u32);

impl RoomId {
    /// The room in which Icarus woke.
    pub(crate) const START: Self = Self(0);
    const NONE: Self = Self(u32::MAX);

    /// How many rooms were visited before this one. Use it as an index into a list of your own.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A survey that can't be true together with the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Contradiction {
    /// A wall is there from one side only.
    #[error("the rooms at {0} and {1} from the start disagree about the wall between them")]
    OneSided(Offset, Offset),
    /// A room has other walls than at an earlier visit.
    #[error("the walls of the room at {0} from the start have changed since the last visit")]
    Moved(Offset),
}

#[derive(Clone, Debug)]
struct VisitedRoom {
    offset: Offset,
    walls: Walls,
    unexplored: Directions,
    way_back: Option<Direction>,
    beyond: [RoomId; 4],
}

/// The rooms visited so far, and the one that Icarus stands in.
///
/// It is a graph, since nobody tells him how large a grid he would need.
#[derive(Clone, Debug)]
pub struct Map {
    rooms: Vec<VisitedRoom>,
    by_offset: RoomIndex,
    here: RoomId,
    heading: Option<Direction>,
}

impl Map {
    /// The map of someone who has just woken between these walls.
    pub fn new(walls: Walls) -> Self {
        let mut map =
            Self { rooms: Vec::new(), by_offset: RoomIndex::new(), here: RoomId::START, heading: None };
        map.reset(walls);
        map
    }

    /// Like [`new`](Self::new), but keeps the memory that the last game used.
    pub(crate) fn reset(&mut self, walls: Walls) {
        self.rooms.clear();
        self.by_offset.clear();
        self.heading = None;
        self.add(VisitedRoom {
            offset: Offset::default(),
            walls,
            unexplored: walls.doors(),
            way_back: None,
            beyond: [RoomId::NONE; 4],
        });
    }

    /// Notes one step and the walls seen after it. A contradiction changes nothing.
    #[inline]
    pub fn step(&mut self, direction: Direction, walls: Walls) -> Result<(), Contradiction> {
        match self.beyond(self.here, direction) {
            Some(next) if self.walls(next) == walls => self.here = next,
            Some(next) => return Err(Contradiction::Moved(self.offset(next))),
            None => self.discover(direction, walls)?,
        }
        self.heading = Some(direction);
        Ok(())
    }

    /// The room that Icarus stands in.
    #[inline]
    pub const fn here(&self) -> RoomId {
        self.here
    }

    /// The direction of his last step.
    #[inline]
    pub(crate) const fn heading(&self) -> Option<Direction> {
        self.heading
    }

    /// The visited rooms, in the order of their first visits.
    #[inline]
    pub fn rooms(&self) -> impl ExactSizeIterator<Item = RoomId> + DoubleEndedIterator + Clone + use<> {
        (0..self.rooms.len() as u32).map(RoomId)
    }

    /// The visited room at `offset`.
    #[inline]
    pub fn room_at(&self, offset: Offset) -> Option<RoomId> {
        self.by_offset.get(offset)
    }

    /// Where `room` is.
    #[inline]
    pub fn offset(&self, room: RoomId) -> Offset {
        self.rooms[room.index()].offset
    }

    /// The walls of `room`.
    #[inline]
    pub fn walls(&self, room: RoomId) -> Walls {
        self.rooms[room.index()].walls
    }

    /// The doors of `room` that lead to unvisited rooms.
    #[inline]
    pub fn unexplored(&self, room: RoomId) -> Directions {
        self.rooms[room.index()].unexplored
    }

    /// The door by which `room` was first entered. The start has none.
    #[inline]
    pub fn way_back(&self, room: RoomId) -> Option<Direction> {
        self.rooms[room.index()].way_back
    }

    /// The visited room behind a door of `room`.
    #[inline]
    pub fn beyond(&self, room: RoomId, door: Direction) -> Option<RoomId> {
        Some(self.rooms[room.index()].beyond[door as usize]).filter(|&next| next != RoomId::NONE)
    }

    fn discover(&mut self, direction: Direction, walls: Walls) -> Result<(), Contradiction> {
        let from = self.offset(self.here);
        if self.walls(self.here).has(direction) {
            return Err(Contradiction::Moved(from));
        }
        let offset = from.toward(direction);
        let mut room = VisitedRoom {
            offset,
            walls,
            unexplored: walls.doors(),
            way_back: Some(direction.opposite()),
            beyond: [RoomId::NONE; 4],
        };
        for side in Direction::ALL {
            let Some(next) = self.room_at(offset.toward(side)) else { continue };
            if self.walls(next).has(side.opposite()) != walls.has(side) {
                return Err(Contradiction::OneSided(self.offset(next), offset));
            }
            if !walls.has(side) {
                room.beyond[side as usize] = next;
                room.unexplored = room.unexplored.without(side);
            }
        }
        self.add(room);
        Ok(())
    }

    fn add(&mut self, room: VisitedRoom) {
        self.here = RoomId(self.rooms.len() as u32);
        for (side, next) in Direction::ALL.into_iter().zip(room.beyond) {
            if let Some(next) = self.rooms.get_mut(next.index()) {
                next.beyond[side.opposite() as usize] = self.here;
                next.unexplored = next.unexplored.without(side.opposite());
            }
        }
        self.by_offset.insert(room.offset, self.here);
        self.rooms.push(room);
    }
}
