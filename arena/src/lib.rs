//! Exact scores and fair tournaments for the Labyrinth game.
//!
//! ```
//! use labyrinth_arena::score::Scorer;
//! use labyrinth_arena::{Method, Player};
//! use labyrinth_daedalus::GameSettings;
//! use labyrinth_maze::Seed;
//!
//! let players = [Player::builtin("samedirection".parse()?)];
//! let scores = Scorer::new(Seed::new(7)).score(&players, &GameSettings::default(), || {})?;
//! assert_eq!(scores.rows[0].method, Method::Walk);
//! assert!((scores.rows[0].estimate.mean() - 135.8).abs() < 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod audit;
pub mod check;
pub mod course;
mod extent;
mod fault;
pub mod job;
pub mod play;
mod program;
pub mod ranking;
mod runtime;
pub mod score;
pub mod source;
mod stats;
pub mod tournament;
mod transport;

pub use fault::{Fault, FaultKind, FaultLog};
pub use play::{Method, Player};
pub use program::{CommandError, Pace, Program, TimeLimits};
pub use stats::Estimate;
pub use transport::Transport;

/// The most games of one player against one Daedalus.
pub const MAX_GAMES: u64 = 10_000_000;
