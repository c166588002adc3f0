//! What is never part of a hand-in, however it arrives: installed packages, caches, secrets, and the
//! files that systems and editors add.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

const NAMES: [&str; 19] = [
    ".DS_Store",
    ".env",
    ".git",
    ".gradle",
    ".idea",
    ".ipynb_checkpoints",
    ".labyrinth",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".venv",
    ".vs",
    ".vscode",
    "__MACOSX",
    "__pycache__",
    "desktop.ini",
    "node_modules",
    "Thumbs.db",
    "venv",
];
/// A folder that holds one of these is a cache or an environment, whatever its name.
const MARKERS: [&str; 4] = ["CACHEDIR.TAG", ".rustc_info.json", "pyvenv.cfg", "conda-meta"];

fn is_left_out_name(name: &str) -> bool {
    name.starts_with("._") || NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether the file or folder at `path` on this machine is left out.
pub(crate) fn is_left_out(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_left_out_name(&name.to_string_lossy()))
        || (!path.is_symlink() && MARKERS.iter().any(|marker| path.join(marker).symlink_metadata().is_ok()))
}

/// Whether any part of the relative `path` is left out for its name alone.
pub(super) fn has_left_out_name(path: &Path) -> bool {
    path.iter().any(|name| is_left_out_name(&name.to_string_lossy()))
}

/// The same rule for the paths in an archive, which are judged before they are written.
#[derive(Default)]
pub(super) struct LeftOut {
    marked_folders: HashSet<PathBuf>,
}

impl LeftOut {
    /// Notes that `path` exists. All paths must be noted before any is judged.
    pub(super) fn note(&mut self, path: &Path) {
        for part in path.ancestors() {
            if part.file_name().is_some_and(|name| MARKERS.iter().any(|marker| name == *marker)) {
                let folder = part.parent().filter(|folder| folder.file_name().is_some());
                self.marked_folders.extend(folder.map(Path::to_owned));
            }
        }
    }

    pub(super) fn contains(&self, path: &Path) -> bool {
        has_left_out_name(path) || path.ancestors().any(|folder| self.marked_folders.contains(folder))
    }
}
