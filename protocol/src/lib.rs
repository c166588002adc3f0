//! The wire types of the Labyrinth game. No HTTP framework is needed to use them.
//! The default feature `openapi` gives them utoipa's schemas.
//!
//! ```
//! use labyrinth_maze::{Direction, Walls};
//! use labyrinth_protocol::Reply;
//!
//! let reply = Reply::room(Walls::from_iter([Direction::Up, Direction::Down]));
//! assert_eq!(
//!     serde_json::to_string(&reply)?,
//!     r#"{"survey":{"top":true,"right":false,"bottom":true,"left":false},"victory":false,"message":"","error":false}"#
//! );
//! # Ok::<(), serde_json::Error>(())
//! ```

mod interval;
mod reply;
mod score;
mod session;

pub use interval::Uncertainty;
pub use reply::{Reply, Survey};
pub use score::{Score, Tally};
pub use session::{SessionCreated, SessionRequest};

/// The port of the 2015 contest.
pub const DEFAULT_PORT: u16 = 8013;

/// The step limit of the 2015 contest.
pub const DEFAULT_MAX_STEPS: u32 = 500;

/// The most moves that one `/walk` request takes.
pub const MAX_WALK: usize = 10_000;

/// The header in which `/awake` gives the step limit of the new game.
pub const MAX_STEPS_HEADER: &str = "labyrinth-max-steps";

/// The optional header in which a bot gives its name to `/awake`, for records and spectators.
pub const PLAYER_HEADER: &str = "labyrinth-player";
