//! Writes pages into a folder that may also hold the user's own files.
//!
//! New files go to a temporary folder first, and are moved into place once all are written. So a failure,
//! such as a full disk, leaves the folder as it was.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use labyrinth_arena::course::Platform;
use labyrinth_arena::tournament::TournamentError;
use tempfile::TempDir;

/// How much of a file is read to tell whether we wrote it.
const HEAD_BYTES: u64 = 1024;

/// Why no pages were written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PublishError {
    /// The results can't be read.
    #[error(transparent)]
    Results(#[from] TournamentError),
    /// A file that we did not write would be replaced.
    #[error("{path} exists, and is no part of an earlier report: choose another folder", path = .0.display())]
    Occupied(PathBuf),
    /// The platform could hand none of the pages to a student.
    #[error(
        "{0} knows students by the names of the files in its download: begin with `arena init --submissions`"
    )]
    NoRecipients(Platform),
    /// A file can't be written.
    #[error("can't write {path}: {1}", path = .0.display())]
    Write(PathBuf, io::Error),
}

/// Tells whether we wrote a file, from its name in the folder (such as `data/1/index.js`) and its first text.
pub(super) type IsOurs = fn(name: &str, head: &str) -> bool;

pub(super) struct Output {
    folder: PathBuf,
    is_ours: IsOurs,
    names: BTreeSet<String>,
    // Fields are dropped in this order, so the temporary folder is gone before its parent is removed.
    staging: TempDir,
    new_folders: NewFolders,
}

impl Output {
    pub(super) fn new(folder: &Path, is_ours: IsOurs) -> Result<Self, PublishError> {
        let mut new_folders = NewFolders::default();
        new_folders.create(folder)?;
        let staging = TempDir::with_prefix_in(".labyrinth-", folder).map_err(write_error(folder))?;
        Ok(Self { folder: folder.to_owned(), is_ours, names: BTreeSet::new(), staging, new_folders })
    }

    /// Adds a file. It appears in the folder at [`finish`](Self::finish).
    pub(super) fn write(&mut self, name: &str, content: &str) -> Result<(), PublishError> {
        self.check_free(name)?;
        let staged = self.staging.path().join(name);
        let written = fs::create_dir_all(parent(&staged)).and_then(|()| fs::write(&staged, content));
        written.map_err(write_error(&self.folder.join(name)))?;
        self.names.insert(name.to_owned());
        Ok(())
    }

    /// Moves the new files into place. Then removes our earlier files that were not written again, from
    /// the `subfolders` (where "" is the folder itself).
    pub(super) fn finish(mut self, subfolders: &[String]) -> Result<(), PublishError> {
        // New folders need disk space, so they are all made before the first file is replaced.
        for name in &self.names {
            self.new_folders.create(parent(&self.folder.join(name)))?;
        }
        for name in &self.names {
            let path = self.folder.join(name);
            fs::rename(self.staging.path().join(name), &path).map_err(write_error(&path))?;
        }
        self.new_folders.keep();
        subfolders.iter().try_for_each(|subfolder| self.remove_outdated(subfolder))
    }

    fn check_free(&self, name: &str) -> Result<(), PublishError> {
        let mut subfolders = name.match_indices('/').map(|(end, _)| self.folder.join(&name[..end]));
        if let Some(taken) =
            subfolders.find(|path| path.symlink_metadata().is_ok_and(|found| !found.is_dir()))
        {
            return Err(PublishError::Occupied(taken));
        }
        let path = self.folder.join(name);
        if path.symlink_metadata().is_ok() && !self.is_our_file(name) {
            return Err(PublishError::Occupied(path));
        }
        Ok(())
    }

    fn is_our_file(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        let mut head = Vec::new();
        path.symlink_metadata().is_ok_and(|found| found.is_file())
            && File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).is_ok()
            && (self.is_ours)(name, &String::from_utf8_lossy(&head))
    }

    fn remove_outdated(&self, subfolder: &str) -> Result<(), PublishError> {
        let mut has_removed = false;
        for name in list(&self.folder, subfolder) {
            if !self.names.contains(&name) && self.is_our_file(&name) {
                let path = self.folder.join(name);
                fs::remove_file(&path).map_err(write_error(&path))?;
                has_removed = true;
            }
        }
        if has_removed {
            // This fails, as it should, while the folder holds any other file.
            let _ = fs::remove_dir(self.folder.join(subfolder));
        }
        Ok(())
    }
}

/// The names of what is in `subfolder`, counted from `folder`. Empty if it is missing, or a link to elsewhere.
pub(super) fn list(folder: &Path, subfolder: &str) -> Vec<String> {
    if !subfolder.is_empty() && folder.join(subfolder).is_symlink() {
        return Vec::new();
    }
    let entries = fs::read_dir(folder.join(".").join(subfolder)).into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names.map(|name| if subfolder.is_empty() { name } else { format!("{subfolder}/{name}") }).collect()
}

/// The folders that we made. They are removed again on drop, unless they are kept.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn create(&mut self, folder: &Path) -> Result<(), PublishError> {
        let missing: Vec<_> = folder.ancestors().take_while(|path| !path.exists()).collect();
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder).map_err(write_error(folder))
    }

    fn keep(&mut self) {
        self.0.clear();
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // The error that led here is the one to report.
            let _ = fs::remove_dir(folder);
        }
    }
}

fn parent(file: &Path) -> &Path {
    file.parent().expect("a file is in a folder")
}

fn write_error(path: &Path) -> impl FnOnce(io::Error) -> PublishError {
    |error| PublishError::Write(path.to_owned(), error)
}
