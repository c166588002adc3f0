//! The folders in memory that a program may write to, and the kernel's cap on their size.
//!
//! Bubblewrap sets the cap with `--size`. An older one, such as 0.6.1 of Ubuntu 22.04, lacks that option. The first
//! process then keeps the right to mount until it has set the cap itself, which is before the program starts.

use std::ffi::CString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::OnceLock;

use rustix::mount::{MountFlags, mount_remount};

use super::{diagnosis, environment};
use crate::StartError;

const FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];
const MODE: u32 = 0o1777;

/// Who caps the size of the scratch folders.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) enum CappedBy {
    Bubblewrap,
    FirstProcess,
}

impl CappedBy {
    pub(super) fn on_this_machine() -> Result<Self, StartError> {
        static KNOWN: OnceLock<CappedBy> = OnceLock::new();
        if let Some(&known) = KNOWN.get() {
            return Ok(known);
        }
        let program = environment::find_outside("bwrap").ok_or_else(diagnosis::bwrap_missing)?;
        let help = Command::new(program).arg("--help").output().map_err(diagnosis::bwrap_not_started)?;
        if !help.status.success() {
            return Err(diagnosis::bwrap_failed(String::from_utf8_lossy(&help.stderr).trim()));
        }
        let has_option = String::from_utf8_lossy(&help.stdout).contains("--size ");
        Ok(*KNOWN.get_or_init(|| if has_option { Self::Bubblewrap } else { Self::FirstProcess }))
    }
}

/// The arguments with which bubblewrap makes the folders.
pub(super) fn arguments(capped_by: CappedBy, disk_limit: u64) -> Vec<String> {
    let mut words = Vec::new();
    for folder in FOLDERS {
        if capped_by == CappedBy::Bubblewrap {
            words.extend([
                "--perms".into(),
                format!("{MODE:o}"),
                "--size".into(),
                size(disk_limit).to_string(),
            ]);
        }
        words.extend(["--tmpfs", folder].map(String::from));
    }
    words
}

/// For the first process: does what bubblewrap could not.
pub(super) fn cap(disk_limit: u64) -> io::Result<()> {
    let options = CString::new(format!("size={}", size(disk_limit)))?;
    for folder in FOLDERS {
        fs::set_permissions(folder, Permissions::from_mode(MODE))?;
        mount_remount(folder, MountFlags::NOSUID | MountFlags::NODEV, options.as_c_str())?;
    }
    Ok(())
}

/// One byte more, so that the watchdog can see the limit passed.
fn size(disk_limit: u64) -> u64 {
    disk_limit.min(1 << 60) + 1
}
