//! Reading the roster and the submissions of a class, with paths as its tournament file needs them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, bail};
use labyrinth_arena::course::{Roster, RosterColumns, Submission};
use labyrinth_arena::source::{Download, Repository};
use labyrinth_plumbing::one_line;

use crate::terminal::{counted, note};

/// Reads the roster at `path`, for the tournament at `file`.
pub(super) fn read_roster(path: &Path, chosen: &RosterColumns, file: &Path) -> anyhow::Result<Roster> {
    let mut bytes = Vec::new();
    File::open(path)?.take(Roster::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let mut roster = Roster::read(&bytes, chosen)?;
    // A path in the roster counts from the roster's folder.
    let (path, file) = (path::absolute(path)?, path::absolute(file)?);
    for row in roster.rows.iter_mut().filter(|row| !row.repo.is_empty()) {
        let location = path.with_file_name(&row.repo);
        if path.parent() != file.parent() && location.exists() {
            row.repo = location.display().to_string();
        }
    }
    Ok(roster)
}

/// The folder beside the tournament file that gets the students' files. It is removed on drop, unless it is kept.
pub(super) struct HandInFolder(Option<PathBuf>);

impl HandInFolder {
    pub(super) fn keep(mut self) {
        // This fails, as it should, if anything was put there.
        let _ = self.0.take().map(fs::remove_dir);
    }
}

impl Drop for HandInFolder {
    fn drop(&mut self) {
        let _ = self.0.take().map(fs::remove_dir_all);
    }
}

/// Takes the download at `path` apart, for the tournament at `file`.
pub(super) fn read_submissions(path: &Path, file: &Path) -> anyhow::Result<(Vec<Submission>, HandInFolder)> {
    let name = || path.display().to_string();
    let path = path.canonicalize().with_context(name)?;
    let folder = file.with_extension("hand-ins");
    match fs::create_dir(&folder) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            bail!("{} already exists: remove it, or name another tournament file", folder.display())
        }
        made => made.with_context(|| format!("can't make {}", folder.display()))?,
    }
    let guard = HandInFolder(Some(folder.clone()));
    let folder = folder.canonicalize()?;
    let Download { mut submissions, skipped, .. } = Download::read(&path, &folder).with_context(name)?;
    for submission in &mut submissions {
        if let Ok(inner) = Path::new(&submission.repo).strip_prefix(folder.parent().unwrap_or(&folder)) {
            let inner = inner.display().to_string();
            // A colon in the first part would make it an address.
            submission.repo = if Repository::new(&inner).is_path() { inner } else { format!("./{inner}") };
        }
    }
    let platform = submissions[0].platform.map(|platform| format!(" from {platform}")).unwrap_or_default();
    note(format_args!("Read {}{platform}", counted(submissions.len() as u64, "submission")));
    for name in skipped {
        note(format_args!("note: {} was not taken for a submission", one_line(&name)));
    }
    Ok((submissions, guard))
}
