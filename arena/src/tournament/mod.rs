//! Every Icarus against every Daedalus, on one machine.
//!
//! [`Tournament::load`] reads the file. [`Run`] turns its entries into [jobs](crate::job), and plays those
//! that the store lacks. [`Results`] reads the store and [ranks](crate::ranking), also while a run goes on.

mod builtin_digest;
mod commands;
mod course;
mod entry;
mod error;
mod file;
mod grading;
mod own_files;
mod participant;
mod plan;
mod repositories;
mod results;
mod run;
mod snapshot;
mod store;
mod toml_text;
mod units;
mod versions;

pub use error::TournamentError;
pub use file::Tournament;
pub(crate) use own_files::{files_of_command, is_code};
pub(crate) use participant::stamp;
pub use repositories::Preparation;
pub use results::{GameOrder, Logs, Results};
pub use run::{Progress, Run, RunOptions};
pub use versions::Version;

use sha2::{Digest, Sha256};

/// 128 bits of SHA-256, in hexadecimal.
fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), Digest::chain_update).finalize();
    hex::encode(&hash[..16])
}
