//! Where output goes. A file is replaced only once its successor is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

use crate::system;

const BUFFER_BYTES: usize = 1 << 16;

/// Runs `write` on the file at `path`, or on standard output.
pub(super) fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let buffered = |stream: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, stream);
        write(&mut out)?;
        anyhow::Ok(out.flush()?)
    };
    let Some(path) = path else { return buffered(&mut io::stdout().lock()) };
    let written = replace(path, buffered);
    match written {
        Err(error) if error.is::<io::Error>() => {
            Err(error.context(format!("can't write {}", path.display())))
        }
        other => other,
    }
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let (target, permissions) = match File::options().write(true).open(path) {
        // A pipe or a device has no content to keep.
        Ok(mut stream) if !stream.metadata()?.is_file() => return write(&mut stream),
        Ok(old) => (fs::canonicalize(path)?, Some(old.metadata()?.permissions())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error.into()),
    };
    let mut draft = draft_in(target.parent().context("the output needs a file name")?)?;
    remove_if_interrupted(draft.path().to_owned());
    write(draft.as_file_mut())?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.persist(target).map_err(|failed| failed.error)?;
    Ok(())
}

/// Unlike a usual temporary file, it gets the permissions of any new file.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".maze-").make_in(folder, |path| File::create_new(path))
}

fn remove_if_interrupted(draft: PathBuf) {
    std::thread::spawn(move || {
        system::block_on::<()>(async {
            system::interruption()?.await;
            let _ = fs::remove_file(draft);
            std::process::exit(130)
        })
    });
}
