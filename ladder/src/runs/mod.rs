//! Practice runs: a few games that tell an author within seconds how some code plays. They change no rank.
//!
//! A worker plays the [`set`], and stores a [`Report`]. The site adds the scores of the built-ins.

mod builtins;
mod error_line;
mod report;
pub(crate) mod set;

pub(crate) use builtins::{BuiltinScore, BuiltinScores};
pub(crate) use report::{Report, RunCosts};
