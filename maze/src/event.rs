//! The changes that are reported while a maze is built.

use crate::{Direction, Room};

/// One change to a maze that is being built, from [`MazeSpec::watch`](crate::MazeSpec::watch).
///
/// Before the first event every wall stands and no room is marked. After the last, no room is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Every inner wall is taken away.
    Cleared,
    /// The wall on this side of the room is taken away.
    Opened(Room, Direction),
    /// A wall is raised on this side of the room.
    Closed(Room, Direction),
    /// The room joins those that the algorithm is working on: its frontier or its current walk.
    Marked(Room),
    /// The room leaves the frontier or the current walk.
    Unmarked(Room),
}
