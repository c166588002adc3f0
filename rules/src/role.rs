//! The two roles of the game.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use labyrinth_maze::{UnknownName, find_by_name};
use serde::{Deserialize, Serialize};

/// One of the two players of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Searches for the treasure.
    Icarus,
    /// Builds the maze and hides the treasure.
    Daedalus,
}

impl Role {
    /// Icarus, then Daedalus.
    pub const BOTH: [Self; 2] = [Self::Icarus, Self::Daedalus];

    /// The role of the opponent.
    pub const fn other(self) -> Self {
        match self {
            Self::Icarus => Self::Daedalus,
            Self::Daedalus => Self::Icarus,
        }
    }

    /// The name in lower case, as files and addresses have it.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Icarus => "icarus",
            Self::Daedalus => "daedalus",
        }
    }

    /// The name with a capital, as sentences have it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Icarus => "Icarus",
            Self::Daedalus => "Daedalus",
        }
    }

    /// Puts something of this role and something of its opponent in the order Icarus, Daedalus.
    /// Given them in that order, it returns this role's first.
    pub fn pair<T>(self, own: T, opponent: T) -> (T, T) {
        match self {
            Self::Icarus => (own, opponent),
            Self::Daedalus => (opponent, own),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

impl FromStr for Role {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_by_name("role", name, Self::BOTH.map(|role| (role.word(), role)))
    }
}

impl TryFrom<String> for Role {
    type Error = UnknownName;

    fn try_from(name: String) -> Result<Self, UnknownName> {
        name.parse()
    }
}

/// One value for each role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ByRole<T> {
    /// The value for Icarus.
    pub icarus: T,
    /// The value for Daedalus.
    pub daedalus: T,
}

impl<T> ByRole<T> {
    /// Calls `value` for Icarus, and then for Daedalus.
    pub fn from_fn(mut value: impl FnMut(Role) -> T) -> Self {
        Self { icarus: value(Role::Icarus), daedalus: value(Role::Daedalus) }
    }
}

impl<T> Index<Role> for ByRole<T> {
    type Output = T;

    fn index(&self, role: Role) -> &T {
        role.pair(&self.icarus, &self.daedalus).0
    }
}

impl<T> IndexMut<Role> for ByRole<T> {
    fn index_mut(&mut self, role: Role) -> &mut T {
        role.pair(&mut self.icarus, &mut self.daedalus).0
    }
}
