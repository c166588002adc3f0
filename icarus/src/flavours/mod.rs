//! The list of built-in strategies.

mod adaptive;
mod nearest;
mod simple;

use std::fmt;
use std::str::FromStr;

use labyrinth_maze::{UnknownName, find_by_name};

pub use self::adaptive::Prices;
use crate::Strategy;
use crate::strategy::CloneStrategy;

const ALL: &[Flavour] = &[
    simple::SAME_DIRECTION,
    simple::RANDOM,
    simple::MOSTLY_RIGHT,
    simple::CLASSIC_SAME_DIRECTION,
    simple::CLASSIC_RANDOM,
    simple::CLASSIC_MOSTLY_RIGHT,
    adaptive::ADAPTIVE,
];

/// A named strategy. Parse a name to get a built-in one.
#[derive(Clone, Copy)]
pub struct Flavour {
    name: &'static str,
    summary: &'static str,
    learns: bool,
    strategy: fn() -> Box<dyn CloneStrategy>,
}

impl Flavour {
    /// Every flavour, in the order that help shows them.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        ALL.iter().copied()
    }

    /// A strategy of your own, which the arena can score like a built-in one. Each run begins with
    /// `S::default()`. Set `learns` if earlier games change how it plays.
    pub const fn custom<S: Strategy + Clone + Default + 'static>(name: &'static str, learns: bool) -> Self {
        Self { name, summary: "A strategy of your own", learns, strategy: || Box::new(S::default()) }
    }

    /// Whether it is one of [`all`](Self::all).
    pub fn is_builtin(self) -> bool {
        Self::all().any(|builtin| builtin == self)
    }

    /// The name that users type.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// One line on how it searches.
    pub const fn summary(self) -> &'static str {
        self.summary
    }

    /// Whether earlier games change how it plays.
    pub const fn learns(self) -> bool {
        self.learns
    }

    pub(crate) fn strategy(self) -> Box<dyn CloneStrategy> {
        (self.strategy)()
    }
}

/// `samedirection`, as in 2015.
impl Default for Flavour {
    fn default() -> Self {
        simple::SAME_DIRECTION
    }
}

impl FromStr for Flavour {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_by_name("flavour", name, Self::all().map(|each| (each.name, each)))
    }
}

impl PartialEq for Flavour {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.summary) == (other.name, other.summary)
    }
}

impl Eq for Flavour {}

impl fmt::Debug for Flavour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Display for Flavour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
