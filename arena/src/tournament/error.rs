//! Why a tournament can't be read or run. What its entries do wrong is no error, but a result.

use std::io;
use std::path::PathBuf;

use labyrinth_sandbox::Unavailable;

use crate::job::JobError;

/// A failure of the arena's own files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentError {
    /// A file can't be opened.
    #[error("{path}: {1}", path = .0.display())]
    File(PathBuf, io::Error),
    /// The tournament file is wrong. The cause names the line.
    #[error("{path}: {1}", path = .0.display())]
    Invalid(PathBuf, String),
    /// Nothing has been played.
    #[error("there are no results in {path} yet: `arena run` plays the tournament", path = .0.display())]
    NotRun(PathBuf),
    /// Another run has the store.
    #[error("another run is using {path}: wait for it, or follow it with `arena report`", path = .0.display())]
    Busy(PathBuf),
    /// A later release has changed the store's layout.
    #[error("{path} was written by a later release: upgrade Labyrinth", path = .0.display())]
    Newer(PathBuf),
    /// The file where the store should be is something else. It is left as it is.
    #[error("{path} is not a tournament's store ({1}): name the tournament file, or rename one of the two", path = .0.display())]
    NotAStore(PathBuf, String),
    /// The store can't be read or written.
    #[error("the store {path} failed: {1}", path = .0.display())]
    Store(PathBuf, String),
    /// An entry that was valid when the run began is no longer.
    #[error("the entry {0:?} changed during the run ({1}): run again")]
    Changed(String, String),
    /// No entry has this name.
    #[error("no entry is named {0:?}")]
    UnknownEntry(String),
    /// The system has no threads or files left.
    #[error("can't start a worker: {0}")]
    Worker(io::Error),
    /// A job failed several times, through no fault of an entry.
    #[error("{0} could not be played, and no entry was charged for it ({1}): mend that, and run again")]
    Job(String, JobError),
    /// An entry needs the sandbox, and this machine can't give it.
    #[error(
        "the entry {0:?} needs the sandbox. {1} If you trust the entries with your own rights, write `sandbox = false` at the top of the file"
    )]
    NoSandbox(String, Unavailable),
}
