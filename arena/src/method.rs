//! How a game is scored.

use std::fmt;

use labyrinth_daedalus::GameSettings;
use serde::{Deserialize, Serialize};

use crate::Player;

/// How a game is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Icarus walks until he has entered every room. The mean step of his first entries is his
    /// exact score over all fair hiding places.
    Walk,
    /// A learner plays the real game, while a clone of him walks on through every room.
    CloneWalk,
    /// Real games.
    Games,
}

impl Method {
    /// The most exact method that is valid for this player and these mazes.
    pub fn choose(player: &Player, settings: &GameSettings) -> Self {
        if settings.is_fair() { Self::for_fair_mazes(player) } else { Self::Games }
    }

    pub(crate) const fn for_fair_mazes(player: &Player) -> Self {
        match player {
            _ if !player.learns() => Self::Walk,
            Player::Builtin(_) => Self::CloneWalk,
            Player::Outside { .. } => Self::Games,
        }
    }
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
