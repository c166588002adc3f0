//! Failures on our side. What a bot or a visitor does wrong is never one of these.
//!
//! They can name paths and settings, so they are for the organiser. A visitor gets a `SiteError`, and
//! the owner of a submission a `Refusal`.

use std::error::Error;
use std::io::{self, ErrorKind};
use std::path::Path;

type Cause = Box<dyn Error + Send + Sync>;

/// `SQLITE_FULL`, and PostgreSQL's `disk_full`.
const DISK_FULL_CODES: [&str; 2] = ["13", "53100"];

/// Why a command of the ladder failed.
///
/// Its message says what could not be done. The error that led to it is its [`Error::source`], so show
/// the whole chain to a user.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct LadderError {
    message: String,
    #[source]
    cause: Option<Cause>,
}

pub(crate) type Result<T, E = LadderError> = std::result::Result<T, E>;

impl LadderError {
    /// An error that no other error has caused.
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), cause: None }
    }

    pub(crate) fn caused_by(message: impl Into<String>, cause: impl Into<Cause>) -> Self {
        Self { message: message.into(), cause: Some(cause.into()) }
    }

    pub(crate) fn database(cause: impl Into<Cause>) -> Self {
        Self::caused_by("the database failed", cause)
    }

    /// For `map_err`: names the file that an operation failed on.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |error| Self::caused_by(path.display().to_string(), error)
    }

    /// The message and all its causes, on one line.
    pub(crate) fn with_causes(&self) -> String {
        labyrinth_plumbing::with_causes(self)
    }

    pub(crate) fn is_disk_full(&self) -> bool {
        let mut chain = std::iter::successors(self.source(), |&error| error.source());
        chain.any(says_disk_is_full)
    }
}

fn says_disk_is_full(error: &(dyn Error + 'static)) -> bool {
    if let Some(sqlx::Error::Database(error)) = error.downcast_ref() {
        return error.code().is_some_and(|code| DISK_FULL_CODES.contains(&&*code));
    }
    let kind = error.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}

/// Makes another library's error the cause of one of ours.
pub(crate) trait Context<T> {
    /// `message` says what could not be done.
    fn context(self, message: impl Into<String>) -> Result<T>;
}

impl<T, E: Into<Cause>> Context<T> for Result<T, E> {
    fn context(self, message: impl Into<String>) -> Result<T> {
        self.map_err(|cause| LadderError::caused_by(message, cause))
    }
}

impl From<sqlx::Error> for LadderError {
    fn from(error: sqlx::Error) -> Self {
        Self::database(error)
    }
}

impl From<serde_json::Error> for LadderError {
    fn from(error: serde_json::Error) -> Self {
        Self::caused_by("a stored value can't be read, perhaps because a later release wrote it", error)
    }
}

/// Runs slow work on a thread that may block.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.context("a thread failed")
}

#[cfg(test)]
mod tests {
    use labyrinth_plumbing::root_cause;

    use super::*;
    use crate::{Ladder, Location};

    #[tokio::test]
    async fn an_error_keeps_its_cause() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = Ladder::open(&Location::new(file.path().join("data")), 0).await.unwrap_err();
        assert_eq!(root_cause(&error).downcast_ref().map(io::Error::kind), Some(ErrorKind::NotADirectory));
        assert!(!error.is_disk_full());

        let full = LadderError::at(file.path())(ErrorKind::StorageFull.into());
        assert!(LadderError::caused_by("can't build", full).is_disk_full());
    }
}
