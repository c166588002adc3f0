//! The folder that keeps fetched and built sources.
//!
//! | Path | Holds |
//! | --- | --- |
//! | `trees/HASH/` | The files of a source |
//! | `commits/KEY` | Which tree a commit of a repository has |
//! | `builds/KEY/` | `files/`, the `log`, and `done` once the build has succeeded |
//! | `packages/` | The packages of all entries, unless another folder is chosen |
//! | `temporary/` | Work in progress |

use std::fs::DirBuilder;
use std::io;
use std::path::{self, Path, PathBuf};

use serde::Serialize;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// A folder that keeps fetched and built sources. Any number of tasks and processes may share it.
/// All in it can be made again, so it may be deleted while none uses it.
#[derive(Clone, Debug)]
pub struct Cache {
    pub(super) root: PathBuf,
    pub(super) packages: PathBuf,
}

impl Cache {
    /// Opens the cache in `dir`, which is made if it is missing.
    pub fn open(dir: impl AsRef<Path>) -> io::Result<Self> {
        let root = path::absolute(dir)?;
        for part in ["trees", "commits", "builds", "temporary"] {
            make_private_folder(&root.join(part))?;
        }
        Ok(Self { packages: root.join("packages"), root })
    }

    /// Keeps packages in `dir`, where several caches can share them. It is made when it is first needed.
    pub fn with_packages_in(self, dir: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self { packages: path::absolute(dir)?, ..self })
    }

    pub(super) fn tree_folder(&self, hash: &str) -> PathBuf {
        self.root.join("trees").join(hash)
    }

    pub(super) fn commit_file(&self, key: &impl Serialize) -> io::Result<PathBuf> {
        Ok(self.root.join("commits").join(name_for(key)?))
    }

    pub(super) fn build_folder(&self, key: &impl Serialize) -> io::Result<PathBuf> {
        Ok(self.root.join("builds").join(name_for(key)?))
    }

    pub(super) fn temporary_folder(&self) -> io::Result<TempDir> {
        tempfile::tempdir_in(self.root.join("temporary"))
    }
}

pub(crate) fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(|error| {
        io::Error::new(error.kind(), format!("can't make the folder {}: {error}", folder.display()))
    })
}

pub(crate) fn name_for(key: &impl Serialize) -> io::Result<String> {
    Ok(hex::encode(&Sha256::digest(serde_json::to_vec(key)?)[..16]))
}
