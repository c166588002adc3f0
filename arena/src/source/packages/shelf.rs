//! The folder in which all entries share the packages of one ecosystem.
//!
//! | Name | Holds |
//! | --- | --- |
//! | `NAME@VERSION/` | One package, unpacked |
//! | `set-KEY/` | Hard links to the files of several packages, laid out as their tool expects |
//! | `choice-KEY` | The latest versions that were chosen for some wishes |
//! | `*.whl` | Wheels, so that pip need not download them again to choose versions |

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::source::build::lock;
use crate::source::platform::{is_executable, set_mode};

/// A game in another process may still be using a package.
const KEEP_UNUSED: Duration = Duration::from_secs(60 * 60);
const LOCK: &str = "lock";

#[derive(Clone)]
pub(super) struct Shelf {
    pub(super) folder: PathBuf,
}

impl Shelf {
    pub(super) fn open(folder: PathBuf) -> io::Result<Self> {
        crate::source::cache::make_private_folder(&folder)?;
        Ok(Self { folder })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Whoever downloads holds this, so that nothing is downloaded twice.
    pub(super) async fn lock(&self) -> io::Result<File> {
        lock(&self.path(LOCK)).await
    }

    /// Whether the folder `name` is here. Asking counts as a use.
    pub(super) fn has(&self, name: &str) -> bool {
        note_use(&self.path(name))
    }

    pub(super) fn draft(&self) -> io::Result<TempDir> {
        TempDir::with_prefix_in("draft-", &self.folder)
    }

    /// Moves the finished folder `draft` here. It appears whole or not at all.
    pub(super) fn add(&self, draft: &Path, name: &str) -> io::Result<()> {
        for entry in WalkDir::new(draft) {
            let entry = entry?;
            if !entry.path_is_symlink() {
                set_mode(entry.path(), entry.file_type().is_dir() || is_executable(&entry.metadata()?))?;
            }
        }
        fs::rename(draft, self.path(name))
    }

    /// Gives `to` the files of the package `name`, without storing them again.
    pub(super) fn link_files(&self, name: &str, to: &Path) -> io::Result<()> {
        let from = self.path(name);
        for entry in WalkDir::new(&from) {
            let entry = entry?;
            let copy = to.join(entry.path().strip_prefix(&from).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else if entry.file_type().is_file() && !copy.exists() {
                fs::hard_link(entry.path(), copy)?;
            }
        }
        Ok(())
    }
}

/// Returns whether `folder` exists. Its time of change stands for its last use.
pub(super) fn note_use(folder: &Path) -> bool {
    let _ = File::open(folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    folder.is_dir()
}

/// Removes from the shelves in `top` what was used longest ago, until they take at most `max_bytes`.
pub(super) async fn shrink(top: PathBuf, max_bytes: u64) -> io::Result<()> {
    let last_use = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
    let measure = move || {
        let items =
            WalkDir::new(top).min_depth(2).max_depth(2).into_iter().flatten().map(DirEntry::into_path);
        items.filter(|path| !path.ends_with(LOCK)).map(|path| (last_use(&path), size(&path), path)).collect()
    };
    let mut items: Vec<_> = tokio::task::spawn_blocking(measure).await?;
    items.sort();
    let mut total: u64 = items.iter().map(|(_, bytes, _)| bytes).sum();
    let is_idle = |path: &Path| last_use(path).is_some_and(|time| time + KEEP_UNUSED < SystemTime::now());
    for (_, bytes, path) in items {
        if total <= max_bytes || !is_idle(&path) {
            break;
        }
        let shelf = Shelf { folder: path.with_file_name("") };
        let (_lock, bin) = (shelf.lock().await?, shelf.draft()?);
        if is_idle(&path) {
            // It is moved first, so that half a package is never taken for a whole one.
            fs::rename(&path, bin.path().join("unused"))?;
            tokio::task::spawn_blocking(move || bin.close()).await??;
            total -= bytes;
        }
    }
    Ok(())
}

/// The bytes of the files in `folder`, and a little for each, since empty files fill a disk too.
pub(super) fn size(folder: &Path) -> u64 {
    let found = WalkDir::new(folder).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
    found.map(|entry| 1024 + if entry.is_file() { entry.len() } else { 0 }).sum()
}
