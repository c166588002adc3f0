//! A quick look at which role an archive is for, without unpacking it.

use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;
use labyrinth_arena::source::Manifest;
use labyrinth_rules::Role;

use super::archive::Format;

/// The look ends after this many unpacked bytes.
const MAX_READ_BYTES: u64 = 32 << 20;
const MAX_MANIFEST_BYTES: u64 = 64 << 10;

/// The role that the archive's `labyrinth.toml` names. None if it names both, or can't be read: the
/// worker that builds the archive says why.
pub(crate) fn only_role(archive: &[u8]) -> Option<Role> {
    let bytes = match Format::of(archive).ok()? {
        Format::Zip => manifest_in_zip(archive)?,
        Format::TarGz => manifest_in_tar(archive)?,
    };
    let tables: toml::Table = labyrinth_plumbing::decode_text(&bytes).parse().ok()?;
    match Role::BOTH.map(|role| tables.contains_key(role.word())) {
        [true, false] => Some(Role::Icarus),
        [false, true] => Some(Role::Daedalus),
        _ => None,
    }
}

fn manifest_in_zip(archive: &[u8]) -> Option<Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(archive)).ok()?;
    let mut top = TopManifest::default();
    for index in 0..zip.len() {
        let file = zip.by_index(index).ok()?;
        let path = file.name().ok()?.replace('\\', "/");
        top.offer(&path, file);
    }
    top.bytes
}

fn manifest_in_tar(archive: &[u8]) -> Option<Vec<u8>> {
    let mut tar = tar::Archive::new(MultiGzDecoder::new(archive).take(MAX_READ_BYTES));
    let mut top = TopManifest::default();
    for file in tar.entries().ok()?.map_while(Result::ok) {
        let path = String::from_utf8_lossy(&file.path_bytes()).into_owned();
        top.offer(&path, file);
    }
    top.bytes
}

/// Of the manifests seen so far, the one in the fewest folders.
#[derive(Default)]
struct TopManifest {
    bytes: Option<Vec<u8>>,
    depth: usize,
}

impl TopManifest {
    fn offer(&mut self, path: &str, file: impl Read) {
        let depth = path.matches('/').count();
        let is_manifest = path.rsplit('/').next() == Some(Manifest::FILE_NAME);
        let mut bytes = Vec::new();
        if is_manifest
            && (self.bytes.is_none() || depth < self.depth)
            && file.take(MAX_MANIFEST_BYTES).read_to_end(&mut bytes).is_ok()
        {
            *self = Self { bytes: Some(bytes), depth };
        }
    }
}
