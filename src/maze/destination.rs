//! Where output goes. A file is replaced only once the new one is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use labyrinth_plumbing::Replacement;

use crate::system;

const BUFFER_BYTES: usize = 1 << 16;
/// The limit of Linux.
const MAX_LINKS: usize = 40;

/// The temporary file that is being written, which Ctrl-C must remove.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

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
    match write_file(path, buffered) {
        Err(error) if error.is::<io::Error>() => {
            Err(error.context(format!("can't write {}", path.display())))
        }
        other => other,
    }
}

/// Whether `path` is another name for standard output, as `-` and `/dev/stdout` are.
pub(super) fn is_standard_output(path: &Path) -> bool {
    path == "-" || is_same_file(path, io::stdout())
}

#[cfg(unix)]
fn is_same_file(path: &Path, stream: impl std::os::fd::AsFd) -> bool {
    use std::os::unix::fs::MetadataExt;
    let open = stream.as_fd().try_clone_to_owned().and_then(|descriptor| File::from(descriptor).metadata());
    match (fs::metadata(path), open) {
        (Ok(named), Ok(open)) => (named.dev(), named.ino()) == (open.dev(), open.ino()),
        _ => false,
    }
}

#[cfg(not(unix))]
fn is_same_file<S>(_: &Path, _: S) -> bool {
    false
}

fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    if is_same_file(path, io::stderr()) {
        return write(&mut io::stderr());
    }
    let target = follow_links(path)?;
    match File::options().append(true).open(&target) {
        // A pipe or a device can't be replaced, and the file behind a descriptor belongs to the caller.
        Ok(mut stream) if is_descriptor(&target) || !stream.metadata()?.is_file() => {
            return write(&mut stream);
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
        _ => {}
    }
    let mut replacement = interruptible_replacement(&target)?;
    write(replacement.file())?;
    Ok(replacement.commit()?)
}

/// Follows symbolic links up to a descriptor or to a file, which need not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            break;
        }
        path = path.with_file_name("").join(fs::read_link(&path)?);
    }
    Ok(path)
}

/// Whether `path` names an open file descriptor, as `/dev/fd/3` and `/proc/self/fd/3` do.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.is_some_and(|folder| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
}

/// A replacement whose draft is removed on Ctrl-C too.
fn interruptible_replacement(target: &Path) -> io::Result<Replacement> {
    static HANDLE_SIGNALS: Once = Once::new();
    HANDLE_SIGNALS.call_once(handle_signals);
    let mut unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
    let replacement = Replacement::new(target)?;
    *unfinished = Some(replacement.draft_path().to_owned());
    Ok(replacement)
}

fn handle_signals() {
    // With this signal blocked, a write past `ulimit -f` fails with an error instead of ending the process.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGXFSZ).thread_block();
    std::thread::spawn(|| {
        system::block_on::<()>(async {
            system::interruption()?.await;
            let unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(path) = &*unfinished {
                let _ = fs::remove_file(path);
            }
            std::process::exit(130)
        })
    });
}
