//! The rules and the HTTP server of the Labyrinth game.
//!
//! The rules are plain synchronous code, which the [`server`], the scorer and replays all use.
//!
//! ```
//! use labyrinth_daedalus::{Answer, Game, Refusal};
//! use labyrinth_maze::Direction;
//!
//! let mut game = Game::new("2 1 0 0 1 0 d7".parse()?, 500);
//! assert_eq!(game.step(Direction::Up), Answer::Refused(Refusal::Wall));
//! assert_eq!(game.step(Direction::Right), Answer::Victory(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adaptive;
mod answer;
mod dealer;
mod design;
mod game;
mod record;
pub mod server;
mod umpire;

pub use answer::{Answer, Refusal};
pub use dealer::Dealer;
pub use design::{Design, DesignError, MazeKind};
pub use game::Game;
pub use record::{Record, RecordError, Recorder};
pub use umpire::{Outcome, Umpire};
