//! Packs a folder as tar.gz, and unpacks a zip or tar.gz file that a stranger made.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 40;
/// What a file or folder takes on a disk even when it is empty.
const BLOCK: u64 = 4096;
const OWNER_CAN_RUN: u32 = 0o100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Zip,
    TarGz,
}

impl Format {
    pub fn of(archive: &[u8]) -> Result<Self, String> {
        match archive {
            [b'P', b'K', ..] => Ok(Self::Zip),
            [0x1f, 0x8b, ..] => Ok(Self::TarGz),
            _ => Err("The file is neither a zip nor a tar.gz archive.".to_owned()),
        }
    }

    pub const fn extension(self) -> &'static str {
        match self {
            Self::Zip => "zip",
            Self::TarGz => "tar.gz",
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ArchiveError {
    /// The submission is at fault. The text is for its owner.
    #[error("{0}")]
    Refused(String),
    /// Our disk is at fault.
    #[error(transparent)]
    Disk(#[from] io::Error),
}

use ArchiveError::Refused;

/// Packs the files in `folder`, apart from those with a name that `is_left_out`. The same files
/// give the same bytes.
pub(crate) fn pack(
    folder: &Path,
    is_left_out: impl Fn(&str) -> bool,
    limit: u64,
) -> Result<Vec<u8>, ArchiveError> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    builder.mode(tar::HeaderMode::Deterministic);
    let too_large =
        || Refused(format!("The code takes more than {} MB when packed. Leave some files out.", limit >> 20));
    let mut waiting = vec![PathBuf::new()];
    while let Some(parent) = waiting.pop() {
        let mut children = fs::read_dir(folder.join(&parent))?.collect::<io::Result<Vec<_>>>()?;
        children.retain(|child| !is_left_out(&child.file_name().to_string_lossy()));
        children.sort_by_key(fs::DirEntry::file_name);
        for child in children {
            let (name, kind) = (parent.join(child.file_name()), child.file_type()?);
            if kind.is_dir() {
                waiting.push(name);
            } else if kind.is_file() || is_link_to_file_in(folder, &child.path()) {
                builder.append_path_with_name(child.path(), name)?;
            } else {
                return Err(not_a_file(&name));
            }
            if builder.get_ref().get_ref().len() as u64 > limit {
                return Err(too_large());
            }
        }
    }
    let archive = builder.into_inner()?.finish()?;
    if archive.len() as u64 > limit { Err(too_large()) } else { Ok(archive) }
}

/// Such a link is packed as a copy of its file.
fn is_link_to_file_in(folder: &Path, link: &Path) -> bool {
    let (Ok(folder), Ok(target)) = (folder.canonicalize(), link.canonicalize()) else { return false };
    target.starts_with(folder) && target.is_file()
}

/// Unpacks into the empty folder `into`, and writes at most `limit` bytes. Returns the folder of
/// the code, since many archives wrap it in one folder.
pub(crate) fn unpack(archive: &[u8], into: &Path, limit: u64) -> Result<PathBuf, ArchiveError> {
    let mut target = Target { folder: into, limit, bytes: 0, files: 0 };
    match Format::of(archive).map_err(Refused)? {
        Format::Zip => unpack_zip(archive, &mut target)?,
        Format::TarGz => unpack_tar(archive, &mut target)?,
    }
    let top = fs::read_dir(into)?.collect::<io::Result<Vec<_>>>()?;
    Ok(match &top[..] {
        [only] if only.file_type()?.is_dir() => only.path(),
        _ => into.to_owned(),
    })
}

fn unpack_zip(archive: &[u8], target: &mut Target) -> Result<(), ArchiveError> {
    let mut zip = zip::ZipArchive::new(Cursor::new(archive)).map_err(damaged)?;
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).map_err(damaged)?;
        // Some Windows programs write backslashes.
        let name = file.name().map_err(damaged)?.replace('\\', "/");
        if file.is_symlink() {
            return Err(not_a_file(Path::new(&name)));
        }
        if !name.ends_with('/') {
            let mode = file.unix_mode().unwrap_or(0);
            target.write(Path::new(&name), mode, &mut file)?;
        }
    }
    Ok(())
}

