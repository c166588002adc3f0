//! Small questions about the files of a hand-in.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use labyrinth_plumbing::decode_text;
use walkdir::WalkDir;

/// A longer file is data, and only its start is searched.
const MAX_CODE_BYTES: u64 = 4 << 20;

/// The paths of the files in a tree, counted from `dir`, in order.
pub(super) fn list(dir: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(dir).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.path().is_file());
    files.filter_map(|entry| Some(entry.path().strip_prefix(dir).ok()?.to_owned())).collect()
}

/// Whether `path` has this name, in any letter case, and also with the `.txt` that editors add.
pub(super) fn is_named(path: &Path, name: &str) -> bool {
    let found = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    found.strip_prefix(&name.to_lowercase()).is_some_and(|rest| rest.is_empty() || rest == ".txt")
}

/// The file in `dir` that [`is_named`] so. The exact name wins.
pub(super) fn named(dir: &Path, name: &str) -> Option<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(dir).ok()?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| is_named(path, name) && path.is_file());
    paths.into_iter().min_by_key(|path| (!path.ends_with(name), path.clone()))
}

/// The first bytes of a file. One that can't be read has none.
pub(super) fn read_start(path: &Path, bytes: u64) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(bytes).read_to_end(&mut start));
    start
}

/// The text of a source file, for searching it.
pub(crate) fn read_code(path: &Path) -> String {
    decode_text(&read_start(path, MAX_CODE_BYTES)).into_owned()
}

/// Whether a shell, make or the interpreter in its first line runs this file.
pub(crate) fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sh")
        || is_named(path, "Makefile")
        || decode_text(&read_start(path, 8)).starts_with("#!")
}

/// Whether this code in C, C++, Go, Java or Rust is a program's start.
pub(super) fn has_main(code: &str) -> bool {
    code.contains(" main(") || code.contains(" main (")
}
