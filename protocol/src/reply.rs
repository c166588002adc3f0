//! The body of every answer in a game.

use labyrinth_maze::{Direction, Walls};
use serde::{Deserialize, Serialize};

const ALREADY_WON: &str = "Victory";
const WALL: &str = "Can't walk through walls";

/// The four sides of a room, where `true` is a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Survey {
    /// A wall going up.
    pub top: bool,
    /// A wall going right.
    pub right: bool,
    /// A wall going down.
    pub bottom: bool,
    /// A wall going left.
    pub left: bool,
}

impl From<Walls> for Survey {
    fn from(walls: Walls) -> Self {
        let [top, right, bottom, left] = Direction::ALL.map(|side| walls.has(side));
        Self { top, right, bottom, left }
    }
}

impl From<Survey> for Walls {
    fn from(Survey { top, right, bottom, left }: Survey) -> Self {
        Direction::ALL.into_iter().filter(|&side| [top, right, bottom, left][side as usize]).collect()
    }
}

/// The answer to `/awake`, `/move`, `/walk` and `/neighbours`, and the form of every error.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Reply {
    /// The room that Icarus is in. All false with a victory or an error.
    pub survey: Survey,
    /// The game is over: won, or lost if `error` is also true.
    pub victory: bool,
    /// Empty for an ordinary move.
    #[serde(default)]
    pub message: String,
    /// The request was refused.
    #[serde(default)]
    pub error: bool,
    /// From `/neighbours`: the open directions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub neighbours: Option<Vec<String>>,
    /// From `/walk`: how many of the moves were made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved: Option<usize>,
}

impl Reply {
    /// Icarus is in a room with these walls.
    pub fn room(walls: Walls) -> Self {
        Self { survey: walls.into(), ..Self::default() }
    }

    /// Icarus has stepped on the treasure.
    pub fn victory(steps: u32) -> Self {
        Self { victory: true, message: format!("Victory achieved in {steps} steps \n"), ..Self::default() }
    }

    /// The request was refused.
    pub fn error(message: impl Into<String>) -> Self {
        Self { error: true, message: message.into(), ..Self::default() }
    }

    /// The refusal of a move into a wall.
    pub fn wall() -> Self {
        Self::error(WALL)
    }

    /// Whether this is [`wall`](Self::wall).
    pub fn is_wall(&self) -> bool {
        self.error && self.message == WALL
    }

    /// The refusal of a move in a game that is won.
    pub fn already_won() -> Self {
        Self::error(ALREADY_WON)
    }

    /// Whether this is [`already_won`](Self::already_won). To a first move, it means a win in 0 steps.
    pub fn is_already_won(&self) -> bool {
        self.error && self.message == ALREADY_WON
    }
}
