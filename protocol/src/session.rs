//! The bodies of `POST /sessions`.

use serde::{Deserialize, Serialize};

/// What a new session asks for. Anything but a name makes it practice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SessionRequest {
    /// The player's name, for records and spectators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A kind of maze, such as `prim`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maze: Option<String>,
    /// The width in rooms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
    /// The height in rooms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    /// The seed of the session's mazes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The step limit of each game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u32>,
}

impl SessionRequest {
    /// Whether it chooses settings of its own, and so stays out of the server's totals.
    pub fn is_practice(&self) -> bool {
        *self != Self { name: self.name.clone(), ..Self::default() }
    }
}

/// Where a new session is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct SessionCreated {
    /// The secret id. Anyone who knows it can play in the session.
    pub id: String,
    /// What to put before `/awake` and the other routes.
    pub url: String,
}

impl SessionCreated {
    /// The session `id` on the server at `origin`, such as `http://127.0.0.1:8013`.
    pub fn new(origin: &str, id: String) -> Self {
        Self { url: format!("{origin}/sessions/{id}"), id }
    }
}
