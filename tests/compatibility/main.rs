//! What release 0.1.0 promised: its libraries, commands, routes and stored files.
//!
//! Nothing in this folder is edited or regenerated. If a test here fails, a promise is broken.
//! The tests allow additions, and leave out what may be corrected: see `docs/compatibility.md`.

#![allow(clippy::all)]

// A later rustfmt must not ask for an edit.
#[rustfmt::skip]
mod commands;
#[rustfmt::skip]
mod routes;
#[rustfmt::skip]
mod stored;
#[rustfmt::skip]
mod support;
