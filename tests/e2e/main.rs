//! The real commands, over real sockets.
//!
//! Tests that need more than Rust are marked `ignore`, and `scripts/test` runs them too.
#![cfg(unix)]

mod check;
mod completions;
mod compose;
mod course;
mod faults;
mod feedback;
mod game;
mod hand_ins;
mod https;
mod ladder;
mod manual;
mod maze;
mod notes;
mod other_servers;
mod protocol;
mod publish;
mod ranks;
mod repositories;
mod sandbox;
mod score;
mod sessions;
mod slow_bots;
mod starters;
mod store;
mod support;
#[cfg(target_os = "linux")]
mod time;
mod tls;
mod tournament;
mod transports;
mod trust;
mod verdicts;
mod viewer;
mod workbench;
