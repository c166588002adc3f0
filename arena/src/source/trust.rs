//! The folders whose code a user has chosen to run without a sandbox.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::cache::{make_private_folder, name_for};
use super::platform::file_number;

/// A list of trusted folders. It is kept outside them, so none can add itself.
///
/// Trust is for one folder, whatever is later written to it. It does not pass to a copy, to a folder inside it, or to
/// another folder that takes its place.
#[derive(Clone, Debug)]
pub struct TrustedFolders {
    /// Holds a file for each folder, so that commands which run at the same time lose none.
    dir: PathBuf,
}

impl TrustedFolders {
    /// The list in `dir`, which is made when it is first needed.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into() }
    }

    /// Whether `folder` is on the list.
    pub fn contains(&self, folder: &Path) -> bool {
        self.record_of(folder).is_ok_and(|record| record.is_file())
    }

    /// Puts `folder` on the list.
    pub fn add(&self, folder: &Path) -> io::Result<()> {
        let record = self.record_of(folder)?;
        make_private_folder(&self.dir)?;
        // The text is only for a person who looks at the list.
        fs::write(record, format!("{}\n", folder.canonicalize()?.display()))
    }

    /// Takes `folder` off the list, if it is there.
    pub fn remove(&self, folder: &Path) -> io::Result<()> {
        let record = self.record_of(folder)?;
        if record.exists() { fs::remove_file(record) } else { Ok(()) }
    }

    fn record_of(&self, folder: &Path) -> io::Result<PathBuf> {
        let folder = folder.canonicalize()?;
        let found = folder.metadata()?;
        if !found.is_dir() {
            return Err(io::Error::new(io::ErrorKind::NotADirectory, "it is not a folder"));
        }
        let created = found.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        Ok(self.dir.join(name_for(&(folder.as_os_str().as_encoded_bytes(), created, file_number(&found)))?))
    }
}
