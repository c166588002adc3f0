//! Maze-solving strategies and the HTTP client of the Labyrinth game.
//!
//! An [`Icarus`] is plain synchronous code: walls in, moves out. He is never told the maze's size.
//! Without the default feature `client`, the crate needs neither hyper nor Tokio.
//!
//! The feature `https` adds TLS to the client.
//!
//! ```
//! use labyrinth_icarus::{Flavour, Icarus};
//! use labyrinth_maze::{Direction, Seed, Walls};
//!
//! let mut icarus = Icarus::new(Flavour::default(), Seed::new(7));
//! icarus.awake(Walls::from_iter([Direction::Up, Direction::Down, Direction::Left]));
//! assert_eq!(icarus.plan()?, [Direction::Right]);
//! # Ok::<(), labyrinth_icarus::PlanError>(())
//! ```

#[cfg(feature = "client")]
mod client;
mod flavours;
mod icarus;
mod luck;
mod map;
mod play;
mod strategy;

#[cfg(feature = "client")]
pub use client::{Client, ClientError};
pub use flavours::{Flavour, Prices};
pub use icarus::{Icarus, PlanError};
pub use luck::luck_in_steps;
pub use map::{Contradiction, Map, Offset, RoomId};
pub use play::RemoteGame;
pub use strategy::Strategy;
