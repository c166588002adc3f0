//! The commands `labyrinth`, `daedalus`, `icarus`, `maze` and `arena`.
//!
//! This library only lets them share code, and is no public interface. Programs use
//! `labyrinth-maze`, `labyrinth-icarus` and the other `labyrinth-*` crates.
#![doc(hidden)]
#![cfg_attr(not(feature = "tools"), allow(dead_code))]

#[cfg(feature = "tools")]
pub mod arena;
mod browser;
mod choices;
mod completions;
pub mod game;
#[cfg(feature = "tools")]
pub mod maze;
mod system;
mod terminal;
