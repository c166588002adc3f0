//! Why a tournament can't be read or run. What its entries do wrong is no error, but a result.

use std::io;
use std::path::PathBuf;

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
}
