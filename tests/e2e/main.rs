//! The real commands, over real sockets.
//!
//! Tests that need more than Rust are marked `ignore`, and `scripts/test` runs them too.
#![cfg(unix)]

mod compose;
mod game;
mod maze;
mod other_servers;
mod protocol;
mod sessions;
mod support;
mod viewer;
