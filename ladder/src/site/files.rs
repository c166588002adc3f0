//! Code as a few texts by their paths, which is how the editor holds it.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use labyrinth_arena::source::{Cache, Pins};
use labyrinth_plumbing::decode_text;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use super::error::{SiteError, SiteResult};
use crate::error::{Context, Result, blocking};
use crate::settings::Settings;

pub(super) type Files = BTreeMap<String, String>;

const MAX_FILES: usize = 100;
/// More would not fit into a browser's storage, with a few drafts beside it.
const MAX_EDITED_BYTES: u64 = 512 * 1024;
const UNREADABLE: &str = "can't read a submission's code";

/// A zip file. The same files give the same bytes.
pub(super) fn pack(files: &Files) -> SiteResult<Vec<u8>> {
    if files.len() > MAX_FILES {
        return Err(SiteError::Invalid(format!("Send at most {MAX_FILES} files, or else an archive.")));
    }
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    // Compressing what a visitor sends would hold up the thread.
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, text) in files {
        if path.split(['/', '\\']).any(|part| matches!(part, "" | "." | ".."))
            || path.len() > 255
            || path.contains('\0')
        {
            return Err(SiteError::Invalid(format!("{path:.80?} is not a path like bot.py or src/main.rs.")));
        }
        zip.start_file(path, options).context("can't pack the files")?;
        zip.write_all(text.as_bytes()).context("can't pack the files")?;
    }
    Ok(zip.finish().context("can't pack the files")?.into_inner())
}

/// The files of the bot in a submission's archive. There are none unless they are few, small and all text.
pub(super) async fn unpack(archive: Vec<u8>, settings: &Settings) -> Result<Option<Files>> {
    let folder = tempfile::tempdir().context(UNREADABLE)?;
    let cache = Cache::open(folder.path()).context(UNREADABLE)?;
    let mut options = crate::worker::fetch_options(settings);
    options.max_bytes = MAX_EDITED_BYTES;
    let found = async { cache.find_bot(cache.unpack(archive, &options).await?, None).await };
    match found.await {
        Ok(hand_in) => blocking(move || read_texts(&hand_in.tree.dir)).await,
        Err(error) if error.is_entry_fault() => Ok(None),
        Err(error) => Err(error).context(UNREADABLE),
    }
}

fn read_texts(top: &Path) -> Option<Files> {
    let mut files = Files::new();
    for item in WalkDir::new(top) {
        let item = item.ok()?;
        let path = item.path().strip_prefix(top).ok()?.to_str()?.replace('\\', "/");
        // The versions of packages are chosen again for each submission.
        if item.file_type().is_dir() || path == Pins::FILE_NAME {
            continue;
        }
        if !item.file_type().is_file() || files.len() == MAX_FILES {
            return None;
        }
        let text = decode_text(&std::fs::read(item.path()).ok()?).replace("\r\n", "\n");
        if text.contains('\0') {
            return None;
        }
        files.insert(path, text);
    }
    Some(files)
}
