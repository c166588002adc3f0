//! The promises of `docs/reference/compatibility.md`: documented programs keep working, and stored files open.
//!
//! No file in `fixtures/` is ever edited or regenerated. The tests allow additions, and leave out what may be
//! corrected, such as ranks, intervals and wording.

mod commands;
mod ladder;
mod ladder_support;
mod manual;
mod routes;
mod stored;
mod support;
