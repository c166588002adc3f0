//! Taking a download of all submissions apart, into one hand-in for each student.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use bytesize::{GIB, MIB};
use labyrinth_plumbing::decode_text;
use walkdir::WalkDir;

use super::languages::is_source;
use super::{ArchiveFormat, FetchOptions, Manifest, SourceError, archive, files, is_left_out};
use crate::course::{
    Platform, PlatformItem, Submission, first_address, plain_submission, without_repeat_number,
};

const MAX_BYTES: u64 = 8 * GIB;
const MAX_FILES: u64 = 500_000;
/// Among the students' items, these are the teacher's own.
const OWN_ENDINGS: [&str; 8] = ["csv", "xlsx", "toml", "sqlite", "lock", "cache", "hand-ins", "md"];
const ARCHIVE_ENDINGS: [&str; 8] = ["zip", "tar", "gz", "tgz", "bz2", "xz", "zst", "bundle"];

/// The submissions in a download.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Download {
    /// One for each student or team, in the order of their names.
    pub submissions: Vec<Submission>,
    /// The names of the items that were taken for nobody's submission.
    pub skipped: Vec<String>,
}

impl Download {
    /// Reads the archive or folder at `path`, as Canvas or Moodle gives it or with one item for each student.
    ///
    /// What must be unpacked or renamed is put into the empty folder `to`. The rest is used where it is. Blocks.
    pub fn read(path: &Path, to: &Path) -> Result<Self, SourceError> {
        let unpacked = tempfile::tempdir_in(to)?;
        let mut top = path.to_owned();
        let is_archive = !path.is_dir();
        if is_archive {
            if !path.is_file() || ArchiveFormat::of(&files::read_start(path, 512)).is_none() {
                return Err(SourceError::Fetch("it is no zip, tar or folder".to_owned()));
            }
            let limits =
                FetchOptions { max_bytes: MAX_BYTES, max_files: MAX_FILES, ..FetchOptions::default() };
            archive::unpack(&mut File::open(path)?, unpacked.path(), &limits)?;
            top = unpacked.path().to_owned();
        }
        let mut items = list(&top, is_archive)?;
        // Unpacking and packing again often puts one folder around everything.
        if let [only] = &items[..]
            && only.is_dir()
            && PlatformItem::parse(&name_of(only)).is_none()
        {
            let inner = list(only, is_archive)?;
            if is_archive || !platform_items(&inner).is_empty() {
                items = inner;
            }
        }

        let mut download = Self::default();
        let students = platform_items(&items);
        for (name, own) in &students {
            download.submissions.push(gather(own, &to.join(name))?);
        }
        items.retain(|item| !students.values().flatten().any(|(path, _)| path == item));
        if students.is_empty() {
            download.add_plain(items, is_archive.then_some(to))?;
        } else {
            download.skipped = items.iter().map(|item| name_of(item)).collect();
        }
        if download.submissions.is_empty() {
            return Err(SourceError::Fetch("it holds no submission".to_owned()));
        }
        Ok(download)
    }

    /// Makes a submission of each of `items`, and moves it into the folder `to` if there is one.
    fn add_plain(&mut self, mut items: Vec<PathBuf>, to: Option<&Path>) -> io::Result<()> {
        // Of `ada.pdf` and `ada.zip`, the code comes first and is taken.
        items.sort_by_cached_key(|item| (stem(item), !item.is_dir(), !is_archive(item), !is_source(item)));
        let mut last_stem = None;
        for mut item in items {
            let is_own = OWN_ENDINGS.iter().any(|ending| has_ending(&item, ending));
            if is_own || last_stem.replace(stem(&item)) == Some(stem(&item)) {
                self.skipped.push(name_of(&item));
                continue;
            }
            if let Some(moved) = to.map(|to| to.join(name_of(&item))) {
                fs::rename(&item, &moved)?;
                item = moved;
            }
            self.submissions
                .push(Submission { repo: item.display().to_string(), ..plain_submission(&stem(&item)) });
        }
        Ok(())
    }
}

