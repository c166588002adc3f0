//! The list of algorithms that build mazes.

mod aldousbroder;
mod backtrack;
mod binarytree;
mod cheat;
mod cheattwo;
mod circle;
mod dfs;
mod division;
mod eller;
mod growingtree;
mod hardest;
mod horizontalspiky;
mod huntandkill;
mod kruskal;
mod prim;
mod sidewinder;
mod verticalspiky;
mod void;
mod wilson;

use std::fmt;
use std::str::FromStr;

use crate::builder::Builder;
use crate::observer::{EventObserver, ProgressObserver};
use crate::{Size, UnknownName, find_by_name};

const ALL: &[Algorithm] = &[
    prim::PRIM,
    circle::CIRCLE,
    backtrack::BACKTRACK,
    verticalspiky::VERTICAL_SPIKY,
    horizontalspiky::HORIZONTAL_SPIKY,
    void::VOID,
    cheat::CHEAT,
    cheattwo::CHEAT_TWO,
    hardest::HARDEST,
    dfs::DFS,
    kruskal::KRUSKAL,
    wilson::WILSON,
    aldousbroder::ALDOUS_BRODER,
    eller::ELLER,
    huntandkill::HUNT_AND_KILL,
    growingtree::GROWING_TREE,
    division::DIVISION,
    sidewinder::SIDEWINDER,
    binarytree::BINARY_TREE,
];

/// Where an algorithm hides the treasure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    Fair,
    DeadEnd,
}

/// An algorithm's generic `carve` function, compiled once for each kind of observer.
#[derive(Clone, Copy)]
pub(crate) struct CarveFns {
    pub(crate) with_progress: fn(&mut Builder<ProgressObserver<'_>>),
    pub(crate) with_events: fn(&mut Builder<EventObserver<'_>>),
}

macro_rules! carve_fns {
    ($carve:ident) => {
        super::CarveFns { with_progress: |builder| $carve(builder), with_events: |builder| $carve(builder) }
    };
}
use carve_fns;

/// A named method of building a maze in which every room can be reached. Parse a name to get one.
#[derive(Clone, Copy)]
pub struct Algorithm {
    name: &'static str,
    summary: &'static str,
    placement: Placement,
    loop_free: bool,
    carve_fns: CarveFns,
}

impl Algorithm {
    /// Every algorithm, in the order that help shows them.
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

    /// Whether there is always exactly one route between two rooms.
    pub const fn is_loop_free(self) -> bool {
        self.loop_free
    }

    /// The most rooms that it builds within seconds. Only slow algorithms have a limit below the largest size.
    pub fn most_rooms(self) -> usize {
        if self == aldousbroder::ALDOUS_BRODER { 16_000_000 } else { (Size::MAX_SIDE as usize).pow(2) }
    }

    pub(crate) const fn placement(self) -> Placement {
        self.placement
    }

    pub(crate) const fn carve_fns(self) -> CarveFns {
        self.carve_fns
    }
}

/// `prim`, as in 2015.
impl Default for Algorithm {
    fn default() -> Self {
        prim::PRIM
    }
}

impl FromStr for Algorithm {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_by_name("maze", name, Self::all().map(|each| (each.name, each)))
    }
}

impl PartialEq for Algorithm {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Algorithm {}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
