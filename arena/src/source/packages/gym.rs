//! `labyrinth_gym`, which is on no public index. A package of that name there would be a stranger's.
//!
//! A machine whose Python has the whole package uses that. On any other, a bot gets the part that plays a
//! policy. It is plain Python, so the arena can carry it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::plain_name;
use super::shelf::Shelf;
use crate::source::cache::name_for;
use crate::source::files;

pub(super) const NAME: &str = "labyrinth-gym";
pub(super) const REQUIREMENTS: [&str; 2] = ["gymnasium>=1.1,<2", "numpy>=1.24"];
const MODULE: &str = "labyrinth_gym";
const FILES: [(&str, &str); 5] = [
    ("__init__.py", include_str!("gym/__init__.py")),
    ("_native.py", include_str!("gym/_native.py")),
    ("_arguments.py", include_str!(concat!(env!("OUT_DIR"), "/_arguments.py"))),
    ("_play.py", include_str!(concat!(env!("OUT_DIR"), "/_play.py"))),
    ("_spaces.py", include_str!(concat!(env!("OUT_DIR"), "/_spaces.py"))),
];

/// Whether a requirement means this package: by its name, its wheel or the `#egg=` of its address.
pub(super) fn is_named_by(requirement: &str) -> bool {
    let mut words = requirement.split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter));
    words.any(|word| plain_name(word) == NAME || word.starts_with("labyrinth_gym-"))
}

pub(super) fn is_imported_in(dir: &Path) -> bool {
    let paths = files::list(dir);
    let mut sources = paths.iter().filter(|path| path.extension().is_some_and(|extension| extension == "py"));
    let is_import = |line: &str| {
        let line = line.trim_start();
        (line.starts_with("import ") || line.starts_with("from ")) && line.contains(MODULE)
    };
    sources.any(|path| files::read_code(&dir.join(path)).lines().any(is_import))
}

/// Whether another package, unpacked in `folder`, has a module of this name.
pub(super) fn is_imitated_in(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_string_lossy().split('.').next() == Some(MODULE))
}

/// Returns the folder for Python's search path.
pub(super) async fn install(shelf: &Shelf) -> io::Result<PathBuf> {
    let name = format!("{NAME}@{}", name_for(&FILES)?);
    if !shelf.has(&name) {
        let _lock = shelf.lock().await?;
        let draft = shelf.draft()?;
        fs::create_dir(draft.path().join(MODULE))?;
        for (file, code) in FILES {
            fs::write(draft.path().join(MODULE).join(file), code)?;
        }
        if !shelf.has(&name) {
            shelf.add(draft.path(), &name)?;
        }
    }
    Ok(shelf.path(&name))
}
