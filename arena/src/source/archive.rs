//! Unpacking a zip or a tar that a stranger made, and packing a tree.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};

use bytesize::{GIB, MIB};
use flate2::Compression;
use flate2::write::GzEncoder;
use labyrinth_plumbing::decode_text;
use labyrinth_rules::Role;
use walkdir::WalkDir;

use super::git::unwritable;
use super::left_out::{LeftOut, has_left_out_name};
use super::platform::{is_possible_name, make_link, set_mode};
use super::tree::{SizeCheck, too_large};
use super::{FetchOptions, Manifest, Pins, SourceError, Tree, files};

const MAX_DEPTH: usize = 40;
const MAX_LINK_BYTES: u64 = 4096;
/// The tar library reads a long name into memory whole.
const MAX_HEADER_BYTES: u64 = MIB;
/// What is left out does not count toward a source's limits, but it takes time to skip.
const MAX_SKIPPED_BYTES: u64 = 2 * GIB;
const MAX_LOOK_BYTES: u64 = 32 * MIB;
const MAX_SKIPPED_FILES: u64 = 300_000;
const MAX_XZ_MEMORY_KIB: u32 = 256 * 1024;
const OWNER_CAN_RUN: u32 = 0o100;

/// A kind of archive that can be handed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArchiveFormat {
    /// A zip file.
    Zip,
    /// A tar file without compression.
    Tar,
    /// A tar file that is compressed with gzip.
    TarGzip,
    /// A tar file that is compressed with bzip2.
    TarBzip2,
    /// A tar file that is compressed with xz.
    TarXz,
    /// A tar file that is compressed with Zstandard.
    TarZstd,
}

impl ArchiveFormat {
    /// The format of the file that begins with `bytes`, whatever its name. The first 512 are enough.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.get(257..262) == Some(b"ustar") && bytes[..257].contains(&0) => Some(Self::Tar),
            [b'P', b'K', 3 | 5 | 7, ..] => Some(Self::Zip),
            [0x1f, 0x8b, ..] => Some(Self::TarGzip),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::TarBzip2),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::TarXz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::TarZstd),
            _ => None,
        }
    }

    /// The usual ending of such a file's name, without the first dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Zip => "zip",
            Self::Tar => "tar",
            Self::TarGzip => "tar.gz",
            Self::TarBzip2 => "tar.bz2",
            Self::TarXz => "tar.xz",
            Self::TarZstd => "tar.zst",
        }
    }
}

/// Makes an upload into an archive. An archive stays as it is, and a source file is packed under its `name`.
pub fn archive_of_file(name: &str, contents: Vec<u8>) -> Result<Vec<u8>, SourceError> {
    if ArchiveFormat::of(&contents).is_some() {
        return Ok(contents);
    }
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    if !super::languages::is_source(Path::new(name)) && !contents.starts_with(b"#!") {
        return Err(SourceError::Fetch(format!(
            "{name:?} is not a zip, a tar or a source file: pack the bot's folder as a zip file"
        )));
    }
    let mut tar = tar::Builder::new(Vec::new());
    append_file(&mut tar, name, &contents)
        .map_err(|error| SourceError::Fetch(format!("{name:?} can't be a file's name: {error}")))?;
    Ok(tar.into_inner()?)
}

fn append_file(tar: &mut tar::Builder<impl Write>, name: &str, contents: &[u8]) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_mode(0o644);
    header.set_size(contents.len() as u64);
    tar.append_data(&mut header, name, contents)
}

impl Tree {
    /// Its files as a tar.gz archive of at most `max_bytes`, with `pins` in place of its own lock file.
    /// The same files give the same bytes. Blocks.
    pub fn pack(&self, pins: &Pins, max_bytes: u64) -> Result<Vec<u8>, SourceError> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        tar.mode(tar::HeaderMode::Deterministic);
        tar.follow_symlinks(false);
        for entry in WalkDir::new(&self.dir).min_depth(1).sort_by_file_name() {
            let entry = entry.map_err(io::Error::from)?;
            let name = entry.path().strip_prefix(&self.dir).map_err(io::Error::other)?;
            if !name.starts_with(Pins::FILE_NAME) {
                tar.append_path_with_name(entry.path(), name)?;
            }
            if tar.get_ref().get_ref().len() as u64 > max_bytes {
                return Err(too_large(max_bytes));
            }
        }
        if *pins != Pins::default() {
            append_file(
                &mut tar,
                Pins::FILE_NAME,
                &serde_json::to_vec_pretty(pins).map_err(io::Error::from)?,
            )?;
        }
        let archive = tar.into_inner()?.finish()?;
        if archive.len() as u64 > max_bytes { Err(too_large(max_bytes)) } else { Ok(archive) }
    }
}

