//! Every Icarus against every Daedalus.
//!
//! [`Tournament::load`] reads the file, [`Run`] plays what its store still lacks, and [`Results`]
//! reads the store, also while a run goes on.

mod entry;
mod error;
mod file;
mod games;
mod job;
mod ranking;
mod report;
mod results;
mod run;
mod store;

pub use error::TournamentError;
pub use file::Tournament;
pub use games::{GameOrder, GameSummary, StoredGame, StoredMaze};
pub use report::{AuditReport, PairingReport, Report, Standing};
pub use results::{Logs, Results};
pub use run::{Progress, Run};

#[allow(deprecated)]
pub use crate::deprecated::Ground;
