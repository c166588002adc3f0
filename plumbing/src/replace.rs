//! Replacing a file so that nobody sees it half written.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

/// The new content of a file, written to a draft beside it. Dropping it removes the draft.
#[derive(Debug)]
pub struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// Makes an empty draft for the file at `target`, which need not exist.
    pub fn new(target: &Path) -> io::Result<Self> {
        let target = path::absolute(target)?;
        let folder = target.parent().ok_or_else(|| io::Error::other("the path has no file name"))?;
        // `make_in` gives the draft the usual permissions. `tempfile_in` would make it private.
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { draft, target })
    }

    /// The draft, to write to.
    pub fn file(&mut self) -> &mut File {
        self.draft.as_file_mut()
    }

    /// Where the draft is, for a signal handler that must remove it.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Puts the draft in the place of the target.
    pub fn commit(self) -> io::Result<()> {
        self.draft.persist(self.target)?;
        Ok(())
    }
}

/// Replaces the file at `path` with what `write` writes. After an error or a power cut, the file is
/// either the old one or the new one.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut replacement = Replacement::new(path)?;
    write(replacement.file())?;
    replacement.file().sync_all()?;
    replacement.commit()
}