/// The role that an archive is for, from a quick look that unpacks nothing. None if it is for both, or if the
/// look does not tell: [finding its bot](super::Cache::find_bot) then says more.
pub fn only_role(archive: &[u8]) -> Option<Role> {
    let mut outermost: Option<(usize, Vec<u8>)> = None;
    let look =
        read_members(&mut Cursor::new(archive), &FetchOptions::default(), MAX_LOOK_BYTES, &mut |member| {
            let depth = member.path.iter().count();
            let is_manifest =
                files::is_named(&member.path, Manifest::FILE_NAME) && !has_left_out_name(&member.path);
            if is_manifest && outermost.as_ref().is_none_or(|(least, _)| depth < *least) {
                let mut bytes = Vec::new();
                member.contents.take(MAX_HEADER_BYTES).read_to_end(&mut bytes)?;
                outermost = Some((depth, bytes));
            }
            Ok(())
        });
    look.ok()?;
    let Some((_, bytes)) = outermost else { return Some(Role::Icarus) };
    let tables: toml::Table = decode_text(&bytes).parse().ok()?;
    match Role::BOTH.map(|role| tables.contains_key(role.word())) {
        [true, false] => Some(Role::Icarus),
        [false, true] => Some(Role::Daedalus),
        _ => None,
    }
}

/// One item of an archive.
struct Member<'a> {
    /// It stays inside the archive's folder.
    path: PathBuf,
    kind: Kind,
    contents: &'a mut dyn Read,
}

enum Kind {
    File {
        is_executable: bool,
    },
    Folder,
    Link(PathBuf),
    /// A hard link to an earlier member.
    CopyOf(PathBuf),
    Special,
}

type Visitor<'a> = dyn FnMut(Member<'_>) -> Result<(), SourceError> + 'a;

/// Unpacks a hand-in into the empty folder `to`, without what is left out. Its links may lead anywhere.
pub(super) fn unpack(
    archive: &mut (impl Read + Seek),
    to: &Path,
    options: &FetchOptions,
) -> Result<(), SourceError> {
    let mut left_out = LeftOut::default();
    read_members(archive, options, options.max_bytes.saturating_add(MAX_SKIPPED_BYTES), &mut |member| {
        left_out.note(&member.path);
        Ok(())
    })?;
    unpack_except(archive, to, options, &|path| left_out.contains(path))
}

/// Like [`unpack`], with another rule for what is left out.
pub(super) fn unpack_except(
    archive: &mut (impl Read + Seek),
    to: &Path,
    options: &FetchOptions,
    is_left_out: &dyn Fn(&Path) -> bool,
) -> Result<(), SourceError> {
    let (mut size, mut links) = (SizeCheck::new(options), Vec::new());
    read_members(
        archive,
        options,
        options.max_bytes.saturating_add(MAX_SKIPPED_BYTES),
        &mut |Member { path, kind, contents }| {
            if path.as_os_str().is_empty() || is_left_out(&path) {
                return Ok(());
            }
            let place = to.join(&path);
            for _ in place.ancestors().take_while(|part| !part.exists()) {
                size.add(&path, 0)?;
            }
            let folder = if matches!(kind, Kind::Folder) { &place } else { place.parent().unwrap_or(to) };
            fs::create_dir_all(folder).map_err(|error| unwritable(&path, error))?;
            match kind {
                Kind::File { is_executable } => {
                    write_file(contents, &place, &path, is_executable, &mut size)?
                }
                Kind::CopyOf(original) => {
                    if let Ok(mut file) = File::open(to.join(original)) {
                        let is_executable = super::platform::is_executable(&file.metadata()?);
                        write_file(&mut file, &place, &path, is_executable, &mut size)?;
                    }
                }
                Kind::Link(target) => links.push((target, path)),
                Kind::Folder | Kind::Special => {}
            }
            Ok(())
        },
    )?;
    // Links come last, so that nothing is ever written through one.
    for (target, path) in links {
        make_link(&target, to.join(&path)).map_err(|error| unwritable(&path, error))?;
    }
    Ok(())
}

/// The folder in `dir`, if there is nothing else. Many archives wrap their files in one.
pub(super) fn only_folder(dir: &Path) -> io::Result<Option<PathBuf>> {
    Ok(match &fs::read_dir(dir)?.take(2).collect::<io::Result<Vec<_>>>()?[..] {
        [only] if only.file_type()?.is_dir() => Some(only.path()),
        _ => None,
    })
}

fn write_file(
    contents: &mut dyn Read,
    place: &Path,
    name: &Path,
    is_executable: bool,
    size: &mut SizeCheck,
) -> Result<(), SourceError> {
    let mut file = File::create(place).map_err(|error| unwritable(name, error))?;
    set_mode(place, is_executable)?;
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = contents.read(&mut buffer).map_err(damaged)?;
        if length == 0 {
            return Ok(());
        }
        size.add_bytes(length as u64)?;
        file.write_all(&buffer[..length])?;
    }
}

