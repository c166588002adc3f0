//! Copying a stranger's folder into a plain tree: files, folders, and links that stay inside.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use bytesize::ByteSize;
use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::left_out::is_left_out;
use super::platform::{is_executable, make_link, set_mode};
use super::{Cache, FetchOptions, SourceError};

const MAX_WARNINGS: usize = 20;
/// Leaves room for the cache's own path within the system's limit.
const MAX_PATH_BYTES: usize = 700;

/// The files of a source, in the cache. They must not be changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tree {
    /// Where they are. No symbolic link in it leads out of it.
    pub dir: PathBuf,
    /// The commit that they are from, unless they are from a plain folder.
    pub commit: Option<String>,
    /// When that commit was made, in seconds since 1970, as its committer says.
    pub committed: Option<i64>,
    /// The SHA-256 of their names and contents, in hexadecimal.
    pub hash: String,
    /// What was left out, and why.
    pub warnings: Vec<String>,
}

impl Tree {
    /// Whether it has no file at all. Blocks.
    pub(crate) fn is_empty(&self) -> bool {
        super::files::list(&self.dir).is_empty()
    }
}

/// Counts files against the limits on a source.
pub(super) struct SizeCheck {
    max_bytes: u64,
    max_files: u64,
    bytes: u64,
    files: u64,
}

impl SizeCheck {
    pub(super) const fn new(options: &FetchOptions) -> Self {
        Self { max_bytes: options.max_bytes, max_files: options.max_files, bytes: 0, files: 0 }
    }

    pub(super) fn add(&mut self, path: &Path, bytes: u64) -> Result<(), SourceError> {
        self.add_bytes(bytes)?;
        self.files += 1;
        if self.files > self.max_files {
            Err(SourceError::Fetch(format!("it has more than {} files and folders", self.max_files)))
        } else if path.as_os_str().len() > MAX_PATH_BYTES {
            Err(SourceError::Fetch(format!("it has a path of more than {MAX_PATH_BYTES} bytes")))
        } else {
            Ok(())
        }
    }

    pub(super) fn add_bytes(&mut self, bytes: u64) -> Result<(), SourceError> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > self.max_bytes { Err(too_large(self.max_bytes)) } else { Ok(()) }
    }
}

pub(super) fn too_large(max_bytes: u64) -> SourceError {
    SourceError::Fetch(format!("it is larger than {}: leave out built files and data", ByteSize(max_bytes)))
}

pub(super) fn warn(warnings: &mut Vec<String>, path: &Path, reason: &str) {
    if warnings.len() < MAX_WARNINGS {
        warnings.push(format!("{} was left out: {reason}", path.display()));
    }
}

/// Copies `folder` into the cache, without what is always left out and what `is_excluded` picks.
pub(super) fn store(
    cache: &Cache,
    folder: &Path,
    options: &FetchOptions,
    is_excluded: impl Fn(&Path) -> bool,
) -> Result<Tree, SourceError> {
    let draft = cache.temporary_folder()?;
    let (hash, warnings) =
        copy(folder, draft.path(), SizeCheck::new(options), |path| is_left_out(path) || is_excluded(path))?;
    let dir = cache.tree_folder(&hash);
    // If another fetch has stored the same files, theirs are as good.
    if let Err(error) = fs::rename(draft.path(), &dir)
        && !dir.is_dir()
    {
        return Err(error.into());
    }
    Ok(Tree { dir, commit: None, committed: None, hash, warnings })
}

/// One folder of `tree`, as a tree of its own.
pub(super) fn part(cache: &Cache, tree: Tree, folder: &Path) -> Result<Tree, SourceError> {
    let unlimited = FetchOptions { max_bytes: u64::MAX, max_files: u64::MAX, ..FetchOptions::default() };
    let part = store(cache, &tree.dir.join(folder), &unlimited, |_| false)?;
    Ok(Tree {
        commit: tree.commit,
        committed: tree.committed,
        warnings: [tree.warnings, part.warnings].concat(),
        ..part
    })
}

/// Copies a stored tree into the folder `to`.
pub(super) fn duplicate(tree: &Path, to: &Path) -> Result<(), SourceError> {
    let unlimited = SizeCheck { max_bytes: u64::MAX, max_files: u64::MAX, bytes: 0, files: 0 };
    match copy(tree, to, unlimited, is_left_out) {
        Ok(_) => Ok(()),
        // The cache is ours, so a file that can't be read there is no fault of the entry.
        Err(SourceError::Fetch(message)) => Err(io::Error::other(message).into()),
        Err(error) => Err(error),
    }
}

/// Returns the hash of what was copied, and the warnings.
fn copy(
    from: &Path,
    to: &Path,
    mut size: SizeCheck,
    is_excluded: impl Fn(&Path) -> bool,
) -> Result<(String, Vec<String>), SourceError> {
    let (mut hash, mut warnings) = (Sha256::new(), Vec::new());
    let is_wanted = |entry: &DirEntry| !is_excluded(entry.path());
    set_mode(to, true)?;
    for entry in WalkDir::new(from).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| SourceError::Fetch(error.to_string()))?;
        let path = entry.path().strip_prefix(from).map_err(io::Error::other)?;
        let unreadable =
            |error: io::Error| SourceError::Fetch(format!("can't read {}: {error}", path.display()));
        let metadata = entry.metadata().map_err(|error| unreadable(error.into()))?;
        size.add(path, if metadata.is_file() { metadata.len() } else { 0 })?;

        let copy = to.join(path);
        let (kind, contents) = if metadata.is_dir() {
            fs::create_dir(&copy)?;
            set_mode(&copy, true)?;
            ("folder", Vec::new())
        } else if metadata.is_file() {
            let contents = read_at_most(entry.path(), metadata.len()).map_err(unreadable)?;
            fs::write(&copy, &contents)?;
            set_mode(&copy, is_executable(&metadata))?;
            (if is_executable(&metadata) { "program" } else { "file" }, contents)
        } else if let Ok(target) = fs::read_link(entry.path()) {
            if !stays_inside(&target, entry.depth() - 1) {
                warn(&mut warnings, path, "it is a symbolic link that may lead out of the entry's files");
                continue;
            }
            make_link(&target, &copy)?;
            ("link", target.into_os_string().into_encoded_bytes())
        } else {
            warn(&mut warnings, path, "it is not a regular file");
            continue;
        };
        hash.update(format!("{kind} {} ", contents.len()));
        hash.update(path.as_os_str().as_encoded_bytes());
        hash.update([0]);
        hash.update(contents);
    }
    Ok((hex::encode(hash.finalize()), warnings))
}

fn read_at_most(path: &Path, bytes: u64) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    File::open(path)?.take(bytes).read_to_end(&mut contents)?;
    Ok(contents)
}

/// Whether a link that lies `depth` folders deep is sure to stay inside. It may go up only at its
/// start, since a name before a `..` could be a link itself.
fn stays_inside(target: &Path, depth: usize) -> bool {
    let parts: Vec<_> = target.components().filter(|part| *part != Component::CurDir).collect();
    let steps_up = parts.iter().take_while(|part| **part == Component::ParentDir).count();
    steps_up <= depth && parts[steps_up..].iter().all(|part| matches!(part, Component::Normal(_)))
}
