//! The browser pages of the Labyrinth game.
#![cfg_attr(not(all(feature = "arena", feature = "studio")), allow(dead_code))]

pub mod pages;
