//! The commands `labyrinth`, `daedalus`, `icarus`, `maze` and `arena`.
//!
//! This library only lets them share code, and is no public interface. Programs use
//! `labyrinth-maze`, `labyrinth-icarus` and the other `labyrinth-*` crates.
#![doc(hidden)]

pub mod arena;
mod browser;
mod choices;
mod completions;
pub mod game;
pub mod maze;
mod system;
mod terminal;
