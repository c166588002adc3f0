//! Failures on our side. What a bot or a visitor does wrong is never one of these.

use std::io;
use std::path::Path;

/// Why a command of the ladder failed. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LadderError(String);

pub(crate) type Result<T, E = LadderError> = std::result::Result<T, E>;

impl LadderError {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }

    pub(crate) fn database(cause: impl std::fmt::Display) -> Self {
        Self(format!("the database failed: {cause}"))
    }

    /// For `map_err`: names the file that an operation failed on.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |error| Self(format!("{}: {error}", path.display()))
    }
}

impl From<sqlx::Error> for LadderError {
    fn from(error: sqlx::Error) -> Self {
        Self::database(error)
    }
}

impl From<serde_json::Error> for LadderError {
    fn from(error: serde_json::Error) -> Self {
        Self(format!("a stored value can't be read, perhaps because a later release wrote it: {error}"))
    }
}

/// Runs slow work on a thread that may block.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(LadderError::new)
}
