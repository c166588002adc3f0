//! Anything that is handed in becomes a built program: fetch it, find the bot, get its packages, build it.
//!
//! ```no_run
//! use labyrinth_arena::source::{Cache, FetchOptions, Pins, PrepareOptions, Repository, SourceError};
//! use labyrinth_rules::Role;
//!
//! # async fn example() -> Result<(), SourceError> {
//! let (cache, options) = (Cache::open("cache")?, PrepareOptions::default());
//! let tree = cache.fetch(&Repository::new("entries/ada.zip"), &FetchOptions::default()).await?;
//! let hand_in = cache.find_bot(tree, None).await?;
//! let pins = cache.resolve_packages(&hand_in, &Pins::default(), &options).await?;
//! if let Some(settings) = &hand_in.manifest.icarus {
//!     let prepared = cache.prepare(&hand_in, (Role::Icarus, settings), &pins, &options).await?;
//!     println!("{}", prepared.log);
//! }
//! # Ok(())
//! # }
//! ```

mod address;
mod archive;
mod build;
mod cache;
mod download;
mod fetch;
mod files;
mod find;
mod git;
mod languages;
mod left_out;
mod manifest;
mod packages;
mod platform;
mod prepare;
mod programs;
mod repair;
mod tree;
mod trust;

use std::io;

use labyrinth_sandbox::Unavailable;

pub use address::Repository;
pub use archive::{ArchiveFormat, archive_of_file, only_role};
pub use build::{BuildOptions, Built};
pub use cache::Cache;
pub(crate) use cache::{make_private_folder, name_for};
pub use download::Download;
pub use fetch::FetchOptions;
pub(crate) use fetch::is_repository;
pub(crate) use files::{is_script, read_code};
pub use find::HandIn;
pub(crate) use git::{NO_BRANCH, NO_EARLY_COMMIT};
pub(crate) use languages::{is_known_tool, is_source, toolchains_for};
pub(crate) use left_out::is_left_out;
pub use manifest::{Manifest, RoleSettings};
pub use packages::{PackagePolicy, Pins, keep_packages};
pub use prepare::{PrepareOptions, Prepared};
pub use tree::Tree;
pub use trust::TrustedFolders;

/// Why an entry's source could not be made ready. The texts quote the entry, so escape them for display.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SourceError {
    /// The hand-in could not be fetched or unpacked, or is past a limit.
    #[error("{0}")]
    Fetch(String),
    /// Its `labyrinth.toml` is malformed, or it does not hold exactly one bot that can run here.
    #[error("{0}")]
    Manifest(String),
    /// It asks for packages that don't exist, are not allowed, or are past a limit.
    #[error("{0}")]
    Packages(String),
    /// The index of packages can't be reached. The text may show this machine's settings.
    #[error("the index of packages failed: {0}")]
    Index(String),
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
        matches!(self, Self::Fetch(_) | Self::Manifest(_) | Self::Packages(_) | Self::Build { .. })
    }
}

/// Does slow work on files without holding up other tasks.
async fn on_blocking_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SourceError> + Send + 'static,
) -> Result<T, SourceError> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other)?
}
