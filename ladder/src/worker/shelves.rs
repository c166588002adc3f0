//! Where a worker process keeps its builds, and which of them it throws away.
//!
//! Each process locks a numbered folder of its own, a shelf, so a frozen one holds up no other. A shelf
//! has a folder for each source, named by its hash. A process that starts takes the first free shelf,
//! and so finds the builds of the one before it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempDir;

use super::disk;

const LOCK: &str = "lock";
/// For work in progress, and for folders that are being removed.
const TEMPORARY: &str = "temporary";

/// `T` is what is known of one source. A source stays on the shelf while its `Arc<T>` is held.
pub(super) struct Shelf<T> {
    folder: PathBuf,
    _lock: File,
    sources: Mutex<FxHashMap<String, Kept<T>>>,
}

struct Kept<T> {
    shared: Arc<T>,
    bytes: u64,
    last_used: Instant,
}

impl<T: Default> Kept<T> {
    fn new(bytes: u64) -> Self {
        Self { shared: Arc::default(), bytes, last_used: Instant::now() }
    }

    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.shared) == 1
    }
}

impl<T: Default> Shelf<T> {
    /// Takes the first free shelf in `builds`. Blocks.
    pub fn claim(builds: &Path) -> io::Result<Self> {
        let mut number = 1;
        let (folder, lock) = loop {
            let folder = builds.join(number.to_string());
            fs::create_dir_all(&folder)?;
            match try_lock(&folder)? {
                Some(lock) => break (folder, lock),
                None => number += 1,
            }
        };
        disk::remove_folder(&folder.join(TEMPORARY))?;
        let mut sources = FxHashMap::default();
        for name in names_in(&folder)?.into_iter().filter(|name| name != LOCK) {
            let bytes = disk::used_bytes(&folder.join(&name));
            sources.insert(name, Kept::new(bytes));
        }
        Ok(Self { folder, _lock: lock, sources: Mutex::new(sources) })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn temporary_folder(&self) -> io::Result<TempDir> {
        let parent = self.folder.join(TEMPORARY);
        fs::create_dir_all(&parent)?;
        tempfile::tempdir_in(parent)
    }

    pub fn hold(&self, hash: &str) -> Arc<T> {
        let mut sources = self.sources();
        let kept = sources.entry(hash.to_owned()).or_insert_with(|| Kept::new(0));
        kept.last_used = Instant::now();
        kept.shared.clone()
    }

    /// Call this after a change in a source's folder. Blocks.
    pub fn measure(&self, hash: &str) {
        let bytes = disk::used_bytes(&self.folder.join(hash));
        if let Some(kept) = self.sources().get_mut(hash) {
            kept.bytes = bytes;
        }
    }

    /// The space of all sources, and of those that no job holds.
    pub fn total_and_idle_bytes(&self) -> (u64, u64) {
        let sources = self.sources();
        let idle = sources.values().filter(|kept| kept.is_idle());
        (sources.values().map(|kept| kept.bytes).sum(), idle.map(|kept| kept.bytes).sum())
    }

    /// Removes the sources that were used longest ago, until the rest take at most `limit`. Blocks.
    pub fn shrink_to(&self, limit: u64) -> io::Result<()> {
        while self.total_and_idle_bytes().0 > limit {
            let sources = self.sources();
            let idle = sources.iter().filter(|(_, kept)| kept.is_idle() && kept.bytes > 0);
            let Some(oldest) = idle.min_by_key(|(_, kept)| kept.last_used).map(|(hash, _)| hash.clone())
            else {
                break;
            };
            drop(sources);
            self.remove_if_idle(&oldest)?;
        }
        Ok(())
    }

    /// Removes what was not in use at the time `as_of`, also from shelves that nobody has. Blocks.
    pub fn keep_only(&self, in_use: &FxHashSet<String>, as_of: Instant) -> io::Result<()> {
        let mut unused = Vec::new();
        for (hash, kept) in self.sources().iter() {
            if !in_use.contains(hash) && kept.last_used < as_of {
                unused.push(hash.clone());
            }
        }
        for hash in unused {
            self.remove_if_idle(&hash)?;
        }
        let builds = self.folder.parent().unwrap_or(&self.folder);
        for name in names_in(builds)? {
            let other = builds.join(&name);
            if is_hash(&name) {
                // The first release had no shelves.
                disk::remove_folder(&other)?;
            } else if name.parse::<u32>().is_ok()
                && let Some(_lock) = try_lock(&other)?
            {
                for name in names_in(&other)?.iter().filter(|&name| name != LOCK && !in_use.contains(name)) {
                    disk::remove_folder(&other.join(name))?;
                }
            }
        }
        Ok(())
    }

    fn remove_if_idle(&self, hash: &str) -> io::Result<()> {
        let (folder, bin) = (self.folder.join(hash), self.folder.join(format!("{hash}.removed")));
        let mut sources = self.sources();
        if !sources.get(hash).is_some_and(Kept::is_idle) {
            return Ok(());
        }
        // Renaming is quick, and a job that asks for the source afterwards finds no half of it.
        if folder.exists() {
            fs::rename(&folder, &bin)?;
        }
        sources.remove(hash);
        drop(sources);
        disk::remove_folder(&bin)
    }

    fn sources(&self) -> MutexGuard<'_, FxHashMap<String, Kept<T>>> {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// None if a process has the shelf. The system releases the lock even after `kill -9`.
fn try_lock(shelf: &Path) -> io::Result<Option<File>> {
    let file = File::create(shelf.join(LOCK))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for child in fs::read_dir(folder)? {
        names.push(child?.file_name().to_string_lossy().into_owned());
    }
    Ok(names)
}

fn is_hash(name: &str) -> bool {
    name.len() == 64 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
