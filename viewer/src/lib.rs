//! The browser pages of the Labyrinth game.

pub mod pages;