/// A link in an archive could lead to any file of this machine, so it is left out.
fn list(folder: &Path, is_unpacked: bool) -> io::Result<Vec<PathBuf>> {
    let mut items = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    items.retain(|item| {
        !(name_of(item).starts_with('.') || is_left_out(item) || is_unpacked && item.is_symlink())
    });
    items.sort();
    Ok(items)
}

/// The items that a platform has named, by a name for the folder of their student. None if it is a plain folder.
fn platform_items(items: &[PathBuf]) -> BTreeMap<String, Vec<(PathBuf, PlatformItem)>> {
    let (mut students, mut names) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for path in items {
        let Some(item) = PlatformItem::parse(&name_of(path)) else { continue };
        let student = item.submission.student.clone();
        // In `ada_2026_05_bot.py` and `bob_2026_05_bot.py`, the number is not that of a student.
        if let Some(id) = &student.canvas_id
            && names.insert(id.clone(), student.name.clone()).is_some_and(|other| other != student.name)
        {
            return BTreeMap::new();
        }
        let folder = format!("{}_{}", student.name, student.identifier().unwrap_or_default());
        students.entry(folder).or_default().push((path.clone(), item));
    }
    // A platform names every item, but a teacher may have put a few files of their own beside them.
    let is_other_work = |item: &&PathBuf| {
        PlatformItem::parse(&name_of(item)).is_none()
            && (item.is_dir() || is_archive(item) || is_source(item))
    };
    if items.iter().filter(is_other_work).count() > students.len() {
        students.clear();
    }
    students
}

/// Puts one student's `items` into `folder`, under the names that the student gave them.
fn gather(items: &[(PathBuf, PlatformItem)], folder: &Path) -> io::Result<Submission> {
    let (mut submission, mut address) = (items[0].1.submission.clone(), None);
    for (path, item) in items {
        submission.is_late |= item.submission.is_late;
        if item.is_typed {
            let pages = if path.is_dir() { list(path, true)? } else { vec![path.clone()] };
            let mut pages = pages.iter().filter(|page| page.is_file() && has_ending(page, "html"));
            address =
                address.or(pages.find_map(|page| first_address(&decode_text(&files::read_start(page, MIB)))));
            continue;
        }
        submission.student = item.submission.student.clone();
        let mut name = item.own_name.clone();
        if submission.platform == Some(Platform::Canvas) {
            let original = without_repeat_number(&name);
            let is_like =
                |(_, other): &&(_, PlatformItem)| without_repeat_number(&other.own_name) == original;
            if items.iter().filter(is_like).count() == 1 {
                name = original;
            }
        }
        if name.trim_matches('.').is_empty() {
            name = if path.is_dir() { String::new() } else { "upload".to_owned() };
        }
        copy(path, &folder.join(name))?;
    }
    let code = if folder.exists() { code_in(folder) } else { None };
    submission.repo = match (code, address) {
        (Some(code), _) => code.display().to_string(),
        (None, Some(address)) => address,
        (None, None) if folder.exists() => folder.display().to_string(),
        (None, None) => String::new(),
    };
    Ok(submission)
}

/// `folder` if it holds code, or else its only archive. Other files, such as a report, may lie beside that.
fn code_in(folder: &Path) -> Option<PathBuf> {
    let paths = files::list(folder);
    if paths.iter().any(|path| is_source(path) || files::is_named(path, Manifest::FILE_NAME)) {
        return Some(folder.to_owned());
    }
    match &paths.iter().filter(|path| is_archive(path)).collect::<Vec<_>>()[..] {
        [] => None,
        [only] => Some(folder.join(only)),
        _ => Some(folder.to_owned()),
    }
}

/// Copies a file, or the plain files in a folder.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let inner = entry.path().strip_prefix(from).map_err(io::Error::other)?;
            let copy: PathBuf = to.components().chain(inner.components()).collect();
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name without the endings of a file, such as `.tar.gz`.
fn stem(path: &Path) -> String {
    if path.is_dir() {
        return name_of(path);
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".tar").unwrap_or(&stem).to_owned()
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The ending decides, since a Word document is a zip file too.
fn is_archive(path: &Path) -> bool {
    ARCHIVE_ENDINGS.iter().any(|ending| has_ending(path, ending))
}
