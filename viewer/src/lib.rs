//! Maze pictures and the browser pages of the Labyrinth game.

pub mod pages;
pub mod pictures;
