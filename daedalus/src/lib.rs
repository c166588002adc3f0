//! Daedalus: which games he offers, and the HTTP server that offers them.
//!
//! The server is the default feature `server`. Without it, the crate needs neither axum nor Tokio.
//!
//! ```
//! use labyrinth_daedalus::{GameSettings, GameSource};
//! use labyrinth_maze::Seed;
//!
//! let mut games = GameSource::new(GameSettings::new("circle".parse()?, 15, 10)?, Seed::new(7));
//! assert_eq!(games.next_game().state().max_steps(), 500);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adaptive;
#[cfg(feature = "server")]
pub mod server;
mod settings;
mod source;
mod suite;

pub use adaptive::PreparedMazes;
pub use settings::{GameSettings, GameSettingsError, MazeKind};
pub use source::GameSource;
pub use suite::{Family, Suite};
