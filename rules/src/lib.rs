//! The rules of the Labyrinth game: moves, steps, the end of a game, and its record.
//!
//! They are plain synchronous code, with no HTTP. The server, the scorer and replays all use them.
//!
//! ```
//! use labyrinth_maze::Direction;
//! use labyrinth_rules::{Answer, Game, Refusal};
//!
//! let mut game = Game::new("2 1 0 0 1 0 d7".parse()?, 500);
//! assert_eq!(game.step(Direction::Up), Answer::Refused(Refusal::Wall));
//! assert_eq!(game.step(Direction::Right), Answer::Victory(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod answer;
mod deferred;
mod game;
mod note;
mod origin;
mod record;
mod record_file;
mod role;
mod state;

pub use analysis::{Analysis, Leg, LegEnd, StepBreakdown};
pub use answer::{Answer, Refusal};
pub use deferred::DeferredGame;
pub use game::Game;
pub use note::{GameNotes, Note};
pub use origin::Origin;
pub use record::{Record, RecordError, Recorder};
pub use record_file::{RecordFile, RecordFileError, RecordedGame, RecordedPlayer};
pub use role::{ByRole, Role};
pub use state::{GameState, Outcome, RefusedMove};