fn read_members(
    archive: &mut (impl Read + Seek),
    options: &FetchOptions,
    max_read_bytes: u64,
    visit: &mut Visitor<'_>,
) -> Result<(), SourceError> {
    let mut start = Vec::new();
    archive.rewind()?;
    archive.by_ref().take(512).read_to_end(&mut start)?;
    archive.rewind()?;
    let format = ArchiveFormat::of(&start).ok_or_else(|| damaged("it is neither a zip nor a tar"))?;
    let mut files = 0;
    let visit = &mut |member: Member<'_>| {
        files += 1;
        if files > options.max_files.saturating_add(MAX_SKIPPED_FILES) {
            return Err(SourceError::Fetch(format!("it has more than {} files", options.max_files)));
        }
        visit(member)
    };
    let archive = BufReader::new(archive);
    let tar: Box<dyn Read> = match format {
        ArchiveFormat::Zip => return read_zip(archive, visit),
        ArchiveFormat::Tar => Box::new(archive),
        ArchiveFormat::TarGzip => Box::new(flate2::bufread::MultiGzDecoder::new(archive)),
        ArchiveFormat::TarBzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(archive)),
        ArchiveFormat::TarXz => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(archive, true, MAX_XZ_MEMORY_KIB))
        }
        ArchiveFormat::TarZstd => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(archive).map_err(damaged)?)
        }
    };
    read_tar(tar, options, max_read_bytes, visit)
}

fn read_zip(archive: impl Read + Seek, visit: &mut Visitor<'_>) -> Result<(), SourceError> {
    let mut zip = zip::ZipArchive::new(archive).map_err(damaged)?;
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).map_err(damaged)?;
        // Some Windows programs write backslashes.
        let name = file.name().map_err(damaged)?.replace('\\', "/");
        let kind = if name.ends_with('/') {
            Kind::Folder
        } else if file.is_symlink() {
            let mut target = String::new();
            file.by_ref().take(MAX_LINK_BYTES).read_to_string(&mut target).map_err(damaged)?;
            Kind::Link(target.into())
        } else {
            Kind::File { is_executable: file.unix_mode().unwrap_or(0) & OWNER_CAN_RUN != 0 }
        };
        visit(Member { path: inner_path(Path::new(&name))?, kind, contents: &mut file })?;
    }
    Ok(())
}

fn read_tar(
    tar: impl Read,
    options: &FetchOptions,
    mut bytes_left: u64,
    visit: &mut Visitor<'_>,
) -> Result<(), SourceError> {
    let allowed = Cell::new(MAX_HEADER_BYTES);
    let mut tar = tar::Archive::new(Rationed { reader: tar, allowed: &allowed });
    for entry in tar.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let bytes = entry.size().max(MAX_HEADER_BYTES - allowed.get().min(MAX_HEADER_BYTES));
        bytes_left = bytes_left.checked_sub(bytes).ok_or_else(|| too_large(options.max_bytes))?;
        allowed.set(entry.size().saturating_add(MAX_HEADER_BYTES));
        let target = entry.link_name().map_err(damaged)?.unwrap_or_default().into_owned();
        let kind = match entry.header().entry_type() {
            tar::EntryType::Regular | tar::EntryType::Continuous | tar::EntryType::GNUSparse => {
                Kind::File { is_executable: entry.header().mode().map_err(damaged)? & OWNER_CAN_RUN != 0 }
            }
            tar::EntryType::Directory => Kind::Folder,
            tar::EntryType::Symlink if target.as_os_str().len() as u64 <= MAX_LINK_BYTES => {
                Kind::Link(target)
            }
            tar::EntryType::Link => Kind::CopyOf(inner_path(&target)?),
            _ => Kind::Special,
        };
        let path = inner_path(&entry.path().map_err(damaged)?)?;
        visit(Member { path, kind, contents: &mut entry })?;
        io::copy(&mut entry, &mut io::sink()).map_err(damaged)?;
        allowed.set(MAX_HEADER_BYTES);
    }
    Ok(())
}

/// A reader that gives only as many bytes as are allowed at the moment.
struct Rationed<'a, R> {
    reader: R,
    allowed: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        let left = self.allowed.get().checked_sub(length as u64);
        self.allowed.set(left.ok_or_else(|| io::Error::other("a file's name is too long"))?);
        Ok(length)
    }
}

fn inner_path(name: &Path) -> Result<PathBuf, SourceError> {
    let mut path = PathBuf::new();
    for part in name.components() {
        match part {
            Component::Normal(part) if is_possible_name(part) => path.push(part),
            Component::Normal(_) => {
                return Err(SourceError::Fetch(format!(
                    "it holds {name:?}, a name that this system does not allow"
                )));
            }
            Component::CurDir => {}
            _ => return Err(SourceError::Fetch(format!("it holds {name:?}, which lies outside its folder"))),
        }
    }
    if path.iter().count() > MAX_DEPTH || path.as_os_str().len() as u64 > MAX_LINK_BYTES {
        return Err(SourceError::Fetch(format!(
            "it has a path that is too long, or over {MAX_DEPTH} folders deep"
        )));
    }
    Ok(path)
}

fn damaged(cause: impl Display) -> SourceError {
    SourceError::Fetch(format!(
        "the archive can't be read ({cause}): pack the folder again, as a plain zip file"
    ))
}
