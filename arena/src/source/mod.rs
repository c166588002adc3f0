//! From a repository to a folder that is ready to run: fetch it, read its manifest, build it.
//!
//! ```no_run
//! use labyrinth_arena::source::{BuildOptions, Cache, FetchOptions, Manifest, Repository, SourceError};
//!
//! # async fn example() -> Result<(), SourceError> {
//! let cache = Cache::open("cache")?;
//! let tree = cache.fetch(&Repository::new("entries/ada"), &FetchOptions::default()).await?;
//! let icarus = Manifest::read(&tree.dir)?.icarus.unwrap_or_default();
//! let mut options = BuildOptions::default();
//! options.command = icarus.build;
//! let built = cache.build(&tree, &options).await?;
//! println!("run {:?} in {}", icarus.command, built.dir.display());
//! # Ok(())
//! # }
//! ```

mod build;
mod cache;
mod fetch;
mod git;
mod manifest;
mod platform;
mod tree;

use std::io;

use labyrinth_sandbox::Unavailable;

pub use build::{BuildOptions, Built};
pub use cache::Cache;
pub use fetch::{FetchOptions, Repository};
pub use manifest::{Manifest, RoleSettings};
pub use tree::Tree;

/// Why an entry's source could not be made ready. The texts quote the entry, so escape them for display.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// The repository could not be fetched, or is past a limit.
    #[error("{0}")]
    Fetch(String),
    /// Its `labyrinth.toml` is malformed.
    #[error("{0}")]
    Manifest(String),
    /// Its build failed.
    #[error("{reason}{}", host_advice.as_ref().map(|advice| format!(". {advice}")).unwrap_or_default())]
    #[non_exhaustive]
    Build {
        /// How it failed, and what its author can do. It names no path or setting of this machine.
        reason: String,
        /// What the host of this machine can do to let it succeed, if anything is known.
        host_advice: Option<String>,
        /// The end of what it printed.
        log: String,
        /// Whether it was stopped at its time limit.
        timed_out: bool,
    },
    /// The build's sandbox can't be made.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// This machine failed: its disk is full, for example, or it has no git.
    #[error("this machine could not prepare an entry: {0}")]
    System(#[from] io::Error),
}

impl SourceError {
    /// Whether the entry is to blame, and not this machine.
    pub const fn is_entry_fault(&self) -> bool {
        matches!(self, Self::Fetch(_) | Self::Manifest(_) | Self::Build { .. })
    }
}

/// Does slow work on files without holding up other tasks.
async fn on_blocking_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SourceError> + Send + 'static,
) -> Result<T, SourceError> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other)?
}
