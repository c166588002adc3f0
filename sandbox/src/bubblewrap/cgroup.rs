//! A cgroup for each sandbox, where the caller's own cgroup is delegated to it. Linux then counts the processor time
//! exactly, and with the memory controller also every kind of memory. Only version 2 of cgroups is used.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytesize::MIB;

use crate::procfs::{number_after, read_text};
use crate::{Accounting, Limits};

/// The cgroup that the caller moves into. A cgroup that has processes can give its children no controller.
const CALLER: &str = "labyrinth";
const SANDBOX_PREFIX: &str = "sandbox-";
/// Room for bubblewrap, the first process, and the files that the program reads.
const SPARE_MEMORY: u64 = 32 * MIB;

static DELEGATED: LazyLock<Option<PathBuf>> = LazyLock::new(take_delegated_cgroup);
static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1);

/// The cgroup of one sandbox. Dropping it removes it, so it must be empty by then.
#[derive(Debug)]
pub(super) struct Cgroup {
    folder: PathBuf,
    counts_memory: bool,
}

pub(crate) fn accounting() -> Accounting {
    match &*DELEGATED {
        Some(parent) if gives_memory_controller(parent) => Accounting::Cgroup,
        Some(_) => Accounting::CgroupWithoutMemory,
        None => Accounting::Samples,
    }
}

impl Cgroup {
    /// There is none unless the caller's cgroup is delegated.
    pub(super) fn create(limits: &Limits) -> io::Result<Option<Self>> {
        let Some(parent) = &*DELEGATED else { return Ok(None) };
        let number = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed);
        let folder = parent.join(format!("{SANDBOX_PREFIX}{}-{number}", std::process::id()));
        fs::create_dir(&folder)?;
        let cgroup = Self { folder, counts_memory: gives_memory_controller(parent) };
        if cgroup.counts_memory {
            // The watchdog enforces the exact limits. This one holds between two of its measures.
            // The scratch folders are in memory, so their files need room too.
            let most = limits.memory.saturating_add(limits.disk).saturating_add(SPARE_MEMORY);
            fs::write(cgroup.folder.join("memory.max"), most.to_string())?;
        }
        Ok(Some(cgroup))
    }

    /// A process enters the cgroup by writing `0` to this file.
    pub(super) fn entrance(&self) -> io::Result<File> {
        File::options().write(true).open(self.folder.join("cgroup.procs"))
    }

    pub(super) fn cpu_time(&self) -> Duration {
        Duration::from_micros(number_after(&self.read("cpu.stat"), "usage_usec "))
    }

    /// Its memory and swap in bytes, without the caches that Linux can drop. `None` without the memory controller.
    pub(super) fn memory(&self) -> Option<u64> {
        if !self.counts_memory {
            return None;
        }
        let stat = self.read("memory.stat");
        let sum = |kinds: &[&str]| kinds.iter().map(|kind| number_after(&stat, kind)).sum::<u64>();
        // `kernel` has the pages in pipes and Unix sockets. It is missing before Linux 5.18.
        let kernel = sum(&["kernel "]).saturating_sub(sum(&["slab_reclaimable "]));
        Some(
            sum(&["anon ", "shmem ", "sock "]) + kernel + number_after(&self.read("memory.swap.current"), ""),
        )
    }

    /// Whether Linux has killed a process because the cgroup was full. `oom` tells that from a full machine.
    pub(super) fn has_run_out_of_memory(&self) -> bool {
        let events = self.read("memory.events");
        number_after(&events, "oom ") > 0 && number_after(&events, "oom_kill ") > 0
    }

    fn read(&self, name: &str) -> String {
        read_text(&self.folder.join(name)).unwrap_or_default()
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.folder);
    }
}

/// Moves the caller into a cgroup below its own, and returns the one in which sandboxes get theirs.
fn take_delegated_cgroup() -> Option<PathBuf> {
    let own = own_cgroup()?;
    // A process of ours has started the caller.
    if own.ends_with(CALLER) && is_delegated(own.parent()?) {
        return own.parent().map(Path::to_owned);
    }
    if !is_delegated(&own) && !is_only_process_of_owner(&own) {
        return None;
    }
    fs::create_dir_all(own.join(CALLER)).ok()?;
    fs::write(own.join(CALLER).join("cgroup.procs"), "0").ok()?;
    // This fails if the controller is not delegated, or if another process is still in the cgroup.
    let _ = fs::write(own.join("cgroup.subtree_control"), "+memory");
    remove_leftovers(&own);
    Some(own)
}

fn own_cgroup() -> Option<PathBuf> {
    let memberships = read_text("/proc/self/cgroup".as_ref())?;
    let path = memberships.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let mounts = read_text("/proc/self/mounts".as_ref())?;
    for line in mounts.lines() {
        if let [_, mount_point, "cgroup2", ..] = *line.split(' ').collect::<Vec<_>>() {
            return Some(Path::new(mount_point).join(path));
        }
    }
    None
}

/// Root can write to every cgroup, so that proves nothing. systemd marks those with `Delegate=yes`.
fn is_delegated(cgroup: &Path) -> bool {
    let mut value = [0];
    rustix::fs::getxattr(cgroup, "user.delegate", &mut value).is_ok() && value == *b"1"
}

/// A cgroup is delegated to a user by making the user its owner. If it has other processes, such as those of a
/// terminal, it was not meant for the caller.
fn is_only_process_of_owner(cgroup: &Path) -> bool {
    let user = rustix::process::geteuid();
    let is_owner = !user.is_root() && cgroup.metadata().is_ok_and(|folder| folder.uid() == user.as_raw());
    is_owner && read_text(&cgroup.join("cgroup.procs")).is_some_and(|ids| ids.lines().count() == 1)
}

fn gives_memory_controller(cgroup: &Path) -> bool {
    let controllers = read_text(&cgroup.join("cgroup.subtree_control")).unwrap_or_default();
    controllers.split_whitespace().any(|name| name == "memory")
}

/// A caller that ends or is killed can leave the empty cgroups of its last sandboxes.
fn remove_leftovers(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let Some((caller, _)) = name.strip_prefix(SANDBOX_PREFIX).and_then(|rest| rest.split_once('-'))
        else {
            continue;
        };
        if caller == std::process::id().to_string() || !Path::new("/proc").join(caller).exists() {
            let _ = fs::remove_dir(entry.path());
        }
    }
}