fn unpack_tar(archive: &[u8], target: &mut Target) -> Result<(), ArchiveError> {
    // The limit covers the headers too, since the library reads a long name into memory whole.
    let mut tar = tar::Archive::new(MultiGzDecoder::new(archive).take(target.limit + BLOCK));
    let mut write_all = || {
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let (name, kind) = (entry.path().map_err(damaged)?.into_owned(), entry.header().entry_type());
            if kind.is_file() {
                let mode = entry.header().mode().map_err(damaged)?;
                target.write(&name, mode, &mut entry)?;
            } else if !kind.is_dir() && !kind.is_pax_global_extensions() {
                return Err(not_a_file(&name));
            }
        }
        Ok(())
    };
    let written = write_all();
    if tar.into_inner().limit() == 0 { Err(target.too_large()) } else { written }
}

/// Only plain files and their folders are made, so no link can lead a later file elsewhere.
struct Target<'a> {
    folder: &'a Path,
    limit: u64,
    bytes: u64,
    files: usize,
}

impl Target<'_> {
    fn write(&mut self, name: &Path, mode: u32, content: &mut impl Read) -> Result<(), ArchiveError> {
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(Refused(format!("The archive holds {name:?}, which lies outside its folder.")));
        }
        self.files += 1;
        if self.files > MAX_FILES || name.components().count() > MAX_DEPTH {
            return Err(Refused(format!(
                "An archive can hold {MAX_FILES} files, up to {MAX_DEPTH} folders deep."
            )));
        }
        if name.iter().any(|part| is_clutter(&part.to_string_lossy())) {
            return Ok(());
        }
        let path = self.folder.join(name);
        let new_paths = path.ancestors().take_while(|path| !path.exists()).count();
        self.count(BLOCK * new_paths as u64)?;
        let mut file = create(&path, mode).map_err(|error| unusable_name(name, error))?;
        let mut buffer = vec![0; 1 << 16];
        loop {
            let length = content.read(&mut buffer).map_err(damaged)?;
            if length == 0 {
                return Ok(());
            }
            self.count(length as u64)?;
            io::Write::write_all(&mut file, &buffer[..length])?;
        }
    }

    fn count(&mut self, bytes: u64) -> Result<(), ArchiveError> {
        self.bytes += bytes;
        if self.bytes > self.limit { Err(self.too_large()) } else { Ok(()) }
    }

    fn too_large(&self) -> ArchiveError {
        Refused(format!("The archive unpacks to more than {} MB. Leave some files out.", self.limit >> 20))
    }
}

/// What git and macOS add. A `.git` folder could also steer any git command that runs there.
fn is_clutter(name: &str) -> bool {
    name.eq_ignore_ascii_case(".git") || matches!(name, "__MACOSX" | ".DS_Store") || name.starts_with("._")
}

fn create(path: &Path, mode: u32) -> io::Result<File> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if mode & OWNER_CAN_RUN == 0 { 0o644 } else { 0o755 },
    );
    options.write(true).create(true).truncate(true).open(path)
}

fn unusable_name(name: &Path, error: io::Error) -> ArchiveError {
    use io::ErrorKind::{
        AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound,
    };
    match error.kind() {
        AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory | NotFound => {
            Refused(format!("The archive holds {name:?}, which can't be a file's name: {error}."))
        }
        _ => error.into(),
    }
}

fn damaged(cause: impl std::fmt::Display) -> ArchiveError {
    Refused(format!("The archive can't be read: {cause}. Pack it again as a plain zip or tar.gz file."))
}

