//! How a game is scored.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a game is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// A flavour walks until he has entered every room. The mean step of his first entries is his
    /// exact score over all fair hiding places.
    Walk,
    /// A learner plays the real game, while a clone of him walks on through every room.
    CloneWalk,
    /// Real games. For an outside bot, the luck of the hiding place is taken out where that is possible.
    Games,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Walk => "walk",
            Self::CloneWalk => "clone-walk",
            Self::Games => "games",
        })
    }
}
