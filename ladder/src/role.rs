//! The two roles.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::store::stored_as_word;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Icarus,
    Daedalus,
}

stored_as_word!(Role { Icarus = "icarus", Daedalus = "daedalus" });

impl Role {
    pub const BOTH: [Self; 2] = [Self::Icarus, Self::Daedalus];

    pub const fn other(self) -> Self {
        match self {
            Self::Icarus => Self::Daedalus,
            Self::Daedalus => Self::Icarus,
        }
    }

    pub const fn title(self) -> &'static str {
        match self {
            Self::Icarus => "Icarus",
            Self::Daedalus => "Daedalus",
        }
    }

    /// Puts an entry of this role and its opponent in the order Icarus, Daedalus.
    pub fn pair<T>(self, own: T, opponent: T) -> (T, T) {
        match self {
            Self::Icarus => (own, opponent),
            Self::Daedalus => (opponent, own),
        }
    }
}

/// One value for each role.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ByRole<T> {
    pub icarus: T,
    pub daedalus: T,
}

impl<T> ByRole<T> {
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
