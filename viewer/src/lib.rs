//! Maze pictures and the browser pages of the Labyrinth game.

mod deprecated;
pub mod pages;
pub mod pictures;
