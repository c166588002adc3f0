//! A worker's disk. When it is full, that is never a submission's fault.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use bytesize::{ByteSize, GIB, MIB};
use walkdir::WalkDir;

use super::failure::{Failure, Refusal};
use crate::error::LadderError;

/// Work stops when less than this is free, since the database may be on the same disk.
pub(super) const RESERVE: u64 = 16 * MIB;
/// With less than this, any build may have failed for lack of space, whatever it printed.
const NEARLY_FULL: u64 = 256 * MIB;
/// With more than this, the sandbox stops a build before the disk is full.
pub(super) const ENOUGH: u64 = 2 * GIB;
const CHECK_INTERVAL: Duration = Duration::from_millis(20);
/// What programs print about a full disk, in lower case.
const COMPLAINTS: [&str; 3] = ["no space left", "enospc", "quota exceeded"];

/// Does `work`, which writes into `folder`. It is stopped before it fills the disk.
pub(super) async fn within_free_space<T>(
    folder: &Path,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    let nearly_filled = async {
        while free_bytes(folder) >= RESERVE {
            tokio::time::sleep(CHECK_INTERVAL).await;
        }
    };
    let outcome = tokio::select! {
        biased;
        () = nearly_filled => return Err(too_full(folder).into()),
        outcome = work => outcome,
    };
    match outcome {
        Err(Failure::Refused(refusal)) if may_be_to_blame(free_bytes(folder), &refusal) => {
            Err(too_full(folder).into())
        }
        outcome => outcome,
    }
}

fn may_be_to_blame(free: u64, refusal: &Refusal) -> bool {
    let Some(log) = refusal.build_log.as_deref().map(str::to_lowercase) else { return false };
    free < NEARLY_FULL || (free < ENOUGH && COMPLAINTS.iter().any(|complaint| log.contains(complaint)))
}

pub(super) fn too_full(folder: &Path) -> LadderError {
    let free = ByteSize(free_bytes(folder));
    LadderError::at(folder)(io::Error::new(
        ErrorKind::StorageFull,
        format!("only {free} of its disk is free"),
    ))
}

#[cfg(unix)]
pub(super) fn free_bytes(folder: &Path) -> u64 {
    rustix::fs::statvfs(folder).map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// No worker runs on such a system.
#[cfg(not(unix))]
pub(super) fn free_bytes(_: &Path) -> u64 {
    u64::MAX
}

/// The space that `folder` takes. Blocks.
pub(super) fn used_bytes(folder: &Path) -> u64 {
    let mut bytes = 0;
    for file in WalkDir::new(folder).into_iter().filter_map(|entry| entry.ok()?.metadata().ok()) {
        // Hard links share their blocks.
        #[cfg(unix)]
        let size = {
            use std::os::unix::fs::MetadataExt;
            file.blocks() * 512 / if file.is_dir() { 1 } else { file.nlink().max(1) }
        };
        #[cfg(not(unix))]
        let size = file.len();
        bytes += size;
    }
    bytes
}

/// Blocks.
pub(super) fn remove_folder(folder: &Path) -> io::Result<()> {
    if std::fs::remove_dir_all(folder).is_ok() || !folder.exists() {
        return Ok(());
    }
    // A build can leave folders that are read-only.
    std::process::Command::new("chmod").args(["-R", "u+rwX"]).arg(folder).output()?;
    std::fs::remove_dir_all(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_cannot_blame_a_disk_that_has_room() {
        let build = |log: &str| Refusal { build_log: Some(log.to_owned()), ..Refusal::default() };
        let (silent, complaining) = (build(""), build("cp: No space left on device"));
        assert!(may_be_to_blame(100 * MIB, &silent) && !may_be_to_blame(500 * MIB, &silent));
        assert!(may_be_to_blame(500 * MIB, &complaining) && !may_be_to_blame(5 * GIB, &complaining));
        assert!(!may_be_to_blame(100 * MIB, &Refusal::default()));
    }
}
