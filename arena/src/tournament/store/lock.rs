//! The lock that a run holds on its store. The system releases it also when the run is killed.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::{StoreResult, side_file};
use crate::tournament::TournamentError;

const SUFFIX: &str = ".lock";

/// Keeps a second run out, until the file is dropped.
pub(crate) fn lock(store: &Path) -> StoreResult<File> {
    let path = side_file(store, SUFFIX);
    let file = File::create(&path).map_err(|error| TournamentError::File(path.clone(), error))?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if is_locked(store) => {
                return Err(TournamentError::Busy(store.to_owned()));
            }
            // A reader shares the lock for a moment in `is_locked`.
            Err(TryLockError::WouldBlock) => std::thread::yield_now(),
            Err(TryLockError::Error(error)) => return Err(TournamentError::File(path, error)),
        }
    }
}

/// Whether a run holds the lock.
pub(crate) fn is_locked(store: &Path) -> bool {
    File::open(side_file(store, SUFFIX))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
