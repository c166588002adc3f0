//! The list of ways to build a maze.

mod prim;
mod void;

use std::fmt;
use std::str::FromStr;

use crate::{Maze, Rng, Size, UnknownName, find_by_name};

const ALL: &[Construction] = &[prim::PRIM, void::VOID];

/// Where a construction hides the treasure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    Fair,
    DeadEnd,
}

/// A named way to build a maze in which every room can be reached. Parse a name to get one.
#[derive(Clone, Copy)]
pub struct Construction {
    name: &'static str,
    summary: &'static str,
    placement: Placement,
    loop_free: bool,
    carve: fn(Size, &mut Rng) -> Maze,
}

impl Construction {
    /// Every construction, in the order that help shows them.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        ALL.iter().copied()
    }

    /// The name that users type.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// One line on how it builds.
    pub const fn summary(self) -> &'static str {
        self.summary
    }

    /// Whether start and treasure are drawn uniformly, after the walls are built.
    pub fn is_fair(self) -> bool {
        self.placement == Placement::Fair
    }

    /// Whether there is always exactly one way between two rooms.
    pub const fn is_loop_free(self) -> bool {
        self.loop_free
    }

    pub(crate) const fn placement(self) -> Placement {
        self.placement
    }

    pub(crate) fn carve(self, size: Size, rng: &mut Rng) -> Maze {
        (self.carve)(size, rng)
    }
}

/// `prim`, as in 2015.
impl Default for Construction {
    fn default() -> Self {
        prim::PRIM
    }
}

impl FromStr for Construction {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_by_name("maze", name, Self::all().map(|each| (each.name, each)))
    }
}

impl PartialEq for Construction {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Construction {}

impl fmt::Debug for Construction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Display for Construction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