fn not_a_file(name: &Path) -> ArchiveError {
    Refused(format!("{name:?} is a link or a special file. Replace it with a plain file, or leave it out."))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use tar::EntryType;
    use zip::write::SimpleFileOptions;

    use super::*;

    const LIMIT: u64 = 1 << 20;

    fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in files {
            zip.start_file(*name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn tar_of(kind: EntryType, files: &[(&str, &[u8])]) -> Vec<u8> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        for (name, content) in files {
            // The name is written raw, since the library refuses to write a bad one.
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(kind);
            header.set_mode(0o644);
            header.set_size(content.len() as u64);
            header.set_cksum();
            tar.append(&header, *content).unwrap();
        }
        tar.into_inner().unwrap().finish().unwrap()
    }

    fn both_formats(files: &[(&str, &[u8])]) -> [Vec<u8>; 2] {
        [zip_of(files), tar_of(EntryType::Regular, files)]
    }

    fn refusal(archive: &[u8], parent: &Path) -> String {
        let into = tempfile::tempdir_in(parent).unwrap();
        match unpack(archive, into.path(), LIMIT) {
            Err(Refused(cause)) => cause,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_wrapping_folder_and_clutter_make_no_difference() {
        let plain: &[(&str, &[u8])] = &[("./bot.py", b"code"), ("lib/a.py", b"")];
        let wrapped: &[(&str, &[u8])] = &[
            ("x/bot.py", b"code"),
            ("x/lib/a.py", b""),
            ("x/.git/config", b""),
            ("__MACOSX/x/a", b""),
            ("._x", b""),
        ];
        let from_windows = zip_of(&[("x\\bot.py", b"code"), ("x\\lib\\a.py", b"")]);
        let archives = both_formats(plain).into_iter().chain(both_formats(wrapped)).chain([from_windows]);
        let repacked: Vec<_> = archives
            .map(|archive| {
                let into = tempfile::tempdir().unwrap();
                let code = unpack(&archive, into.path(), LIMIT).unwrap();
                assert_eq!(fs::read(code.join("bot.py")).unwrap(), b"code");
                pack(&code, |_| false, LIMIT).unwrap()
            })
            .collect();
        assert!(repacked.iter().all(|archive| *archive == repacked[0]));
    }

    #[test]
    fn nothing_is_written_outside_the_folder() {
        let parent = tempfile::tempdir().unwrap();
        let absolute = parent.path().join("escaped").display().to_string();
        for name in ["../escaped", "a/../../escaped", &absolute] {
            for archive in both_formats(&[(name, b"text")]) {
                assert!(refusal(&archive, parent.path()).contains("outside its folder"), "{name}");
            }
        }
        let mut linking = zip::ZipWriter::new(Cursor::new(Vec::new()));
        linking.add_symlink("up", "..", SimpleFileOptions::default()).unwrap();
        let links =
            [EntryType::Symlink, EntryType::Link, EntryType::Fifo].map(|kind| tar_of(kind, &[("up", b"")]));
        for archive in links.into_iter().chain([linking.finish().unwrap().into_inner()]) {
            assert!(refusal(&archive, parent.path()).contains("is a link"));
        }
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
    }

    #[test]
    fn nothing_unpacks_past_the_limit() {
        let parent = tempfile::tempdir().unwrap();
        let zeros = vec![0; 2 << 20];
        let names: Vec<_> = (0..300).map(|number| number.to_string()).collect();
        let empty_files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &[][..])).collect();
        let long_name = tar_of(EntryType::GNULongName, &[("a", &zeros)]);
        for archive in
            both_formats(&[("a", &zeros)]).into_iter().chain(both_formats(&empty_files)).chain([long_name])
        {
            assert!(refusal(&archive, parent.path()).contains("more than 1 MB"));
        }
    }

    #[test]
    fn a_damaged_archive_is_its_owners_fault() {
        let parent = tempfile::tempdir().unwrap();
        for archive in both_formats(&[("a", b"text")]) {
            assert!(refusal(&archive[..40], parent.path()).contains("can't be read"));
        }
        for archive in both_formats(&[("a", b""), ("a/b", b"")]) {
            assert!(refusal(&archive, parent.path()).contains("can't be a file's name"));
        }
    }
}
